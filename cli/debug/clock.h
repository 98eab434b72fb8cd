/* Under --timing, the cycle at which the model issues the instruction that a wave stands at. */
#ifndef CLI_DEBUG_CLOCK_H
#define CLI_DEBUG_CLOCK_H

#include "cli/debug/machine.h"
#include "cli/timing/timing.h"

/* The cycles of the wave that was last asked about. Ready when zeroed. */
typedef struct {
    uint64_t wave;
    IssueCycles cycles;
} WaveClock;

void wave_clock_show(WaveClock *clock, const Setup *setup, const TimingRequest *timing,
                     const WaveView *wave);
void wave_clock_free(WaveClock *clock);

#endif
