/* What orders the accesses of two waves: waits, barriers, flags and the control of caches. */
#include "sim/check/race.h"

enum { GRID_SYNC_BYTES = 48 }; /* of the device library's mg_info */

void race_link(const Visit *visit, uint32_t other)
{
    if (other != visit->record.wave)
        links_add(&visit->launched->links, &visit->group->links, visit->record.wave, other);
}

static bool is_link(const Visit *visit, uint32_t other)
{
    return links_have(&visit->launched->links, &visit->group->links, visit->record.wave, other);
}

/*
 * Whether a group's waves may be on compute units with a cache each. IR that lacks the fences for
 * that would be blamed on its compiler.
 */
static bool spans_units(const Watch *watch)
{
    const Descriptor *descriptor = &watched_kernel(watch)->descriptor;
    return (descriptor->split_groups || descriptor->wgp_mode) &&
           (!watch->source || watch->source->fences_barriers);
}

/* Whether, besides, their accesses may overtake each other on the way to memory. */
static bool must_wait_for_group(const Watch *watch)
{
    return watched_kernel(watch)->descriptor.wgp_mode && spans_units(watch);
}

static bool is_before(Record old, Times times)
{
    return old.time < (old.returns ? times.reads : times.writes);
}

static const Released *released_by(const Launched *launched, uint32_t wave)
{
    size_t group = wave / MAX_GROUP_WAVES;
    const Released *all = group < launched->released.count ? launched->released.items[group] : NULL;
    return all ? &all[wave % MAX_GROUP_WAVES] : NULL;
}

static Lack lack_within_group(const Visit *visit, Record old)
{
    const Watch *watch = visit->watch;
    unsigned member = old.wave % MAX_GROUP_WAVES;
    const struct Arrival *arrival =
        &passed_barrier(visit->group, watch->step->wave_index)->waves[member];
    const WaveOrder *other = &visit->group->waves[member];
    bool by_barrier = old.time < arrival->time;
    if (by_barrier && (visit->access->space != SPACE_GLOBAL || !spans_units(watch)))
        return LACKS_NOTHING;
    bool by_flag =
        old.time < MIN_OF(visit->wave->acquired_near, other->signaled) && is_link(visit, old.wave);
    if (!by_barrier && !by_flag)
        return LACKS_ORDER;
    if (visit->access->space != SPACE_GLOBAL || !spans_units(watch))
        return LACKS_NOTHING;
    if (must_wait_for_group(watch) && !is_before(old, arrival->done) &&
        !(by_flag && is_before(old, other->done_on_signal)) &&
        checker_facts_of(watch->checker, old.inst_index)->queue != QUEUE_SMEM)
        return LACKS_WAIT;
    return is_cached(visit->access) && old.time >= visit->wave->invalidated ? LACKS_INVALIDATION
                                                                            : LACKS_NOTHING;
}

static Lack lack_between_groups(const Visit *visit, Record old)
{
    const Released *released = released_by(visit->launched, old.wave);
    if (old.time >= visit->wave->acquired || !released || !is_before(old, released->times) ||
        !is_link(visit, old.wave))
        return LACKS_ORDER;
    if (old.held && old.time >= released->held_writes)
        return LACKS_WRITE_BACK;
    return is_cached(visit->access) && old.time >= visit->wave->refreshed ? LACKS_INVALIDATION
                                                                          : LACKS_NOTHING;
}

Lack race_lack(const Visit *visit, Record old)
{
    const WaveOrder *wave = visit->wave;
    if (old.wave == visit->record.wave)
        return LACKS_NOTHING;
    /* The store that frees a lock has no release after it, but the next holder has seen it. */
    if (old.seen && old.time <= MAX_OF(wave->swapped, wave->refreshed) && is_link(visit, old.wave))
        return LACKS_NOTHING;
    return in_same_group(old.wave, visit->record.wave) ? lack_within_group(visit, old)
                                                       : lack_between_groups(visit, old);
}

/* Waits */

static uint32_t done_before(const Unfinished *unfinished, uint32_t next)
{
    return unfinished->done == unfinished->issued
               ? next
               : unfinished->times[unfinished->done % COUNTER_CAPACITY];
}

/* On GCN a load counts as done at once, since it keeps its order with later stores. */
static Times own_done(const Watch *watch)
{
    const WaveAccesses *accesses = watch->wave;
    uint32_t next = ((const Launched *)watch->self)->now + 1;
    if (target_has(watch->facts->target, FEATURE_VSCNT))
        return (Times){done_before(&accesses->reads, next), done_before(&accesses->writes, next)};
    return (Times){next, ((const GroupOrder *)watch->group)->waves[watch->step->wave_index].fenced};
}

static void leave_at_most(Unfinished *unfinished, unsigned count)
{
    if (unfinished->issued - unfinished->done > count)
        unfinished->done = unfinished->issued - count;
}

static void note_issue(const Watch *watch, uint32_t time)
{
    WaveAccesses *accesses = watch->wave;
    Unfinished *unfinished =
        watch->facts->counters & 1u << COUNTER_STORE ? &accesses->writes : &accesses->reads;
    leave_at_most(unfinished, COUNTER_CAPACITY - 2); /* a full counter stalls it */
    unfinished->times[unfinished->issued++ % COUNTER_CAPACITY] = time;
}

static void follow_wait(const Watch *watch, Waitcnt wait)
{
    WaveAccesses *accesses = watch->wave;
    WaveOrder *wave = &((GroupOrder *)watch->group)->waves[watch->step->wave_index];
    uint32_t now = ((const Launched *)watch->self)->now;
    leave_at_most(&accesses->reads, wait.count[COUNTER_VM]);
    leave_at_most(&accesses->writes, wait.count[COUNTER_STORE]);
    if (wait.count[COUNTER_STORE] != ANY_COUNT)
        wave->last_order = now + 1;
    if (!wait.count[COUNTER_VM]) {
        wave->fenced = now + 1;
        wave->written_back = wave->writing_back;
    }
}

void race_follow_stretch(const Watch *watch, const Stretch *stretch)
{
    if (stretch->waits)
        follow_wait(watch, stretch->wait);
}

static void advance(Times *times, Times to)
{
    times->reads = MAX_OF(times->reads, to.reads);
    times->writes = MAX_OF(times->writes, to.writes);
}

void race_release(const Visit *visit)
{
    const Watch *watch = visit->watch;
    Launched *launched = visit->launched;
    unsigned own = watch->step->wave_index;
    visit->wave->signaled = launched->now;
    visit->wave->done_on_signal = own_done(watch);
    if ((visit->access && visit->access->space == SPACE_LDS) || watches_part(watch))
        return;
    size_t index = visit->record.wave / MAX_GROUP_WAVES;
    while (launched->released.count <= index)
        VEC_PUSH(&launched->released, NULL);
    Released **released = &launched->released.items[index];
    if (!*released)
        *released = ARENA_NEW(&launched->history.arena, Released, watch->step->group->wave_count);
    const Barrier *barrier = passed_barrier(visit->group, own);
    for (unsigned i = 0; i < watch->step->group->wave_count; i++) {
        Released *member = &(*released)[i];
        advance(&member->times, barrier->waves[i].done);
        member->held_writes = MAX_OF(member->held_writes, visit->wave->written_back);
    }
    advance(&(*released)[own].times, visit->wave->done_on_signal);
}

/* Caches */

/*
 * AMD's grid sync clears the cache before it waits, and not after. It waits at a GWS barrier or on
 * a counter of the runtime's, and a program that calls it has done all that it can.
 */
static void credit_early_clearing(WaveOrder *wave)
{
    if (wave->cache_cleared)
        wave->refreshed = wave->near_cleared = wave->far_cleared = wave->acquired;
}

/* What the hidden argument for grid syncs points to; 0 if there is nothing. */
static uint64_t grid_sync_state(const Watch *watch)
{
    const Kernel *kernel = watched_kernel(watch);
    const Launch *launch = watch->step->group->dispatch->job.launch;
    FOR_EACH(setting, &launch->hidden)
        if (string_equal(setting->name, hidden_kind_name(HIDDEN_MULTIGRID_SYNC)))
            return setting->value;
    for (size_t i = 0; launch->kernarg && i < kernel->hidden_count; i++) {
        const HiddenArgument *hidden = &kernel->hidden[i];
        if (hidden->kind == HIDDEN_MULTIGRID_SYNC &&
            hidden->offset + sizeof(uint64_t) <= launch->kernarg_bytes)
            return scalar_load(SCALAR_U64, launch->kernarg + hidden->offset);
    }
    return 0;
}

void race_follow_cleared_cache(const Visit *visit)
{
    const Access *access = visit->access;
    if (access->space != SPACE_GLOBAL || !access->lanes)
        return;
    uint64_t address = access->addr[first_lane(access->lanes)];
    if (address - grid_sync_state(visit->watch) >= GRID_SYNC_BYTES &&
        !is_runtime_memory(visit->watch, address))
        visit->wave->cache_cleared = !is_cached(access);
    else if (visit->acquires)
        credit_early_clearing(visit->wave);
}

/* A launch-wide barrier or semaphore releases and acquires everything. */
static void synchronise_launch(const Watch *watch)
{
    Launched *launched = watch->self;
    GroupOrder *group = watch->group;
    WaveOrder *wave = &group->waves[watch->step->wave_index];
    Visit visit = {.watch = watch, .launched = launched, .group = group, .wave = wave};
    visit.record.wave = wave_number(watch->step);
    group->has_synchronised = true;
    race_record_deferred(watch);
    if (launched->gws_user)
        race_link(&visit, launched->gws_user - 1);
    launched->gws_user = visit.record.wave + 1;
    wave->acquired = wave->acquired_near = ++launched->now;
    credit_early_clearing(wave);
    race_release(&visit);
}

enum { CLEARS_NEAR = 1, CLEARS_FAR = 2, CLEARS_BOTH = CLEARS_NEAR | CLEARS_FAR };

static unsigned caches_cleared(const Inst *inst)
{
    switch (inst->op) {
    case OP_buffer_wbl2:
    case OP_buffer_invl2:
    case OP_global_wb: return 0;
    case OP_buffer_gl0_inv: return CLEARS_NEAR;
    case OP_buffer_gl1_inv: return CLEARS_FAR;
    case OP_buffer_inv: return inst->sc1 ? CLEARS_BOTH : inst->glc ? CLEARS_NEAR : 0;
    case OP_global_inv:
    case OP_global_wbinv:
        return inst->scope >= SCOPE_DEV ? CLEARS_BOTH : inst->scope == SCOPE_SE ? CLEARS_NEAR : 0;
    default: return CLEARS_BOTH;
    }
}

static void control_cache(const Watch *watch, WaveOrder *wave, uint32_t now)
{
    const Inst *inst = watch->step->inst;
    unsigned cleared = caches_cleared(inst);
    if (inst->op == OP_buffer_wbl2 && inst->sc1)
        wave->writing_back = now + 1;
    if (cleared & CLEARS_NEAR) {
        uint32_t barrier = passed_barrier(watch->group, watch->step->wave_index)->time;
        wave->invalidated = MAX_OF(barrier, wave->acquired_near);
        wave->near_cleared = wave->acquired;
    }
    if (cleared & CLEARS_FAR) {
        wave->far_cleared = wave->acquired;
        wave->cache_cleared = true;
    }
    wave->refreshed = MIN_OF(wave->near_cleared, wave->far_cleared);
}

/* Barriers */

static void settle(const Watch *watch)
{
    GroupOrder *order = watch->group;
    if (order->behind)
        return;
    uint32_t first = order->last.time;
    for (unsigned i = 0; i < watch->step->group->wave_count; i++)
        first = MIN_OF(first, order->last.waves[i].time);
    order->settled = MAX_OF(order->settled, first);
    race_drop_settled(watch->self, order);
}

/* One wave may acquire for its whole group, and clear the caches that they share. */
static void share_acquires(const Watch *watch)
{
    WaveOrder *waves = ((GroupOrder *)watch->group)->waves, most = {0};
    const WaveOrder *end = waves + watch->step->group->wave_count;
    for (const WaveOrder *wave = waves; wave < end; wave++) {
        most.acquired = MAX_OF(most.acquired, wave->acquired);
        most.near_cleared = MAX_OF(most.near_cleared, wave->near_cleared);
        most.far_cleared = MAX_OF(most.far_cleared, wave->far_cleared);
        most.written_back = MAX_OF(most.written_back, wave->written_back);
    }
    bool shares_near = !must_wait_for_group(watch);
    for (WaveOrder *wave = waves; wave < end; wave++) {
        wave->acquired = most.acquired;
        wave->far_cleared = most.far_cleared;
        wave->written_back = most.written_back;
        if (shares_near || wave->cache_cleared)
            wave->near_cleared = most.near_cleared;
        wave->refreshed = MIN_OF(wave->near_cleared, wave->far_cleared);
    }
}

void race_complete_barrier(const Watch *watch)
{
    const Group *group = watch->step->group;
    GroupOrder *order = watch->group;
    uint32_t next = ((const Launched *)watch->self)->now + 1;
    bool must_wait = must_wait_for_group(watch);
    share_acquires(watch);
    memcpy(&order->previous, &order->last,
           offsetof(Barrier, waves) + group->wave_count * sizeof(struct Arrival));
    order->last.time = next;
    order->behind = 0;
    for (unsigned i = 0; i < group->wave_count; i++) {
        WaveOrder *wave = &order->waves[i];
        uint32_t time = wave->went_on ? wave->went_on : next;
        bool has_ended = group->waves[i].state == RUN_ENDED;
        order->last.waves[i] = (struct Arrival){
            time, must_wait && wave->has_arrived ? wave->done_on_arrival : (Times){time, time}};
        order->behind |= (uint32_t)(!has_ended && group->waves[i].state != RUN_AT_BARRIER) << i;
        wave->has_arrived = false;
        wave->went_on = 0;
    }
    order->links = (WaveLinks){0};
    settle(watch);
}

void race_begin_group(const Watch *watch, void *const *waves)
{
    GroupOrder *order = watch->group;
    unsigned count = watch->step->group->wave_count;
    memset(order->waves, 0, count * sizeof *order->waves);
    memset(order->last.waves, 0, count * sizeof *order->last.waves);
    order->last.time = order->settled = ((const Launched *)watch->self)->now + 1;
    order->behind = order->recorded = 0;
    order->has_synchronised = order->has_updated = false;
    order->links = (WaveLinks){0};
    for (unsigned i = 0; i < count; i++) {
        WaveAccesses *accesses = waves[i];
        leave_at_most(&accesses->reads, 0);
        leave_at_most(&accesses->writes, 0);
    }
}

void race_follow_instruction(const Watch *watch)
{
    const Facts *facts = watch->facts;
    GroupOrder *order = watch->group;
    WaveOrder *wave = &order->waves[watch->step->wave_index];
    uint32_t now = ((const Launched *)watch->self)->now;
    if (facts->counters & (1u << COUNTER_VM | 1u << COUNTER_STORE) &&
        target_has(facts->target, FEATURE_VSCNT))
        note_issue(watch, now + 1);
    if (facts->is_wait) {
        follow_wait(watch, watched_wait(watch));
    } else if (facts->plan.execute == execute_cache_control && facts->queue == QUEUE_VMEM) {
        control_cache(watch, wave, now);
    } else if (facts->plan.execute == execute_gws) {
        synchronise_launch(watch);
    } else if (signals_barrier(&facts->inst)) {
        wave->has_arrived = true;
        wave->done_on_arrival = own_done(watch);
        wave->last_order = now + 1;
    } else if (facts->inst.op == OP_s_barrier_wait) {
        order->behind &= ~(1u << watch->step->wave_index);
        settle(watch);
    }
}
