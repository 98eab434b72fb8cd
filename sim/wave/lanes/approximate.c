/*
 * The f32 instructions that the hardware approximates. Ours are within 1 ulp, and use nothing but
 * IEEE arithmetic, so that every host gives the same bits.
 */
#define REAL_BITS 32
#include "sim/wave/lanes/real.h"

INLINE F32 reciprocal(F32 x)
{
    return flushed(1 / flushed(x));
}

INLINE F32 zero_if_infinite(F32 x)
{
    return CHOOSE(is_infinite(x), with_sign((F32){0}, x), x);
}

INLINE F32 through_f64(F64 function(F64), F32 x)
{
    F64 first = function(f64_from_half_chunk(x, 0)), second = function(f64_from_half_chunk(x, 1));
    return (F32)low_dwords(f32_from_f64(first), f32_from_f64(second));
}

/* The coefficients start with the highest power's. */
INLINE F64 polynomial(F64 x, const double *coefficients, unsigned count)
{
    F64 sum = (F64){0} + coefficients[0];
    _Pragma("GCC unroll 16") for (unsigned i = 1; i < count; i++) sum = sum * x + coefficients[i];
    return sum;
}

INLINE F64 wide_exp2(F64 x)
{
    static const double series[] = {1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24,
                                    1.0 / 6,     1.0 / 2,    1,         1};
    F64 shifted = x + 0x1.8p52; /* the nearest integer is now in the low bits */
    F64 power = polynomial((x - (shifted - 0x1.8p52)) * M_LN2, series, COUNT_OF(series));
    return (F64)((U64)power + ((U64)shifted << 52));
}

INLINE F32 exponential(F32 x)
{
    return CHOOSE(is_nan(x), quieted(x), flushed(through_f64(wide_exp2, limited(x, -200, 200))));
}

/* Stays finite for a finite x, so that FP16_OVFL can tell an overflow from a true infinity. */
INLINE F32 exponential_f16(F32 x)
{
    return exponential(CHOOSE((x > 64) & ~is_infinite(x), (F32){0} + 64, x));
}

/* For x near 1, as twice the inverse hyperbolic tangent of (x - 1) / (x + 1). */
INLINE F64 wide_log2_near_one(F64 x)
{
    static const double series[] = {1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1};
    F64 ratio = (x - 1) / (x + 1);
    return polynomial(ratio * ratio, series, COUNT_OF(series)) * ratio * (2 * M_LOG2E);
}

INLINE F64 wide_log2(F64 x)
{
    const uint64_t one = UINT64_C(0x3ff0000000000000), root_half = UINT64_C(0x3fe6a09e667f3bcd);
    U64 biased = ((U64)x + (one - root_half)) >> 52;
    F64 exponent = (F64)(biased | (U64)((F64){0} + 0x1p52)) - (0x1p52 + 1023);
    return exponent + wide_log2_near_one((F64)((U64)x - (biased << 52) + one));
}

INLINE F32 logarithm(F32 x)
{
    F32 infinity = from_bits(INFINITE_BITS);
    F32 result = CHOOSE(x == infinity, infinity, through_f64(wide_log2, x));
    return WITH_NANS(CHOOSE(is_tiny(x), -infinity, CHOOSE(x > 0, result, default_nan())), x);
}

/* Within a quarter turn of 0. */
INLINE F64 wide_sine(F64 turns)
{
    static const double series[] = {
        1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1};
    F64 angle = turns * (2 * M_PI);
    return polynomial(angle * angle, series, COUNT_OF(series)) * angle;
}

INLINE F64 wide_cosine(F64 turns)
{
    return wide_sine(0.25 - turns);
}

/* Within half a turn of 0. Before gfx9, more than 256 turns count as none. */
INLINE F32 reduced(F32 turns, bool has_reduced_range)
{
    F32 rest = CHOOSE(turns == 0, turns, turns - nearest_integer(turns));
    I32 outside = (magnitude(turns) > 256) & ~is_infinite(turns);
    return has_reduced_range ? CHOOSE(outside, (F32){0}, rest) : rest;
}

INLINE F32 sine(F32 turns)
{
    F32 size = magnitude(turns);
    return through_f64(wide_sine, with_sign(CHOOSE(size > 0.25f, 0.5f - size, size), turns));
}

INLINE F32 cosine(F32 turns)
{
    return through_f64(wide_cosine, magnitude(turns));
}

#define FAMILY approximate_semantics
#define ROWS "sim/wave/lanes/approximate.def"
#include "sim/wave/lanes/rows.h"
