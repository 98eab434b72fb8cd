/* The commands on chips whose kernels choose their wave size. */
#include "tests/support/command.h"
#include "tests/support/fixture.h"

/* A case's text is the file k.s, and its `run` a shell command, whose output has both streams. */
static void check_command(FixtureCase *fixture)
{
    scratch_write("k.s", fixture->text);
    Outcome outcome = shell("{ %s; } 2>&1", fixture_setting(fixture, "run", ""));
    EXPECT_STATUS(outcome, (int)strtol(fixture_setting(fixture, "status", "0"), NULL, 10));
    fixture_expect(fixture, outcome.out);
}

TEST_CASES(code_gets_its_wave_size, "tests/cli/rdna/wave_sizes.s", check_command)
TEST_CASES(a_wave_starts_as_its_chip_says, "tests/cli/rdna/entry.s", check_command)
TEST_CASES(a_split_barrier_orders_waves, "tests/cli/rdna/barriers.s", check_command)
TEST_CASES(descriptors_and_branches_assemble, "tests/cli/rdna/directives.s", check_command)
TEST_CASES(reports_show_a_wave_as_it_is, "tests/cli/rdna/reports.s", check_command)
