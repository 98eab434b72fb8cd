/* Families of opcodes that selection and later passes choose from. */
#ifndef FRONTEND_LOWER_MACHINE_OPCODES_H
#define FRONTEND_LOWER_MACHINE_OPCODES_H

#include "frontend/ir/ir.h"
#include "frontend/lower/machine/machine.h"

/* OP_COUNT if the target has none. `extend` asks for a byte or a short to be sign-extended. */
Opcode load_op(const Target *target, Format format, unsigned bytes, bool extend);
Opcode store_op(const Target *target, Format format, unsigned bytes);
/* Whether a wide access must be aligned to its size, rather than to a dword. */
bool needs_natural_alignment(const Target *target, Format format);

/* Of a matrix product, with its scales if it may have any, or a conversion; OP_COUNT likewise. */
Opcode namesake_op(const Target *target, IrIntrinsic intrinsic);

/* The instruction for the target's lane masks that `wide` is for those of a wave64. */
Opcode mask_op(const Target *target, Opcode wide);

/* `bits` is 16, 32 or 64. */
Opcode vector_compare_op(IrPredicate predicate, unsigned bits);
/* Makes a vector compare give the opposite; false if `inst` is none. */
bool invert_compare(MInst *inst);
/* Exchanges the first two sources, if some opcode does the same with them exchanged. */
bool commute(const Target *target, MInst *inst);
/* A 32-bit vector add or subtract, which before gfx9 also writes a carry. */
Opcode vector_add_op(const Target *target, bool subtract);

#endif
