/* Exponentials and logarithms of doubles, for which there is no instruction, by their series. */
#include "frontend/lower/arithmetic/floats.h"

#include <math.h>

#define F64 IR_TYPE_DOUBLE

/* The first term left out is below a tenth of an ulp. Beyond the limit lie only 0 and infinity. */
enum { EXP_DEGREE = 13, LOG_DEGREE = 21, EXP_ARGUMENT_LIMIT = 1100 };

typedef struct {
    double ln, log_of_e;
    double log_of_2, log_of_2_tail; /* the second is what rounding took from the first */
} Base;

static const Base base_2 = {M_LN2, M_LOG2E, 1, 0};
static const Base base_e = {1, 1, M_LN2, 2.3190468138462996e-17};
static const Base base_10 = {M_LN10, M_LOG10E, 0.30102999566398120, -2.8037281277851704e-18};

static Pair real(double value)
{
    return float_constant(F64, value);
}

static Pair scaled(Builder *b, Pair x, double factor)
{
    return factor == 1 ? x : float_binary(b, F64, F_MUL, x, real(factor));
}

static Pair fused(Builder *b, Pair x, Pair y, Pair z)
{
    return float_op(b, F64, F_FMA, x, y, z);
}

/* 2^n e^r, where n is whole and r is at most ln(2) / 2 in size. */
static Pair exponential(Builder *b, Pair x, const Base *base)
{
    Pair n = float_unary(b, F64, F_RINT, scaled(b, x, 1 / base->log_of_2));
    Pair rest = fused(b, n, real(-base->log_of_2), x);
    if (base->log_of_2_tail != 0)
        rest = fused(b, n, real(-base->log_of_2_tail), rest);
    Pair r = scaled(b, rest, base->ln);
    double factorial = 1;
    for (int k = 2; k <= EXP_DEGREE; k++)
        factorial *= k;
    Pair sum = real(1 / factorial);
    for (int k = EXP_DEGREE; k > 0; k--) {
        factorial /= k;
        sum = fused(b, sum, r, real(1 / factorial));
    }
    Pair power = float_ldexp(b, F64, sum, float_to_int(b, F64, n, 1, true).lo);
    Val vanishes = float_compare(b, F64, IR_FCMP_OLT, x, real(-EXP_ARGUMENT_LIMIT));
    Val overflows = float_compare(b, F64, IR_FCMP_OGT, x, real(EXP_ARGUMENT_LIMIT));
    return choose_pair(b, overflows, real(INFINITY), choose_pair(b, vanishes, real(0), power));
}

/* ln(1 + f) is 2 atanh(s), where s = f / (2 + f). Its first term, 2s, is taken as f - sf, so that
 * the error of s counts for little. */
static Pair log_near_one(Builder *b, Pair x)
{
    Pair f = float_binary(b, F64, F_ADD, x, real(-1));
    Pair s = float_divide(b, F64, f, float_binary(b, F64, F_ADD, f, real(2)), (Accuracy){0});
    Pair square = float_binary(b, F64, F_MUL, s, s), sum = real(2.0 / LOG_DEGREE);
    for (int k = LOG_DEGREE - 2; k > 1; k -= 2)
        sum = fused(b, sum, square, real(2.0 / k));
    return fused(b, s, fused(b, sum, square, float_neg(b, F64, f)), f);
}

static Pair logarithm(Builder *b, Pair x, const Base *base)
{
    Pair mantissa = float_unary(b, F64, F_MANTISSA, x);
    Val low = float_compare(b, F64, IR_FCMP_OLT, mantissa, real(M_SQRT1_2));
    Val shift = choose(b, low, constant(1), constant(0));
    Val exponent = word_sub(b, float_exponent(b, F64, x), shift);
    Pair n = float_from_int(b, F64, vals_of(b->function, single(exponent)), true);
    Pair rest = scaled(b, log_near_one(b, float_ldexp(b, F64, mantissa, shift)), base->log_of_e);
    Pair sum = fused(b, n, real(base->log_of_2), rest);
    sum = choose_pair(b, float_compare(b, F64, IR_FCMP_OEQ, x, real(INFINITY)), x, sum);
    sum = choose_pair(b, float_compare(b, F64, IR_FCMP_OEQ, x, real(0)), real(-INFINITY), sum);
    return choose_pair(b, float_compare(b, F64, IR_FCMP_OLT, x, real(0)), real(NAN), sum);
}

Pair double_function(Builder *b, IrIntrinsic function, Pair x)
{
    switch (function) {
    case IN_EXP: return exponential(b, x, &base_e);
    case IN_EXP2: return exponential(b, x, &base_2);
    case IN_EXP10: return exponential(b, x, &base_10);
    case IN_LOG: return logarithm(b, x, &base_e);
    case IN_LOG2: return logarithm(b, x, &base_2);
    case IN_LOG10: return logarithm(b, x, &base_10);
    default: return NO_PAIR;
    }
}
