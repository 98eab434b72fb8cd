#include "sim/check/history.h"

#include <string.h>

enum { PAGE_BLOCKS = 64 };

Block *history_block(History *history, uint64_t number)
{
    uint64_t page = number / PAGE_BLOCKS;
    struct RecentPage *recent = &history->recent[page % COUNT_OF(history->recent)];
    if (!recent->blocks || recent->number != page) {
        IntValue *slot = int_map_at(&history->pages, page);
        if (!slot->pointer)
            slot->pointer = ARENA_NEW(&history->arena, Block, PAGE_BLOCKS);
        *recent = (struct RecentPage){page, slot->pointer};
    }
    return &recent->blocks[number % PAGE_BLOCKS];
}

void history_add(History *history, Block *block, Record record)
{
    uint32_t index = history->first_free;
    if (index) {
        history->first_free = history->records.items[index].next;
    } else {
        index = (uint32_t)MAX_OF(history->records.count, 1);
        VEC_RESERVE(&history->records, index + 1);
        history->records.count = index + 1;
    }
    record.next = block->first;
    history->records.items[index] = record;
    block->first = index;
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

void history_free(History *history)
{
    arena_free(&history->arena);
    int_map_free(&history->pages);
    VEC_FREE(&history->records);
    *history = (History){0};
}
