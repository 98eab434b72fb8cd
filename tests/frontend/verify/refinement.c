/* IR against other IR. Each file holds both: lines that open with - are only in the original, and
 * those with + only in the other. */
#include "tests/support/command.h"
#include "tests/support/test.h"

static const struct {
    const char *name, *verdict, *options;
} FILES[] = {
    {"looser", "mismatch", ""},       {"legal", "match", ""},
    {"undecided", "unsupported", ""}, {"pointers", "mismatch", ""},
    {"promised", "match", ""},        {"calls", "mismatch", ""},
    {"guarded", "mismatch", ""},      {"folds", "match", "--trials 12"},
    {"wrong_folds", "mismatch", ""},  {"across_calls", "mismatch", ""},
};

static void write_halves(const char *name)
{
    Outcome split = shell("file=$SOURCE/tests/frontend/verify/refinement/%s.diff\n"
                          "sed '/^+/d; s/^-//' $file > original.ll &&\n"
                          "sed '/^-/d; s/^+//' $file > other.ll",
                          name);
    EXPECT_STATUS(split, 0);
}

TEST_ROWS(each_function_gets_the_verdict_of_its_file, COUNT_OF(FILES))
{
    write_halves(FILES[row].name);
    Outcome others = shell("gcnsim diff original.ll --against other.ll --json %s > verdicts\n"
                           "grep -Ev '\"verdict\": ?\"%s\"' verdicts | cut -c-400",
                           FILES[row].options, FILES[row].verdict);
    ck_assert_str_eq(others.out, "");
    ck_assert_str_eq(shell("wc -l < verdicts").out, shell("grep -c '^ *define' original.ll").out);
}

TEST_ROWS(loose_ir_refines_itself, COUNT_OF(FILES))
{
    write_halves(FILES[row].name);
    Outcome outcome = shell("gcnsim diff other.ll --against other.ll --trials 8");
    EXPECT(outcome.status != 1, "%s", outcome.out);
    EXPECT_LACKS(outcome.out, "other IR");
}

/* On AMDGPU the field is at 8, and a pointer has 64 bits. */
static const struct {
    const char *header, *verdict;
} LAYOUTS[] = {
    {"", "mismatch"},
    {"target datalayout = \"e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128\"",
     "mismatch"},
    {"target datalayout = \"e-i64:32\"", "does not lay { i32, i64 } out"},
    {"source_filename = \"printed-by-opt.ll\"", "does not lay { i32, i64 } out"},
    {"target datalayout = \"e-p:32:32-i64:64\"", "does not lay ptr out"},
    {"target datalayout = \"e-p:64:64:64:32-i64:64\"", "does not lay ptr out"},
    {"target datalayout = \"E-i64:64\"", "big-endian"},
};

TEST_ROWS(another_data_layout_excuses_a_difference, COUNT_OF(LAYOUTS))
{
    scratch_write("original.ll", "define ptr @f(ptr %p) {\n"
                                 "  %r = getelementptr {i32, i64}, ptr %p, i64 0, i32 1\n"
                                 "  ret ptr %r\n}\n");
    scratch_write("header", LAYOUTS[row].header);
    Outcome outcome = shell("(cat header; echo; sed 's/{i32.*/i8, ptr %%p, i64 4/' original.ll) |\n"
                            "gcnsim diff original.ll --against -");
    EXPECT_CONTAINS(outcome.out, LAYOUTS[row].verdict);
}

TEST(scalable_vectors_are_printed_for_an_optimiser_but_not_compiled)
{
    write_halves("folds");
    scratch_write("opt",
                  "#!/bin/sh\nwhile [ \"$2\" != -o ]; do shift; done\ntee given < $1 > $3\n");
    const char *words = "gcnsim diff original.ll --kernel reversed_twice --trials 4";
    EXPECT_STATUS(shell("chmod +x opt && %s --against ./opt", words), 0);
    EXPECT_CONTAINS(shell("cat given").out, "add <vscale x 2 x i8> %a, splat (i8 3)");
    EXPECT_CONTAINS(shell("%s", words).out, "scalable vectors are not supported");
}
