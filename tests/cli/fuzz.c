#include "tests/support/command.h"
#include "tests/support/test.h"

static const char *const targets[] = {"gfx600", "gfx803", "gfx900"};

TEST_ROWS(our_compiler_matches_on_random_kernels, COUNT_OF(targets))
{
    Outcome run =
        shell("gcnsim fuzz --mcpu %s --seed %d --count 48 --trials 4 --strict", targets[row], row);
    EXPECT_STATUS(run, 0);
    EXPECT_CONTAINS(run.out, "48 kernels in");
    EXPECT_LACKS(run.out, "never ran");
}

TEST(a_kernel_depends_only_on_its_seed_and_number)
{
    const char *alone = shell("gcnsim fuzz --seed 5 --first 7 --count 1 --print | sed '/^}/q'").out;
    EXPECT_CONTAINS(alone, "@fuzz_5_7(");
    EXPECT_CONTAINS(shell("gcnsim fuzz --seed 5 --count 9 --shard 2/2 --print").out, alone);
}

TEST_ROWS(a_topic_that_is_left_out_does_not_occur, 5)
{
    static const char *const marks[][2] = {
        {"lds", "addrspace(3)"},   {"scratch", "alloca"}, {"overlap", "%overlap0"},
        {"flat", "addrspacecast"}, {"sharing", "%board"},
    };
    Outcome with = shell("gcnsim fuzz --count 100 --print");
    Outcome without = shell("gcnsim fuzz --count 100 --print --without %s", marks[row][0]);
    EXPECT_STATUS(with, 0);
    EXPECT_STATUS(without, 0);
    EXPECT_CONTAINS(with.out, marks[row][1]);
    EXPECT_CONTAINS(without.out, "@fuzz_1_99(");
    EXPECT_LACKS(without.out, marks[row][1]);
}

/* Nothing may be dropped, as it would be after a race, and no trial may be undefined. */
TEST_ROWS(the_memory_topics_occur_and_are_compared_in_full, 3)
{
    static const struct {
        const char *without, *patterns[6];
    } topics[] = {
        {"flat,sharing",
         {"ptr addrspace\\(1\\) %overlap2, i32", "%my_window, i32 %v", "%window[0-9]+, i32 %v"}},
        {"overlap,sharing",
         {"cast ptr addrspace\\(3\\)", "cast ptr addrspace\\(5\\)", "phi ptr", "call ptr @",
          "= select .*, ptr", "i8, ptr %v[0-9]+, i32 -"}},
        {"overlap,flat",
         {"%board, i32", "\\.lds[0-9]+, i32", "load atomic .* acquire",
          "(store atomic|atomicrmw) .* release", "\"1,256\""}},
    };
    Outcome run = shell("options='--count 40 --seed 2 --without "
                        "division,wide,floats,loops,cross-lane,reductions,intrinsics,%s'\n"
                        "gcnsim fuzz $options --print > kernels.ll &&"
                        "gcnsim fuzz $options --strict --trials 3 --json > verdicts",
                        topics[row].without);
    EXPECT_STATUS(run, 0);
    for (size_t i = 0; i < COUNT_OF(topics[row].patterns) && topics[row].patterns[i]; i++)
        EXPECT(shell("grep -qE '%s' kernels.ll", topics[row].patterns[i]).status == 0, "no %s",
               topics[row].patterns[i]);
    ck_assert_str_eq(
        shell("grep '\"match\"' verdicts | grep '\"trials\": 3' | grep -c '\"bytes_dropped\": 0'")
            .out,
        "40\n");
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
        "intrinsics,overlap,flat,sharing");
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
