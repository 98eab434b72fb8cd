/* Floating point on a chunk, written once for f32 and f64. Define REAL_BITS first. */
#ifndef SIM_WAVE_LANES_REAL_H
#define SIM_WAVE_LANES_REAL_H

#include "sim/wave/lanes/chunk.h"
#include "sim/wave/semantics.h"

#if REAL_BITS == 32
typedef F32 Real;
typedef U32 Bits;
typedef I32 Signed;
typedef float RealLane;
typedef uint32_t BitsLane;
enum { FRACTION_BITS = 23, BIAS = 127, DIVISION_SCALE = 64, DIVISION_SPREAD = 96 };
#define real_fma fma_f32
#define real_sqrt sqrt_f32
#define lane_scaled_fma scaled_fma_f32
#define lane_scalbn scalbnf
#else
typedef F64 Real;
typedef U64 Bits;
typedef I64 Signed;
typedef double RealLane;
typedef uint64_t BitsLane;
enum { FRACTION_BITS = 52, BIAS = 1023, DIVISION_SCALE = 128, DIVISION_SPREAD = 768 };
#define real_fma fma_f64
#define real_sqrt sqrt_f64
#define lane_scaled_fma scaled_fma_f64
#define lane_scalbn scalbn
#endif

#define REAL_LANES (CHUNK_BYTES / sizeof(RealLane))
#define SIGN_BIT ((BitsLane)1 << (REAL_BITS - 1))
#define SMALLEST_NORMAL ((BitsLane)1 << FRACTION_BITS)
#define INFINITE_BITS (SIGN_BIT - SMALLEST_NORMAL)
#define QUIET_BIT (SMALLEST_NORMAL >> 1)
#define POWER_BITS(exponent) ((BitsLane)(BIAS + (exponent)) << FRACTION_BITS)

INLINE Real from_bits(BitsLane bits)
{
    return (Real)((Bits){0} + bits);
}

INLINE Real power_of_two(int exponent)
{
    return from_bits(POWER_BITS(exponent));
}

#define HIDE_VALUE(variable) __asm__("" : "+r"(variable))

/* What an invalid operation gives. Hidden from the optimiser, which takes all NaNs to be alike. */
INLINE Real default_nan(void)
{
    BitsLane bits = SIGN_BIT | INFINITE_BITS | QUIET_BIT;
    HIDE_VALUE(bits);
    return from_bits(bits);
}

INLINE Real magnitude(Real x)
{
    return (Real)((Bits)x & ~SIGN_BIT);
}

/* `size` must not be negative. */
INLINE Real with_sign(Real size, Real x)
{
    return (Real)((Bits)size | ((Bits)x & SIGN_BIT));
}

INLINE Signed biased_exponent(Real x)
{
    return (Signed)((Bits)magnitude(x) >> FRACTION_BITS);
}

INLINE Signed is_nan(Real x)
{
    return x != x; // NOLINT(misc-redundant-expression)
}

INLINE Signed is_signalling(Real x)
{
    return is_nan(x) & (((Bits)x & QUIET_BIT) == 0);
}

INLINE Signed is_infinite(Real x)
{
    return (Bits)magnitude(x) == INFINITE_BITS;
}

/* Zero or denormal. */
INLINE Signed is_tiny(Real x)
{
    return ((Bits)x & INFINITE_BITS) == 0;
}

INLINE Real quieted(Real x)
{
    return (Real)((Bits)x | ((Bits)is_nan(x) & QUIET_BIT));
}

/* For what only selects or packs a value. */
INLINE Real as_passed_on(Real x, uint32_t mode)
{
    return mode & RULE_QUIETS_NANS ? quieted(x) : x;
}

INLINE Real with_nans(Real result, Real x, Real y, Real z)
{
    if (!ANY(is_nan(result)))
        return result;
    Real nan = CHOOSE(is_nan(x), x, CHOOSE(is_nan(y), y, CHOOSE(is_nan(z), z, default_nan())));
    return CHOOSE(is_nan(result), (Real)((Bits)nan | QUIET_BIT), result);
}

/*
 * Hosts and compilers differ in which NaN arithmetic gives. Where `result` is one, this gives the
 * first NaN of up to three sources, quieted, or else the default NaN.
 */
#define WITH_NANS(result, ...) WITH_NANS_OF_THREE(result, __VA_ARGS__, (Real){0}, (Real){0}, 0)
#define WITH_NANS_OF_THREE(result, x, y, z, ...) with_nans(result, x, y, z)

INLINE Real flushed(Real x)
{
    return (Real)((Bits)x & ~((Bits)is_tiny(x) >> 1));
}

INLINE Real largest_if_infinite(Real x)
{
    return (Real)((Signed)x + is_infinite(x));
}

/* Within 1 ulp: dividing first halves that rounding's error. Scaling keeps the quotient normal. */
INLINE Real reciprocal_root(Real x)
{
    Signed large = x > 1;
    Real root = real_sqrt(CHOOSE(large, power_of_two(64), power_of_two(-64)) / magnitude(x));
    root *= CHOOSE(large, power_of_two(-32), power_of_two(32));
    return CHOOSE(x >= 0, with_sign(root, x), default_nan());
}

/* These four need the host to round to nearest. */
INLINE Real nearest_integer(Real x)
{
    Real size = magnitude(x), whole = power_of_two(FRACTION_BITS);
    return with_sign(CHOOSE(size < whole, size + whole - whole, size), x);
}

INLINE Real rounded_down(Real x)
{
    Real nearest = nearest_integer(x);
    return CHOOSE(nearest > x, nearest - 1, nearest);
}

INLINE Real rounded_up(Real x)
{
    return -rounded_down(-x);
}

INLINE Real truncated(Real x)
{
    return with_sign(rounded_down(magnitude(x)), x);
}

/* NaN gives 0. */
INLINE Real limited(Real x, RealLane low, RealLane high)
{
    x = (Real)((Signed)x & ~is_nan(x));
    x = CHOOSE(x < low, (Real){0} + low, x);
    return CHOOSE(x > high, (Real){0} + high, x);
}

#endif
