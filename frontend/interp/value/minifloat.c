#include "frontend/interp/value/minifloat.h"

#include <math.h>

const Minifloat MINIFLOAT_E4M3 = {8, 3, 7, MINIFLOAT_TOP_NAN};
const Minifloat MINIFLOAT_E5M2 = {8, 2, 15, MINIFLOAT_IEEE};
const Minifloat MINIFLOAT_E2M3 = {6, 3, 1, MINIFLOAT_FINITE};
const Minifloat MINIFLOAT_E3M2 = {6, 2, 3, MINIFLOAT_FINITE};
const Minifloat MINIFLOAT_E2M1 = {4, 1, 1, MINIFLOAT_FINITE};
const Minifloat MINIFLOAT_E4M3_FNUZ = {8, 3, 8, MINIFLOAT_SIGN_NAN};
const Minifloat MINIFLOAT_E5M2_FNUZ = {8, 2, 16, MINIFLOAT_SIGN_NAN};

static uint64_t sign_of(const Minifloat *format)
{
    return UINT64_C(1) << (format->width - 1);
}

static uint64_t greatest_number(const Minifloat *format)
{
    uint64_t specials = format->specials == MINIFLOAT_IEEE ? UINT64_C(1) << format->fraction_bits
                                                           : format->specials == MINIFLOAT_TOP_NAN;
    return sign_of(format) - 1 - specials;
}

double minifloat_value(const Minifloat *format, uint64_t bits)
{
    uint64_t magnitude = bits & (sign_of(format) - 1);
    uint64_t fraction = magnitude & low_bits(format->fraction_bits);
    int exponent = (int)(magnitude >> format->fraction_bits);
    if (format->specials == MINIFLOAT_SIGN_NAN && bits == sign_of(format))
        return NAN;
    double value = fraction ? NAN : INFINITY;
    if (magnitude <= greatest_number(format))
        value = ldexp((double)(fraction | (uint64_t)(exponent > 0) << format->fraction_bits),
                      MAX_OF(exponent, 1) - format->bias - (int)format->fraction_bits);
    return bits & sign_of(format) ? -value : value;
}

double minifloat_smallest_normal(const Minifloat *format)
{
    return ldexp(1, 1 - format->bias);
}

uint64_t minifloat_round(const Minifloat *format, double value, Rounding rounding)
{
    uint64_t sign = signbit(value) ? sign_of(format) : 0, greatest = greatest_number(format);
    uint64_t magnitude = greatest + 1;
    if (isnan(value))
        return format->specials == MINIFLOAT_SIGN_NAN ? sign_of(format) : sign_of(format) - 1;
    if (isfinite(value)) {
        int exponent = ilogb(fmax(fabs(value), minifloat_smallest_normal(format)));
        double steps = ldexp(value, (int)format->fraction_bits - exponent);
        steps = rounding == ROUND_UP     ? ceil(steps)
                : rounding == ROUND_DOWN ? floor(steps)
                                         : nearbyint(steps);
        magnitude = ((uint64_t)(exponent + format->bias - 1) << format->fraction_bits) +
                    (uint64_t)fabs(steps);
    }
    if (format->specials == MINIFLOAT_SIGN_NAN)
        return magnitude > greatest ? sign_of(format) : magnitude ? sign | magnitude : 0;
    return sign | MIN_OF(magnitude, greatest + (format->specials != MINIFLOAT_FINITE));
}

double scale_value(uint64_t exponent)
{
    return exponent == SCALE_NAN ? NAN : ldexp(1, (int)exponent - SCALE_ONE);
}
