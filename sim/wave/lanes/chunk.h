/* A chunk is as many lanes as fill one host vector. Intrinsics stay here and in chunk_move.h. */
#ifndef SIM_WAVE_LANES_CHUNK_H
#define SIM_WAVE_LANES_CHUNK_H

#include "sim/wave/op.h"

#include <math.h>

#ifndef HOST
#define HOST baseline
#endif

#if defined(__AVX2__) && defined(__FMA__) && !defined(GCNSIM_PORTABLE)
#include <immintrin.h>
#define CHUNK_AVX2 1
#define CHUNK_BYTES 32
#else
#define CHUNK_AVX2 0
#define CHUNK_BYTES 16
#endif

#define OUT_OF_LINE static __attribute__((noinline, unused))
#define INLINE static inline __attribute__((always_inline, unused))

/* Unrolled and specialised handlers take minutes to compile with sanitizers. */
#if CHUNK_AVX2 && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define SPECIALISED 1
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define SPECIALISED 0
#define UNROLLED
#endif

#define FOR_CHUNKS(chunk) UNROLLED for (unsigned chunk = 0; chunk < CHUNKS; chunk++)

enum { CHUNK_LANES = CHUNK_BYTES / 4, CHUNKS = WAVE_LANES / CHUNK_LANES };

typedef uint32_t U32 __attribute__((vector_size(CHUNK_BYTES)));
typedef int32_t I32 __attribute__((vector_size(CHUNK_BYTES)));
typedef float F32 __attribute__((vector_size(CHUNK_BYTES)));
/* Half a chunk of lanes, widened. */
typedef uint64_t U64 __attribute__((vector_size(CHUNK_BYTES)));
typedef int64_t I64 __attribute__((vector_size(CHUNK_BYTES)));
typedef double F64 __attribute__((vector_size(CHUNK_BYTES)));
typedef int32_t HalfI32 __attribute__((vector_size(CHUNK_BYTES / 2)));
typedef float HalfF32 __attribute__((vector_size(CHUNK_BYTES / 2)));

/* Wide lanes are in whatever order the host interleaves fastest. */
#if CHUNK_AVX2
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
    return __builtin_shufflevector((I32)wide, (I32)wide, EVEN_DWORDS);
}

INLINE U64 spread(HalfI32 narrow)
{
#if CHUNK_AVX2
    return (U64)_mm256_cvtepu32_epi64((__m128i)narrow);
#else
    return (U64){(uint32_t)narrow[0], (uint32_t)narrow[1]};
#endif
}

INLINE F64 f64_from_f32(U64 wide)
{
#if CHUNK_AVX2
    return _mm256_cvtps_pd((__m128)compact(wide));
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
#if CHUNK_AVX2
    return (unsigned)_mm256_movemask_ps((__m256)condition);
#else
    U32 bits = (condition >> 31) << (U32){LANE_NUMBERS};
    return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

INLINE bool all_zero(U32 bits)
{
#if CHUNK_AVX2
    return _mm256_testz_si256((__m256i)bits, (__m256i)bits);
#else
    return !(((U64)bits)[0] | ((U64)bits)[1]);
#endif
}

#define ANY(condition) __builtin_expect(condition_bits((U32)(condition)) != 0, 0)

INLINE U32 mask_condition(uint64_t mask, unsigned chunk)
{
    unsigned first = chunk * CHUNK_LANES;
    U32 bits = splat(1) << (U32){LANE_NUMBERS} << first % 32;
    return (U32)((splat((uint32_t)(mask >> (first & 32))) & bits) == bits);
}

INLINE U32 blend_by_mask(uint64_t mask, unsigned chunk, U32 yes, U32 no)
{
#if CHUNK_AVX2 /* which looks only at the top bit */
    unsigned first = chunk * CHUNK_LANES;
    U32 to_top = 31 - first % 32 - (U32){LANE_NUMBERS};
    return blend(splat((uint32_t)(mask >> (first & 32))) << to_top, yes, no);
#else
    return blend(mask_condition(mask, chunk), yes, no);
#endif
}

#if CHUNK_AVX2
#define EXTREME(name, Type, relation, intrinsic)        \
    INLINE Type name(Type a, Type b)                    \
    {                                                   \
        return (Type)intrinsic((__m256i)a, (__m256i)b); \
    }
#else
#define EXTREME(name, Type, relation, intrinsic) \
    INLINE Type name(Type a, Type b)             \
    {                                            \
        return CHOOSE(a relation b, a, b);       \
    }
#endif
EXTREME(min_u32, U32, <, _mm256_min_epu32)
EXTREME(max_u32, U32, >, _mm256_max_epu32)
EXTREME(min_i32, I32, <, _mm256_min_epi32)
EXTREME(max_i32, I32, >, _mm256_max_epi32)

/* These two multiply the low dwords. */
INLINE U64 product_u32(U64 a, U64 b)
{
#if CHUNK_AVX2
    return (U64)_mm256_mul_epu32((__m256i)a, (__m256i)b);
#else
    return (a & UINT32_MAX) * (b & UINT32_MAX);
#endif
}

INLINE U64 product_i32(U64 a, U64 b)
{
#if CHUNK_AVX2
    return (U64)_mm256_mul_epi32((__m256i)a, (__m256i)b);
#else
    return (U64)(((I64)(a << 32) >> 32) * ((I64)(b << 32) >> 32));
#endif
}

#if CHUNK_AVX2
#define fma_f32 _mm256_fmadd_ps
#define fma_f64 _mm256_fmadd_pd
#define sqrt_f32 _mm256_sqrt_ps
#define sqrt_f64 _mm256_sqrt_pd
#else
INLINE F32 fma_f32(F32 x, F32 y, F32 z)
{
    for (unsigned i = 0; i < CHUNK_LANES; i++)
        x[i] = fmaf(x[i], y[i], z[i]);
    return x;
}

INLINE F64 fma_f64(F64 x, F64 y, F64 z)
{
    return (F64){fma(x[0], y[0], z[0]), fma(x[1], y[1], z[1])};
}

INLINE F32 sqrt_f32(F32 x)
{
    return (F32){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
}

INLINE F64 sqrt_f64(F64 x)
{
    return (F64){sqrt(x[0]), sqrt(x[1])};
}
#endif

#endif
