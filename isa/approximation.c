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

static bool is_dot_of_floats(Opcode op)
{
    const InstRow *row = &isa_rows[op];
    return (row->src[0] == TYPE_V2F16 || row->src[0] == TYPE_V2BF16) &&
           row->src[1] == row->src[0] && row->src[2] == row->dst[0] && row->dst[0] != row->src[0];
}

bool isa_sums_inexactly(const Target *target, const Inst *inst)
{
    if (target->family->matrix_core != MATRIX_CORE_RDNA3)
        return false;
    if (isa_is_matrix(inst))
        return matrix_shape(target, inst).summation == SUM_TRUNCATED;
    return inst->op == OP_v_dual
               ? is_dot_of_floats(inst->dual[0]) || is_dot_of_floats(inst->dual[1])
               : is_dot_of_floats(inst->op);
}

const char *isa_approximation(const Target *target, const Inst *inst)
{
    bool is_measured = target_has(target, FEATURE_MEASURED_TRANSCENDENTALS);
    if (isa_is_matrix(inst))
        return matrix_approximation(target, inst);
    if (is_measured && is_sine_or_cosine(inst->op))
        return "no published model gives every bit of the chip's sines";
    if (!is_measured && isa_is_transcendental(inst->op))
        return "the chip's approximation is not published";
    if (rounds_stochastically(inst->op))
        return "the manuals do not settle which bits of the seed count";
    if (!is_measured && is_dot_of_floats(inst->op))
        return "no measurement of this dot product's rounding is published";
    return NULL;
}
