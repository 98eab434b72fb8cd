/* Between f32 and the bits of an f16. */
#ifndef SIM_WAVE_LANES_HALVES_H
#define SIM_WAVE_LANES_HALVES_H

#include "sim/wave/lanes/real.h"

enum {
    F16_SIGN = 0x8000,
    F16_INFINITY = 0x7c00,
    F16_SMALLEST_NORMAL = 0x400,
    F16_DROPPED_BITS = 13,
    F16_REBIAS = BIAS - 15,
    F16_KEEPS_OUTPUTS = 2 << MODE_DENORMAL_F64_SHIFT,
};

/* Neither is for a NaN. The second rounds as the host does. */
#if CHUNK_AVX512
INLINE F32 widened_f16(U32 half)
{
    return _mm512_cvtph_ps(_mm512_cvtepi32_epi16((__m512i)half));
}

INLINE U32 narrowed_f16(F32 x)
{
    return (U32)_mm512_cvtepu16_epi32(_mm512_cvtps_ph(x, _MM_FROUND_CUR_DIRECTION));
}
#elif CHUNK_AVX2 && defined(__F16C__)
INLINE F32 widened_f16(U32 half)
{
    __m256i both = (__m256i)half;
    return _mm256_cvtph_ps(
        _mm_packus_epi32(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1)));
}

INLINE U32 narrowed_f16(F32 x)
{
    return (U32)_mm256_cvtepu16_epi32(_mm256_cvtps_ph(x, _MM_FROUND_CUR_DIRECTION));
}
#else
INLINE F32 widened_f16(U32 half)
{
    I32 size = (I32)(half & (F16_SIGN - 1)), rebias = (I32)splat(F16_REBIAS << FRACTION_BITS);
    I32 normal = (size << F16_DROPPED_BITS) + rebias + ((size >= F16_INFINITY) & rebias);
    F32 value =
        CHOOSE(size < F16_SMALLEST_NORMAL, __builtin_convertvector(size, F32) * 0x1p-24f, normal);
    return with_sign(value, (F32)(half << 16));
}

INLINE U32 narrowed_f16(F32 x)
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
    return (U32)size | ((U32)x >> 16 & F16_SIGN);
}
#endif

#endif
