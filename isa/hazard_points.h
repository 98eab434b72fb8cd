/* For the files that list an instruction's hazards. A rule that the family lacks is left out. */
#ifndef ISA_HAZARD_POINTS_H
#define ISA_HAZARD_POINTS_H

#include "isa/hazard.h"

static inline HazardPoint hazard_point(HazardKind rule, unsigned first, unsigned count)
{
    return (HazardPoint){.rule = (uint8_t)rule, .first = (uint16_t)first, .count = (uint16_t)count};
}

static inline void add_opening(HazardFacts *facts, HazardPoint point,
                               const uint8_t waits[USE_COUNT])
{
    HazardOpening opening = {.point = point};
    for (HazardUse use = 0; use < USE_COUNT; use++) {
        opening.waits[use] = waits[use];
        opening.longest = MAX_OF(opening.longest, waits[use]);
    }
    if (!facts->family->hazards[point.rule].wait_states)
        return;
    facts->opens[facts->open_count++] = opening;
    facts->opened |= UINT64_C(1) << point.rule;
}

static inline void add_meeting(HazardFacts *facts, HazardPoint point)
{
    if (!facts->family->hazards[point.rule].wait_states)
        return;
    facts->meets[facts->meet_count++] = point;
    facts->met |= UINT64_C(1) << point.rule;
}

/* These two are for a rule with one wait for every use. */
static inline void opens(HazardFacts *facts, HazardKind rule, unsigned first, unsigned count)
{
    uint8_t wait_states = facts->family->hazards[rule].wait_states;
    if (wait_states)
        add_opening(facts, hazard_point(rule, first, count),
                    (uint8_t[USE_COUNT]){[USE_ANY] = wait_states});
}

static inline void meets(HazardFacts *facts, HazardKind rule, unsigned first, unsigned count)
{
    add_meeting(facts, hazard_point(rule, first, count));
}

void add_cdna_hazards(const Target *target, const Inst *inst, const Effects *effects,
                      HazardFacts *facts);

#endif
