#include "isa/encoding/rdna_memory.h"

#include "isa/memory_rules.h"

void rdna_ds_fields(Codec *c, Inst *inst)
{
    ds_fields(c, inst);
    FLAG(inst->gds, 17);
}

/* A field of seven bits for scalar registers, in which null says that there are none. */
static void optional_sgprs_field(Codec *c, Operand *operand, unsigned low)
{
    uint32_t none = operand_value(c, REG_NULL);
    uint32_t value = field(c, low, 7, operand->dwords ? operand_value(c, operand->code) : none);
    if (value == none || !operand->dwords)
        *operand = (Operand){0};
    else
        operand->code = operand_code(c, value);
}

static void policy_fields(Codec *c, Inst *inst, unsigned scope_at, unsigned th_width)
{
    FIELD(inst->scope, scope_at, 2);
    FIELD(inst->th, scope_at + 2, th_width);
    inst->glc = isa_is(inst, ATOMIC) && inst->th & TH_ATOMIC_RETURN;
}

/* Scalar memory. Returns whether the instruction has cache bits. */
static bool smem_fields(Codec *c, Inst *inst, unsigned immediate_width)
{
    if (isa_row(inst)->immediate)
        FIELD(inst->imm, 6, immediate_width);
    operand_field(c, data_operand(inst), 6, 7);
    aligned_sgprs_field(c, &inst->src[SRC_BASE], 0, 6, 2);
    if (isa_row(inst)->src[SRC_OFFSET]) {
        inst->offset = signed_field(c, 32, c->target->family->smem_offset_bits + 1, inst->offset);
        optional_sgprs_field(c, &inst->src[SRC_OFFSET], 57);
    }
    return (isa_row(inst)->flags & ATOMIC) != 0;
}

void gfx10_smem_fields(Codec *c, Inst *inst)
{
    if (!smem_fields(c, inst, 7))
        return;
    FLAG(inst->dlc, 14);
    FLAG(inst->glc, 16);
}

void gfx11_smem_fields(Codec *c, Inst *inst)
{
    if (!smem_fields(c, inst, 7))
        return;
    FLAG(inst->dlc, 13);
    FLAG(inst->glc, 14);
}

void gfx12_smem_fields(Codec *c, Inst *inst)
{
    if (smem_fields(c, inst, 5))
        policy_fields(c, inst, 21, 2);
}

/* Buffers */

/* What gfx10 and gfx11 place alike. Returns false for an instruction without fields. */
static bool short_buffer_fields(Codec *c, Inst *inst)
{
    if (!inst->src[SRC_BASE].dwords)
        return false;
    FIELD(inst->offset, 0, 12);
    FLAG(inst->glc, 14);
    if (isa_row(inst)->format == FORMAT_MTBUF)
        FIELD(inst->unified_format, 19, 7);
    vgpr_field(c, &inst->src[SRC_ADDRESS], 32);
    vgpr_field(c, data_operand(inst), 40);
    aligned_sgprs_field(c, &inst->src[SRC_BASE], 48, 5, 4);
    operand_field(c, &inst->src[SRC_OFFSET], 56, 8);
    return true;
}

void gfx10_buffer_fields(Codec *c, Inst *inst)
{
    if (!short_buffer_fields(c, inst))
        return;
    FLAG(inst->offen, 12);
    FLAG(inst->idxen, 13);
    if (!isa_is(inst, ATOMIC)) /* though LLVM lets it be written there */
        FLAG(inst->dlc, 15);
    if (isa_row(inst)->format == FORMAT_MUBUF)
        FLAG(inst->lds, 16);
    FLAG(inst->slc, 54);
    FLAG(inst->tfe, 55);
}

void gfx11_buffer_fields(Codec *c, Inst *inst)
{
    if (!short_buffer_fields(c, inst))
        return;
    FLAG(inst->slc, 12);
    FLAG(inst->dlc, 13);
    FLAG(inst->tfe, 53);
    FLAG(inst->offen, 54);
    FLAG(inst->idxen, 55);
}

void gfx12_buffer_fields(Codec *c, Inst *inst)
{
    operand_field(c, &inst->src[SRC_OFFSET], 0, 7);
    FLAG(inst->tfe, 22);
    vgpr_field(c, data_operand(inst), 32);
    operand_field(c, &inst->src[SRC_BASE], 41, 9);
    policy_fields(c, inst, 50, 3);
    if (isa_row(inst)->format == FORMAT_MTBUF)
        FIELD(inst->unified_format, 55, 7);
    else
        field(c, 55, 7, 1); /* it must not be INVALID */
    FLAG(inst->offen, 62);
    FLAG(inst->idxen, 63);
    vgpr_field(c, &inst->src[SRC_ADDRESS], 64);
    FIELD(inst->offset, 72, 24);
}

/* Flat, global and scratch */

static void short_flat_fields(Codec *c, Inst *inst, unsigned offset_width)
{
    inst->offset = signed_field(c, 0, offset_width, inst->offset);
    vgpr_field(c, &inst->src[SRC_ADDRESS], 32);
    vgpr_field(c, &inst->src[SRC_DATA], 40);
    vgpr_field(c, &inst->dst[0], 56);
}

static void scratch_address_bit(Codec *c, Inst *inst, unsigned bit)
{
    Operand *address = &inst->src[SRC_ADDRESS];
    if (isa_row(inst)->format == FORMAT_SCRATCH && !field(c, bit, 1, address->dwords != 0))
        *address = (Operand){0};
}

void gfx10_flat_fields(Codec *c, Inst *inst)
{
    enum { NO_ADDRESS = 0x7f };
    Operand *address = &inst->src[SRC_ADDRESS], *base = &inst->src[SRC_BASE];
    short_flat_fields(c, inst, 12);
    FLAG(inst->dlc, 12);
    FLAG(inst->lds, 13);
    FLAG(inst->glc, 16);
    FLAG(inst->slc, 17);
    if (isa_row(inst)->format == FORMAT_SCRATCH && scratch_may_lack_address(c->target, inst) &&
        field(c, 48, 7, address->dwords || base->dwords ? 0 : NO_ADDRESS) == NO_ADDRESS)
        *address = *base = (Operand){0};
    else
        optional_sgprs_field(c, base, 48);
}

void gfx11_flat_fields(Codec *c, Inst *inst)
{
    short_flat_fields(c, inst, 13);
    FLAG(inst->dlc, 13);
    FLAG(inst->glc, 14);
    FLAG(inst->slc, 15);
    optional_sgprs_field(c, &inst->src[SRC_BASE], 48);
    scratch_address_bit(c, inst, 55);
}

void gfx12_flat_fields(Codec *c, Inst *inst)
{
    optional_sgprs_field(c, &inst->src[SRC_BASE], 0);
    vgpr_field(c, &inst->dst[0], 32);
    scratch_address_bit(c, inst, 49);
    policy_fields(c, inst, 50, 3);
    vgpr_field(c, &inst->src[SRC_DATA], 55);
    vgpr_field(c, &inst->src[SRC_ADDRESS], 64);
    if (isa_row(inst)->method != METHOD_CACHE_CONTROL)
        inst->offset = signed_field(c, 72, 24, inst->offset);
}
