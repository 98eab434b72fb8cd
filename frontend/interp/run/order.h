/* Which accesses of a tracked run happen before which: by barriers, and by release and acquire. */
#ifndef FRONTEND_INTERP_RUN_ORDER_H
#define FRONTEND_INTERP_RUN_ORDER_H

#include "frontend/interp/run/machine.h"

#define SEVERAL UINT32_MAX

/* One access, or several that are not ordered among themselves. */
typedef struct {
    uint64_t lanes; /* 0 if there was none */
    uint64_t time;
    uint32_t group, wave; /* either may be SEVERAL */
} Visit;

typedef enum { SCOPE_NOT_ATOMIC, SCOPE_ITEM, SCOPE_WAVE, SCOPE_GROUP, SCOPE_AGENT } Scope;

static inline Visit visit_now(const IrWave *wave, uint64_t lanes)
{
    return (Visit){lanes, wave->worker->clock, (uint32_t)wave->worker->group_number, wave->index};
}

static inline bool same_group(const IrWave *wave, const Visit *visit)
{
    return visit->group == (uint32_t)wave->worker->group_number;
}

static inline bool same_wave(const IrWave *wave, const Visit *visit)
{
    return same_group(wave, visit) && visit->wave == wave->index;
}

/* Whether a barrier or a fence has put it before all that the wave does now. */
static inline bool is_settled(const IrWave *wave, const Visit *visit)
{
    return !visit->lanes || (same_group(wave, visit) && visit->time < wave->worker->barrier_at) ||
           (same_wave(wave, visit) && visit->time < wave->synced_at);
}

/* The least scope that includes both. */
static inline Scope scope_between(const IrWave *wave, const Visit *visit)
{
    return same_wave(wave, visit)    ? SCOPE_WAVE
           : same_group(wave, visit) ? SCOPE_GROUP
                                     : SCOPE_AGENT;
}

Scope scope_of(const InterpOp *op); /* of an access or a fence */

/* order.c. These need the worker's Handovers. */

typedef struct Release Release;

/* Whether an acquire has put `earlier`, an access to the same object, before the touch. */
bool order_is_acquired(const IrWave *wave, const Touch *touch, const Visit *earlier);
/* The same, or a barrier has, or the same work-items made it. */
bool order_precedes(const IrWave *wave, const Touch *touch, const Visit *earlier);
/* What an atomic write hands over, by its own ordering or a fence's; NULL if nothing. */
const Release *order_release(IrWave *wave, const Touch *touch);
/* The load is sure to have read that write, or one that follows it. */
void order_acquire(IrWave *wave, const Touch *load, const Release *release);
void order_fence(IrWave *wave, const InterpOp *fence);

/* waits.c */

typedef struct Timeline Timeline;

struct Handovers {
    IntMap knowledge;          /* for each workgroup */
    IntMap cursors;            /* for each wave, those of its lanes */
    VEC(Timeline *) timelines; /* id - 1 */
};

void handovers_free(Handovers *handovers);

/* Follows the atomic writes to the touch's bytes, which `origin` left holding `value`. Returns the
 * id, which is not 0. */
uint32_t timeline_begin(IrWave *wave, const Touch *touch, Value value, const Visit *origin);
bool timeline_fits(const IrWave *wave, uint32_t id, const Touch *touch);
void timeline_add(IrWave *wave, uint32_t id, const Touch *touch, Value value);
/* For a write to its bytes that it cannot follow, and that races with a load of them. */
void timeline_disturb(IrWave *wave, uint32_t id, const Touch *touch);
/* What a waiting loop's load sees next. False if the timeline cannot tell. */
bool timeline_read(IrWave *wave, uint32_t id, const Touch *touch, uint64_t *bits);

#endif
