/* Who wrote this value? It is found by watching the launch run again. */
#ifndef SIM_LAST_WRITER_H
#define SIM_LAST_WRITER_H

#include "isa/effects.h"
#include "sim/producers.h"

/* Some bytes of a space or, if `size` is 0, some registers. */
typedef struct {
    Space space;
    uint64_t address, size;
    RegRange registers;
    uint64_t ignored_lanes; /* whose writes do not count */
} Destination;

/* The last lane of the access that stores into it, or NO_LANE. */
int access_last_lane_into(const Access *access, const Destination *destination);
/* Whether an instruction is about to write any of the registers. */
bool step_writes_into(const Target *target, const Step *step, const Destination *destination);

typedef struct {
    const Target *target; /* the kernel's own */
    Destination watched;  /* Registers and scratch are those of a workgroup's first wave. */
    bool any_group;       /* Otherwise they and the LDS are those of the first workgroup. */
    bool finds_producer;  /* It is then slower, and must be freed. */

    bool found;
    uint64_t instruction; /* its address, for program_place */
    uint64_t producer;    /* of the instruction that computed the value, copies aside; or 0 */
    uint32_t group[3], wave;
    int lane; /* NO_LANE for a scalar instruction */

    Producers producers;
} LastWriter;

Observer last_writer_observer(LastWriter *writer);
void last_writer_free(LastWriter *writer);

#endif
