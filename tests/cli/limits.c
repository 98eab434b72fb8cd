/* What a command costs, and how it ends when memory or patience runs out. */
#include "tests/support/command.h"
#include "tests/support/test.h"

#include <sys/resource.h>

#define SQUARES "$SOURCE/docs/examples/squares.s"
#define SAXPY "$SOURCE/docs/examples/saxpy.ll"

static const struct {
    const char *line, *files;
} faulty[] = {{"v_nonsense v0", "as bad"},
              {"s_branch nowhere", "run bad"},
              {"nonsense", "opt bad"},
              {"--nonsense", "run @bad.case"},
              {"1.2.3", "run " SQUARES " --buf 0=f32@bad"}};

TEST_ROWS(errors_stop_after_fifty, COUNT_OF(faulty))
{
    Outcome run = shell("yes -- '%s' | head -500 | tee bad.case >bad; gcnsim %s", faulty[row].line,
                        faulty[row].files);
    EXPECT_STATUS(run, 2);
    unsigned errors = 0;
    for (const char *at = run.err; (at = strstr(at, " error: ")); at++)
        errors++;
    bool is_assembly = row < 2;
    ck_assert_uint_eq(errors, is_assembly ? 50 : 1);
    ck_assert_int_eq(strstr(run.err, "stopping after 50 errors") != NULL, is_assembly);
}

TEST(a_listing_of_encodings_answers_every_line)
{
    Outcome run = shell("yes v_nonsense | head -70 | gcnsim as - --show-encoding");
    EXPECT_CONTAINS(run.err, ":70:1: error");
}

TEST(a_change_is_found_in_a_buffer_too_large_to_copy)
{
    Outcome run = shell("gcnsim run " SAXPY " --grid 128 --buf y=f32:8000000:1 --buf x=f32:64:1 "
                        "--buf-offset y=30000000");
    EXPECT_CONTAINS(run.out, "in the parts that changed");
    EXPECT_CONTAINS(run.out, "[7500000..7500063] 3");
}

#if !SANITIZED

static const struct {
    const char *words, *shown;
} sparse[] = {
    {"run", "[750000000] 2"},
    {"run --grid 128 --check", "[750000000] 2"},
    {"interp --grid 128", "[750000000] 2"},
    {"run --json --dump y", "750000000: 2 0*323741823"},
    {"run --expect y=f32:1073741824", "y[750000000]: expected 0"},
    {"interp --expect y=@y.txt", "match: y, 1073741824 elements"},
};

TEST_ROWS(untouched_memory_costs_nothing, COUNT_OF(sparse))
{
    scratch_write("y.txt", "f32:1073741824 0*750000000 2 0*323741823");
    Outcome run = shell("gcnsim %s " SAXPY " --buf y=f32:1073741824 --buf-offset y=3000000000 "
                        "--buf x=f32:1:1 --arg n=1",
                        sparse[row].words);
    EXPECT_CONTAINS(run.out, sparse[row].shown);
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    ck_assert_int_lt(usage.ru_maxrss, 64 << 10); /* KiB */
    ck_assert_int_lt(usage.ru_minflt, 20000);
}

static const char *const hungry[] = {
    "run " SQUARES " --buf 0=u32:100000000 --dump 0=out",
    "as fill.s -o out",
    "run " SAXPY " --grid 1300000 --arg n=1300000 --buf x=f32:1300000 --buf y=f32:1300000:1 "
    "--check --dump y=out",
};

TEST_ROWS(running_out_of_memory_is_a_message, COUNT_OF(hungry))
{
    scratch_write("fill.s", ".fill 7000000, 4, 1\n");
    Outcome run = shell("ulimit -v 32000; gcnsim %s", hungry[row]);
    EXPECT_STATUS(run, 2);
    EXPECT_CONTAINS(run.err, "out of memory");
    ck_assert_str_eq(shell("ls -A").out, "fill.s\n");
}

TEST(threads_that_cannot_start_leave_their_work_to_the_others)
{
    Outcome run =
        shell("ulimit -v 60000; gcnsim run " SAXPY " --grid 1024 --threads 16 --arg n=1024 "
              "--buf x=f32:1024:1 --buf y=f32:1024 --expect y=f32:1024:2");
    EXPECT(run.status == 0 || (run.status == 2 && strstr(run.err, "out of memory")), "%s", run.err);
}

#endif
