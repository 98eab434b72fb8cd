#include "isa/buffer_format.h"

/* Sets of number formats, with a bit for each. */
enum { NORMALISED = 0x03, SCALED = 0x0c, INTEGERS = 0x30, FLOAT = 0x80 };
enum { FIXED = NORMALISED | SCALED | INTEGERS, ALL = FIXED | FLOAT, WIDE = INTEGERS | FLOAT };

/* For each data format, the number formats in the list; then the same with SIX_BIT_FORMATS. */
static const uint8_t listed[DATA_FORMATS][2] = {
    {1, 1},                         /* INVALID */
    {FIXED, FIXED},                 /* 8 */
    {ALL, ALL},                     /* 16 */
    {FIXED, FIXED},                 /* 8_8 */
    {WIDE, WIDE},                   /* 32 */
    {ALL, ALL},                     /* 16_16 */
    {ALL, FLOAT},                   /* 10_11_11 */
    {ALL, FLOAT},                   /* 11_11_10 */
    {FIXED, NORMALISED | INTEGERS}, /* 10_10_10_2 */
    {FIXED, FIXED},                 /* 2_10_10_10 */
    {FIXED, FIXED},                 /* 8_8_8_8 */
    {WIDE, WIDE},                   /* 32_32 */
    {ALL, ALL},                     /* 16_16_16_16 */
    {WIDE, WIDE},                   /* 32_32_32 */
    {WIDE, WIDE},                   /* 32_32_32_32 */
};

SplitFormat unified_format_split(const Target *target, unsigned unified)
{
    bool six_bits = target_has(target, FEATURE_SIX_BIT_FORMATS);
    for (unsigned data = 0; data < DATA_FORMATS; data++)
        FOR_EACH_BIT(number, listed[data][six_bits])
            if (!unified--)
                return (SplitFormat){data, (unsigned)number};
    return (SplitFormat){0, 0};
}

bool unified_format_find(const Target *target, SplitFormat split, unsigned *unified)
{
    for (*unified = 0; *unified < UNIFIED_FORMATS; ++*unified) {
        SplitFormat each = unified_format_split(target, *unified);
        if (each.data == split.data && each.number == split.number)
            return true;
    }
    return false;
}
