/*
 * Loops that wait on an atomic. Such a loop is shown each value that the location has held, from
 * the oldest that it could see, and so leaves as early as any schedule would let it. It acquires
 * only the writes up to there. If another order of the writes could let it leave with other ones,
 * the run is indeterminate.
 */
#include "frontend/interp/run/order.h"

enum { MAX_WRITES = 1 << 12 };

typedef struct {
    uint64_t bits, added; /* what it left, and by how much that is more */
    bool adds;
    bool commutes; /* the values are the same if it changes places with those that it races with */
    bool replaces; /* a store: reading it does not acquire the writes before it */
    uint32_t follows; /* how many of the first writes are sure to precede it */
    Scope scope;
    Visit visit;
    const Release *release;
} Write;

typedef struct {
    Visit visit;
    uint32_t seen;   /* writes */
    bool needs_last; /* a later value would make a difference */
} Exit;

struct Timeline {
    uint64_t offset, first_bits;
    unsigned size;
    Visit origin;
    bool lost; /* some value is not exact */
    bool awaited;
    VEC(Write) writes;
    VEC(Exit) exits;
};

/* Where a lane is in its loop. */
typedef struct {
    Timeline *timeline; /* NULL outside a loop, or if it follows none */
    const InterpOp *load;
    Object *object;
    uint32_t first, seen;
} Cursor;

void handovers_free(Handovers *handovers)
{
    int_map_free(&handovers->knowledge);
    int_map_free(&handovers->cursors);
    VEC_FREE(&handovers->timelines);
}

static Timeline *timeline_of(const IrWave *wave, uint32_t id)
{
    return wave->worker->handovers->timelines.items[id - 1];
}

static Cursor *cursors_of(const IrWave *wave)
{
    IntValue *entry = int_map_at(&wave->worker->handovers->cursors, wave_item(wave, 0));
    if (!entry->pointer)
        entry->pointer = ARENA_NEW(&pool_of(wave)->arena, Cursor, WAVE_LANES);
    return entry->pointer;
}

uint32_t timeline_begin(IrWave *wave, const Touch *touch, Value value, const Visit *origin)
{
    Handovers *handovers = wave->worker->handovers;
    Timeline timeline = {.offset = touch->offset,
                         .first_bits = value.bits,
                         .size = touch->size,
                         .origin = *origin,
                         .lost = !value_is_exact(value)};
    wave->worker->pool.bytes += sizeof timeline;
    VEC_PUSH(&handovers->timelines, arena_copy(&pool_of(wave)->arena, &timeline, sizeof timeline));
    return (uint32_t)handovers->timelines.count;
}

bool timeline_fits(const IrWave *wave, uint32_t id, const Touch *touch)
{
    return timeline_of(wave, id)->offset == touch->offset &&
           timeline_of(wave, id)->size == touch->size;
}

static bool fail_open_wait(IrWave *wave, const Touch *touch)
{
    return wave_fail(wave, touch->op, first_lane(touch->lanes), INTERP_INDETERMINATE,
                     "indeterminate", "which write ends a wait depends on the order of the waves");
}

void timeline_disturb(IrWave *wave, uint32_t id, const Touch *touch)
{
    if (timeline_of(wave, id)->awaited)
        fail_open_wait(wave, touch);
}

static uint64_t bits_after(const Timeline *timeline, size_t count)
{
    return count ? timeline->writes.items[count - 1].bits : timeline->first_bits;
}

static uint32_t count_preceding(const IrWave *wave, const Touch *touch, const Timeline *timeline)
{
    uint32_t count = 0;
    FOR_EACH(exit, &timeline->exits)
        if (exit->seen > count && order_precedes(wave, touch, &exit->visit))
            count = exit->seen;
    while (count < timeline->writes.count &&
           order_precedes(wave, touch, &timeline->writes.items[count].visit))
        count++;
    return count;
}

/* Whether the loop acquires as much, and ends alike, if it happens to see this later write. */
static bool may_follow(const Exit *exit, const Write *write)
{
    return write->follows >= exit->seen && (!write->replaces || write->release) &&
           !exit->needs_last;
}

void timeline_add(IrWave *wave, uint32_t id, const Touch *touch, Value value)
{
    Timeline *timeline = timeline_of(wave, id);
    const InterpOp *op = touch->op;
    size_t count = timeline->writes.count;
    timeline->lost |= !value_is_exact(value) || count == MAX_WRITES;
    if (timeline->lost) {
        timeline_disturb(wave, id, touch);
        return;
    }
    Write write = {.bits = value.bits,
                   .added = (value.bits - bits_after(timeline, count)) & low_bits(8 * touch->size),
                   .adds = op->rule == &RULE_ADD || op->rule == &RULE_SUB,
                   .commutes = true,
                   .replaces = op->run != run_atomic,
                   .follows = count_preceding(wave, touch, timeline),
                   .scope = scope_of(op),
                   .visit = visit_now(wave, touch->lanes)};
    /* An exchange that fails releases nothing. */
    if (op->rule != &RULE_COMPARE_EXCHANGE || write.added)
        write.release = order_release(wave, touch);
    for (size_t i = write.follows; i < count; i++) {
        const Write *other = &timeline->writes.items[i];
        write.commutes &= write.adds && other->adds && write.added == other->added;
    }
    FOR_EACH(exit, &timeline->exits) {
        if (!may_follow(exit, &write) && !order_precedes(wave, touch, &exit->visit)) {
            fail_open_wait(wave, touch);
            return;
        }
    }
    wave->worker->pool.bytes += 2 * sizeof write;
    VEC_PUSH_IN(&pool_of(wave)->arena, &timeline->writes, write);
}

bool timeline_read(IrWave *wave, uint32_t id, const Touch *touch, uint64_t *bits)
{
    Timeline *timeline = timeline_of(wave, id);
    Cursor *cursors = cursors_of(wave), cursor = cursors[first_lane(touch->lanes)];
    if (timeline->lost || !order_precedes(wave, touch, &timeline->origin)) {
        cursor = (Cursor){0};
    } else if (cursor.timeline != timeline) {
        uint32_t first = count_preceding(wave, touch, timeline);
        cursor = (Cursor){timeline, touch->op, touch->object, first, first};
    } else if (cursor.seen < timeline->writes.count) {
        cursor.seen++;
    }
    FOR_EACH_BIT(lane, touch->lanes)
        cursors[lane] = cursor;
    timeline->awaited |= cursor.timeline != NULL;
    *bits = bits_after(timeline, cursor.seen);
    return cursor.timeline != NULL;
}

static bool leave_wait(IrWave *wave, const Cursor *cursor, uint64_t lanes, bool value_is_used)
{
    Timeline *timeline = cursor->timeline;
    Touch touch = {cursor->load, cursor->object, timeline->offset, timeline->size, lanes};
    /* If the first value ends the loop, it may never end once that is overwritten. */
    Exit exit = {visit_now(wave, lanes), cursor->seen, value_is_used || !cursor->seen};
    for (uint32_t i = cursor->first; i < timeline->writes.count; i++) {
        const Write *write = &timeline->writes.items[i];
        bool in_scope =
            MIN_OF(write->scope, scope_of(cursor->load)) >= scope_between(wave, &write->visit);
        if (i < exit.seen ? !write->commutes || !in_scope : !may_follow(&exit, write))
            return fail_open_wait(wave, &touch);
    }
    for (uint32_t i = exit.seen; i-- > 0;) {
        const Write *write = &timeline->writes.items[i];
        if (write->release)
            order_acquire(wave, &touch, write->release);
        if (write->replaces)
            break;
    }
    wave->worker->pool.bytes += 2 * sizeof exit;
    VEC_PUSH_IN(&pool_of(wave)->arena, &timeline->exits, exit);
    return true;
}

void run_end_wait(IrWave *wave, const InterpOp *op)
{
    const Cell *condition = &wave->cells[op->in[0]];
    if (!wave->tracks || cell_inexact_lanes(condition, wave->active))
        return;
    Cursor *cursors = cursors_of(wave);
    uint64_t leaving =
        wave->active & cell_lanes_equal_to(condition, op->number & WAIT_ENDS_IF_TRUE);
    uint64_t staying = wave->active & ~leaving;
    bool idle = staying != 0;
    FOR_EACH_BIT(lane, staying)
        idle &=
            !cursors[lane].timeline || cursors[lane].seen == cursors[lane].timeline->writes.count;
    if (idle)
        wave->yield_at = wave->steps;
    while (leaving) {
        Cursor cursor = cursors[first_lane(leaving)];
        uint64_t lanes = 0;
        FOR_EACH_BIT(lane, leaving) {
            if (cursors[lane].timeline == cursor.timeline) {
                lanes |= UINT64_C(1) << lane;
                cursors[lane].timeline = NULL;
            }
        }
        if (cursor.timeline && !leave_wait(wave, &cursor, lanes, op->number & WAIT_VALUE_IS_USED))
            return;
        leaving &= ~lanes;
    }
}
