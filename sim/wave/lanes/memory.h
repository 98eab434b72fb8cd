/*
 * The fast paths of memory instructions. A handler turns the lanes' addresses into offsets from one
 * host pointer, tests them all at once, and calls a mover that suits their shape. Whatever is
 * unusual, at fault or observed takes the general path of sim/memory, which defines the semantics.
 */
#ifndef SIM_WAVE_LANES_MEMORY_H
#define SIM_WAVE_LANES_MEMORY_H

#include "sim/memory/plan.h"
#include "sim/wave/lanes/lanes.h"

enum { CHUNK_LANES = 8, CHUNKS = WAVE_LANES / CHUNK_LANES };

typedef uint32_t Chunk __attribute__((vector_size(4 * CHUNK_LANES)));

typedef enum {
    SHAPE_RUNS,      /* all lanes are active, and in each chunk they follow each other */
    SHAPE_UNIFORM,   /* all are active, and those of each chunk have one address */
    SHAPE_SCATTERED, /* all are active */
    SHAPE_PARTIAL,
    SHAPE_COUNT,
    SHAPE_STRAY = SHAPE_COUNT, /* some lane needs the general path */
} Shape;

/* Moves data between `registers` and `base` plus each active lane's offset. */
typedef void Mover(Wave *wave, const Plan *plan, uint8_t *base, Vreg *registers);

static inline Vreg *lane_offsets(Wave *wave)
{
    return &wave->temporary[0];
}

/* A mover for each Shape that moves `bytes` of a lane's data; NULL if there are none. */
Mover *const *HOSTED(memory_movers)(const Plan *plan, unsigned bytes);

#endif
