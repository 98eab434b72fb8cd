/* Loops over lanes, for the files that are built once per host. */
#ifndef SIM_WAVE_LANES_LANES_H
#define SIM_WAVE_LANES_LANES_H

#include "sim/wave/op.h"

#ifndef HOST
#define HOST baseline
#endif

/* Vectorised, so the body may touch only its own index of each array. */
#ifdef __clang__
#define INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT_ITERATIONS _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#endif
#define FOR_LANES(lane) INDEPENDENT_ITERATIONS for (unsigned lane = 0; lane < WAVE_LANES; lane++)

#define FOR_ACTIVE_LANES(lane, wave) FOR_EACH_BIT(lane, wave_exec(wave))

#endif
