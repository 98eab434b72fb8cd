/* Waves and workgroups that wait for each other, and what counts as a data race. */
#include "tests/frontend/interp/probe.h"
#include "tests/support/command.h"

#define STORE(ordering) "store atomic i32 1, ptr addrspace(1) %out " ordering ", align 4"
#define GROUP "syncscope(\"workgroup\") "

typedef enum { COMPARED, DROPPED, INDETERMINATE } Fate;

/* clang-format off */
static const struct {
    const char *raise, *load, *fence;
    Fate in_one_group, in_two_groups;
} MESSAGES[] = {
    {STORE("release"), "acquire", "", COMPARED, COMPARED},
    {STORE("seq_cst"), "seq_cst", "", COMPARED, COMPARED},
    {"atomicrmw or ptr addrspace(1) %out, i32 4 acq_rel", "acquire", "", COMPARED, COMPARED},
    {"fence release\\n" STORE("monotonic"), "monotonic", "fence acquire", COMPARED, COMPARED},
    {STORE("syncscope(\"one-as\") release"), "syncscope(\"agent-one-as\") acquire", "", COMPARED, COMPARED},
    {STORE("monotonic"), "acquire", "", DROPPED, DROPPED},
    {STORE("release"), "monotonic", "", DROPPED, DROPPED},
    {STORE("release"), "monotonic", "fence release", DROPPED, DROPPED},
    {STORE("monotonic") "\\nfence release", "acquire", "", DROPPED, DROPPED},
    {STORE("release") "\\nstore i32 43, ptr addrspace(1) %data", "acquire", "", DROPPED, DROPPED},
    {STORE("release"), "monotonic", "fence acquire, !mmra !{!\"amdgpu-synchronize-as\", !\"local\"}", DROPPED, DROPPED},
    {STORE("release"), "monotonic", "fence " GROUP "acquire", COMPARED, DROPPED},
    {STORE(GROUP "release"), GROUP "acquire", "", COMPARED, INDETERMINATE},
    {"store i32 1, ptr addrspace(1) %out", "acquire", "", INDETERMINATE, INDETERMINATE},
};
/* clang-format on */

TEST_ROWS(a_value_is_compared_only_if_it_is_handed_over, 4 * COUNT_OF(MESSAGES))
{
    bool two_groups = row & 1, reader_first = row & 2;
    size_t which = (size_t)row / 4;
    Outcome text = shell("sed 's|WRITER|%d|; s|READER|%d|; s|RAISE|%s|; s|LOAD|%s|; s|FENCE|%s|' "
                         "$SOURCE/tests/frontend/interp/handover/message.ll",
                         reader_first * 64, !reader_first * 64, MESSAGES[which].raise,
                         MESSAGES[which].load, MESSAGES[which].fence);
    Probe probe;
    probe_prepare_module(&probe, text.out, 128);
    probe.launch.group[0] = two_groups ? 64 : 128;
    probe_start(&probe, &(InterpOptions){.track = true});
    const InterpResult *result = interp_run(probe.run);
    Fate fate = two_groups ? MESSAGES[which].in_two_groups : MESSAGES[which].in_one_group;
    ck_assert_int_eq(result->outcome, fate == INDETERMINATE ? INTERP_INDETERMINATE : INTERP_DONE);
    ck_assert_int_eq(result->data_race, fate != COMPARED);
    if (fate != INDETERMINATE)
        ck_assert_int_eq(probe_allows(&probe, 8, 4, 0), fate == DROPPED);
    if (fate == COMPARED)
        ck_assert_uint_eq(probe_value(&probe, 8, 4), 42);
    probe_free(&probe);
}

/* The others test something else first, or can tell whether they had to wait. */
TEST_ROWS(a_test_before_the_loop_is_part_of_the_wait, 3)
{
    Outcome text = shell("sed 's/FIRST/%d/; s/WAITED/%d/' "
                         "$SOURCE/tests/frontend/interp/handover/rotated.ll",
                         row == 1 ? 2 : 1, row == 2);
    Probe probe;
    probe_prepare_module(&probe, text.out, 1);
    probe.launch.grid[0] = 2;
    probe_start(&probe, &(InterpOptions){.track = true});
    ck_assert_int_eq(interp_run(probe.run)->outcome, row ? INTERP_INDETERMINATE : INTERP_DONE);
    if (!row)
        ck_assert(probe_allows(&probe, 8, 4, 42) && !probe_allows(&probe, 8, 4, 0));
    probe_free(&probe);
}

enum { GROUPS = 5, RESULTS = 512 * 4 };

static const InterpResult *run_grid_barrier(Probe *probe, unsigned awaited, unsigned threads,
                                            bool track)
{
    Outcome text =
        shell("sed s/AWAITED/%u/ $SOURCE/tests/frontend/interp/handover/grid_barrier.ll", awaited);
    probe_prepare_module(probe, text.out, 128);
    probe->launch.grid[0] *= GROUPS;
    probe->launch.threads = threads;
    /* A thread may spin for long while the host runs something else. */
    probe->launch.max_steps = threads > 1 ? 0 : probe->launch.max_steps;
    probe_start(probe, &(InterpOptions){.track = track});
    return interp_run(probe->run);
}

TEST_ROWS(workgroups_that_wait_for_each_other_end, 4)
{
    Probe probe;
    const InterpResult *result = run_grid_barrier(&probe, GROUPS, (unsigned)row, row == 0);
    ck_assert_int_eq(result->outcome, INTERP_DONE);
    ck_assert(!result->data_race);
    for (unsigned group = 0; group < GROUPS; group++)
        ck_assert_uint_eq(probe_value(&probe, RESULTS + 4 * group, 4),
                          100 * group + (group + 1) % GROUPS);
    if (row == 0)
        ck_assert_uint_eq(probe_compare(&probe).bytes_dropped, 0);
    probe_free(&probe);
}

TEST(a_wait_for_only_some_workgroups_is_indeterminate)
{
    Probe probe;
    ck_assert_int_eq(run_grid_barrier(&probe, GROUPS - 1, 1, true)->outcome, INTERP_INDETERMINATE);
    probe_free(&probe);
}

TEST_ROWS(a_wait_for_too_many_workgroups_hangs, 2)
{
    Probe probe;
    ck_assert_int_eq(run_grid_barrier(&probe, GROUPS + 1, 1, row)->outcome, INTERP_STEP_LIMIT);
    probe_free(&probe);
}

#define ADD(scope) "atomicrmw add ptr addrspace(1) %out, i32 1 " scope "monotonic\n"

/* In two workgroups of two waves. */
/* clang-format off */
static const struct {
    bool data_race;
    const char *body;
} MEETINGS[] = {
    {false, ADD("")},
    {false, ADD("") "%v = load atomic i32, ptr addrspace(1) %out monotonic, align 4"},
    {false, "store atomic i32 %id, ptr addrspace(1) %out monotonic, align 4"},
    {false, "%v = load i32, ptr addrspace(1) %out"},
    {true, ADD(GROUP)},
    {true, ADD("") "%v = load i32, ptr addrspace(1) %out"},
    {true, "store i32 0, ptr addrspace(1) %out"},
    {true, "store volatile i32 %id, ptr addrspace(1) %mine"},
};
/* clang-format on */

TEST_ROWS(atomics_that_meet_are_no_data_race, COUNT_OF(MEETINGS))
{
    Probe probe;
    probe_prepare(&probe, MEETINGS[row].body, 128);
    probe.launch.grid[0] *= 2;
    probe_start(&probe, &(InterpOptions){.track = true});
    ck_assert_int_eq(interp_run(probe.run)->data_race, MEETINGS[row].data_race);
    probe_free(&probe);
}
