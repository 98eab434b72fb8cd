/* How the transposing loads exchange elements between lanes. */
#ifndef SIM_MEMORY_TRANSPOSE_H
#define SIM_MEMORY_TRANSPOSE_H

#include "sim/memory/plan.h"

/* Those of global memory take addresses from this many lanes, whatever the size of the wave. */
enum { TRANSPOSING_LANES = 32 };

/* `rows` is laid out as Transfer.stage, and holds what each lane has read from its own address. */
void transpose_rows(const MemoryPlan *plan, uint8_t *rows);

#endif
