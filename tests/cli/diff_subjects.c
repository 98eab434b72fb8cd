/* How diff and fuzz deal with the compiler's process, its output, and the folder of findings. */
#include "core/text.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#include <signal.h>
#include <stdlib.h>

/* Our compiler, with its output for @two passed through `filter`. */
static void write_compiler(const char *filter)
{
    shell("cp $SOURCE/tests/cli/diff_subjects.ll k.ll; cat > cc.sh <<'END'\n"
          "gcnsim compile \"$2\" \"$3\" |\n"
          "if grep -q 22222 \"$3\"; then %s; else cat; fi > \"$5\"\nEND",
          filter);
}

TEST_ROWS(bad_output_is_an_error_of_that_function_alone, 12)
{
    static const char *const cases[][3] = {
        {"echo out of cheese", "error", "out of cheese"},
        {"printf '\\177ELF\\2\\1\\1\\0'", "error", "not valid"},
        {"echo '; nothing'", "error", "does not have this function"},
        {"sed '/amdhsa_kernel/,$d'", "error", "no descriptor"},
        {"sed '/amdhsa.version/,$d'", "error", "not valid"},
        {"sed 's/s_endpgm/s_mov_b32 s0, v1/'", "error", "s_mov_b32 s0, v1"},
        {"sed 's/s_endpgm/s_branch .Lgone/'", "error", ".Lgone"},
        {"sed '/^table:/d; /size table/d'", "error", "uses table, but does not define it"},
        {"sed 's/^\\t.text/.text 1/'", "unsupported", "subsections"},
        {"sed '$a .weakref other, two'", "unsupported", ".weakref"},
        {"sed '$a .nonsense'", "error", ".nonsense"},
        {"cat", "match", ""},
    };
    write_compiler(cases[row][0]);
    Outcome outcome = shell("gcnsim diff k.ll --against 'sh cc.sh' --trials 2 -v");
    EXPECT_CONTAINS(outcome.out, "match: k.ll @one");
    EXPECT_CONTAINS(outcome.out, "match: k.ll @three");
    EXPECT_LACKS(outcome.out, "mismatch");
    const char *verdict = strstr(outcome.out, cases[row][1]);
    EXPECT(verdict && starts_with(verdict + strlen(cases[row][1]), ": k.ll @"), "%s", outcome.out);
    EXPECT_CONTAINS(outcome.out, cases[row][2]);
}

/* The compiler leaves a temporary file and a child, and then signals gcnsim. The child holds the
 * pipe open, so `cat` ends in time only if the child has been stopped. */
TEST_ROWS(a_signal_leaves_no_file_and_no_process, 8)
{
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGPIPE};
    int number = signals[row / 2];
    shell("cp $SOURCE/tests/cli/diff_subjects.ll k.ll; mkdir tmp;"
          "echo 'touch $TMPDIR/litter; sleep 60 & kill -%d $PPID; wait' > cc.sh",
          number);
    Outcome outcome = shell(
        "{ TMPDIR=$PWD/tmp env --default-signal gcnsim %s --threads 2 --against 'sh cc.sh' 3>&1;"
        "echo status $?; } | timeout 20 cat && rmdir tmp",
        row % 2 ? "fuzz" : "diff k.ll k.ll");
    EXPECT_STATUS(outcome, 0);
    EXPECT(starts_with(outcome.out, "status "), "%s", outcome.out);
    ck_assert_int_eq(strtol(outcome.out + strlen("status "), NULL, 10), 128 + number);
}

TEST(a_finding_replaces_no_other_and_is_kept_once)
{
    shell("mkdir a b; cp $SOURCE/tests/cli/diff_subjects.ll a/k.ll; cp a/k.ll b/k.ll;"
          "sed 's/i32 3,/i32 4,/' a/k.ll > wrong.ll");
    const char *diff = "gcnsim diff a/k.ll b/k.ll --against wrong.ll --save found";
    EXPECT_STATUS(shell("%s --shard 1/2", diff), 1);
    EXPECT_STATUS(shell("%s --shard 2/2", diff), 1);
    EXPECT_CONTAINS(shell("%s", diff).out, "found/k.three-2/k.three.case");
    ck_assert_str_eq(shell("ls -A found").out, "k.three\nk.three-2\n");
    EXPECT_CONTAINS(shell("gcnsim test found").out, "0 passed, 2 failed");
}
