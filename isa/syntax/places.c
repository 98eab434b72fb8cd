#include "isa/syntax/places.h"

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
    default: return 0;
    }
}

static Places vector_memory_places(const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    bool has_scopes = target_has(target, FEATURE_SCOPE_BITS);
    Places cache = has_scopes ? SCOPE_BITS : GLC_SLC;
    if (inst->op == OP_buffer_store_lds_dword)
        return LDS_STORE | cache;
    if (row->method == METHOD_CACHE_CONTROL)
        return has_scopes ? cache : 0;
    bool takes_lds =
        row->format == FORMAT_MUBUF || (format_is_in(row->format, IN(GLOBAL) | IN(SCRATCH)) &&
                                        !target_has(target, FEATURE_LDS_LOAD_OPCODES));
    Places image = target_has(target, FEATURE_IMAGE_A16) ? IMAGE_A16 : IMAGE_R128;
    return 1u << row->format | cache | (takes_lds ? TAKES_LDS : 0) |
           (row->format == FORMAT_MIMG ? image : 0);
}

Places modifier_places(const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    Format format = encoding_format(target, inst);
    if (inst->form == FORM_DPP)
        return DPP;
    bool selects_dst = format != FORMAT_VOPC && row->variant != VARIANT_FROM_FP8;
    if (inst->form == FORM_SDWA)
        return row->src[0] ? SDWA | (selects_dst ? SDWA_DST : 0) | (row->src[1] ? SDWA_SRC1 : 0)
                           : 0;
    if (row->flags & TWO_OFFSETS)
        return DS_PAIR;
    if (format_is_in(format, BUFFER | FLAT | IN(MIMG)))
        return vector_memory_places(target, inst);
    if (format == FORMAT_SMEM && !row->src[SRC_BASE])
        return 0;
    return 1u << format | (takes_packed_neg(inst) ? PACKED : 0) | variant_places(target, inst) |
           (row->format == FORMAT_VOP3 && row->immediate == IMM_ATTRIBUTE ? F16_INTERP : 0);
}
