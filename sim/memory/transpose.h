/* How the transposing reads of the LDS exchange elements between lanes. */
#ifndef SIM_MEMORY_TRANSPOSE_H
#define SIM_MEMORY_TRANSPOSE_H

#include "sim/memory/plan.h"

/* `rows` is laid out as Transfer.stage, and holds what each lane has read from its own address. */
void transpose_rows(const MemoryPlan *plan, uint8_t *rows);

#endif
