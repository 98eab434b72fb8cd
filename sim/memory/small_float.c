#include "sim/memory/small_float.h"

#include <math.h>

static int exponent_bias(FloatLayout layout)
{
    return (1 << (layout.exponent_bits - 1)) - 1;
}

double small_float_value(FloatLayout layout, uint32_t bits)
{
    uint64_t fraction = bits & low_bits(layout.fraction_bits);
    uint64_t exponent = bits >> layout.fraction_bits & low_bits(layout.exponent_bits);
    bool negative = bits >> (layout.exponent_bits + layout.fraction_bits) & 1;
    double magnitude;
    if (exponent == low_bits(layout.exponent_bits)) {
        magnitude = fraction ? NAN : INFINITY;
    } else {
        if (exponent)
            fraction |= UINT64_C(1) << layout.fraction_bits;
        int scale = (int)MAX_OF(exponent, 1) - exponent_bias(layout) - (int)layout.fraction_bits;
        magnitude = fabs(ldexp((double)(int64_t)fraction, scale));
    }
    return negative ? -magnitude : magnitude;
}

double round_half_even(double value)
{
    double nearest = round(value);
    return fabs(nearest - value) == 0.5 ? 2 * round(value / 2) : nearest;
}

uint32_t small_float_bits(FloatLayout layout, double value)
{
    uint64_t infinity = low_bits(layout.exponent_bits) << layout.fraction_bits;
    if (isnan(value))
        return (uint32_t)infinity | 1u << (layout.fraction_bits - 1);
    uint32_t sign = signbit(value) ? 1u << (layout.exponent_bits + layout.fraction_bits) : 0;
    if (isinf(value))
        return sign | (uint32_t)infinity;
    if (value == 0)
        return sign;
    int lowest = 1 - exponent_bias(layout);
    int exponent = MAX_OF(ilogb(value), lowest);
    double significand = round_half_even(ldexp(fabs(value), (int)layout.fraction_bits - exponent));
    /* The leading bit, and any carry from rounding, add themselves to the exponent field. */
    uint64_t bits = ((uint64_t)(exponent - lowest) << layout.fraction_bits) + (uint64_t)significand;
    return sign | (uint32_t)MIN_OF(bits, infinity);
}
