/*
 * Who has accessed each byte, for the race checker. Memory is divided into blocks of 64 bytes, and
 * each has a short list of records, so that a run of neighbouring lanes costs one.
 */
#ifndef SIM_CHECK_HISTORY_H
#define SIM_CHECK_HISTORY_H

#include "sim/check/line_map.h"
#include "sim/machine/observer.h"

enum { BLOCK_BYTES = LINE_BYTES, ACCESS_KINDS = ACCESS_ATOMIC + 1, LAST_TIME = (1 << 30) - 2 };

typedef struct {
    uint64_t bytes; /* of its block, a bit for each */
    uint32_t time;
    uint32_t wave; /* its group's index times MAX_GROUP_WAVES, plus its own */
    uint32_t inst_index : 27, kind : 2;
    uint32_t returns : 1; /* it is done when it has a result, as a load is */
    uint32_t held : 1; /* a store that stays in one of several L2 caches until it is written back */
    uint32_t seen : 1; /* a swap, a compare-and-swap or a load with glc has read this store */
    uint32_t next;     /* 0 ends the list */
} Record;

typedef struct {
    uint64_t recorded[ACCESS_KINDS]; /* the bytes of all its records of each AccessKind */
    uint64_t foreign[2];             /* those that earlier groups loaded, and updated atomically */
    /* The last access, and the bytes of those like it since any other or a barrier. */
    uint64_t streak;
    uint32_t wave, time : 30, kind : 2;
    uint32_t written; /* the time of the last write */
    uint32_t first;
    /* For each dword, 1 + the wave whose atomic was its last write, or 0. NULL before any atomic.
     */
    uint32_t *updaters;
} Block;

/* Ready when zeroed. */
typedef struct {
    LineMap blocks;
    VEC(Record) records;
    uint32_t first_free;
    Arena arena;
    VEC(uint32_t *) updaters; /* all that there are, of which some blocks have the first few */
    size_t used_updaters;
} History;

/* The block that holds the address `number` * BLOCK_BYTES. It never moves. */
static inline Block *history_block(History *history, uint64_t number)
{
    return line_map_at(&history->blocks, number, sizeof(Block));
}

void history_give_updaters(History *history, Block *block);
uint32_t history_new_record(History *history);

/* Adds a copy of `record`, for these bytes. */
static inline void history_add(History *history, Block *block, const Record *record, uint64_t bytes)
{
    uint32_t index = history->first_free;
    if (index)
        history->first_free = history->records.items[index].next;
    else
        index = history_new_record(history);
    Record *added = &history->records.items[index];
    *added = *record;
    added->bytes = bytes;
    added->next = block->first;
    block->first = index;
}

/* Removes the record that `*link` names, and sets `*link` to the next. */
void history_remove(History *history, uint32_t *link);
void history_clear(History *history, Block *block);
/* Forgets everything, and keeps the memory. */
void history_empty(History *history);
void history_free(History *history);

#endif
