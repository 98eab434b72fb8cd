#include "isa/approximation.h"

#include "isa/matrix.h"

bool isa_is_transcendental(Opcode op)
{
    static const Opcode members[] = {
        OP_v_rcp_f16,        OP_v_rcp_f32,       OP_v_rcp_f64,        OP_v_rcp_iflag_f32,
        OP_v_rcp_clamp_f32,  OP_v_rcp_clamp_f64, OP_v_rcp_legacy_f32, OP_v_rsq_f16,
        OP_v_rsq_f32,        OP_v_rsq_f64,       OP_v_rsq_clamp_f32,  OP_v_rsq_clamp_f64,
        OP_v_rsq_legacy_f32, OP_v_sqrt_f16,      OP_v_sqrt_f32,       OP_v_sqrt_f64,
        OP_v_exp_f16,        OP_v_exp_f32,       OP_v_exp_legacy_f32, OP_v_log_f16,
        OP_v_log_f32,        OP_v_log_clamp_f32, OP_v_log_legacy_f32, OP_v_sin_f16,
        OP_v_sin_f32,        OP_v_cos_f16,       OP_v_cos_f32,
    };
    for (size_t i = 0; i < COUNT_OF(members) && isa_rows[op].rate != RATE_FULL; i++)
        if (members[i] == op)
            return true;
    return isa_rows[op].variant == VARIANT_SCALAR;
}

static const char *matrix_approximation(const Target *target, const Inst *inst)
{
    static const char *const unmeasured[MATRIX_CORE_COUNT] = {
        [MATRIX_CORE_CDNA4] = "no measurement of this chip's matrix sums is published"};
    MatrixShape shape = matrix_shape(target, inst);
    if (shape.summation == SUM_INTEGER || shape.layout != LAYOUT_MFMA)
        return NULL;
    if (shape.summation == SUM_EXACT)
        return "the published models of this chip's sums disagree";
    return shape.sparse ? "no measurement of the sparse sums is published"
                        : unmeasured[target->family->matrix_core];
}

static bool rounds_stochastically(Opcode op)
{
    const InstRow *row = &isa_rows[op];
    return (row->variant == VARIANT_CONVERT || row->variant == VARIANT_CONVERT_TO_BYTE) &&
           row->src[0] != TYPE_B32 && row->src[1] == TYPE_B32;
}

static bool is_sine_or_cosine(Opcode op)
{
    return op == OP_v_sin_f32 || op == OP_v_cos_f32 || op == OP_v_sin_f16 || op == OP_v_cos_f16;
}

const char *isa_approximation(const Target *target, const Inst *inst)
{
    OperandType factor = isa_row(inst)->src[0];
    bool is_measured = target_has(target, FEATURE_MEASURED_TRANSCENDENTALS);
    if (isa_is_matrix(inst))
        return matrix_approximation(target, inst);
    if (is_measured && is_sine_or_cosine(inst->op))
        return "no published model gives every bit of the chip's sines";
    if (!is_measured && isa_is_transcendental(inst->op))
        return "the chip's approximation is not published";
    if (rounds_stochastically(inst->op))
        return "the manuals do not settle which bits of the seed count";
    if (!is_measured && inst->dst[0].type == TYPE_F32 &&
        (factor == TYPE_V2F16 || factor == TYPE_V2BF16))
        return "no measurement of this dot product's rounding is published";
    return NULL;
}
