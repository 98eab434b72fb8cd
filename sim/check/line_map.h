/* An item for each 64 bytes of the address space. Emptying the map keeps its memory for reuse. */
#ifndef SIM_CHECK_LINE_MAP_H
#define SIM_CHECK_LINE_MAP_H

#include "core/map.h"
#include "core/vec.h"

#include <string.h>

enum { LINE_BYTES = 64, MAP_PAGE_LINES = 16, MAP_SLOT_BITS = 8 };

typedef struct {
    uint64_t ready; /* a bit for each item that is in use */
    uint64_t items[];
} LinePage;

/* Ready when zeroed. */
typedef struct {
    /* A page stays in its slot, and goes to `others` if that is taken. */
    struct LineSlot {
        uint64_t number, round;
        LinePage *page;
    } slots[1 << MAP_SLOT_BITS], last;
    uint64_t past_rounds;
    IntMap others;
    VEC(LinePage *) pages;
    size_t used;
    Arena arena;
} LineMap;

LinePage *line_map_page(LineMap *map, uint64_t number, size_t item_bytes);

/* The item for the address `line` * LINE_BYTES. It begins as zeros, and never moves. */
static inline void *line_map_at(LineMap *map, uint64_t line, size_t item_bytes)
{
    uint64_t number = line / MAP_PAGE_LINES, place = line % MAP_PAGE_LINES;
    LinePage *page = map->last.page && map->last.number == number
                         ? map->last.page
                         : line_map_page(map, number, item_bytes);
    void *item = (char *)page->items + place * item_bytes;
    if (!(page->ready >> place & 1))
        memset(item, 0, item_bytes);
    page->ready |= UINT64_C(1) << place;
    return item;
}

void line_map_empty(LineMap *map);
void line_map_free(LineMap *map);

/* The bytes from `start` to `end` that lie in the first one's line, a bit for each. */
static inline uint64_t bytes_in_line(uint64_t start, uint64_t end)
{
    return low_bits((unsigned)MIN_OF(end - start, (uint64_t)LINE_BYTES)) << start % LINE_BYTES;
}

/* The first byte of each dword that has one of `bytes`. */
static inline uint64_t dword_starts(uint64_t bytes)
{
    bytes |= bytes >> 1;
    return (bytes | bytes >> 2) & UINT64_C(0x1111111111111111);
}

static inline uint64_t next_line(uint64_t address)
{
    return (address | (LINE_BYTES - 1)) + 1;
}

#endif
