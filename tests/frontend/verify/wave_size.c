/* Both sides of a trial must have waves of one size, wherever that is stated. */
#include "core/text.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#define IR "$SOURCE/tests/frontend/verify/wave_size.ll"
#define DIFF "gcnsim diff " IR " --trials 8 --json "

/* A compiler that takes llc's options; `forced` is a size that it uses whatever they say. */
static void write_compiler(const char *forced, const char *edit)
{
    Text script = {0};
    text_printf(&script,
                "case \"$*\" in *+wavefrontsize64*) wave=64;; *) wave=32;; esac\n"
                "while [ $# -gt 3 ]; do shift; done\n"
                "gcnsim compile \"$1\" --mcpu gfx1100 --wave %s | sed '%s' > \"$3\"\n",
                forced ? forced : "$wave", edit);
    scratch_write("cc.sh", script.data);
    text_free(&script);
}

static const struct {
    const char *options, *forced, *shown;
} ROWS[] = {
    {"--kernel open", NULL, "\"wave_size\": 32, \"verdict\": \"match\""},
    {"--kernel open --wave 64", NULL, "\"wave_size\": 64, \"verdict\": \"match\""},
    {"--kernel wide", NULL, "\"wave_size\": 64, \"verdict\": \"match\""},
    {"--kernel two_waves", NULL, "\"bytes_dropped\": 0, \"trials\": 8"},
    {"--kernel open --against 'sh cc.sh' --wave 64", NULL,
     "\"wave_size\": 64, \"verdict\": \"match\""},
    {"--kernel open --against 'sh cc.sh -mattr=+cumode,+wavefrontsize64'", NULL,
     "\"wave_size\": 64, \"verdict\": \"match\""},
    {"--kernel open --against 'sh cc.sh'", "64", "\"wave_size\": 64, \"verdict\": \"match\""},
    {"--kernel open --against 'sh cc.sh' --wave 32", "64", "has waves of 64 lanes, not 32"},
    {"--kernel wide --wave 32", NULL, "@wide asks for waves of 64 lanes, not 32"},
    {"--kernel narrow_caller", NULL, "@wide asks for waves of 64 lanes, not 32"},
};

TEST_ROWS(the_verdict_follows_the_wave_size, COUNT_OF(ROWS))
{
    write_compiler(ROWS[row].forced, "");
    EXPECT_CONTAINS(shell(DIFF "--mcpu gfx1100 %s", ROWS[row].options).out, ROWS[row].shown);
}

TEST(options_that_disagree_are_refused)
{
    Outcome outcome =
        shell(DIFF "--mcpu gfx1100 --wave 32 --against 'llc -mattr=+wavefrontsize64'");
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(outcome.err, "--wave is 32, but the command asks for waves of 64 lanes");
    EXPECT_CONTAINS(shell(DIFF "--mcpu gfx900 --wave 32").err, "gfx900 has no waves of 32 lanes");
}

TEST(a_run_line_gives_the_size_with_the_chip)
{
    shell("(echo '; RUN: llc -mcpu=gfx1030 -mattr=+wavefrontsize64'; cat " IR ") > run.ll");
    EXPECT_CONTAINS(shell("gcnsim diff run.ll --kernel open --trials 2 -v").out,
                    "(gfx1030, wave64)");
}

TEST(compiled_code_brings_its_own_size)
{
    shell("sed '/^}/q' " IR " > open.ll");
    EXPECT_STATUS(shell("gcnsim compile open.ll --mcpu gfx1200 --wave 64 -o open.s"), 0);
    EXPECT_STATUS(shell("gcnsim diff open.ll --against open.s --trials 8 --strict"), 0);
    EXPECT_CONTAINS(shell("gcnsim diff open.ll --against open.s --wave 32 --json").out,
                    "has waves of 64 lanes, not 32");
}

TEST(a_saved_case_keeps_the_size)
{
    write_compiler(NULL, "s/0x1234567/0x1234566/");
    EXPECT_STATUS(
        shell(DIFF "--mcpu gfx1100 --wave 64 --kernel open --against 'sh cc.sh' --save cases"), 1);
    EXPECT_CONTAINS(shell("gcnsim test cases").out, "0 passed, 1 failed");
    EXPECT_STATUS(shell("cd cases/*/ && gcnsim compile *.ll --mcpu gfx1100 --wave 64 -o *.s && "
                        "gcnsim test ."),
                  0);
}
