/* Under --timing, the cycle at which the model issues the instruction that a wave stands at. */
#ifndef API_DEBUG_CLOCK_H
#define API_DEBUG_CLOCK_H

#include "api/debug/machine.h"
#include "api/timing/timing.h"
#include "core/console.h"

/* The cycles of the wave that was last asked about. Ready when zeroed. */
typedef struct {
    uint64_t wave;
    IssueCycles cycles;
} WaveClock;

void wave_clock_show(WaveClock *clock, const Setup *setup, const TimingRequest *timing,
                     const WaveView *wave, const Console *console);
void wave_clock_free(WaveClock *clock);

#endif
