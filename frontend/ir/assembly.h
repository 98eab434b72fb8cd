/* Inline assembly that holds no instruction, as used to hide a value from the optimiser. */
#ifndef FRONTEND_IR_ASSEMBLY_H
#define FRONTEND_IR_ASSEMBLY_H

#include "frontend/ir/build.h"

typedef struct {
    const IrType *type;
    IrValue *input; /* that is tied to it; if NULL, it may hold anything */
    bool scalar;    /* it is asked for in SGPRs */
} IrAsmOutput;

/* Whether `call` is of assembly with only comments, and with no operand in memory. */
bool ir_is_empty_asm(const IrInst *call);
uint32_t ir_asm_output_count(const IrInst *call);
IrAsmOutput ir_asm_output(const IrInst *call, uint32_t index);
/* Emits such assembly, which gives back the value in VGPRs. */
IrInst *ir_opaque_copy(IrBuilder *b, IrValue *value);

#endif
