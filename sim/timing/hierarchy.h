/* The caches and DRAM. A request learns at once when it will finish, so nothing is ticked. */
#ifndef SIM_TIMING_HIERARCHY_H
#define SIM_TIMING_HIERARCHY_H

#include "sim/timing/cache.h"
#include "sim/timing/footprint.h"
#include "sim/timing/timing.h"

enum { CLUSTER_UNITS = 4 }; /* compute units that share the scalar and instruction caches */

typedef struct {
    const Board *board;
    uint64_t stretch_start;
    Cache *l1s, *scalar_caches, *instruction_caches;
    Cache l2;
    Server *slices, dram, gds;
    uint64_t read_ticks, write_ticks; /* of DRAM, for a line */
    HitCount counts[CACHE_COUNT];
    uint64_t lines_read, lines_written;
} Hierarchy;

void hierarchy_init(Hierarchy *memory, const Board *board);
void hierarchy_free(Hierarchy *memory);

/* How many cycles past the start of the stretch the busiest shared server has work for. */
uint64_t hierarchy_backlog(const Hierarchy *memory);

/* Each returns the cycle at which a request of compute unit `cu` is complete. */

/* `coherent` loads, like stores and atomics, go past the L1. */
uint64_t hierarchy_vector(Hierarchy *memory, unsigned cu, const Footprint *footprint, bool coherent,
                          uint64_t cycle);
uint64_t hierarchy_scalar(Hierarchy *memory, unsigned cu, const Footprint *footprint, bool coherent,
                          uint64_t cycle);
uint64_t hierarchy_gds(Hierarchy *memory, unsigned busy_cycles, uint64_t cycle);
/* Code that a cache sees for the `first_time` counts as prefetched, as on a repeated launch. */
uint64_t hierarchy_fetch(Hierarchy *memory, unsigned cu, uint64_t line, bool first_time,
                         uint64_t cycle);

#endif
