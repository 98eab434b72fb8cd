/* Whole programs on a session, under `gcnsim exec`. */
#include "tests/support/command.h"
#include "tests/support/fixture.h"

#include <stdlib.h>

static void run_program(FixtureCase *fixture)
{
    scratch_write("steps", fixture->text);
    Outcome outcome = shell("cp $SOURCE/tests/guest/kernels.ll . && IFS=, && "
                            "set -- $(sed 's/, /,/g' steps) && "
                            "TSAN_OPTIONS=$TSAN_OPTIONS:die_after_fork=0 "
                            "gcnsim exec %s -- guest 'load kernels.ll' \"$@\" > out; status=$?; "
                            "paste -s -d ' ' out | tr -d '\\n'; exit $status",
                            fixture_setting(fixture, "options", ""));
    int status = (int)strtol(fixture_setting(fixture, "status", ""), NULL, 10);
    const char *out = fixture_setting(fixture, "out", outcome.out);
    EXPECT_STATUS(outcome, status);
    ck_assert_str_eq(outcome.out, out);
    fixture_expect(fixture, outcome.err);
}

TEST_CASES(programs, "tests/api/host/programs.txt", run_program)
