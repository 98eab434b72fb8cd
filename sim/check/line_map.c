#include "sim/check/line_map.h"

static LinePage *take_page(LineMap *map, size_t item_bytes)
{
    if (map->used == map->pages.count)
        VEC_PUSH(&map->pages,
                 arena_array(&map->arena, 1, sizeof(LinePage) + MAP_PAGE_LINES * item_bytes));
    LinePage *page = map->pages.items[map->used++];
    page->ready = 0;
    return page;
}

LinePage *line_map_page(LineMap *map, uint64_t number, size_t item_bytes)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    struct LineSlot *slot = &map->slots[number * golden_ratio >> (64 - MAP_SLOT_BITS)];
    if (slot->round <= map->past_rounds)
        *slot = (struct LineSlot){number, map->past_rounds + 1, take_page(map, item_bytes)};
    LinePage *page = slot->page;
    if (slot->number != number) {
        IntValue *other = int_map_at(&map->others, number);
        if (!other->pointer)
            other->pointer = take_page(map, item_bytes);
        page = other->pointer;
    }
    map->last.number = number;
    return map->last.page = page;
}

void line_map_empty(LineMap *map)
{
    IntMap *others = &map->others;
    if (others->count > others->capacity / 8) {
        memset(others->slots, 0, others->capacity * sizeof *others->slots);
        others->count = 0;
    } else if (others->count) {
        int_map_free(others);
    }
    map->past_rounds++;
    map->last.page = NULL;
    map->used = 0;
}

void line_map_free(LineMap *map)
{
    int_map_free(&map->others);
    VEC_FREE(&map->pages);
    arena_free(&map->arena);
    *map = (LineMap){0};
}
