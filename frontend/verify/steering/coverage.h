/* Counts how often the trials reach each basic block of a function and of those that it calls. */
#ifndef FRONTEND_VERIFY_STEERING_COVERAGE_H
#define FRONTEND_VERIFY_STEERING_COVERAGE_H

#include "frontend/verify/harness/harness.h"

#define NO_BLOCK SIZE_MAX
#define UNREACHABLE UINT32_MAX

typedef struct {
    const IrBlock *block;
    uint64_t lanes;  /* over the trials that count, each of which adds at most a wave */
    uint64_t latest; /* lanes in the latest run */
} BlockCount;

typedef struct {
    Arena arena;
    VEC(BlockCount) blocks; /* the function's own entry is the first */
    IntMap starts;          /* by function: the position of its entry, plus 1 */
    IntMap calls;           /* by function: the positions of the blocks that call it */
    VEC(size_t) entered;    /* in the latest run */
} Coverage;

void coverage_create(Coverage *coverage, const Harness *harness);
void coverage_free(Coverage *coverage);

size_t coverage_position(const Coverage *coverage, const IrBlock *block); /* or NO_BLOCK */
void coverage_begin_run(Coverage *coverage);
void coverage_enter(Coverage *coverage, size_t position, unsigned lanes);
/* Counts the latest run, with at most that many lanes for a block. */
void coverage_keep_run(Coverage *coverage, unsigned most_lanes);
/* How many branches and calls lie between each block and the goal, or UNREACHABLE. */
void coverage_distances(const Coverage *coverage, size_t goal, uint32_t *distances);

#endif
