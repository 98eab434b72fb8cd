/* The table as the encoder, decoder and parser see it. */
#ifndef ISA_TABLE_H
#define ISA_TABLE_H

#include "isa/inst.h"

/* Whether it is a row of a short format, with the fields of VOP3. */
static inline bool is_promoted(const Inst *inst)
{
    return inst->form == FORM_E64 || (inst->form == FORM_DPP && inst->dpp.is_long);
}

/* The format whose fields hold the instruction. */
static inline Format encoding_format(const Target *target, const Inst *inst)
{
    return is_promoted(inst) ? FORMAT_VOP3 : isa_format(target, inst->op);
}

static inline bool is_long_form(const Target *target, const Inst *inst)
{
    return format_is_in(encoding_format(target, inst), LONG_VECTOR_FORMATS);
}

/* Whether FORM_DPP can go with Inst.dpp.is_long. */
bool has_promoted_dpp(const Target *target, Opcode op);
/* Whether the encoding has a value for an operand code. */
bool has_operand_code(const Target *target, unsigned code);

enum { ATTRIBUTE_COUNT = 33 };
enum { SCALAR_VALUE = ACCEPTS_SGPR | ACCEPTS_INLINE, ANY_VECTOR = ACCEPTS_VGPR | ACCEPTS_AGPR };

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
/* How many different scalar registers and literals a vector ALU instruction may read. */
unsigned isa_scalar_source_limit(const Target *target, Opcode op);
bool problem_set(Problem *problem, int operand, const char *format, ...) PRINTF_LIKE(3, 4);

/* A v_cmpx whose mask is always EXEC, and is left out of assembly. */
static inline bool has_implied_mask(const Target *target, const Inst *inst)
{
    return isa_row(inst)->format == FORMAT_VOPC && isa_is(inst, WRITES_EXEC) &&
           target_has(target, FEATURE_CMPX_EXEC_ONLY);
}

static inline bool is_wmma(const InstRow *row)
{
    return row->variant == VARIANT_WMMA || row->variant == VARIANT_SWMMAC;
}

/* Gives the operands of an ALU instruction the widths that depend on the target. */
void set_target_widths(const Target *target, Inst *inst);

/* Whether the operand is half a register, as with FEATURE_TRUE16 most of 16 bits are. */
bool is_half_operand(const Target *target, const Inst *inst, int operand);
bool has_half_operand(const Target *target, const Inst *inst);

/* The bit of op_sel that chooses the half. */
static inline unsigned half_bit(int operand)
{
    return operand < MAX_DSTS ? OP_SEL_DST : 1u << (operand - MAX_DSTS);
}

/* dual.c */

/* The values of VOPD's two opcode fields. The first field holds only the low ones. */
enum { DUAL_OPCODES = 19, FIRST_DUAL_OPCODES = 14 };
Opcode dual_operation(unsigned value); /* OP_COUNT for none */
unsigned dual_value(Opcode op);        /* DUAL_OPCODES for none */
/* Makes a plain instruction one of the two operations. */
void dual_set_part(Inst *inst, unsigned which, const Inst *part);
/* Where an operand of one operation stands in the whole. */
int dual_operand(unsigned which, int operand);
/* The hardware lets both operations read the very same VGPR. LLVM's syntax does not. */
bool check_dual_banks(const Target *target, const Inst *inst, bool may_share, Problem *problem);
bool check_dual(const Target *target, const Inst *inst, Problem *problem);

/* Whether it has neg_lo and neg_hi. */
static inline bool takes_packed_neg(const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    return row->format == FORMAT_VOP3P && !(row->flags & MIX) &&
           (row->variant == VARIANT_NONE || row->variant == VARIANT_DOT || is_wmma(row));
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
/* Whether it has op_sel even when it is written without v0.l and v0.h. */
bool has_whole_register_op_sel(const Target *target, const Inst *inst);
/* Whether op_sel numbers the byte of an 8-bit float, and is written as byte_sel. */
bool takes_byte_sel(const Target *target, const Inst *inst);
unsigned index_key_count(const Target *target, const Inst *inst); /* of a SWMMAC */
bool check_modifiers(const Target *target, const Inst *inst, Problem *problem);

#endif
