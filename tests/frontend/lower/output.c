/* What the assembly looks like, and the compile command. */
#include "tests/frontend/lower/judge.h"

TEST_ROWS(memory_calls_and_lanes_match, CHIP_COUNT)
{
    expect_matches(fixture_text("tests/frontend/lower/runtime.ll"), chips[row],
                   "--lanes 64 --trials 3");
}

TEST(unoptimised_code_matches)
{
    expect_matches(fixture_text("tests/frontend/lower/runtime.ll"), "gfx803",
                   "--lanes 64 --trials 2 --against 'gcnsim compile -O0 --mtriple=amdgcn'");
}

static void check_choice(FixtureCase *fixture)
{
    scratch_write("module.ll", fixture->text);
    Outcome compiled =
        shell("gcnsim compile module.ll -mcpu=%s", fixture_setting(fixture, "mcpu", ""));
    EXPECT_STATUS(compiled, 0);
    fixture_expect(fixture, compiled.out);
}

TEST_CASES(chooses_good_instructions, "tests/frontend/lower/choices.ll", check_choice)

TEST(refuses_each_function_by_name_and_writes_nothing)
{
    scratch_write("bad.ll", fixture_text("tests/frontend/lower/unsupported.ll"));
    Outcome refused = shell("gcnsim compile bad.ll -o bad.s");
    EXPECT_STATUS(refused, 2);
    EXPECT_CONTAINS(refused.err, "cannot compile @wide: unsupported: a value of type fp128");
    EXPECT_CONTAINS(refused.err, "bad.ll:8:3: error: cannot compile @foreign: unsupported: inline");
    EXPECT_STATUS(shell("test -e bad.s"), 1);
    EXPECT_STATUS(shell("gcnsim compile bad.ll --kernel fine"), 0);
}

TEST(writes_a_code_object_that_runs)
{
    EXPECT_STATUS(shell("gcnsim compile $SOURCE/docs/examples/saxpy.ll -g -o saxpy.o"), 0);
    EXPECT_STATUS(shell("gcnsim run saxpy.o --check"), 0);
}

TEST(prints_the_code_after_a_pass)
{
    const char *file = "$SOURCE/docs/examples/saxpy.ll";
    Outcome shown = shell("gcnsim compile %s --print-after all", file);
    EXPECT_CONTAINS(shown.err, "after sroa\ndefine");
    EXPECT_CONTAINS(shown.err, "after select\nbb0:");
    EXPECT_CONTAINS(shown.err, "after wait-states");
    Outcome unknown = shell("gcnsim compile %s --print-after selec", file);
    EXPECT_STATUS(unknown, 2);
    EXPECT_CONTAINS(unknown.err, "there is no pass 'selec'");
}
