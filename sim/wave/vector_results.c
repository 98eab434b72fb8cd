/* Applies a vector ALU instruction's output modifiers, and fits the result into its register. */
#include "sim/wave/vector.h"

#include <fenv.h>

static Op *run_rounding(Wave *wave, Op *op)
{
    static const int host_modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetround(host_modes[op->aux]);
    return op_next(wave, op);
}

void set_rounding(Vector *v, Rounding rounding)
{
    if (rounding != v->rounding)
        emit(v->t, run_rounding)->aux = rounding;
    v->rounding = rounding;
}

static void narrow_f16(Vector *v, Value *result, bool flush)
{
    if (isa_is(v->inst, MIX))
        set_rounding(v, rounding_for(v->t, TYPE_F16));
    uint32_t keeps = DENORMAL_OUTPUTS << MODE_DENORMAL_F64_SHIFT;
    uint32_t mode = flush ? v->t->mode & ~keeps : v->t->mode | keeps;
    apply_step(v, result, OP_narrow_f16, (Parameters){.mode = mode});
}

static void modify_float_result(Vector *v, Value *result, OperandType type)
{
    bool flush = must_flush(v->t, v->recipe.traits, type, DENORMAL_OUTPUTS);
    if (flush && type != TYPE_F16)
        apply_step(v, result, type == TYPE_F64 ? OP_flush_f64 : OP_flush_f32, (Parameters){0});
    /* Where it has been measured, omod scales what is already an f16. */
    if (type == TYPE_F16 && v->inst->omod && target_has(v->t->target, FEATURE_NO_IEEE_MODE)) {
        narrow_f16(v, result, flush);
        apply_step(v, result, OP_widen_f16, (Parameters){0});
    }
    scale_and_clamp(v, result, type);
    if (type == TYPE_F16)
        narrow_f16(v, result, flush);
}

static void saturate_16(Vector *v, Value *result)
{
    if (v->recipe.traits & SIGNED_16)
        apply_step(v, result, OP_saturate,
                   (Parameters){.least = (uint32_t)INT16_MIN, .most = INT16_MAX});
    else
        apply_step(v, result, v->recipe.traits & SUBTRACTS ? OP_saturate : OP_saturate_unsigned,
                   (Parameters){.least = 0, .most = UINT16_MAX});
}

void modify_result(Vector *v, Value *result)
{
    const Inst *inst = v->inst;
    OperandType type = is_packed(inst) ? element_type(inst->dst[0].type) : inst->dst[0].type;
    if (v->conversion && type == TYPE_F32)
        scale_and_clamp(v, result, type);
    if (v->conversion)
        return;
    if (type == TYPE_F16 || type == TYPE_F32 || type == TYPE_F64)
        modify_float_result(v, result, type);
    else if (type == TYPE_B16 && inst->clamp &&
             (isa_is(inst, INT_CLAMP) || is_packed(inst) || v->recipe.traits & SATURATES))
        saturate_16(v, result);
}

void insert_field(Vector *v, Value *value, Field field, Value others)
{
    apply_step(v, value, OP_insert, placing(field))->src[1] = others.source;
}

/* Whether a 16-bit result leaves the rest of its register alone. */
static bool keeps_other_half(const Vector *v)
{
    const Target *target = v->t->target;
    if (v->role == ROLE_UNIFORM)
        return false;
    if (v->recipe.traits & CLEARS_HALF)
        return target_has(target, FEATURE_TRUE16);
    if (target_has(target, FEATURE_16_BIT_KEEPS_HALF) && v->inst->form != FORM_SDWA)
        return true;
    return target_has(target, FEATURE_VOP3_OP_SEL) &&
           (isa_is(v->inst, OP_SEL) || v->recipe.traits & KEEPS_HALF);
}

void place_result(Vector *v, Value *result)
{
    const Inst *inst = v->inst;
    Field field = {0, 32};
    DstUnused unused = UNUSED_PAD;
    OperandType type = inst->dst[0].type;
    if (v->conversion) {
        field = (Field){v->conversion->result_shift,
                        MIN_OF(v->conversion->count * v->conversion->to->bits, 32u)};
        unused = UNUSED_PRESERVE;
    } else if (inst->form == FORM_SDWA && inst->sdwa.dst_sel != SEL_DWORD) {
        field = field_of(inst->sdwa.dst_sel);
        unused = inst->sdwa.dst_unused;
    } else if (type == TYPE_B16 || type == TYPE_F16 || type == TYPE_BF16) {
        bool keeps = keeps_other_half(v);
        bool high = (keeps && inst->op_sel & OP_SEL_DST) || v->recipe.traits & HIGH_HALF;
        field = field_of(high ? SEL_WORD_1 : SEL_WORD_0);
        unused = keeps ? UNUSED_PRESERVE : UNUSED_PAD;
    }
    if (field.width == 32)
        return;
    if (unused == UNUSED_PRESERVE)
        insert_field(v, result, field,
                     vgpr_value(v, &inst->dst[0], INDEXED_DST, temporary(TEMPORARY_OLD)));
    else
        apply_step(v, result, unused == UNUSED_SEXT ? OP_extract_signed : OP_extract,
                   placing(field));
}
