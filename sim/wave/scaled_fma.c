/* The rescaling case of v_div_fmas, which scales down only where |c| < 2. */
#include "sim/wave/semantics.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

/*
 * Scaling the rounded sum is right but in two cases. If the sum overflowed, a factor is scaled
 * instead; c is then too small to do more than break a tie. If it landed midway between two
 * denormals, in round-to-nearest, the sums rounded each way say from which side.
 */
#define DEFINE_SCALED_FMA(name, Type, fused, scale, absolute, smallest, largest)        \
    Type name(Type a, Type b, Type c, int exponent)                                     \
    {                                                                                   \
        Type sum = fused(a, b, c), result = scale(sum, exponent);                       \
        if (exponent < 0 && absolute(sum) >= largest)                                   \
            return absolute(a) > absolute(b) ? fused(scale(a, exponent), b, c)          \
                                             : fused(a, scale(b, exponent), c);         \
        if (exponent > 0 || fegetround() != FE_TONEAREST ||                             \
            absolute(sum - scale(result, -exponent)) != scale(smallest, -exponent - 1)) \
            return result;                                                              \
        volatile Type addend = c, above, below;                                         \
        fesetround(FE_UPWARD);                                                          \
        above = fused(a, b, addend);                                                    \
        fesetround(FE_DOWNWARD);                                                        \
        below = fused(a, b, addend);                                                    \
        fesetround(FE_TONEAREST);                                                       \
        return scale(sum == above ? below : above, exponent);                           \
    }

DEFINE_SCALED_FMA(scaled_fma_f32, float, fmaf, scalbnf, fabsf, FLT_TRUE_MIN, FLT_MAX)
DEFINE_SCALED_FMA(scaled_fma_f64, double, fma, scalbn, fabs, DBL_TRUE_MIN, DBL_MAX)
