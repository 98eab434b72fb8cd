/* The encoding of gfx6 and gfx7. */
#include "isa/encoding/fields.h"
#include "isa/encoding/opcode_map.h"

static void smrd(Codec *c, Inst *inst)
{
    Operand *offset = &inst->src[SRC_OFFSET];
    operand_field(c, &inst->dst[0], 15, 7);
    aligned_sgprs_field(c, &inst->src[SRC_BASE], 9, 6, 2);
    if (!inst->src[SRC_BASE].dwords)
        return;
    bool is_literal = has_literal(c->target, inst);
    uint32_t dwords = (uint32_t)(inst->offset / 4);
    bool is_immediate = field(c, 8, 1, !offset->dwords && !is_literal);
    uint32_t value = field(c, 0, 8,
                           is_literal     ? operand_value(c, CODE_LITERAL)
                           : is_immediate ? dwords
                                          : operand_value(c, offset->code));
    is_literal = !is_immediate && operand_code(c, value) == CODE_LITERAL &&
                 target_has(c->target, FEATURE_SMEM_LITERAL_OFFSET);
    if (is_immediate || is_literal) {
        inst->offset = 4 * (int64_t)(is_literal ? field(c, 32, 32, dwords) : value);
        inst->size = is_literal ? 8 : 4;
        *offset = (Operand){0};
    } else {
        offset->code = operand_code(c, value);
    }
}

static void vop3(Codec *c, Inst *inst)
{
    vop3_fields(c, inst);
    if (!inst->dst[1].dwords)
        FLAG(inst->clamp, 11);
}

static void ds(Codec *c, Inst *inst)
{
    ds_fields(c, inst);
    FLAG(inst->gds, 17);
}

static void buffer(Codec *c, Inst *inst)
{
    if (!inst->src[SRC_BASE].dwords)
        return;
    buffer_fields(c, inst);
    FLAG(inst->addr64, 15);
    FLAG(inst->slc, 54);
}

static const Layout layouts[] = {
    {FORMAT_SOP2, 4, 0xc0000000, 0x80000000, 23, 7, scalar_alu_fields, 0, 0},
    {FORMAT_SOPK, 4, 0xf0000000, 0xb0000000, 23, 5, sopk_fields, IN(SOP2), 0},
    {FORMAT_SOP1, 4, 0xff800000, 0xbe800000, 8, 8, scalar_alu_fields, IN(SOP2) | IN(SOPK), 0},
    {FORMAT_SOPC, 4, 0xff800000, 0xbf000000, 16, 7, scalar_alu_fields, IN(SOP2) | IN(SOPK), 0},
    {FORMAT_SOPP, 4, 0xff800000, 0xbf800000, 16, 7, sopp_fields, IN(SOP2) | IN(SOPK), 0},
    {FORMAT_VOP2, 4, 0x80000000, 0x00000000, 25, 6, short_vector_fields, 0, 0},
    {FORMAT_VOP1, 4, 0xfe000000, 0x7e000000, 9, 8, short_vector_fields, IN(VOP2), 0},
    {FORMAT_VOPC, 4, 0xfe000000, 0x7c000000, 17, 8, short_vector_fields, IN(VOP2), 0},
    {FORMAT_VOP3, 8, 0xfc000000, 0xd0000000, 17, 9, vop3, 0, 0},
    {FORMAT_VINTRP, 4, 0xfc000000, 0xc8000000, 16, 2, vintrp_fields, 0, 0},
    {FORMAT_SMEM, 4, 0xf8000000, 0xc0000000, 22, 5, smrd, 0, 0},
    {FORMAT_DS, 8, 0xfc000000, 0xd8000000, 18, 8, ds, 0, 0},
    {FORMAT_FLAT, 8, 0xfc00c000, 0xdc000000, 18, 7, flat_fields, 0, 0},
    {FORMAT_MUBUF, 8, 0xfc000000, 0xe0000000, 18, 7, buffer, 0, 0},
    {FORMAT_MTBUF, 8, 0xfc000000, 0xe8000000, 16, 3, buffer, 0, 0},
    {FORMAT_MIMG, 8, 0xfc000000, 0xf0000000, 18, 7, image_fields, 0, 0},
    {FORMAT_EXP, 8, 0xfc000000, 0xf8000000, 0, 0, export_fields, 0, 0},
};

static const OperandRun operands[] = {
    {.code = 0, .value = 0, .count = 104},
    {.code = REG_FLAT_SCRATCH, .value = 104, .count = 2},
    {.code = REG_VCC, .value = 106, .count = 2},
    {.code = REG_TBA, .value = 108, .count = 2},
    {.code = REG_TMA, .value = 110, .count = 2},
    {.code = REG_TTMP, .value = 112, .count = 12},
    {.code = REG_M0, .value = 124, .count = 1},
    {.code = REG_NULL, .value = 125, .count = 1},
    {.code = REG_EXEC, .value = 126, .count = 2},
    {.code = CODE_INT_ZERO, .value = 128, .count = 81},
    {.code = CODE_FLOAT_FIRST, .value = 240, .count = 8},
    {.code = REG_VCCZ, .value = 251, .count = 1},
    {.code = REG_EXECZ, .value = 252, .count = 1},
    {.code = REG_SCC, .value = 253, .count = 1},
    {.code = REG_LDS_DIRECT, .value = 254, .count = 1},
    {.code = CODE_LITERAL, .value = 255, .count = 1},
    {.code = REG_VGPR, .value = 256, .count = 256},
};

static const OpcodeEntry opcodes[OP_COUNT] = {
#include "isa/encoding/gfx6.def"
};

const Encoding encoding_gfx6 = {
    .layouts = layouts,
    .layout_count = COUNT_OF(layouts),
    .opcodes = opcodes,
    .operands = operands,
    .operand_run_count = COUNT_OF(operands),
    .promoted = IN(VOPC) | IN(VOP2) | IN(VOP1),
    .vop3_base = {[FORMAT_VOPC] = 0, [FORMAT_VOP2] = 0x100, [FORMAT_VOP1] = 0x180},
};
