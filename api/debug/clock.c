#include "api/debug/clock.h"

#include "sim/replay/replay.h"

#include <inttypes.h>

/* The model orders waves as a board would, so it runs the launch apart, from the beginning. */
static void follow(WaveClock *clock, const Setup *setup, const TimingRequest *timing,
                   const WaveView *wave, const Console *console)
{
    Diag diag = {0};
    Memory memory = {0};
    Launch launch;
    wave_clock_free(clock);
    clock->wave = wave->number;
    Simulator *simulator = sim_create(setup->module->program, setup->request->host, &diag);
    if (simulator && setup_bind(setup, &memory, &launch, &diag))
        timing_follow_wave(
            simulator,
            &(SimJob){.kernel = setup->entry->kernel, .launch = &launch, .memory = &memory},
            timing->has_board ? &timing->board : NULL,
            wave->number / launch_waves_per_group(&launch, &setup->entry->target), wave->index,
            &clock->cycles, &diag);
    console_take_diag(console, &diag);
    if (simulator)
        sim_free(simulator);
    memory_free(&memory);
}

void wave_clock_show(WaveClock *clock, const Setup *setup, const TimingRequest *timing,
                     const WaveView *wave, const Console *console)
{
    if (!clock->cycles.count || clock->wave != wave->number)
        follow(clock, setup, timing, wave, console);
    if (wave->steps < clock->cycles.count)
        console_printf(console, "   cycle %" PRIu64 "\n", clock->cycles.items[wave->steps]);
    else
        console_printf(console,
                       "   cycle unknown: the model followed this wave for %zu instructions\n",
                       clock->cycles.count);
}

void wave_clock_free(WaveClock *clock)
{
    VEC_FREE(&clock->cycles);
}
