/*
 * Data races between waves, and barriers that a wave never reaches.
 *
 * Each dword remembers three accesses. Time counts the accesses of the launch, and an earlier one
 * is ordered before a later by a barrier between them, or by a release after the first and an
 * acquire before the second. Releases and acquires are matched by time and not by address, so an
 * unrelated pair may hide a race, but memory does not grow with the number of them.
 */
#include "core/limits.h"
#include "sim/check/checker.h"

#include <inttypes.h>

/* A swap or compare-and-swap, or a load with glc, may be half of a lock, and races with nothing. */
typedef enum { USE_LOAD, USE_STORE, USE_ATOMIC, USE_SYNC } Use;

typedef struct {
    uint32_t time; /* 0 for none */
    uint32_t wave; /* its group's index times MAX_GROUP_WAVES, plus its own */
    uint32_t inst_index : 20, lane : 6, bytes : 4, use : 2;
} Record;

enum { LAST_WRITE, LAST_READ, DISPLACED, RECORDS };
enum { PAGE_DWORDS = 1024, LDS_PAGES = LIMIT_LDS_BYTES / 4 / PAGE_DWORDS };

typedef struct {
    Record *records[RECORDS]; /* each [PAGE_DWORDS], or NULL until it is needed */
} Page;

/* The times before which a wave's accesses have been released to other groups. */
typedef struct {
    uint32_t reads, writes;
} Released;

typedef struct {
    uint64_t launch; /* counts them */
    uint32_t now;
    Arena arena;
    IntMap pages;
    uint64_t last_key;
    Page *last_page;
    VEC(Released *)
    released; /* by group, then by wave; NULL for a group that has released nothing */
} Launched;

typedef struct {
    uint32_t fenced;   /* its stores before this time are done */
    uint32_t signaled; /* when it last wrote anything */
    /* It has seen a write of this time: from its own group, from any, and then cleared its cache.
     */
    uint32_t acquired_near, acquired, refreshed;
    uint64_t last_address;
} WaveOrder;

typedef struct {
    uint64_t launch; /* whose arena holds `lds` */
    uint32_t barrier_time;
    WaveOrder waves[MAX_GROUP_WAVES];
    Page lds[LDS_PAGES];
} GroupOrder;

/* One access on its way through the records. */
typedef struct {
    const Watch *watch;
    const Access *access;
    Launched *launched;
    GroupOrder *group;
    WaveOrder *wave;
    Record record;
    uint32_t horizon; /* all that is older is ordered before it */
    bool acquires, reported;
} Visit;

static Page *find_page(Visit *visit, uint64_t number)
{
    Launched *launched = visit->launched;
    if (visit->access->space == SPACE_LDS) {
        if (visit->group->launch != launched->launch)
            memset(visit->group->lds, 0, sizeof visit->group->lds);
        visit->group->launch = launched->launch;
        return &visit->group->lds[number];
    }
    /* No global address is as low as those of the GDS. */
    if (!launched->last_page || launched->last_key != number) {
        IntValue *slot = int_map_at(&launched->pages, number);
        if (!slot->pointer)
            slot->pointer = ARENA_NEW(&launched->arena, Page, 1);
        launched->last_key = number;
        launched->last_page = slot->pointer;
    }
    return launched->last_page;
}

static Record *record_at(Visit *visit, Page *page, unsigned which, size_t dword)
{
    if (!page->records[which])
        page->records[which] = ARENA_NEW(&visit->launched->arena, Record, PAGE_DWORDS);
    return &page->records[which][dword];
}

static bool in_same_group(uint32_t wave, uint32_t other)
{
    return wave / MAX_GROUP_WAVES == other / MAX_GROUP_WAVES;
}

static bool is_ordered_across(const Visit *visit, Record old)
{
    const WaveOrder *wave = visit->wave;
    size_t group = old.wave / MAX_GROUP_WAVES;
    unsigned member = old.wave % MAX_GROUP_WAVES;
    if (in_same_group(old.wave, visit->record.wave))
        return old.time < visit->group->barrier_time ||
               (old.time < wave->acquired_near && old.time < visit->group->waves[member].signaled);
    bool is_cached = visit->record.use == USE_LOAD && visit->access->space == SPACE_GLOBAL;
    if (old.time >= (is_cached ? wave->refreshed : wave->acquired) ||
        group >= visit->launched->released.count || !visit->launched->released.items[group])
        return false;
    Released released = visit->launched->released.items[group][member];
    return old.time < (old.use == USE_LOAD ? released.reads : released.writes);
}

static inline bool is_ordered(const Visit *visit, Record old)
{
    return old.time < visit->horizon || old.wave == visit->record.wave ||
           is_ordered_across(visit, old);
}

static void describe_wave(const Visit *visit, uint32_t wave, Text *out)
{
    const uint32_t *along = visit->watch->step->group->dispatch->groups_along;
    uint32_t group = wave / MAX_GROUP_WAVES;
    text_printf(out, "wave %u", wave % MAX_GROUP_WAVES);
    if (!in_same_group(wave, visit->record.wave))
        text_printf(out, " of workgroup (%u, %u, %u)", group % along[0],
                    group / along[0] % along[1], group / along[0] / along[1]);
}

/* The host takes part in the protocols of the runtime's buffers, unseen. */
static bool is_runtime_memory(const Visit *visit)
{
    const Region *region = memory_find(visit->watch->step->wave->port->memory,
                                       visit->access->addr[visit->record.lane]);
    return visit->access->space == SPACE_GLOBAL && region && region->kind == REGION_RUNTIME;
}

static void report_race(Visit *visit, Record old)
{
    static const char *const uses[] = {"load", "store", "atomic"};
    const Watch *watch = visit->watch;
    const Access *access = visit->access;
    Record current = visit->record;
    Report report;
    visit->reported = true;
    if (is_runtime_memory(visit) ||
        !report_begin(watch, "race", checker_address_of(watch->checker, old.inst_index),
                      access->scalar ? NO_LANE : (int)current.lane, &report))
        return;
    text_printf(&report.message, "this %s at ", uses[current.use]);
    if (access->space == SPACE_GLOBAL)
        memory_describe(watch->step->wave->port->memory, access->addr[current.lane],
                        &report.message);
    else
        text_printf(&report.message, "%s address %" PRIu64,
                    access->space == SPACE_LDS ? "LDS" : "GDS", access->addr[current.lane]);
    text_printf(&report.message, " races with %s %s by ", old.use == USE_ATOMIC ? "an" : "a",
                uses[old.use]);
    describe_wave(visit, old.wave, &report.message);
    text_printf(&report.cause_message, "that %s is here, in lane %u", uses[old.use],
                (unsigned)old.lane);
    text_add(&report.fix, in_same_group(old.wave, current.wave)
                              ? "needs `s_barrier` between the two"
                              : "workgroups can share an address only through atomics and fences");
    report_finish(watch, &report);
}

static inline void check_against(Visit *visit, const Record *records, size_t dword)
{
    if (!records || records[dword].time < visit->horizon)
        return;
    Record old = records[dword], current = visit->record;
    bool conflicts = old.use != USE_SYNC && current.use != USE_SYNC &&
                     (old.use != current.use || old.use == USE_STORE);
    if (conflicts && old.bytes & current.bytes && !visit->reported && !is_ordered(visit, old))
        report_race(visit, old);
}

static void acquire_from(Visit *visit, Record write)
{
    WaveOrder *wave = visit->wave;
    wave->acquired_near = MAX_OF(wave->acquired_near, write.time);
    if (visit->access->space != SPACE_LDS)
        wave->acquired = MAX_OF(wave->acquired, write.time);
}

static inline void visit_dword(Visit *visit, Page *page, size_t dword)
{
    Record current = visit->record;
    bool writes = visit->access->kind != ACCESS_LOAD;
    if (visit->acquires && page->records[LAST_WRITE])
        acquire_from(visit, page->records[LAST_WRITE][dword]);
    if (!writes && current.use == USE_SYNC)
        return;
    check_against(visit, page->records[LAST_WRITE], dword);
    check_against(visit, page->records[DISPLACED], dword);
    if (writes)
        check_against(visit, page->records[LAST_READ], dword);

    Record *slot = record_at(visit, page, writes ? LAST_WRITE : LAST_READ, dword), old = *slot;
    if (old.time >= visit->horizon) {
        if (old.wave != current.wave && !is_ordered_across(visit, old))
            *record_at(visit, page, DISPLACED, dword) = old;
        else if (old.wave == current.wave && old.use == current.use &&
                 old.time >= visit->group->barrier_time)
            current.bytes |= old.bytes;
    }
    *slot = current;
}

static void visit_lanes(Visit *visit)
{
    const Access *access = visit->access;
    uint64_t previous = UINT64_MAX, page_number = UINT64_MAX;
    Page *page = NULL;
    FOR_EACH_BIT(lane, access->lanes) {
        uint64_t address = access->addr[lane], end = address + access->bytes;
        if (address == previous)
            continue;
        previous = address;
        visit->record.lane = lane & (WAVE_LANES - 1);
        for (uint64_t dword = address / 4; 4 * dword < end; dword++, address = 4 * dword) {
            if (!page || dword / PAGE_DWORDS != page_number) {
                page_number = dword / PAGE_DWORDS;
                page = find_page(visit, page_number);
            }
            unsigned count = (unsigned)MIN_OF(end - address, 4);
            visit->record.bytes = ((1u << count) - 1) << address % 4 & 0xf;
            visit_dword(visit, page, dword % PAGE_DWORDS);
        }
    }
}

/* Any write may be the flag that another group waits for. */
static void release(const Visit *visit)
{
    const Group *group = visit->watch->step->group;
    Launched *launched = visit->launched;
    size_t index = visit->record.wave / MAX_GROUP_WAVES;
    while (launched->released.count <= index)
        VEC_PUSH(&launched->released, NULL);
    Released **released = &launched->released.items[index];
    if (!*released)
        *released = ARENA_NEW(&launched->arena, Released, MAX_GROUP_WAVES);
    for (unsigned i = 0; i < group->wave_count; i++) {
        bool own = i == visit->watch->step->wave_index;
        uint32_t barrier = visit->group->barrier_time;
        Released *times = &(*released)[i];
        times->reads = MAX_OF(times->reads, own ? launched->now : barrier);
        times->writes = MAX_OF(times->writes, own ? MAX_OF(visit->wave->fenced, barrier) : barrier);
    }
}

static Use use_of(const Watch *watch, const Access *access)
{
    AtomicOp op = watch->facts->plan.atomic;
    if (access->kind == ACCESS_ATOMIC)
        return op == ATOMIC_SWAP || atomic_compares(op) ? USE_SYNC : USE_ATOMIC;
    if (access->kind == ACCESS_STORE)
        return USE_STORE;
    return watch->step->inst->glc ? USE_SYNC : USE_LOAD;
}

static void on_access(const Watch *watch, const Access *access)
{
    const Step *step = watch->step;
    Launched *launched = watch->self;
    GroupOrder *group = watch->group;
    bool is_lds = access->space == SPACE_LDS;
    if (access->space == SPACE_SCRATCH || (is_lds && step->group->wave_count == 1) ||
        launched->now == UINT32_MAX - 1)
        return;
    Visit visit = {watch,
                   access,
                   launched,
                   group,
                   &group->waves[step->wave_index],
                   .horizon = is_lds ? MAX_OF(group->barrier_time, 1) : 1};
    visit.record =
        (Record){++launched->now, (uint32_t)step->group->index * MAX_GROUP_WAVES + step->wave_index,
                 .inst_index = step->inst_index & 0xfffff, .use = use_of(watch, access)};
    visit.acquires = visit.record.use >= USE_ATOMIC && step->inst->dst[0].dwords;
    visit_lanes(&visit);
    if (access->kind != ACCESS_LOAD) {
        visit.wave->signaled = launched->now;
        if (!is_lds)
            release(&visit);
    }
}

/* A wave that has passed a launch-wide barrier or semaphore has released and acquired everything.
 */
static void synchronise_launch(const Watch *watch)
{
    Launched *launched = watch->self;
    GroupOrder *group = watch->group;
    WaveOrder *wave = &group->waves[watch->step->wave_index];
    Visit visit = {watch,    NULL,
                   launched, group,
                   wave,     .record.wave = (uint32_t)watch->step->group->index * MAX_GROUP_WAVES};
    wave->signaled = wave->acquired = wave->acquired_near = ++launched->now;
    release(&visit);
}

static void before(const Watch *watch)
{
    const Launched *launched = watch->self;
    const Inst *inst = watch->step->inst;
    WaveOrder *wave = &((GroupOrder *)watch->group)->waves[watch->step->wave_index];
    wave->last_address = watch->step->address;
    if (inst->op == OP_s_waitcnt &&
        !waitcnt_unpack(checker_target(watch->checker), (unsigned)inst->imm).count[COUNTER_VM])
        wave->fenced = launched->now + 1;
    else if (watch->facts->plan.execute == execute_cache_control)
        wave->refreshed = wave->acquired;
    else if (watch->facts->plan.execute == execute_gws)
        synchronise_launch(watch);
}

static void check_attendance(const Watch *watch)
{
    const Group *group = watch->step->group;
    const GroupOrder *order = watch->group;
    unsigned absent = 0, present = 0;
    if (group->running == group->wave_count)
        return;
    while (group->members[absent].state != MEMBER_ENDED)
        absent++;
    while (group->members[present].state != MEMBER_AT_BARRIER)
        present++;
    Step step = {
        .group = group, .wave_index = present, .address = order->waves[present].last_address};
    Watch at_barrier = *watch;
    at_barrier.step = &step;
    Report report;
    if (!report_begin(&at_barrier, "race", order->waves[absent].last_address, NO_LANE, &report))
        return;
    text_printf(&report.message, "wave %u never reaches this barrier", absent);
    text_add(&report.cause_message, "it ends here");
    report_finish(&at_barrier, &report);
}

static void pass_barrier(GroupOrder *order, unsigned wave_count)
{
    uint32_t acquired = 0, refreshed = 0;
    for (unsigned i = 0; i < wave_count; i++) {
        acquired = MAX_OF(acquired, order->waves[i].acquired);
        refreshed = MAX_OF(refreshed, order->waves[i].refreshed);
    }
    for (unsigned i = 0; i < wave_count; i++) {
        order->waves[i].acquired = acquired;
        order->waves[i].refreshed = refreshed;
    }
}

static void forget(void *self)
{
    Launched *launched = self;
    arena_free(&launched->arena);
    int_map_free(&launched->pages);
    VEC_FREE(&launched->released);
    *launched = (Launched){.launch = launched->launch + 1};
}

static void on_group(const Watch *watch, GroupEvent event, void *const *waves UNUSED)
{
    const Group *group = watch->step->group;
    Launched *launched = watch->self;
    GroupOrder *order = watch->group;
    if (event == GROUP_BEGIN) {
        if (group->index == 0)
            forget(launched);
        memset(order->waves, 0, sizeof order->waves);
    } else if (event == GROUP_BARRIER) {
        check_attendance(watch);
        pass_barrier(order, group->wave_count);
    }
    order->barrier_time = launched->now + 1;
}

const CheckerClass race_checker = {
    .name = "race",
    .kind = CHECK_RACE,
    .self_bytes = sizeof(Launched),
    .group_bytes = sizeof(GroupOrder),
    .before = before,
    .access = on_access,
    .group = on_group,
    .free_self = forget,
};
