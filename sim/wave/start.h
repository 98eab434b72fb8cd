/* Gives a wave its first registers, with the host's widest stores. */
#ifndef SIM_WAVE_START_H
#define SIM_WAVE_START_H

#include "sim/wave/wave.h"

typedef struct {
    const uint32_t *sgprs;         /* REG_SCALAR_COUNT of them */
    unsigned lanes;                /* of the VGPRs, that are set: all or half */
    unsigned id_count;             /* VGPRs from v0 up, that hold the work-items' ids */
    unsigned first_zero, end_zero; /* VGPRs */
} WaveStart;

/* `ids` has a row for each of those VGPRs. */
typedef void WaveStarter(Wave *wave, const WaveStart *start, const uint32_t *ids);

#define DECLARE_STARTER(path, host, ...) WaveStarter start_wave_##host;
HOST_PATHS(DECLARE_STARTER)
#undef DECLARE_STARTER

#endif
