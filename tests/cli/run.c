#include "tests/support/command.h"
#include "tests/support/fixture.h"

#define SQUARES "$SOURCE/docs/examples/squares.s"
#define SAXPY "$SOURCE/docs/examples/saxpy"

TEST(a_bare_listing_runs_with_no_option_and_shows_what_it_wrote)
{
    Outcome run = shell("gcnsim run " SQUARES " --lanes 17");
    EXPECT_STATUS(run, 0);
    EXPECT_CONTAINS(run.out, "arg0: 17 elements written");
    EXPECT_CONTAINS(run.out, "[16] 256");
    EXPECT_CONTAINS(run.out, "v2      [0..16] 0, 4 .. 64");
    EXPECT_CONTAINS(run.out, "defaults: ");
}

TEST(a_grid_shows_what_changed_and_which_defaults_it_took)
{
    Outcome run = shell("gcnsim run " SAXPY ".ll --grid 128 --buf x=f32:128:iota");
    EXPECT_STATUS(run, 0);
    EXPECT_CONTAINS(run.out, "a = 2, n = 64");
    EXPECT_CONTAINS(run.out, "y: 63 elements changed");
    EXPECT_CONTAINS(run.out, "[1..63] 2, 4 .. 126");
}

TEST(a_wrong_dump_names_the_index_both_values_and_the_writer)
{
    Outcome run =
        shell("gcnsim run " SQUARES " --lanes 4 --buf 0=u32:5 --expect 0=u32:5:0,1,4,10,0");
    EXPECT_STATUS(run, 1);
    EXPECT_CONTAINS(run.out, "arg0[3]: expected 10, actual 9");
    EXPECT_CONTAINS(run.out, "squares.s:6:5 by lane 3");
    EXPECT_CONTAINS(run.out, "global_store_dword");
    run = shell("gcnsim run " SQUARES " --lanes 4 --buf 0=u32:5 --expect 0=u32:5:0,1,4,9,16");
    EXPECT_CONTAINS(run.out, "no instruction wrote it");
    run = shell("gcnsim run " SQUARES " --lanes 4 --expect v2=u32:4:0,4,8,13");
    EXPECT_CONTAINS(run.out, "squares.s:4:5 by lane 3");
}

TEST_ROWS(both_engines_blame_the_store_in_the_ir, 2)
{
    Outcome run =
        shell("gcnsim %s @" SAXPY ".case --arg a=3 --buf x=f32:1000:0,0,0,1 --expect y=f32:1000:1",
              row ? "interp" : "run");
    EXPECT_STATUS(run, 1);
    EXPECT_CONTAINS(run.out, "y[3]: expected 1 (0x3f800000), actual 4");
    EXPECT_CONTAINS(run.out, "saxpy.ll:17:3 by lane 3");
    EXPECT_CONTAINS(run.out, "250 of 1000 elements differ");
}

TEST(a_stray_address_names_the_line_the_lane_and_the_buffer)
{
    Outcome run = shell("gcnsim run " SQUARES " --buf out=u32:20 --dump out=out.npy; echo $?; ls");
    ck_assert_str_eq(strchr(strchr(run.out, '\n') + 1, '\n') + 1, "3\n");
    EXPECT_CONTAINS(run.err, "squares.s:6:5: error:");
    EXPECT_CONTAINS(run.err, "lane 20");
    EXPECT_CONTAINS(run.err, "buffer out (80 bytes");
}

TEST(json_is_one_object_and_nothing_else)
{
    Outcome run =
        shell("gcnsim run " SQUARES " -mcpu=gfx906 --json --trace --dump v1 --expect s2=u32:1:1");
    EXPECT_STATUS(run, 1);
    EXPECT_CONTAINS(run.out, "\"mcpu\": \"gfx906\", \"wave_size\": 64, \"status\": \"mismatch\", "
                             "\"waves\": 1, \"instructions\": 6,");
    ck_assert(run.out[0] == '{' && strchr(run.out, '\n')[1] == '\0');
    EXPECT_CONTAINS(run.err, "v_mul_u32_u24");
}

TEST(arguments_of_a_listing_lie_in_the_order_given)
{
    scratch_write("k.s", "s_load_dwordx8 s[8:15], s[0:1], 0\ns_waitcnt lgkmcnt(0)\n");
    Outcome run = shell("gcnsim run k.s --arg a=u8:7 --arg b=u16:1 --arg c=-2 --arg d=u32:9 --arg "
                        "e=0x500000006 --arg f=1.5 --arg c=-3 "
                        "--expect 's[8:11]=u32:4:0x10007,0xfffffffd,9,0' --expect "
                        "'s[12:13]=u64:1:0x500000006' --expect s14=f32:1:1.5");
    EXPECT_STATUS(run, 0);
}

TEST(registers_can_be_set)
{
    scratch_write("k.s", "global_store_dword v3, v4, s[6:7]\n");
    Outcome run = shell("gcnsim run - <k.s --lanes 3 --buf t=i32:3 --set 's[6:7]=&t' --set "
                        "v3=u32:3:8,4,0 --set v4=lane --set s9=-1 "
                        "--expect t=i32:3:2,1,0 --expect 's[9:9]=i32:1:-1' --expect s10=u32:1:0");
    EXPECT_STATUS(run, 0);
}

TEST(the_interpreter_and_the_simulator_draw_the_same_random_data)
{
    const char *launch = SAXPY ".ll --buf y=f32:64:random --buf x=f32:64:random";
    EXPECT_STATUS(
        shell("gcnsim interp %s --dump y=y.txt && gcnsim run %s --expect y=@y.txt", launch, launch),
        0);
    EXPECT_STATUS(shell("gcnsim run %s --seed 2 --expect y=@y.txt", launch), 1);
}

TEST(results_are_the_same_on_every_host_path_and_thread_count)
{
    scratch_write("k.s", fixture_text("tests/cli/run_mixed_arithmetic.s"));
    /* With enough waves for the code to be compiled. */
    scratch_write("k.case", "k.s --grid 65536 --buf 0=u32:262144:random");
    EXPECT_STATUS(shell("gcnsim run @k.case --threads 1 --host baseline --dump 0=first.npy"), 0);
    EXPECT_STATUS(shell("gcnsim run @k.case --expect 0=u32:262144:random"), 1);
    for (int threads = 1; threads <= 7; threads += 3)
        EXPECT_STATUS(shell("gcnsim run @k.case --threads %d --expect 0=@first.npy", threads), 0);
}

static const char *const refusals[][2] = {
    {"--lanes 0", "--lanes takes a whole number from 1 to 1024"},
    {"--lane-s 3", "did you mean '--lanes'"},
    {"--grid", "--grid needs a value"},
    {"--grid 65536,65536,2", "over the limit"},
    {"--group 128", "at most 64 work-items"},
    {"--mcpu gfx1999", "gfx1999"},
    {"--kernel other", "it has: saxpy"},
    {"--arg m=1", "its arguments are 0 (y), 1 (x), 2 (a), 3 (n)"},
    {"--arg n=u64:1", "takes 4 bytes"},
    {"--arg n=1.5", "not a value"},
    {"--buf n=u32:4", "use --arg"},
    {"--dump z", "the buffers are 0 (y), 1 (x)"},
    {"--buf y=f32:64 --expect y=f32:63", "gives 63 elements"},
    {"--buf y=f32:64 --expect y=@open.txt", "could not fail"},
    {"--buf y=@open.txt --dump y=./open.txt", "will not be overwritten"},
    {"--dump y=/dev/full", "No space left"},
    {"--dump y=missing/y.npy", "cannot write"},
    {">/dev/full", "standard output"},
};

TEST_ROWS(bad_usage_exits_2_and_names_the_cause, COUNT_OF(refusals))
{
    scratch_write("open.txt", "f32:64 ?*64");
    Outcome run = shell("gcnsim run " SAXPY ".ll %s", refusals[row][0]);
    EXPECT_STATUS(run, 2);
    EXPECT_CONTAINS(run.err, refusals[row][1]);
}

TEST(an_output_that_cannot_be_finished_leaves_the_old_file)
{
    scratch_write("out.bin", "old");
    Outcome run = shell("ulimit -f 8; gcnsim run " SQUARES
                        " --buf 0=u32:100000 --dump 0=out.bin; echo $? $(ls -A) $(cat out.bin)");
    ck_assert_str_eq(run.out, "2 out.bin old\n");
}

TEST(files_of_other_kinds_are_named_as_such)
{
    scratch_write_bytes("k.bc", "BC\xc0\xde\x35\x14\0\0", 8);
    EXPECT_CONTAINS(shell("gcnsim run k.bc --clang none").err, "bitcode needs llvm-dis");
    EXPECT_CONTAINS(shell("gcnsim diff k.bc --clang none").err, "bitcode needs llvm-dis");
    EXPECT_CONTAINS(shell("gcnsim as " SQUARES " -o k.o && gcnsim opt k.o").err,
                    "is a code object");
    EXPECT_CONTAINS(shell("gcnsim run " SAXPY ".case").err, "is a case file");
}

TEST(every_command_has_help_with_examples)
{
    Outcome run = shell("for c in run interp debug test diff fuzz compile opt as dis; do "
                        "gcnsim --help | grep -q \"^  $c \" && gcnsim $c --help | grep -A99 "
                        "^Examples: | grep -q \"gcnsim $c \" || echo $c; done");
    ck_assert_str_eq(run.out, "");
    EXPECT_CONTAINS(shell("gcnsim rnu").err, "did you mean 'run'");
}
