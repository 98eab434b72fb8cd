#include "frontend/interp/value/format.h"

#include <math.h>

enum { DOUBLE_PRECISION = 53 };

static int smallest_exponent(Format format)
{
    return format == FORMAT_DOUBLE ? -1022 : format == FORMAT_HALF ? -14 : -126;
}

static double half_value(uint64_t bits)
{
    unsigned fraction_bits = format_fraction_bits(FORMAT_HALF);
    uint64_t magnitude = format_magnitude(FORMAT_HALF, bits);
    uint64_t exponent = magnitude >> fraction_bits, fraction = magnitude & low_bits(fraction_bits);
    double value;
    if (magnitude >= format_infinity(FORMAT_HALF))
        value = fraction ? NAN : INFINITY;
    else if (exponent)
        value = (double)((fraction | UINT64_C(1) << fraction_bits) << (exponent - 1)) * 0x1p-24;
    else
        value = (double)fraction * 0x1p-24;
    return copysign(value, bits & format_sign(FORMAT_HALF) ? -1 : 1);
}

double format_value(Format format, uint64_t bits)
{
    switch (format) {
    case FORMAT_HALF: return half_value(bits);
    case FORMAT_BFLOAT: return single_of_bits(bits << 16);
    case FORMAT_SINGLE: return single_of_bits(bits);
    default: return double_of_bits(bits);
    }
}

double format_smallest_normal(Format format)
{
    return ldexp(1, smallest_exponent(format));
}

bool format_is_moderate(Format format, uint64_t bits)
{
    double least = ldexp(1, smallest_exponent(format) / 4),
           value = fabs(format_value(format, bits));
    return value >= least && value <= 1 / least;
}

static int exponent_in(Format format, double value)
{
    return value == 0 ? smallest_exponent(format) : MAX_OF(ilogb(value), smallest_exponent(format));
}

double format_ulp(Format format, double value)
{
    return ldexp(1, exponent_in(format, value) - (int)format_fraction_bits(format));
}

uint64_t format_round(Format format, double value, Rounding rounding)
{
    uint64_t sign = signbit(value) ? format_sign(format) : 0, infinity = format_infinity(format);
    if (isnan(value))
        return infinity | format_quiet_bit(format);
    if (format == FORMAT_DOUBLE)
        return bits_of_double(value);
    if (format == FORMAT_SINGLE && rounding == ROUND_NEAREST)
        return bits_of_single((float)value);
    if (isinf(value))
        return sign | infinity;

    unsigned fraction_bits = format_fraction_bits(format);
    int exponent = exponent_in(format, value);
    double steps = ldexp(fabs(value), (int)fraction_bits - exponent);
    bool outward = rounding == (sign ? ROUND_DOWN : ROUND_UP);
    steps = rounding == ROUND_NEAREST ? nearbyint(steps) : outward ? ceil(steps) : floor(steps);
    /* The hidden bit of a normal number carries into the exponent field. */
    uint64_t magnitude =
        ((uint64_t)(exponent - smallest_exponent(format)) << fraction_bits) + (uint64_t)steps;
    if (magnitude >= infinity)
        magnitude = rounding == ROUND_NEAREST || outward ? infinity : infinity - 1;
    return sign | magnitude;
}

/* In a narrow format the product is exact. The sum is rounded to odd, which a second rounding to
 * fewer bits cannot tell from the exact sum. */
double format_fma(Format format, double a, double b, double c)
{
    if (format == FORMAT_DOUBLE)
        return fma(a, b, c);
    double product = a * b, sum = product + c;
    double from_c = sum - product, error = (product - (sum - from_c)) + (c - from_c);
    if (!isfinite(sum) || error == 0 || bits_of_double(sum) & 1)
        return sum;
    return nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

double format_integer(Format format, uint64_t magnitude)
{
    uint64_t lost = low_bits(64 - DOUBLE_PRECISION);
    if (format != FORMAT_DOUBLE && magnitude >> DOUBLE_PRECISION && magnitude & lost)
        magnitude = (magnitude & ~lost) | (lost + 1);
    return (double)magnitude;
}
