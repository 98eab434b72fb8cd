/* Each RDNA family, in both wave sizes. */
#include "tests/frontend/lower/judge.h"
#include "tests/frontend/lower/maze.h"

static const char *const SETTINGS[] = {
    "gfx1010 --wave 32", "gfx1030 --wave 64", "gfx1100 --wave 32",
    "gfx1151 --wave 64", "gfx1200 --wave 32", "gfx1201 --wave 64",
};

TEST_ROWS(memory_calls_and_lanes_match, COUNT_OF(SETTINGS))
{
    expect_matches(fixture_text("tests/frontend/lower/runtime.ll"), SETTINGS[row], "--trials 1");
    expect_matches(fixture_text("tests/frontend/lower/permutes.ll"), SETTINGS[row],
                   "--lanes 64 --trials 2");
}

TEST_ROWS(the_newest_intrinsics_match, 2)
{
    const char *module = fixture_text("tests/frontend/lower/newest.ll");
    expect_matches(module, row ? "gfx1100 --wave 64" : "gfx1100", "--kernel from_gfx11 --trials 4");
    expect_matches(module, row ? "gfx1200 --wave 64" : "gfx1200", "--lanes 64 --trials 2");
}

TEST(a_called_function_finds_the_workgroup_in_trap_temporaries)
{
    expect_matches(fixture_text("tests/frontend/lower/newest.ll"), "gfx1200",
                   "--kernel split_barrier --grid 128,3,2 --group 64,1,1 --trials 1");
}

TEST_ROWS(mazes_that_spill_both_banks_match, COUNT_OF(SETTINGS))
{
    Text module = {0};
    text_add(&module, maze_prelude);
    add_maze(&module, (uint64_t)row, (MazeShape){12, 8, true, false});
    add_maze(&module, 100 + (uint64_t)row, (MazeShape){6, 120, false, true});
    expect_matches(module.data, SETTINGS[row], "--lanes 64 --trials 1");
    text_free(&module);
}

TEST_ROWS(random_kernels_match, COUNT_OF(SETTINGS))
{
    EXPECT_STATUS(shell("gcnsim fuzz --mcpu %s --count 4 --trials 2 --threads 1", SETTINGS[row]),
                  0);
}

TEST_CASES(follows_the_rules_of_the_chip, "tests/frontend/lower/rdna.ll", check_choice)

TEST(a_function_that_both_wave_sizes_call_is_refused)
{
    scratch_write("both.ll",
                  "define void @f() noinline {\n  ret void\n}\n"
                  "define amdgpu_kernel void @a() {\n  call void @f()\n  ret void\n}\n"
                  "define amdgpu_kernel void @b() \"target-features\"=\"+wavefrontsize64\" {\n"
                  "  call void @f()\n  ret void\n}\n");
    Outcome refused = shell("gcnsim compile both.ll --mcpu gfx1030");
    EXPECT_STATUS(refused, 2);
    EXPECT_CONTAINS(refused.err, "@f: unsupported: a function for waves of both 32 and 64 lanes");
    EXPECT_STATUS(shell("gcnsim compile both.ll --mcpu gfx1030 --wave 64"), 0);
}

TEST(a_row_broadcast_is_refused)
{
    scratch_write("dpp.ll", "define i32 @f(i32 %x) {\n  %r = call i32 @llvm.amdgcn.mov.dpp(i32 %x, "
                            "i32 322, i32 15, i32 15, i1 true)\n  ret i32 %r\n}\n");
    Outcome refused = shell("gcnsim compile dpp.ll --mcpu gfx1030");
    EXPECT_STATUS(refused, 2);
    EXPECT_CONTAINS(refused.err, "unsupported: this DPP move");
}
