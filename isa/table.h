/* The table as the encoder, decoder and parser see it. */
#ifndef ISA_TABLE_H
#define ISA_TABLE_H

#include "isa/inst.h"

/* The format whose fields hold the instruction. */
static inline Format encoding_format(const Target *target, const Inst *inst)
{
    return inst->form == FORM_E64 ? FORMAT_VOP3 : isa_format(target, inst->op);
}

enum { ATTRIBUTE_COUNT = 33 };

#define DST(index) (index)
#define SRC(index) (MAX_DSTS + (index))

static inline Operand *operand_at(Inst *inst, int operand)
{
    return operand < MAX_DSTS ? &inst->dst[operand] : &inst->src[operand - MAX_DSTS];
}

/* How many sources an ALU row has. */
unsigned source_count(const InstRow *row);
/* Whether a vector ALU row's result or first source is a group of VGPRs. */
bool has_wide_operand(const InstRow *row);
/* The operand that is always a literal, as in v_madak_f32; or NO_OPERAND. */
int constant_operand(Opcode op);
/* Whether a dword of literal follows the instruction. */
bool has_literal(const Target *target, const Inst *inst);
bool problem_set(Problem *problem, int operand, const char *format, ...) PRINTF_LIKE(3, 4);

/* Whether it has neg_lo and neg_hi. */
static inline bool takes_packed_neg(const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    return row->format == FORMAT_VOP3P && !(row->flags & MIX) &&
           (row->variant == VARIANT_NONE || row->variant == VARIANT_DOT);
}

/* Whether src[index] can have abs and neg. */
bool takes_float_modifiers(const Target *target, const Inst *inst, unsigned index);
bool takes_clamp(const Target *target, const Inst *inst);
bool takes_omod(const Target *target, const Inst *inst);
bool takes_op_sel(const Target *target, const Inst *inst);
/* Says that the modifier cannot stand there, and returns false. */
bool cannot_have(const Target *target, const Inst *inst, int operand, const char *modifier,
                 Problem *problem);
/* Of a vector ALU instruction. */
bool check_modifiers(const Target *target, const Inst *inst, Problem *problem);

#endif
