/*
 * Each file of kernels/ and compiled/ is correct as it stands. Its comments list edits to the
 * assembly, as scripts for sed, and what each then gives.
 */
#include "core/text.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#include <stdio.h>

typedef struct {
    const char *path, *options, *script;
    const char *gives; /* each on a line */
} Edit;

/* The text after `key` in the first comment that begins with it; "" if there is none. */
static const char *setting(const char *path, const char *key)
{
    return shell("sed -n 's/^; %s: //p' \"$SOURCE/%s\" | head -n 1 | tr -d '\\n'", key, path).out;
}

static void for_each_edit(const char *path, const char *unedited, void (*check)(const Edit *))
{
    Edit edit = {path, setting(path, "options"), "", unedited};
    scratch_write("every.sed", setting(path, "every edit"));
    unsigned number = 0;
    do {
        scratch_write("edit.sed", edit.script);
        check(&edit);
        const char *block =
            shell("awk '/^; edit: /{n++} n == %u && sub(/^; (edit|gives): /, \"\")' \"$SOURCE/%s\"",
                  ++number, path)
                .out;
        edit.script = shell("printf %%s \"$(head -n 1 %s)\"", scratch_write("block", block)).out;
        edit.gives = block + strlen(edit.script) + (*block != 0);
    } while (*edit.script);
    ck_assert_uint_gt(number, 1);
}

static void expect_lines(const Edit *edit, const char *lines, const char *output)
{
    for (const char *line = lines; *line; line = strchr(line, '\n') + 1)
        EXPECT(memmem(output, strlen(output), line, strcspn(line, "\n")), "%s: no %s in:\n%s",
               edit->script, line, output);
}

static void check_run(const Edit *edit)
{
    Outcome outcome =
        shell("sed -E -e /^\\;/d -f edit.sed \"$SOURCE/%s\" > k.s && gcnsim run k.s --check %s",
              edit->path, edit->options);
    EXPECT_STATUS(outcome, strstr(outcome.err, " error: ") ? 1 : 0);
    if (string_equal(edit->gives, "nothing\n")) {
        ck_assert_str_eq(outcome.err, "");
        return;
    }
    const char *first = strstr(outcome.err, "in workgroup");
    EXPECT(first && !strstr(first + 1, "in workgroup"), "%s: not one finding:\n%s", edit->script,
           outcome.err);
    expect_lines(edit, edit->gives, outcome.err);
}

static const char *const kernels[] = {
    "tests/sim/check/kernels/directives.s", "tests/sim/check/kernels/kernel_code.s",
    "tests/sim/check/kernels/config.s", "tests/sim/check/kernels/unrolled.s",
    "tests/sim/check/kernels/unified.s"};

TEST_ROWS(a_fault_in_a_kernel_is_one_finding, COUNT_OF(kernels))
{
    for_each_edit(kernels[row], "nothing\n", check_run);
}

static void check_diff(const Edit *edit)
{
    scratch_write("cc.sh",
                  "gcnsim compile \"$2\" \"$3\" | sed -E -f every.sed -f edit.sed > \"$5\"\n");
    Outcome outcome = shell("rm -rf saved; gcnsim diff \"$SOURCE/%s\" --against 'sh cc.sh' "
                            "--trials 12 --json --save saved %s",
                            edit->path, edit->options);
    bool matches = string_equal(edit->gives, "match\n");
    char field[64];
    snprintf(field, sizeof field, "\"%s\": \"%.*s\"", matches ? "verdict" : "kind",
             (int)strcspn(edit->gives, "\n"), edit->gives);
    EXPECT(strstr(outcome.out, field), "%s: no %s in:\n%s%s", edit->script, field, outcome.out,
           outcome.err);
    expect_lines(edit, strchr(edit->gives, '\n') + 1, outcome.out);
    /* A saved case cannot ask for a store that changes nothing. */
    if (matches || starts_with(edit->gives, "volatile\n"))
        return;
    if (starts_with(edit->gives, "value\n"))
        snprintf(field, sizeof field, "\"status\": \"mismatch\"");
    outcome = shell("gcnsim test saved --json");
    EXPECT(outcome.status && strstr(outcome.out, field), "%s: the saved case gave:\n%s%s",
           edit->script, outcome.out, outcome.err);
}

static const char *const modules[] = {
    "tests/sim/check/compiled/exchange.ll",    "tests/sim/check/compiled/atomics.ll",
    "tests/sim/check/compiled/reload.ll",      "tests/sim/check/compiled/unset.ll",
    "tests/sim/check/compiled/loose.ll",       "tests/sim/check/compiled/callee.ll",
    "tests/sim/check/compiled/callee_gfx.ll",  "tests/sim/check/compiled/callee_own.ll",
    "tests/sim/check/compiled/handover.ll",    "tests/sim/check/compiled/counter.ll",
    "tests/sim/check/compiled/open_result.ll", "tests/sim/check/compiled/volatile.ll",
    "tests/sim/check/compiled/neighbours.ll",  "tests/sim/check/compiled/callee_wave32.ll",
    "tests/sim/check/compiled/widened.ll"};

TEST_ROWS(a_fault_that_the_ir_lacks_is_a_mismatch, COUNT_OF(modules))
{
    for_each_edit(modules[row], "match\n", check_diff);
}

TEST(a_warning_fails_nothing)
{
    scratch_write("k.s", "ds_write_b32 v0, v0\ns_mov_b32 m0, 16\ns_nop 0\nds_append v4\n");
    scratch_write("k.case", "k.s --lanes 1 --check\n");
    Outcome outcome = shell("gcnsim test k.case --json");
    EXPECT_STATUS(outcome, 0);
    EXPECT_CONTAINS(outcome.out, "\"status\": \"ok\"");
    EXPECT_CONTAINS(outcome.out, "\"severity\": \"warning\"");
    outcome = shell("printf 'run\\ncontinue\\n' | gcnsim debug k.s --lanes 1 --check 2>&1");
    EXPECT_STATUS(outcome, 0);
    EXPECT_CONTAINS(outcome.out, "warning: the sources disagree");
}
