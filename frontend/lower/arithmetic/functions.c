/* Exponentials, logarithms, powers, sine and cosine, from the hardware's base-2 and per-turn forms.
 */
#include "frontend/lower/arithmetic/floats.h"

#include <math.h>

#define F32 IR_TYPE_FLOAT
#define LOG2_E 1.4426950408889634074
#define LOG2_10 3.3219280948873623479
#define TURNS_PER_RADIAN 0.15915494309189533577

enum { DENORMAL_SCALE = 32 };

static Pair number(double value)
{
    return float_constant(F32, (float)value);
}

static Pair times(Builder *b, Pair x, double factor)
{
    return float_binary(b, F32, F_MUL, x, number(factor));
}

/* What x * factor lacks, once it has been rounded to `product`. */
static Pair product_error(Builder *b, Pair x, double factor, Pair product)
{
    Pair error = float_op(b, F32, F_FMA, x, number(factor), float_neg(b, F32, product));
    return float_op(b, F32, F_FMA, x, number(factor - (float)factor), error);
}

/* The instruction flushes a denormal result. */
static Pair exact_exp2(Builder *b, Pair x)
{
    Val tiny = float_compare(b, F32, IR_FCMP_OLT, x, number(-126));
    x = float_binary(b, F32, F_ADD, x, choose_pair(b, tiny, number(DENORMAL_SCALE), number(0)));
    Pair power = float_unary(b, F32, F_EXP2, x);
    return float_ldexp(b, F32, power, choose(b, tiny, constant(-DENORMAL_SCALE), constant(0)));
}

static Pair exact_exp(Builder *b, Pair x, double log2_base)
{
    Pair product = times(b, x, log2_base), whole = float_unary(b, F32, F_RINT, product);
    Pair fraction = float_binary(b, F32, F_SUB, product, whole);
    fraction = float_binary(b, F32, F_ADD, fraction, product_error(b, x, log2_base, product));
    Pair power = float_unary(b, F32, F_EXP2, fraction);
    power = float_ldexp(b, F32, power, float_to_int(b, F32, whole, 1, true).lo);
    /* Far out, the error term overflows. */
    power = choose_pair(b, float_compare(b, F32, IR_FCMP_OLT, x, number(-256)), number(0), power);
    return choose_pair(b, float_compare(b, F32, IR_FCMP_OGT, x, number(256)), number(INFINITY),
                       power);
}

/* The instruction flushes a denormal input. */
static Pair exact_log2(Builder *b, Pair x)
{
    Val tiny = float_compare(b, F32, IR_FCMP_OLT, x, number(0x1p-126));
    x = float_ldexp(b, F32, x, choose(b, tiny, constant(DENORMAL_SCALE), constant(0)));
    Pair logarithm = float_unary(b, F32, F_LOG2, x);
    return float_binary(b, F32, F_SUB, logarithm,
                        choose_pair(b, tiny, number(DENORMAL_SCALE), number(0)));
}

static Pair rescale_log(Builder *b, Pair log2_x, double factor)
{
    Pair product = times(b, log2_x, factor);
    Pair sum = float_binary(b, F32, F_ADD, product, product_error(b, log2_x, factor, product));
    Val finite = float_compare(b, F32, IR_FCMP_OLT, float_abs(b, F32, log2_x), number(INFINITY));
    return choose_pair(b, finite, sum, log2_x);
}

/* `rough` results may be a few ulp further out; `normal` says that denormals do not matter. */
static Pair function_of_float(Builder *b, IrIntrinsic function, Pair x, bool rough, bool normal)
{
    double log2_base = function == IN_EXP || function == IN_LOG ? LOG2_E : LOG2_10;
    switch (function) {
    case IN_EXP2: return normal ? float_unary(b, F32, F_EXP2, x) : exact_exp2(b, x);
    case IN_LOG2: return normal ? float_unary(b, F32, F_LOG2, x) : exact_log2(b, x);
    case IN_EXP:
    case IN_EXP10:
        return rough ? function_of_float(b, IN_EXP2, times(b, x, log2_base), rough, normal)
                     : exact_exp(b, x, log2_base);
    case IN_LOG:
    case IN_LOG10:
        x = function_of_float(b, IN_LOG2, x, rough, normal);
        return rough ? times(b, x, 1 / log2_base) : rescale_log(b, x, 1 / log2_base);
    default:
        x = times(b, x, TURNS_PER_RADIAN);
        if (target_has(b->target, FEATURE_TRIG_REDUCED_RANGE))
            x = float_unary(b, F32, F_FRACT, x);
        return float_unary(b, F32, function == IN_SIN ? F_SIN : F_COS, x);
    }
}

Pair float_function(Builder *b, FloatKind kind, IrIntrinsic function, Pair x, Accuracy accuracy)
{
    if (kind == IR_TYPE_DOUBLE)
        return double_function(b, function, x);
    bool rough = accuracy.approximate || is_narrow(kind);
    bool normal = flushes_f32(b) || kind == IR_TYPE_HALF;
    return float_narrow(b, kind,
                        function_of_float(b, function, float_widen(b, kind, x), rough, normal));
}

/* The logarithm's error is multiplied by the result's exponent, so it is taken in a wider type. */
static Pair power_of_size(Builder *b, FloatKind kind, Pair size, Pair y, Accuracy accuracy)
{
    FloatKind wide = is_narrow(kind) ? F32 : accuracy.approximate ? kind : IR_TYPE_DOUBLE;
    if (wide != kind) {
        size = float_convert(b, kind, wide, size);
        y = float_convert(b, kind, wide, y);
    }
    Pair exponent =
        float_binary(b, wide, F_MUL, float_function(b, wide, IN_LOG2, size, accuracy), y);
    Pair power = float_function(b, wide, IN_EXP2, exponent, accuracy);
    return wide == kind ? power : float_convert(b, wide, kind, power);
}

static Val is_whole(Builder *b, FloatKind kind, Pair x)
{
    return float_compare(b, kind, IR_FCMP_OEQ, float_unary(b, kind, F_TRUNC, x), x);
}

Pair float_power(Builder *b, FloatKind kind, Pair x, Pair y, Accuracy accuracy)
{
    if (kind == IR_TYPE_DOUBLE && !accuracy.approximate)
        return NO_PAIR;
    Pair one = float_constant(kind, 1), size = float_abs(b, kind, x);
    Val trivial = condition_logic(b, IR_OR, float_compare(b, kind, IR_FCMP_OEQ, size, one),
                                  float_compare(b, kind, IR_FCMP_OEQ, y, float_constant(kind, 0)));
    Pair power = choose_pair(b, trivial, one, power_of_size(b, kind, size, y, accuracy));
    Val whole = is_whole(b, kind, y);
    Val even = is_whole(b, kind, float_binary(b, kind, F_MUL, y, float_constant(kind, 0.5)));
    Val odd = condition_logic(b, IR_AND, whole, condition_not(b, even));
    power = choose_pair(b, odd, float_copysign(b, kind, power, x), power);
    Val negative = float_class(b, kind, x, constant(IR_FP_NNORM | IR_FP_NSUB));
    Val invalid = condition_logic(b, IR_AND, negative, condition_not(b, whole));
    return choose_pair(b, invalid, float_constant(kind, NAN), power);
}

/* By squaring, a step for each bit that the exponent may have. */
Pair float_integer_power(Builder *b, FloatKind kind, Pair x, Val exponent)
{
    Val size = word_pick(b, IR_SGT, exponent, word_sub(b, constant(0), exponent));
    Pair one = float_constant(kind, 1), power = choose_pair(b, size, x, one);
    for (unsigned bit = 1; bit < 32 - known_zeros(b, size); bit++) {
        x = float_binary(b, kind, F_MUL, x, x);
        power = choose_pair(b, word_lshr(b, size, constant(bit)),
                            float_binary(b, kind, F_MUL, power, x), power);
    }
    Val negative = condition_compare(b, IR_SLT, single(exponent), single(constant(0)));
    return choose_pair(b, negative, float_divide(b, kind, one, power, (Accuracy){0}), power);
}
