/* The shift register of v_prng_b32, which stochastic rounding steps from element to element. */
#ifndef SIM_WAVE_LANES_RANDOM_H
#define SIM_WAVE_LANES_RANDOM_H

#include "sim/wave/lanes/chunk.h"

INLINE U32 next_random(U32 seed)
{
    enum { TAPS = 197 };
    return seed << 1 ^ ((U32)((I32)seed >> 31) & TAPS);
}

#endif
