/* The encoding of gfx8 and gfx9, the data-centre chips included. */
#include "isa/encoding/fields.h"
#include "isa/encoding/opcode_map.h"

static void smem(Codec *c, Inst *inst)
{
    Operand *offset = &inst->src[SRC_OFFSET];
    if (isa_row(inst)->immediate)
        FIELD(inst->imm, 6, 7);
    operand_field(c, data_operand(inst), 6, 7);
    aligned_sgprs_field(c, &inst->src[SRC_BASE], 0, 6, 2);
    if (!inst->src[SRC_BASE].dwords)
        return;
    if (isa_row(inst)->flags & ATOMIC)
        FLAG(inst->glc, 16);
    bool is_immediate = field(c, 17, 1, !offset->dwords || inst->has_offset);
    bool separate = target_has(c->target, FEATURE_SMEM_TWO_OFFSETS) &&
                    field(c, 14, 1, offset->dwords && inst->has_offset);
    if (is_immediate)
        inst->offset = target_has(c->target, FEATURE_SMEM_SIGNED_OFFSET)
                           ? signed_field(c, 32, 21, inst->offset)
                           : (int32_t)field(c, 32, 20, (uint32_t)inst->offset);
    if (is_immediate && !separate)
        *offset = (Operand){0};
    operand_field(c, offset, separate ? 57 : 32, 7);
    inst->has_offset = is_immediate && separate;
}

static void vop3(Codec *c, Inst *inst)
{
    vop3_fields(c, inst);
    FLAG(inst->clamp, 15);
}

static void ds(Codec *c, Inst *inst)
{
    ds_fields(c, inst);
    FLAG(inst->gds, 16);
}

static void buffer(Codec *c, Inst *inst)
{
    bool typed = isa_row(inst)->format == FORMAT_MTBUF;
    if (inst->src[SRC_BASE].dwords)
        buffer_fields(c, inst);
    else if (target_has(c->target, FEATURE_SCOPE_BITS))
        FLAG(inst->glc, 14);
    else
        return;
    FLAG(inst->slc, typed ? 54 : 17);
    third_cache_bit(c, inst, typed ? 53 : 15);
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
    {FORMAT_VOP3, 8, 0xfc000000, 0xd0000000, 16, 10, vop3, 0, 0},
    {FORMAT_VOP3P, 8, 0xff800000, 0xd3800000, 16, 7, vop3p_fields, IN(VOP3), 0},
    {FORMAT_VOP3PX2, 16, 0xffff0000, 0xd3ac0000, 80, 7, scaled_matrix_fields, IN(VOP3) | IN(VOP3P),
     0},
    {FORMAT_VINTRP, 4, 0xfc000000, 0xd4000000, 16, 2, vintrp_fields, 0, 0},
    {FORMAT_SMEM, 8, 0xfc000000, 0xc0000000, 18, 8, smem, 0, 0},
    {FORMAT_DS, 8, 0xfc000000, 0xd8000000, 17, 8, ds, 0, 0},
    {FORMAT_FLAT, 8, 0xfc00c000, 0xdc000000, 18, 7, flat_fields, 0, 0},
    {FORMAT_SCRATCH, 8, 0xfc00c000, 0xdc004000, 18, 7, flat_fields, 0, 0},
    {FORMAT_GLOBAL, 8, 0xfc00c000, 0xdc008000, 18, 7, flat_fields, 0, 0},
    {FORMAT_MUBUF, 8, 0xfc000000, 0xe0000000, 18, 7, buffer, 0, 0},
    {FORMAT_MTBUF, 8, 0xfc000000, 0xe8000000, 15, 4, buffer, 0, 0},
    {FORMAT_MIMG, 8, 0xfc000000, 0xf0000000, 18, 7, image_fields, 0, 0},
    {FORMAT_EXP, 8, 0xfc000000, 0xc4000000, 0, 0, export_fields, 0, 0},
};

static const OperandRun operands[] = {
    {.code = 0, .value = 0, .count = 102},
    {.code = REG_FLAT_SCRATCH, .value = 102, .count = 2},
    {.code = REG_XNACK_MASK, .value = 104, .count = 2},
    {.code = REG_VCC, .value = 106, .count = 2},
    {.code = REG_TBA, .value = 108, .count = 2, NEEDS(TRAP_BASE_REGS)},
    {.code = REG_TMA, .value = 110, .count = 2, NEEDS(TRAP_BASE_REGS)},
    {.code = REG_TTMP, .value = 112, .count = 12, NEEDS(TRAP_BASE_REGS)},
    {.code = REG_TTMP, .value = 108, .count = 16, LACKS(TRAP_BASE_REGS)},
    {.code = REG_M0, .value = 124, .count = 1},
    {.code = REG_NULL, .value = 125, .count = 1},
    {.code = REG_EXEC, .value = 126, .count = 2},
    {.code = CODE_INT_ZERO, .value = 128, .count = 81},
    {.code = REG_SHARED_BASE, .value = 235, .count = 1, NEEDS(APERTURE_REGS)},
    {.code = REG_SHARED_LIMIT, .value = 236, .count = 1, NEEDS(APERTURE_REGS)},
    {.code = REG_PRIVATE_BASE, .value = 237, .count = 1, NEEDS(APERTURE_REGS)},
    {.code = REG_PRIVATE_LIMIT, .value = 238, .count = 1, NEEDS(APERTURE_REGS)},
    {.code = REG_POPS_EXITING_WAVE_ID, .value = 239, .count = 1, NEEDS(APERTURE_REGS)},
    {.code = CODE_FLOAT_FIRST, .value = 240, .count = 8},
    {.code = CODE_INV_2PI, .value = 248, .count = 1},
    {.code = REG_VCCZ, .value = 251, .count = 1},
    {.code = REG_EXECZ, .value = 252, .count = 1},
    {.code = REG_SCC, .value = 253, .count = 1},
    {.code = REG_LDS_DIRECT, .value = 254, .count = 1},
    {.code = CODE_LITERAL, .value = 255, .count = 1},
    {.code = REG_VGPR, .value = 256, .count = 256},
};

static const OpcodeEntry opcodes[OP_COUNT] = {
#include "isa/encoding/gfx8.def"

#include "isa/encoding/cdna.def"
};

const Encoding encoding_gfx8 = {
    .layouts = layouts,
    .layout_count = COUNT_OF(layouts),
    .opcodes = opcodes,
    .operands = operands,
    .operand_run_count = COUNT_OF(operands),
    .promoted = IN(VOPC) | IN(VOP2) | IN(VOP1) | IN(VINTRP),
    .vop3_base =
        {[FORMAT_VOPC] = 0, [FORMAT_VOP2] = 0x100, [FORMAT_VOP1] = 0x140, [FORMAT_VINTRP] = 0x270},
};
