/* --defsym, -I and included files, in each command that reads assembly. */
#include "tests/support/command.h"
#include "tests/support/test.h"

static void write_sources(void)
{
    EXPECT_STATUS(shell("mkdir -p lib cases; cp $SOURCE/tests/cli/assembly/scale.s ."), 0);
    scratch_write("lib/factor.inc", "factor = 7\n");
    scratch_write("cases/a.case", "../scale.s -I ../lib --defsym SCALE=6 --expect 1=u32:1:42\n"
                                  "--buf 1=u32:1\n");
    scratch_write("scale.ll",
                  "define amdgpu_kernel void @scale(ptr addrspace(1) %a, ptr "
                  "addrspace(1) %b) {\n store i32 42, ptr addrspace(1) %b\n ret void\n}\n");
}

static const char *const commands[] = {
    "gcnsim as scale.s -I lib --defsym SCALE=6 -o k.o && gcnsim run k.o --buf 1=u32:1 --dump 1",
    "gcnsim run scale.s -Ilib --defsym SCALE=1 --defsym=SCALE=0x6 --buf 1=u32:1 --dump 1",
    "printf 'step 3\\np v1' | gcnsim debug scale.s -I lib --defsym SCALE=0b110 --lanes 1",
    "gcnsim test cases && echo 42",
    "gcnsim diff scale.ll --against scale.s -I lib --defsym SCALE=6 && echo 42",
};

TEST_ROWS(symbols_and_folders_reach_the_assembler, COUNT_OF(commands))
{
    write_sources();
    Outcome outcome = shell("%s", commands[row]);
    EXPECT_STATUS(outcome, 0);
    EXPECT_CONTAINS(outcome.out, "42");
}

TEST(a_saved_finding_needs_neither)
{
    write_sources();
    EXPECT_STATUS(
        shell("gcnsim diff scale.ll --against scale.s -I lib --defsym SCALE=-1 --save bugs"), 1);
    EXPECT_STATUS(shell("rm -r lib scale.s; gcnsim test bugs"), 1);
}

static const struct {
    const char *definition, *message;
} mistakes[] = {
    {"SCALE", "expected --defsym NAME=VALUE"},
    {"SCALE=1.5", "takes an integer for SCALE, not '1.5'"},
    {"SCALE=six", "takes an integer"},
    {"SCALE=1f", "takes an integer"},
    {"SCALE=99999999999999999999", "takes an integer"},
    {"2x=1", "'2x' is no symbol's name"},
    {"scale=1", "'scale' is already defined by --defsym"},
};

TEST_ROWS(a_bad_definition_is_named, COUNT_OF(mistakes))
{
    write_sources();
    Outcome outcome = shell("gcnsim as scale.s -I lib --defsym %s", mistakes[row].definition);
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(outcome.err, mistakes[row].message);
}

static const char *const overwrites[] = {
    "as k.s -o table.bin",       "as k.s -o inner.inc",         "run k.s --dump v0=table.bin",
    "run k.s --trace=inner.inc", "run k.s --profile table.bin", "run k.s --timeline inner.inc",
};

TEST_ROWS(no_output_replaces_an_included_file, COUNT_OF(overwrites))
{
    scratch_write("k.s", "s_endpgm\n.include \"inner.inc\"\n");
    scratch_write("inner.inc", ".incbin \"table.bin\"\n");
    scratch_write("table.bin", "data");
    Outcome outcome = shell("gcnsim %s", overwrites[row]);
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(outcome.err, "is an input");
    ck_assert_str_eq(scratch_read("table.bin"), "data");
    EXPECT_CONTAINS(scratch_read("inner.inc"), ".incbin");
}

TEST(arguments_that_share_a_name_go_by_position)
{
    write_sources();
    const char *run = "gcnsim run scale.s -I lib --defsym SCALE=6";
    EXPECT_STATUS(
        shell("%s --buf 0=u32:1:5 --buf 1=u32:2:6 --expect 0=u32:1:5 --expect 1=u32:2:42,6", run),
        0);
    Outcome outcome = shell("%s --buf out=u32:1", run);
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(outcome.err, "several arguments of scale are named 'out'");
}

static const struct {
    const char *command, *attribute, *grid;
    bool warns;
} launches[] = {
    {"interp k.ll", "true", "96,2", true}, {"run k.ll", "true", "64,3", true},
    {"run k.o", "true", "65,2", true},     {"run k.o", "true", "128,4", false},
    {"interp k.ll", "false", "96", false}, {"run k.o", "false", "96", false},
};

TEST_ROWS(a_partial_workgroup_of_a_uniform_kernel_gets_a_warning, COUNT_OF(launches))
{
    Outcome outcome = shell(
        "echo 'define amdgpu_kernel void @k() \"uniform-work-group-size\"=\"%s\" { ret void }' "
        "> k.ll && gcnsim compile k.ll -o k.o && gcnsim %s --grid %s --group 64,2 2>&1 | "
        "grep -c 'warning: k was compiled for uniform workgroups'",
        launches[row].attribute, launches[row].command, launches[row].grid);
    ck_assert_str_eq(outcome.out, launches[row].warns ? "1\n" : "0\n");
}
