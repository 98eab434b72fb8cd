#include "tests/support/command.h"
#include "tests/support/test.h"

static Outcome run_listing(const char *mcpu, const char *options)
{
    scratch_write("k.s", "v_exp_f32 v1, v0\n"
                         "v_exp_f32 v2, v0\n"
                         "v_mfma_f32_4x4x4f16 a[0:3], v[4:5], v[4:5], a[0:3]\n"
                         "v_mfma_i32_4x4x4i8 a[4:7], v4, v4, a[4:7]\n"
                         "s_mov_b64 exec, 0\n"
                         "v_rcp_f32 v1, v0\n"
                         "s_endpgm\n"
                         "v_sin_f32 v1, v0\n");
    Outcome run = shell("gcnsim run k.s --lanes 128 --mcpu %s %s", mcpu, options);
    EXPECT_STATUS(run, 0);
    return run;
}

TEST(only_what_ran_and_may_differ_is_listed)
{
    Outcome run = run_listing("gfx950", "--approximate");
    EXPECT_CONTAINS(run.out, "approximate: v_exp_f32, run 4 times at k.s:1:1 and 1 other place: ");
    EXPECT_CONTAINS(run.out, "approximate: v_mfma_f32_4x4x4_16b_f16, run 2 times at k.s:3:1: no ");
    EXPECT(!strstr(run.out, "_i8") && !strstr(run.out, "v_rcp") && !strstr(run.out, "v_sin"), "%s",
           run.out);
    EXPECT(!strstr(run_listing("gfx942", "--approximate").out, "v_mfma"), "gfx942's are measured");
}

TEST(what_is_known_from_silicon_is_not_listed)
{
    scratch_write("k.s", "v_exp_f32 v1, v0\nv_dot2_f32_f16 v2, v0, v0, 0\nv_cos_f32 v3, v0\n");
    Outcome run = shell("gcnsim run k.s --mcpu gfx1030 --approximate");
    EXPECT_CONTAINS(run.out, "approximate: v_exp_f32");
    EXPECT_CONTAINS(run.out, "approximate: v_dot2_f32_f16");
    run = shell("gcnsim run k.s --mcpu gfx1100 --approximate");
    EXPECT_CONTAINS(run.out, "approximate: v_cos_f32");
    EXPECT(!strstr(run.out, ": v_exp") && !strstr(run.out, ": v_dot2"), "%s", run.out);
}

TEST(json_has_the_field_only_when_asked)
{
    Outcome run = run_listing("gfx950", "--approximate --json");
    EXPECT_CONTAINS(run.out, "\"approximate\": [");
    EXPECT_CONTAINS(run.out, "\"mnemonic\": \"v_mfma_f32_4x4x4_16b_f16\"");
    EXPECT(!strstr(run_listing("gfx950", "--json").out, "approximate"), "it was not asked for");
}

TEST(an_exact_run_says_so_and_the_interpreter_refuses)
{
    Outcome run = shell("gcnsim run $SOURCE/docs/examples/matrix.s --mcpu gfx942 --approximate");
    EXPECT_CONTAINS(run.out, "approximate: no instruction that ran");
    run = shell("gcnsim run $SOURCE/docs/examples/saxpy.ll --interp --approximate");
    EXPECT_STATUS(run, 2);
    EXPECT_CONTAINS(run.err, "--approximate examines machine code");
}
