/* Conversions between f32, f16 and integers, and what converts as it computes. */
#define REAL_BITS 32
#include "sim/wave/lanes/real.h"

enum {
    F16_SIGN = 0x8000,
    F16_INFINITY = 0x7c00,
    F16_SMALLEST_NORMAL = 0x400,
    F16_DROPPED_BITS = 13,
    F16_REBIAS = BIAS - 15,
    F16_KEEPS_OUTPUTS = 2 << MODE_DENORMAL_F64_SHIFT,
};

INLINE F32 from_signed(I32 a)
{
    return __builtin_convertvector(a, F32);
}

INLINE F32 from_unsigned(U32 a)
{
    return from_signed((I32)(a >> 16)) * 0x1p16f + from_signed((I32)(a & 0xffff));
}

INLINE I32 to_signed(F32 x)
{
    I32 inside = __builtin_convertvector(limited(x, -0x1p31f, 0x1.fffffep30f), I32);
    return inside | (I32)((U32)(x >= 0x1p31f) >> 1);
}

/* A NaN counts as the infinity of its sign. */
INLINE I32 to_signed_or_extreme(F32 whole, F32 source)
{
    return CHOOSE(is_nan(source), ((I32)source >> 31) ^ INT32_MAX, to_signed(whole));
}

INLINE U32 to_unsigned(F32 x)
{
    I32 high = x >= 0x1p31f;
    F32 rest = limited(CHOOSE(high, x - 0x1p31f, x), 0, 0x1.fffffep30f);
    return (U32) __builtin_convertvector(rest, I32) | (U32)high << 31 | (U32)(x >= 0x1p32f);
}

/* Halves round up. Adding a half first would round. */
INLINE F32 rounded_half_up(F32 x)
{
    F32 down = rounded_down(x);
    return CHOOSE(x - down >= 0.5f, down + 1, down);
}

INLINE U32 flushed_f16(U32 half)
{
    return CHOOSE((half & F16_INFINITY) == 0, half & F16_SIGN, half);
}

/* Exact, and a signalling NaN stays one. */
INLINE F32 from_f16(U32 half, bool flush)
{
    half = flush ? flushed_f16(half) : half;
    I32 size = (I32)(half & (F16_SIGN - 1)), rebias = (I32)splat(F16_REBIAS << FRACTION_BITS);
    I32 normal = (size << F16_DROPPED_BITS) + rebias + ((size >= F16_INFINITY) & rebias);
    F32 value = CHOOSE(size < F16_SMALLEST_NORMAL, from_signed(size) * 0x1p-24f, normal);
    return with_sign(value, (F32)(half << 16));
}

/* Rounds as the host does. A NaN keeps the top of its payload. */
INLINE U32 to_f16(F32 x, uint32_t mode)
{
    /* Adding this leaves just the bits that fit. */
    I32 exponent =
        min_i32(max_i32(biased_exponent(x), (I32)splat(BIAS - 14)), (I32)splat(BIAS + 16));
    F32 grid = with_sign((F32)((exponent + F16_DROPPED_BITS) << FRACTION_BITS), x);
    F32 rounded = x + grid - grid;
    /* This overflows just where f16 does, to infinity or the largest value as the mode says. */
    I32 top = (I32)magnitude(rounded * power_of_two(F16_REBIAS));
    I32 size = (top >> F16_DROPPED_BITS) - (2 * F16_REBIAS << (FRACTION_BITS - F16_DROPPED_BITS));
    I32 small = magnitude(rounded) < 0x1p-14f;
    F32 units = (F32)((I32)magnitude(rounded) & small) * 0x1p24f;
    size = CHOOSE(small, __builtin_convertvector(units, I32), size);
    if (mode & MODE_FP16_OVERFLOW)
        size += (size == F16_INFINITY) & ~is_infinite(x);
    size = CHOOSE(is_nan(x), ((I32)x >> F16_DROPPED_BITS & (F16_SIGN - 1)), size);
    U32 half = (U32)size | ((U32)x >> 16 & F16_SIGN);
    return mode & F16_KEEPS_OUTPUTS ? half : flushed_f16(half);
}

/* To nearest. A NaN keeps the top of its payload. */
INLINE U32 to_bf16(F32 x, uint32_t mode)
{
    U32 bits = (U32)x, rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    if (mode & MODE_FP16_OVERFLOW)
        rounded += (U32)(is_infinite((F32)(rounded << 16)) & ~is_infinite(x));
    return CHOOSE(is_nan(x), (U32)quieted(x) >> 16, rounded);
}

/* x * y + high_x * high_y + z, in f64, where the products are exact. */
INLINE F32 dot2(F32 x, F32 y, F32 high_x, F32 high_y, F32 z)
{
    U64 sums[2];
    for (unsigned half = 0; half < 2; half++)
        sums[half] =
            f32_from_f64(f64_from_half_chunk(x, half) * f64_from_half_chunk(y, half) +
                         f64_from_half_chunk(high_x, half) * f64_from_half_chunk(high_y, half) +
                         f64_from_half_chunk(flushed(z), half));
    F32 low = WITH_NANS(x * y, x, y), high = WITH_NANS(high_x * high_y, high_x, high_y);
    return WITH_NANS(flushed((F32)low_dwords(sums[0], sums[1])), low, high, z);
}

INLINE F32 dot_f16(U32 a, U32 b, F32 z, bool flush)
{
    return dot2(from_f16(a & 0xffff, flush), from_f16(b & 0xffff, flush), from_f16(a >> 16, flush),
                from_f16(b >> 16, flush), z);
}

INLINE F32 dot_bf16(U32 a, U32 b, F32 z)
{
    return dot2(flushed((F32)(a << 16)), flushed((F32)(b << 16)), flushed((F32)(a & 0xffff0000)),
                flushed((F32)(b & 0xffff0000)), z);
}

#define FAMILY convert_semantics
#define ROWS "sim/wave/lanes/convert.def"
#include "sim/wave/lanes/rows.h"
