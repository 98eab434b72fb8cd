/* What chunks of 16 lanes can do under a mask. `active` has a bit for each lane. */
#ifndef SIM_WAVE_LANES_CHUNK_MASKED_H
#define SIM_WAVE_LANES_CHUNK_MASKED_H

#include "sim/wave/lanes/chunk_move.h"

#if CHUNK_BYTES == 64

INLINE unsigned lanes_above(unsigned active, U32 value, U32 limit)
{
#if CHUNK_AVX512
    return _mm512_mask_cmpgt_epu32_mask((__mmask16)active, (__m512i)value, (__m512i)limit);
#else
    return active & condition_bits((U32)(value > limit));
#endif
}

INLINE unsigned lanes_with_bits(unsigned active, U32 value, uint32_t bits)
{
#if CHUNK_AVX512
    return _mm512_mask_test_epi32_mask((__mmask16)active, (__m512i)value, (__m512i)splat(bits));
#else
    return active & condition_bits((U32)((value & bits) != 0));
#endif
}

/* Zeros for the bytes that have no bit in `wanted`. */
INLINE U32 load_bytes_where(uint64_t wanted, const uint8_t *from)
{
#if CHUNK_AVX512
    return (U32)_mm512_maskz_loadu_epi8(wanted, from);
#else
    U32 chunk = {0};
    FOR_EACH_BIT(i, wanted)
        ((uint8_t *)&chunk)[i] = from[i];
    return chunk;
#endif
}

/* `count` is below 256. */
INLINE uint64_t first_bytes(unsigned count)
{
#if CHUNK_AVX512
    return _bzhi_u64(UINT64_MAX, count);
#else
    return low_bits(count);
#endif
}

/* Each of the low 8 bits, twice. */
INLINE unsigned twice_each(unsigned bits)
{
#if CHUNK_AVX512
    return _pdep_u32(bits, 0x5555) * 3;
#else
    unsigned doubled = 0;
    FOR_EACH_BIT(i, bits & UINT8_MAX)
        doubled |= 3u << 2 * i;
    return doubled;
#endif
}

/* From two chunks, by indices that wrap round. */
INLINE U32 pick_dwords(U32 front, U32 back, U32 index)
{
#if CHUNK_AVX512
    return (U32)_mm512_permutex2var_epi32((__m512i)front, (__m512i)index, (__m512i)back);
#else
    for (unsigned i = 0; i < CHUNK_LANES; i++)
        index[i] = (index[i] & CHUNK_LANES ? back : front)[index[i] % CHUNK_LANES];
    return index;
#endif
}

/* The lanes of one half of each chunk, in turn. */
INLINE U32 interleave(U32 even, U32 odd, unsigned half)
{
    U32 lane = lane_numbers(0);
    return pick_dwords(even, odd, lane / 2 + lane % 2 * CHUNK_LANES + half * CHUNK_LANES / 2);
}

INLINE U32 join_quads(const Quad quads[4])
{
#if CHUNK_AVX512
    __m512i chunk = _mm512_castsi128_si512((__m128i)quads[0]);
    chunk = _mm512_inserti32x4(chunk, (__m128i)quads[1], 1);
    chunk = _mm512_inserti32x4(chunk, (__m128i)quads[2], 2);
    return (U32)_mm512_inserti32x4(chunk, (__m128i)quads[3], 3);
#else
    return load_widened(quads, 4);
#endif
}

/* The host takes offsets as signed, so they count from this far past the base. */
#define OFFSET_BIAS UINT32_C(0x80000000)

INLINE U32 gather_dwords(unsigned active, uintptr_t base, U32 offsets)
{
#if CHUNK_AVX512
    return (U32)_mm512_mask_i32gather_epi32(_mm512_setzero_si512(), (__mmask16)active,
                                            (__m512i)(offsets ^ OFFSET_BIAS),
                                            (const void *)(base + OFFSET_BIAS), 1);
#else
    U32 chunk = {0};
    FOR_EACH_BIT(i, active)
        memcpy((uint32_t *)&chunk + i, (const void *)(base + offsets[i]), 4);
    return chunk;
#endif
}

/* In the order of the lanes. */
INLINE void scatter_dwords(unsigned active, uintptr_t base, U32 offsets, U32 chunk)
{
#if CHUNK_AVX512
    _mm512_mask_i32scatter_epi32((void *)(base + OFFSET_BIAS), (__mmask16)active,
                                 (__m512i)(offsets ^ OFFSET_BIAS), (__m512i)chunk, 1);
#else
    FOR_EACH_BIT(i, active)
        memcpy((void *)(base + offsets[i]), (const uint32_t *)&chunk + i, 4);
#endif
}

/* Elements of 1, 2 or 4 bytes. `to` is lane 0's address, active or not. */
INLINE void store_narrowed_where(unsigned active, uintptr_t to, U32 chunk, unsigned bytes)
{
#if CHUNK_AVX512
    if (bytes == 1)
        _mm_mask_storeu_epi8((void *)to, (__mmask16)active, _mm512_cvtepi32_epi8((__m512i)chunk));
    else if (bytes == 2)
        _mm256_mask_storeu_epi16((void *)to, (__mmask16)active,
                                 _mm512_cvtepi32_epi16((__m512i)chunk));
    else
        _mm512_mask_storeu_epi32((void *)to, (__mmask16)active, (__m512i)chunk);
#else
    FOR_EACH_BIT(i, active)
        memcpy((void *)(to + i * bytes), (const uint32_t *)&chunk + i, bytes);
#endif
}

/* Likewise, with a dword of each of two chunks for a lane. */
INLINE void store_pairs_where(unsigned active, uintptr_t to, U32 low, U32 high)
{
#if CHUNK_AVX512
    _mm512_mask_storeu_epi64((void *)to, (__mmask8)active, (__m512i)interleave(low, high, 0));
    _mm512_mask_storeu_epi64((void *)(to + CHUNK_BYTES), (__mmask8)(active >> CHUNK_LANES / 2),
                             (__m512i)interleave(low, high, 1));
#else
    FOR_EACH_BIT(i, active)
        memcpy((void *)(to + 8 * i), (uint32_t[]){low[i], high[i]}, 8);
#endif
}

#endif
#endif
