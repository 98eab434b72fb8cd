/* Missing wait states. The rules are those of isa/hazard.h. */
#include "sim/check/checker.h"

enum { REMEMBERED = 8 }; /* instructions; more than any rule's wait states */

/* The tracker is run over these only when one of them opens a rule that the next meets. */
typedef struct {
    const Facts *facts[REMEMBERED];
    uint32_t opened[REMEMBERED];
    unsigned next;
} Recent;

static bool outranks(Hazard a, Hazard b)
{
    if (a.missing && b.missing && a.rule->disputed != b.rule->disputed)
        return b.rule->disputed;
    return a.missing > b.missing;
}

static Hazard find_hazard(const Recent *recent, const Facts *next)
{
    HazardTracker tracker;
    tracker.rules = tracker.count = 0;
    for (unsigned age = 0; age < REMEMBERED; age++) {
        unsigned i = (recent->next + age) % REMEMBERED;
        if (recent->opened[i] & next->hazards_met)
            hazard_issue(&tracker, &recent->facts[i]->hazards, recent->facts[i]->address);
        else if (tracker.count)
            hazard_wait(&tracker, recent->facts[i]->hazards.wait_states);
    }
    /* Rule by rule, so that a disputed one hides no other. */
    Hazard worst = {0};
    uint32_t pending = tracker.rules;
    FOR_EACH_BIT(rule, pending) {
        tracker.rules = 1u << rule;
        Hazard hazard = hazard_check(&tracker, &next->hazards);
        if (outranks(hazard, worst))
            worst = hazard;
    }
    return worst;
}

static void check(const Watch *watch)
{
    Hazard hazard = find_hazard(watch->wave, watch->facts);
    if (!hazard.missing)
        return;
    if (!hazard.rule->disputed)
        *(Recent *)watch->wave = (Recent){0}; /* so that one fault is one finding */
    Report report = {.kind = "hazard",
                     .severity = hazard.rule->disputed ? FINDING_WARNING : FINDING_ERROR,
                     .address = watch->step->address,
                     .cause = hazard.tag,
                     .demand = hazard.missing,
                     .lane = NO_LANE};
    if (!report_open(watch, &report))
        return;
    text_printf(&report.message, "%s needs %u wait state%s after %s, but has %u", hazard.rule->then,
                hazard.needed, plural(hazard.needed), hazard.rule->first,
                hazard.needed - hazard.missing);
    text_printf(&report.cause_message, "%s is here", hazard.rule->first);
    report_needs(watch, &report, "s_nop %u", hazard.missing - 1);
    report_finish(watch, &report);
}

static void before(const Watch *watch)
{
    Recent *recent = watch->wave;
    const Facts *facts = watch->facts;
    uint32_t opened = 0;
    for (unsigned i = 0; i < REMEMBERED; i++)
        opened |= recent->opened[i];
    if (opened & facts->hazards_met)
        check(watch);
    unsigned i = recent->next++ % REMEMBERED;
    recent->facts[i] = facts;
    recent->opened[i] = facts->hazards_opened;
}

static void on_group(const Watch *watch, GroupEvent event, void *const *waves)
{
    for (unsigned i = 0; event == GROUP_BEGIN && i < watch->step->group->wave_count; i++)
        *(Recent *)waves[i] = (Recent){0};
}

const CheckerClass hazard_checker = {
    .kinds = CHECK_HAZARD,
    .wave_bytes = sizeof(Recent),
    .before = before,
    .group = on_group,
};
