/*
 * Data races between waves.
 *
 * Time counts the accesses of the launch. An earlier one is ordered before a later by a barrier
 * between them, or by a release after the first and an acquire before the second, if the two waves
 * are linked. Unlike vector clocks, this takes no more memory for more releases.
 */
#include "sim/check/race.h"

#include "sim/check/claims.h"

static bool kinds_conflict(AccessKind a, AccessKind b)
{
    return a != b || a == ACCESS_STORE;
}

/* Also drops what this access supersedes, so that a byte has at most one record a wave and kind. */
NOT_INLINED void check_records(Visit *visit, Block *block, Piece piece)
{
    History *history = &visit->launched->history;
    AccessKind kind = visit->access->kind;
    for (uint32_t *link = &block->first; *link;) {
        Record *old = &history->records.items[*link];
        uint64_t shared = old->bytes & piece.bytes;
        if (shared) {
            bool ordered = old->wave == visit->record.wave ||
                           (!visit->was_deferred && race_lack(visit, *old) == LACKS_NOTHING);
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

static inline void add_record(const Visit *visit, Block *block, uint64_t bytes)
{
    History *history = &visit->launched->history;
    const Record *record = &visit->record;
    Record *latest = block->streak && block->first ? &history->records.items[block->first] : NULL;
    if (latest && latest->inst_index == record->inst_index && latest->wave == record->wave)
        latest->bytes |= bytes;
    else
        history_add(history, block, record, bytes);
}

static inline Block *locate_block(const Visit *visit, uint64_t number)
{
    History *history = &visit->launched->history;
    /* No global address is as low as those of the GDS. */
    if (visit->access->space != SPACE_LDS)
        return history_block(history, number);
    Block *block = &visit->group->lds[number];
    if (block->time && block->time < visit->group->settled)
        history_clear(history, block);
    return block;
}

static inline void note_visit(const Visit *visit, Block *block)
{
    Record current = visit->record;
    bool is_apart = block->time < visit->apart_before;
    if (!in_same_group(block->wave, current.wave)) {
        block->foreign[false] = block->recorded[ACCESS_LOAD];
        block->foreign[true] = block->recorded[ACCESS_ATOMIC];
    }
    if (is_apart || block->wave != current.wave || block->kind != current.kind)
        block->streak = 0;
    block->wave = current.wave;
    block->time = current.time;
    block->kind = current.kind;
}

/* The wave is linked with those whose writes it reads. */
NOT_INLINED void meet_writers(const Visit *visit, const Block *block, uint64_t bytes)
{
    Record *records = visit->launched->history.records.items;
    for (uint32_t i = block->recorded[ACCESS_STORE] & bytes ? block->first : 0; i;
         i = records[i].next) {
        if (records[i].kind == ACCESS_STORE && records[i].bytes & bytes) {
            race_link(visit, records[i].wave);
            records[i].seen |= visit->synchronises;
        }
    }
    FOR_EACH_BIT(byte, block->updaters ? dword_starts(bytes) : 0)
        if (block->updaters[byte / 4])
            race_link(visit, block->updaters[byte / 4] - 1);
}

static void note_write(const Visit *visit, Block *block, uint64_t bytes)
{
    bool is_atomic = visit->access->kind == ACCESS_ATOMIC;
    block->written = visit->record.time;
    if (is_atomic && !block->updaters)
        history_give_updaters(&visit->launched->history, block);
    FOR_EACH_BIT(byte, block->updaters ? dword_starts(bytes) : 0)
        block->updaters[byte / 4] = is_atomic ? visit->record.wave + 1 : 0;
}

static bool sees_other_groups(const Visit *visit)
{
    return visit->access->space == SPACE_GDS || visit->watch->facts->sharing == SHARED_BY_DEVICE;
}

NOT_INLINED void revisit_block(Visit *visit, Block *block, Piece piece)
{
    note_visit(visit, block);
    AccessKind kind = visit->access->kind;
    WaveOrder *wave = visit->wave;
    if (visit->acquires) {
        wave->acquired_near = MAX_OF(wave->acquired_near, block->written);
        if (visit->access->space != SPACE_LDS && sees_other_groups(visit))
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

static inline void visit_piece(Visit *visit, Piece piece)
{
    Block *block = locate_block(visit, piece.block);
    AccessKind kind = visit->access->kind;
    if (block->time || visit->synchronises || kind == ACCESS_ATOMIC) {
        revisit_block(visit, block, piece);
        return;
    }
    /* What that comes to for a block's first access. */
    block->wave = visit->record.wave;
    block->time = visit->record.time;
    block->kind = kind;
    block->written = kind == ACCESS_STORE ? visit->record.time : 0;
    block->recorded[kind] = block->streak = piece.bytes;
    history_add(&visit->launched->history, block, &visit->record, piece.bytes);
}

/* Gathers the lanes' bytes by block first, since lanes often share one in any order. */
void race_visit(Visit *visit, const Spans *spans)
{
    Piece pieces[WAVE_LANES];
    uint64_t filled = 0;
    for (const struct Span *span = spans->items; span < spans->items + spans->count; span++) {
        for (uint64_t at = span->start; at < span->end; at = next_line(at)) {
            Piece piece = {at / BLOCK_BYTES, bytes_in_line(at, span->end)};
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

NOT_INLINED void follow_access(const Watch *watch, const Access *access)
{
    const Step *step = watch->step;
    Launched *launched = watch->self;
    GroupOrder *group = watch->group;
    bool is_lds = access->space == SPACE_LDS;
    if (step->group->wave_count == 1 && (is_lds || watches_part(watch)))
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
                            .kind = access->kind,
                            .returns = access->kind == ACCESS_LOAD};
    if (target_has(watch->facts->target, FEATURE_VSCNT))
        visit.record.returns = !(watch->facts->counters & 1u << COUNTER_STORE);
    if (visit.wave->has_arrived && !visit.wave->went_on)
        visit.wave->went_on = launched->now;
    visit.record.held = access->kind == ACCESS_STORE && access->space == SPACE_GLOBAL &&
                        !step->inst->sc1 &&
                        target_has(checker_target(watch->checker), FEATURE_SEVERAL_L2S);
    visit.synchronises =
        is_atomic ? op == ATOMIC_SWAP || atomic_compares(op)
                  : access->kind == ACCESS_LOAD && watch->facts->sharing != SHARED_BY_UNIT;
    visit.acquires = (is_atomic || visit.synchronises) && step->inst->dst[0].dwords;
    if (is_atomic && visit.synchronises)
        visit.wave->swapped = launched->now;
    visit.apart_before = MAX_OF(group->last.time, visit.wave->last_order);
    group->has_synchronised |= visit.synchronises || visit.acquires;
    group->has_updated |= is_atomic && !is_lds;
    if (!race_defer(&visit) && !(access->space == SPACE_GLOBAL && reads_constants(watch)))
        race_visit(&visit, access_spans(watch, access));
    if (visit.wave->cache_cleared)
        race_follow_cleared_cache(&visit);
    if (access->kind != ACCESS_LOAD)
        race_release(&visit);
}

/* A plain load of what nothing writes only takes time, unless its wave is in the middle of
 * something. */
static void on_access(const Watch *watch, const Access *access)
{
    Launched *launched = watch->self;
    const WaveOrder *wave = &((const GroupOrder *)watch->group)->waves[watch->step->wave_index];
    if (access->space == SPACE_GLOBAL && access->kind == ACCESS_LOAD && reads_constants(watch) &&
        watch->facts->sharing == SHARED_BY_UNIT && !wave->has_arrived && !wave->cache_cleared &&
        launched->now < LAST_TIME)
        launched->now++;
    else
        follow_access(watch, access);
}

static bool cares(const Facts *facts)
{
    return facts->reaches_memory || facts->is_wait || facts->communicates;
}

static bool cares_before(const Facts *facts)
{
    return !facts->reaches_memory || target_has(facts->target, FEATURE_VSCNT) ||
           facts->plan.execute == execute_cache_control || facts->plan.execute == execute_gws;
}

static void forget(void *self)
{
    Launched *launched = self;
    history_free(&launched->history);
    VEC_FREE(&launched->released);
    VEC_FREE(&launched->links);
    VEC_FREE(&launched->deferred.accesses);
    *launched = (Launched){.launch = launched->launch + 1};
}

static void on_group(const Watch *watch, GroupEvent event, void *const *waves)
{
    Launched *launched = watch->self;
    if (event == GROUP_BEGIN && watches_part(watch)) {
        history_empty(&launched->history);
        launched->launch++;
        launched->now = 0;
    } else if (event == GROUP_BEGIN && watch->step->group->index == 0) {
        forget(launched);
    }
    if (event != GROUP_BARRIER && launched->deferred.group == watch->group)
        launched->deferred.group = NULL;
    if (event == GROUP_BEGIN)
        race_begin_group(watch, waves);
    else if (event == GROUP_BARRIER)
        race_complete_barrier(watch);
}

const CheckerClass race_checker = {
    .kinds = CHECK_RACE,
    .self_bytes = sizeof(Launched),
    .group_bytes = sizeof(GroupOrder),
    .wave_bytes = sizeof(WaveAccesses),
    .cares = cares,
    .cares_before = cares_before,
    .before = race_follow_instruction,
    .accesses = SHARED_ACCESSES,
    .access = on_access,
    .group = on_group,
    .free_self = forget,
    .pass = race_follow_stretch,
};
