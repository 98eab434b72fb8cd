/*
 * The fast paths of memory instructions. A handler sees the lanes' addresses as offsets from one
 * host address, tests them all at once, and calls a mover that suits their shape. Whatever is
 * unusual or at fault takes the general path of sim/memory, which defines the semantics.
 */
#ifndef SIM_WAVE_LANES_MEMORY_H
#define SIM_WAVE_LANES_MEMORY_H

#include "sim/memory/plan.h"
#include "sim/wave/lanes/chunk.h"

/* Whether `exec` is all of a wave64 or all of a wave32. */
INLINE bool is_full(uint64_t exec)
{
    return exec == UINT64_MAX || exec == UINT32_MAX;
}

/* The lanes that are worth looking at: a wave32 never has the upper half. */
INLINE unsigned lanes_in_use(uint64_t exec)
{
    return exec > UINT32_MAX ? WAVE_LANES : WAVE_LANES / 2;
}

#define FOR_CHUNKS_OF(chunk, lanes) \
    FOR_CHUNKS(chunk)               \
        if ((chunk) < CHUNKS / 2 || (lanes) == WAVE_LANES)

typedef enum {
    SHAPE_RUNS,        /* all lanes are active, and in each chunk they follow each other */
    SHAPE_UNIFORM,     /* all are active, and those of each chunk have one address */
    SHAPE_SCATTERED,   /* all are active */
    SHAPE_PARTIAL_RUN, /* the active ones are where they would be if all followed each other */
    SHAPE_PARTIAL,
    /* The first three again, for all of a wave32 */
    SHAPE_RUNS_32,
    SHAPE_UNIFORM_32,
    SHAPE_SCATTERED_32,
    SHAPE_COUNT,
    SHAPE_STRAY = SHAPE_COUNT, /* some lane needs the general path */
} Shape;

/* One of the first three shapes, for an `exec` that is_full(). */
INLINE Shape full_shape(Shape shape, uint64_t exec)
{
    return exec == UINT64_MAX ? shape : shape - SHAPE_RUNS + SHAPE_RUNS_32;
}

/*
 * Moves data between `registers` and the host address `base` plus each active lane's offset. The
 * offsets may be in one of those registers.
 */
typedef void Mover(Wave *wave, const MemoryPlan *plan, uintptr_t base, const uint32_t *offset,
                   Vreg *registers);

/* A mover for each Shape that moves `bytes` of a lane's data; NULL if there are none. */
Mover *const *HOSTED(memory_movers)(const MemoryPlan *plan, unsigned bytes);

#endif
