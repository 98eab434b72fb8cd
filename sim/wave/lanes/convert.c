/* Conversions between f32, f16 and integers, and what converts as it computes. */
#define REAL_BITS 32
#include "sim/wave/lanes/halves.h"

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
    F32 value = widened_f16(flush ? flushed_f16(half) : half);
    if (!ANY(is_nan(value)))
        return value;
    U32 nan = INFINITE_BITS | (half & (F16_SIGN - 1)) << F16_DROPPED_BITS;
    return CHOOSE(is_nan(value), with_sign((F32)nan, (F32)(half << 16)), value);
}

/* Rounds as the host does. A NaN keeps the top of its payload. */
INLINE U32 to_f16(F32 x, uint32_t mode)
{
    U32 half = narrowed_f16(x);
    if (mode & MODE_FP16_OVERFLOW)
        half += (U32)(((half & ~F16_SIGN) == F16_INFINITY) & ~is_infinite(x));
    if (ANY(is_nan(x)))
        half =
            CHOOSE(is_nan(x),
                   ((U32)x >> F16_DROPPED_BITS & (F16_SIGN - 1)) | ((U32)x >> 16 & F16_SIGN), half);
    return mode & F16_KEEPS_OUTPUTS ? half : flushed_f16(half);
}

/*
 * x * y + z, where the product is exact. An inexact sum gets an odd last bit, so that rounding it
 * on to f16 is as good as once. Taking the larger term from the sum is exact in any rounding mode.
 */
INLINE F32 fma_to_odd(F32 x, F32 y, F32 z)
{
    F32 product = x * y, sum = product + z;
    I32 product_leads = magnitude(product) > magnitude(z);
    F32 error = CHOOSE(product_leads, z, product) - (sum - CHOOSE(product_leads, product, z));
    I32 inexact = magnitude(error) > 0, is_too_large = inexact & (((I32)error ^ (I32)sum) < 0);
    return (F32)CHOOSE(inexact, ((I32)sum + is_too_large) | 1, sum);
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
