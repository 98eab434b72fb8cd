/* The ways in which matrix cores sum products, for one chunk of D. docs/matrix.md has the rules. */
#ifndef SIM_WAVE_LANES_MATRIX_SUMS_H
#define SIM_WAVE_LANES_MATRIX_SUMS_H

#define REAL_BITS 32
#include "isa/matrix.h"
#include "sim/wave/lanes/real.h"

enum { F64_BIAS = 1023, F64_FRACTION_BITS = 52 };

/* That of a zero, so far below any other that its products never set the alignment. */
enum { NO_EXPONENT = -2000 };

/*
 * The factors of one chunk of D. For SUM_ALIGNED a factor is value * 2^extra, with the value below
 * 2. For f64, `extra` is the high dword. Otherwise the value is all.
 */
typedef struct {
    U32 a_value[MATRIX_MOST_K], a_extra[MATRIX_MOST_K];
    const uint32_t *b_value, *b_extra;
    const uint16_t *b_position;
    unsigned count, step;
} Products;

INLINE F32 a_value(const Products *p, unsigned i)
{
    return (F32)p->a_value[i];
}

INLINE F32 b_value(const Products *p, unsigned i)
{
    return (F32) * (const U32 *)&p->b_value[p->b_position[i]];
}

INLINE U32 b_extra(const Products *p, unsigned i)
{
    return *(const U32 *)&p->b_extra[p->b_position[i]];
}

INLINE F32 f32_of_halves(const F64 halves[2])
{
    return (F32)low_dwords(f32_from_f64(halves[0]), f32_from_f64(halves[1]));
}

INLINE I32 is_finite(F32 x)
{
    return ((U32)x & INFINITE_BITS) != INFINITE_BITS;
}

/* f32 holds these sums exactly. */
INLINE U32 sum_integers(const Products *p, unsigned first, unsigned end, U32 c, bool saturates)
{
    F32 even = {0}, odd = {0};
    for (unsigned i = first; i < end; i += 2) {
        even += a_value(p, i) * b_value(p, i);
        odd += a_value(p, i + 1) * b_value(p, i + 1);
    }
    U32 products = (U32) __builtin_convertvector(even + odd, I32), sum = c + products;
    if (!saturates)
        return sum;
    return CHOOSE((I32)((sum ^ c) & (sum ^ products)) < 0, (c >> 31) + INT32_MAX, sum);
}

INLINE F32 sum_fused(const Products *p, F32 c)
{
    for (unsigned i = 0; i < p->count; i++)
        c = fma_f32(a_value(p, i), b_value(p, i), c);
    return c;
}

/* `c` is the low dwords and the high, and becomes the result. */
INLINE void sum_fused_f64(const Products *p, U32 c[2])
{
    U64 sums[2];
    for (unsigned half = 0; half < 2; half++) {
        F64 sum = (F64)join_dwords(c[0], c[1], half);
        for (unsigned i = 0; i < p->count; i++)
            sum = fma_f64((F64)join_dwords(p->a_value[i], p->a_extra[i], half),
                          (F64)join_dwords((U32)b_value(p, i), b_extra(p, i), half), sum);
        U64 nan = (U64){0} + (UINT64_MAX << (F64_FRACTION_BITS - 1));
        sums[half] = CHOOSE(sum != sum, nan, (U64)sum); // NOLINT(misc-redundant-expression)
    }
    c[0] = low_dwords(sums[0], sums[1]);
    c[1] = high_dwords(sums[0], sums[1]);
}

/* Pair by pair */

INLINE F32 flushed_pair(const Products *p, unsigned i)
{
    return flushed(flushed(a_value(p, i) * b_value(p, i) + 0) +
                   flushed(a_value(p, i + 1) * b_value(p, i + 1) + 0));
}

INLINE F32 sum_pairwise(const Products *p, F32 c)
{
    c = CHOOSE(is_tiny(c), (F32){0}, c);
    for (unsigned i = 0; i < p->count; i += p->step) {
        F32 group = flushed_pair(p, i);
        c = flushed(c + (p->step == 2 ? group : flushed(group + flushed_pair(p, i + 2))));
    }
    return c;
}

/* Exactly */

enum { MOST_EXACT_TERMS = 5 };

/* Adds `term` to `sum`, and returns what rounding lost. */
INLINE F64 add_with_error(F64 *sum, F64 term)
{
    F64 old = *sum, total = old + term, taken = total - old;
    *sum = total;
    return (old - (total - taken)) + (term - taken);
}

/* An inexact sum gets an odd last bit, so that rounding it on to f32 is as good as once. */
OUT_OF_LINE F64 sum_rounded_to_odd(F64 *terms, unsigned count)
{
    /* Make parts with the same sum, which grow in size and have no bits in common. */
    for (unsigned i = 1; i < count; i++)
        for (unsigned j = 0; j < i; j++)
            terms[j] = add_with_error(&terms[i], terms[j]);
    F64 sum = terms[count - 1], lost = {0};
    for (unsigned i = count - 1; i-- > 0;) {
        I64 exact = lost == 0;
        F64 error = add_with_error(&sum, (F64)((I64)terms[i] & exact));
        lost = CHOOSE(exact, error, lost);
    }
    I64 inexact = (lost < 0) | (lost > 0), too_large = inexact & (((I64)lost ^ (I64)sum) < 0);
    return (F64)(((I64)sum + too_large) | (inexact & 1));
}

INLINE F64 exact_step(const Products *p, unsigned first, F32 c, unsigned half)
{
    F64 terms[MOST_EXACT_TERMS], sum = f64_from_half_chunk(c, half);
    I64 inexact = {0};
    terms[p->step] = sum;
    for (unsigned i = 0; i < p->step; i++) {
        terms[i] = f64_from_half_chunk(a_value(p, first + i), half) *
                   f64_from_half_chunk(b_value(p, first + i), half);
        inexact |= add_with_error(&sum, terms[i]) != 0;
    }
    if (!ANY(inexact))
        return sum;
    return CHOOSE(inexact & (sum * 0 == 0), sum_rounded_to_odd(terms, p->step + 1), sum);
}

INLINE F32 sum_exactly(const Products *p, F32 c)
{
    for (unsigned i = 0; i < p->count; i += p->step)
        c = f32_of_halves((F64[]){exact_step(p, i, c, 0), exact_step(p, i, c, 1)});
    return c;
}

/* Aligned */

enum {
    PRODUCT_FRACTION = 24, /* bits kept below the largest exponent, of each product and of C */
    SUM_FRACTION = 32,     /* likewise of the products' sum, when C joins it */
    KEPT_FRACTION = 31,    /* of the total, before it is rounded to nearest */
    SPLIT_STEP = 16,       /* a step this long sums its even and its odd products apart */
    FARTHEST_C = 25,       /* and drops a C that is further below them than this */
};

/* It is `units` * 2^(`exponent` - PRODUCT_FRACTION). */
typedef struct {
    I32 units, exponent;
} Fixed;

INLINE I32 product_exponent(const Products *p, unsigned i)
{
    return (I32)(p->a_extra[i] + b_extra(p, i));
}

INLINE F32 powers_of_two(I32 exponent)
{
    return (F32)((U32)(exponent + BIAS) << FRACTION_BITS);
}

INLINE I32 shifted_down(I32 units, I32 count)
{
    return units >> min_i32(count, (I32)splat(31));
}

INLINE Fixed truncated_sum(const Products *p, unsigned first, unsigned end, unsigned stride)
{
    I32 top = product_exponent(p, first);
    for (unsigned i = first + stride; i < end; i += stride)
        top = max_i32(top, product_exponent(p, i));
    U32 units = {0};
    for (unsigned i = first; i < end; i += stride) {
        I32 exponent = max_i32(product_exponent(p, i) - (top - PRODUCT_FRACTION), (I32){0} - 2);
        units += (U32) __builtin_convertvector(
            a_value(p, i) * b_value(p, i) * powers_of_two(exponent), I32);
    }
    return (Fixed){(I32)units, top};
}

INLINE Fixed split_sum(const Products *p, unsigned first)
{
    Fixed even = truncated_sum(p, first, first + SPLIT_STEP, 2);
    Fixed odd = truncated_sum(p, first + 1, first + SPLIT_STEP, 2);
    I32 top = max_i32(even.exponent, odd.exponent);
    return (Fixed){(I32)((U32)shifted_down(even.units, top - even.exponent) +
                         (U32)shifted_down(odd.units, top - odd.exponent)),
                   top};
}

/* units * 2^exponent. The units go into the low bits of a power of two, which is then removed. */
INLINE F64 scaled_integer(I32 units, I32 exponent, unsigned half)
{
    U32 high = (U32)(exponent + (F64_BIAS + F64_FRACTION_BITS)) << (F64_FRACTION_BITS - 32);
    return (F64)join_dwords((U32)units ^ SIGN_BIT, high, half) -
           (F64)join_dwords(splat(SIGN_BIT), high, half);
}

INLINE F32 joined(Fixed sum, F32 c, bool drops_far_c)
{
    I32 field = biased_exponent(c), negative = (I32)c >> 31;
    I32 c_exponent = field - (field == 0) - BIAS, top = max_i32(sum.exponent, c_exponent);
    I32 digits = (I32)(((U32)c & (SMALLEST_NORMAL - 1)) | ((U32)(field != 0) & SMALLEST_NORMAL));
    I32 c_units = shifted_down(2 * ((digits ^ negative) - negative), top - c_exponent);
    if (drops_far_c)
        c_units &= top - c_exponent <= FARTHEST_C;

    /* A denormal total keeps its bits down to a fixed place. */
    I32 finest = max_i32(top - SUM_FRACTION, (I32){0} + (1 - BIAS - KEPT_FRACTION));
    I32 unit = sum.exponent - PRODUCT_FRACTION, kept_unit = max_i32(unit, finest);
    I32 units = shifted_down(sum.units, kept_unit - unit);

    const uint64_t dropped = low_bits(F64_FRACTION_BITS - KEPT_FRACTION);
    F64 totals[2];
    for (unsigned half = 0; half < 2; half++) {
        F64 total = scaled_integer(units, kept_unit, half) +
                    scaled_integer(c_units, top - PRODUCT_FRACTION, half);
        totals[half] = (F64)(((U64)total + ((U64)(total < 0) & dropped)) & ~dropped);
    }
    return f32_of_halves(totals);
}

/* The sum of just those products that f32 cannot hold, and so 0 if there are none. */
OUT_OF_LINE F32 infinite_products(const Products *p, unsigned first)
{
    F32 sum = {0};
    for (unsigned i = first; i < first + p->step; i++) {
        I32 exponent = min_i32(max_i32(product_exponent(p, i), (I32){0}), (I32)splat(2 * BIAS));
        F32 product = a_value(p, i) * b_value(p, i) * powers_of_two(exponent >> 1) *
                      powers_of_two(exponent - (exponent >> 1));
        sum += (F32)((I32)product & ~is_finite(product));
    }
    return sum;
}

INLINE F32 sum_aligned(const Products *p, F32 c, bool may_overflow)
{
    for (unsigned i = 0; i < p->count; i += p->step) {
        F32 infinite = (F32)((I32)c & ~is_finite(c));
        if (may_overflow)
            infinite += infinite_products(p, i);
        Fixed sum = p->step == SPLIT_STEP       ? split_sum(p, i)
                    : p->step == SPLIT_STEP / 2 ? truncated_sum(p, i, i + SPLIT_STEP / 2, 1)
                                                : truncated_sum(p, i, i + p->step, 1);
        c = CHOOSE(infinite == 0, joined(sum, c, p->step == SPLIT_STEP), infinite);
    }
    return c;
}

#endif
