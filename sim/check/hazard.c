/* Missing wait states. The rules are those of isa/hazard.h. */
#include "sim/check/checker.h"

static void check(const Watch *watch)
{
    HazardTracker *tracker = watch->wave;
    const HazardFacts *facts = &watch->facts->hazards;
    if (!tracker->count && !facts->open_count)
        return;
    Hazard hazard = hazard_check(tracker, facts);
    Report report;
    if (hazard.missing &&
        (!hazard.rule->disputed || checker_has(watch->checker, CHECK_DISPUTED_HAZARDS))) {
        if (report_begin(watch, "hazard", hazard.tag, NO_LANE, &report)) {
            text_printf(&report.message, "%s needs %u wait state%s after %s, but has %u",
                        hazard.rule->then, hazard.needed, plural(hazard.needed), hazard.rule->first,
                        hazard.needed - hazard.missing);
            text_printf(&report.cause_message, "%s is here", hazard.rule->first);
            report_needs(watch, &report, "s_nop %u", hazard.missing - 1);
            report_finish(watch, &report);
        }
        hazard_wait(tracker,
                    hazard.missing); /* as the fix would, so that one fault is one finding */
    }
    hazard_issue(tracker, facts, watch->step->address);
}

static void on_group(const Watch *watch, GroupEvent event, void *const *waves)
{
    for (unsigned i = 0; event == GROUP_BEGIN && i < watch->step->group->wave_count; i++)
        *(HazardTracker *)waves[i] = (HazardTracker){0};
}

const CheckerClass hazard_checker = {
    .name = "hazard",
    .kind = CHECK_HAZARD,
    .wave_bytes = sizeof(HazardTracker),
    .before = check,
    .group = on_group,
};
