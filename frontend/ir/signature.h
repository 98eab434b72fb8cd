/* What a function of the IR expects of its launch, whether it is interpreted or compiled. */
#ifndef FRONTEND_IR_SIGNATURE_H
#define FRONTEND_IR_SIGNATURE_H

#include "core/launch.h"
#include "frontend/ir/ir.h"

/* The parameters, laid out as LLVM lays out a kernel's arguments. `*bytes` is where they end, or
 * more than LIMIT_ARGUMENT_BYTES if they do not fit. */
Signature function_signature(Arena *arena, const IrFunction *function, uint64_t *bytes);
/* What a kernel's argument passed by reference holds; NULL for the others. */
const IrType *referenced_type(const IrFunction *function, uint32_t index);
/* The code object version whose hidden arguments the module reads. */
unsigned code_object_version(const IrModule *module);

#endif
