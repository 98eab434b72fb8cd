/* The arithmetic intrinsics of AMDGPU. */
#include "frontend/interp/rules/rule.h"

#include <float.h>
#include <math.h>

enum { DOUBLE_APPROXIMATION_ULPS = 1 << 29, PRNG_TAPS = 197 };

static uint64_t field(uint64_t bits, unsigned index, unsigned width)
{
    return bits >> index * width & low_bits(width);
}

/* A field that passes the top is cut there. */
static uint64_t bit_field(const InterpOp *op, uint64_t bits, uint64_t offset, uint64_t count,
                          bool is_signed)
{
    unsigned first = offset % op->width, kept = MIN_OF(count % op->width, op->width - first);
    bits = bits >> first & low_bits(kept);
    return is_signed && kept ? (uint64_t)sign_extend(bits, kept) : bits;
}

static uint64_t leading_sign_bits(int64_t value, unsigned width)
{
    uint64_t differing = (uint64_t)(value < 0 ? ~value : value);
    return differing ? (uint64_t)__builtin_clzll(differing) - (64 - width) : UINT64_MAX;
}

static uint64_t permute_bytes(uint64_t bytes, uint64_t selectors)
{
    enum { FIRST_SIGN = 8, ZEROS = 12 };
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned selector = (unsigned)field(selectors, i, 8);
        uint64_t byte = selector < FIRST_SIGN ? field(bytes, selector, 8)
                        : selector < ZEROS ? (field(bytes, selector - FIRST_SIGN, 16) >> 15) * 0xff
                                           : (selector > ZEROS) * 0xff;
        result |= byte << 8 * i;
    }
    return result;
}

static uint64_t average_bytes(uint64_t a, uint64_t b, uint64_t round_up)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++)
        result |= (field(a, i, 8) + field(b, i, 8) + (field(round_up, i, 8) & 1)) / 2 << 8 * i;
    return result;
}

static uint64_t distance(uint64_t a, uint64_t reference, unsigned width, bool skip_zeros)
{
    uint64_t sum = 0;
    for (unsigned i = 0; i < 32 / width; i++) {
        uint64_t x = field(a, i, width), y = field(reference, i, width);
        if (y || !skip_zeros)
            sum += x > y ? x - y : y - x;
    }
    return sum;
}

static uint64_t sliding_distances(uint64_t a, uint64_t reference, uint64_t sums, bool skip_zeros)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++)
        result |= ((distance(a >> 8 * i, reference, 8, skip_zeros) + field(sums, i, 16)) & 0xffff)
                  << 16 * i;
    return result;
}

/* `number` is the width of an element. */
static uint64_t dot_product(const InterpOp *op, uint64_t a, uint64_t b, uint64_t c)
{
    unsigned width = op->number & UINT8_MAX;
    bool is_signed = HAS_FLAG(OP_SIGNED);
    bool a_is_signed = is_signed && !(op->number & DOT_FIRST_UNSIGNED);
    bool b_is_signed = is_signed && !(op->number & DOT_SECOND_UNSIGNED);
    int64_t sum = is_signed ? SC : (int64_t)c;
    for (unsigned i = 0; i < 32 / width; i++) {
        uint64_t x = field(a, i, width), y = field(b, i, width);
        sum += (a_is_signed ? sign_extend(x, width) : (int64_t)x) *
               (b_is_signed ? sign_extend(y, width) : (int64_t)y);
    }
    if (HAS_FLAG(OP_SATURATES))
        sum = is_signed ? MAX_OF(INT32_MIN, MIN_OF(sum, INT32_MAX)) : MIN_OF(sum, UINT32_MAX);
    return (uint64_t)sum;
}

/* Bit 4a + 2b + c of `number` is the result for those three bits. */
static uint64_t look_up_bits(const InterpOp *op, uint64_t a, uint64_t b, uint64_t c)
{
    uint64_t result = 0;
    FOR_EACH_BIT(row, op->number & UINT8_MAX)
        result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

/* Each group of `from` bits that is not zero becomes `to` ones. */
static uint64_t spread_groups(uint64_t bits, unsigned from, unsigned to)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 64 / MAX_OF(from, to); i++)
        result |= field(bits, i, from) ? low_bits(to) << i * to : 0;
    return result;
}

static double made_finite(const InterpOp *op, double value)
{
    double most = op->format == FORMAT_DOUBLE ? DBL_MAX : FLT_MAX;
    return isinf(value) ? copysign(most, value) : value;
}

static double zero_for_infinity(double value)
{
    return isinf(value) ? copysign(0, value) : value;
}

static void also_rough_double(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    double real = op->rule->real(op, format_value(op->format, in[0]), 0, 0);
    if (op->format == FORMAT_DOUBLE && isfinite(real) && real != 0)
        choices_add_near(choices, real, DOUBLE_APPROXIMATION_ULPS * format_ulp(op->format, real));
}

/* From the third generation on, the clamp is a minimum and a maximum, which drop a NaN. */
static void also_clamped_nan(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    also_rough_double(op, in, choices);
    if (format_is_nan(op->format, op->rule->scalar(op, in[0], 0, 0)))
        choices_add(choices, format_infinity(op->format) - 1);
}

static void also_either_zero(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    if (!format_magnitude(op->format, op->rule->scalar(op, in[0], in[1], in[2]))) {
        choices_add(choices, 0);
        choices_add(choices, format_sign(op->format));
    }
}

static void also_for_turns(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    double turns = format_value(op->format, in[0]);
    choices_add_sine(choices, turns * 2 * M_PI, op->rule->real(op, turns, 0, 0));
}

static double fractional_part(const InterpOp *op, double value)
{
    double below_one = 1 - format_ulp(op->format, 0.5), fraction = value - floor(value);
    return fraction > below_one ? below_one : fraction;
}

static double mantissa(double value)
{
    int exponent;
    return frexp(value, &exponent);
}

/* The first generation gives a NaN for infinity. */
static void also_nan_for_infinity(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    if (format_is_infinite(op->format, in[0]))
        choices_add(choices, format_round(op->format, NAN, ROUND_NEAREST));
}

static double median(double x, double y, double z)
{
    if (isnan(x) || isnan(y) || isnan(z))
        return fmin(fmin(x, y), z);
    return fmax(fmin(x, y), fmin(fmax(x, y), z));
}

/* What a signalling NaN gives depends on the IEEE bit and on the order of the operands, which LLVM
 * changes. */
static void also_for_median(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    bool signalling = false;
    for (unsigned i = 0; i < 3; i++)
        signalling |= format_is_signalling(op->format, in[i]);
    for (unsigned i = 0; signalling && i < 3; i++)
        choices_add(choices, in[i]);
    also_either_zero(op, in, choices);
}

static double flushed(const InterpOp *op, double value)
{
    value = format_value(op->format, format_round(op->format, value, ROUND_NEAREST));
    return fabs(value) < format_smallest_normal(op->format) ? copysign(0, value) : value;
}

static void also_unflushed_product(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    choices_add_unfused(choices, format_value(op->format, in[0]), format_value(op->format, in[1]),
                        format_value(op->format, in[2]), true);
}

/* Its reciprocal of such a divisor underflows. */
static void also_for_fast_division(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    if (fabs(format_value(op->format, in[1])) > 0x1p126)
        choices_add_anything(choices);
}

static int exponent_field(const InterpOp *op, double value)
{
    return MAX_OF(ilogb(value) - ilogb(format_smallest_normal(op->from_format)) + 1, 0);
}

static double fix_quotient(const InterpOp *op, double quotient, double divisor, double dividend)
{
    double exact = dividend / divisor, sign = signbit(divisor) != signbit(dividend) ? -1 : 1;
    if (!isfinite(divisor) || !isfinite(dividend) || divisor == 0 || dividend == 0)
        return exact;
    int underflow = op->format == FORMAT_DOUBLE ? -1075 : -150;
    if (exponent_field(op, dividend) - exponent_field(op, divisor) < underflow)
        return copysign(0, sign);
    return copysign(isnan(quotient) ? INFINITY : quotient, sign);
}

typedef struct {
    int exponent; /* by which to scale */
    bool flag, invalid;
} Scaling;

/* Keeps the steps of a division clear of overflow and denormals. */
static Scaling division_scaling(const InterpOp *op, double dividend, double divisor,
                                bool of_dividend)
{
    bool is_double = op->from_format == FORMAT_DOUBLE;
    double smallest = format_smallest_normal(op->from_format);
    int scale = is_double ? 128 : 64, far_apart = is_double ? 768 : 96;
    if (dividend == 0 || divisor == 0)
        return (Scaling){.invalid = true};
    if (!isfinite(dividend) || !isfinite(divisor))
        return (Scaling){0};
    int above = exponent_field(op, dividend), below = exponent_field(op, divisor);
    bool tiny_reciprocal = fabs(1 / divisor) < smallest;
    bool tiny_quotient = fabs(dividend / divisor) < smallest;
    if (above - below >= far_apart)
        return (Scaling){of_dividend ? 0 : scale, true, false};
    if (below == 0)
        return (Scaling){scale, false, false};
    if (tiny_reciprocal)
        return (Scaling){tiny_quotient && of_dividend ? 0 : -scale, tiny_quotient, false};
    if (tiny_quotient)
        return (Scaling){of_dividend ? scale : 0, true, false};
    return (Scaling){above <= (is_double ? 53 : 23) ? scale : 0, false, false};
}

static uint64_t scaled_for_division(const InterpOp *op, double dividend, double divisor,
                                    bool of_dividend)
{
    Scaling scaling = division_scaling(op, dividend, divisor, of_dividend);
    double value = ldexp(of_dividend ? dividend : divisor, scaling.exponent);
    return format_round(op->format, scaling.invalid ? NAN : value, ROUND_NEAREST);
}

/* The manuals leave open what is scaled beside an infinity or a NaN. */
static void also_unless_both_finite(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    if (!isfinite(format_value(op->from_format, in[0])) ||
        !isfinite(format_value(op->from_format, in[1])))
        choices_add_anything(choices);
}

/* The scaling comes before the one rounding, which a double cannot show at the ends of its range.
 */
static double scaled_fma(const InterpOp *op, double x, double y, double z)
{
    int scale = op->format == FORMAT_DOUBLE ? 128 : 64;
    return ldexp(format_fma(op->format, x, y, z), fabs(z) >= 2 ? scale : -scale);
}

static void also_rounded_once(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    double result = double_of_bits(op->rule->scalar(op, in[0], in[1], in[2]));
    if (op->format == FORMAT_DOUBLE && !(isfinite(result) && fabs(result) >= DBL_MIN))
        choices_add_anything(choices);
}

typedef struct {
    double face, major, s, t;
} CubePoint;

static CubePoint cube(double x, double y, double z)
{
    if (fabs(z) >= fabs(x) && fabs(z) >= fabs(y))
        return (CubePoint){z < 0 ? 5 : 4, z, z < 0 ? -x : x, -y};
    if (fabs(y) >= fabs(x))
        return (CubePoint){y < 0 ? 3 : 2, y, x, y < 0 ? -z : z};
    return (CubePoint){x < 0 ? 1 : 0, x, x < 0 ? z : -z, -y};
}

static double normalised(double value, double least, double scale)
{
    return isnan(value) ? 0 : fmax(least, fmin(value, 1)) * scale;
}

/* No manual says how a tie is broken, or whether the product is rounded first. */
static void also_other_neighbour(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    bool is_signed = op->rule == &RULE_NORM_I16;
    double value =
        normalised(single_of_bits(in[0]), is_signed ? -1 : 0, is_signed ? INT16_MAX : UINT16_MAX);
    if (fabs(value - floor(value) - 0.5) < 0x1p-8) {
        choices_add(choices, (uint64_t)(int64_t)floor(value) & op->mask);
        choices_add(choices, (uint64_t)(int64_t)ceil(value) & op->mask);
    }
}

static uint64_t with_byte(uint64_t bytes, uint64_t index, double value)
{
    unsigned shift = 8 * (index & 3);
    uint64_t byte = value > 0 ? (uint64_t)fmin(value, UINT8_MAX) : 0;
    return (bytes & ~(UINT64_C(0xff) << shift)) | byte << shift;
}

static void also_rounded_byte(const InterpOp *op UNUSED, const uint64_t *in, Choices *choices)
{
    choices_add(choices, with_byte(in[2], in[1], nearbyintf(single_of_bits(in[0]))));
}

/* The function may run with DX10_CLAMP off. */
static void also_unclamped_nan(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    if (format_is_nan(op->format, in[0]))
        choices_add(choices, in[0]);
    also_either_zero(op, in, choices);
}

#define S24(bits) sign_extend((bits)&0xffffff, 24)
#define U24(bits) ((bits)&0xffffff)
#define HARDWARE .traits = TRAIT_FLUSHES | TRAIT_OBEYS_MODE, .ulps = 1

/* clang-format off */
RULE(UBFE, 3, bit_field(op, a, b, c, false), .bitwise = FIRST)
RULE(SBFE, 3, bit_field(op, a, b, c, true), .bitwise = FIRST)
RULE(SFFBH, 1, leading_sign_bits(SA, WIDTH), .traits = 0)
RULE(MUL_I24, 2, S24(a) * S24(b), .traits = 0)
RULE(MUL_U24, 2, U24(a) * U24(b), .traits = 0)
RULE(MULHI_I24, 2, S24(a) * S24(b) >> 32, .traits = 0)
RULE(MULHI_U24, 2, U24(a) * U24(b) >> 32, .traits = 0)
RULE(ALIGNBYTE, 3, (a << 32 | b) >> 8 * (c & 3), .bitwise = FIRST | SECOND)
RULE(PERM, 3, permute_bytes(a << 32 | b, c), .bitwise = FIRST | SECOND)
RULE(LERP, 3, average_bytes(a, b, c), .traits = 0)
RULE(SAD_U8, 3, distance(a, b, 8, false) + c, .traits = 0)
RULE(SAD_HI_U8, 3, (distance(a, b, 8, false) << 16) + c, .traits = 0)
RULE(SAD_U16, 3, distance(a, b, 16, false) + c, .traits = 0)
RULE(MSAD_U8, 3, distance(a, b, 8, true) + c, .traits = 0)
RULE(QSAD, 3, sliding_distances(a, b, c, false), .traits = 0)
RULE(MQSAD, 3, sliding_distances(a, b, c, true), .traits = 0)
RULE(DOT, 3, dot_product(op, a, b, c), .traits = 0)
RULE(BITOP3, 3, look_up_bits(op, a, b, c), .bitwise = ALL_OPERANDS)
RULE(PRNG, 1, a << 1 ^ (a >> 31 ? PRNG_TAPS : 0), .traits = 0)
RULE(SHIFT_TO_I8, 2, MAX_OF(INT8_MIN, MIN_OF(SA >> (b & 31), INT8_MAX)), .traits = 0)
RULE(SHIFT_TO_U8, 2, MAX_OF(0, MIN_OF(SA >> (b & 31), UINT8_MAX)), .traits = 0)
RULE(BITREPLICATE, 1, spread_groups(a, 1, 2), .bitwise = FIRST)
RULE(QUADMASK, 1, spread_groups(a, 4, 1), .traits = 0)
RULE(WQM, 1, spread_groups(a, 4, 4), .traits = 0)
/* `c` is the lane. */
RULE(MBCNT_LO, 3, b + (uint64_t)__builtin_popcountll(a & low_bits(c & 63)), .traits = 0)
RULE(MBCNT_HI, 3, b + (uint64_t)__builtin_popcountll(a << 32 & low_bits(c & 63)), .traits = 0)
RULE(CLAMP_I16, 1, MAX_OF(INT16_MIN, MIN_OF(SA, INT16_MAX)), .traits = 0)
RULE(CLAMP_U16, 1, MIN_OF(a, UINT16_MAX), .traits = 0)

FLOAT_RULE(RCP, 1, 1 / x, HARDWARE, .also = also_rough_double)
FLOAT_RULE(RCP_LEGACY, 1, zero_for_infinity(1 / x), HARDWARE, .also = also_either_zero)
FLOAT_RULE(RSQ, 1, 1 / sqrt(x), HARDWARE, .also = also_rough_double)
FLOAT_RULE(RSQ_CLAMP, 1, made_finite(op, 1 / sqrt(x)), HARDWARE, .also = also_clamped_nan)
FLOAT_RULE(RSQ_LEGACY, 1, zero_for_infinity(1 / sqrt(x)), HARDWARE, .also = also_either_zero)
FLOAT_RULE(HW_SQRT, 1, sqrt(x), HARDWARE, .also = also_rough_double)
FLOAT_RULE(HW_LOG, 1, log2(x), HARDWARE)
FLOAT_RULE(HW_LOG_CLAMP, 1, made_finite(op, log2(x)), HARDWARE)
FLOAT_RULE(HW_EXP2, 1, exp2(x), HARDWARE)
FLOAT_RULE(HW_SIN, 1, sin((x - trunc(x)) * 2 * M_PI), .also = also_for_turns)
FLOAT_RULE(HW_COS, 1, cos((x - trunc(x)) * 2 * M_PI), .also = also_for_turns)
FLOAT_RULE(FRACT, 1, fractional_part(op, x), .traits = 0)
FLOAT_RULE(FREXP_MANT, 1, mantissa(x), .also = also_nan_for_infinity)
RULE(FREXP_EXP, 1, isfinite(FA) && FA != 0 ? ilogb(FA) + 1 : 0, .floats = FIRST)
FLOAT_RULE(FMED3, 3, median(x, y, z), .traits = TRAIT_MONOTONE | TRAIT_TOLERANT,
           .also = also_for_median)
FLOAT_RULE(FMAD_FTZ, 3, flushed(op, x * y) + z, .traits = TRAIT_FLUSHES,
           .also = also_unflushed_product)
FLOAT_RULE(CLAMP_TO_UNIT, 1, normalised(x, 0, 1), .traits = TRAIT_MONOTONE,
           .also = also_unclamped_nan)
FLOAT_RULE(MATRIX_FMA, 3, format_fma(op->format, x, y, z), .traits = TRAIT_MONOTONE)
FLOAT_RULE(FMUL_LEGACY, 2, x == 0 || y == 0 ? 0 : x * y, .traits = 0)
FLOAT_RULE(FMA_LEGACY, 3, x == 0 || y == 0 ? 0 + z : format_fma(op->format, x, y, z), .traits = TRAIT_FLUSHES)
FLOAT_RULE(FDIV_FAST, 2, x / y, .traits = TRAIT_FLUSHES | TRAIT_OBEYS_MODE, .ulps = 2.5F,
           .also = also_for_fast_division)
RULE(DIV_SCALE, 3, scaled_for_division(op, FA, FB, c), .floats = FIRST | SECOND,
     .also = also_unless_both_finite)
RULE(DIV_SCALE_FLAG, 3, division_scaling(op, FA, FB, c).flag, .floats = FIRST | SECOND,
     .also = also_unless_both_finite)
FLOAT_RULE(SCALED_FMA, 3, scaled_fma(op, x, y, z), .also = also_rounded_once)
FLOAT_RULE(DIV_FIXUP, 3, fix_quotient(op, x, y, z), .traits = 0)
FLOAT_RULE(CUBEID, 3, cube(x, y, z).face, .traits = TRAIT_FLUSHES)
FLOAT_RULE(CUBEMA, 3, 2 * cube(x, y, z).major, .traits = TRAIT_FLUSHES)
FLOAT_RULE(CUBESC, 3, cube(x, y, z).s, .traits = TRAIT_FLUSHES)
FLOAT_RULE(CUBETC, 3, cube(x, y, z).t, .traits = TRAIT_FLUSHES)
RULE(NORM_I16, 1, (int64_t)nearbyint(normalised(FA, -1, INT16_MAX)), .floats = FIRST,
     .also = also_other_neighbour)
RULE(NORM_U16, 1, nearbyint(normalised(FA, 0, UINT16_MAX)), .floats = FIRST,
     .also = also_other_neighbour)
RULE(PACK_U8, 3, with_byte(c, b, FA), .floats = FIRST, .also = also_rounded_byte)
RULE(OFFSET_I4, 1, bits_of_single((float)sign_extend(a & 15, 4) / 16), .traits = 0)
/* clang-format on */
