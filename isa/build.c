/* Makes an instruction from its row, and derives what follows from its operands and modifiers. */
#include "isa/table.h"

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
    if (row->format == FORMAT_MTBUF)
        inst.data_format = 1;
    inst.gds = (row->flags & GDS_ONLY) != 0;
    inst.lds = op == OP_buffer_store_lds_dword || ((row->flags & ATOMIC) == LOADS && !row->dst[0]);
    return inst;
}

static void set_width(Operand *operand, unsigned dwords)
{
    static const uint8_t types[] = {TYPE_NONE, TYPE_B32, TYPE_B64, TYPE_B96, TYPE_B128};
    operand->type = types[MIN_OF(dwords, COUNT_OF(types) - 1)];
    operand->dwords = (uint8_t)dwords;
    if (!dwords)
        operand->code = 0;
}

static unsigned d16_dwords(const Target *target, unsigned components)
{
    return target_has(target, FEATURE_UNPACKED_D16) ? components : (components + 1) / 2;
}

static void complete_result(const Target *target, Inst *inst)
{
    const InstRow *row = isa_row(inst);
    unsigned result = type_dwords(row->dst[0]), data = type_dwords(row->src[SRC_DATA]);
    if (isa_is(inst, FORMATTED | D16)) {
        result = d16_dwords(target, result);
        data = d16_dwords(target, data);
    }
    if (inst->lds || (isa_is(inst, ATOMIC) && !inst->glc))
        result = 0;
    if (isa_is(inst, ATOMIC) && !format_is_flat(row->format))
        inst->dst[0].code = inst->src[SRC_DATA].code;
    set_width(&inst->dst[0], result ? result + inst->tfe : 0);
    set_width(&inst->src[SRC_DATA], data);
}

static void complete_image(const Target *target, Inst *inst)
{
    unsigned dwords = isa_is(inst, GATHER) ? 4 : MAX_OF(__builtin_popcount(inst->dmask), 1);
    dwords = (inst->d16 ? d16_dwords(target, dwords) : dwords) + inst->tfe;
    if (isa_is(inst, ATOMIC))
        inst->dst[0].code = inst->src[SRC_DATA].code;
    set_width(&inst->dst[0],
              !isa_is(inst, STORES) || (isa_is(inst, LOADS) && inst->glc) ? dwords : 0);
    set_width(&inst->src[SRC_DATA], isa_is(inst, STORES) ? dwords : 0);
}

static void complete_memory(const Target *target, Inst *inst)
{
    Operand *address = &inst->src[SRC_ADDRESS];
    bool has_base = inst->src[SRC_BASE].dwords != 0;
    switch (isa_row(inst)->format) {
    case FORMAT_MUBUF:
    case FORMAT_MTBUF: set_width(address, inst->addr64 ? 2 : inst->offen + inst->idxen); break;
    case FORMAT_GLOBAL: set_width(address, has_base ? 1 : 2); break;
    case FORMAT_SCRATCH:
        if (!target_has(target, FEATURE_SCRATCH_ANY_ADDRESS))
            set_width(address, has_base ? 0 : 1);
        break;
    case FORMAT_SMEM:
        if (inst->offset && inst->src[SRC_OFFSET].dwords)
            inst->has_offset = true;
        break;
    default: break;
    }
    complete_result(target, inst);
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
    if (row->format == FORMAT_MIMG)
        complete_image(target, inst);
    else if (row->format == FORMAT_SMEM || format_is_buffer(row->format) ||
             format_is_flat(row->format))
        complete_memory(target, inst);
    inst->size = (uint8_t)(isa_literal_offset(target, inst) + (has_literal(target, inst) ? 4 : 0));
}
