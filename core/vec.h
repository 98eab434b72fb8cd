/* Growable arrays, ready when zeroed. The macros evaluate `vec` more than once. */
#ifndef CORE_VEC_H
#define CORE_VEC_H

#include "core/alloc.h"

#define VEC(Type)               \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

/* Room for `needed` items: in `arena`, or on the heap if that is NULL. */
void *vec_grow(Arena *arena, void *items, size_t *capacity, size_t needed, size_t item_size);

#define VEC_RESERVE_IN(arena, vec, needed)                                               \
    ((needed) > (vec)->capacity                                                          \
         ? (void)((vec)->items = vec_grow(arena, (vec)->items, &(vec)->capacity, needed, \
                                          sizeof *(vec)->items))                         \
         : (void)0)
#define VEC_PUSH_IN(arena, vec, ...)                                                           \
    (VEC_RESERVE_IN(arena, vec, (vec)->count + 1), (vec)->items[(vec)->count] = (__VA_ARGS__), \
     (void)(vec)->count++)
#define VEC_RESERVE(vec, needed) VEC_RESERVE_IN(NULL, vec, needed)
#define VEC_PUSH(vec, ...) VEC_PUSH_IN(NULL, vec, __VA_ARGS__)
#define VEC_INSERT(vec, position, item)                                          \
    (VEC_RESERVE(vec, (vec)->count + 1),                                         \
     __builtin_memmove((vec)->items + (position) + 1, (vec)->items + (position), \
                       ((vec)->count++ - (position)) * sizeof *(vec)->items),    \
     (void)((vec)->items[position] = (item)))
#define VEC_REMOVE(vec, position)                                                      \
    ((void)__builtin_memmove((vec)->items + (position), (vec)->items + (position) + 1, \
                             (--(vec)->count - (position)) * sizeof *(vec)->items))
#define VEC_POP(vec) ((vec)->items[--(vec)->count])
#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])
#define VEC_FREE(vec) \
    (free((vec)->items), (vec)->items = NULL, (void)((vec)->count = (vec)->capacity = 0))

/* `item` points at each element in turn; the array must not grow meanwhile. */
#define FOR_EACH(item, vec)                                \
    for (__typeof__((vec)->items[0]) *item = (vec)->items; \
         item && item < (vec)->items + (vec)->count; item++)

#endif
