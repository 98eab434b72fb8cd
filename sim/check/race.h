/* The race checker's state, shared by the files that find races and that report them. */
#ifndef SIM_CHECK_RACE_H
#define SIM_CHECK_RACE_H

#include "core/limits.h"
#include "sim/check/checker.h"
#include "sim/check/history.h"
#include "sim/check/links.h"

/* The times before which a wave's accesses have been released to other groups. */
typedef struct {
    uint32_t reads, writes;
    uint32_t held_writes; /* see Record.held */
} Released;

typedef struct {
    uint64_t launch; /* counts them */
    uint32_t now;
    bool exhausted; /* time has run out */
    History history;
    /* By group, then by wave; NULL for a group that has released nothing. */
    VEC(Released *) released;
    GroupLinks links;
    uint32_t gws_user; /* 1 + the last wave to use a launch-wide barrier or semaphore, or 0 */
} Launched;

typedef struct {
    uint32_t fenced;   /* its stores before this time are done */
    uint32_t signaled; /* when it last wrote anything */
    /* It has seen a write of this time: in any space, outside the LDS, and with a clear cache. */
    uint32_t acquired_near, acquired, refreshed;
    uint32_t invalidated;                /* when it last cleared its cache */
    uint32_t writing_back, written_back; /* when it last began to, and likewise once that is done */
    uint32_t swapped;                    /* when it last swapped a word, as taking a lock does */
    bool cache_cleared; /* since it last loaded anything of the program's through the cache */
} WaveOrder;

typedef struct {
    uint64_t launch; /* whose History has the records of `lds` */
    uint32_t barrier_time;
    WaveLinks links; /* since then */
    WaveOrder waves[MAX_GROUP_WAVES];
    Block lds[LIMIT_LDS_BYTES / BLOCK_BYTES];
} GroupOrder;

/* One access on its way through the records. */
typedef struct {
    const Watch *watch;
    const Access *access;
    Launched *launched;
    GroupOrder *group;
    WaveOrder *wave;
    Record record;
    bool synchronises; /* a swap, a compare-and-swap or a load with glc: perhaps part of a lock */
    bool acquires, reported;
} Visit;

/* Some bytes of one block. */
typedef struct {
    uint64_t block, bytes;
} Piece;

/* Whether the access is a load that a cache may serve with older bytes. */
static inline bool is_cached(const Access *access)
{
    return access->kind == ACCESS_LOAD && access->space == SPACE_GLOBAL && !access->scalar;
}

/* With TG_SPLIT, the waves of one group do not share a cache. */
bool race_misses_neighbour(const Visit *visit, Record old);
/* Whether an earlier access is certain to come before this one. */
bool race_is_ordered(const Visit *visit, Record old);
/* Reports a race on the first of those bytes that nothing excuses. */
void race_report(Visit *visit, Record old, Piece shared);

#endif
