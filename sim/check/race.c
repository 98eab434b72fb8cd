/*
 * Data races between waves.
 *
 * Time counts the accesses of the launch. An earlier one is ordered before a later by a barrier
 * between them, or by a release after the first and an acquire before the second, if the two waves
 * are linked. Unlike vector clocks, this takes no more memory for more releases.
 */
#include "sim/check/race.h"

enum { GRID_SYNC_BYTES = 48 }; /* of the device library's mg_info */

static uint32_t wave_number(const Step *step)
{
    return (uint32_t)step->group->index * MAX_GROUP_WAVES + step->wave_index;
}

static void add_link(const Visit *visit, uint32_t other)
{
    if (other != visit->record.wave)
        links_add(&visit->launched->links, &visit->group->links, visit->record.wave, other);
}

static bool is_link(const Visit *visit, uint32_t other)
{
    return links_have(&visit->launched->links, &visit->group->links, visit->record.wave, other);
}

/* IR that lacks the fences would be blamed on its compiler. */
bool race_misses_neighbour(const Visit *visit, Record old)
{
    return watched_kernel(visit->watch)->descriptor.split_groups && !visit->watch->source &&
           is_cached(visit->access) && old.time > visit->wave->invalidated;
}

bool race_is_ordered(const Visit *visit, Record old)
{
    if (old.wave == visit->record.wave)
        return true;
    const WaveOrder *wave = visit->wave;
    /* The store that frees a lock has no release after it, but the next holder has seen it. */
    if (old.seen && old.time <= MAX_OF(wave->swapped, wave->refreshed) && is_link(visit, old.wave))
        return true;
    size_t group = old.wave / MAX_GROUP_WAVES;
    unsigned member = old.wave % MAX_GROUP_WAVES;
    if (in_same_group(old.wave, visit->record.wave))
        return (old.time < visit->group->barrier_time ||
                (old.time < wave->acquired_near &&
                 old.time < visit->group->waves[member].signaled && is_link(visit, old.wave))) &&
               !race_misses_neighbour(visit, old);
    if (old.time >= (is_cached(visit->access) ? wave->refreshed : wave->acquired) ||
        group >= visit->launched->released.count || !visit->launched->released.items[group])
        return false;
    Released released = visit->launched->released.items[group][member];
    return old.time < (old.kind == ACCESS_LOAD ? released.reads : released.writes) &&
           (!old.held || old.time < released.held_writes) && is_link(visit, old.wave);
}

static bool kinds_conflict(AccessKind a, AccessKind b)
{
    return a != b || a == ACCESS_STORE;
}

/* Also drops what this access supersedes, so that a byte has at most one record a wave and kind. */
static void check_records(Visit *visit, Block *block, Piece piece)
{
    History *history = &visit->launched->history;
    AccessKind kind = visit->access->kind;
    for (uint32_t *link = &block->first; *link;) {
        Record *old = &history->records.items[*link];
        uint64_t shared = old->bytes & piece.bytes;
        if (shared) {
            bool ordered = race_is_ordered(visit, *old);
            if (!ordered && !visit->reported && kinds_conflict(old->kind, kind))
                race_report(visit, *old, (Piece){piece.block, shared});
            if (kind == ACCESS_STORE || (ordered && old->kind == kind))
                old->bytes &= ~shared;
        }
        if (old->bytes)
            link = &old->next;
        else
            history_remove(history, link);
    }
}

static void add_record(const Visit *visit, Block *block, uint64_t bytes)
{
    History *history = &visit->launched->history;
    Record record = visit->record;
    record.bytes = bytes;
    Record *latest = block->streak && block->first ? &history->records.items[block->first] : NULL;
    if (latest && latest->inst_index == record.inst_index && latest->wave == record.wave)
        latest->bytes |= bytes;
    else
        history_add(history, block, record);
}

static Block *find_block(const Visit *visit, uint64_t number)
{
    History *history = &visit->launched->history;
    Record current = visit->record;
    bool is_lds = visit->access->space == SPACE_LDS;
    /* No global address is as low as those of the GDS. */
    Block *block = is_lds ? &visit->group->lds[number] : history_block(history, number);
    bool after_barrier = block->time < visit->group->barrier_time;
    if (is_lds && after_barrier)
        history_clear(history, block);
    if (!in_same_group(block->wave, current.wave)) {
        block->foreign[false] = block->recorded[ACCESS_LOAD];
        block->foreign[true] = block->recorded[ACCESS_ATOMIC];
    }
    if (after_barrier || block->wave != current.wave || block->kind != current.kind)
        block->streak = 0;
    block->wave = current.wave;
    block->time = current.time;
    block->kind = current.kind;
    return block;
}

/* The first byte of each dword that has one of `bytes`. */
static uint64_t dword_starts(uint64_t bytes)
{
    bytes |= bytes >> 1;
    return (bytes | bytes >> 2) & UINT64_C(0x1111111111111111);
}

/* The wave is linked with those whose writes it reads. */
static void meet_writers(const Visit *visit, const Block *block, uint64_t bytes)
{
    Record *records = visit->launched->history.records.items;
    for (uint32_t i = block->recorded[ACCESS_STORE] & bytes ? block->first : 0; i;
         i = records[i].next) {
        if (records[i].kind == ACCESS_STORE && records[i].bytes & bytes) {
            add_link(visit, records[i].wave);
            records[i].seen |= visit->synchronises;
        }
    }
    FOR_EACH_BIT(byte, block->updaters ? dword_starts(bytes) : 0)
        if (block->updaters[byte / 4])
            add_link(visit, block->updaters[byte / 4] - 1);
}

static void note_write(const Visit *visit, Block *block, uint64_t bytes)
{
    bool is_atomic = visit->access->kind == ACCESS_ATOMIC;
    block->written = visit->record.time;
    if (is_atomic && !block->updaters)
        block->updaters = ARENA_NEW(&visit->launched->history.arena, uint32_t, BLOCK_BYTES / 4);
    FOR_EACH_BIT(byte, block->updaters ? dword_starts(bytes) : 0)
        block->updaters[byte / 4] = is_atomic ? visit->record.wave + 1 : 0;
}

/* A vector load with sc0 alone may be served by its compute unit's cache. */
static bool has_group_scope(const Visit *visit)
{
    return is_cached(visit->access) && !visit->watch->step->inst->sc1 &&
           target_has(checker_target(visit->watch->checker), FEATURE_SCOPE_BITS);
}

static void visit_piece(Visit *visit, Piece piece)
{
    Block *block = find_block(visit, piece.block);
    AccessKind kind = visit->access->kind;
    WaveOrder *wave = visit->wave;
    if (visit->acquires) {
        wave->acquired_near = MAX_OF(wave->acquired_near, block->written);
        if (visit->access->space != SPACE_LDS && !has_group_scope(visit))
            wave->acquired = MAX_OF(wave->acquired, block->written);
    }
    if (visit->acquires || kind == ACCESS_ATOMIC)
        meet_writers(visit, block, piece.bytes);
    if (kind != ACCESS_LOAD)
        note_write(visit, block, piece.bytes);

    /* A writer will race with the first group to read a byte, so other readers are not kept. */
    bool is_atomic = kind == ACCESS_ATOMIC;
    const uint64_t *recorded = block->recorded;
    uint64_t contested = recorded[ACCESS_STORE] | recorded[is_atomic ? ACCESS_LOAD : ACCESS_ATOMIC];
    piece.bytes &= ~block->streak &
                   (kind == ACCESS_STORE ? UINT64_MAX : ~block->foreign[is_atomic] | contested);
    if (!piece.bytes || visit->synchronises)
        return;
    if (piece.bytes & (recorded[ACCESS_LOAD] | recorded[ACCESS_STORE] | recorded[ACCESS_ATOMIC]))
        check_records(visit, block, piece);
    add_record(visit, block, piece.bytes);
    block->recorded[kind] |= piece.bytes;
    block->streak |= piece.bytes;
    for (size_t i = 0; kind == ACCESS_STORE && i < COUNT_OF(block->foreign); i++)
        block->foreign[i] &= ~piece.bytes;
}

/* Gathers the lanes' bytes by block first, since lanes often share one in any order. */
static void visit_spans(Visit *visit, const Spans *spans)
{
    Piece pieces[WAVE_LANES];
    uint64_t filled = 0;
    for (const struct Span *span = spans->items; span < spans->items + spans->count; span++) {
        for (uint64_t at = span->start; at < span->end; at = (at / BLOCK_BYTES + 1) * BLOCK_BYTES) {
            Piece piece = {at / BLOCK_BYTES, low_bits((unsigned)(span->end - at))
                                                 << at % BLOCK_BYTES};
            size_t slot = piece.block % COUNT_OF(pieces);
            if (filled >> slot & 1 && pieces[slot].block == piece.block)
                piece.bytes |= pieces[slot].bytes;
            else if (filled >> slot & 1)
                visit_piece(visit, pieces[slot]);
            pieces[slot] = piece;
            filled |= UINT64_C(1) << slot;
        }
    }
    FOR_EACH_BIT(slot, filled)
        visit_piece(visit, pieces[slot]);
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
        *released = ARENA_NEW(&launched->history.arena, Released, MAX_GROUP_WAVES);
    for (unsigned i = 0; i < group->wave_count; i++) {
        bool own = i == visit->watch->step->wave_index;
        uint32_t barrier = visit->group->barrier_time;
        Released *times = &(*released)[i];
        times->reads = MAX_OF(times->reads, own ? launched->now : barrier);
        times->writes = MAX_OF(times->writes, own ? MAX_OF(visit->wave->fenced, barrier) : barrier);
        times->held_writes = MAX_OF(times->held_writes, visit->wave->written_back);
    }
}

static void report_exhaustion(const Watch *watch)
{
    Launched *launched = watch->self;
    Report report;
    if (!launched->exhausted && report_begin(watch, "race", NO_CAUSE, NO_LANE, &report)) {
        text_printf(&report.message,
                    "only the first %d accesses were checked for races; check a smaller launch",
                    LAST_TIME);
        report_finish(watch, &report);
    }
    launched->exhausted = true;
}

/*
 * AMD's grid sync clears the cache before it waits, and not after. It waits at a GWS barrier or on
 * a counter of the runtime's, and a program that calls it has done all that it can.
 */
static void credit_early_clearing(WaveOrder *wave)
{
    if (wave->cache_cleared)
        wave->refreshed = wave->acquired;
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

static void follow_cleared_cache(const Visit *visit)
{
    const Access *access = visit->access;
    if (!visit->wave->cache_cleared || access->space != SPACE_GLOBAL || !access->lanes)
        return;
    uint64_t address = access->addr[first_lane(access->lanes)];
    if (address - grid_sync_state(visit->watch) >= GRID_SYNC_BYTES &&
        !is_runtime_memory(visit->watch, address))
        visit->wave->cache_cleared = !is_cached(access);
    else if (visit->acquires)
        credit_early_clearing(visit->wave);
}

static void on_access(const Watch *watch, const Access *access)
{
    const Step *step = watch->step;
    Launched *launched = watch->self;
    GroupOrder *group = watch->group;
    bool is_lds = access->space == SPACE_LDS;
    if (access->space == SPACE_SCRATCH || (is_lds && step->group->wave_count == 1))
        return;
    if (launched->now >= LAST_TIME) {
        report_exhaustion(watch);
        return;
    }
    if (is_lds && group->launch != launched->launch) {
        memset(group->lds, 0, divide_up(step->group->lds_bytes, BLOCK_BYTES) * sizeof(Block));
        group->launch = launched->launch;
    }
    AtomicOp op = watch->facts->plan.atomic;
    bool is_atomic = access->kind == ACCESS_ATOMIC;
    Visit visit = {watch, access, launched, group, .wave = &group->waves[step->wave_index]};
    visit.record = (Record){.time = ++launched->now,
                            .wave = wave_number(step),
                            .inst_index = step->inst_index,
                            .kind = access->kind};
    visit.record.held = access->kind == ACCESS_STORE && access->space == SPACE_GLOBAL &&
                        !step->inst->sc1 &&
                        target_has(checker_target(watch->checker), FEATURE_SEVERAL_L2S);
    visit.synchronises = is_atomic ? op == ATOMIC_SWAP || atomic_compares(op)
                                   : access->kind == ACCESS_LOAD && isa_is_coherent(step->inst);
    visit.acquires = (is_atomic || visit.synchronises) && step->inst->dst[0].dwords;
    if (is_atomic && visit.synchronises)
        visit.wave->swapped = launched->now;
    visit_spans(&visit, access_spans(watch, access));
    follow_cleared_cache(&visit);
    if (access->kind != ACCESS_LOAD) {
        visit.wave->signaled = launched->now;
        if (!is_lds)
            release(&visit);
    }
}

/* A launch-wide barrier or semaphore releases and acquires everything. */
static void synchronise_launch(const Watch *watch)
{
    Launched *launched = watch->self;
    GroupOrder *group = watch->group;
    WaveOrder *wave = &group->waves[watch->step->wave_index];
    Visit visit = {.watch = watch, .launched = launched, .group = group, .wave = wave};
    visit.record.wave = wave_number(watch->step);
    if (launched->gws_user)
        add_link(&visit, launched->gws_user - 1);
    launched->gws_user = visit.record.wave + 1;
    wave->signaled = wave->acquired = wave->acquired_near = ++launched->now;
    credit_early_clearing(wave);
    release(&visit);
}

static bool cares(const Facts *facts)
{
    return facts->reaches_memory || facts->inst.op == OP_s_waitcnt;
}

/* Without sc1, buffer_inv and buffer_wbl2 serve only the workgroup. */
static void control_cache(const Inst *inst, WaveOrder *wave, uint32_t now)
{
    if (inst->op == OP_buffer_wbl2 && inst->sc1)
        wave->writing_back = now + 1;
    if (inst->op == OP_buffer_wbl2 || inst->op == OP_buffer_invl2)
        return;
    if (inst->op != OP_buffer_inv || inst->sc1) {
        wave->refreshed = wave->acquired;
        wave->cache_cleared = true;
    }
    if (inst->op != OP_buffer_inv || inst->sc1 || inst->glc)
        wave->invalidated = now;
}

static void before(const Watch *watch)
{
    const Launched *launched = watch->self;
    const Inst *inst = watch->step->inst;
    WaveOrder *wave = &((GroupOrder *)watch->group)->waves[watch->step->wave_index];
    if (inst->op == OP_s_waitcnt &&
        !waitcnt_unpack(checker_target(watch->checker), (unsigned)inst->imm).count[COUNTER_VM]) {
        wave->fenced = launched->now + 1;
        wave->written_back = wave->writing_back;
    } else if (watch->facts->plan.execute == execute_cache_control &&
               watch->facts->queue == QUEUE_VMEM) {
        control_cache(inst, wave, launched->now);
    } else if (watch->facts->plan.execute == execute_gws) {
        synchronise_launch(watch);
    }
}

static void pass_barrier(GroupOrder *order, unsigned wave_count)
{
    uint32_t acquired = 0, refreshed = 0, written_back = 0;
    for (unsigned i = 0; i < wave_count; i++) {
        acquired = MAX_OF(acquired, order->waves[i].acquired);
        refreshed = MAX_OF(refreshed, order->waves[i].refreshed);
        written_back = MAX_OF(written_back, order->waves[i].written_back);
    }
    for (unsigned i = 0; i < wave_count; i++) {
        order->waves[i].acquired = acquired;
        order->waves[i].refreshed = refreshed;
        order->waves[i].written_back = written_back;
    }
}

static void forget(void *self)
{
    Launched *launched = self;
    history_free(&launched->history);
    VEC_FREE(&launched->released);
    VEC_FREE(&launched->links);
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
        pass_barrier(order, group->wave_count);
    }
    order->barrier_time = launched->now + 1;
    order->links = (WaveLinks){0};
}

const CheckerClass race_checker = {
    .kinds = CHECK_RACE,
    .self_bytes = sizeof(Launched),
    .group_bytes = sizeof(GroupOrder),
    .cares = cares,
    .before = before,
    .access = on_access,
    .group = on_group,
    .free_self = forget,
};
