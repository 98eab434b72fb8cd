/* Barriers that a wave never reaches, which count as races. */
#include "sim/check/checker.h"

typedef struct {
    uint64_t last;    /* the address of the last instruction that was watched */
    uint64_t barrier; /* that of the barrier that it has reached and that is not complete, or 0 */
} Path;

static void before(const Watch *watch)
{
    Path *path = watch->wave;
    path->last = watch->step->address;
    if (signals_barrier(watch->step->inst))
        path->barrier = path->last;
}

static bool cares(const Facts *facts)
{
    return signals_barrier(&facts->inst) || ends_or_branches(&facts->inst);
}

static void pass(const Watch *watch, const Stretch *stretch)
{
    ((Path *)watch->wave)->last = stretch->last_branch;
}

/* The group's wave_count if there is none. */
static unsigned first_wave(const Group *group, void *const *waves, bool at_barrier)
{
    unsigned i = 0;
    while (i < group->wave_count && (((const Path *)waves[i])->barrier != 0) != at_barrier)
        i++;
    return i;
}

static void check(const Watch *watch, void *const *waves)
{
    const Group *group = watch->step->group;
    unsigned absent = first_wave(group, waves, false), present = first_wave(group, waves, true);
    if (absent == group->wave_count || present == group->wave_count)
        return;
    uint64_t ending = ((const Path *)waves[absent])->last;
    Step step = {
        .group = group, .wave_index = present, .address = ((const Path *)waves[present])->barrier};
    Watch at_barrier = *watch;
    at_barrier.step = &step;
    Report report;
    if (!report_begin(&at_barrier, "race", ending ? ending : NO_CAUSE, NO_LANE, &report))
        return;
    bool has_ended = group->waves[absent].state == RUN_ENDED;
    text_printf(
        &report.message,
        has_ended
            ? "wave %u never reaches this barrier"
            : "this barrier is complete before wave %u reaches it, as a wave has signalled twice",
        absent);
    text_add(&report.cause_message,
             has_ended ? "it gets this far and ends" : "it has got this far");
    report_finish(&at_barrier, &report);
}

static void on_group(const Watch *watch, GroupEvent event, void *const *waves)
{
    /* The hardware does not wait for a wave that has ended, and the source may rely on that. */
    if (event == GROUP_BARRIER && !watch->source)
        check(watch, waves);
    for (unsigned i = 0; i < watch->step->group->wave_count; i++) {
        Path *path = waves[i];
        *path = (Path){.last = event == GROUP_BEGIN ? 0 : path->last};
    }
}

const CheckerClass barrier_divergence_checker = {
    .kinds = CHECK_RACE,
    .wave_bytes = sizeof(Path),
    .cares = cares,
    .before = before,
    .group = on_group,
    .pass = pass,
};
