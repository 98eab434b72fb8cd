/* VOPD, which issues two short vector instructions together. */
#include "isa/table.h"

Inst isa_dual_part(const Inst *inst, unsigned which)
{
    Inst part = isa_make(inst->dual[which], FORM_PLAIN);
    part.dst[0] = inst->dst[which];
    for (unsigned i = 0; i < DUAL_SOURCES; i++)
        part.src[i] = inst->src[DUAL_SOURCES * which + i];
    part.literal = inst->literal;
    part.size = inst->size;
    return part;
}

void dual_set_part(Inst *inst, unsigned which, const Inst *part)
{
    inst->dual[which] = part->op;
    inst->dst[which] = part->dst[0];
    for (unsigned i = 0; i < DUAL_SOURCES; i++)
        inst->src[DUAL_SOURCES * which + i] = part->src[i];
}

int dual_operand(unsigned which, int operand)
{
    return operand < MAX_DSTS ? DST((int)which) : operand + DUAL_SOURCES * (int)which;
}

/* No other part of an opcode map is the same in every encoding. */
static const uint16_t operations[DUAL_OPCODES] = {
    OP_v_fmac_f32, OP_v_fmaak_f32,  OP_v_fmamk_f32,      OP_v_mul_f32,        OP_v_add_f32,
    OP_v_sub_f32,  OP_v_subrev_f32, OP_v_mul_legacy_f32, OP_v_mov_b32,        OP_v_cndmask_b32,
    OP_v_max_f32,  OP_v_min_f32,    OP_v_dot2c_f32_f16,  OP_v_dot2c_f32_bf16, OP_COUNT,
    OP_COUNT,      OP_v_add_u32,    OP_v_lshlrev_b32,    OP_v_and_b32,
};

Opcode dual_operation(unsigned value)
{
    return value < DUAL_OPCODES ? operations[value] : OP_COUNT;
}

unsigned dual_value(Opcode op)
{
    unsigned value = 0;
    while (value < DUAL_OPCODES && operations[value] != op)
        value++;
    return value;
}

bool check_dual_banks(const Target *target, const Inst *inst, bool may_share, Problem *problem)
{
    static const char *const places[DUAL_SOURCES] = {"first", "second", "third"};
    if (inst->dual[0] == OP_v_mov_b32 && inst->dual[1] == OP_v_mov_b32 &&
        target_has(target, FEATURE_VOPD_PARALLEL_MOVES))
        return true;
    for (int i = 0; i < DUAL_SOURCES; i++) {
        unsigned x = inst->src[i].code, y = inst->src[DUAL_SOURCES + i].code;
        unsigned banks = i == 2 ? 2 : 4;
        if (code_is_vgpr(x) && code_is_vgpr(y) && x % banks == y % banks && !(may_share && x == y))
            return problem_set(problem, SRC(DUAL_SOURCES + i),
                               "the %s sources must be in different banks: their numbers must "
                               "differ modulo %u",
                               places[i], banks);
    }
    return true;
}

bool check_dual(const Target *target, const Inst *inst, Problem *problem)
{
    if (target_wave_lanes(target) != 32)
        return problem_set(problem, NO_OPERAND, "v_dual instructions need waves of 32 lanes");
    if (dual_value(inst->dual[0]) >= FIRST_DUAL_OPCODES)
        return problem_set(problem, NO_OPERAND, "%s can only be the second of a pair",
                           isa_mnemonic(target, inst->dual[0]));
    if (inst->dst[0].code % 2 == inst->dst[1].code % 2)
        return problem_set(problem, DST(1), "one result must be an even VGPR, and the other odd");
    return check_dual_banks(target, inst, true, problem);
}
