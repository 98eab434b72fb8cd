/* From a failure to its pass and its report. llc.sh plays the compiler. */
#include "tests/support/command.h"
#include "tests/support/test.h"

#define KERNEL(attributes, more)                                                                 \
    "define amdgpu_kernel void @k(ptr addrspace(1) " attributes "%out, i32 %a, i32 %b) {\n" more \
    "  %r = xor i32 %a, %b\n  store i32 %r, ptr addrspace(1) %out\n  ret void\n}\n"

static const char SHORT[] = KERNEL("", "");
static const char LONGER[] =
    KERNEL("noalias ", "  %m = mul nsw i32 %a, 5\n  store i32 %m, ptr addrspace(1) %out\n");

/* Release 91 has the fault, and 90 does not. No real llc is on PATH. */
static Outcome diff(const char *fault, const char *module, const char *options)
{
    scratch_write("k.ll", module);
    return shell("mkdir -p bin && cp $SOURCE/tests/frontend/verify/blame/llc.sh bin/llc-90 && "
                 "cp bin/llc-90 bin/llc-91 && "
                 "ln -sf $(for p in gcnsim cat sed; do command -v $p; done) bin && "
                 "PATH=$PWD/bin %s gcnsim diff k.ll --against llc-91 --trials 8 %s",
                 fault, options);
}

static const struct {
    const char *fault, *named;
} FAULTS[] = {
    {"FAULT=early-cse", "\"pass\": \"early-cse\", \"pass_certain\": true"},
    {"FAULT=atomic-expand NEEDS=early-cse", "\"pass\": \"atomic-expand\", \"pass_certain\": true"},
    {"FAULT=amdgpu-isel", "\"pass\": \"isel\", \"pass_certain\": false"},
    {"FAULT=amdgpu-isel NEEDS=codegenprepare", "codegenprepare only exposes the fault"},
    {"FAULT=si-fold-operands NEEDS=machine-cse",
     "\"pass\": \"si-fold-operands\", \"pass_certain\": true"},
    {"FAULT=greedy NEEDS=machine-cse", "\"pass\": \"machine-cse\", \"pass_certain\": false"},
    {"FAULT=machine-cse CRASH=1", "\"pass\": \"machine-cse\", \"pass_certain\": true"},
};

TEST_ROWS(the_pass_at_fault_is_told_from_one_that_exposes_it, COUNT_OF(FAULTS))
{
    EXPECT_CONTAINS(diff(FAULTS[row].fault, SHORT, "--bisect --json").out, FAULTS[row].named);
}

TEST(no_pass_is_named_of_a_command_that_lists_none)
{
    scratch_write("k.ll", SHORT);
    scratch_write("wrong.sh", "while [ $2 != -o ]; do shift; done\n"
                              "gcnsim compile $1 | sed s/_xor_/_or_/ > $3\n");
    Outcome outcome = shell("gcnsim diff k.ll --against 'sh wrong.sh' --bisect --trials 8");
    EXPECT_STATUS(outcome, 1);
    EXPECT_CONTAINS(outcome.out, "not known");
    EXPECT_CONTAINS(outcome.out, "lists no passes");
}

TEST(a_mismatch_is_shown_shrunk_and_written_up)
{
    Outcome outcome = diff("FAULT=si-fold-operands", LONGER, "--bisect --save bugs");
    EXPECT_STATUS(outcome, 1);
    EXPECT_CONTAINS(outcome.out, "%r = xor i32");
    EXPECT_CONTAINS(outcome.out, "bugs/k.k/report.md");
    const char *report = scratch_read("bugs/k.k/report.md");
    static const char *const wanted[] = {
        "# [AMDGPU] Wrong code for gfx900 in `si-fold-operands`",
        "; RUN: llc-91 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -\n",
        "\nexpected    out[0] = ",
        "\nactual      out[0] = ",
        "; <-- computes the wrong value",
        "\n- s_xor_b32",
        "\n+ s_or_b32",
        "- `llc-91` (`91.0.0`): wrong\n- `llc-90` (`90.0.0`): right on this input\n",
    };
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        EXPECT_CONTAINS(report, wanted[i]);
    EXPECT_LACKS(report, "= mul");
    EXPECT_LACKS(report, "noalias");
    EXPECT_CONTAINS(shell("gcnsim test bugs").out, "0 passed, 1 failed");
}

TEST(a_crash_is_shrunk_and_saved_once)
{
    for (int run = 0; run < 2; run++)
        EXPECT_CONTAINS(diff("FAULT=machine-cse CRASH=1", LONGER, "--save bugs --json").out,
                        "\"report\": \"bugs/k.k");
    EXPECT_CONTAINS(scratch_read("bugs/k.k/report.md"), "`llc-90` (`90.0.0`): compiles it");
    const char *ir = scratch_read("bugs/k.k/k.k.ll");
    EXPECT_CONTAINS(ir, "; RUN: llc-91 ");
    EXPECT_CONTAINS(ir, " xor ");
    EXPECT_LACKS(ir, "mul");
    ck_assert_str_eq(shell("ls bugs").out, "k.k\n");
}
