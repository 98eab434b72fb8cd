/*
 * Heap and arena allocation. These never return NULL, so they are for sizes that the stated limits
 * keep small; allocations that a user sizes (buffers) use calloc and report failure.
 */
#ifndef CORE_ALLOC_H
#define CORE_ALLOC_H

#include "core/base.h"

#include <stdlib.h>

/* Aborts, unless the program defines its own, as the command does. */
_Noreturn void out_of_memory(void);

void *heap_array(size_t count, size_t size); /* zeroed */
void *heap_resize(void *items, size_t count, size_t size);
char *heap_string(const char *text);
#define HEAP_NEW(Type, count) ((Type *)heap_array(count, sizeof(Type)))

/* Ready when zeroed. Everything in it is freed at once. */
typedef struct {
    struct ArenaChunk *chunks;
    size_t used, capacity;
} Arena;

void *arena_array(Arena *arena, size_t count, size_t size); /* zeroed, aligned to 16 */
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *text);
char *arena_substring(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
void arena_free(Arena *arena);
#define ARENA_NEW(arena, Type, count) ((Type *)arena_array(arena, count, sizeof(Type)))

#endif
