/* Floating point. A double has over twice the precision of the narrower formats, so rounding its
 * sum, product, quotient or root again gives the correctly rounded result. */
#include "frontend/interp/rules/rule.h"

#include <math.h>

enum { LARGEST_SCALE = 4096, LONGEST_PRODUCT = 64 };
static const double SINE_ERROR = 0x1p-11;

void choices_add_near(Choices *choices, double real, double error)
{
    Format format = choices->format;
    int64_t nearest = format_rank(format, format_round(format, real, ROUND_NEAREST));
    int64_t low = format_rank(format, format_round(format, real - error, ROUND_UP));
    int64_t high = format_rank(format, format_round(format, real + error, ROUND_DOWN));
    if (format_is_infinite(format, format_round(format, fabs(real) + error, ROUND_NEAREST)))
        *(real > 0 ? &high : &low) = format_rank(format, format_round(format, real * INFINITY, 0));
    choices_add_range(choices, MIN_OF(low, nearest), MAX_OF(high, nearest));
}

void choices_add_sine(Choices *choices, double radians, double real)
{
    Format format = choices->format;
    /* In a 16-bit format, scaling the angle alone costs more than the bound for floats. */
    double error = fmax(SINE_ERROR, format_ulp(format, radians) * 2);
    if (fabs(radians) <= M_PI)
        choices_add_near(choices, real, error);
    else if (isfinite(radians))
        choices_add_anything(choices);
}

void choices_add_unfused(Choices *choices, double x, double y, double z, bool may_flush)
{
    Format format = choices->format;
    double product = format_value(format, format_round(format, x * y, ROUND_NEAREST));
    choices_add(choices, format_round(format, product + z, ROUND_NEAREST));
    if (may_flush && fabs(x * y) < format_smallest_normal(format))
        choices_add(choices, format_round(format, copysign(0, product) + z, ROUND_NEAREST));
}

static void also_fused_or_not(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    Format format = op->format;
    double x = format_value(format, in[0]), y = format_value(format, in[1]);
    double z = format_value(format, in[2]);
    choices_add(choices, format_round(format, format_fma(format, x, y, z), ROUND_NEAREST));
    choices_add_unfused(choices, x, y, z, op->flush_in || op->flush_out);
}

static void also_split(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    if (op->flags & IR_REASSOC)
        also_fused_or_not(op, in, choices);
}

static inline double rounded_product(const InterpOp *op, double x, double y)
{
    if (op->format == FORMAT_SINGLE)
        return (float)(x * y);
    return format_value(op->format, format_round(op->format, x * y, ROUND_NEAREST));
}

/* `afn` lets a double become a half by way of a float. */
static void also_in_two_steps(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    if (op->flags & IR_AFN && op->from_format == FORMAT_DOUBLE)
        choices_add(choices, format_round(op->format, (float)double_of_bits(in[0]), ROUND_NEAREST));
}

static void also_reciprocal(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    if (!(op->flags & (IR_ARCP | IR_REASSOC)))
        return;
    Format format = op->format;
    double x = format_value(format, in[0]), reciprocal = 1 / format_value(format, in[1]);
    uint64_t nearest = format_round(format, reciprocal, ROUND_NEAREST);
    Choices reciprocals;
    choices_begin(&reciprocals, op->width, format);
    choices_add(&reciprocals, nearest);
    /* LLVM takes the 16-bit reciprocal instruction, good to 0.51 ulp, as correctly rounded. */
    double ulps = op->width == 16 ? fmax(op->ulps, 0.51) : op->ulps;
    if (ulps > 0 && isfinite(reciprocal) && reciprocal != 0)
        choices_add_near(&reciprocals, reciprocal, ulps * format_ulp(format, reciprocal));
    if (format_is_denormal(format, nearest) && (op->flush_in || op->flush_out))
        choices_add(&reciprocals, nearest & format_sign(format));
    if (reciprocals.as_range)
        choices_add_anything(choices);
    for (unsigned i = 0; i < reciprocals.count; i++)
        choices_add(choices, format_round(format, x * format_value(format, reciprocals.members[i]),
                                          ROUND_NEAREST));
}

static double least(double x, double y)
{
    return isnan(x) || y < x || (y == x && signbit(y)) ? y : x;
}

static double greatest(double x, double y)
{
    return -least(-x, -y);
}

/* Releases of the LangRef differ on a signalling NaN, and none before 21 orders the zeros. */
static void also_for_minnum(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    Format format = op->format;
    if (format_is_signalling(format, in[0]) || format_is_signalling(format, in[1]))
        choices_add(choices, format_round(format, NAN, ROUND_NEAREST));
    if (!format_magnitude(format, in[0] | in[1])) {
        choices_add(choices, in[0]);
        choices_add(choices, in[1]);
    }
}

static uint64_t canonical(const InterpOp *op, uint64_t bits)
{
    Format format = op->format;
    unsigned flush = op->flush_in & FLUSH_IS_CERTAIN ? op->flush_in : op->flush_out;
    if (format_is_nan(format, bits))
        return bits | format_quiet_bit(format);
    if (format_is_denormal(format, bits) && flush & FLUSH_IS_CERTAIN)
        return flush & FLUSH_TO_POSITIVE_ZERO ? 0 : bits & format_sign(format);
    return bits;
}

static inline uint64_t satisfies(const InterpOp *op, uint64_t a, uint64_t b)
{
    Format format = op->from_format;
    uint64_t x = format_magnitude(format, a), y = format_magnitude(format, b);
    int64_t left = x == a ? (int64_t)x : -(int64_t)x, right = y == b ? (int64_t)y : -(int64_t)y;
    unsigned relation = MAX_OF(x, y) > format_infinity(format)
                            ? IR_FCMP_UNO
                            : 1U << ((left > right) + 2 * (left < right));
    return (op->number & relation) != 0;
}

static bool fits(double value, unsigned width, bool is_signed)
{
    double limit = (double)(UINT64_C(1) << (width - 1)) * (is_signed ? 1 : 2);
    return trunc(value) < limit && trunc(value) >= (is_signed ? -limit : 0);
}

static uint64_t saturate(double value, unsigned width, bool is_signed)
{
    if (fits(value, width, is_signed))
        return is_signed ? (uint64_t)(int64_t)value : (uint64_t)fabs(value);
    if (isnan(value))
        return 0;
    uint64_t most = low_bits(width - is_signed);
    return value > 0 ? most : is_signed ? ~most : 0;
}

static void also_unless_rounded_fits(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    double value = format_value(op->from_format, in[0]);
    if (!fits(op->rule == &RULE_LROUND ? round(value) : nearbyint(value), op->width, true))
        choices_add_anything(choices);
}

static uint64_t from_integer(const InterpOp *op, uint64_t magnitude, bool negative)
{
    double value = format_integer(op->format, magnitude);
    return format_round(op->format, negative ? -value : value, ROUND_NEAREST);
}

static uint64_t scaled(const InterpOp *op, double value, int64_t exponent)
{
    /* Narrow formats stay exact in a double over the range in which they are not 0 or infinite. */
    int64_t limit = op->format == FORMAT_DOUBLE ? LARGEST_SCALE : LARGEST_SCALE / 8;
    return format_round(op->format, ldexp(value, (int)MAX_OF(-limit, MIN_OF(exponent, limit))),
                        ROUND_NEAREST);
}

static double fraction_of(double value)
{
    int exponent;
    return frexp(value, &exponent);
}

static void also_unless_finite(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    if (!isfinite(format_value(op->from_format, in[0])))
        choices_add_anything(choices);
}

static unsigned class_of(Format format, uint64_t bits)
{
    bool negative = bits & format_sign(format);
    if (format_is_nan(format, bits))
        return format_is_signalling(format, bits) ? IR_FP_SNAN : IR_FP_QNAN;
    if (format_is_infinite(format, bits))
        return negative ? IR_FP_NINF : IR_FP_PINF;
    if (!format_magnitude(format, bits))
        return negative ? IR_FP_NZERO : IR_FP_PZERO;
    if (format_is_denormal(format, bits))
        return negative ? IR_FP_NSUB : IR_FP_PSUB;
    return negative ? IR_FP_NNORM : IR_FP_PNORM;
}

static void also_for_sine(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    double radians = format_value(op->format, in[0]);
    if (!(op->flags & OP_LIBRARY))
        choices_add_sine(choices, radians, op->rule->real(op, radians, 0, 0));
}

static void also_any_quiet_nan(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    choices->nans |= format_is_nan(op->format, in[0]) ? NAN_QUIET : 0;
}

/* Nothing bounds the error that a GPU makes in these functions. */
static void also_anything(const InterpOp *op, const uint64_t *in UNUSED, Choices *choices)
{
    if (!(op->flags & OP_LIBRARY))
        choices_add_anything(choices);
}

/* A signalling NaN may count as a quiet one, which leaves pow(1, y) and pow(x, 0) at 1. */
static void also_for_pow(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    Format format = op->format;
    also_anything(op, in, choices);
    if (!format_is_signalling(format, in[0]) && !format_is_signalling(format, in[1]))
        return;
    choices_add(choices, format_round(format, NAN, ROUND_NEAREST));
    if (format_value(format, in[0]) == 1 || !format_magnitude(format, in[1]))
        choices_add(choices, format_round(format, 1, ROUND_NEAREST));
}

/* The factors may be multiplied in any order, and each product is rounded. */
static void also_for_powi(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    Format format = op->format;
    double exponent = (double)sign_extend(in[1], op->widths[1]);
    double real = pow(format_value(format, in[0]), exponent);
    if (op->flags & OP_LIBRARY && !(op->flags & IR_AFN) && fabs(exponent) <= LONGEST_PRODUCT &&
        !format_is_nan(format, in[0]) &&
        format_is_moderate(format, format_round(format, real, ROUND_NEAREST)))
        choices_add_near(choices, real, (fabs(exponent) + op->ulps) * format_ulp(format, real));
    else
        choices_add_anything(choices);
}

#define SIGN format_sign(op->format)
#define MONOTONE (TRAIT_MONOTONE | TRAIT_OBEYS_MODE)
#define ARITHMETIC (MONOTONE | TRAIT_REGROUPS)
#define FUNCTION (TRAIT_LIBRARY | TRAIT_APPROXIMABLE | TRAIT_REGROUPS)
#define LIBRARY .traits = FUNCTION | TRAIT_OBEYS_MODE, .ulps = LIBRARY_ULPS
#define UNBOUNDED .traits = FUNCTION, .also = also_anything
#define SIGN_ONLY (TRAIT_MOVES_BITS | TRAIT_MONOTONE)

/* clang-format off */
FLOAT_RULE(FADD, 2, x + y, .traits = ARITHMETIC)
FLOAT_RULE(FSUB, 2, x - y, .traits = ARITHMETIC)
FLOAT_RULE(FMUL, 2, x * y, .traits = ARITHMETIC)
FLOAT_RULE(FDIV, 2, x / y, .traits = ARITHMETIC | TRAIT_APPROXIMABLE, .also = also_reciprocal)
FLOAT_RULE(FREM, 2, fmod(x, y), .traits = TRAIT_APPROXIMABLE | TRAIT_OBEYS_MODE)
FLOAT_RULE(FMA, 3, format_fma(op->format, x, y, z), .traits = ARITHMETIC, .also = also_split)
FLOAT_RULE(FMULADD, 3, rounded_product(op, x, y) + z, .traits = ARITHMETIC,
           .also = also_fused_or_not)
FLOAT_RULE(SQRT, 1, sqrt(x), .traits = ARITHMETIC | TRAIT_APPROXIMABLE)

RULE(FNEG, 1, a ^ SIGN, .floats = FIRST, .bitwise = FIRST, .traits = SIGN_ONLY)
RULE(FABS, 1, a & ~SIGN, .floats = FIRST, .bitwise = FIRST, .traits = SIGN_ONLY)
RULE(COPYSIGN, 2, (a & ~SIGN) | (b & SIGN), .floats = FIRST | SECOND, .bitwise = ALL_OPERANDS,
     .traits = SIGN_ONLY)
RULE(FLOAT_FLAGS, 1, a, .floats = FIRST, .bitwise = FIRST, .traits = SIGN_ONLY)
RULE(TESTED_FLOAT, 1, a, .floats = FIRST, .bitwise = FIRST, .traits = SIGN_ONLY | TRAIT_TOLERANT,
     .also = also_any_quiet_nan)
RULE(FLOAT_FENCE, 1, a, .floats = FIRST, .bitwise = FIRST, .traits = SIGN_ONLY)
RULE(CANONICALIZE, 1, canonical(op, a), .floats = FIRST, .traits = TRAIT_MONOTONE)
RULE(FCMP, 2, satisfies(op, a, b), .floats = FIRST | SECOND, .traits = TRAIT_OBEYS_MODE)
RULE(CLASS, 2, (class_of(op->from_format, a) & b) != 0, .floats = FIRST, .traits = TRAIT_MOVES_BITS)
PARTIAL_RULE(NOT_CLASS, 1, a, (class_of(op->format, a) & op->number) != 0, .floats = FIRST,
             .traits = SIGN_ONLY)

FLOAT_RULE(FPCAST, 1, x, .traits = MONOTONE, .also = also_in_two_steps)
RULE(FPTRUNC_ROUND, 1, format_round(op->format, FA, (Rounding)op->number), .floats = FIRST,
     .traits = TRAIT_MONOTONE)
PARTIAL_RULE(FPTOUI, 1, saturate(FA, op->width, false), !fits(FA, op->width, false), .floats = FIRST)
PARTIAL_RULE(FPTOSI, 1, saturate(FA, op->width, true), !fits(FA, op->width, true), .floats = FIRST)
RULE(FPTOUI_SAT, 1, saturate(FA, op->width, false), .floats = FIRST)
RULE(FPTOSI_SAT, 1, saturate(FA, op->width, true), .floats = FIRST)
RULE(LROUND, 1, saturate(round(FA), op->width, true), .floats = FIRST,
     .also = also_unless_rounded_fits)
RULE(LRINT, 1, saturate(nearbyint(FA), op->width, true), .floats = FIRST,
     .also = also_unless_rounded_fits)
PARTIAL_RULE(UITOFP, 1, from_integer(op, a, false), SA < 0, .poison_flags = IR_NNEG)
RULE(SITOFP, 1, from_integer(op, SA < 0 ? -(uint64_t)SA : a, SA < 0), .traits = 0)

FLOAT_RULE(FLOOR, 1, floor(x), .traits = MONOTONE)
FLOAT_RULE(CEIL, 1, ceil(x), .traits = MONOTONE)
FLOAT_RULE(FTRUNC, 1, trunc(x), .traits = MONOTONE)
FLOAT_RULE(RINT, 1, nearbyint(x), .traits = MONOTONE)
FLOAT_RULE(ROUND, 1, round(x), .traits = MONOTONE)
FLOAT_RULE(MODF_FRACTION, 1, copysign(isinf(x) ? 0 : x - trunc(x), x), .traits = 0)

FLOAT_RULE(MINNUM, 2, least(x, y), .traits = MONOTONE | TRAIT_TOLERANT, .also = also_for_minnum)
FLOAT_RULE(MAXNUM, 2, greatest(x, y), .traits = MONOTONE | TRAIT_TOLERANT, .also = also_for_minnum)
FLOAT_RULE(MINIMUM, 2, isunordered(x, y) ? NAN : least(x, y), .traits = MONOTONE)
FLOAT_RULE(MAXIMUM, 2, isunordered(x, y) ? NAN : greatest(x, y), .traits = MONOTONE)
FLOAT_RULE(MINIMUMNUM, 2, least(x, y), .traits = MONOTONE)
FLOAT_RULE(MAXIMUMNUM, 2, greatest(x, y), .traits = MONOTONE)

RULE(LDEXP, 2, scaled(op, FA, SB), .floats = FIRST, .traits = MONOTONE)
FLOAT_RULE(FREXP_FRACTION, 1, fraction_of(x), .traits = TRAIT_OBEYS_MODE)
RULE(FREXP_EXPONENT, 1, isfinite(FA) && FA != 0 ? ilogb(FA) + 1 : 0, .floats = FIRST,
     .traits = TRAIT_OBEYS_MODE, .also = also_unless_finite)

FLOAT_RULE(EXP, 1, exp(x), LIBRARY)
FLOAT_RULE(EXP2, 1, exp2(x), LIBRARY)
FLOAT_RULE(EXP10, 1, exp10(x), LIBRARY)
FLOAT_RULE(LOG, 1, log(x), LIBRARY)
FLOAT_RULE(LOG2, 1, log2(x), LIBRARY)
FLOAT_RULE(LOG10, 1, log10(x), LIBRARY)
FLOAT_RULE(SIN, 1, sin(x), .traits = FUNCTION, .also = also_for_sine)
FLOAT_RULE(COS, 1, cos(x), .traits = FUNCTION, .also = also_for_sine)
FLOAT_RULE(TAN, 1, tan(x), UNBOUNDED)
FLOAT_RULE(ASIN, 1, asin(x), UNBOUNDED)
FLOAT_RULE(ACOS, 1, acos(x), UNBOUNDED)
FLOAT_RULE(ATAN, 1, atan(x), UNBOUNDED)
FLOAT_RULE(ATAN2, 2, atan2(x, y), UNBOUNDED)
FLOAT_RULE(SINH, 1, sinh(x), UNBOUNDED)
FLOAT_RULE(COSH, 1, cosh(x), UNBOUNDED)
FLOAT_RULE(TANH, 1, tanh(x), UNBOUNDED)
FLOAT_RULE(POW, 2, pow(x, y), .traits = FUNCTION, .also = also_for_pow)
RULE(POWI, 2, format_round(op->format, pow(FA, (double)SB), ROUND_NEAREST), .floats = FIRST,
     .traits = FUNCTION, .also = also_for_powi)
/* clang-format on */
