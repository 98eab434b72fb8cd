/* Finds the parts of a large zeroed allocation that were ever touched, without touching the rest.
 */
#ifndef CORE_SPARSE_H
#define CORE_SPARSE_H

#include "core/base.h"

enum { BLOCK_BYTES = 4096 };

/* A set of the blocks of an array, counted from its start. */
typedef struct {
    uint64_t size; /* of the array, in bytes */
    bool *blocks;
} BlockSet;

BlockSet block_set_empty(uint64_t size);
/* Adds every block that may hold anything but zeros. `bytes` must be on the heap. */
void block_set_add_touched(BlockSet *set, const uint8_t *bytes);
/* The first offset from `offset` on that is in a block of the set, or else the array's size. */
uint64_t block_set_next(const BlockSet *set, uint64_t offset);
void block_set_free(BlockSet *set);

/* Visits the offset of each block. */
#define FOR_EACH_BLOCK_IN(offset, set)                                   \
    for (uint64_t offset = block_set_next(set, 0); offset < (set)->size; \
         offset = block_set_next(set, offset + BLOCK_BYTES))

static inline uint64_t block_length(uint64_t array_size, uint64_t offset)
{
    return MIN_OF(array_size - offset, (uint64_t)BLOCK_BYTES);
}

#endif
