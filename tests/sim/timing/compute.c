#include "tests/sim/timing/timed.h"

static const struct {
    const char *device, *body;
    double cycles;
} chains[] = {
    {"base = r9-nano", "v_add_f32 v4, v4, v4", 4},
    {"base = r9-nano", "v_rcp_f32 v4, v4", 16},
    {"base = r9-nano", "v_mul_lo_u32 v4, v4, v4", 16},
    {"base = r9-nano", "v_fma_f32 v4, v4, v4, v4", 16},
    {"base = r9-nano", "v_fma_f64 v[4:5], v[4:5], v[4:5], v[4:5]", 64},
    {"base = r9-nano", "v_add_f64 v[4:5], v[4:5], v[4:5]", 32},
    {"base = hd7970", "v_fma_f64 v[4:5], v[4:5], v[4:5], v[4:5]", 16},
    {"base = mi50", "v_mul_lo_u32 v4, v4, v4", 8},
    {"base = vega64", "v_fma_f32 v4, v4, v4, v4", 4},
    {"base = vega64\nf64_rate = 4", "v_mul_f64 v[4:5], v[4:5], v[4:5]", 16},
    {NULL, "s_add_u32 s20, s20, 1", 4},
    {NULL, "s_or_saveexec_b64 s[20:21], 0", 8},
    {NULL, "s_nop 3", 16},
    {NULL, "s_cbranch_execz 1f\ns_nop 0\n1:", 4 + 4},
    {NULL, "s_branch 1f\ns_nop 0\n1:", 20},
    {NULL, "s_cmp_eq_u32 0, 1\ns_cbranch_scc1 1f\ns_nop 0\n1:", 4 + 8 + 4},
    {NULL, "v_readfirstlane_b32 s20, v0\ns_mov_b32 s21, 0", 16 + 4},
};

TEST_ROWS(a_lone_wave_pays_the_published_cycles, COUNT_OF(chains))
{
    TimedPlan plan = {.device = chains[row].device, .body = chains[row].body};
    EXPECT_NEAR(timed_cycles_per_repeat(plan), chains[row].cycles, 0);
}

TEST(four_simds_work_side_by_side_and_a_fifth_wave_shares_one)
{
    TimedPlan plan = {.body = "v_add_f32 v4, v4, v4", .waves = 4};
    EXPECT_NEAR(timed_cycles_per_repeat(plan), 4, 0);
    plan.waves = 5;
    EXPECT_NEAR(timed_cycles_per_repeat(plan), 8, 0);
}

TEST(scalar_and_vector_instructions_of_different_waves_overlap)
{
    TimedPlan plan = {.body = "v_add_f32 v4, v4, v4\ns_mov_b32 s20, 0", .waves = 8};
    EXPECT_NEAR(timed_cycles_per_repeat(plan), 8, 0);
}

TEST(a_divergent_wave_pays_for_both_sides)
{
    TimedPlan plan = {.setup = "v_cmp_gt_u32 vcc, 64, v0",
                      .body = "s_and_saveexec_b64 s[20:21], vcc\n"
                              ".rept 50\nv_rcp_f32 v4, v4\n.endr\n"
                              "s_andn2_b64 exec, s[20:21], exec\ns_cbranch_execz 1f\n"
                              ".rept 50\nv_rsq_f32 v4, v4\n.endr\n"
                              "1: s_mov_b64 exec, s[20:21]",
                      .repeats = 4};
    double uniform = timed_cycles_per_repeat(plan);
    plan.setup = "v_cmp_gt_u32 vcc, 32, v0";
    EXPECT_NEAR(timed_cycles_per_repeat(plan) / uniform, 2, 0.05);
    TimingReport report = timed_report(plan);
    EXPECT_NEAR((double)report.vector_lanes / (double)report.vector_instructions, 32, 0.03);
    timing_report_free(&report);
}

TEST(a_barrier_holds_waves_until_the_slowest_arrives)
{
    TimedPlan plan = {.setup = "v_readfirstlane_b32 s20, v0\ns_nop 7",
                      .body = "s_xor_b32 s20, s20, 64\ns_cbranch_scc0 1f\ns_sleep 10\n1: s_barrier",
                      .waves = 2,
                      .group_waves = 2};
    EXPECT_NEAR(timed_cycles_per_repeat(plan), 640, 0.05);
    plan.body = "s_xor_b32 s20, s20, 64\ns_cbranch_scc0 1f\ns_sleep 10\n1:";
    EXPECT_NEAR(timed_cycles_per_repeat(plan), 320, 0.1);
}

TEST(a_loop_larger_than_the_instruction_cache_waits_for_its_code)
{
    for (unsigned kib = 16; kib <= 64; kib *= 4) {
        TimingReport report = timed_report((TimedPlan){
            .setup = "s_mov_b32 s20, 2\nagain: s_sub_u32 s20, s20, 1\ns_cbranch_scc0 "
                     "1f\ns_endpgm\n1: s_getpc_b64 s[22:23]\ns_sub_u32 s22, s22, 1b + 4 - again",
            .body = kib == 16 ? ".fill 4096, 4, 0xbf800000\ns_setpc_b64 s[22:23]"
                              : ".fill 16384, 4, 0xbf800000\ns_setpc_b64 s[22:23]",
            .repeats = 1});
        ck_assert_int_eq(report.wave_cycles[STALL_FETCH] > 0, kib > 32);
        timing_report_free(&report);
    }
}

static const struct {
    const char *device, *highest;
    unsigned group_waves;
    double waves;
    OccupancyLimit limit;
} occupancies[] = {
    {NULL, "v_mov_b32 v23, 0", 1, 10, LIMITED_BY_HARDWARE},
    {NULL, "v_mov_b32 v24, 0", 1, 9, LIMITED_BY_VGPRS},
    {NULL, "v_mov_b32 v84, 0", 1, 2, LIMITED_BY_VGPRS},
    {NULL, "s_mov_b32 s90, 0", 1, 8, LIMITED_BY_SGPRS},
    {"base = hd7970\ncompute_units = 1", "s_mov_b32 s60, 0", 1, 8, LIMITED_BY_SGPRS},
    {NULL, "s_nop 0", 2, 8, LIMITED_BY_BARRIERS},
    {NULL, "s_nop 0", 16, 8, LIMITED_BY_GROUP_SIZE},
    {"base = r9-nano\ncompute_units = 40", "s_nop 0", 1, 1, LIMITED_BY_GRID},
};

TEST_ROWS(occupancy_is_what_the_scarcest_resource_allows, COUNT_OF(occupancies))
{
    TimingReport report =
        timed_report((TimedPlan){occupancies[row].device, occupancies[row].highest, "s_sleep 127",
                                 1, 160, occupancies[row].group_waves});
    EXPECT_NEAR(report.occupancy.possible, occupancies[row].waves, 0);
    EXPECT_NEAR(report.occupancy.achieved, occupancies[row].waves, 0.15);
    ck_assert_int_eq(report.occupancy.limit, occupancies[row].limit);
    timing_report_free(&report);
}

TEST(a_followed_wave_gives_the_cycle_of_each_instruction)
{
    Sample *sample =
        sample_prepare((SamplePlan){.code = "v_rcp_f32 v4, v4\nv_mov_b32 v4, 0\ns_endpgm"});
    IssueCycles cycles = {0};
    Diag diag = {0};
    ck_assert(timing_follow_wave(sample->simulator, &sample->job, NULL, 0, 0, &cycles, &diag));
    const uint64_t *last = &VEC_LAST(&cycles);
    ck_assert_uint_eq(last[-2] - last[-3], 16);
    ck_assert_uint_eq(last[-1] - last[-2], 4);
    VEC_FREE(&cycles);
    sample_free(sample);
}

TEST(the_timeline_of_a_long_run_is_bounded)
{
    TimingReport report =
        timed_report((TimedPlan){.body = "s_sleep 1", .repeats = 1, .waves = 50000});
    ck_assert_uint_le(report.spans.count, 41000);
    ck_assert_uint_le(report.samples.count, 512);
    ck_assert_uint_lt(report.detail_end, report.cycles);
    timing_report_free(&report);
}

TEST(very_short_waves_are_limited_by_the_dispatcher)
{
    TimingReport report = timed_report(
        (TimedPlan){.device = "base = vega64", .body = "s_nop 0", .repeats = 1, .waves = 4096});
    Text sentence = {0};
    EXPECT_NEAR((double)report.cycles, 4096, 0.05);
    ck_assert_str_eq(timing_bottleneck(&report, &sentence), "dispatcher");
    text_free(&sentence);
    timing_report_free(&report);
}
