/* Single-precision arithmetic, which half precision is widened to. */
#define REAL_BITS 32
#include "sim/wave/lanes/arithmetic.h"

enum { SMALLEST_NORMAL_F16 = POWER_BITS(-14), BELOW_ONE_F16 = POWER_BITS(0) - (1 << 13) };

/* Zero times anything is zero. */
INLINE F32 legacy_product(F32 x, F32 y)
{
    return CHOOSE((x == 0) | (y == 0), (F32){0}, x * y);
}

INLINE F32 flushed_sum(F32 x, F32 y)
{
    return flushed(flushed(x) + flushed(y));
}

INLINE F32 legacy_mad(F32 x, F32 y, F32 z)
{
    F32 product = WITH_NANS(legacy_product(flushed(x), flushed(y)), x, y);
    return WITH_NANS(flushed_sum(product, z), product, z);
}

INLINE F32 legacy_fma(F32 x, F32 y, F32 z)
{
    I32 counts = ~(is_tiny(x) | is_tiny(y));
    x = (F32)((I32)x & counts);
    y = (F32)((I32)y & counts);
    return WITH_NANS(flushed(fma_f32(x, y, flushed(z))), x, y, z);
}

/* Enough to overflow any half but no f32, so that FP16_OVFL can tell that from a true infinity. */
INLINE U32 within_f32_range(I32 exponent)
{
    return (U32)min_i32(exponent, (I32)splat(64));
}

/* The larger of the two left by the first source that equals the largest, where -0 equals +0. */
INLINE F32 median(F32 x, F32 y, F32 z, uint32_t mode)
{
    F32 without_z = maximum(x, y, mode), largest = maximum(without_z, z, mode);
    F32 middle = CHOOSE(largest == y, maximum(x, z, mode), without_z);
    middle = CHOOSE(largest == x, maximum(y, z, mode), middle);
    return CHOOSE(is_nan(x) | is_nan(y) | is_nan(z), minimum(minimum(x, y, mode), z, mode), middle);
}

#define FAMILY f32_semantics
#define ROWS "sim/wave/lanes/f32.def"
#include "sim/wave/lanes/rows.h"
