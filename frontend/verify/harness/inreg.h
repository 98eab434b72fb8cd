/*
 * LLVM's callers pass `inreg` arguments from s0, where its callees expect them from s16. A call
 * that the harness adds must not bring in a fault of its own, so it passes them as ordinary ones.
 */
#ifndef FRONTEND_VERIFY_HARNESS_INREG_H
#define FRONTEND_VERIFY_HARNESS_INREG_H

#include "frontend/ir/ir.h"

/* The function itself or, if it has `inreg` parameters, a copy that reads them from its first lane,
 * so that they are still known to be uniform. */
IrFunction *without_inreg(IrFunction *function);

#endif
