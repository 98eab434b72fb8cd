/* Loops over lanes, for the files that are built once per host. */
#ifndef SIM_WAVE_LANES_LANES_H
#define SIM_WAVE_LANES_LANES_H

#include "sim/wave/op.h"

#ifndef HOST
#define HOST baseline
#endif

#define FOR_ACTIVE_LANES(lane, wave) FOR_EACH_BIT(lane, wave_exec(wave))

#endif
