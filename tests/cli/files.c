/* Data files and outputs: nothing is misread or lost. */
#include "tests/support/command.h"
#include "tests/support/test.h"

#define SQUARES "$SOURCE/docs/examples/squares.s"
#define SAXPY "$SOURCE/docs/examples/saxpy.ll"

TEST(a_table_serves_wherever_data_does)
{
    scratch_write("n.csv", "n\r\n0\r\n1\r\n4\r\n");
    scratch_write("k.s", "s_endpgm\n");
    Outcome run = shell("gcnsim run k.s --lanes 3 --buf 0=bf16@n.csv --set v5=i32@n.csv "
                        "--expect 0=u16:3:0,0x3f80,0x4080 --expect v5=u32@n.csv");
    EXPECT_STATUS(run, 0);
    run = shell("gcnsim run k.s --set v5=i32@n.csv --dump v5=n.csv");
    EXPECT_CONTAINS(run.err, "is an input");
    run = shell("gcnsim run k.s --buf 0=@n.csv");
    EXPECT_CONTAINS(run.err, "TYPE@FILE");
}

TEST_ROWS(a_file_of_another_type_gets_one_warning, 2)
{
    const char *command = row ? "interp" : "run";
    shell("gcnsim run " SQUARES " --buf 0=f64:64 --dump 0=wide.npy");
    scratch_write("ints.txt", "i32:64 1*64");
    scratch_write("floats.txt", "f32:64 0*64");
    Outcome run = shell("gcnsim %s " SAXPY " --buf x=@wide.npy --expect y=@ints.txt", command);
    const char *warning = strstr(run.err, "wide.npy holds f64, but the elements of 'x' are f32");
    ck_assert_ptr_nonnull(warning);
    EXPECT_LACKS(warning + 1, "wide.npy");
    EXPECT_CONTAINS(run.err, "ints.txt holds i32, but the elements of 'y' are f32");
    run = shell("gcnsim %s " SAXPY " --buf x=@floats.txt --expect y=@floats.txt", command);
    EXPECT_STATUS(run, 0);
    ck_assert_str_eq(run.err, "");
}

static const struct {
    const char *options, *message;
} refused[] = {
    {"--buf 0=@a.npz", "numpy.save"},
    {"--buf 0=f32@a.npz", "numpy.save"},
    {"--buf 0=@a.raw", "name it .bin"},
    {"--dump 0=out.npz", "name it .npy"},
    {"--dump 0=out --dump v1=./sub/../out", "--dump 0 and --dump v1 name the same file"},
    {"--dump 0=out --trace=link", "same file"},
    {"--profile out --timeline here/out", "same file"},
    {"--dump 0=old --dump v1=hard", "same file"},
    {"--dump 0=old >>old", "standard output"},
    {"--dump 0=none/out", "none/out: error: cannot write"},
    {"--dump 0=sub", "folder"},
    {"--trace=old/out", "cannot write"},
    {"--profile none/out", "cannot write"},
    {"--timeline none/out", "cannot write"},
};

TEST_ROWS(a_bad_file_is_refused_before_the_run, COUNT_OF(refused))
{
    scratch_write("trap.s", "s_trap 2\n");
    scratch_write("a.npz", "PK\3\4");
    scratch_write_bytes("a.raw", (float[]){1, 2}, 2 * sizeof(float));
    Outcome run = shell("mkdir sub; ln -s out link; ln -s . here; touch old; ln old hard; "
                        "gcnsim run trap.s %s",
                        refused[row].options);
    EXPECT_STATUS(run, 2);
    EXPECT_CONTAINS(run.err, refused[row].message);
}

TEST(outputs_may_share_a_stream)
{
    Outcome run = shell("gcnsim run " SQUARES " --lanes 2 --buf 0=u32:2 --dump 0=/dev/stdout "
                        "--dump s0=/dev/stdout --dump v1=/dev/null --trace=/dev/null >log");
    EXPECT_STATUS(run, 0);
    EXPECT_CONTAINS(scratch_read("log"), "u32:2\n0: 0 1\n# gcnsim dump");
    EXPECT_CONTAINS(scratch_read("log"), "2 work-items");
}

TEST(a_case_that_replaces_the_output_of_another_says_so)
{
    scratch_write("k.s", "s_endpgm\n");
    scratch_write("a.case", "k.s --buf 0=u32:1:5 --dump 0=out");
    scratch_write("b.case", "k.s --buf 0=u32:1:6 --dump 0=out");
    Outcome run = shell("gcnsim test . 2>&1");
    EXPECT_STATUS(run, 0);
    EXPECT_CONTAINS(run.out, "warning: --dump 0 replaces ");
    EXPECT_CONTAINS(scratch_read("out"), "0: 6");
}

TEST_ROWS(every_command_looks_at_its_output_first, 4)
{
    static const char *const commands[] = {"as", "dis", "opt", "compile"};
    scratch_write("bad", "nonsense\n");
    Outcome run = shell("gcnsim %s bad -o none/out", commands[row]);
    EXPECT_STATUS(run, 2);
    EXPECT_CONTAINS(run.err, "none/out: error: cannot write");
}

TEST_ROWS(a_folder_for_findings_is_checked_first_and_not_made, 2)
{
    const char *command = row ? "fuzz --count 1" : "diff " SAXPY;
    Outcome run = shell("touch file; gcnsim %s --save file/bugs", command);
    EXPECT_STATUS(run, 2);
    EXPECT_CONTAINS(run.err, "file/bugs: error: cannot write");
    run = shell("gcnsim %s --save new/bugs && test ! -e new", command);
    EXPECT_STATUS(run, 0);
}
