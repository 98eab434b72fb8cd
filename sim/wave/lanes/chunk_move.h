/* Chunks to and from memory, which need not be aligned. None touches more bytes than it moves. */
#ifndef SIM_WAVE_LANES_CHUNK_MOVE_H
#define SIM_WAVE_LANES_CHUNK_MOVE_H

#include "sim/wave/lanes/chunk.h"

typedef uint32_t Quad __attribute__((vector_size(16)));
typedef uint8_t ChunkOfBytes __attribute__((vector_size(CHUNK_LANES)));
typedef uint16_t ChunkOfHalves __attribute__((vector_size(2 * CHUNK_LANES)));

/* Elements of 1, 2 or 4 bytes. */
INLINE U32 load_widened(const void *from, unsigned bytes)
{
    U32 chunk;
    if (bytes == 4) {
        typedef U32 __attribute__((aligned(1))) Unaligned;
        return *(const Unaligned *)from;
    }
#if CHUNK_AVX512
    chunk = (U32)(bytes == 1 ? _mm512_cvtepu8_epi32(_mm_loadu_si128(from))
                             : _mm512_cvtepu16_epi32(_mm256_loadu_si256(from)));
#elif CHUNK_AVX2
    chunk = (U32)(bytes == 1 ? _mm256_cvtepu8_epi32(_mm_loadu_si64(from))
                             : _mm256_cvtepu16_epi32(_mm_loadu_si128(from)));
#else
    for (unsigned i = 0; i < CHUNK_LANES; i++) {
        uint32_t value = 0;
        memcpy(&value, (const uint8_t *)from + i * bytes, bytes == 1 ? 1 : 2);
        chunk[i] = value;
    }
#endif
    return chunk;
}

INLINE void store_narrowed(void *to, U32 chunk, unsigned bytes)
{
    typedef U32 __attribute__((aligned(1))) Unaligned;
    ChunkOfHalves halves = __builtin_convertvector(chunk, ChunkOfHalves);
    ChunkOfBytes low_bytes = __builtin_convertvector(halves, ChunkOfBytes);
    if (bytes == 1)
        memcpy(to, &low_bytes, sizeof low_bytes);
    else if (bytes == 2)
        memcpy(to, &halves, sizeof halves);
    else
        *(Unaligned *)to = chunk;
}

/* 12 or 16 bytes. */
INLINE Quad load_quad(const uint8_t *from, unsigned bytes)
{
    typedef uint64_t Pair __attribute__((vector_size(16)));
    Quad quad;
    if (bytes == sizeof quad) {
        memcpy(&quad, from, sizeof quad);
        return quad;
    }
    uint64_t front;
    uint32_t third;
    memcpy(&front, from, sizeof front);
    memcpy(&third, from + sizeof front, sizeof third);
    quad = (Quad)(Pair){front, 0};
    quad[2] = third;
    return quad;
}

/* As join_dwords(), with pairs of dwords. */
INLINE U32 join_pairs(U64 a, U64 b, unsigned half)
{
#if CHUNK_BYTES == 64
    return (U32)(half ? __builtin_shufflevector(a, b, 1, 9, 3, 11, 5, 13, 7, 15)
                      : __builtin_shufflevector(a, b, 0, 8, 2, 10, 4, 12, 6, 14));
#elif CHUNK_BYTES == 32
    return (U32)(half ? __builtin_shufflevector(a, b, 1, 5, 3, 7)
                      : __builtin_shufflevector(a, b, 0, 4, 2, 6));
#else
    return (U32)(half ? __builtin_shufflevector(a, b, 1, 3) : __builtin_shufflevector(a, b, 0, 2));
#endif
}

#if CHUNK_BYTES < 64 /* wider ones have chunk_masked.h */

INLINE void load_where(U32 *chunk, const uint8_t *from, U32 condition)
{
#if CHUNK_AVX2
    *chunk =
        blend(condition, (U32)_mm256_maskload_ps((const void *)from, (__m256i)condition), *chunk);
#else
    FOR_EACH_BIT(i, condition_bits(condition))
        memcpy((uint32_t *)chunk + i, from + 4 * i, 4);
#endif
}

INLINE void store_where(const U32 *chunk, uint8_t *to, U32 condition)
{
    if (condition_bits(condition) == low_bits(CHUNK_LANES)) {
        store_narrowed(to, *chunk, 4);
        return;
    }
#if CHUNK_AVX2
    _mm256_maskstore_ps((void *)to, (__m256i)condition, (__m256)*chunk);
#else
    FOR_EACH_BIT(i, condition_bits(condition))
        memcpy(to + 4 * i, (const uint32_t *)chunk + i, 4);
#endif
}

/* A chunk has one quad or two. */
INLINE U32 load_quads(const uint8_t *first, const uint8_t *second UNUSED, unsigned bytes)
{
#if CHUNK_AVX2
    return (U32)_mm256_setr_m128i((__m128i)load_quad(first, bytes),
                                  (__m128i)load_quad(second, bytes));
#else
    return load_quad(first, bytes);
#endif
}

INLINE void store_quad(uint8_t *to, U32 chunk, unsigned index UNUSED, unsigned bytes)
{
#if CHUNK_AVX2
    Quad quad = (Quad)(index ? _mm256_extracti128_si256((__m256i)chunk, 1)
                             : _mm256_castsi256_si128((__m256i)chunk));
#else
    Quad quad = chunk;
#endif
    memcpy(to, &quad, bytes);
}

/* Between the order of lanes and that of the wide lanes of join_dwords(). */
INLINE U32 swap_middle(U32 chunk)
{
#if CHUNK_AVX2
    return (U32)__builtin_shufflevector((U64)chunk, (U64)chunk, 0, 2, 1, 3);
#else
    return chunk;
#endif
}

#endif
#endif
