/* The fields of the matrix instructions, which have VOP3P's opcodes but not its modifiers. */
#include "isa/encoding/fields.h"

enum { SECOND_HALF = 64 };

static void matrix_fields_at(Codec *c, Inst *inst, unsigned at)
{
    Variant variant = isa_row(inst)->variant;
    vgpr_field(c, &inst->dst[0], at);
    for (unsigned i = 0; i < 3; i++)
        operand_field(c, &inst->src[i], at + 32 + 9 * i, 9);
    for (unsigned i = 0; i < 2; i++)
        if (field(c, at + 59 + i, 1, code_is_agpr(inst->src[i].code)))
            make_accumulator(&inst->src[i]);
    bool in_agprs = !target_has(c->target, FEATURE_UNIFIED_VGPRS) ||
                    field(c, at + 15, 1, code_is_agpr(inst->dst[0].code));
    if (in_agprs)
        make_accumulator(&inst->dst[0]);
    if (in_agprs && variant != VARIANT_SMFMAC)
        make_accumulator(&inst->src[2]);
    FIELD(inst->cbsz, at + 8, 3);
    if (variant == VARIANT_MFMA || variant == VARIANT_SMFMAC)
        FIELD(inst->abid, at + 11, 4);
    if (variant != VARIANT_SMFMAC)
        FIELD(inst->blgp, at + 61, 3);
}

void matrix_fields(Codec *c, Inst *inst)
{
    matrix_fields_at(c, inst, 0);
}

/* The second half is a VOP3P instruction with bit 0 of abid set. */
static const uint32_t scaled_mask = 0xff800800, scaled_match = 0xd3800800;

bool takes_loaded_scales(uint32_t first_dword)
{
    unsigned opcode = first_dword >> 16 & 0x7f;
    return (first_dword & scaled_mask) == scaled_match && (opcode == 0x2d || opcode == 0x2e);
}

void scaled_matrix_fields(Codec *c, Inst *inst)
{
    for (unsigned i = 0; i < 2; i++) {
        operand_field(c, &inst->src[3 + i], 32 + 9 * i, 9);
        mask_bit_field(c, &inst->op_sel, i, 11 + i);
        mask_bit_field(c, &inst->op_sel_hi, i, 59 + i);
    }
    field(c, SECOND_HALF, 32, scaled_match);
    matrix_fields_at(c, inst, SECOND_HALF);
}
