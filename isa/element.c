#include "isa/element.h"

#include <math.h>

const ElementFormat element_formats[ELEMENT_COUNT] = {
    [ELEMENT_I4] = {"i4", 4, 0, 0, 0, SPECIALS_NONE},
    [ELEMENT_U4] = {"u4", 4, 0, 0, 0, SPECIALS_NONE},
    [ELEMENT_I8] = {"i8", 8, 0, 0, 0, SPECIALS_NONE},
    [ELEMENT_U8] = {"u8", 8, 0, 0, 0, SPECIALS_NONE},
    [ELEMENT_I32] = {"i32", 32, 0, 0, 0, SPECIALS_NONE},
    [ELEMENT_F64] = {"f64", 64, 11, 52, 1023, SPECIALS_IEEE},
    [ELEMENT_F32] = {"f32", 32, 8, 23, 127, SPECIALS_IEEE},
    [ELEMENT_XF32] = {"xf32", 32, 8, 10, 127, SPECIALS_IEEE},
    [ELEMENT_F16] = {"f16", 16, 5, 10, 15, SPECIALS_IEEE},
    [ELEMENT_BF16] = {"bf16", 16, 8, 7, 127, SPECIALS_IEEE},
    [ELEMENT_FP8] = {"fp8", 8, 4, 3, 7, SPECIALS_ALL_ONES},
    [ELEMENT_BF8] = {"bf8", 8, 5, 2, 15, SPECIALS_IEEE},
    [ELEMENT_FP6] = {"fp6", 6, 2, 3, 1, SPECIALS_NONE},
    [ELEMENT_BF6] = {"bf6", 6, 3, 2, 3, SPECIALS_NONE},
    [ELEMENT_FP4] = {"fp4", 4, 2, 1, 1, SPECIALS_NONE},
    [ELEMENT_FP8_FNUZ] = {"fp8", 8, 4, 3, 8, SPECIALS_MINUS_ZERO},
    [ELEMENT_BF8_FNUZ] = {"bf8", 8, 5, 2, 16, SPECIALS_MINUS_ZERO},
};

Element element_on(const Target *target, Element element)
{
    if (target_has(target, FEATURE_OCP_FP8))
        return element;
    return element == ELEMENT_FP8   ? ELEMENT_FP8_FNUZ
           : element == ELEMENT_BF8 ? ELEMENT_BF8_FNUZ
                                    : element;
}

double element_value(Element element, uint64_t bits)
{
    const ElementFormat *format = &element_formats[element];
    bool negative = bits >> (format->bits - 1) & 1;
    uint64_t size = bits & low_bits(format->bits - 1u);
    if (element_is_unsigned(element))
        return (double)(bits & low_bits(format->bits));
    if (!format->exponent_bits)
        return (double)size - ldexp(negative, format->bits - 1);

    unsigned size_bits = format->exponent_bits + format->fraction_bits;
    size >>= format->bits - 1 - size_bits;
    uint64_t field = size >> format->fraction_bits, digits = size & low_bits(format->fraction_bits);
    if (format->specials == SPECIALS_IEEE && field == low_bits(format->exponent_bits))
        return digits ? NAN : negative ? -INFINITY : INFINITY;
    if ((format->specials == SPECIALS_ALL_ONES && size == low_bits(size_bits)) ||
        (format->specials == SPECIALS_MINUS_ZERO && negative && !size))
        return NAN;
    digits |= (uint64_t)(field != 0) << format->fraction_bits;
    double value =
        ldexp((double)digits, (int)MAX_OF(field, 1) - format->bias - format->fraction_bits);
    return negative ? -value : value;
}
