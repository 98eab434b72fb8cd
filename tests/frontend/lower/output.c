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

TEST(the_verifier_follows_a_constant_through_a_phi_of_one_input)
{
    compile_text("define i64 @f() {\n  %c = icmp ne i65 1, 16777217\n"
                 "  br i1 %c, label %a, label %b\n"
                 "a:\n  %w = zext i1 %c to i32\n  %q = udiv i32 %w, %w\n"
                 "  %z = zext i32 %q to i64\n  br label %b\n"
                 "b:\n  %r = phi i64 [%z, %a], [1, %0]\n  ret i64 %r\n}\n",
                 "");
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
