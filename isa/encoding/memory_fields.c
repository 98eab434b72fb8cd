/* The fields of the memory and export instructions that several encodings place alike. */
#include "isa/encoding/fields.h"

/* Float atomics have no scc, though LLVM lets it be written. */
void third_cache_bit(Codec *c, Inst *inst, unsigned bit)
{
    AtomicOp atomic = isa_row(inst)->atomic;
    bool is_float = atomic == ATOMIC_FLOAT_ADD || atomic == ATOMIC_PACKED_F16_ADD ||
                    atomic == ATOMIC_FLOAT_MIN || atomic == ATOMIC_FLOAT_MAX;
    if (target_has(c->target, FEATURE_SCOPE_BITS) ||
        (target_has(c->target, FEATURE_SCC_MODIFIER) && !is_float))
        FLAG(inst->sc1, bit);
}

void accumulator_bit(Codec *c, Inst *inst, unsigned bit)
{
    Operand *data = data_operand(inst);
    if (!target_has(c->target, FEATURE_UNIFIED_VGPRS))
        return;
    if (!field(c, bit, 1, data->dwords && code_is_agpr(data->code)))
        return;
    make_accumulator(&inst->dst[0]);
    make_accumulator(&inst->src[SRC_DATA]);
    make_accumulator(&inst->src[SRC_DATA1]);
}

Operand *data_operand(Inst *inst)
{
    return inst->src[SRC_DATA].dwords ? &inst->src[SRC_DATA] : &inst->dst[0];
}

void ds_fields(Codec *c, Inst *inst)
{
    if (isa_is(inst, TWO_OFFSETS)) {
        FIELD(inst->offset0, 0, 8);
        FIELD(inst->offset1, 8, 8);
    } else {
        FIELD(inst->offset, 0, 16);
    }
    vgpr_field(c, &inst->src[SRC_ADDRESS], 32);
    /* The global wave sync instructions have their data in the address field. */
    vgpr_field(c, &inst->src[SRC_DATA], isa_row(inst)->method == METHOD_WAVE_SYNC ? 32 : 40);
    vgpr_field(c, &inst->src[SRC_DATA1], 48);
    vgpr_field(c, &inst->dst[0], 56);
    accumulator_bit(c, inst, 25);
}

void buffer_fields(Codec *c, Inst *inst)
{
    FIELD(inst->offset, 0, 12);
    FLAG(inst->offen, 12);
    FLAG(inst->idxen, 13);
    FLAG(inst->glc, 14);
    if (target_has(c->target, FEATURE_TFE))
        FLAG(inst->tfe, 55);
    if (isa_row(inst)->format == FORMAT_MTBUF) {
        FIELD(inst->data_format, 19, 4);
        FIELD(inst->number_format, 23, 3);
    } else {
        FLAG(inst->lds, 16);
    }
    vgpr_field(c, &inst->src[SRC_ADDRESS], 32);
    vgpr_field(c, data_operand(inst), 40);
    aligned_sgprs_field(c, &inst->src[SRC_BASE], 48, 5, 4);
    operand_field(c, &inst->src[SRC_OFFSET], 56, 8);
    accumulator_bit(c, inst, 55);
}

void image_fields(Codec *c, Inst *inst)
{
    FIELD(inst->dmask, 8, 4);
    FLAG(inst->unorm, 12);
    FLAG(inst->glc, 13);
    FLAG(inst->da, 14);
    FLAG(inst->r128, 15);
    if (target_has(c->target, FEATURE_TFE))
        FLAG(inst->tfe, 16);
    FLAG(inst->lwe, 17);
    FLAG(inst->slc, 25);
    FLAG(inst->d16, 63);
    vgpr_field(c, &inst->src[SRC_ADDRESS], 32);
    vgpr_field(c, data_operand(inst), 40);
    aligned_sgprs_field(c, &inst->src[SRC_BASE], 48, 5, 4);
    aligned_sgprs_field(c, &inst->src[SRC_SAMPLER], 53, 5, 4);
    accumulator_bit(c, inst, 16);
}

void flat_fields(Codec *c, Inst *inst)
{
    enum { NO_BASE = 0x7f };
    Operand *base = &inst->src[SRC_BASE];
    FLAG(inst->glc, 16);
    FLAG(inst->slc, 17);
    third_cache_bit(c, inst, 25);
    if (isa_row(inst)->format == FORMAT_SCRATCH &&
        target_has(c->target, FEATURE_SCRATCH_ANY_ADDRESS) &&
        !field(c, 13, 1, inst->src[SRC_ADDRESS].dwords != 0))
        inst->src[SRC_ADDRESS] = (Operand){0};
    vgpr_field(c, &inst->src[SRC_ADDRESS], 32);
    vgpr_field(c, &inst->src[SRC_DATA], 40);
    vgpr_field(c, &inst->dst[0], 56);
    accumulator_bit(c, inst, 55);
    if (isa_row(inst)->format == FORMAT_FLAT) {
        if (target_has(c->target, FEATURE_FLAT_OFFSETS))
            FIELD(inst->offset, 0, 12);
        return;
    }
    inst->offset = signed_field(c, 0, 13, inst->offset);
    if (!target_has(c->target, FEATURE_LDS_LOAD_OPCODES))
        FLAG(inst->lds, 13);
    uint32_t value = field(c, 48, 7, base->dwords ? operand_value(c, base->code) : NO_BASE);
    if (value == NO_BASE)
        *base = (Operand){0};
    else
        base->code = operand_code(c, value);
}

void export_fields(Codec *c, Inst *inst)
{
    FIELD(inst->dmask, 0, 4);
    FIELD(inst->imm, 4, 6);
    FLAG(inst->compr, 10);
    FLAG(inst->done, 11);
    FLAG(inst->vm, 12);
    /* Compressed, each register holds two of the four components. */
    for (unsigned i = 0; i < EXPORT_SOURCES; i++)
        if (inst->dmask >> i & 1)
            vgpr_field(c, &inst->src[i], 32 + 8 * (inst->compr ? i / 2 : i));
        else
            inst->src[i] = (Operand){0};
}
