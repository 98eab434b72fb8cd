/* Reading what LLVM's tools print. */
#include "frontend/verify/blame/change.h"
#include "frontend/verify/blame/crash.h"
#include "frontend/verify/blame/pipeline.h"
#include "tests/support/test.h"

static const struct {
    const char *reason, *signature;
} REASONS[] = {
    {"llc-22 exited with 1: LLVM ERROR: unable to legalize instruction: %5:_(s48) = G_SMULH %1:_, "
     "%2:_ (in function: f)",
     "exited with LLVM ERROR: unable to legalize instruction: G_SMULH"},
    {"llc crashed (Segmentation fault): Running pass 'RegBankSelect' on function '@f'",
     "crashed (Segmentation fault): Running pass 'RegBankSelect'"},
    {"llc crashed (Aborted): LLVM ERROR: Cannot select: intrinsic %llvm.amdgcn.sdot8",
     "crashed (Aborted): LLVM ERROR: Cannot select: intrinsic %llvm.amdgcn.sdot8"},
    {"llc exited with 1: error: input.ll:3:1: expected type", NULL},
};

TEST_ROWS(a_crash_is_known_by_what_does_not_vary, COUNT_OF(REASONS))
{
    Arena arena = {0};
    ck_assert_pstr_eq(crash_signature(&arena, REASONS[row].reason), REASONS[row].signature);
    arena_free(&arena);
}

TEST(the_optimiser_numbers_a_pass_under_another_name_than_its_banner)
{
    Arena arena = {0};
    Pipeline pipeline = pipeline_parse(&arena, "BISECT: running pass (1) instcombine on f\n"
                                               "; *** IR Dump After InstCombinePass on f ***\n"
                                               "first\n"
                                               "BISECT: NOT running pass (2) gvn on f\n"
                                               "; *** IR Dump After VerifierPass on [module] ***\n"
                                               "second\n");
    ck_assert_uint_eq(pipeline.runs.count, 2);
    ck_assert_str_eq(pipeline_find(&pipeline, 1)->name, "instcombine");
    ck_assert_str_eq(pipeline_find(&pipeline, 1)->dump, "first\n");
    ck_assert_ptr_null(pipeline_find(&pipeline, 2));
    ck_assert_uint_eq(VEC_LAST(&pipeline.runs).number, 0);
    arena_free(&arena);
}

TEST(a_banner_before_a_pass_comes_before_its_number)
{
    Arena arena = {0};
    Pipeline pipeline =
        pipeline_parse(&arena, "*** IR Dump Before DAG Selection (amdgpu-isel) ***\n"
                               "BISECT: running pass (21) DAG Selection on f\n");
    ck_assert_uint_eq(pipeline.runs.count, 1);
    ck_assert_str_eq(pass_name(pipeline_find(&pipeline, 21)), "isel");
    arena_free(&arena);
}

TEST(a_pass_over_regions_takes_its_module_from_before_the_next)
{
    Arena arena = {0};
    Pipeline pipeline = pipeline_parse(&arena, "*** IR Dump After S (structurizecfg) ***\ninner:\n"
                                               "*** IR Dump After S (structurizecfg) ***\nouter:\n"
                                               "*** IR Dump Before A (annotate) ***\ndefine f\n");
    ck_assert_uint_eq(pipeline.runs.count, 2);
    ck_assert_ptr_null(pipeline.runs.items[0].dump);
    ck_assert_str_eq(pipeline.runs.items[1].dump, "define f\n");
    arena_free(&arena);
}

TEST(a_change_leaves_out_comments_and_slot_indices)
{
    Arena arena = {0};
    ck_assert_str_eq(describe_change(&arena, "# a\n16B\t  x\n32B\t  y\nz\n", "; b\nx\nw\nz\nv\n"),
                     "- y\n+ w\n+ v\n");
    ck_assert_ptr_null(describe_change(&arena, "16B\tx\n", "x\n"));
    arena_free(&arena);
}

TEST(moving_an_instruction_is_told_from_making_one)
{
    const char *before = "%1 = V_ADD_U32_e64 %0\n%2 = nuw V_XOR_B32_e64 %1\n";
    ck_assert(
        !adds_arithmetic(before, "%2 = nuw V_XOR_B32_e64 %0\nS_BRANCH\n%1 = V_ADD_U32_e64 %0\n"));
    ck_assert(adds_arithmetic(before, "%2 = nuw V_XOR_B32_sdwa %0\n"));
}
