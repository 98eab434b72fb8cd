/* Double-precision arithmetic. */
#define REAL_BITS 64
#include "sim/wave/lanes/arithmetic.h"

/* At 2^52 a double's low bits are an integer's. */
INLINE F64 from_unsigned(U64 a)
{
    return (F64)(a | POWER_BITS(FRACTION_BITS)) - power_of_two(FRACTION_BITS);
}

INLINE U64 to_integer(F64 x)
{
    return (U64)(truncated(x) + 0x1.8p52);
}

#define FAMILY f64_semantics
#define ROWS "sim/wave/lanes/f64.def"
#include "sim/wave/lanes/rows.h"
