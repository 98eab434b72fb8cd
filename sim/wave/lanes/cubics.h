/*
 * The unit that approximates on gfx11 and gfx12. The top bits of its input choose a cubic, and the
 * other 24 are an offset into that segment. Each product is rounded or cut as the chips' results
 * show.
 */
#ifndef SIM_WAVE_LANES_CUBICS_H
#define SIM_WAVE_LANES_CUBICS_H

#include "sim/wave/lanes/chunk.h"
#include "sim/wave/lanes/cubic_segments.h"

enum { OFFSET_BITS = 24, COARSE_BITS = 28, FINE_BITS = 8 };

typedef struct {
    U32 constant, linear, quadratic, cubic;
} Cubics;

/* From 1 to 2: `coarse` has COARSE_BITS bits of fraction, and `fine`, which is added, FINE_BITS
 * more. */
typedef struct {
    U32 coarse;
    I32 fine;
} Estimate;

#if CHUNK_AVX512
/* A coefficient of 16 segments, which the compiler works out. */
INLINE __m512i column_of(const Cubic *segments, unsigned count, unsigned first, size_t offset)
{
#define AT(i) *(const int32_t *)((const char *)&segments[MIN_OF(first + i, count - 1)] + offset)
    return (__m512i)(I32){AT(0), AT(1), AT(2),  AT(3),  AT(4),  AT(5),  AT(6),  AT(7),
                          AT(8), AT(9), AT(10), AT(11), AT(12), AT(13), AT(14), AT(15)};
#undef AT
}

/* There are 64 segments at most. */
INLINE U32 coefficients_at(const Cubic *segments, unsigned count, U32 index, size_t offset)
{
    __m512i low = _mm512_permutex2var_epi32(column_of(segments, count, 0, offset), (__m512i)index,
                                            column_of(segments, count, 16, offset));
    if (count <= 32)
        return (U32)low;
    __m512i high = _mm512_permutex2var_epi32(column_of(segments, count, 32, offset), (__m512i)index,
                                             column_of(segments, count, 48, offset));
    return (U32)_mm512_mask_mov_epi32(
        low, _mm512_test_epi32_mask((__m512i)index, (__m512i)splat(32)), high);
}

#define COEFFICIENTS_AT(segments, index, name) \
    coefficients_at(segments, COUNT_OF(segments), index, offsetof(Cubic, name))
#define cubics_at(...)                                                                      \
    ((Cubics){COEFFICIENTS_AT(__VA_ARGS__, constant), COEFFICIENTS_AT(__VA_ARGS__, linear), \
              COEFFICIENTS_AT(__VA_ARGS__, quadratic), COEFFICIENTS_AT(__VA_ARGS__, cubic)})
#else
/* The cubic of lane i of each four. */
INLINE U64 cubics_of_lane(const Cubic *segments, U32 index, unsigned i)
{
    uint32_t __attribute__((vector_size(sizeof(Cubic)))) quads[CHUNK_LANES / 4];
    _Pragma("GCC unroll 4") FOR_QUADS(first)
        memcpy(&quads[first / 4], &segments[index[first + i]], sizeof(Cubic));
#if CHUNK_BYTES == 64
    return (U64)__builtin_shufflevector(
        __builtin_shufflevector(quads[0], quads[1], 0, 1, 2, 3, 4, 5, 6, 7),
        __builtin_shufflevector(quads[2], quads[3], 0, 1, 2, 3, 4, 5, 6, 7), LANE_NUMBERS);
#else
    return (U64)__builtin_shufflevector(quads[0], quads[COUNT_OF(quads) - 1], LANE_NUMBERS);
#endif
}

INLINE Cubics cubics_at(const Cubic *segments, U32 index)
{
    U64 rows[] = {cubics_of_lane(segments, index, 0), cubics_of_lane(segments, index, 1),
                  cubics_of_lane(segments, index, 2), cubics_of_lane(segments, index, 3)};
    U64 even[] = {(U64)low_dwords(rows[0], rows[1]), (U64)low_dwords(rows[2], rows[3])};
    U64 odd[] = {(U64)high_dwords(rows[0], rows[1]), (U64)high_dwords(rows[2], rows[3])};
    return (Cubics){low_dwords(even[0], even[1]), low_dwords(odd[0], odd[1]),
                    high_dwords(even[0], even[1]), high_dwords(odd[0], odd[1])};
}

#endif

INLINE U32 offset_in(U32 position)
{
    return position & ((1u << OFFSET_BITS) - 1);
}

/* To nearest even. */
#define SHIFTED_TO_NEAREST(x, count) \
    (((x) + ((1u << ((count)-1)) - 1) + ((x) >> (count)&1)) >> (count))

/* a * b / 2^23 of two 24-bit numbers, to the nearest integer that has at most 24 bits. */
INLINE U32 rounded_product(U32 a, U32 b)
{
    F32 x = __builtin_convertvector((I32)a, F32), y = __builtin_convertvector((I32)b, F32);
    F32 large = x * y, small = fma_f32(x, y, (F32){0} + 0x1p46f) - 0x1p46f;
    return (U32) __builtin_convertvector(CHOOSE(large < 0x1p46f, small, large) * 0x1p-23f, I32);
}

/* a * b / 2^count, rounded down, in two pieces that each fit in 32 bits. */
INLINE U32 cut_product(U32 a, U32 b, unsigned count)
{
    enum { LOW = 10 };
    return ((a >> LOW) * b + ((a & ((1u << LOW) - 1)) * b >> LOW)) >> (count - LOW);
}

/* The terms of the second and third order, for a reciprocal or a root. */
INLINE I32 curvature(U32 quadratic, U32 cubic, unsigned cubic_shift, U32 offset)
{
    U32 third = cubic * ((offset >> 4) + 1);
    return (I32)rounded_product(quadratic - SHIFTED_TO_NEAREST(third, cubic_shift),
                                cut_product(offset >> 7, offset >> 7, 10));
}

/* An f64 sees one more bit of each constant, which is 1 but in the segment with an exact end. */
INLINE U32 constant_of(Cubics cubics, bool wide, I32 is_exact)
{
    return cubics.constant * 8 + (wide ? (U32)~is_exact & 4 : splat(0));
}

/* 2 / x, where `position` is the top 29 bits of the fraction of x. */
INLINE Estimate reciprocal_estimate(U32 position, bool wide)
{
    U32 index = position >> OFFSET_BITS, offset = offset_in(position);
    Cubics c = cubics_at(reciprocal_segments, index);
    return (Estimate){constant_of(c, wide, index == 0) -
                          (rounded_product(c.linear * 8, offset) + 1) / 2,
                      curvature(c.quadratic << 8, c.cubic, 12, offset) * 4};
}

/* 2 / sqrt(x), with one more bit on top of those, which says that x is 2 or more. */
INLINE Estimate reciprocal_root_estimate(U32 position, bool wide)
{
    enum { SEGMENTS = 32, UNSEEN_IN_LAST_SEGMENT = 0x30 };
    U32 index = position >> OFFSET_BITS, offset = offset_in(position);
    U32 seen = offset & ~((U32)(index % SEGMENTS == SEGMENTS - 1) & UNSEEN_IN_LAST_SEGMENT);
    Cubics c = cubics_at(reciprocal_root_segments, index);
    return (Estimate){constant_of(c, wide, index % SEGMENTS == 0) -
                          (rounded_product(c.linear * 16, seen) + 3) / 4,
                      curvature(c.quadratic << 9, c.cubic, 11, offset) * 2};
}

/* sqrt(x), from the same bits but the last. */
INLINE Estimate root_estimate(U32 position, bool wide)
{
    enum { SEGMENTS = 16 };
    U32 index = position >> (OFFSET_BITS + 1), offset = offset_in(position >> 1);
    Cubics c = cubics_at(root_segments, index);
    return (Estimate){(1u << COARSE_BITS) + constant_of(c, wide, index % SEGMENTS == SEGMENTS - 1) +
                          rounded_product(c.linear * 4, offset) / 2,
                      curvature(c.quadratic << 8, c.cubic, 11, offset) * -2};
}

/* 2^x, where `position` is the 29 bits of a fraction x. */
INLINE Estimate exponential_estimate(U32 position)
{
    U32 offset = offset_in(position), top = offset >> 6;
    Cubics c = cubics_at(exponential_segments, position >> OFFSET_BITS);
    U32 bend = (c.quadratic << 7) + c.cubic * top;
    return (Estimate){c.constant + rounded_product(c.linear, offset) / 2,
                      (I32)rounded_product(SHIFTED_TO_NEAREST(bend, 7), cut_product(top, top, 12))};
}

#endif
