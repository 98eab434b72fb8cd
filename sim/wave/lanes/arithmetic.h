/* The longer floating-point instructions, for f32.c and f64.c. */
#ifndef SIM_WAVE_LANES_ARITHMETIC_H
#define SIM_WAVE_LANES_ARITHMETIC_H

#include "sim/wave/lanes/real.h"

/* `ordered` is the minimum or maximum wherever neither is a NaN. */
INLINE Real skipping_nans(Real ordered, Real x, Real y, uint32_t mode)
{
    if (!ANY(is_nan(x) | is_nan(y)))
        return ordered;
    Real result = CHOOSE(is_nan(x), y, CHOOSE(is_nan(y), x, ordered));
    if (mode & RULE_FIRST_NAN)
        result = CHOOSE(is_nan(y), x, result);
    if (mode & MODE_IEEE)
        result = CHOOSE(is_signalling(x), quieted(x), CHOOSE(is_signalling(y), quieted(y), result));
    return as_passed_on(result, mode);
}

INLINE Real minimum(Real x, Real y, uint32_t mode)
{
    Bits ordered = (Bits)CHOOSE(x < y, x, y) | ((Bits)(x == y) & (Bits)x);
    return skipping_nans((Real)ordered, x, y, mode);
}

INLINE Real maximum(Real x, Real y, uint32_t mode)
{
    Bits ordered = (Bits)CHOOSE(x > y, x, y) & ((Bits)(x != y) | (Bits)x);
    return skipping_nans((Real)ordered, x, y, mode);
}

/* A signalling NaN comes before a quiet one. */
INLINE Real passing_nans(Real (*extreme)(Real, Real, uint32_t), Real x, Real y)
{
    Signed takes_y = is_nan(y) & (~is_nan(x) | (is_signalling(y) & ~is_signalling(x)));
    return quieted(CHOOSE(takes_y, y, CHOOSE(is_nan(x), x, extreme(x, y, 0))));
}

INLINE Real fraction(Real x, BitsLane largest)
{
    Real rest = x - rounded_down(x);
    return WITH_NANS(CHOOSE(rest > from_bits(largest), from_bits(largest), rest), x);
}

INLINE Real normalised(Real x)
{
    return CHOOSE(is_tiny(x), x * power_of_two(REAL_BITS), x);
}

INLINE Real frexp_mantissa(Real x, bool has_frexp_bug)
{
    Real mantissa = (Real)(((Bits)normalised(x) & ~INFINITE_BITS) | POWER_BITS(-1));
    Real special = has_frexp_bug ? CHOOSE(is_infinite(x), default_nan(), x) : x;
    return CHOOSE((x == 0) | is_infinite(x) | is_nan(x), quieted(special), mantissa);
}

INLINE Signed frexp_exponent(Real x, bool has_frexp_bug)
{
    Signed exponent = biased_exponent(normalised(x)) - (BIAS - 1) - (is_tiny(x) & REAL_BITS);
    Signed special = is_infinite(x) | is_nan(x);
    exponent &= x != 0;
    return has_frexp_bug ? exponent | special : exponent & ~special;
}

/* The exponent is the low dword. */
INLINE Real scaled(Real x, Bits exponent)
{
    Bits biased = (exponent + BIAS) & UINT32_MAX;
    if (!ANY(biased - 1 >= 2 * BIAS))
        return WITH_NANS(x * (Real)(biased << FRACTION_BITS), x);
    Real result = x;
    for (unsigned i = 0; i < REAL_LANES; i++)
        result[i] = lane_scalbn(x[i], (int32_t)exponent[i]);
    return WITH_NANS(result, x);
}

/* Tests the class of x against v_cmp_class's mask. */
INLINE Signed in_class(Real x, Bits classes, BitsLane smallest_normal)
{
    enum { QUIET_NAN = 1, NEGATIVE_ZERO = 5, POSITIVE_ZERO = 6 };
    Real size = magnitude(x);
    Signed rank = -((size > 0) + (size >= from_bits(smallest_normal)) + is_infinite(x));
    Signed bit = CHOOSE((Signed)x < 0, NEGATIVE_ZERO - rank, POSITIVE_ZERO + rank);
    bit = CHOOSE(is_nan(x), ~is_signalling(x) & QUIET_NAN, bit);
    return (classes >> (Bits)bit & 1) != 0;
}

/* The cases are applied from the last to the first, which wins. */
INLINE Real division_scale(Real x, Real denominator, Real numerator, uint32_t mode, Bits *flag)
{
    Signed top = biased_exponent(numerator), bottom = biased_exponent(denominator);
    Signed near_one = (top > BIAS - DIVISION_SPREAD / 2) & (top < BIAS + DIVISION_SPREAD / 2) &
                      (bottom > BIAS - DIVISION_SPREAD / 2) & (bottom < BIAS + DIVISION_SPREAD / 2);
    *flag = (Bits){0};
    if (!ANY(~near_one))
        return WITH_NANS(x, x);

    Real up = x * power_of_two(DIVISION_SCALE), down = x * power_of_two(-DIVISION_SCALE);
    Signed tiny_quotient = is_tiny(numerator / denominator);
    Signed tiny_inverse = magnitude(denominator) > power_of_two(BIAS - 1);
    Signed huge_quotient = top - bottom >= DIVISION_SPREAD;
    Signed zero = (numerator == 0) | (denominator == 0);
    Signed tiny_numerator = top <= FRACTION_BITS + (REAL_BITS == 64), unflagged = zero;
    if (mode & RULE_SCALES_BY_EXPONENTS) {
        tiny_quotient = bottom - top >= DIVISION_SPREAD;
        tiny_inverse = bottom >= 2 * BIAS - 1;
        tiny_numerator = top <= FRACTION_BITS + 1;
        unflagged = (Signed){0};
    }
    Real result = CHOOSE(tiny_numerator, up, x);
    result = CHOOSE(tiny_quotient, CHOOSE(x == numerator, up, x), result);
    result = CHOOSE(tiny_inverse, CHOOSE(tiny_quotient & (x != denominator), x, down), result);
    result = CHOOSE(is_tiny(denominator), up, result);
    result = CHOOSE(huge_quotient, CHOOSE(x == denominator, up, x), result);
    *flag = (Bits)((huge_quotient | (tiny_quotient & ~is_tiny(denominator))) & ~unflagged);
    return CHOOSE(zero, default_nan(), WITH_NANS(result, x));
}

INLINE Real division_fma(Real x, Real y, Real z, Bits rescale)
{
    Real result = real_fma(x, y, z);
    if (!ANY(rescale))
        return WITH_NANS(result, x, y, z);
    for (unsigned i = 0; i < REAL_LANES; i++) {
        int exponent = z[i] >= 2 || z[i] <= -2 ? DIVISION_SCALE : -DIVISION_SCALE;
        if (rescale[i])
            result[i] = lane_scaled_fma(x[i], y[i], z[i], exponent);
    }
    return WITH_NANS(result, x, y, z);
}

INLINE Real division_fixup(Real quotient, Real denominator, Real numerator)
{
    Real infinity = from_bits(INFINITE_BITS), sign = (Real)((Bits)numerator ^ (Bits)denominator);
    Signed spread = biased_exponent(numerator) - biased_exponent(denominator);
    Signed to_zero = is_infinite(denominator) | (numerator == 0);
    Signed to_infinity = (denominator == 0) | is_infinite(numerator);
    Real size = CHOOSE(is_nan(quotient), infinity, magnitude(quotient));
    size = CHOOSE(to_zero | (spread < -(BIAS + FRACTION_BITS)), (Real){0}, size);
    Real result = with_sign(CHOOSE(to_infinity, infinity, size), sign);
    if (!ANY((to_zero & to_infinity) | is_nan(numerator) | is_nan(denominator)))
        return result;
    result = CHOOSE(to_zero & to_infinity, default_nan(), result);
    result = CHOOSE(is_nan(denominator), quieted(denominator), result);
    return CHOOSE(is_nan(numerator), quieted(numerator), result);
}

/* Clears the sign if `absolute` is 1, then flips it if `negate` is. */
INLINE Bits signed_as(Bits bits, uint32_t absolute, uint32_t negate)
{
    return (bits & ~(absolute * SIGN_BIT)) ^ negate * SIGN_BIT;
}

/* Source `index`, negated if that bit of `negations` is set. */
INLINE Real signed_source(Real x, unsigned index, uint32_t negations)
{
    return (Real)signed_as((Bits)x, 0, negations >> index & 1);
}

/* One factor takes the signs of both, which saves an operation. */
INLINE Real signed_factor(Real x, uint32_t negations)
{
    return signed_source(x, 0, negations ^ negations >> 1);
}

INLINE Real signed_sum(Real x, Real y, uint32_t negations)
{
    x = signed_source(x, 0, negations);
    y = signed_source(y, 1, negations);
    return WITH_NANS(x + y, x, y);
}

INLINE Real signed_product(Real x, Real y, uint32_t negations)
{
    return WITH_NANS(x * signed_factor(y, negations), signed_source(x, 0, negations),
                     signed_source(y, 1, negations));
}

/* A macro, so that it takes the WITH_NANS of the row that uses it. */
#define SIGNED_FMA(x, y, z, negations)                                                  \
    WITH_NANS(real_fma(x, signed_factor(y, negations), signed_source(z, 2, negations)), \
              signed_source(x, 0, negations), signed_source(y, 1, negations),           \
              signed_source(z, 2, negations))

INLINE Real output_scaled(Real x, Parameters param)
{
    Real product = flushed(x * power_of_two(param.exponent));
    Signed positive_zero = (param.underflow_keeps_sign ? x : product) == 0;
    return CHOOSE(is_nan(x), x, CHOOSE(positive_zero, (Real){0}, product));
}

INLINE Real clamped(Real x, uint32_t mode)
{
    Real inside = CHOOSE(x > 0, CHOOSE(x < 1, x, power_of_two(0)), (Real){0});
    return mode & MODE_DX10_CLAMP ? inside : CHOOSE(is_nan(x), x, inside);
}

#endif
