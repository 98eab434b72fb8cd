#include "core/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t old_capacity = *capacity;
    size_t doubled = old_capacity ? 2 * old_capacity : 4;
    *capacity = MAX_OF(needed, doubled);
    if (!arena)
        return heap_resize(items, *capacity, item_size);
    void *grown = arena_array(arena, *capacity, item_size);
    return old_capacity ? memcpy(grown, items, old_capacity * item_size) : grown;
}
