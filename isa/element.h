/* The number formats that matrix instructions and conversions pack into registers. */
#ifndef ISA_ELEMENT_H
#define ISA_ELEMENT_H

#include "isa/target.h"

typedef enum {
    ELEMENT_I4,
    ELEMENT_U4,
    ELEMENT_I8,
    ELEMENT_U8,
    ELEMENT_I32,
    ELEMENT_F64,
    ELEMENT_F32,
    ELEMENT_XF32,
    ELEMENT_F16,
    ELEMENT_BF16,
    ELEMENT_FP8, /* these two as the Open Compute Project has them; see element_on() */
    ELEMENT_BF8,
    ELEMENT_FP6,
    ELEMENT_BF6,
    ELEMENT_FP4,
    ELEMENT_FP8_FNUZ,
    ELEMENT_BF8_FNUZ,
    ELEMENT_COUNT
} Element;

/* Which codes of a format are not finite numbers. */
typedef enum {
    SPECIALS_NONE,
    SPECIALS_IEEE,
    SPECIALS_ALL_ONES,   /* is a NaN, with either sign */
    SPECIALS_MINUS_ZERO, /* is the one NaN */
} Specials;

typedef struct {
    const char *name;
    uint8_t bits;                         /* that it takes in a register */
    uint8_t exponent_bits, fraction_bits; /* 0 for an integer; any bits below these are ignored */
    int16_t bias;
    Specials specials;
} ElementFormat;

extern const ElementFormat element_formats[ELEMENT_COUNT];

/* What a mnemonic's fp8 or bf8 means on the target. Other elements mean themselves. */
Element element_on(const Target *target, Element element);
static inline bool element_is_unsigned(Element element)
{
    return element == ELEMENT_U4 || element == ELEMENT_U8;
}
double element_value(Element element, uint64_t bits);

/* An 8-bit scale is a biased exponent alone, as in an f32. */
enum { SCALE_BIAS = 127, SCALE_NAN = 255 };

#endif
