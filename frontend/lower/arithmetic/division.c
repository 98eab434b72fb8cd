/* Division and square root, correctly rounded unless the IR asks for less. */
#include "frontend/lower/arithmetic/floats.h"

enum { KEEP_DENORMALS = 3 };

static const Hwreg f32_denormal_mode = {HWREG_MODE, 4, 2};

#define F32 IR_TYPE_FLOAT
#define F64 IR_TYPE_DOUBLE

static Pair fused(Builder *b, FloatKind kind, Pair x, Pair y, Pair z)
{
    return float_op(b, kind, F_FMA, x, y, z);
}

/* z - x * y */
static Pair residue(Builder *b, FloatKind kind, Pair x, Pair y, Pair z)
{
    return fused(b, kind, float_neg(b, kind, x), y, z);
}

static void set_denormal_mode(Builder *b, Val mode)
{
    touch_hwreg(b, is_constant(mode) ? OP_s_setreg_imm32_b32 : OP_s_setreg_b32, f32_denormal_mode,
                mode);
}

/* Returns the mode to go back to, or NO_VAL if denormals were kept already. */
static Val keep_denormals(Builder *b)
{
    if (b->f32_denormals.input == IR_DENORMAL_IEEE && b->f32_denormals.output == IR_DENORMAL_IEEE)
        return NO_VAL;
    Val usual =
        flushes_f32(b) ? constant(0) : touch_hwreg(b, OP_s_getreg_b32, f32_denormal_mode, NO_VAL);
    set_denormal_mode(b, constant(KEEP_DENORMALS));
    b->pinned = true;
    return usual;
}

Pair float_div_fmas(Builder *b, FloatKind kind, Pair x, Pair y, Pair z, Pair mask)
{
    put_move(b, mask_op(b->target, OP_s_mov_b64), vcc_mask(b->target), mask);
    return pair_of(
        put_alu(b, kind == F32 ? OP_v_div_fmas_f32 : OP_v_div_fmas_f64, x, y, z)->dst[0]);
}

static Pair divide_f32(Builder *b, Pair x, Pair y)
{
    Pair divisor = alu_pair(b, OP_v_div_scale_f32, y, y, x);
    const MInst *scaling = find_alu(b, OP_v_div_scale_f32, x, y, x);
    Pair dividend = pair_of(scaling->dst[0]), negated = float_neg(b, F32, divisor);
    Pair inverse = float_unary(b, F32, F_RCP, divisor);
    bool was_pinned = b->pinned;
    Val usual = keep_denormals(b);
    inverse =
        fused(b, F32, fused(b, F32, negated, inverse, float_constant(F32, 1)), inverse, inverse);
    Pair quotient = float_binary(b, F32, F_MUL, dividend, inverse);
    quotient = fused(b, F32, fused(b, F32, negated, quotient, dividend), inverse, quotient);
    Pair error = fused(b, F32, negated, quotient, dividend);
    b->pinned = was_pinned;
    if (usual.kind != VAL_NONE)
        set_denormal_mode(b, usual);
    quotient = float_div_fmas(b, F32, error, inverse, quotient, pair_of(scaling->dst[1]));
    return float_op(b, F32, F_DIV_FIXUP, quotient, y, x);
}

static Pair refined_inverse(Builder *b, Pair y)
{
    Pair inverse = float_unary(b, F64, F_RCP, y);
    for (int step = 0; step < 2; step++)
        inverse =
            fused(b, F64, inverse, residue(b, F64, y, inverse, float_constant(F64, 1)), inverse);
    return inverse;
}

static Pair divide_f64(Builder *b, Pair x, Pair y)
{
    Pair divisor = alu_pair(b, OP_v_div_scale_f64, y, y, x);
    Pair inverse = refined_inverse(b, divisor);
    const MInst *scaling = find_alu(b, OP_v_div_scale_f64, x, y, x);
    Pair dividend = pair_of(scaling->dst[0]), scaled = pair_of(scaling->dst[1]);
    Pair quotient = float_binary(b, F64, F_MUL, dividend, inverse);
    Pair error = residue(b, F64, divisor, quotient, dividend);
    if (target_has(b->target, FEATURE_DIV_SCALE_BUG)) {
        /* Its flag is unreliable there, but says no more than that just one side was scaled. */
        Val same_x = condition_compare(b, IR_EQ, single(x.hi), single(dividend.hi));
        Val same_y = condition_compare(b, IR_EQ, single(y.hi), single(divisor.hi));
        scaled = condition_mask(b, condition_logic(b, IR_XOR, same_x, same_y));
    }
    return float_op(b, F64, F_DIV_FIXUP, float_div_fmas(b, F64, error, inverse, quotient, scaled),
                    y, x);
}

/* Within 2.5 ulp for any operands: the reciprocal sees a mantissa alone. */
static Pair divide_mantissas(Builder *b, Pair x, Pair y)
{
    Pair inverse = float_unary(b, F32, F_RCP, float_unary(b, F32, F_MANTISSA, y));
    Pair quotient = float_binary(b, F32, F_MUL, float_unary(b, F32, F_MANTISSA, x), inverse);
    Val exponent = float_exponent(b, F32, x);
    return float_ldexp(b, F32, quotient, word_sub(b, exponent, float_exponent(b, F32, y)));
}

Pair float_divide(Builder *b, FloatKind kind, Pair x, Pair y, Accuracy accuracy)
{
    if (kind == F64)
        return divide_f64(b, x, y);
    if (is_narrow(kind)) {
        x = float_widen(b, kind, x);
        y = float_widen(b, kind, y);
        return float_narrow(b, kind,
                            float_divide(b, F32, x, y, (Accuracy){accuracy.approximate, 0}));
    }
    bool of_one = same_val(x.lo, float_constant(F32, 1).lo);
    if (accuracy.approximate || (of_one && accuracy.ulps >= 1 && flushes_f32(b))) {
        Pair inverse = float_unary(b, F32, F_RCP, y);
        return of_one ? inverse : float_binary(b, F32, F_MUL, x, inverse);
    }
    if (accuracy.ulps >= 2.5f && !target_has(b->target, FEATURE_FREXP_BUG))
        return divide_mantissas(b, x, y);
    return divide_f32(b, x, y);
}

/* The instruction is within an ulp, so the answer is its result or one of the two beside it. */
static Pair correct_root(Builder *b, Pair x, Pair root)
{
    Pair zero = float_constant(F32, 0);
    Pair below = single(word_add(b, root.lo, constant(UINT32_MAX)));
    Pair above = single(word_add(b, root.lo, constant(1)));
    Val too_large = float_compare(b, F32, IR_FCMP_OLE, residue(b, F32, below, root, x), zero);
    Pair nearer = choose_pair(b, too_large, below, root);
    Val too_small = float_compare(b, F32, IR_FCMP_OGT, residue(b, F32, above, root, x), zero);
    return choose_pair(b, too_small, above, nearer);
}

static Pair refine_root(Builder *b, Pair x)
{
    Pair half = float_constant(F64, 0.5), estimate = float_unary(b, F64, F_RSQ, x);
    Pair root = float_binary(b, F64, F_MUL, x, estimate);
    Pair slope = float_binary(b, F64, F_MUL, estimate, half);
    Pair error = residue(b, F64, slope, root, half);
    root = fused(b, F64, root, error, root);
    slope = fused(b, F64, slope, error, slope);
    for (int step = 0; step < 2; step++)
        root = fused(b, F64, residue(b, F64, root, root, x), slope, root);
    Val own_root = float_class(b, F64, x, constant(IR_FP_NZERO | IR_FP_PZERO | IR_FP_PINF));
    return choose_pair(b, own_root, x, root);
}

Pair float_sqrt(Builder *b, FloatKind kind, Pair x, Accuracy accuracy)
{
    if (is_narrow(kind) && !has_float_op(b, kind, F_SQRT))
        return float_narrow(b, kind, float_sqrt(b, F32, float_widen(b, kind, x), accuracy));
    bool rough = kind == F32 && accuracy.ulps >= 1;
    if (kind == IR_TYPE_HALF || (kind == F32 && accuracy.approximate) || (rough && flushes_f32(b)))
        return float_unary(b, kind, F_SQRT, x);
    /* Small inputs are scaled up, so that no step meets a denormal. */
    uint32_t scale = kind == F32 ? 64 : 256;
    Val small = float_compare(b, kind, IR_FCMP_OLT, x,
                              float_constant(kind, kind == F32 ? 0x1p-64 : 0x1p-767));
    x = float_ldexp(b, kind, x, choose(b, small, constant(scale), constant(0)));
    Pair root = kind == F32 ? float_unary(b, F32, F_SQRT, x) : refine_root(b, x);
    if (kind == F32 && !rough)
        root = correct_root(b, x, root);
    return float_ldexp(b, kind, root, choose(b, small, constant(-(scale / 2)), constant(0)));
}
