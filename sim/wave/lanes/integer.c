/* Integer and bitwise instructions, and the modifiers that move bit fields. */
#include "sim/wave/lanes/chunk.h"
#include "sim/wave/lanes/random.h"

INLINE U32 add_flagging(U32 a, U32 b, U32 *carry)
{
    *carry = (U32)(a + b < a);
    return a + b;
}

INLINE U32 subtract_flagging(U32 a, U32 b, U32 *borrow)
{
    *borrow = (U32)(a < b);
    return a - b;
}

/* These take a condition, and leave the carry in its top bit. */
INLINE U32 add_carrying(U32 a, U32 b, U32 *carry)
{
    U32 sum = a + b - *carry;
    *carry = (a & b) | ((a | b) & ~sum);
    return sum;
}

INLINE U32 subtract_borrowing(U32 a, U32 b, U32 *borrow)
{
    U32 difference = a - b + *borrow;
    *borrow = (~a & b) | ((~a | b) & difference);
    return difference;
}

INLINE U64 add_carrying_64(U64 a, U64 b, U64 *carry)
{
    U64 sum = a + b;
    *carry = (a & b) | ((a | b) & ~sum);
    return sum;
}

/* The flag is bit 64 of the sum of the sign-extended terms. */
INLINE U64 add_signed_65(U64 a, U64 b, U64 *top)
{
    U64 sum = add_carrying_64(a, b, top);
    *top ^= a ^ b;
    return sum;
}

INLINE U32 unsigned_24(U32 a)
{
    return a & 0xffffff;
}

INLINE U32 signed_24(U32 a)
{
    return (U32)((I32)(a << 8) >> 8);
}

/* The high dwords of the products that `product` makes. */
#define HIGH_PRODUCT(product, a, b)            \
    ((U32)(product((U64)(a), (U64)(b)) >> 32 | \
           (product((U64)(a) >> 32, (U64)(b) >> 32) & ~(uint64_t)UINT32_MAX)))

INLINE U32 high_product_u32(U32 a, U32 b)
{
    return HIGH_PRODUCT(product_u32, a, b);
}

INLINE U32 high_product_i32(U32 a, U32 b)
{
    return HIGH_PRODUCT(product_i32, a, b);
}

INLINE U32 low_mask(U32 width)
{
    return (splat(1) << (width & 31)) - 1;
}

INLINE U32 signed_field(I32 value, U32 offset, U32 width)
{
    U32 mask = low_mask(width), sign = mask ^ mask >> 1;
    return (((U32)(value >> (I32)(offset & 31)) & mask) ^ sign) - sign;
}

INLINE U32 funnel_shift(U32 high, U32 low, U32 count)
{
    return low >> (count & 31) | high << 1 << (~count & 31);
}

INLINE U32 count_ones(U32 a)
{
    a -= a >> 1 & 0x55555555;
    a = (a & 0x33333333) + (a >> 2 & 0x33333333);
    return ((a + (a >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

/* This and the next give -1 for 0. */
INLINE U32 leading_zeros(U32 a)
{
    U32 smeared = a;
    for (unsigned shift = 1; shift < 32; shift *= 2)
        smeared |= smeared >> shift;
    return count_ones(~smeared) | (U32)(a == 0);
}

INLINE U32 trailing_zeros(U32 a)
{
    return count_ones(~a & (a - 1)) | (U32)(a == 0);
}

INLINE U32 reverse_bits(U32 a)
{
    a = (a >> 1 & 0x55555555) | (a & 0x55555555) << 1;
    a = (a >> 2 & 0x33333333) | (a & 0x33333333) << 2;
    a = (a >> 4 & 0x0f0f0f0f) | (a & 0x0f0f0f0f) << 4;
    a = (a >> 8 & 0x00ff00ff) | (a & 0x00ff00ff) << 8;
    return a >> 16 | a << 16;
}

/* Of 32 lanes from `first`, a bit for each that is below this one. */
INLINE U32 lanes_below(unsigned chunk, unsigned first)
{
    I32 count = max_i32((I32)(lane_numbers(chunk) - first), (I32){0});
    return low_mask((U32)count) | (U32)(count > 31);
}

INLINE U32 permute_bytes(U32 high, U32 low, U32 selectors)
{
    U32 result = {0};
    for (unsigned shift = 0; shift < 32; shift += 8) {
        I32 selector = (I32)(selectors >> shift & 0xff);
        U32 byte = CHOOSE(selector > 3, high, low) >> (U32)(selector & 3) * 8;
        U32 sign = -(CHOOSE(selector > 9, high, low) >> ((U32)(selector & 1) * 16 + 15) & 1);
        byte = CHOOSE(selector > 11, (U32)(selector > 12), CHOOSE(selector > 7, sign, byte));
        result |= (byte & 0xff) << shift;
    }
    return result;
}

INLINE U32 inserted(U32 field, uint32_t shift_left, uint32_t shift_right, U32 others)
{
    return field << shift_left >> shift_right |
           (others & ~(UINT32_MAX << shift_left >> shift_right));
}

INLINE U32 top_element(U32 a, unsigned bits, bool is_signed)
{
    return is_signed ? (U32)((I32)a >> (32 - bits)) : a >> (32 - bits);
}

/* Bit i of `signs` says that the elements of source i are signed. */
enum { BOTH_UNSIGNED = 0, BOTH_SIGNED = 3 };

INLINE U32 dot(U32 a, U32 b, unsigned bits, unsigned signs)
{
    U32 sum = {0};
    UNROLLED for (unsigned above = 0; above < 32; above += bits)
    {
        sum += top_element(a << above, bits, signs & 1) * top_element(b << above, bits, signs & 2);
    }
    return sum;
}

INLINE U32 pick_bits(U32 selector, U32 if_set, U32 if_clear)
{
    return if_clear ^ (selector & (if_set ^ if_clear));
}

/* The two bits of `table` from `first` up, chosen by each bit of c. */
INLINE U32 pick_entry(unsigned table, unsigned first, U32 c)
{
    return pick_bits(c, splat(-(table >> (first + 1) & 1)), splat(-(table >> first & 1)));
}

INLINE U32 look_up_bits(unsigned table, U32 a, U32 b, U32 c)
{
    return pick_bits(a, pick_bits(b, pick_entry(table, 6, c), pick_entry(table, 4, c)),
                     pick_bits(b, pick_entry(table, 2, c), pick_entry(table, 0, c)));
}

/* Three bits are read, and a count above 4 is taken for 0. */
INLINE U64 short_shift(U64 count)
{
    return count & 7 & ((((count & 7) + 3) >> 3) - 1);
}

#define FAMILY integer_semantics
#define ROWS "sim/wave/lanes/integer.def"
#include "sim/wave/lanes/rows.h"
