/* The estimates of gfx11 and gfx12 in f64, bit for bit; see docs/arithmetic.md. */
#define REAL_BITS 64
#include "sim/wave/lanes/cubics.h"
#include "sim/wave/lanes/real.h"
#include "sim/wave/measured.h"

enum { UNSEEN_BITS = FRACTION_BITS - 29, NORMALISING_SCALE = 128 };

/* The size of a number, which need not be normal: 2^exponent times 1 and the fraction. */
typedef struct {
    U64 fraction;
    I64 exponent;
} Parts;

INLINE Parts parts_of(F64 x)
{
    F64 normal = CHOOSE(is_tiny(x), x * power_of_two(NORMALISING_SCALE), x);
    return (Parts){(U64)normal & (SMALLEST_NORMAL - 1),
                   biased_exponent(normal) - BIAS - (is_tiny(x) & NORMALISING_SCALE)};
}

/* The unit works on the low dword of each lane; the high one is 0. */
INLINE U32 position_of(Parts parts, bool of_root)
{
    U64 odd = of_root ? (U64)parts.exponent % 2 << FRACTION_BITS : (U64){0};
    return (U32)((parts.fraction | odd) >> UNSEEN_BITS);
}

INLINE F64 value_of(Estimate estimate)
{
    return (__builtin_convertvector(compact((U64)estimate.coarse), F64) +
            __builtin_convertvector(compact((U64)estimate.fine), F64) / (1 << FINE_BITS)) /
           (1 << COARSE_BITS);
}

INLINE F64 scaled(F64 x, I64 exponent)
{
    I64 first = exponent / 2;
    return x * (F64)((U64)(first + BIAS) << FRACTION_BITS) *
           (F64)((U64)(exponent - first + BIAS) << FRACTION_BITS);
}

/* Where the bits that the unit sees are those of a power of two, the others still count a little.
 */
INLINE F64 below_if_inexact(F64 size, Parts parts, U32 position)
{
    return (F64)((I64)size + (((U64)position == 0) & (parts.fraction != 0) & ~is_infinite(size)));
}

INLINE F64 by_class(F64 x, F64 if_zero, F64 if_infinite, F64 otherwise)
{
    return CHOOSE(is_nan(x), quieted(x),
                  CHOOSE(x == 0, if_zero, CHOOSE(is_infinite(x), if_infinite, otherwise)));
}

INLINE F64 reciprocal(F64 x)
{
    Parts parts = parts_of(x);
    U32 position = position_of(parts, false);
    F64 size = scaled(value_of(reciprocal_estimate(position, true)), -parts.exponent - 1);
    F64 above_power = (F64)((U64)scaled(power_of_two(0), -parts.exponent - 1) + 1);
    size = CHOOSE(parts.fraction == SMALLEST_NORMAL - 1, above_power,
                  below_if_inexact(size, parts, position));
    return with_sign(by_class(magnitude(x), from_bits(INFINITE_BITS), (F64){0}, size), x);
}

INLINE F64 inverse_root(F64 x)
{
    Parts parts = parts_of(x);
    U32 position = position_of(parts, true);
    F64 size =
        scaled(value_of(reciprocal_root_estimate(position, true)), -(parts.exponent >> 1) - 1);
    return CHOOSE(x < 0, default_nan(),
                  by_class(x, with_sign(from_bits(INFINITE_BITS), x), (F64){0},
                           below_if_inexact(size, parts, position)));
}

INLINE F64 root(F64 x)
{
    Parts parts = parts_of(x);
    F64 size = scaled(value_of(root_estimate(position_of(parts, true), true)), parts.exponent >> 1);
    return CHOOSE(x < 0, default_nan(), by_class(x, x, x, size));
}

#define FAMILY measured_f64_semantics
#define ROWS "sim/wave/lanes/measured_f64.def"
#include "sim/wave/lanes/rows.h"
