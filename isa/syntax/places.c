#include "isa/syntax/memory.h"

static Places variant_places(const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    bool negates = row->src[0] == TYPE_F64 && target_has(target, FEATURE_MFMA_F64_NEG);
    switch (row->variant) {
    case VARIANT_BITOP3: return TRUTH_TABLE;
    case VARIANT_SWAP: return inst->form == FORM_E64 ? LANE_SWAP : 0;
    case VARIANT_MFMA: return MATRIX | MATRIX_ABID | (negates ? MATRIX_NEG : MATRIX_BLGP);
    case VARIANT_SMFMAC: return MATRIX | MATRIX_ABID;
    case VARIANT_MFMA_F8F6F4:
    case VARIANT_MFMA_SCALE: return MATRIX | MATRIX_BLGP;
    case VARIANT_PERMLANE: return PERMLANE;
    case VARIANT_SWMMAC: return INDEX_KEY;
    default: return takes_byte_sel(target, inst) ? BYTE_SEL : 0;
    }
}

Places modifier_places(const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    Format format = encoding_format(target, inst);
    Places dpp = DPP | (target_has(target, FEATURE_DPP_WAVE_CONTROLS) ? DPP_WAVE : DPP_ROWS);
    bool selects_dst = format != FORMAT_VOPC && row->variant != VARIANT_FROM_FP8;
    if (inst->form == FORM_SDWA)
        return row->src[0] ? SDWA | (selects_dst ? SDWA_DST : 0) | (row->src[1] ? SDWA_SRC1 : 0)
                           : 0;
    if (!format_is_scalar_alu(format) && !format_is_vector_alu(format))
        return memory_places(target, inst);
    return 1u << format | (inst->form == FORM_DPP ? dpp : 0) |
           (takes_packed_neg(inst) ? PACKED : 0) | variant_places(target, inst) |
           (row->format == FORMAT_VOP3 && row->immediate == IMM_ATTRIBUTE ? F16_INTERP : 0);
}
