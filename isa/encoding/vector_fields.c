/* The fields of the vector ALU instructions, in every form. */
#include "isa/encoding/fields.h"

/* An 8-bit field that names a VGPR for most instructions, and an SGPR for a few. */
static void register_field(Codec *c, Inst *inst, int index, unsigned low)
{
    if (isa_accepts(c->target, inst, index) & (ACCEPTS_VGPR | ACCEPTS_AGPR))
        vgpr_field(c, operand_at(inst, index), low);
    else
        operand_field(c, operand_at(inst, index), low, 8);
}

static void sdwa_source(Codec *c, Inst *inst, unsigned index, unsigned code_at, unsigned sel_at)
{
    Operand *operand = &inst->src[index];
    if (!operand->dwords)
        return;
    bool scalar = target_has(c->target, FEATURE_SDWA_SCALAR) &&
                  field(c, sel_at + 7, 1, !code_is_vgpr(operand->code));
    if (scalar)
        operand_field(c, operand, code_at, 8);
    else
        vgpr_field(c, operand, code_at);
    FIELD(inst->sdwa.src_sel[index], sel_at, 3);
    FLAG(operand->sext, sel_at + 3);
    FLAG(operand->neg, sel_at + 4);
    FLAG(operand->abs, sel_at + 5);
}

static void sdwa(Codec *c, Inst *inst)
{
    field(c, 0, 9, FIELD_SDWA);
    sdwa_source(c, inst, 0, 32, 48);
    sdwa_source(c, inst, 1, 9, 56);
    if (isa_row(inst)->format == FORMAT_VOPC) {
        if (target_has(c->target, FEATURE_SDWA_VOPC_CLAMP))
            FLAG(inst->clamp, 45);
        if (target_has(c->target, FEATURE_SDWA_SDST) && !has_implied_mask(c->target, inst) &&
            field(c, 47, 1, inst->dst[0].code != REG_VCC))
            operand_field(c, &inst->dst[0], 40, 7);
    } else if (inst->dst[0].dwords) {
        if (isa_row(inst)->variant == VARIANT_FROM_FP8) {
            field(c, 40, 3, SEL_DWORD);
        } else {
            FIELD(inst->sdwa.dst_sel, 40, 3);
            FIELD(inst->sdwa.dst_unused, 43, 2);
        }
        FLAG(inst->clamp, 45);
        if (target_has(c->target, FEATURE_SDWA_OMOD))
            FIELD(inst->omod, 46, 2);
    }
}

/* The marker takes the place of the first source, which moves to a further dword. */
static void dpp(Codec *c, Inst *inst, unsigned marker_at)
{
    unsigned at = marker_at + 32;
    vgpr_field(c, &inst->src[0], at);
    if (inst->dpp.control == DPP_EIGHT) {
        inst->fetch_inactive =
            field(c, marker_at, 9, FIELD_DPP8 + inst->fetch_inactive) == FIELD_DPP8_FI;
        FIELD(inst->dpp.selects, at + 8, 24);
        return;
    }
    field(c, marker_at, 9, FIELD_DPP);
    FIELD(inst->dpp.control, at + 8, 9);
    if (target_has(c->target, FEATURE_DPP8))
        FLAG(inst->fetch_inactive, at + 18);
    FLAG(inst->dpp.bound_ctrl, at + 19);
    for (unsigned i = 0; i < 2 && !marker_at; i++)
        if (takes_float_modifiers(c->target, inst, i)) {
            FLAG(inst->src[i].neg, at + 20 + 2 * i);
            FLAG(inst->src[i].abs, at + 21 + 2 * i);
        }
    FIELD(inst->dpp.bank_mask, at + 24, 4);
    FIELD(inst->dpp.row_mask, at + 28, 4);
}

static void long_source(Codec *c, Inst *inst, unsigned index, unsigned slot)
{
    if (index == 0 && inst->form == FORM_DPP)
        dpp(c, inst, 32);
    else
        operand_field(c, &inst->src[index], 32 + 9 * slot, 9);
}

/* In a short form, the high half of a VGPR has the number of the register 128 further on. */
static void number_high_halves(const Target *target, Inst *inst, bool numbered)
{
    enum { HIGH = MAX_VGPRS / 2 };
    for (int i = 0; i <= SRC(2) && target_has(target, FEATURE_TRUE16); i++) {
        Operand *operand = operand_at(inst, i);
        if (!code_is_vgpr(operand->code) || !is_half_operand(target, inst, i))
            continue;
        if (numbered && (inst->op_sel & half_bit(i))) {
            operand->code += HIGH;
        } else if (!numbered && operand->code >= REG_VGPR + HIGH) {
            operand->code -= HIGH;
            inst->op_sel |= (uint8_t)half_bit(i);
        }
    }
}

/* In the v_accvgpr moves, the opcode says which operands are AGPRs. */
static void imply_accumulators(Codec *c, Inst *inst)
{
    for (int i = DST(0); i <= SRC(0) && isa_row(inst)->variant == VARIANT_ACCVGPR; i++)
        if (isa_accepts(c->target, inst, i) == ACCEPTS_AGPR)
            make_accumulator(operand_at(inst, i));
}

void short_vector_fields(Codec *c, Inst *inst)
{
    Format format = isa_row(inst)->format;
    c->unknown_opcode = inst->op == OP_v_illegal && c->dwords[0];
    number_high_halves(c->target, inst, true);
    if (format != FORMAT_VOPC)
        register_field(c, inst, DST(0), 17);
    if (inst->form == FORM_SDWA) {
        sdwa(c, inst);
    } else if (inst->form == FORM_DPP) {
        dpp(c, inst, 0);
        vgpr_field(c, &inst->src[1], 9);
    } else {
        operand_field(c, &inst->src[0], 0, 9);
        if (format != FORMAT_VOP1)
            register_field(c, inst, second_field(inst), 9);
    }
    number_high_halves(c->target, inst, false);
    imply_accumulators(c, inst);
}

void dual_fields(Codec *c, Inst *inst)
{
    for (unsigned i = 0; i < COUNT_OF(inst->dual); i++) {
        Opcode op = dual_operation(field(c, i ? 17 : 22, i ? 5 : 4, dual_value(inst->dual[i])));
        if (op == OP_COUNT) {
            c->unknown_opcode = true;
            return;
        }
        Inst part = c->decoding ? isa_make(op, FORM_PLAIN) : isa_dual_part(inst, i);
        operand_field(c, &part.src[0], 32 * i, 9);
        vgpr_field(c, operand_at(&part, second_field(&part)), 32 * i + 9);
        dual_set_part(inst, i, &part);
    }
    /* The second result is odd if the first is even, and even if it is odd. */
    vgpr_field(c, &inst->dst[0], 56);
    unsigned pair = field(c, 49, 7, (inst->dst[1].code - REG_VGPR) / 2u);
    inst->dst[1].code = (uint16_t)(REG_VGPR + 2 * pair + (inst->dst[0].code % 2 == 0));
}

/* v_interp_mov_f32 has a parameter's number, which is kept as an inline constant. */
static void parameter(Codec *c, Operand *operand, unsigned low)
{
    operand->code = (uint16_t)(CODE_INT_ZERO + field(c, low, 2, operand->code - CODE_INT_ZERO));
}

void vintrp_fields(Codec *c, Inst *inst)
{
    vgpr_field(c, &inst->dst[0], 18);
    FIELD(inst->imm, 8, 8);
    if (inst->op == OP_v_interp_mov_f32)
        parameter(c, &inst->src[0], 0);
    else
        vgpr_field(c, &inst->src[0], 0);
}

static void vop3_attribute(Codec *c, Inst *inst)
{
    uint32_t number = field(c, 32, 6, (uint32_t)inst->imm / 4);
    inst->imm = (int32_t)(number * 4 + field(c, 38, 2, (uint32_t)inst->imm % 4));
    if (inst->form == FORM_PLAIN)
        FLAG(inst->high, 40);
}

static void vop3_lane_controls(Codec *c, Inst *inst)
{
    FLAG(inst->fetch_inactive, 11);
    FLAG(inst->dpp.bound_ctrl, 12);
}

static void vop3_lane_swap(Codec *c, Inst *inst)
{
    vgpr_field(c, &inst->dst[0], 0);
    operand_field(c, &inst->src[0], 32, 9);
    vop3_lane_controls(c, inst);
}

static void vop3_truth_table(Codec *c, Inst *inst)
{
    static const uint8_t bits[] = {61, 62, 63, 8, 9, 10, 59, 60};
    for (unsigned i = 0; i < COUNT_OF(bits); i++)
        mask_bit_field(c, &inst->bitop3, i, bits[i]);
}

static void vop3_op_sel(Codec *c, Inst *inst, unsigned sources)
{
    Variant variant = isa_row(inst)->variant;
    if (variant == VARIANT_PERMLANE) {
        vop3_lane_controls(c, inst);
    } else if (takes_byte_sel(c->target, inst)) {
        bool of_source = variant == VARIANT_FROM_FP8;
        mask_bit_field(c, &inst->op_sel, of_source ? 0 : 2, of_source ? 12 : 13);
        mask_bit_field(c, &inst->op_sel, of_source ? 1 : 3, of_source ? 11 : 14);
    } else if (takes_op_sel(c->target, inst)) {
        for (unsigned i = 0; i < (variant == VARIANT_CONVERT_TO_BYTE ? 3 : sources); i++)
            mask_bit_field(c, &inst->op_sel, i, 11 + i);
        if (isa_row(inst)->format != FORMAT_VOPC)
            mask_bit_field(c, &inst->op_sel, 3, 14);
    }
}

void vop3_fields(Codec *c, Inst *inst)
{
    const InstRow *row = isa_row(inst);
    if (row->variant == VARIANT_SWAP) {
        vop3_lane_swap(c, inst);
        return;
    }
    bool has_table = row->variant == VARIANT_BITOP3;
    bool has_sdst = inst->dst[1].dwords != 0, interpolates = row->immediate == IMM_ATTRIBUTE;
    unsigned sources = source_count(row) - isa_is(inst, TIED);
    if (has_implied_mask(c->target, inst))
        field(c, 0, 8, operand_value(c, REG_EXEC));
    else
        register_field(c, inst, DST(0), 0);
    operand_field(c, &inst->dst[1], 8, 7);
    if (interpolates)
        vop3_attribute(c, inst);
    for (unsigned i = 0; i < sources; i++) {
        unsigned slot = i + interpolates;
        if (inst->op == OP_v_interp_mov_f32)
            parameter(c, &inst->src[i], 32 + 9 * slot);
        else
            long_source(c, inst, i, slot);
        if (!has_table)
            FLAG(inst->src[i].neg, 61 + slot);
        if (!has_sdst && !has_table)
            FLAG(inst->src[i].abs, 8 + slot);
    }
    vop3_op_sel(c, inst, sources);
    if (has_table)
        vop3_truth_table(c, inst);
    else
        FIELD(inst->omod, 59, 2);
}

void vop3p_fields(Codec *c, Inst *inst)
{
    static const uint8_t op_sel_hi_bits[] = {59, 60, 14};
    if (isa_is_matrix(inst) && !is_wmma(isa_row(inst))) {
        matrix_fields(c, inst);
        return;
    }
    vgpr_field(c, &inst->dst[0], 0);
    FLAG(inst->clamp, 15);
    if (isa_row(inst)->variant == VARIANT_SWMMAC)
        FIELD(inst->op_sel, 11, 2);
    for (unsigned i = 0; i < COUNT_OF(op_sel_hi_bits); i++) {
        Operand *operand = &inst->src[i];
        bool selects = operand->dwords && takes_op_sel(c->target, inst);
        if (!selects)
            field(c, op_sel_hi_bits[i], 1, 1);
        if (!operand->dwords)
            continue;
        long_source(c, inst, i, i);
        FLAG(*(isa_is(inst, MIX) ? &operand->abs : &operand->neg_hi), 8 + i);
        FLAG(operand->neg, 61 + i);
        if (selects) {
            mask_bit_field(c, &inst->op_sel, i, 11 + i);
            mask_bit_field(c, &inst->op_sel_hi, i, op_sel_hi_bits[i]);
        }
    }
    imply_accumulators(c, inst);
}
