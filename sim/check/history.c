#include "sim/check/history.h"

#include <string.h>

void history_give_updaters(History *history, Block *block)
{
    if (history->used_updaters == history->updaters.count)
        VEC_PUSH(&history->updaters, ARENA_NEW(&history->arena, uint32_t, BLOCK_BYTES / 4));
    block->updaters = memset(history->updaters.items[history->used_updaters++], 0, BLOCK_BYTES);
}

uint32_t history_new_record(History *history)
{
    uint32_t index = (uint32_t)MAX_OF(history->records.count, 1);
    VEC_RESERVE(&history->records, index + 1);
    history->records.count = index + 1;
    return index;
}

void history_remove(History *history, uint32_t *link)
{
    uint32_t index = *link;
    *link = history->records.items[index].next;
    history->records.items[index].next = history->first_free;
    history->first_free = index;
}

void history_clear(History *history, Block *block)
{
    while (block->first)
        history_remove(history, &block->first);
    if (block->updaters)
        memset(block->updaters, 0, BLOCK_BYTES);
    *block = (Block){.updaters = block->updaters};
}

void history_empty(History *history)
{
    line_map_empty(&history->blocks);
    history->records.count = history->used_updaters = history->first_free = 0;
}

void history_free(History *history)
{
    arena_free(&history->arena);
    line_map_free(&history->blocks);
    VEC_FREE(&history->updaters);
    VEC_FREE(&history->records);
    *history = (History){0};
}
