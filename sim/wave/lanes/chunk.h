/* A chunk is as many lanes as fill one host vector. Intrinsics stay here and in chunk_move.h. */
#ifndef SIM_WAVE_LANES_CHUNK_H
#define SIM_WAVE_LANES_CHUNK_H

#include "sim/wave/op.h"

#include <math.h>

#ifndef HOST
#define HOST baseline
#endif

#if defined(__AVX2__) && defined(__FMA__) && !defined(GCNSIM_PORTABLE) && \
    !defined(GCNSIM_GENERIC_AVX512)
#include <immintrin.h>
#define CHUNK_INTRINSICS 1
#else
#define CHUNK_INTRINSICS 0 /* the compiler's vector types, at any width */
#endif
#ifndef CHUNK_BYTES /* which the Makefile sets for avx512 */
#define CHUNK_BYTES (CHUNK_INTRINSICS ? 32 : 16)
#endif
#define CHUNK_AVX2 (CHUNK_INTRINSICS && CHUNK_BYTES == 32)
#define CHUNK_AVX512 (CHUNK_INTRINSICS && CHUNK_BYTES == 64)

/* An intrinsic that both have: X86(min_epu32) is _mm256_min_epu32 or _mm512_min_epu32. */
#if CHUNK_AVX512
#define X86(name) _mm512_##name
typedef __m512i HostIntegers;
#elif CHUNK_AVX2
#define X86(name) _mm256_##name
typedef __m256i HostIntegers;
#endif

#define OUT_OF_LINE static __attribute__((noinline, unused))
#define INLINE static inline __attribute__((always_inline, unused))

/* Unrolled and specialised handlers take minutes to compile with sanitizers. */
#if CHUNK_INTRINSICS && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define SPECIALISED 1
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define SPECIALISED 0
#define UNROLLED
#endif

#define FOR_CHUNKS(chunk) UNROLLED for (unsigned chunk = 0; chunk < CHUNKS; chunk++)
/* The first lane of each four in a chunk. */
#define FOR_QUADS(lane) for (unsigned lane = 0; lane < CHUNK_LANES; lane += 4)

enum { CHUNK_LANES = CHUNK_BYTES / 4, CHUNKS = WAVE_LANES / CHUNK_LANES };

typedef uint32_t U32 __attribute__((vector_size(CHUNK_BYTES)));
typedef int32_t I32 __attribute__((vector_size(CHUNK_BYTES)));
typedef float F32 __attribute__((vector_size(CHUNK_BYTES)));
/* Half a chunk of lanes, widened. */
typedef uint64_t U64 __attribute__((vector_size(CHUNK_BYTES)));
typedef int64_t I64 __attribute__((vector_size(CHUNK_BYTES)));
typedef double F64 __attribute__((vector_size(CHUNK_BYTES)));
typedef int32_t HalfI32 __attribute__((vector_size(CHUNK_BYTES / 2)));
typedef uint32_t HalfU32 __attribute__((vector_size(CHUNK_BYTES / 2)));
typedef float HalfF32 __attribute__((vector_size(CHUNK_BYTES / 2)));

/* Wide lanes are in whatever order the host interleaves fastest. */
#if CHUNK_BYTES == 64
#define LANE_NUMBERS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define FIRST_PAIRS 0, 16, 1, 17, 4, 20, 5, 21, 8, 24, 9, 25, 12, 28, 13, 29
#define SECOND_PAIRS 2, 18, 3, 19, 6, 22, 7, 23, 10, 26, 11, 27, 14, 30, 15, 31
#define LOW_DWORDS 0, 2, 16, 18, 4, 6, 20, 22, 8, 10, 24, 26, 12, 14, 28, 30
#define HIGH_DWORDS 1, 3, 17, 19, 5, 7, 21, 23, 9, 11, 25, 27, 13, 15, 29, 31
#define EVEN_DWORDS 0, 2, 4, 6, 8, 10, 12, 14
#elif CHUNK_BYTES == 32
#define LANE_NUMBERS 0, 1, 2, 3, 4, 5, 6, 7
#define FIRST_PAIRS 0, 8, 1, 9, 4, 12, 5, 13
#define SECOND_PAIRS 2, 10, 3, 11, 6, 14, 7, 15
#define LOW_DWORDS 0, 2, 8, 10, 4, 6, 12, 14
#define HIGH_DWORDS 1, 3, 9, 11, 5, 7, 13, 15
#define EVEN_DWORDS 0, 2, 4, 6
#else
#define LANE_NUMBERS 0, 1, 2, 3
#define FIRST_PAIRS 0, 4, 1, 5
#define SECOND_PAIRS 2, 6, 3, 7
#define LOW_DWORDS 0, 2, 4, 6
#define HIGH_DWORDS 1, 3, 5, 7
#define EVEN_DWORDS 0, 2
#endif

INLINE U32 splat(uint32_t value)
{
    return (U32){0} + value;
}

INLINE U32 *chunks_at(Wave *wave, uint32_t at)
{
    return (U32 *)vreg_at(wave, at);
}

INLINE U32 lane_numbers(unsigned chunk)
{
    return (U32){LANE_NUMBERS} + chunk * CHUNK_LANES;
}

INLINE U64 join_dwords(U32 low, U32 high, unsigned half)
{
    return half ? (U64)__builtin_shufflevector(low, high, SECOND_PAIRS)
                : (U64)__builtin_shufflevector(low, high, FIRST_PAIRS);
}

INLINE U32 low_dwords(U64 first, U64 second)
{
    return (U32)__builtin_shufflevector((F32)first, (F32)second, LOW_DWORDS);
}

INLINE U32 high_dwords(U64 first, U64 second)
{
    return (U32)__builtin_shufflevector((F32)first, (F32)second, HIGH_DWORDS);
}

/* Between 32-bit values in wide lanes and half a vector of them. */
INLINE HalfI32 compact(U64 wide)
{
#if CHUNK_AVX512
    return (HalfI32)_mm512_cvtepi64_epi32((__m512i)wide);
#else
    return __builtin_shufflevector((I32)wide, (I32)wide, EVEN_DWORDS);
#endif
}

INLINE U64 spread(HalfI32 narrow)
{
#if CHUNK_AVX512
    return (U64)_mm512_cvtepu32_epi64((__m256i)narrow);
#elif CHUNK_AVX2
    return (U64)_mm256_cvtepu32_epi64((__m128i)narrow);
#else
    return __builtin_convertvector((HalfU32)narrow, U64);
#endif
}

INLINE F64 f64_from_f32(U64 wide)
{
#if CHUNK_INTRINSICS
    return X86(cvtps_pd)((HalfF32)compact(wide));
#else
    return __builtin_convertvector((HalfF32)compact(wide), F64);
#endif
}

/* Half of a chunk's lanes, in the order of join_dwords(). */
INLINE F64 f64_from_half_chunk(F32 x, unsigned half)
{
    return f64_from_f32(join_dwords((U32)x, (U32)x, half));
}

INLINE U64 f32_from_f64(F64 value)
{
    return spread((HalfI32) __builtin_convertvector(value, HalfF32));
}

/* Conditions are all ones or all zeros in each lane, as comparisons give them. */

INLINE U32 blend(U32 condition, U32 yes, U32 no)
{
#if CHUNK_AVX2
    return (U32)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)condition);
#else
    return (yes & condition) | (no & ~condition);
#endif
}

#define CHOOSE(condition, yes, no) ((__typeof__(yes))blend((U32)(condition), (U32)(yes), (U32)(no)))

/* The top bit of each lane. */
INLINE unsigned condition_bits(U32 condition)
{
#if CHUNK_AVX512
    return _mm512_movepi32_mask((__m512i)condition);
#elif CHUNK_AVX2
    return (unsigned)_mm256_movemask_ps((__m256)condition);
#else
    U32 each = (condition >> 31) << (U32){LANE_NUMBERS};
    unsigned bits = 0;
    FOR_QUADS(i)
        bits |= each[i] | each[i + 1] | each[i + 2] | each[i + 3];
    return bits;
#endif
}

INLINE bool all_zero(U32 bits)
{
#if CHUNK_AVX512
    return !_mm512_test_epi32_mask((__m512i)bits, (__m512i)bits);
#elif CHUNK_AVX2
    return _mm256_testz_si256((__m256i)bits, (__m256i)bits);
#else
    uint64_t any = 0;
    FOR_QUADS(i)
        any |= ((U64)bits)[i / 2] | ((U64)bits)[i / 2 + 1];
    return !any;
#endif
}

#define ANY(condition) __builtin_expect(condition_bits((U32)(condition)) != 0, 0)

INLINE U32 mask_condition(uint64_t mask, unsigned chunk)
{
    unsigned first = chunk * CHUNK_LANES;
#if CHUNK_AVX512
    return (U32)_mm512_movm_epi32((__mmask16)(mask >> first));
#else
    U32 bits = splat(1) << (U32){LANE_NUMBERS} << first % 32;
    return (U32)((splat((uint32_t)(mask >> (first & 32))) & bits) == bits);
#endif
}

/* Whether `exec` is all of a wave64 or all of a wave32. */
INLINE bool has_whole_halves(uint64_t exec)
{
    return exec == UINT64_MAX || exec == UINT32_MAX;
}

INLINE U32 blend_by_mask(uint64_t mask, unsigned chunk, U32 yes, U32 no)
{
#if CHUNK_AVX512
    return (U32)_mm512_mask_mov_epi32((__m512i)no, (__mmask16)(mask >> chunk * CHUNK_LANES),
                                      (__m512i)yes);
#elif CHUNK_AVX2 /* which looks only at the top bit */
    unsigned first = chunk * CHUNK_LANES;
    U32 to_top = 31 - first % 32 - (U32){LANE_NUMBERS};
    return blend(splat((uint32_t)(mask >> (first & 32))) << to_top, yes, no);
#else
    return blend(mask_condition(mask, chunk), yes, no);
#endif
}

#if CHUNK_INTRINSICS
#define EXTREME(name, Type, relation, intrinsic)                       \
    INLINE Type name(Type a, Type b)                                   \
    {                                                                  \
        return (Type)X86(intrinsic)((HostIntegers)a, (HostIntegers)b); \
    }
#else
#define EXTREME(name, Type, relation, intrinsic) \
    INLINE Type name(Type a, Type b)             \
    {                                            \
        return CHOOSE(a relation b, a, b);       \
    }
#endif
EXTREME(min_u32, U32, <, min_epu32)
EXTREME(max_u32, U32, >, max_epu32)
EXTREME(min_i32, I32, <, min_epi32)
EXTREME(max_i32, I32, >, max_epi32)

/* These two multiply the low dwords. */
INLINE U64 product_u32(U64 a, U64 b)
{
#if CHUNK_INTRINSICS
    return (U64)X86(mul_epu32)((HostIntegers)a, (HostIntegers)b);
#else
    return (a & UINT32_MAX) * (b & UINT32_MAX);
#endif
}

INLINE U64 product_i32(U64 a, U64 b)
{
#if CHUNK_INTRINSICS
    return (U64)X86(mul_epi32)((HostIntegers)a, (HostIntegers)b);
#else
    return (U64)(((I64)(a << 32) >> 32) * ((I64)(b << 32) >> 32));
#endif
}

#if CHUNK_INTRINSICS
#define fma_f32 X86(fmadd_ps)
#define fma_f64 X86(fmadd_pd)
#define sqrt_f32 X86(sqrt_ps)
#define sqrt_f64 X86(sqrt_pd)
#else
#define LANE_BY_LANE(Type, name, parameters, value)                                          \
    INLINE Type name parameters                                                              \
    {                                                                                        \
        _Pragma("GCC unroll 4") for (unsigned i = 0; i < sizeof x / sizeof x[0]; i++) x[i] = \
            value;                                                                           \
        return x;                                                                            \
    }
LANE_BY_LANE(F32, fma_f32, (F32 x, F32 y, F32 z), fmaf(x[i], y[i], z[i]))
LANE_BY_LANE(F64, fma_f64, (F64 x, F64 y, F64 z), fma(x[i], y[i], z[i]))
LANE_BY_LANE(F32, sqrt_f32, (F32 x), sqrtf(x[i]))
LANE_BY_LANE(F64, sqrt_f64, (F64 x), sqrt(x[i]))
#endif

#endif
