/* The floating-point formats. Values are bit patterns; a double holds any of them exactly. */
#ifndef FRONTEND_INTERP_VALUE_FORMAT_H
#define FRONTEND_INTERP_VALUE_FORMAT_H

#include "core/base.h"

#include <string.h>

typedef enum { FORMAT_NONE, FORMAT_HALF, FORMAT_BFLOAT, FORMAT_SINGLE, FORMAT_DOUBLE } Format;
typedef enum { ROUND_NEAREST, ROUND_UP, ROUND_DOWN, ROUND_TO_ZERO } Rounding;

static inline unsigned format_width(Format format)
{
    return format == FORMAT_DOUBLE ? 64 : format == FORMAT_SINGLE ? 32 : 16;
}

static inline unsigned format_fraction_bits(Format format)
{
    static const uint8_t bits[] = {0, 10, 7, 23, 52};
    return bits[format];
}

static inline uint64_t format_sign(Format format)
{
    return UINT64_C(1) << (format_width(format) - 1);
}

static inline uint64_t format_infinity(Format format)
{
    return (format_sign(format) - 1) & ~low_bits(format_fraction_bits(format));
}

static inline uint64_t format_quiet_bit(Format format)
{
    return (UINT64_C(1) << format_fraction_bits(format)) >> 1;
}

static inline uint64_t format_magnitude(Format format, uint64_t bits)
{
    return bits & (format_sign(format) - 1);
}

static inline bool format_is_nan(Format format, uint64_t bits)
{
    return format_magnitude(format, bits) > format_infinity(format);
}

static inline bool format_is_signalling(Format format, uint64_t bits)
{
    return format_is_nan(format, bits) && !(bits & format_quiet_bit(format));
}

static inline bool format_is_infinite(Format format, uint64_t bits)
{
    return format_magnitude(format, bits) == format_infinity(format);
}

static inline bool format_is_denormal(Format format, uint64_t bits)
{
    return format_magnitude(format, bits) && !(bits & format_infinity(format));
}

/* Consecutive numbers have consecutive ranks; -0 is -1 and +0 is 0. */
static inline int64_t format_rank(Format format, uint64_t bits)
{
    int64_t magnitude = (int64_t)format_magnitude(format, bits);
    return bits & format_sign(format) ? -magnitude - 1 : magnitude;
}

static inline uint64_t format_of_rank(Format format, int64_t rank)
{
    return rank < 0 ? format_sign(format) | (uint64_t) - (rank + 1) : (uint64_t)rank;
}

static inline float single_of_bits(uint64_t bits)
{
    uint32_t narrow = (uint32_t)bits;
    float value;
    memcpy(&value, &narrow, sizeof value);
    return value;
}

static inline uint64_t bits_of_single(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_of_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t bits_of_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

double format_value(Format format, uint64_t bits);
uint64_t format_round(Format format, double value, Rounding rounding);
double format_smallest_normal(Format format);
/* Products and quotients of a few such numbers are normal. */
bool format_is_moderate(Format format, uint64_t bits);
double format_ulp(Format format, double value); /* the spacing of the format around `value` */

/* These two give a double that rounds to `format` as the exact result does. */
double format_fma(Format format, double a, double b, double c);
double format_integer(Format format, uint64_t magnitude);

#endif
