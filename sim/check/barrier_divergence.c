/* Barriers that a wave never reaches, which count as races. */
#include "sim/check/checker.h"

/* Each wave's state is the address of the last instruction that was watched. */
static void before(const Watch *watch)
{
    *(uint64_t *)watch->wave = watch->step->address;
}

static bool cares(const Facts *facts)
{
    return facts->inst.op == OP_s_barrier || isa_unit(&facts->inst) == UNIT_BRANCH ||
           facts->inst.op == OP_s_endpgm;
}

static unsigned first_wave(const Group *group, RunState state)
{
    unsigned i = 0;
    while (group->waves[i].state != state)
        i++;
    return i;
}

static void check(const Watch *watch, void *const *waves)
{
    const Group *group = watch->step->group;
    unsigned absent = first_wave(group, RUN_ENDED);
    unsigned present = first_wave(group, RUN_AT_BARRIER);
    uint64_t ending = *(const uint64_t *)waves[absent];
    Step step = {
        .group = group, .wave_index = present, .address = *(const uint64_t *)waves[present]};
    Watch at_barrier = *watch;
    at_barrier.step = &step;
    Report report;
    if (!report_begin(&at_barrier, "race", ending ? ending : NO_CAUSE, NO_LANE, &report))
        return;
    text_printf(&report.message, "wave %u never reaches this barrier", absent);
    text_add(&report.cause_message, "it gets this far and ends");
    report_finish(&at_barrier, &report);
}

static void on_group(const Watch *watch, GroupEvent event, void *const *waves)
{
    const Group *group = watch->step->group;
    /* The hardware does not wait for a wave that has ended, and the source may rely on that. */
    if (event == GROUP_BARRIER && group->running != group->wave_count && !watch->source)
        check(watch, waves);
    for (unsigned i = 0; event == GROUP_BEGIN && i < group->wave_count; i++)
        *(uint64_t *)waves[i] = 0;
}

const CheckerClass barrier_divergence_checker = {
    .kinds = CHECK_RACE,
    .wave_bytes = sizeof(uint64_t),
    .cares = cares,
    .before = before,
    .group = on_group,
};
