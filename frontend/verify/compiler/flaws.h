/* Tells a compiler's bad output from good output that gcnsim cannot take. */
#ifndef FRONTEND_VERIFY_COMPILER_FLAWS_H
#define FRONTEND_VERIFY_COMPILER_FLAWS_H

#include "frontend/verify/compiler/build.h"

/* Gives a build whose code did not load its verdict and reason. */
void explain_refusal(Build *build, const Diagnostic *error);
/* Whether the program, though it loads, lacks something of the function. If so, says what. */
bool is_incomplete(const Program *program, const Harness *harness, Text *reason);

#endif
