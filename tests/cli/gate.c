/* diff, fuzz, merge and test as a gate in CI: folders, chips, baselines and reports. */
#include "tests/support/command.h"
#include "tests/support/test.h"

/* Each of these is our compiler, with some change to the IR. */
#define RIGHT "--against 'sh cc.sh 22222' --trials 2"
#define WRONG "--against 'sh cc.sh 22223' --trials 2"
#define BROKEN "--against 'sh cc.sh nonsense' --trials 2"

static void set_up(void)
{
    Outcome made = shell("mkdir -p t/deep; cp $SOURCE/tests/cli/diff_three_functions.ll t/a.ll;"
                         "cp t/a.ll t/deep/a.ll; echo notes > t/README; cat > cc.sh <<'END'\n"
                         "sed s/22222/$1/ \"$4\" | gcnsim compile \"$3\" - > \"$6\"\nEND");
    EXPECT_STATUS(made, 0);
}

TEST(a_folder_stands_for_its_ir_on_each_chip_in_turn)
{
    set_up();
    Outcome run = shell("gcnsim diff t --mcpu gfx803,gfx1100 --kernel two --trials 2 -v");
    EXPECT_STATUS(run, 0);
    const char *at = run.out;
    static const char *const order[] = {"t/a.ll @two (gfx803", "t/deep/a.ll @two (gfx803",
                                        "t/a.ll @two (gfx1100", "t/deep/a.ll @two (gfx1100"};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        EXPECT_CONTAINS(at, order[i]);
        at = strstr(at, order[i]);
    }
    Outcome fuzz = shell("gcnsim fuzz --mcpu gfx803,gfx1030 --count 1 --trials 1 -v");
    EXPECT_CONTAINS(fuzz.out, "@fuzz_1_0 (gfx803)");
    EXPECT_CONTAINS(fuzz.out, "@fuzz_1_0 (gfx1030)");
}

static const struct {
    const char *baseline, *now;
    int status;
    const char *shown;
} gates[] = {
    {WRONG, "t/a.ll " WRONG, 0, "2 match, 1 mismatch (1 known)"},
    {WRONG, "./t/../t/a.ll --kernel two --strict " WRONG, 0, "known mismatch: "},
    {WRONG, "t " WRONG, 1, "2 mismatch (1 known)"},
    {WRONG, "t/a.ll --mcpu gfx803 " WRONG, 1, "1 mismatch\n"},
    {WRONG, "t/a.ll " RIGHT, 0,
     "gone: t/a.ll @two (gfx900): the baseline has mismatch, but it is now match"},
    {BROKEN, "t/a.ll " WRONG, 1, "the baseline has error, but it is now mismatch"},
    {BROKEN, "t/a.ll --fail-on error " BROKEN, 0, "1 error (1 known)"},
    {RIGHT, "t/a.ll " BROKEN, 0, "1 error\n"},
    {RIGHT, "t/a.ll --fail-on mismatch,Error " BROKEN, 1, "1 error\n"},
    {RIGHT, "t/a.ll --fail-on error " WRONG, 0, "1 mismatch\n"},
    {RIGHT, "t/a.ll --strict " BROKEN, 2, "1 error\n"},
};

TEST_ROWS(only_what_the_baseline_lists_is_excused, COUNT_OF(gates))
{
    set_up();
    shell("gcnsim diff t/a.ll --json %s > known.jsonl", gates[row].baseline);
    Outcome run = shell("gcnsim diff --baseline known.jsonl %s", gates[row].now);
    EXPECT_STATUS(run, gates[row].status);
    EXPECT_CONTAINS(run.out, gates[row].shown);
}

TEST(a_baseline_may_be_saved_on_windows_and_names_what_was_removed)
{
    set_up();
    shell("{ printf '\\357\\273\\277\\r\\n'; gcnsim diff t/a.ll --json " WRONG
          " | sed 's/$/\\r\\n/'; } > known.jsonl");
    Outcome known = shell("gcnsim diff t/a.ll --baseline known.jsonl --json " WRONG);
    EXPECT_STATUS(known, 0);
    EXPECT_CONTAINS(known.out, "\"known\": true");
    Outcome removed = shell(
        "sed -i s/@two/@other/ t/a.ll; gcnsim diff t/a.ll --baseline known.jsonl --json " RIGHT);
    EXPECT_CONTAINS(removed.err, "@two (gfx900): the baseline has mismatch, but it is now not in");
    EXPECT_LACKS(removed.out, "gone");
}

static const char *const refusals[][2] = {
    {"echo 'mismatch: a' > b; gcnsim diff t --baseline b", "b:1:8: error: this is not the output"},
    {"printf '\\n{\"verdict\": \"match\"}' > b; gcnsim merge b", "b:2:1: error: this is no line"},
    {"gcnsim diff t --fail-on mismatches", "not 'mismatches'"},
    {"gcnsim diff t --mcpu gfx900,gfx90", "'gfx90'"},
    {"gcnsim diff t --mcpu gfx900,gfx803 --against 'llc -mcpu=gfx900'", "several chips"},
    {"mkdir e; gcnsim diff e", "no file of IR"},
    {"gcnsim diff t --junit t/a.ll", "t/a.ll"},
    {"gcnsim diff t --junit absent/r.xml", "absent"},
    {"true | gcnsim diff t/a.ll --against -", "did the compiler before the pipe fail?"},
    {"gcnsim diff - --against - < t/a.ll", "cannot hold both"},
    {"gcnsim test $SOURCE/docs/examples/squares.case --against 'sh cc.sh 1'", "needs the IR"},
    {"gcnsim test $SOURCE/docs/examples/saxpy.case --against t/a.ll", "needs a compiler"},
};

TEST_ROWS(bad_input_is_named, COUNT_OF(refusals))
{
    set_up();
    Outcome run = shell("%s", refusals[row][0]);
    EXPECT_STATUS(run, 2);
    EXPECT_CONTAINS(run.err, refusals[row][1]);
}

TEST_ROWS(a_pipe_gives_assembly_an_object_or_ir, 3)
{
    static const char *const makers[] = {"gcnsim compile -", "gcnsim compile - | gcnsim as - -o -",
                                         "cat"};
    shell("cp $SOURCE/tests/api/released/findings/halve.halve/halve.halve.ll k.ll");
    Outcome right = shell("cat k.ll | %s | gcnsim diff k.ll --against -", makers[row]);
    Outcome wrong =
        shell("sed s/ashr/lshr/ k.ll | %s | gcnsim diff k.ll --against - --save bugs", makers[row]);
    EXPECT_STATUS(right, 0);
    EXPECT_STATUS(wrong, 1);
    Outcome replayed = shell("gcnsim test bugs");
    EXPECT_STATUS(replayed, 1);
}

TEST(junit_has_each_verdict_with_text_as_text)
{
    set_up();
    shell("mv t/deep/a.ll \"t/deep/<a&$(printf '\\1\\377')\\\".ll\";"
          "gcnsim diff t/a.ll --json " WRONG " > known.jsonl");
    Outcome run = shell("gcnsim diff t absent.ll --baseline known.jsonl --junit r.xml " WRONG);
    EXPECT_STATUS(run, 1);
    const char *page = scratch_read("r.xml");
    EXPECT_CONTAINS(page, "tests=\"7\" failures=\"1\" errors=\"1\" skipped=\"1\"");
    EXPECT_CONTAINS(page, "<testcase classname=\"t/a.ll\" name=\"one (gfx900)\"/>");
    EXPECT_CONTAINS(page, "<skipped message=\"known mismatch: ");
    EXPECT_CONTAINS(page, "classname=\"t/deep/&#60;a&#38;??&#34;.ll\"");
    EXPECT_CONTAINS(page, "  launch ");
    EXPECT_LACKS(page, "<a&");
}

TEST(merged_shards_are_one_run_without_repeats)
{
    set_up();
    shell("for i in 1 2 3; do gcnsim diff t --shard $i/3 --json " WRONG " > $i.jsonl; done");
    Outcome merged = shell("gcnsim merge 1.jsonl 2.jsonl 3.jsonl 2.jsonl");
    EXPECT_STATUS(merged, 1);
    EXPECT_CONTAINS(merged.out, "6 functions: 4 match, 2 mismatch\n");
    Outcome known = shell("gcnsim merge ?.jsonl --json > all; gcnsim merge ?.jsonl --baseline all");
    EXPECT_STATUS(known, 0);
}

TEST(findings_with_one_fingerprint_are_merged_and_known_under_any_seed)
{
    static const char row_of_fuzz[] =
        "{\"file\": \"fuzz.ll\", \"function\": \"fuzz_%d_0\", \"mcpu\": \"gfx900\", "
        "\"verdict\": \"mismatch\", \"fingerprint\": \"%s\"}";
    for (int seed = 1; seed <= 3; seed++)
        shell("printf '%s\\n' %d %s > %d.jsonl", row_of_fuzz, seed, seed < 3 ? "sdiv" : "ashr",
              seed);
    Outcome merged = shell("gcnsim merge ?.jsonl");
    EXPECT_CONTAINS(merged.out, "2 times");
    EXPECT_LACKS(merged.out, "fuzz_2_0");
    EXPECT_CONTAINS(merged.out, "fuzz_3_0");
    Outcome same = shell("gcnsim merge 2.jsonl --baseline 1.jsonl");
    Outcome other = shell("gcnsim merge 3.jsonl --baseline 1.jsonl");
    EXPECT_STATUS(same, 0);
    EXPECT_STATUS(other, 1);
}

TEST(saved_findings_pass_once_their_compiler_is_mended)
{
    set_up();
    shell("gcnsim diff t/a.ll --save bugs " WRONG
          "; cp -r $SOURCE/tests/api/released/findings old");
    Outcome saved = shell("gcnsim test bugs old");
    EXPECT_CONTAINS(saved.out, "0 passed, 4 failed");
    Outcome wrong = shell("gcnsim test bugs --against 'sh cc.sh 22223' --junit r.xml");
    EXPECT_STATUS(wrong, 1);
    EXPECT_CONTAINS(scratch_read("r.xml"), "tests=\"1\" failures=\"1\" errors=\"0\"");
    Outcome broken = shell("gcnsim test bugs --against false");
    EXPECT_STATUS(broken, 2);
    EXPECT_CONTAINS(broken.err, "false exited with 1");
    Outcome mended = shell("gcnsim test bugs old/halve.halve --against 'sh cc.sh 22222'");
    EXPECT_STATUS(mended, 0);
    EXPECT_CONTAINS(mended.out, "2 passed, 0 failed");
}
