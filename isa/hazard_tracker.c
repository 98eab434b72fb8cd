/* Follows the rules that are pending, along one path or across the join of many. */
#include "isa/hazard.h"

#include <string.h>

typedef struct PendingHazard Pending;

static const char *const use_names[USE_COUNT] = {
    [USE_XDL_C] = "a matrix instruction whose C overlaps the result",
    [USE_SGEMM_C] = "a matrix instruction whose C overlaps the result",
    [USE_DGEMM_C] = "a matrix instruction whose C overlaps the result",
    [USE_SAME_C] = "a matrix instruction whose C is the result",
    [USE_FACTOR] = "a matrix instruction that multiplies by the result",
    [USE_VALU_READ] = "a VALU read of the result",
    [USE_MEMORY_READ] = "a memory instruction's read of the result",
    [USE_WRITE] = "a write over the result",
};

static unsigned end_of(HazardPoint point)
{
    return (unsigned)point.first + point.count;
}

static bool points_overlap(HazardPoint a, HazardPoint b)
{
    return a.rule == b.rule && a.first < end_of(b) && b.first < end_of(a);
}

static unsigned elapsed(const Pending *pending)
{
    return (unsigned)pending->opening.longest - pending->remaining;
}

static HazardUse use_between(HazardPoint opened, HazardPoint met)
{
    bool is_c = met.use == USE_XDL_C || met.use == USE_SGEMM_C || met.use == USE_DGEMM_C;
    bool same = opened.first == met.first && opened.count == met.count && !opened.inexact;
    return is_c && same ? USE_SAME_C : met.use;
}

Hazard hazard_check(const HazardTracker *tracker, const HazardFacts *next)
{
    Hazard worst = {0};
    for (const HazardPoint *met = next->meets; met < next->meets + next->meet_count; met++) {
        if (!(tracker->rules >> met->rule & 1))
            continue;
        const HazardRule *rule = hazard_rule(met->rule);
        for (const Pending *p = tracker->pending; p < tracker->pending + tracker->count; p++) {
            HazardPoint opened = p->opening.point;
            if (!points_overlap(opened, *met) || (opened.spared && opened.spared == met->spared) ||
                (rule->needs_arming && !p->armed))
                continue;
            HazardUse use = use_between(opened, *met);
            unsigned needed = p->opening.waits[use];
            if (needed > elapsed(p) + worst.missing)
                worst = (Hazard){needed - elapsed(p), needed, rule,
                                 use == USE_ANY ? rule->then : use_names[use], p->tag};
        }
    }
    return worst;
}

void hazard_wait(HazardTracker *tracker, unsigned wait_states)
{
    uint32_t kept = 0;
    tracker->rules = 0;
    for (uint32_t i = 0; i < tracker->count; i++) {
        Pending pending = tracker->pending[i];
        if (pending.remaining <= wait_states)
            continue;
        pending.remaining = (uint8_t)(pending.remaining - wait_states);
        tracker->rules |= UINT64_C(1) << pending.opening.point.rule;
        tracker->pending[kept++] = pending;
    }
    tracker->count = kept;
}

/* Of one rule. */
static bool same_opening(const HazardOpening *a, const HazardOpening *b)
{
    return a->point.first == b->point.first && a->point.count == b->point.count &&
           a->point.spared == b->point.spared && a->point.inexact == b->point.inexact &&
           memcmp(a->waits, b->waits, sizeof a->waits) == 0;
}

/* Widens `into` to cover `other` too; true if that changed it. */
static bool absorb(Pending *into, const Pending *other)
{
    const Pending old = *into;
    HazardPoint *point = &into->opening.point, added = other->opening.point;
    unsigned since = MIN_OF(elapsed(into), elapsed(other));
    unsigned first = MIN_OF(point->first, added.first), end = MAX_OF(end_of(*point), end_of(added));
    point->inexact |= added.inexact || point->first != added.first || point->count != added.count;
    point->first = (uint16_t)first;
    point->count = (uint16_t)(end - first);
    point->spared = point->spared == added.spared ? added.spared : 0;
    for (HazardUse use = 0; use < USE_COUNT; use++)
        into->opening.waits[use] = MAX_OF(into->opening.waits[use], other->opening.waits[use]);
    into->opening.longest = MAX_OF(into->opening.longest, other->opening.longest);
    into->remaining = (uint8_t)(into->opening.longest - since);
    into->armed |= other->armed;
    if (elapsed(other) == since)
        into->tag = other->tag;
    return into->remaining != old.remaining || into->armed != old.armed ||
           !same_opening(&into->opening, &old.opening);
}

/*
 * One path never fills the tracker. When a join of many does, a rule's entries are widened rather
 * than dropped, so that the answer errs towards waiting.
 */
static bool add_pending(HazardTracker *tracker, const Pending *added)
{
    bool crowded = tracker->count + HAZARD_COUNT >= COUNT_OF(tracker->pending);
    Pending *same_rule = NULL;
    for (Pending *p = tracker->pending; p < tracker->pending + tracker->count; p++) {
        if (p->opening.point.rule != added->opening.point.rule)
            continue;
        if (same_opening(&p->opening, &added->opening))
            return absorb(p, added);
        same_rule = p;
    }
    if (crowded && same_rule)
        return absorb(same_rule, added);
    tracker->pending[tracker->count++] = *added;
    tracker->rules |= UINT64_C(1) << added->opening.point.rule;
    return true;
}

/* Takes the registers of `newer` out of its rule's entries. One that is left with none expires. */
static void supersede(HazardTracker *tracker, HazardPoint newer)
{
    for (uint32_t i = 0, count = tracker->count; i < count; i++) {
        Pending *p = &tracker->pending[i], above = *p;
        HazardPoint *point = &p->opening.point;
        if (!points_overlap(*point, newer))
            continue;
        above.opening.point.first = (uint16_t)end_of(newer);
        above.opening.point.count = (uint16_t)(end_of(*point) - end_of(newer));
        bool has_above = end_of(*point) > end_of(newer);
        point->inexact = above.opening.point.inexact = true;
        if (point->first < newer.first)
            point->count = (uint16_t)(newer.first - point->first);
        else
            p->remaining = 0;
        if (has_above)
            add_pending(tracker, &above);
    }
}

void hazard_issue(HazardTracker *tracker, const HazardFacts *facts, uint64_t tag)
{
    const HazardOpening *end = facts->opens + facts->open_count;
    for (const HazardOpening *opening = facts->opens; opening < end; opening++)
        if (hazard_rule(opening->point.rule)->supersedes)
            supersede(tracker, opening->point);
    hazard_wait(tracker, facts->wait_states);
    for (uint32_t i = 0; i < tracker->count && facts->arms; i++)
        tracker->pending[i].armed |= facts->arms >> tracker->pending[i].opening.point.rule & 1;
    for (const HazardOpening *opening = facts->opens; opening < end; opening++)
        add_pending(tracker, &(Pending){*opening, opening->longest, false, tag});
}

bool hazard_merge(HazardTracker *into, const HazardTracker *from)
{
    bool changed = false;
    for (uint32_t i = 0; i < from->count; i++)
        changed |= add_pending(into, &from->pending[i]);
    return changed;
}
