#include "sim/wave/float_mode.h"

#include "sim/wave/semantics.h"

OperandType element_type(OperandType type)
{
    switch (type) {
    case TYPE_V2B16: return TYPE_B16;
    case TYPE_V2F16: return TYPE_F16;
    case TYPE_V2BF16: return TYPE_BF16;
    case TYPE_V2B32: return TYPE_B32;
    case TYPE_V2F32: return TYPE_F32;
    default: return type;
    }
}

/* MODE's fields for f64 govern f16 too, but only on chips that have f16 arithmetic. */
static bool has_f16_modes(const Target *target)
{
    return isa_available(target, OP_v_add_f16);
}

static uint32_t with_f16_denormals(const Translator *t, unsigned traits)
{
    const uint32_t keeps_f16 = (DENORMAL_INPUTS | DENORMAL_OUTPUTS) << MODE_DENORMAL_F64_SHIFT;
    OperandType from = t->inst->src[0].type, to = t->inst->dst[0].type;
    if (traits & FLUSHES_F16)
        return t->mode & ~keeps_f16;
    bool converts_f16 = from == TYPE_F16 || to == TYPE_F16 || to == TYPE_V2F16;
    return converts_f16 && !has_f16_modes(t->target) ? t->mode | keeps_f16 : t->mode;
}

uint32_t effective_mode(const Translator *t, unsigned traits)
{
    const uint32_t keeps_outputs =
        DENORMAL_OUTPUTS << MODE_DENORMAL_F32_SHIFT | DENORMAL_OUTPUTS << MODE_DENORMAL_F64_SHIFT;
    uint32_t mode = with_f16_denormals(t, traits);
    if (target_has(t->target, FEATURE_MIN_MAX_FIRST_NAN))
        mode |= RULE_FIRST_NAN;
    if (target_has(t->target, FEATURE_MEASURED_TRANSCENDENTALS))
        mode |= RULE_SCALES_BY_EXPONENTS;
    if (!target_has(t->target, FEATURE_NO_IEEE_MODE))
        return mode;
    bool scales = t->inst->omod && t->inst->dst[0].type != TYPE_V2F16;
    return (scales ? mode & ~keeps_outputs : mode) | RULE_QUIETS_NANS;
}

static bool mode_keeps(uint32_t mode, OperandType type, Denormals denormals)
{
    unsigned shift = type == TYPE_F32 ? MODE_DENORMAL_F32_SHIFT : MODE_DENORMAL_F64_SHIFT;
    return mode >> shift & denormals;
}

bool must_flush(const Translator *t, unsigned traits, OperandType type, Denormals denormals)
{
    if (traits & NEVER_FLUSHES || (traits & KEEPS_INPUTS && denormals == DENORMAL_INPUTS) ||
        (traits & ALWAYS_FLUSHES && type == TYPE_F32) ||
        (traits & FLUSHES_AS_MIN_MAX && !target_has(t->target, FEATURE_MIN_MAX_DENORM_MODES)))
        return false;
    if (traits & FLUSHES_AS_MIN_MAX && denormals == DENORMAL_OUTPUTS &&
        target_has(t->target, FEATURE_MIN_MAX_FIRST_NAN) && !omod_applies(t, type))
        return false;
    return !mode_keeps(effective_mode(t, traits), type, denormals);
}

bool omod_applies(const Translator *t, OperandType type)
{
    bool allowed = !(t->mode & MODE_IEEE) && !mode_keeps(t->mode, type, DENORMAL_OUTPUTS);
    return t->inst->omod && (allowed || target_has(t->target, FEATURE_NO_IEEE_MODE));
}

Rounding rounding_for(const Translator *t, OperandType type)
{
    return t->mode >> (type == TYPE_F32 ? MODE_ROUND_F32_SHIFT : MODE_ROUND_F64_SHIFT) & 3;
}

Rounding computation_rounding(const Translator *t, unsigned traits)
{
    const Inst *inst = t->inst;
    if (traits & ROUNDS_TO_ZERO)
        return ROUND_ZERO;
    if (!(traits & ROUNDS))
        return ROUND_NEAREST;
    /* A conversion to an integer follows the mode of its source. */
    OperandType type = type_is_float(inst->dst[0].type) ? inst->dst[0].type : inst->src[0].type;
    bool single = isa_is(inst, MIX) || !has_f16_modes(t->target);
    return rounding_for(t, (single && type == TYPE_F16) || type == TYPE_V2F32 ? TYPE_F32 : type);
}
