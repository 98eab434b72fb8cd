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

/*
 * The hardware's reciprocals and roots are good to 2^29 ulp, so the last 29 bits of the true one
 * are dropped. The lowest stays set if any was: otherwise Newton's method could not reach the
 * reciprocal of a mantissa of all ones, which lies just above a tie.
 */
INLINE F64 estimate(F64 exact, F64 source)
{
    U64 dropped = (U64)exact & low_bits(29);
    return WITH_NANS((F64)(((U64)exact ^ dropped) | ((U64)(dropped != 0) & 1)), source);
}

#define FAMILY f64_semantics
#define ROWS "sim/wave/lanes/f64.def"
#include "sim/wave/lanes/rows.h"
