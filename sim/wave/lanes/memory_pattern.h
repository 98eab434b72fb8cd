/*
 * Most instructions have the same distances between their lanes' addresses each time they run: a
 * row, a tile, a broadcast. One comparison with that pattern then stands for the survey, and the
 * way to move the data is already known.
 */
#ifndef SIM_WAVE_LANES_MEMORY_PATTERN_H
#define SIM_WAVE_LANES_MEMORY_PATTERN_H

#include "sim/wave/lanes/memory.h"

/* Moves the data, whose lowest address is `host`, and goes on to the next operation. */
typedef Op *Finisher(Wave *wave, Op *op, uintptr_t host, const Pattern *pattern);

enum { MOST_PREFETCHES = 32 };

/* Its chunks are all alike, so that a whole wave is tested against `starts` and `distances`. */
struct Pattern {
    uint64_t extent; /* the largest offset */
    Finisher *finish;
    uint32_t starts[CHUNKS]; /* the lowest offset in each chunk */
    uint64_t span[2];        /* a bit for each byte from a chunk's start to its end, if nearby */
    U32 distances;           /* from a chunk's start */
    uint32_t line_count;     /* an even number */
    uint32_t lines[MOST_PREFETCHES];
    Shape shape;
    Vreg offsets; /* from the lowest address */
};

/* Fills in the pattern from a whole wave's addresses. False if it would gain nothing. */
bool HOSTED(learn_pattern)(Pattern *pattern, const FastPlan *fast, const Vreg *low, unsigned lanes);

#endif
