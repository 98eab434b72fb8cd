/* Hostile inputs against compiled code, and the cases that are saved of them. */
#include "tests/support/command.h"
#include "tests/support/test.h"

#include <stdlib.h>

#define FILE_OF_FUNCTIONS "$SOURCE/tests/frontend/verify/compiled.ll"

static const struct {
    const char *function, *shown;
} ROWS[] = {
    {"junk_above_argument", "result is"},
    {"junk_after_argument", "out[0] is"},
    {"misaligned", "in = an address"},
    {"flat_as_global", "p = an address"},
    {"lds_offset_at_the_top", "p[65528] became"},
    {"lds_offset_past_the_top", "p[65536] became"},
    {"far_from_its_pointer", "p[1152921504606846976] is 19088744"},
    {"calls_a_declaration", "argument 0 of call 1 (to @take) is 124076832"},
    {"buffer_pointer", "out[0] is"},
    {"overlapping_lds", "b = a"},
    {"shader_with_two_pointers", "out[0] is"},
};

TEST(our_compiler_matches_on_each)
{
    Outcome outcome = shell("gcnsim diff " FILE_OF_FUNCTIONS " --trials 60 --strict");
    EXPECT_STATUS(outcome, 0);
    ck_assert_int_eq(strtol(outcome.out, NULL, 10), COUNT_OF(ROWS));
    EXPECT_LACKS(outcome.out, "vacuous");
}

TEST_ROWS(a_planted_fault_is_caught_and_its_case_replays, COUNT_OF(ROWS))
{
    const char *name = ROWS[row].function;
    shell("grep -B1 '@%s(' " FILE_OF_FUNCTIONS " | sed -n 's/^; Edit: //p' > edit.sed", name);
    scratch_write("wrong.sh", "gcnsim compile \"$2\" \"$3\" | sed -E -f edit.sed > \"$5\"\n");
    const char *diff = "gcnsim diff " FILE_OF_FUNCTIONS " --against 'sh wrong.sh' --trials 60";
    EXPECT_CONTAINS(shell("%s --kernel %s", diff, name).out, ROWS[row].shown);
    EXPECT_STATUS(shell("%s --kernel %s --save cases", diff, name), 1);
    EXPECT_CONTAINS(shell("gcnsim test cases").out, "0 passed, 1 failed");
    EXPECT_STATUS(shell("cd cases/*/ && gcnsim compile *%s.ll -o *.s && gcnsim test .", name), 0);
}

TEST(a_case_of_compiled_code_holds_what_its_loaded_pointers_reach)
{
    const char *ir = "$SOURCE/tests/frontend/verify/loaded_pointer.ll";
    EXPECT_STATUS(shell("gcnsim compile %s | sed s/0x2345678/0x2345679/ > wrong.s", ir), 0);
    EXPECT_STATUS(shell("gcnsim diff %s --against wrong.s --save cases", ir), 1);
    EXPECT_CONTAINS(shell("gcnsim test cases").out, "0 passed, 1 failed");
    EXPECT_STATUS(shell("cd cases/*/ && gcnsim compile %s -o *.s && gcnsim test .", ir), 0);
}

TEST(too_little_lds_for_the_largest_workgroup_is_caught)
{
    const char *diff = "gcnsim diff $SOURCE/tests/frontend/verify/lds_for_each_item.ll";
    EXPECT_STATUS(shell("%s --strict", diff), 0);
    scratch_write("wrong.sh", "gcnsim compile \"$2\" \"$3\" | "
                              "sed -E 's/(group_segment_fixed_size:?) 4096/\\1 3584/' > \"$5\"\n");
    Outcome outcome = shell("%s --against 'sh wrong.sh' --json", diff);
    EXPECT_STATUS(outcome, 1);
    EXPECT_CONTAINS(outcome.out, "\"kind\": \"resources\"");
}

TEST(blocks_that_never_ran_are_named)
{
    scratch_write("f.ll", "define i32 @f(i32 %a) {\n"
                          "  %square = mul i32 %a, %a\n"
                          "  %never = icmp eq i32 %square, 2\n"
                          "  br i1 %never, label %dead, label %live\n"
                          "dead:\n  ret i32 1\n"
                          "live:\n  ret i32 0\n}\n");
    Outcome text = shell("gcnsim diff f.ll --trials 40");
    EXPECT_STATUS(text, 0);
    EXPECT_CONTAINS(text.out, "never ran   1 of 3 blocks: %dead (line 5)");
    EXPECT_CONTAINS(shell("gcnsim diff f.ll --trials 40 --json").out,
                    "\"blocks\": 3, \"blocks_run\": 2, \"blocks_not_run\": [{\"function\": \"f\", "
                    "\"label\": \"dead\", \"line\": 5}]");
}
