/* Packed elements of any format, a chunk of lanes at a time. */
#ifndef SIM_WAVE_LANES_ELEMENT_H
#define SIM_WAVE_LANES_ELEMENT_H

#include "isa/element.h"
#include "sim/wave/lanes/chunk.h"

/* The `bits` bits from `offset` up of a group of registers, given the chunk of its first. */
INLINE U32 packed_field(const U32 *registers, unsigned offset, unsigned bits)
{
    unsigned dword = offset / 32, shift = offset % 32;
    U32 field = registers[dword * CHUNKS] >> shift;
    if (shift + bits > 32)
        field |= registers[(dword + 1) * CHUNKS] << (32 - shift);
    return field & (uint32_t)low_bits(bits);
}

/* A finite float is `digits` * 2^(`exponent` - the format's fraction bits). */
typedef struct {
    U32 sign; /* in the top bit */
    I32 digits, exponent;
    I32 is_nan, is_infinite;
} FloatParts;

/* For formats of at most 32 bits. */
INLINE FloatParts float_parts(U32 bits, const ElementFormat *format)
{
    unsigned fraction_bits = format->fraction_bits;
    unsigned size_bits = format->exponent_bits + fraction_bits;
    int32_t all_ones = (int32_t)low_bits(size_bits), fraction = (int32_t)low_bits(fraction_bits);
    I32 size = (I32)(bits >> (format->bits - 1 - size_bits)) & all_ones;
    I32 field = size >> fraction_bits;
    FloatParts parts = {.sign = bits >> (format->bits - 1) << 31,
                        .digits = (size & fraction) | (~(field == 0) & (fraction + 1)),
                        .exponent = field - (field == 0) - format->bias};
    switch (format->specials) {
    case SPECIALS_IEEE:
        parts.is_nan = size > all_ones - fraction;
        parts.is_infinite = size == all_ones - fraction;
        break;
    case SPECIALS_ALL_ONES: parts.is_nan = size == all_ones; break;
    case SPECIALS_MINUS_ZERO: parts.is_nan = (size == 0) & (parts.sign != 0); break;
    case SPECIALS_NONE: break;
    }
    return parts;
}

#endif
