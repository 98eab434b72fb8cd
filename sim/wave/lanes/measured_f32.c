/* The transcendentals of gfx11 and gfx12 in f32 and f16, bit for bit; see docs/arithmetic.md. */
#define REAL_BITS 32
#include "sim/wave/lanes/cubics.h"
#include "sim/wave/lanes/real.h"
#include "sim/wave/measured.h"

#include <float.h>

enum { POSITION_BITS = 29, POSITION_SHIFT = POSITION_BITS - FRACTION_BITS };

/* The estimate times 2^exponent, to nearest; 0 if that is not normal. */
INLINE F32 rounded(Estimate estimate, I32 exponent)
{
    I32 coarse = (I32)estimate.coarse + (estimate.fine >> FINE_BITS);
    I32 is_inexact = estimate.fine % (1 << FINE_BITS) != 0;
    F32 scaled = __builtin_convertvector(2 * coarse - is_inexact, F32);
    I32 shift = exponent - (COARSE_BITS + 1);
    return (F32)(((U32)scaled + ((U32)shift << FRACTION_BITS)) &
                 (U32)(biased_exponent(scaled) + shift > 0));
}

INLINE I32 exponent_of(F32 x)
{
    return biased_exponent(x) - BIAS;
}

/* Its fraction, and above that whether its exponent is odd. */
INLINE U32 root_position(F32 x)
{
    return (((U32)x ^ SMALLEST_NORMAL) & (2 * SMALLEST_NORMAL - 1)) << POSITION_SHIFT;
}

/* Chooses among the results for a zero or a denormal, an infinity, and any other number. */
INLINE F32 by_class(F32 x, F32 if_tiny, F32 if_infinite, F32 otherwise)
{
    return CHOOSE(is_nan(x), quieted(x),
                  CHOOSE(is_tiny(x), if_tiny, CHOOSE(is_infinite(x), if_infinite, otherwise)));
}

INLINE F32 invalid_if_negative(F32 result, F32 x)
{
    return CHOOSE((x < 0) & ~is_tiny(x), default_nan(), result);
}

INLINE F32 reciprocal(F32 x)
{
    U32 position = ((U32)x & (SMALLEST_NORMAL - 1)) << POSITION_SHIFT;
    F32 size = rounded(reciprocal_estimate(position, false), -exponent_of(x) - 1);
    return with_sign(by_class(magnitude(x), from_bits(INFINITE_BITS), (F32){0}, size), x);
}

INLINE F32 inverse_root(F32 x)
{
    F32 size =
        rounded(reciprocal_root_estimate(root_position(x), false), -(exponent_of(x) >> 1) - 1);
    return invalid_if_negative(by_class(x, with_sign(from_bits(INFINITE_BITS), x), (F32){0}, size),
                               x);
}

INLINE F32 root(F32 x)
{
    F32 size = rounded(root_estimate(root_position(x), false), exponent_of(x) >> 1);
    return invalid_if_negative(by_class(x, with_sign((F32){0}, x), x, size), x);
}

/* A negative x is taken in ones' complement, which is a little less. */
INLINE F32 exponential(F32 x, bool to_odd)
{
    F32 size = limited(magnitude(x), 0, 2 * BIAS);
    I32 whole = __builtin_convertvector(size, I32), negative = (I32)x >> 31;
    F32 rest = (size - __builtin_convertvector(whole, F32)) * power_of_two(POSITION_BITS);
    U32 position =
        (U32)(__builtin_convertvector(rest, I32) ^ negative) & ((1u << POSITION_BITS) - 1);
    Estimate estimate = exponential_estimate(position);
    if (to_odd) {
        /* To odd, with f32's digits, so that the rounding to f16 is the only one. */
        enum { DROPPED = (1 << (COARSE_BITS - FRACTION_BITS)) - 1 };
        U32 coarse = estimate.coarse + (U32)(estimate.fine >> FINE_BITS);
        estimate = (Estimate){(coarse & ~DROPPED) | (DROPPED + 1), (I32){0}};
    }
    F32 power = rounded(estimate, whole ^ negative);
    power = CHOOSE(x >= BIAS + 1, from_bits(INFINITE_BITS), power);
    return CHOOSE(is_nan(x), quieted(x), CHOOSE(size < 0x1p-24f, power_of_two(0), power));
}

/* Logarithms have this many bits of fraction until they are rounded down. */
enum { LOGARITHM_BITS = 35, BEND_BITS = 22 };

INLINE U64 wide_bend(Cubics c, U32 distance, unsigned half)
{
    U64 bend =
        (join_dwords(c.quadratic, splat(0), half) << BEND_BITS) -
        product_u32(join_dwords(c.cubic, c.cubic, half), join_dwords(distance, distance, half));
    return SHIFTED_TO_NEAREST(bend, BEND_BITS);
}

INLINE F64 wide_integers(I32 x, unsigned half)
{
    return __builtin_convertvector(compact(join_dwords((U32)x, (U32)x, half)), F64);
}

INLINE F32 far_logarithm(F32 x)
{
    enum { SEGMENTS = 32, BITS = 18, CONSTANT_BITS = 30 };
    const uint64_t dropped = low_bits(DBL_MANT_DIG - FLT_MANT_DIG);
    U32 offset = (U32)x % (1u << BITS), halves = ((U32)x >> (BITS - 1)) % (2 * SEGMENTS);
    Cubics c = cubics_at(logarithm_segments, CHOOSE(halves == 3, splat(SEGMENTS), halves / 2));
    U32 line = c.constant + cut_product(c.linear, offset, 16);
    U32 curve = rounded_product(
        low_dwords(wide_bend(c, 2 * offset + 1, 0), wide_bend(c, 2 * offset + 1, 1)),
        cut_product(offset, offset, 12));
    U64 results[2];
    for (unsigned half = 0; half < 2; half++) {
        F64 sum = wide_integers(exponent_of(x), half) +
                  wide_integers((I32)line, half) / (1 << CONSTANT_BITS) -
                  wide_integers((I32)curve, half) / (INT64_C(1) << LOGARITHM_BITS);
        results[half] = f32_from_f64((F64)(((U64)sum + ((U64)(sum < 0) & dropped)) & ~dropped));
    }
    return (F32)low_dwords(results[0], results[1]);
}

/* Close to 1, the terms keep four more bits for each four leading zeros of the distance. */
OUT_OF_LINE float near_logarithm(int32_t floats_above_one)
{
    bool below = floats_above_one < 0;
    int64_t distance = below ? -floats_above_one : floats_above_one;
    int width = 64 - __builtin_clzll((uint64_t)distance);
    const Cubic *c =
        below ? &below_one_segments[width > 17] : &above_one_segments[MAX_OF(width - 16, 0)];
    int extra = MAX_OF(18 - width, 0) / 4 * 4;
    int64_t line = (int64_t)c->linear * distance << extra >> 13;
    int64_t square = distance * distance << extra >> 12;
    int64_t bend = ((int64_t)c->quadratic << BEND_BITS) +
                   (int64_t)c->cubic * (below ? distance - 1 : -2 * distance - 1);
    bend = SHIFTED_TO_NEAREST(bend, BEND_BITS);
    int64_t size =
        below ? 2 * (line + (int64_t)divide_up((uint64_t)(bend * square), 1 << 26) - c->constant)
              : c->constant + 4 * line -
                    rounded_product(splat((uint32_t)bend), splat((uint32_t)square))[0];
    /* Either way the size is rounded up, and above 1 even an exact one goes to the next float. */
    int dropped = 64 - __builtin_clzll((uint64_t)size) - FLT_MANT_DIG;
    float digits = (float)(((size - below) >> dropped) + 1);
    return ldexpf(below ? -digits : digits, dropped - LOGARITHM_BITS - extra);
}

INLINE F32 logarithm(F32 x)
{
    F32 result = far_logarithm(x);
    I32 steps = (I32)((U32)x - POWER_BITS(0)), is_near = (x >= 1 - 0x1p-6f) & (x < 1 + 0x1p-5f);
    FOR_EACH_BIT(i, condition_bits((U32)is_near))
        result[i] = steps[i] ? near_logarithm(steps[i]) : 0;
    return invalid_if_negative(by_class(x, -from_bits(INFINITE_BITS), x, result), x);
}

/* FP16_OVFL saturates even the infinity of a pole. The narrowing that follows completes that. */
INLINE F32 for_f16(F32 result, F32 x, uint32_t mode)
{
    return mode & MODE_FP16_OVERFLOW ? CHOOSE(is_infinite(x), result, largest_if_infinite(result))
                                     : result;
}

#define FAMILY measured_f32_semantics
#define ROWS "sim/wave/lanes/measured_f32.def"
#include "sim/wave/lanes/rows.h"
