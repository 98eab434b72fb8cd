/* Random kernels whose results are defined for every input and every number of work-items. */
#ifndef FRONTEND_VERIFY_FUZZ_GENERATE_H
#define FRONTEND_VERIFY_FUZZ_GENERATE_H

#include "isa/target.h"

/* What a kernel may hold besides integer arithmetic of up to 64 bits. */
typedef enum {
    TOPIC_DIVISION = 1 << 0,
    TOPIC_WIDE = 1 << 1,
    TOPIC_VECTORS = 1 << 2,
    TOPIC_FLOATS = 1 << 3,
    TOPIC_BRANCHES = 1 << 4,
    TOPIC_LOOPS = 1 << 5,
    TOPIC_LDS = 1 << 6,
    TOPIC_SCRATCH = 1 << 7,
    TOPIC_CALLS = 1 << 8,
    TOPIC_CROSS_LANE = 1 << 9,
    TOPIC_REDUCTIONS = 1 << 10,
    TOPIC_INTRINSICS = 1 << 11, /* the arithmetic ones of llvm.amdgcn */
    TOPIC_OVERLAP = 1 << 12,
    TOPIC_FLAT = 1 << 13,
    TOPIC_SHARING = 1 << 14,
    TOPIC_MATRICES = 1 << 15,
    TOPIC_NARROW_FLOATS = 1 << 16,
    TOPIC_ALL = (1 << 17) - 1,
} Topic;

/* Adds the topics in "floats,lds" to `*topics`. */
bool topics_parse(const char *list, Loc loc, unsigned *topics, Diag *diag);

typedef struct {
    uint64_t seed;
    Target target;
    unsigned topics;
} FuzzRecipe;

/*
 * Appends a module whose first `count` definitions are the kernels `fuzz_SEED_NUMBER`; the
 * functions that they call follow. Each kernel depends only on the recipe and its number.
 */
void fuzz_generate(const FuzzRecipe *recipe, const uint64_t *numbers, size_t count, Text *out);

#endif
