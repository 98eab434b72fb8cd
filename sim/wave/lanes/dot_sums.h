/* One step of a dot product or a WMMA of floats on gfx11 and gfx12; see docs/arithmetic.md. */
#ifndef SIM_WAVE_LANES_DOT_SUMS_H
#define SIM_WAVE_LANES_DOT_SUMS_H

#include "sim/wave/lanes/element.h"
#include "sim/wave/lanes/matrix_sums.h"

enum {
    MOST_STEP_TERMS = 8,
    C_FRACTION =
        26, /* bits that are kept below the top of C, where products keep PRODUCT_FRACTION */
    F16_FRACTION_BITS = 10,
    F16_LEAST_EXPONENT = -14,
};

/* A factor or a product: value * 2^exponent, where the exponent is that of the encodings. */
typedef struct {
    F32 value;
    I32 exponent;
} Term;

typedef struct {
    Summation summation; /* SUM_TRUNCATED or SUM_FLOORED */
    unsigned count;      /* of products */
    unsigned group;      /* so many are summed before they meet the rest */
    Element result;      /* which is always held as an f32 */
    bool saturates;      /* an f16 that overflows */
} DotStep;

INLINE Term factor_term(U32 bits, const ElementFormat *format, bool flushes)
{
    FloatParts x = float_parts(bits, format);
    if (flushes)
        x.digits &= x.digits >> format->fraction_bits != 0;
    F32 size = __builtin_convertvector(x.digits, F32) * power_of_two(-format->fraction_bits);
    size = CHOOSE(x.is_infinite, from_bits(INFINITE_BITS), size);
    return (Term){(F32)((U32)size | (U32)x.is_nan | x.sign),
                  CHOOSE(x.digits == 0, (I32){0} + NO_EXPONENT, x.exponent)};
}

INLINE Term product_term(Term a, Term b)
{
    return (Term){a.value * b.value, a.exponent + b.exponent};
}

/* In units of 2^unit. What is far less than one of those stays so, and keeps its sign. */
INLINE F32 in_units(Term term, I32 unit)
{
    return term.value * powers_of_two(max_i32(term.exponent - unit, (I32){0} - 2));
}

INLINE I32 unit_of_products(const Term *products, unsigned count)
{
    I32 top = products[0].exponent;
    UNROLLED for (unsigned i = 1; i < count; i++) top = max_i32(top, products[i].exponent);
    return top - PRODUCT_FRACTION;
}

/* With C_FRACTION bits of fraction. */
INLINE I32 digits_of(F32 c)
{
    return (I32)(((U32)c & (SMALLEST_NORMAL - 1)) | ((U32)~is_tiny(c) & SMALLEST_NORMAL))
           << (C_FRACTION - FRACTION_BITS);
}

INLINE I32 negated_where(I32 negative, I32 x)
{
    return (I32)((U32)(x ^ negative) - (U32)negative);
}

/* It is `units` * 2^`unit`. */
typedef struct {
    I32 units, unit;
} Total;

/* A product whose sign is not C's is added in ones' complement, even if it is zero. */
INLINE Total truncated_total(const DotStep *step, const Term *products, F32 c)
{
    I32 negative = (I32)c >> 31, exponent = biased_exponent(c) - BIAS;
    I32 top = step->result == ELEMENT_F16 ? max_i32(exponent, (I32){0} + F16_LEAST_EXPONENT)
                                          : CHOOSE(is_tiny(c), (I32){0} + NO_EXPONENT, exponent);
    I32 unit = max_i32(unit_of_products(products, 2), top - C_FRACTION);
    I32 shift = CHOOSE(is_tiny(c), (I32){0} + 31, unit + C_FRACTION - exponent);
    U32 units = (U32)shifted_down(digits_of(c), shift);
    UNROLLED for (unsigned i = 0; i < 2; i++)
    {
        I32 term = (I32)((U32)in_units(products[i], unit) ^ ((U32)c & SIGN_BIT));
        units += (U32) __builtin_convertvector((F32)term, I32) + (U32)(term >> 31);
    }
    return (Total){negated_where(negative, (I32)units), unit};
}

INLINE U32 floored(F32 x)
{
    I32 whole = __builtin_convertvector(x, I32);
    return (U32)whole + (U32)(__builtin_convertvector(whole, F32) > x);
}

/* Everything is rounded down, but for a C that keeps no bit above the finest unit that C can have.
 */
INLINE Total floored_total(const DotStep *step, const Term *products, F32 c)
{
    I32 least = (I32){0} + (step->result == ELEMENT_F16 ? F16_LEAST_EXPONENT : 1 - BIAS);
    I32 exponent = biased_exponent(c) - is_tiny(c) - BIAS;
    I32 unit =
        max_i32(unit_of_products(products, step->count), max_i32(exponent, least) - C_FRACTION);
    I32 shift = unit + C_FRACTION - exponent;
    I32 is_lost = (shifted_down(digits_of(c), shift) == 0) & (unit > least);
    U32 units = (U32)(shifted_down(negated_where((I32)c >> 31, digits_of(c)), shift) & ~is_lost);
    UNROLLED for (unsigned first = 0; first < step->count; first += step->group)
    {
        I32 own_unit = unit_of_products(products + first, step->group);
        U32 sum = {0};
        UNROLLED for (unsigned i = 0; i < step->group; i++) sum +=
            floored(in_units(products[first + i], own_unit));
        units += (U32)shifted_down((I32)sum, unit - own_unit);
    }
    return (Total){(I32)units, unit};
}

/* To nearest, with the digits of an f16. */
INLINE I32 with_f16_digits(Total total)
{
    I32 negative = total.units >> 31, size = negated_where(negative, total.units);
    I32 top = biased_exponent(__builtin_convertvector(size, F32)) - BIAS;
    I32 dropped = max_i32(top, F16_LEAST_EXPONENT - total.unit) - F16_FRACTION_BITS;
    U32 last = splat(1) << (U32)max_i32(dropped, (I32){0});
    U32 is_odd = (U32)(((U32)size & last) != 0), bias = CHOOSE(is_odd, last, last - 1) / 2;
    return negated_where(negative, (I32)(((U32)size + bias) & -last));
}

/* A zero is positive. gfx11 flushes after rounding. A bf16 is the top of the f32. */
INLINE F32 rounded_total(const DotStep *step, Total total)
{
    if (step->result == ELEMENT_F16)
        total.units = with_f16_digits(total);
    F32 units = __builtin_convertvector(total.units, F32);
    I32 field = biased_exponent(units) + total.unit, is_denormal = (field < 1) & (total.units != 0);
    F32 result = (F32)(((U32)units + ((U32)total.unit << FRACTION_BITS)) &
                       (U32)((field > 0) & (total.units != 0)));
    if (step->summation == SUM_FLOORED && ANY(is_denormal)) {
        F64 exact[] = {scaled_integer(total.units, total.unit, 0),
                       scaled_integer(total.units, total.unit, 1)};
        result = CHOOSE(is_denormal, f32_of_halves(exact) + 0, result);
    }
    F32 too_large = step->saturates && step->result == ELEMENT_F16 ? (F32){0} + 0x1.ffcp15f
                                                                   : from_bits(INFINITE_BITS);
    int largest_field = step->result == ELEMENT_F16 ? BIAS + 1 - F16_LEAST_EXPONENT : 2 * BIAS;
    result =
        CHOOSE((field > largest_field) & (total.units != 0), with_sign(too_large, units), result);
    return step->result == ELEMENT_BF16 ? (F32)((U32)result & 0xffff0000) : result;
}

/* Meaningless in the lanes where something is not finite. */
INLINE F32 finite_step(const DotStep *step, const Term *products, F32 c)
{
    return rounded_total(step, step->summation == SUM_TRUNCATED ? truncated_total(step, products, c)
                                                                : floored_total(step, products, c));
}

/* Mends those lanes. A NaN among the factors comes first, then invalid products, then C's NaN. */
OUT_OF_LINE F32 with_specials(const DotStep *step, const Term *products, I32 has_nan_factor, F32 c,
                              F32 result)
{
    F32 factor_nan = from_bits(step->result == ELEMENT_F16    ? 0xffc7a000
                               : step->result == ELEMENT_BF16 ? 0xfffd0000
                                                              : 0xffc00a3d);
    F32 invalid = step->group == 4 ? factor_nan : default_nan(), infinities = {0};
    for (unsigned i = 0; i < step->count; i++)
        infinities += (F32)((I32)products[i].value & ~is_finite(products[i].value));
    F32 with_c = infinities + (F32)((I32)c & ~is_finite(c));
    result = CHOOSE(with_c == 0, result, CHOOSE(is_nan(with_c), invalid, with_c));
    result = CHOOSE(is_nan(c) & ~is_nan(infinities), quieted(c), result);
    return CHOOSE(has_nan_factor, factor_nan, result);
}

#endif
