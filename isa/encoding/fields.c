#include "isa/encoding/fields.h"

int32_t signed_field(Codec *c, unsigned low, unsigned width, int64_t value)
{
    uint32_t sign = 1u << (width - 1);
    uint32_t bits = field(c, low, width, (uint32_t)value) & (uint32_t)low_bits(width);
    return (int32_t)((bits ^ sign) - sign);
}

void mask_bit_field(Codec *c, uint8_t *mask, unsigned index, unsigned bit)
{
    unsigned value = field(c, bit, 1, *mask >> index & 1);
    *mask = (uint8_t)((*mask & ~(1u << index)) | value << index);
}

static bool run_applies(const Target *target, const OperandRun *run)
{
    return target_meets(target, run->needs) && !target_has(target, run->lacks);
}

static const OperandRun *run_of(const Target *target, unsigned code)
{
    const Encoding *encoding = target_encoding(target);
    for (size_t i = 0; i < encoding->operand_run_count; i++) {
        const OperandRun *run = &encoding->operands[i];
        if (code - run->code < run->count && run_applies(target, run))
            return run;
    }
    return NULL;
}

bool has_operand_code(const Target *target, unsigned code)
{
    return run_of(target, code) != NULL;
}

uint32_t operand_value(const Codec *c, unsigned code)
{
    const OperandRun *run = run_of(c->target, code);
    return run ? run->value + (code - run->code) : 0; /* isa_check() refuses such an operand */
}

uint16_t operand_code(Codec *c, uint32_t value)
{
    const Encoding *encoding = target_encoding(c->target);
    for (size_t i = 0; i < encoding->operand_run_count; i++) {
        const OperandRun *run = &encoding->operands[i];
        if (value - run->value < run->count && run_applies(c->target, run))
            return (uint16_t)(run->code + (value - run->value));
    }
    if (!c->unknown_value)
        c->unknown_value = value;
    return 0;
}

void operand_field(Codec *c, Operand *operand, unsigned low, unsigned width)
{
    if (!operand->dwords)
        return;
    unsigned code = operand->code - (code_is_agpr(operand->code) ? MAX_VGPRS : 0);
    uint32_t value = field(c, low, width, operand_value(c, code));
    if (c->decoding)
        operand->code = operand_code(c, value);
}

void vgpr_field(Codec *c, Operand *operand, unsigned low)
{
    if (operand->dwords)
        operand->code = (uint16_t)(REG_VGPR + field(c, low, 8, operand->code - REG_VGPR));
}

void aligned_sgprs_field(Codec *c, Operand *operand, unsigned low, unsigned width, unsigned step)
{
    if (operand->dwords)
        operand->code =
            operand_code(c, field(c, low, width, operand_value(c, operand->code) / step) * step);
}

void make_accumulator(Operand *operand)
{
    if (operand->dwords && code_is_vgpr(operand->code) && !code_is_agpr(operand->code))
        operand->code += MAX_VGPRS;
}

int second_field(const Inst *inst)
{
    return constant_operand(inst->op) == SRC(1) ? SRC(2) : SRC(1);
}

void sopp_fields(Codec *c, Inst *inst)
{
    Immediate kind = isa_row(inst)->immediate;
    if (kind == IMM_SIGNED || kind == IMM_BRANCH)
        inst->imm = signed_field(c, 0, 16, inst->imm);
    else if (kind != IMM_NONE)
        FIELD(inst->imm, 0, 16);
}

void scalar_alu_fields(Codec *c, Inst *inst)
{
    operand_field(c, &inst->dst[0], 16, 7);
    operand_field(c, &inst->src[0], 0, 8);
    operand_field(c, operand_at(inst, second_field(inst)), 8, 8);
    if (isa_row(inst)->immediate)
        FIELD(inst->imm, isa_row(inst)->format == FORMAT_SOP1 ? 0 : 8, 8);
}

void sopk_fields(Codec *c, Inst *inst)
{
    if (constant_operand(inst->op) == NO_OPERAND)
        operand_field(c, inst->dst[0].dwords ? &inst->dst[0] : &inst->src[0], 16, 7);
    sopp_fields(c, inst);
}
