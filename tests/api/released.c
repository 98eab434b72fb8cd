/* What the first release wrote, or was built against, still works. */
#include "tests/support/command.h"
#include "tests/support/test.h"

#define COPY "cp -r $SOURCE/tests/api/released/. . && "
#define SAXPY "--grid 1024 --group 64 --buf y=f32:1000:1 --buf x=f32:1000:iota --arg a=2.5 "

#if !SANITIZED
TEST_ROWS(the_released_example_builds_and_runs_with_either_header, 2)
{
    Outcome outcome = shell(COPY "cp embed.c.txt embed.c && cp gcnsim.h.txt gcnsim.h && "
                                 "cc -Wall -Werror embed.c -I%s -L$BUILT -lgcnsim -o embed && "
                                 "LD_LIBRARY_PATH=$BUILT ./embed saxpy.ll",
                            row ? "$SOURCE/api" : ".");
    EXPECT_STATUS(outcome, 0);
    ck_assert_str_eq(outcome.out, "y[255] = 638.5\n");
}
#endif

TEST(a_released_case_passes)
{
    Outcome outcome = shell(COPY "gcnsim test saxpy.case");
    EXPECT_STATUS(outcome, 0);
    EXPECT_CONTAINS(outcome.out, "1 passed");
}

TEST(a_released_code_object_computes_a_released_dump)
{
    Outcome same = shell(COPY "gcnsim run saxpy.o " SAXPY "--arg n=40 --expect y=@y.txt");
    EXPECT_STATUS(same, 0);
    Outcome other = shell("gcnsim run saxpy.o " SAXPY "--arg n=39 --expect y=@y.txt 2>&1");
    EXPECT_STATUS(other, 1);
    EXPECT_CONTAINS(other.out, "y[39]: expected 98.5");
}

TEST(a_released_device_file_gives_the_released_cycles)
{
    Outcome outcome =
        shell(COPY "gcnsim run saxpy.o " SAXPY "--arg n=40 --device ./vega64.device --json");
    EXPECT_STATUS(outcome, 0);
    EXPECT_CONTAINS(outcome.out, "\"cycles\": 1524,");
}

static const struct {
    const char *name, *mismatch, *repair;
} findings[] = {
    {"halve.halve", "expected 3221225472 (0xc0000000), actual 1073741824",
     "s/s_lshr_b32/s_ashr_i32/"},
    /* The expectation of this one holds a buffer's address, and the inputs of the next. */
    {"keep.keep", "(0x0000102000200004), actual 17729627095048", "s/s2, s2, 8/s2, s2, 4/"},
    {"shader.bump", "expected 1, actual 2", "s/v1, 2, v1/v1, 1, v1/"},
};

TEST_ROWS(a_released_finding_fails_as_it_did_until_it_is_repaired, COUNT_OF(findings))
{
    const char *name = findings[row].name;
    Outcome wrong = shell(COPY "gcnsim test findings/%s 2>&1", name);
    EXPECT_STATUS(wrong, 1);
    EXPECT_CONTAINS(wrong.out, findings[row].mismatch);
    Outcome repaired = shell("sed -i '%s' findings/%s/*.s && gcnsim test findings/%s",
                             findings[row].repair, name, name);
    EXPECT_STATUS(repaired, 0);
}
