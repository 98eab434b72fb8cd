/* Listings as other tools print them, run as their users would. */
#include "tests/support/command.h"
#include "tests/support/fixture.h"

TEST_CASES(compiler_explorer_output_runs, "tests/cli/pastes/filtered.s", fixture_check_command)
TEST_CASES(a_kernel_starts_as_its_code_shows, "tests/cli/pastes/entry.s", fixture_check_command)
TEST_CASES(objdump_output_runs, "tests/cli/pastes/objdump.s", fixture_check_command)
TEST_CASES(shaders_run, "tests/cli/pastes/shaders.s", fixture_check_command)
TEST_CASES(the_chip_follows_from_the_code, "tests/cli/pastes/chips.s", fixture_check_command)
TEST_CASES(bare_listings_stay_bare, "tests/cli/pastes/bare.s", fixture_check_command)

static const char *const families[] = {"gfx600", "gfx701",  "gfx803",  "gfx900",  "gfx90a",
                                       "gfx942", "gfx1010", "gfx1030", "gfx1100", "gfx1200"};

/* Lanes 3 and 4 are past the end of both buffers. */
TEST_ROWS(set_builds_a_descriptor_for_each_family, COUNT_OF(families))
{
    scratch_write("k.s", "s_mov_b32 s12, 0\n"
                         "v_lshlrev_b32 v1, 2, v0\n"
                         "buffer_load_dword v2, v1, s[4:7], s12 offen\n"
                         "buffer_load_format_xy v[4:5], v0, s[8:11], s12 idxen\n"
                         "s_buffer_load_dword s13, s[4:7], s12\n");
    Outcome outcome =
        shell("gcnsim run k.s --mcpu %s --lanes 5 --buf a=u32:3:7,8,9 --buf b=i16:6:1,-2,3,-4,5,-6 "
              "--set 's[4:7]=&a' --set 's[8:11]=&b,stride=4' --expect v2=u32:5:7,8,9,0,0 "
              "--expect v4=i32:5:1,3,5,0,0 --expect v5=i32:5:-2,-4,-6,0,0 --expect s13=u32:1:7",
              families[row]);
    EXPECT_STATUS(outcome, 0);
}
