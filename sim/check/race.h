/* The race checker's state, shared by the files that find races and that report them. */
#ifndef SIM_CHECK_RACE_H
#define SIM_CHECK_RACE_H

#include "core/limits.h"
#include "sim/check/checker.h"
#include "sim/check/history.h"
#include "sim/check/links.h"

/* The times before which a wave's accesses outside the LDS are done, or have been released. */
typedef struct {
    uint32_t reads, writes; /* on RDNA, an atomic that returns a value counts as a read */
} Times;

/* To other groups. */
typedef struct {
    Times times;
    uint32_t held_writes; /* see Record.held */
} Released;

/* An access to the LDS that has yet to be recorded. */
typedef struct {
    Record record;
    uint32_t apart_before; /* as in Visit */
    unsigned bytes;
    uint64_t lanes, following, repeating;
    uint32_t addr[WAVE_LANES];
} DeferredAccess;

/* One group's, since its last barrier; see race_deferred.c. */
typedef struct {
    struct GroupOrder *group; /* NULL if there are none */
    VEC(DeferredAccess) accesses;
    uint32_t first, last; /* times */
    AccessKind kind;
    bool is_incomplete; /* a part, which can begin again, lists no more than it has room for */
} Deferred;

typedef struct {
    uint64_t launch; /* counts them, and in a part the groups */
    uint32_t now;
    bool exhausted; /* time has run out */
    History history;
    Deferred deferred;
    /* By group, then by wave; NULL for a group that has released nothing. */
    VEC(Released *) released;
    GroupLinks links;
    uint32_t gws_user; /* 1 + the last wave to use a launch-wide barrier or semaphore, or 0 */
} Launched;

typedef struct {
    uint32_t fenced;   /* on GCN, its stores before this time are done */
    uint32_t signaled; /* when it last wrote anything */
    Times done_on_signal;
    /* It has seen a write of this time: in any space, outside the LDS, and with clear caches. */
    uint32_t acquired_near, acquired, refreshed;
    /* What `acquired` was when its unit's cache was last cleared, and the one beyond that. */
    uint32_t near_cleared, far_cleared;
    uint32_t invalidated; /* its unit's cache has no write of its group from before this time */
    uint32_t writing_back, written_back; /* when it last began to, and likewise once that is done */
    uint32_t swapped;                    /* when it last swapped a word, as taking a lock does */
    bool cache_cleared; /* since it last loaded anything of the program's through the cache */

    uint32_t last_order; /* when it last did something that its later accesses do not share in */
    /* From its signal of a barrier until that is complete: what was done, and its next access. */
    bool has_arrived;
    Times done_on_arrival;
    uint32_t went_on;
} WaveOrder;

/* The vector memory instructions that a wave has issued under one of RDNA's counters. */
enum { COUNTER_CAPACITY = 64 };
typedef struct {
    uint32_t issued, done;
    uint32_t times[COUNTER_CAPACITY];
} Unfinished;

typedef struct {
    Unfinished reads, writes;
} WaveAccesses;

/* What a barrier that is complete puts before all that a wave does once it has passed. */
typedef struct {
    uint32_t time; /* of its completion */
    struct Arrival {
        uint32_t time;
        Times done;
    } waves[MAX_GROUP_WAVES];
} Barrier;

typedef struct GroupOrder {
    uint64_t launch; /* whose History has the records of `lds` */
    Barrier last, previous;
    uint32_t behind;   /* a bit for each wave that has yet to wait for the last, which was split */
    uint32_t settled;  /* no wave of the group can race with its LDS accesses before this time */
    uint32_t recorded; /* the time of the last access that `lds` has */
    bool has_synchronised; /* a wave has acquired something, or may have taken a lock */
    bool has_updated;      /* global memory, with an atomic */
    WaveLinks links;       /* since the last barrier */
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
    uint32_t apart_before; /* the wave's accesses before this time are no part of its streak */
    bool was_deferred;     /* so it has no `watch` */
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

static inline const Barrier *passed_barrier(const GroupOrder *group, unsigned wave)
{
    return group->behind >> wave & 1 ? &group->previous : &group->last;
}

/* Why an earlier access is not certain to come before this one: the first thing that is lacking. */
typedef enum {
    LACKS_NOTHING,
    LACKS_ORDER, /* a barrier, or a release and an acquire */
    LACKS_WAIT,  /* between the earlier access and those */
    LACKS_WRITE_BACK,
    LACKS_INVALIDATION,
} Lack;

Lack race_lack(const Visit *visit, Record old);

void race_visit(Visit *visit, const Spans *spans);

/* False if the access must be recorded now, as those that were deferred then have been. */
bool race_defer(const Visit *visit);
void race_record_deferred(const Watch *watch);
/* Drops the group's deferred accesses, if none of them can race any longer. */
void race_drop_settled(Launched *launched, const GroupOrder *group);

/* What orders accesses; see race_order.c. */
void race_link(const Visit *visit, uint32_t other);
void race_release(const Visit *visit); /* any write may be the flag that another wave waits for */
void race_follow_cleared_cache(const Visit *visit); /* if WaveOrder.cache_cleared */
void race_follow_instruction(const Watch *watch);
void race_follow_stretch(const Watch *watch, const Stretch *stretch);
void race_complete_barrier(const Watch *watch);
void race_begin_group(const Watch *watch, void *const *waves);

static inline uint32_t wave_number(const Step *step)
{
    return (uint32_t)step->group->index * MAX_GROUP_WAVES + step->wave_index;
}

/* Reports a race on the first of those bytes that nothing excuses. */
void race_report(Visit *visit, Record old, Piece shared);

#endif
