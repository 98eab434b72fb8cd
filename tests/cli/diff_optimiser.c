/* Commands that print IR. `opt` here is a script that edits its input with sed. */
#include "tests/support/command.h"
#include "tests/support/test.h"

static const char MODULE[] = "declare void @use(i32)\n"
                             "define i32 @f(i32 %x, i32 %y) {\n"
                             "  %d = sub i32 %x, %y\n"
                             "  call void @use(i32 %d)\n"
                             "  %r = call i32 @half(i32 %x)\n"
                             "  ret i32 %r\n"
                             "}\n"
                             "define internal i32 @half(i32 %v) {\n"
                             "  %h = lshr exact i32 %v, 1\n"
                             "  ret i32 %h\n"
                             "}\n";

static Outcome diff_edited(const char *program, const char *edit, const char *module)
{
    scratch_write("f.ll", module);
    scratch_write("edit.sed", edit);
    scratch_write(program, "#!/bin/sh\n"
                           "echo \"$*\" >> words\n"
                           "while [ \"$2\" != -o ]; do shift; done\n"
                           "tee -a given < \"$1\" | sed -f edit.sed > \"$3\"\n");
    return shell("chmod +x %s && gcnsim diff f.ll --against ./%s --trials 24 -v", program, program);
}

static const struct {
    const char *edit, *line;
    int status;
} EDITS[] = {
    {"", "match: f.ll @f", 0},
    {"s/ exact//", "match: f.ll @half", 0},
    {"s/sub /sub nsw /", "mismatch: f.ll @f", 1},
    {"s/sub i32 %x, %y/sub i32 %y, %x/", "argument 0 of call 1 (to @use)", 1},
    {"/call void @use/d", "mismatch: f.ll @f", 1},
    {"s/%v, 1/%v, 2/", "mismatch: f.ll @half", 1},
    {"s/@f(/@g(/", "error: f.ll @f (gfx900): the optimised IR does not define", 0},
};

TEST_ROWS(printed_ir_must_refine_the_original, 2 * COUNT_OF(EDITS))
{
    Outcome outcome = diff_edited(row % 2 ? "opt" : "wrapper", EDITS[row / 2].edit, MODULE);
    EXPECT_CONTAINS(outcome.out, EDITS[row / 2].line);
    EXPECT_STATUS(outcome, EDITS[row / 2].status);
}

TEST(an_optimiser_sees_no_harness_and_keeps_internal_functions)
{
    EXPECT_STATUS(diff_edited("opt-22", "", MODULE), 0);
    ck_assert_str_eq(shell("grep -c -- '^-mcpu=gfx900 -S ' words").out, "2\n");
    const char *given = shell("cat given").out;
    EXPECT_CONTAINS(given, "target triple = \"amdgcn-amd-amdhsa\"");
    EXPECT_CONTAINS(given, "declare void @use");
    EXPECT_CONTAINS(given, "define internal i32 @half");
    EXPECT_CONTAINS(given, "define i32 @half");
    EXPECT_LACKS(given, "harness");
}

TEST(a_module_with_flat_allocas_has_no_target)
{
    const char *module = "target datalayout = \"E\"\n"
                         "define i8 @f(i8 %x) {\n  %a = alloca i8\n  ret i8 %x\n}\n";
    EXPECT_STATUS(diff_edited("opt", "", module), 0);
    EXPECT_CONTAINS(shell("cat given").out, "target triple = \"unknown-unknown-unknown\"");
    EXPECT_CONTAINS(shell("cat given").out, "target datalayout = \"e-p:64:64");
}

TEST(output_that_is_not_ir_is_an_error)
{
    EXPECT_CONTAINS(diff_edited("wrapper", "1s/^/BC\xc0\xde/", MODULE).out,
                    "wrote bitcode; give it -S");
    EXPECT_CONTAINS(diff_edited("opt", "1s/^/s_endpgm /", MODULE).out, "cannot be read as IR");
}

/* The shrinker turns the load into an argument, which inherits its poison. */
TEST(a_fault_that_needs_poison_survives_shrinking)
{
    const char *module =
        "define amdgpu_kernel void @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {\n"
        "  %v = load i32, ptr addrspace(1) %p\n"
        "  store i32 %v, ptr addrspace(1) %q\n"
        "  %zero = select i1 true, i32 0, i32 %v\n"
        "  store i32 %zero, ptr addrspace(1) %p\n"
        "  ret void\n}\n";
    EXPECT_STATUS(diff_edited("opt", "s/select i1 true, i32 0, i32 %v/and i32 0, %v/", module), 1);
    EXPECT_STATUS(shell("gcnsim diff f.ll --against ./opt --save bugs"), 1);
    EXPECT_CONTAINS(shell("cat bugs/*/*.reduced.ll").out, "select i1 true");
}
