#include "tests/frontend/lower/judge.h"
#include "tests/frontend/lower/maze.h"

TEST_ROWS(mazes_match, CHIP_COUNT)
{
    static const MazeShape shapes[] = {
        {4, 4, false, false},  {8, 6, true, false},  {12, 8, false, false},
        {20, 8, false, false}, {6, 60, false, true}, {10, 90, true, false},
    };
    Text module = {0};
    text_add(&module, maze_prelude);
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++)
        add_maze(&module, 100 * (uint64_t)row + i, shapes[i % COUNT_OF(shapes)]);
    expect_matches(module.data, chips[row], "--lanes 64 --trials 2");
    text_free(&module);
}

TEST(both_banks_spill_under_a_small_budget)
{
    Text module = {0};
    text_add(&module, maze_prelude);
    add_maze(&module, 1, (MazeShape){6, 120, false, true});
    const char *assembly = compile_text(module.data, "");
    EXPECT_CONTAINS(assembly, "v_writelane_b32");
    EXPECT_CONTAINS(assembly, "buffer_store_dword");
    expect_matches(module.data, "gfx900", "--lanes 64 --trials 1");
    text_free(&module);
}

/* The loop's body is skipped forwards, and repeated backwards, by branches that are both long. */
TEST(a_branch_over_more_than_its_reach_is_long)
{
    enum { LENGTH = 17000 };
    Text module = {0};
    text_add(&module, "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %laps) {\n"
                      "entry:\n  %any = icmp ne i32 %laps, 0\n"
                      "  br i1 %any, label %body, label %end\nbody:\n"
                      "  %lap = phi i32 [ 1, %entry ], [ %next, %body ]\n");
    text_printf(&module, "  %%v0 = phi i32 [ 5, %%entry ], [ %%v%d, %%body ]\n", LENGTH);
    for (int i = 0; i < LENGTH; i++)
        text_printf(&module, "  %%v%d = %s i32 %%v%d, %d\n", i + 1, i % 2 ? "add" : "xor", i,
                    1000 + i);
    text_add(&module, "  %next = add i32 %lap, 1\n  %again = icmp ult i32 %lap, %laps\n"
                      "  br i1 %again, label %body, label %end\nend:\n");
    text_printf(&module, "  %%result = phi i32 [ 5, %%entry ], [ %%v%d, %%body ]\n", LENGTH);
    text_add(&module, "  store i32 %result, ptr addrspace(1) %out\n  ret void\n}\n");
    scratch_write("far.s", compile_text(module.data, "-O0"));
    ck_assert_str_eq(shell("grep -c s_setpc_b64 far.s").out, "2\n");
    uint32_t expected = 5;
    for (int laps = 0; laps < 3; laps++) {
        Outcome run = shell("gcnsim run far.s --lanes 1 --buf out=u32:1 --arg laps=%d "
                            "--expect out=u32:1:%u",
                            laps, expected);
        EXPECT_STATUS(run, 0);
        for (uint32_t i = 0; i < LENGTH; i++)
            expected = i % 2 ? expected + 1000 + i : expected ^ (1000 + i);
    }
    text_free(&module);
}

TEST(an_endless_loop_within_another_compiles)
{
    EXPECT_CONTAINS(compile_text(fixture_text("tests/frontend/lower/endless.ll"), ""),
                    "s_cbranch_exec");
}
