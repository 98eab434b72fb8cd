/* Our compiler: from LLVM IR to GCN assembly. */
#ifndef FRONTEND_LOWER_LOWER_H
#define FRONTEND_LOWER_LOWER_H

#include "core/diag.h"
#include "frontend/ir/ir.h"
#include "frontend/lower/machine/options.h"
#include "isa/target.h"

/*
 * Appends the assembly to `out`. It rewrites `module`, so pass one that nothing else needs.
 * Each function that fails gets an error in `diag`, naming it and the cause; the worst status is
 * returned, and `out` is then left as it was.
 */
LowerStatus lower_module(IrModule *module, const Target *target, const LowerOptions *options,
                         Text *out, Diag *diag);

/* Whether a matrix product or a conversion of frontend/ir/packed.h is an instruction there. */
bool lower_has_instruction(const Target *target, IrIntrinsic intrinsic);

/* The names that `print_after` takes, in the order in which they run; NULL past the last. */
const char *lower_pass_name(size_t index);

#endif
