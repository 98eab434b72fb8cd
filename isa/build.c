/* Makes an instruction from its row, and derives what follows from its operands and modifiers. */
#include "isa/memory_rules.h"

static Operand operand_of_type(OperandType type)
{
    return (Operand){.type = (uint8_t)type, .dwords = (uint8_t)type_dwords(type)};
}

Inst isa_make(Opcode op, Form form)
{
    const InstRow *row = &isa_rows[op];
    Inst inst = {.op = (uint16_t)op, .form = (uint8_t)form};
    for (unsigned i = 0; i < MAX_DSTS; i++)
        inst.dst[i] = operand_of_type(row->dst[i]);
    for (unsigned i = 0; i < MAX_SRCS; i++)
        inst.src[i] = operand_of_type(row->src[i]);
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (isa_operand(&inst, i)->type == TYPE_MASK)
            operand_at(&inst, i)->code = REG_VCC;
    if (constant_operand(op) != NO_OPERAND)
        operand_at(&inst, constant_operand(op))->code = CODE_LITERAL;

    inst.sdwa.dst_sel = inst.sdwa.src_sel[0] = inst.sdwa.src_sel[1] = SEL_DWORD;
    inst.sdwa.dst_unused = UNUSED_PRESERVE;
    inst.dpp.row_mask = inst.dpp.bank_mask = 0xf;
    if (row->format == FORMAT_VOP3P && !(row->flags & MIX) &&
        (!isa_is_matrix(&inst) || is_wmma(row)))
        inst.op_sel_hi = 7;
    if (row->variant == VARIANT_DUAL) {
        Inst move = isa_make(OP_v_mov_b32, FORM_PLAIN);
        dual_set_part(&inst, 0, &move);
        dual_set_part(&inst, 1, &move);
    }
    make_memory(&inst);
    return inst;
}

/* 32 elements of 8, 6 or 4 bits. LLVM counts the reserved formats as 8. */
static void set_f8f6f4_width(Operand *operand, unsigned format)
{
    operand->type = format == 4 ? TYPE_B128 : format == 2 || format == 3 ? TYPE_B192 : TYPE_B256;
    operand->dwords = (uint8_t)type_dwords(operand->type);
}

bool has_literal(const Target *target, const Inst *inst)
{
    if (isa_row(inst)->format == FORMAT_SMEM)
        return target_has(target, FEATURE_SMEM_LITERAL_OFFSET) && inst->offset / 4 > UINT8_MAX;
    for (unsigned i = 0; i < MAX_SRCS; i++)
        if (inst->src[i].dwords && inst->src[i].code == CODE_LITERAL)
            return true;
    return false;
}

/* These have more bits in their rows than they use. */
static bool uses_only_half(Opcode op, int operand)
{
    switch (op) {
    case OP_v_cmp_class_f16:
    case OP_v_cmpx_class_f16: return operand == SRC(1);
    case OP_v_alignbit_b32:
    case OP_v_alignbyte_b32: return operand == SRC(2);
    case OP_v_cvt_pk_f32_fp8:
    case OP_v_cvt_pk_f32_bf8: return operand == SRC(0);
    case OP_v_cvt_pk_fp8_f32:
    case OP_v_cvt_pk_bf8_f32: return operand == DST(0);
    default: return false;
    }
}

bool is_half_operand(const Target *target, const Inst *inst, int operand)
{
    const InstRow *row = isa_row(inst);
    if (!target_has(target, FEATURE_TRUE16) || row->variant == VARIANT_SCALAR ||
        !format_is_in(row->format, SHORT_VECTOR_FORMATS | IN(VOP3)) || operand == DST(1))
        return false;
    return type_has_16_bits(isa_operand(inst, operand)->type) || uses_only_half(inst->op, operand);
}

bool has_half_operand(const Target *target, const Inst *inst)
{
    for (int i = 0; i <= SRC(2); i++)
        if (is_half_operand(target, inst, i))
            return true;
    return false;
}

static void set_wmma_widths(const Target *target, Inst *inst)
{
    const InstRow *row = isa_row(inst);
    bool repeats = target_has(target, FEATURE_WMMA_REPEATS);
    unsigned halves = target_mask_dwords(target);
    unsigned result = (type_has_16_bits(row->dst[0]) && !repeats ? 4 : 8) / halves;
    inst->dst[0].dwords = inst->src[source_count(row) - 1].dwords = (uint8_t)result;
    for (unsigned i = 0; i < 2; i++) {
        unsigned dwords = type_dwords(row->src[i]);
        inst->src[i].dwords = (uint8_t)(repeats ? 2 * dwords : MAX_OF(dwords / halves, 1));
    }
}

void set_target_widths(const Target *target, Inst *inst)
{
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (isa_operand(inst, i)->type == TYPE_MASK)
            operand_at(inst, i)->dwords = (uint8_t)target_mask_dwords(target);
    if (is_wmma(isa_row(inst)))
        set_wmma_widths(target, inst);
}

/* Makes an operand name the same register as another, and the same half of it. */
static void tie(const Target *target, Inst *inst, int copy, int original)
{
    operand_at(inst, copy)->code = isa_operand(inst, original)->code;
    if (is_half_operand(target, inst, copy))
        inst->op_sel = (uint8_t)((inst->op_sel & ~half_bit(copy)) |
                                 (inst->op_sel & half_bit(original) ? half_bit(copy) : 0));
}

void isa_complete(const Target *target, Inst *inst)
{
    const InstRow *row = isa_row(inst);
    set_target_widths(target, inst);
    if (has_implied_mask(target, inst))
        inst->dst[0].code = REG_EXEC;
    if (row->flags & TIED)
        tie(target, inst, SRC((int)source_count(row) - 1), DST(0));
    if (row->variant == VARIANT_SWAP) {
        tie(target, inst, DST(1), SRC(0));
        tie(target, inst, SRC(1), DST(0));
    }
    for (unsigned i = 0; i < COUNT_OF(inst->dual) && row->variant == VARIANT_DUAL; i++)
        if (isa_rows[inst->dual[i]].flags & TIED)
            tie(target, inst, dual_operand(i, SRC(2)), dual_operand(i, DST(0)));
    if (row->variant == VARIANT_MFMA_F8F6F4 || row->variant == VARIANT_MFMA_SCALE) {
        set_f8f6f4_width(&inst->src[0], inst->cbsz);
        set_f8f6f4_width(&inst->src[1], inst->blgp);
    }
    complete_memory(target, inst);
    inst->size = (uint8_t)(isa_literal_offset(target, inst) + (has_literal(target, inst) ? 4 : 0));
}
