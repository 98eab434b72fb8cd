/*
 * The scalar unit's floating point, and v_s_*. Each gives just what a vector instruction does, so
 * that one is run in a single lane.
 */
#include "sim/wave/vector.h"

#define SAME(operation) [OP_s_##operation] = OP_v_##operation
#define BOTH_WIDTHS(operation) SAME(operation##_f32), SAME(operation##_f16)
#define PSEUDO_SCALAR(operation)                         \
    [OP_v_s_##operation##_f32] = OP_v_##operation##_f32, \
    [OP_v_s_##operation##_f16] = OP_v_##operation##_f16

static const uint16_t vector_forms[OP_COUNT] = {
    BOTH_WIDTHS(add),
    BOTH_WIDTHS(sub),
    BOTH_WIDTHS(mul),
    BOTH_WIDTHS(fmac),
    SAME(fmaak_f32),
    SAME(fmamk_f32),
    BOTH_WIDTHS(min),
    BOTH_WIDTHS(max),
    BOTH_WIDTHS(minimum),
    BOTH_WIDTHS(maximum),
    BOTH_WIDTHS(ceil),
    BOTH_WIDTHS(floor),
    BOTH_WIDTHS(trunc),
    BOTH_WIDTHS(rndne),
    SAME(cvt_f32_i32),
    SAME(cvt_f32_u32),
    SAME(cvt_i32_f32),
    SAME(cvt_u32_f32),
    SAME(cvt_f16_f32),
    SAME(cvt_f32_f16),
    [OP_s_cvt_hi_f32_f16] = OP_v_cvt_f32_f16,
    [OP_s_cvt_pk_rtz_f16_f32] = OP_v_cvt_pkrtz_f16_f32,
    BOTH_WIDTHS(cmp_lt),
    BOTH_WIDTHS(cmp_eq),
    BOTH_WIDTHS(cmp_le),
    BOTH_WIDTHS(cmp_gt),
    BOTH_WIDTHS(cmp_lg),
    BOTH_WIDTHS(cmp_ge),
    BOTH_WIDTHS(cmp_o),
    BOTH_WIDTHS(cmp_u),
    BOTH_WIDTHS(cmp_nge),
    BOTH_WIDTHS(cmp_nlg),
    BOTH_WIDTHS(cmp_ngt),
    BOTH_WIDTHS(cmp_nle),
    BOTH_WIDTHS(cmp_neq),
    BOTH_WIDTHS(cmp_nlt),
    PSEUDO_SCALAR(exp),
    PSEUDO_SCALAR(log),
    PSEUDO_SCALAR(rcp),
    PSEUDO_SCALAR(rsq),
    PSEUDO_SCALAR(sqrt),
};

static Op *run_enter_lane(Wave *wave, Op *op)
{
    wave_set_pair(wave, SLOT_SAVED_EXEC, wave_exec(wave));
    wave_set_pair(wave, SLOT_EXEC, 1);
    return op_next(wave, op);
}

/* op->aux says whether it compared. */
static Op *run_leave_lane(Wave *wave, Op *op)
{
    wave_set_pair(wave, SLOT_EXEC, wave_pair(wave, SLOT_SAVED_EXEC));
    if (op->aux)
        wave->scc = wave->sgpr[SLOT_WIDE_MASK];
    else
        wave->sgpr[op->dst] = wave->temporary[TEMPORARY_DIVERTED].u32[0];
    return op_next(wave, op);
}

static Inst as_vector(const Inst *scalar)
{
    Inst inst = isa_make(vector_forms[scalar->op], FORM_PLAIN);
    for (unsigned i = 0; i < OP_SOURCES; i++) {
        inst.src[i].code = scalar->src[i].code;
        inst.src[i].abs = scalar->src[i].abs;
        inst.src[i].neg = scalar->src[i].neg;
    }
    inst.literal = scalar->literal;
    inst.clamp = scalar->clamp;
    inst.omod = scalar->omod;
    inst.op_sel = scalar->op == OP_s_cvt_hi_f32_f16;
    return inst;
}

bool translate_scalar_float(Translator *t)
{
    const Inst *scalar = t->inst;
    if (!vector_forms[scalar->op])
        return false;
    Inst *vector = ARENA_NEW(&t->engine->arena, Inst, 1);
    *vector = as_vector(scalar);
    emit(t, run_enter_lane);
    t->inst = vector;
    bool known = translate_in_role(t, ROLE_UNIFORM);
    t->inst = scalar;
    Op *op = emit(t, run_leave_lane);
    op->aux = !scalar->dst[0].dwords;
    op->dst = scalar_destination(t, &scalar->dst[0]);
    return known;
}
