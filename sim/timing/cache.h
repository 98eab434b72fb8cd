/* The tags of a set-associative LRU cache, and a server of limited rate. */
#ifndef SIM_TIMING_CACHE_H
#define SIM_TIMING_CACHE_H

#include "core/alloc.h"

typedef struct {
    uint64_t tag;        /* the line's number plus one; 0 if the way is empty */
    uint64_t ready : 63; /* the cycle at which its data is, or was, there */
    uint64_t dirty : 1;
} CacheLine;

typedef struct {
    CacheLine *lines; /* each set in order of use, the latest first */
    uint32_t sets, ways;
} Cache;

void cache_init(Cache *cache, uint64_t line_count, unsigned ways);
void cache_free(Cache *cache);

/* Makes `line` the latest of its set, in place of the oldest if it was absent. */
static inline CacheLine *cache_touch(Cache *cache, uint32_t set, uint64_t line, bool *hit)
{
    CacheLine *ways = &cache->lines[(size_t)set * cache->ways];
    CacheLine moved = ways[0];
    for (unsigned way = 1; moved.tag != line + 1 && way < cache->ways; way++) {
        CacheLine next = ways[way];
        ways[way] = moved;
        moved = next;
    }
    *hit = moved.tag == line + 1;
    ways[0] = *hit ? moved : (CacheLine){.tag = line + 1};
    return ways;
}

static inline uint32_t cache_set(const Cache *cache, uint64_t line)
{
    return (uint32_t)line % cache->sets;
}

enum { TICKS_PER_CYCLE = 4096 };

/*
 * Something that all compute units share. They take turns to run through the same short stretch of
 * time, so requests arrive out of order. The server's clock therefore moves only by the work done,
 * from the start of the stretch: throughput is exact, and a delay is right to within the stretch.
 */
typedef struct {
    uint64_t free_at, busy; /* in ticks */
} Server;

/* Returns the cycle at which a request that arrives at `cycle` is served. */
static inline uint64_t server_take(Server *server, uint64_t stretch_start, uint64_t cycle,
                                   uint64_t ticks)
{
    uint64_t start = MAX_OF(server->free_at, stretch_start * TICKS_PER_CYCLE);
    server->free_at = start + ticks;
    server->busy += ticks;
    return MAX_OF(cycle, start / TICKS_PER_CYCLE);
}

#endif
