#include "core/json.h"
#include "tests/support/command.h"
#include "tests/support/fixture.h"

TEST(the_report_names_the_limit_and_the_hottest_line)
{
    scratch_write("k.s", fixture_text("tests/cli/timing_kernel.s"));
    Outcome outcome = shell("gcnsim run k.s --timing");
    EXPECT_STATUS(outcome, 0);
    EXPECT_CONTAINS(outcome.out, "us on vega64");
    EXPECT_CONTAINS(outcome.out, "limited by  latency");
    EXPECT_CONTAINS(outcome.out, "k.s:5  s_waitcnt vmcnt(0)");
    EXPECT_CONTAINS(outcome.out, "(global_load_dword at line 4)");
}

TEST(json_gives_cycles_over_the_clock_and_is_the_same_every_time)
{
    scratch_write("k.s", fixture_text("tests/cli/timing_kernel.s"));
    scratch_write("sub.device", "base = mi50\nclock_mhz = 500\n");
    json_t *runs[2];
    for (int i = 0; i < 2; i++)
        runs[i] = json_loads(
            shell("gcnsim run k.s --grid 65536 --device sub.device --json --threads %d", i + 1).out,
            0, NULL);
    double cycles = json_number_value(json_object_get(runs[0], "cycles"));
    ck_assert_double_gt(cycles, 1000);
    ck_assert_double_eq_tol(json_number_value(json_object_get(runs[0], "gpu_seconds")),
                            cycles / 500e6, 1e-12);
    ck_assert(json_equal(json_object_get(runs[0], "timing"), json_object_get(runs[1], "timing")));
    json_decref(runs[0]);
    json_decref(runs[1]);
}

TEST(the_profile_keeps_a_file_name_as_text_and_the_timeline_is_json)
{
    scratch_write("<!--<script>.s", fixture_text("tests/cli/timing_kernel.s"));
    EXPECT_STATUS(shell("gcnsim run *.s --profile p.html --timeline t.json"), 0);
    EXPECT_CONTAINS(scratch_read("p.html"), "\\u003c!--\\u003cscript>.s");
    EXPECT_LACKS(scratch_read("p.html"), "<!--");
    EXPECT_CONTAINS(scratch_read("t.json"), "waiting for vector memory");
    json_t *trace = json_loads(scratch_read("t.json"), 0, NULL);
    ck_assert_uint_gt(json_array_size(json_object_get(trace, "traceEvents")), 5);
    json_decref(trace);
}

TEST(s_memtime_reads_the_modelled_clock)
{
    scratch_write("k.s", "s_memtime s[4:5]\nv_rcp_f32 v1, v1\ns_memtime s[6:7]\ns_waitcnt "
                         "0\ns_sub_u32 s8, s6, s4\n");
    EXPECT_STATUS(shell("gcnsim run k.s --timing --expect s8=u32:1:20"), 0);
}

TEST(a_fault_ends_a_timed_run_as_it_does_a_plain_one)
{
    scratch_write("k.s", "v_mov_b32 v1, 0\nglobal_load_dword v2, v[0:1], off\n");
    EXPECT_STATUS(shell("gcnsim run k.s --grid 8192 --profile p.html"), 3);
    scratch_write("k.s", "again: s_branch again\n");
    EXPECT_STATUS(shell("gcnsim run k.s --timing --max-steps 100"), 3);
}

static const char *const refusals[][2] = {
    {"--device vega46", "did you mean 'vega64'"},
    {"--device my.device --profile my.device", "my.device"},
    {"--profile out --timeline out", "the same file"},
    {"--timing --grid 1024 --group 1024", "does not fit"},
};

TEST_ROWS(what_cannot_be_timed_is_refused, COUNT_OF(refusals))
{
    scratch_write("k.s", "v_mov_b32 v200, 0\n");
    scratch_write("my.device", "base = mi50\n");
    Outcome outcome = shell("gcnsim run k.s %s", refusals[row][0]);
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(outcome.err, refusals[row][1]);
}

TEST_ROWS(no_output_replaces_the_device_file, 4)
{
    static const char *const outputs[] = {"--profile ", "--timeline ", "--trace=", "--dump v0="};
    scratch_write("k.s", "s_endpgm\n");
    scratch_write("my.device", "base = vega64\n");
    Outcome run = shell("gcnsim run k.s --device my.device %smy.device", outputs[row]);
    EXPECT_STATUS(run, 2);
    EXPECT_CONTAINS(run.err, "will not be overwritten");
    ck_assert_str_eq(scratch_read("my.device"), "base = vega64\n");
}
