/* Exponentials, logarithms, sine and cosine, from the hardware's base-2 and per-turn forms. */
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
        if (b->target->generation < GFX9)
            x = float_unary(b, F32, F_FRACT, x);
        return float_unary(b, F32, function == IN_SIN ? F_SIN : F_COS, x);
    }
}

Pair float_function(Builder *b, FloatKind kind, IrIntrinsic function, Pair x, Accuracy accuracy)
{
    bool rough = accuracy.approximate || is_narrow(kind);
    bool normal = flushes_f32(b) || kind == IR_TYPE_HALF;
    return float_narrow(b, kind,
                        function_of_float(b, function, float_widen(b, kind, x), rough, normal));
}
