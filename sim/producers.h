/* Which instruction computed each value of a run. A copy passes on the producer of its source. */
#ifndef SIM_PRODUCERS_H
#define SIM_PRODUCERS_H

#include "core/map.h"
#include "sim/dispatch.h"

/* Ready when zeroed. It holds the addresses of instructions, with 0 where none is known. */
typedef struct {
    struct WaveProducers *waves[MAX_GROUP_WAVES];
    IntMap dwords; /* of scratch and the LDS, through which spills and arguments are copied */
} Producers;

/* Call these from an observer's `before` and `access`. */
void producers_note_step(Producers *producers, const Target *target, const Step *step);
void producers_note_access(Producers *producers, const Step *step, const Access *access);

uint64_t producer_of_register(Producers *producers, const Step *step, unsigned code, unsigned lane);
/* Of byte `position` of what the step stores. */
uint64_t producer_of_data(Producers *producers, const Step *step, unsigned position, unsigned lane);
/* It is ready again afterwards. */
void producers_free(Producers *producers);

#endif
