/* IR against other IR. Each file holds both: lines that open with - are only in the original, and
 * those with + only in the other. */
#include "tests/support/command.h"
#include "tests/support/test.h"

static const struct {
    const char *name, *verdict;
} FILES[] = {
    {"looser", "mismatch"},   {"legal", "match"},    {"undecided", "unsupported"},
    {"pointers", "mismatch"}, {"promised", "match"}, {"calls", "mismatch"},
    {"guarded", "mismatch"},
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
    Outcome others = shell("gcnsim diff original.ll --against other.ll --json > verdicts\n"
                           "grep -Ev '\"verdict\": ?\"%s\"' verdicts | cut -c-400",
                           FILES[row].verdict);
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
