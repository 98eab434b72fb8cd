#include "tests/support/test.h"
#include "tests/support/command.h"

static void make_folder_with_kernel(void)
{
    EXPECT_STATUS(shell("mkdir -p 'a/b c' && cp $SOURCE/docs/examples/squares.s 'a/b c/my k.s'"),
                  0);
}

TEST(the_examples_pass_under_every_checker)
{
    Outcome run = shell("gcnsim test $SOURCE/docs/examples --check");
    EXPECT_STATUS(run, 0);
    EXPECT_CONTAINS(run.out, " passed, 0 failed\n");
}

TEST(cases_are_found_under_folders_and_counted)
{
    make_folder_with_kernel();
    scratch_write("a/b c/want.txt", "u32:2 0 1");
    scratch_write("a/b c/good.case", "\xef\xbb\xbf# it's fine\r\n'my k.s'\t--lanes=2 "
                                     "\\\r\n\r\n--buf \"0=u32:2\" --expect 0=@want.txt");
    scratch_write("a/wrong.case", "@b\\ c/good.case --expect 0=u32:2:0,2 # later options win\n");
    scratch_write("a/stray.case", "'@b c/good.case' --lanes 3\n");
    Outcome run = shell("gcnsim test a");
    EXPECT_STATUS(run, 1);
    EXPECT_CONTAINS(run.out, "ok   a/b c/good.case\nFAIL a/stray.case\n");
    EXPECT_CONTAINS(run.out, "expected 2, actual 1");
    EXPECT_CONTAINS(run.out, "\n1 passed, 2 failed\n");
    EXPECT_STATUS(shell("gcnsim test a/stray.case"), 3);
    EXPECT_STATUS(shell("gcnsim test a/stray.case --lanes 2"), 0);
    EXPECT_CONTAINS(shell("gcnsim test a/wrong.case --json").out, "\"case\": \"a/wrong.case\"");
}

static const char *const bad_cases[][2] = {
    {"k.s\n  --lanes many\n", "x.case:2:11: error: --lanes takes"},
    {"k.s --frobnicate\n", "x.case:1:5: error: unknown option"},
    {"k.s\n--buf '0=u32:4\n", "x.case:2:7: error: this word's quote is never closed"},
    {"Squares test\nk.s\n", "put # before a title"},
    {"@x.case", "does one name itself?"},
    {"--lanes 4", "no input file"},
    {"k.s --help", "x.case:1:5: error:"},
};

TEST_ROWS(a_bad_case_fails_with_its_place, COUNT_OF(bad_cases))
{
    scratch_write("k.s", "s_endpgm\n");
    scratch_write("x.case", bad_cases[row][0]);
    Outcome run = shell("gcnsim test x.case");
    EXPECT_STATUS(run, 2);
    EXPECT_CONTAINS(run.err, bad_cases[row][1]);
    EXPECT_CONTAINS(run.out, "0 passed, 1 failed");
}

TEST(finding_no_case_is_not_a_pass)
{
    EXPECT_STATUS(shell("gcnsim test ."), 2);
    EXPECT_STATUS(shell("gcnsim test missing"), 2);
}
