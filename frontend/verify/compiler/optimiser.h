/* What is special to a command that prints IR, such as `opt`. */
#ifndef FRONTEND_VERIFY_COMPILER_OPTIMISER_H
#define FRONTEND_VERIFY_COMPILER_OPTIMISER_H

#include "frontend/verify/compiler/build.h"

/* Gives the module the triple and the data layout under which the interpreter reads it. */
void state_target(IrModule *module, const Subject *subject);
/* Whether an optimiser may delete it, or fit it to the callers that it sees. */
bool is_discardable(const IrFunction *function);
/* Prints the functions of some jobs with all that they refer to, and none of their harness. */
void print_plain(const Job *const *jobs, size_t count, Text *out);
/* Parses the build's `code`. If that fails, the build has a verdict and a reason. */
void load_optimised(Build *build);

#endif
