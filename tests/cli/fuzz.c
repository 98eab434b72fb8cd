#include "tests/support/command.h"
#include "tests/support/test.h"

static const char *const targets[] = {"gfx600", "gfx803", "gfx900"};

TEST_ROWS(our_compiler_matches_on_random_kernels, COUNT_OF(targets))
{
    Outcome run =
        shell("gcnsim fuzz --mcpu %s --seed %d --count 48 --trials 4 --strict", targets[row], row);
    EXPECT_STATUS(run, 0);
    EXPECT_CONTAINS(run.out, "48 kernels in");
}

TEST(a_kernel_depends_only_on_its_seed_and_number)
{
    const char *alone = shell("gcnsim fuzz --seed 5 --first 7 --count 1 --print | sed '/^}/q'").out;
    EXPECT_CONTAINS(alone, "@fuzz_5_7(");
    EXPECT_CONTAINS(shell("gcnsim fuzz --seed 5 --count 9 --shard 2/2 --print").out, alone);
    EXPECT_LACKS(shell("gcnsim fuzz --count 200 --without floats,lds --print").out, "addrspace(3)");
}

/* Our compiler, but with every unsigned minimum turned into a signed one. */
static const char faulty_compiler[] =
    "#!/bin/bash\n"
    "for word; do case $word in *.ll) input=$word;; -mcpu=*) mcpu=$word;; esac; done\n"
    "gcnsim compile $mcpu \"$input\" | sed -E 's/([sv]_min)_u32/\\1_i32/' >\"${@: -1}\"\n";

TEST(a_planted_bug_is_found_shrunk_and_saved_as_a_case_that_fails)
{
    scratch_write("faulty", faulty_compiler);
    Outcome run = shell(
        "chmod +x faulty; gcnsim fuzz --against './faulty -O2' --count 32 --trials 4 --save found "
        "--without "
        "division,wide,vectors,floats,branches,loops,lds,scratch,calls,cross-lane,reductions,"
        "intrinsics");
    EXPECT_STATUS(run, 1);
    EXPECT_CONTAINS(run.out, "umin");
    run = shell("gcnsim test found");
    EXPECT_STATUS(run, 1);
    EXPECT_CONTAINS(run.out, "\n0 passed");
}

TEST(a_missing_compiler_cannot_pass)
{
    EXPECT_STATUS(shell("gcnsim fuzz --against no-such-compiler --seconds 100"), 2);
}
