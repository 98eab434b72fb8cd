#include "core/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { ARENA_ALIGNMENT = 16, FIRST_CHUNK_BYTES = 1 << 12, LARGEST_CHUNK_BYTES = 1 << 20 };

struct ArenaChunk {
    struct ArenaChunk *next;
    _Alignas(ARENA_ALIGNMENT) char bytes[];
};

__attribute__((weak)) _Noreturn void out_of_memory(void)
{
    abort();
}

static void *require(void *allocation)
{
    if (!allocation)
        out_of_memory();
    return allocation;
}

void *heap_array(size_t count, size_t size)
{
    return require(calloc(MAX_OF(count, 1), MAX_OF(size, 1)));
}

void *heap_resize(void *items, size_t count, size_t size)
{
    return require(reallocarray(items, MAX_OF(count, 1), MAX_OF(size, 1)));
}

char *heap_string(const char *text)
{
    return require(strdup(text));
}

static void add_chunk(Arena *arena, size_t needed)
{
    size_t doubled = MAX_OF(2 * arena->capacity, (size_t)FIRST_CHUNK_BYTES);
    size_t usual = MIN_OF(doubled, (size_t)LARGEST_CHUNK_BYTES);
    size_t capacity = MAX_OF(needed, usual);
    struct ArenaChunk *chunk = heap_array(1, sizeof *chunk + capacity);
    chunk->next = arena->chunks;
    *arena = (Arena){.chunks = chunk, .capacity = capacity};
}

void *arena_array(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        out_of_memory();
    bytes = align_up(bytes, ARENA_ALIGNMENT);
    if (!arena->chunks || bytes > arena->capacity - arena->used)
        add_chunk(arena, bytes);
    void *start = arena->chunks->bytes + arena->used;
    arena->used += bytes;
    return start;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_array(arena, 1, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_substring(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_array(arena, 1, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_array(arena, 1, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena)
{
    while (arena->chunks) {
        struct ArenaChunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
    *arena = (Arena){0};
}
