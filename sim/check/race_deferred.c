/*
 * Between two barriers a group often only loads from the LDS, or only adds to it, and nothing of
 * that can race. So such accesses are merely listed, and recorded only if another kind follows in
 * time.
 */
#include "sim/check/race.h"

enum { MOST_DEFERRED = 2048 };

static void record(Launched *launched, GroupOrder *group, const DeferredAccess *deferred)
{
    uint64_t addr[WAVE_LANES];
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        addr[lane] = deferred->addr[lane];
    Access access = {.space = SPACE_LDS,
                     .kind = deferred->record.kind,
                     .bytes = deferred->bytes,
                     .lanes = deferred->lanes,
                     .following = deferred->following,
                     .repeating = deferred->repeating,
                     .addr = addr};
    Visit visit = {.access = &access,
                   .launched = launched,
                   .group = group,
                   .wave = &group->waves[deferred->record.wave % MAX_GROUP_WAVES],
                   .record = deferred->record,
                   .apart_before = deferred->apart_before,
                   .was_deferred = true};
    Spans spans;
    spans_find(&spans, &access);
    race_visit(&visit, &spans);
}

void race_record_deferred(const Watch *watch)
{
    Launched *launched = watch->self;
    GroupOrder *group = watch->group;
    Deferred *deferred = &launched->deferred;
    if (deferred->group != group)
        return;
    if (deferred->is_incomplete)
        require_order(watch);
    WaveLinks links = group->links;
    FOR_EACH(access, &deferred->accesses)
        record(launched, group, access);
    if (deferred->first < group->last.time) /* that barrier has ended the links that they made */
        group->links = links;
    group->recorded = deferred->last;
    deferred->group = NULL;
}

void race_drop_settled(Launched *launched, const GroupOrder *group)
{
    if (launched->deferred.group == group && launched->deferred.last < group->settled)
        launched->deferred.group = NULL;
}

static bool may_defer(const Visit *visit)
{
    const Deferred *deferred = &visit->launched->deferred;
    const GroupOrder *group = visit->group;
    AccessKind kind = visit->access->kind;
    if (group->has_synchronised || kind == ACCESS_STORE || visit->access->scalar)
        return false;
    if (!deferred->group)
        return group->recorded < group->settled;
    return deferred->group == group && deferred->kind == kind &&
           deferred->first >= group->last.time &&
           (deferred->accesses.count < MOST_DEFERRED || watches_part(visit->watch));
}

static void defer(const Visit *visit)
{
    Deferred *deferred = &visit->launched->deferred;
    const Access *access = visit->access;
    if (!deferred->group) {
        deferred->group = visit->group;
        deferred->first = visit->record.time;
        deferred->kind = access->kind;
        deferred->accesses.count = 0;
        deferred->is_incomplete = false;
    }
    deferred->last = visit->record.time;
    if (deferred->accesses.count == MOST_DEFERRED) {
        deferred->is_incomplete = true;
        return;
    }
    VEC_RESERVE(&deferred->accesses, deferred->accesses.count + 1);
    DeferredAccess *entry = &deferred->accesses.items[deferred->accesses.count++];
    entry->record = visit->record;
    entry->apart_before = visit->apart_before;
    entry->bytes = access->bytes;
    entry->lanes = access->lanes;
    entry->following = access->following;
    entry->repeating = access->repeating;
    copy_lds_addresses(entry->addr, access);
}

bool race_defer(const Visit *visit)
{
    bool is_lds = visit->access->space == SPACE_LDS;
    if (is_lds && may_defer(visit)) {
        defer(visit);
        return true;
    }
    if (is_lds || visit->group->has_synchronised)
        race_record_deferred(visit->watch);
    if (is_lds)
        visit->group->recorded = visit->record.time;
    return false;
}
