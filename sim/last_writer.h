/* Finds the instruction that last wrote something, by watching the launch run again. */
#ifndef SIM_LAST_WRITER_H
#define SIM_LAST_WRITER_H

#include "sim/machine/observer.h"

typedef struct {
    /* What to watch: these bytes of a space or, if `size` is 0, a register of the first wave. */
    const Target *target;
    Space space;
    uint64_t address, size;
    unsigned code, register_lane;

    bool found;
    uint64_t instruction; /* its address, for program_place */
    uint32_t group[3], wave;
    int lane; /* NO_LANE for a scalar instruction */
} LastWriter;

Observer last_writer_observer(LastWriter *writer);

#endif
