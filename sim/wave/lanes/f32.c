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
    return settled(flushed(flushed(x) + flushed(y)));
}

INLINE F32 median(F32 x, F32 y, F32 z, uint32_t mode)
{
    F32 low = minimum(x, y, mode);
    F32 middle = maximum(low, minimum(maximum(x, y, mode), z, mode), mode);
    return CHOOSE(is_nan(x) | is_nan(y) | is_nan(z), minimum(low, z, mode), middle);
}

#define FAMILY f32_semantics
#define ROWS "sim/wave/lanes/f32.def"
#include "sim/wave/lanes/rows.h"
