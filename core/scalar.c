#include "core/scalar.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NUMBER = 400, HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00 };

static const struct {
    const char *name;
    unsigned size;
} types[] = {
    [SCALAR_UNKNOWN] = {"u32", 4}, [SCALAR_I8] = {"i8", 1},   [SCALAR_U8] = {"u8", 1},
    [SCALAR_I16] = {"i16", 2},     [SCALAR_U16] = {"u16", 2}, [SCALAR_I32] = {"i32", 4},
    [SCALAR_U32] = {"u32", 4},     [SCALAR_I64] = {"i64", 8}, [SCALAR_U64] = {"u64", 8},
    [SCALAR_F16] = {"f16", 2},     [SCALAR_F32] = {"f32", 4}, [SCALAR_F64] = {"f64", 8},
    [SCALAR_BF16] = {"bf16", 2},
};

const char *scalar_name(ScalarType type)
{
    return types[type].name;
}

unsigned scalar_size(ScalarType type)
{
    return types[type].size;
}

bool scalar_is_float(ScalarType type)
{
    return type >= SCALAR_F16;
}

bool scalar_is_signed(ScalarType type)
{
    return types[type].name[0] == 'i';
}

ScalarType scalar_named(const char *name, size_t length)
{
    for (ScalarType type = SCALAR_I8; type < COUNT_OF(types); type++)
        if (strlen(types[type].name) == length && strncasecmp(types[type].name, name, length) == 0)
            return type;
    return SCALAR_UNKNOWN;
}

ScalarType scalar_of(char kind, uint64_t size)
{
    for (ScalarType type = SCALAR_I8; type <= SCALAR_F64; type++)
        if (types[type].name[0] == kind && types[type].size == size)
            return type;
    return SCALAR_UNKNOWN;
}

ScalarType scalar_unsigned(unsigned size)
{
    return scalar_of('u', size);
}

ScalarType scalar_fitting(ScalarType type, uint64_t size)
{
    if (size % scalar_size(type) == 0)
        return type == SCALAR_UNKNOWN ? SCALAR_U32 : type;
    return SCALAR_U8;
}

uint64_t scalar_load(ScalarType type, const void *bytes)
{
    uint64_t bits = 0;
    switch (scalar_size(type)) { /* Constant sizes, so that each copy is one move. */
    case 1: memcpy(&bits, bytes, 1); break;
    case 2: memcpy(&bits, bytes, 2); break;
    case 4: memcpy(&bits, bytes, 4); break;
    default: memcpy(&bits, bytes, 8); break;
    }
    return bits;
}

void scalar_store(ScalarType type, void *bytes, uint64_t bits)
{
    switch (scalar_size(type)) {
    case 1: memcpy(bytes, &bits, 1); break;
    case 2: memcpy(bytes, &bits, 2); break;
    case 4: memcpy(bytes, &bits, 4); break;
    default: memcpy(bytes, &bits, 8); break;
    }
}

int64_t scalar_to_signed(ScalarType type, uint64_t bits)
{
    unsigned spare = 64 - 8 * scalar_size(type);
    return (int64_t)(bits << spare) >> spare;
}

static double half_to_double(uint64_t bits)
{
    int exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
    double magnitude = exponent == 0x1f ? (fraction ? (double)NAN : (double)INFINITY)
                       : exponent       ? ldexp(fraction + 0x400, exponent - 25)
                                        : ldexp(fraction, -24);
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

static uint64_t half_from_double(double value)
{
    uint64_t sign = signbit(value) ? HALF_SIGN : 0;
    if (!(fabs(value) < 65520))
        return sign | (isnan(value) ? HALF_NAN : HALF_INFINITY);
    int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    /* The significand's leading one, and any carry from rounding, add to the exponent field. */
    return sign | (((uint64_t)(exponent + 14) << 10) +
                   (uint64_t)nearbyint(ldexp(fabs(value), 10 - exponent)));
}

/* Rounds to 8 bits of precision first, so that going through a float is exact. */
static uint64_t bfloat_from_double(double value)
{
    if (isfinite(value) && value != 0) {
        int last_place = MAX_OF(ilogb(value), FLT_MIN_EXP - 1) - 7;
        value = ldexp(nearbyint(ldexp(value, -last_place)), last_place);
    }
    return scalar_load(SCALAR_F32, &(float){(float)value}) >> 16;
}

double scalar_to_double(ScalarType type, uint64_t bits)
{
    union {
        uint64_t bits;
        float f32;
        double f64;
    } value = {type == SCALAR_BF16 ? bits << 16 : bits};
    if (scalar_is_float(type))
        return type == SCALAR_F16   ? half_to_double(bits)
               : type == SCALAR_F64 ? value.f64
                                    : (double)value.f32;
    return scalar_is_signed(type) ? (double)scalar_to_signed(type, bits) : (double)bits;
}

uint64_t scalar_from_double(ScalarType type, double value)
{
    float narrow = (float)value;
    if (type == SCALAR_F16)
        return half_from_double(value);
    if (type == SCALAR_BF16)
        return bfloat_from_double(value);
    if (scalar_is_float(type))
        return scalar_load(type, type == SCALAR_F32 ? (const void *)&narrow : &value);
    uint64_t magnitude = fabs(value) < 0x1p64 ? (uint64_t)fabs(value) : UINT64_MAX;
    return (value < 0 ? -magnitude : magnitude) & low_bits(8 * scalar_size(type));
}

static bool parse_float(ScalarType type, const char *text, uint64_t *bits)
{
    char *end;
    /* strtof rounds once, where going through a double would round twice. */
    double value = type == SCALAR_F32 ? (double)strtof(text, &end) : strtod(text, &end);
    *bits = scalar_from_double(type, value);
    bool overflowed = isinf(scalar_to_double(type, *bits)) && !strcasestr(text, "inf");
    return end != text && !*end && !overflowed;
}

static bool parse_integer(ScalarType type, const char *text, uint64_t *bits)
{
    bool negative = text[0] == '-';
    const char *digits = text + (negative || text[0] == '+');
    bool hex = strncasecmp(digits, "0x", 2) == 0;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, hex ? 16 : 10),
             all = low_bits(8 * scalar_size(type));
    *bits = (negative ? -magnitude : magnitude) & all;
    if (!isdigit((unsigned char)digits[0]) || *end || errno)
        return false;
    if (negative)
        return magnitude <= (scalar_is_signed(type) ? all / 2 + 1 : 0);
    return magnitude <= (scalar_is_signed(type) && !hex ? all / 2 : all);
}

bool scalar_parse(ScalarType type, const char *text, size_t length, uint64_t *bits)
{
    char word[LONGEST_NUMBER + 1];
    if (length == 0 || length > LONGEST_NUMBER)
        return false;
    memcpy(word, text, length);
    word[length] = '\0';
    bool bit_pattern = strcasestr(word, "0x") && !strpbrk(word, "pP");
    return scalar_is_float(type) && !bit_pattern ? parse_float(type, word, bits)
                                                 : parse_integer(type, word, bits);
}

static void print_float(ScalarType type, uint64_t bits, Text *out)
{
    double value = scalar_to_double(type, bits);
    bool whole = value == trunc(value) && fabs(value) < 1e7;
    char word[32];
    for (int digits = whole ? 7 : 1; digits <= 17; digits++) {
        uint64_t again;
        snprintf(word, sizeof word, "%.*g", digits, value);
        if (parse_float(type, word, &again) && again == bits) {
            text_add(out, word);
            return;
        }
    }
    text_printf(out, "0x%" PRIx64, bits); /* a NaN with a payload */
}

void scalar_print(ScalarType type, uint64_t bits, Text *out)
{
    if (scalar_is_float(type))
        print_float(type, bits, out);
    else if (scalar_is_signed(type))
        text_printf(out, "%" PRId64, scalar_to_signed(type, bits));
    else
        text_printf(out, "%" PRIu64, bits);
}
