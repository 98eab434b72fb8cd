/* What IR alone says of a function's parameters and result. */
#ifndef API_CALL_IR_TYPES_H
#define API_CALL_IR_TYPES_H

#include "api/clang/declarations.h"
#include "frontend/ir/ir.h"

/* Empty for a type of more than LIMIT_FIELDS_BYTES. */
Fields ir_type_fields(const IrType *type, Arena *arena);
/* The type of the value that an argument stands for: its own, or what `byval` or `byref` names. */
const IrType *ir_passed_type(const IrFunction *function, uint32_t index);
/* Likewise for the result, which `sret` may name. */
const IrType *ir_returned_type(const IrFunction *function);
/* Only the fields of structs are given, for the rest is in the kernel's signature already. */
void declare_ir_kernels(const IrModule *module, Declarations *declarations);

#endif
