/* `gcnsim exec`: its program's streams, signals and status, and the files that it writes. */
#include "tests/support/command.h"
#include "tests/support/test.h"

#include <jansson.h>

#define ASSEMBLE "gcnsim compile $SOURCE/tests/guest/kernels.ll -o k.s && gcnsim as k.s -o k.o && "
#define GUEST " -- guest 'load k.o' "

TEST(the_program_keeps_its_streams_and_words)
{
    Outcome outcome = shell("echo in | gcnsim exec -- sh -c 'cat; echo \"$@\" >&2; exit 77' "
                            "sh --help @none.case -- -mcpu=x");
    EXPECT_STATUS(outcome, 77);
    ck_assert_str_eq(outcome.out, "in\n");
    ck_assert_str_eq(outcome.err, "--help @none.case -- -mcpu=x\n");
    ck_assert_str_eq(shell("gcnsim exec echo plain").out, "plain\n");
}

TEST(signals_reach_the_program_and_give_its_status)
{
    EXPECT_STATUS(shell("gcnsim exec -- sh -c 'kill -KILL $$'"), 128 + 9);
    Outcome outcome = shell("mkfifo ready; gcnsim exec -- sh -c 'trap \"exit 5\" TERM; : > ready; "
                            "while :; do sleep 0.05; done' & : < ready; kill $!; wait $!");
    EXPECT_STATUS(outcome, 5);
}

static const struct {
    const char *words, *message;
} refusals[] = {
    {"", "no program was given"},
    {"-- ./absent", "cannot run ./absent: No such file"},
    {"-- /", "cannot run /: Permission denied"},
    {"check -- touch ran", "'check' is no option"},
    {"--mcpu gfx9000 -- touch ran", "gfx9000"},
    {"--check=rice -- touch ran", "unknown checker 'rice'"},
    {"--device vega -- touch ran", "vega"},
    {"--mcpu gfx90a --timing -- touch ran", "gfx90a, which has no cycle model"},
    {"--timing -- env GCNSIM_MCPU=gfx90a guest", "gfx90a, which has no cycle model"},
    {"--kernel k -- touch ran", "needs --capture"},
    {"--report absent/r -- touch ran", "cannot write"},
    {"--report - -- touch ran", "standard output is the program's"},
    {"--report r --profile ./r -- touch ran", "the same file"},
    {"--capture /dev/null/cases -- touch ran", "cannot write"},
};

TEST_ROWS(bad_usage_runs_nothing, COUNT_OF(refusals))
{
    Outcome outcome = shell("gcnsim exec %s", refusals[row].words);
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(outcome.err, refusals[row].message);
    ck_assert_str_eq(shell("ls | grep -x -e ran -e r").out, "");
}

TEST(findings_pass_by_a_program_that_hides_its_messages)
{
    Outcome outcome = shell(ASSEMBLE "gcnsim exec -- sh -c \"guest 'load k.o' 'run fill 1 0 0' "
                                     ">/dev/null 2>&1; true\"");
    EXPECT_STATUS(outcome, 3);
    EXPECT_CONTAINS(outcome.err, "in kernel fill");
    EXPECT_CONTAINS(outcome.err, "build HIP code with -g");
}

TEST(a_driver_reports_for_itself_without_the_command)
{
    Outcome outcome =
        shell(ASSEMBLE "GCNSIM_CHECK=race guest 'load k.o' 'alloc a 256' "
                       "'fill a 0 256 1' "
                       "'run twice 128 a a' 'run twice 128 a a' 2>&1 | grep -c 'load at.*race'");
    ck_assert_str_eq(outcome.out, "1\n");
    EXPECT_CONTAINS(shell("GCNSIM_MCPU=gfx1 guest").err, "gcnsim: error: ");
}

TEST(the_report_the_table_and_the_clock_agree)
{
    Outcome outcome =
        shell(ASSEMBLE "gcnsim exec --report r.json --profile p.html" GUEST
                       "'alloc a 256' 'run count 65536 a' 'run fill 64 a 1' 'run fill 64 a 2' "
                       "'run __amd_rocclr_copyBuffer 1 a a'");
    EXPECT_STATUS(outcome, 0);
    const char *report = scratch_read("r.json");
    json_t *first = json_loads(report, JSON_DISABLE_EOF_CHECK, NULL);
    double seconds = json_real_value(json_object_get(first, "gpu_seconds"));
    ck_assert_str_eq(json_string_value(json_object_get(first, "kernel")), "count");
    ck_assert_int_eq(json_integer_value(json_object_get(first, "waves")), 1024);
    json_decref(first);
    ck_assert_double_gt(seconds, 0);
    ck_assert_double_eq_tol(strtod(outcome.out + strlen("done in "), NULL), seconds * 1e9, 1.5);
    ck_assert_str_eq(shell("wc -l < r.json").out, "3\n");

    scratch_write("table", outcome.err);
    ck_assert_str_eq(shell("awk 'NR > 2 { print $3, $NF }' table").out, "1 count\n2 fill\n");
    ck_assert_double_eq_tol(strtod(shell("awk 'NR == 3 { print $1 }' table").out, NULL),
                            seconds * 1e6, 0.01);
    EXPECT_CONTAINS(scratch_read("p.html"), "\"name\":\"fill\",\"launches\":2");
    ck_assert_str_eq(shell("grep -o 'gcnsim profile' p.html | wc -l").out, "2\n");
}

static const struct {
    const char *options, *steps;
    int status;
} failures[] = {
    {"", "'alloc a 252' 'run fill 64 a 5'", 3},
    {"", "'alloc a 256' 'raw move 64 a+8 a'", 3},
    {"", "'alloc a 256' 'free a' 'run fill 1 a+8 5'", 3},
    {"", "'adopt a 4 64' 'adopt b 36 64' 'adopt c 200 64' 'run move 17 c a'", 3},
    {"", "'alloc a 4' 'alloc b 8' 'alloc c 4' 'point b 0 c+4' 'run follow 1 a b'", 3},
    {"--max-steps 999", "'alloc a 8' 'run await 1 a'", 3},
    {"--check", "'alloc a 256' 'alloc b 256' 'fill b 0 200 1' 'run twice 64 a b'", 1},
    {"--check=race --mcpu gfx900 --device mi50",
     "'alloc a 256' 'fill a 0 256 1' 'run twice 128 a a'", 1},
};

/* Only the name of the program's file, and the wording of a place inside a buffer, may differ. */
#define ESSENCE                                                              \
    "sed -E -n 's/offset (0x[0-9a-f]+) of buffer (\\w+) [^)]*\\)/\\2+\\1/; " \
    "s/^.*(:0x.*error)/\\1/p; /^  in /p'"

TEST_ROWS(a_captured_failure_happens_again, COUNT_OF(failures))
{
    Outcome live = shell(ASSEMBLE "gcnsim exec --capture 'my cases/new' %s" GUEST "'load k.o' %s",
                         failures[row].options, failures[row].steps);
    EXPECT_STATUS(live, failures[row].status);
    EXPECT_CONTAINS(live.err, "saved the launch as my cases/new/");
    Outcome again = shell("rm k.o; gcnsim test 'my cases'");
    EXPECT_STATUS(again, failures[row].status);
    scratch_write("live", live.err);
    scratch_write("again", again.out);
    const char *finding = shell(ESSENCE " live").out;
    EXPECT_CONTAINS(finding, "in workgroup");
    ck_assert_str_eq(shell(ESSENCE " again").out, finding);
    Outcome debugged =
        shell("printf 'continue\\n' | gcnsim debug \"@$(echo my*/new/*.case)\" 2>&1");
    EXPECT_CONTAINS(debugged.out, "error: ");
    EXPECT_CONTAINS(debugged.out, "in workgroup");
}

TEST(the_debugger_finds_unwritten_memory_on_each_run)
{
    shell(ASSEMBLE "gcnsim exec --check --capture c" GUEST "'alloc a 4' 'run twice 1 a a'");
    Outcome outcome =
        shell("printf 'continue\\ncontinue\\nrun\\n' | gcnsim debug @c/twice-1.case 2>&1 | "
              "grep -c 'never written'");
    ck_assert_str_eq(outcome.out, "2\n");
}

TEST(a_named_kernel_is_saved_once_with_its_results)
{
    Outcome outcome = shell(
        ASSEMBLE "gcnsim exec --capture c --kernel follow --kernel mark --kernel absent" GUEST
                 "'alloc a 4' 'alloc b 8' 'alloc c 4' 'alloc d 4096' 'point b 0 c' 'fill c 0 4 11' "
                 "fork 'run follow 1 a b' 'run follow 1 a b' 'run _ZN2ns4markIiEEvPT_ 1 a'");
    EXPECT_STATUS(outcome, 0);
    EXPECT_CONTAINS(outcome.err, "no kernel named 'absent'");
    ck_assert_str_eq(shell("ls c/*.case").out, "c/follow-1.case\nc/mark-1.case\n");
    EXPECT_LACKS(scratch_read("c/follow-1.case"), "4096");
    EXPECT_CONTAINS(shell("gcnsim test c").out, "2 passed");
    EXPECT_CONTAINS(shell("gcnsim run @c/follow-1.case --dump out").out, "111");
    EXPECT_STATUS(shell("gcnsim test c/follow-1.case --buf '#3=u32:1:12'"), 1);
}

TEST(a_case_has_the_variables_as_earlier_launches_left_them)
{
    shell(ASSEMBLE "for run in 1 2; do gcnsim exec --capture c" GUEST
                   "'alloc a 4' 'alloc b 8' 'alloc c 4' 'fill c 0 4 5' 'point b 0 c' "
                   "'run follow 1 a b' 'run follow 1 0 b'; done");
    Outcome outcome = shell("gcnsim run @c/follow-2.case --buf out=u32:1 --expect out=u32:1:110");
    EXPECT_STATUS(outcome, 0);
}

TEST(a_case_has_the_constants_that_the_host_wrote)
{
    shell(ASSEMBLE "gcnsim exec --capture c --kernel read_setting" GUEST
                   "'alloc a 4' 'symbol s setting' 'fill s 0 4 77' 'run read_setting 1 a'");
    EXPECT_STATUS(shell("gcnsim test c --expect 0=u32:1:77"), 0);
}

TEST(repeats_are_saved_up_to_a_limit)
{
    Outcome outcome =
        shell(ASSEMBLE "set --; for i in $(seq 20); do set -- \"$@\" 'run fill 1 0 0'; "
                       "done; gcnsim exec --capture c" GUEST "\"$@\" 'run count 1 0'");
    EXPECT_CONTAINS(outcome.err, "further launches of fill are saved only for a new finding");
    ck_assert_str_eq(shell("ls c/fill*.case | wc -l; ls c/count*.case").out,
                     "16\nc/count-1.case\n");
}

static const struct {
    const char *words, *message;
} bad_states[] = {
    {"--load-address 0x1000", "--load-address takes"},
    {"--segment .text=u8:4", "no data section '.text'"},
    {"--segment .data=u8:3", ".data has 4 bytes, but is given 3"},
    {"--written x=u8:4", "there is no buffer 'x'"},
    {"--freed x=16", "--freed takes NAME=ADDRESS,BYTES"},
    {"--hidden heap=1", "no hidden argument 'heap'"},
    {"--gws 64=1", "a resource from 0 to 63"},
};

TEST_ROWS(bad_state_is_refused, COUNT_OF(bad_states))
{
    Outcome outcome = shell(ASSEMBLE "gcnsim run k.o --kernel fill %s", bad_states[row].words);
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(outcome.err, bad_states[row].message);
}
