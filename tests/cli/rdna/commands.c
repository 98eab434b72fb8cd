/* The commands on chips whose kernels choose their wave size. */
#include "tests/support/fixture.h"

TEST_CASES(code_gets_its_wave_size, "tests/cli/rdna/wave_sizes.s", fixture_check_command)
TEST_CASES(a_wave_starts_as_its_chip_says, "tests/cli/rdna/entry.s", fixture_check_command)
TEST_CASES(a_split_barrier_orders_waves, "tests/cli/rdna/barriers.s", fixture_check_command)
TEST_CASES(descriptors_and_branches_assemble, "tests/cli/rdna/directives.s", fixture_check_command)
TEST_CASES(reports_show_a_wave_as_it_is, "tests/cli/rdna/reports.s", fixture_check_command)
