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
    if (row->format == FORMAT_VOP3P && !(row->flags & MIX) && !isa_is_matrix(&inst))
        inst.op_sel_hi = 7;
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

void isa_complete(const Target *target, Inst *inst)
{
    const InstRow *row = isa_row(inst);
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (isa_operand(inst, i)->type == TYPE_MASK)
            operand_at(inst, i)->dwords = (uint8_t)target_mask_dwords(target);
    if (row->flags & TIED)
        inst->src[source_count(row) - 1].code = inst->dst[0].code;
    if (row->variant == VARIANT_SWAP) {
        inst->dst[1].code = inst->src[0].code;
        inst->src[1].code = inst->dst[0].code;
    }
    if (row->variant == VARIANT_MFMA_F8F6F4 || row->variant == VARIANT_MFMA_SCALE) {
        set_f8f6f4_width(&inst->src[0], inst->cbsz);
        set_f8f6f4_width(&inst->src[1], inst->blgp);
    }
    complete_memory(target, inst);
    inst->size = (uint8_t)(isa_literal_offset(target, inst) + (has_literal(target, inst) ? 4 : 0));
}
