/* What may stand as each operand of an instruction. */
#include "isa/memory_rules.h"

static unsigned scalar_accepts(const Inst *inst, int operand)
{
    if (operand < MAX_DSTS || isa_row(inst)->format == FORMAT_SOPK)
        return ACCEPTS_SGPR;
    if (isa_row(inst)->variant == VARIANT_BARRIER)
        return SCALAR_VALUE;
    switch (inst->op) {
    case OP_s_movrels_b32:
    case OP_s_movrels_b64:
    case OP_s_setpc_b64:
    case OP_s_rfe_b64:
    case OP_s_cbranch_join: return ACCEPTS_SGPR;
    case OP_s_cbranch_g_fork: return SCALAR_VALUE;
    default: return SCALAR_VALUE | ACCEPTS_LITERAL;
    }
}

static unsigned mask_accepts(const Target *target, const Inst *inst, int operand)
{
    bool sdwa_compare =
        inst->form == FORM_SDWA && operand == DST(0) && target_has(target, FEATURE_SDWA_SDST);
    bool is_implied = operand == DST(0) && has_implied_mask(target, inst);
    return sdwa_compare || is_implied || encoding_format(target, inst) == FORMAT_VOP3 ? ACCEPTS_SGPR
                                                                                      : ACCEPTS_VCC;
}

static unsigned dpp_source_accepts(const Target *target, const Inst *inst, unsigned index)
{
    const InstRow *row = isa_row(inst);
    bool only_vgpr =
        row->format == FORMAT_VOP3P && row->src[0] != TYPE_V2F16 && row->src[0] != TYPE_V2BF16;
    bool may_be_scalar =
        index == 2 || (index == 1 && target_has(target, FEATURE_DPP_SRC1_SGPR) && !only_vgpr);
    return ACCEPTS_VGPR | (may_be_scalar && is_long_form(target, inst) ? SCALAR_VALUE : 0);
}

static unsigned vector_source_accepts(const Target *target, const Inst *inst, unsigned index)
{
    const InstRow *row = isa_row(inst);
    bool is_long =
        is_promoted(inst) || !format_is_in(isa_format(target, inst->op), SHORT_VECTOR_FORMATS);
    bool has_room = is_long ? target_has(target, FEATURE_VOP3_LITERAL) : index == 0;
    unsigned literal = has_room ? ACCEPTS_LITERAL : 0;
    switch (inst->op) {
    case OP_v_readfirstlane_b32:
    case OP_v_readlane_b32: return index == 0 ? ACCEPTS_VGPR | ACCEPTS_LDS_DIRECT : SCALAR_VALUE;
    case OP_v_writelane_b32:
        return SCALAR_VALUE | (literal && index == 0 ? literal | ACCEPTS_LDS_DIRECT : 0);
    case OP_v_interp_mov_f32: return ACCEPTS_INLINE;
    case OP_v_permlane16_b32:
    case OP_v_permlanex16_b32: return index == 0 ? ACCEPTS_VGPR : SCALAR_VALUE | literal;
    case OP_v_permlane16_var_b32:
    case OP_v_permlanex16_var_b32:
    case OP_v_permlane64_b32:
    case OP_v_movrels_b32:
    case OP_v_movrelsd_b32:
    case OP_v_movrelsd_2_b32: return ACCEPTS_VGPR;
    default: break;
    }
    bool is_group = type_dwords(row->src[index]) > (row->variant == VARIANT_CONVERT ? 1 : 2);
    if (row->immediate == IMM_ATTRIBUTE || is_group || row->variant == VARIANT_SWAP)
        return ACCEPTS_VGPR;
    if (row->variant == VARIANT_SCALAR)
        return SCALAR_VALUE | literal;
    if (inst->form == FORM_DPP)
        return dpp_source_accepts(target, inst, index);
    if (inst->form == FORM_SDWA)
        return ACCEPTS_VGPR | (target_has(target, FEATURE_SDWA_SCALAR) ? SCALAR_VALUE : 0);
    if (index > 0)
        return ACCEPTS_VGPR | (is_long ? SCALAR_VALUE | literal : 0);
    bool reversed =
        (row->flags & REVERSED) || inst->op == OP_v_subrev_f32 || inst->op == OP_v_subrev_f16;
    bool lds_direct = type_dwords(row->src[0]) == 1 && !reversed;
    return ACCEPTS_VGPR | SCALAR_VALUE | literal | (lds_direct ? ACCEPTS_LDS_DIRECT : 0);
}

static unsigned dual_accepts(const Target *target, const Inst *inst, int operand)
{
    if (operand < MAX_DSTS)
        return ACCEPTS_VGPR;
    int source = operand - MAX_DSTS;
    Inst part = isa_dual_part(inst, (unsigned)source / DUAL_SOURCES);
    return isa_accepts(target, &part, SRC(source % DUAL_SOURCES));
}

static unsigned accvgpr_accepts(const Target *target, const Inst *inst, int operand)
{
    if (operand == DST(0))
        return inst->op == OP_v_accvgpr_read_b32 ? ACCEPTS_VGPR : ACCEPTS_AGPR;
    if (inst->op != OP_v_accvgpr_write_b32)
        return ACCEPTS_AGPR;
    return ACCEPTS_VGPR | ACCEPTS_INLINE |
           (target_has(target, FEATURE_ACCVGPR_WRITE_SGPR) ? ACCEPTS_SGPR : 0);
}

static unsigned matrix_accepts(const Target *target, const Inst *inst, int operand)
{
    bool sparse = isa_row(inst)->variant == VARIANT_SMFMAC;
    unsigned result = target_has(target, FEATURE_UNIFIED_VGPRS) ? ANY_VECTOR : ACCEPTS_AGPR;
    switch (operand) {
    case DST(0): return result;
    case SRC(0):
    case SRC(1): return ANY_VECTOR;
    case SRC(2):
        return sparse ? ACCEPTS_VGPR
                      : result | (target_has(target, FEATURE_MFMA_INLINE_C) ? ACCEPTS_INLINE : 0);
    default: return sparse ? result : ACCEPTS_VGPR | ACCEPTS_INLINE;
    }
}

unsigned isa_accepts(const Target *target, const Inst *inst, int operand)
{
    Format format = isa_row(inst)->format;
    if (operand == constant_operand(inst->op))
        return ACCEPTS_LITERAL;
    if (format_is_scalar_alu(format))
        return scalar_accepts(inst, operand);
    if (!format_is_vector_alu(format))
        return memory_accepts(target, inst, operand);
    if (format == FORMAT_VOPD)
        return dual_accepts(target, inst, operand);
    if (is_wmma(isa_row(inst)))
        return ACCEPTS_VGPR | (operand == SRC(2) && !isa_is(inst, TIED) ? ACCEPTS_INLINE : 0);
    if (isa_is_matrix(inst))
        return matrix_accepts(target, inst, operand);
    if (isa_row(inst)->variant == VARIANT_ACCVGPR)
        return accvgpr_accepts(target, inst, operand);
    if (isa_operand(inst, operand)->type == TYPE_MASK)
        return mask_accepts(target, inst, operand);
    if (operand >= MAX_DSTS)
        return vector_source_accepts(target, inst, (unsigned)(operand - MAX_DSTS));
    bool reads_lane = inst->op == OP_v_readlane_b32 || inst->op == OP_v_readfirstlane_b32;
    return reads_lane || isa_row(inst)->variant == VARIANT_SCALAR ? ACCEPTS_SGPR : ACCEPTS_VGPR;
}
