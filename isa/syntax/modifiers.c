#include "isa/syntax/modifiers.h"

#define AT(member) offsetof(Inst, member)

const Modifier syntax_modifiers[] = {
#include "isa/syntax/memory_modifiers.def"
    {"high", F16_INTERP, KIND_FLAG, AT(high)},
    {"bitop3", TRUTH_TABLE, KIND_TRUTH_TABLE, AT(bitop3)},
    {"byte_sel", BYTE_SEL, KIND_BYTE_SEL, 0},
    {"index_key", INDEX_KEY, KIND_INDEX_KEY, AT(op_sel)},
    {"op_sel", PERMLANE, KIND_LANE_CONTROLS, 0},
    {"op_sel", IN(VOP3) | VOP3P, KIND_OP_SEL, 0},
    {"op_sel_hi", VOP3P, KIND_OP_SEL_HI, 0},
    {"cbsz", MATRIX, KIND_THREE_BITS, AT(cbsz)},
    {"abid", MATRIX_ABID, KIND_FOUR_BITS, AT(abid)},
    {"blgp", MATRIX_BLGP, KIND_THREE_BITS, AT(blgp)},
    {"neg", MATRIX_NEG, KIND_MATRIX_NEG, AT(blgp)},
    {"neg_lo", PACKED, KIND_NEG_LO, 0},
    {"neg_hi", PACKED, KIND_NEG_HI, 0},
    {"clamp", IN(VOP3) | IN(VOP3P) | SDWA, KIND_FLAG, AT(clamp)},
    {"mul", IN(VOP3) | SDWA, KIND_MUL, 0},
    {"div", IN(VOP3) | SDWA, KIND_DIV, 0},
    {"dst_sel", SDWA_DST, KIND_SEL, AT(sdwa.dst_sel)},
    {"dst_unused", SDWA_DST, KIND_UNUSED, AT(sdwa.dst_unused)},
    {"src0_sel", SDWA, KIND_SEL, AT(sdwa.src_sel[0])},
    {"src1_sel", SDWA_SRC1, KIND_SEL, AT(sdwa.src_sel[1])},
    {"quad_perm", DPP, KIND_QUAD_PERM, 0},
    {"row_shl", DPP, KIND_ROW_MOVE, DPP_ROW_SHL},
    {"row_shr", DPP, KIND_ROW_MOVE, DPP_ROW_SHR},
    {"row_ror", DPP, KIND_ROW_MOVE, DPP_ROW_ROR},
    {"wave_shl", DPP_WAVE, KIND_WAVE_MOVE, DPP_WAVE_SHL},
    {"wave_rol", DPP_WAVE, KIND_WAVE_MOVE, DPP_WAVE_ROL},
    {"wave_shr", DPP_WAVE, KIND_WAVE_MOVE, DPP_WAVE_SHR},
    {"wave_ror", DPP_WAVE, KIND_WAVE_MOVE, DPP_WAVE_ROR},
    {"row_mirror", DPP, KIND_DPP_PLAIN, DPP_ROW_MIRROR},
    {"row_half_mirror", DPP, KIND_DPP_PLAIN, DPP_ROW_HALF_MIRROR},
    {"row_bcast", DPP_WAVE, KIND_BROADCAST, DPP_ROW_BCAST15},
    {"row_newbcast", DPP_WAVE, KIND_ROW_LANE, DPP_ROW_NEWBCAST},
    {"row_share", DPP_ROWS, KIND_ROW_LANE, DPP_ROW_SHARE},
    {"row_xmask", DPP_ROWS, KIND_ROW_LANE, DPP_ROW_XMASK},
    {"dpp8", DPP_ROWS, KIND_DPP8, DPP_EIGHT},
    {"row_mask", DPP, KIND_DPP_MASK, AT(dpp.row_mask)},
    {"bank_mask", DPP, KIND_DPP_MASK, AT(dpp.bank_mask)},
    {"bound_ctrl", DPP | LANE_SWAP, KIND_BOUND_CTRL, AT(dpp.bound_ctrl)},
    {"fi", DPP_ROWS | LANE_SWAP, KIND_BIT, AT(fetch_inactive)},
    {0},
};
_Static_assert(COUNT_OF(syntax_modifiers) <= MAX_MODIFIERS, "the parser notes which it has seen");

const char *const sdwa_sel_names[] = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3",
                                      "WORD_0", "WORD_1", "DWORD"};
const char *const sdwa_unused_names[] = {"UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"};
