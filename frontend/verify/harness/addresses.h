/* Gives a buffer to each access that a test makes through `undef`, `poison` or `null`. */
#ifndef FRONTEND_VERIFY_HARNESS_ADDRESSES_H
#define FRONTEND_VERIFY_HARNESS_ADDRESSES_H

#include "frontend/ir/ir.h"

/* Each such address becomes a new last parameter, which the function's callers gain too. */
void supply_addresses(IrModule *module);
/* Its calls are left to the caller. */
IrValue *append_parameter(IrFunction *function, const IrType *type, const char *name);

#endif
