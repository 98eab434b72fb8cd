/* What a module runs when it is loaded, before any kernel, and when it is unloaded. */
#ifndef FRONTEND_IR_CONSTRUCTORS_H
#define FRONTEND_IR_CONSTRUCTORS_H

#include "frontend/ir/ir.h"

#define IR_CONSTRUCTORS "llvm.global_ctors"
#define IR_DESTRUCTORS "llvm.global_dtors"
/* The kernels that LLVM makes to call those, and the attributes that mark any such kernel. */
#define IR_INIT_KERNEL "amdgcn.device.init"
#define IR_FINI_KERNEL "amdgcn.device.fini"
#define IR_INIT_ATTRIBUTE "device-init"
#define IR_FINI_ATTRIBUTE "device-fini"

enum { IR_DEFAULT_PRIORITY = 65535 };

typedef struct {
    uint32_t priority, position;
    const IrValue *callee; /* a constant */
} IrListedCall;

typedef VEC(IrListedCall) IrListedCalls;

/* The entries of IR_CONSTRUCTORS or IR_DESTRUCTORS, by rising priority. */
IrListedCalls ir_listed_calls(Arena *arena, const IrModule *module, const char *list);
/* The constructors and then the module's own init kernels, in the order in which they run. */
IrListedCalls ir_startup_calls(Arena *arena, const IrModule *module);
bool ir_is_init_kernel(const IrFunction *function);

/* As ir_extract_module, but what runs before any kernel is kept too. */
IrModule *ir_extract_program(const IrModule *module, const IrGlobal *const *roots, size_t count);

#endif
