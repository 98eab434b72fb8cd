#include "tests/sim/timing/timed.h"

enum { FULL_UNIT = 40 }; /* waves */

#define LOAD "buffer_load_dword v4, v5, s[8:11], 0 offen"

static const struct {
    const char *address, *body;
    double cycles;
} lds_patterns[] = {
    {"v_lshlrev_b32 v5, 2, v0", "ds_read_b32 v4, v5", 2},
    {"v_mov_b32 v5, 0", "ds_read_b32 v4, v5", 2},
    {"v_lshlrev_b32 v5, 3, v0", "ds_read_b32 v4, v5", 4},
    {"v_lshlrev_b32 v5, 7, v0", "ds_read_b32 v4, v5", 64},
    {"v_mul_u32_u24 v5, 132, v0", "ds_read_b32 v4, v5", 2},
    {"v_lshlrev_b32 v5, 3, v0", "ds_read_b64 v[6:7], v5", 4},
    {"v_lshlrev_b32 v5, 4, v0", "ds_read_b128 v[8:11], v5", 8},
    {"v_lshlrev_b32 v5, 2, v0", "ds_write_b32 v5, v4", 4},
    {"v_mov_b32 v5, 0", "ds_add_u32 v5, v4", 66},
};

TEST_ROWS(the_lds_takes_as_long_as_its_fullest_bank, COUNT_OF(lds_patterns))
{
    TimedPlan plan = {.setup = lds_patterns[row].address,
                      .body = lds_patterns[row].body,
                      .waves = 16,
                      .group_waves = 16};
    Text setup = {0};
    text_printf(&setup, "v_and_b32 v0, 63, v0\n%s", plan.setup);
    plan.setup = setup.data;
    EXPECT_NEAR(timed_cycles_per_repeat(plan) / 16, lds_patterns[row].cycles, 0.05);
    text_free(&setup);
}

static const struct {
    const char *address;
    double cycles;
} strides[] = {
    {"v_lshlrev_b32 v5, 2, v0", 4},
    {"v_lshlrev_b32 v5, 3, v0", 16},
    {"v_lshlrev_b32 v5, 6, v0", 64},
};

TEST_ROWS(a_strided_load_holds_the_l1_longer, COUNT_OF(strides))
{
    TimedPlan plan = {.setup = strides[row].address, .body = LOAD, .waves = FULL_UNIT};
    EXPECT_NEAR(timed_cycles_per_repeat(plan) / FULL_UNIT, strides[row].cycles, 0.05);
}

static const struct {
    const char *body;
    double cycles;
} latencies[] = {
    {LOAD "\ns_waitcnt vmcnt(0)", 140},
    {LOAD " glc\ns_waitcnt vmcnt(0)", 290},
    {"v_add_u32 v5, 256, v5\n" LOAD "\ns_waitcnt vmcnt(0)", 625},
    {"s_load_dword s20, s[4:5], 0\ns_waitcnt lgkmcnt(0)", 48},
};

TEST_ROWS(a_dependent_load_pays_the_latency_of_its_level, COUNT_OF(latencies))
{
    TimedPlan plan = {
        .device = "base = vega64", .setup = "v_mov_b32 v5, 0", .body = latencies[row].body};
    EXPECT_NEAR(timed_cycles_per_repeat(plan), latencies[row].cycles, 0.1);
}

#define WORK ".rept 25\nv_mov_b32 v6, 0\n.endr\n"

TEST(an_early_wait_adds_the_latency_that_a_late_one_hides)
{
    TimedPlan plan = {.setup = "v_mov_b32 v5, v1", .body = LOAD "\n" WORK "s_waitcnt vmcnt(0)"};
    double late = timed_cycles_per_repeat(plan);
    plan.body = LOAD "\ns_waitcnt vmcnt(0)\n" WORK;
    EXPECT_NEAR(timed_cycles_per_repeat(plan) - late, 100, 0.05);
}

TEST(a_wait_for_the_older_of_two_loads_leaves_the_younger_in_flight)
{
    TimedPlan plan = {.setup = "v_mov_b32 v5, v1", .body = LOAD "\ns_waitcnt vmcnt(1)"};
    EXPECT_NEAR(timed_cycles_per_repeat(plan), 114.0 / 2, 0.15);
}

TEST(low_occupancy_leaves_latency_uncovered)
{
    TimedPlan plan = {
        .setup = "v_mov_b32 v5, v1", .body = LOAD " glc\ns_waitcnt vmcnt(0)", .waves = FULL_UNIT};
    double full = timed_cycles_per_repeat(plan);
    plan.setup = "v_mov_b32 v5, v1\nv_mov_b32 v127, 0";
    EXPECT_NEAR(timed_cycles_per_repeat(plan) / full, 10.0 / 2, 0.1);
}

TEST(atomics_on_one_address_go_one_at_a_time)
{
    TimedPlan plan = {.device = "base = r9-nano",
                      .setup = "v_mov_b32 v5, 0",
                      .body = "buffer_atomic_add v4, v5, s[8:11], 0 offen",
                      .repeats = 16,
                      .waves = 256};
    double contended = timed_cycles_per_repeat(plan);
    EXPECT_NEAR(contended, 256 * WAVE_LANES, 0.05);
    plan.setup = "v_mov_b32 v5, v1";
    ck_assert_double_lt(timed_cycles_per_repeat(plan), contended / 16);
}

TEST(streaming_runs_at_the_rate_of_dram_and_a_stride_wastes_its_lines)
{
    TimedPlan plan = {.device = "base = r9-nano\ndram_gbps = 16\ndram_read_efficiency = 1",
                      .setup = "s_lshl_b32 s20, s2, 8\nv_add_u32 v5, vcc, s20, v1",
                      .body = LOAD,
                      .repeats = 1,
                      .waves = 1024};
    EXPECT_NEAR((double)timed_cycles(plan), 1024 * 256 / 16.0, 0.1);
    plan.setup = "s_lshl_b32 s20, s2, 8\nv_add_u32 v5, vcc, s20, v1\nv_lshlrev_b32 v5, 2, v5";
    TimingReport report = timed_report(plan);
    Text sentence = {0};
    EXPECT_NEAR((double)report.cycles, 4 * 1024 * 256 / 16.0, 0.1);
    ck_assert_str_eq(timing_bottleneck(&report, &sentence), "dram");
    text_free(&sentence);
    timing_report_free(&report);
}
