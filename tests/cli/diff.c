#include "tests/support/command.h"
#include "tests/support/fixture.h"

static const char add_kernel[] =
    "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {\n"
    "  %r = add i32 %a, %b\n  store i32 %r, ptr addrspace(1) %out\n  ret void\n}\n";

static Outcome verdicts(const char *arguments)
{
    return shell(
        "gcnsim diff --json --trials 8 %s > lines; status=$?\n"
        "sed 's/.*\"function\": \"\\([^\"]*\\)\".*\"verdict\": \"\\([a-z]*\\)\".*/\\1=\\2/' "
        "lines | xargs; exit $status",
        arguments);
}

/* A compiler that does `misdeed` when it is given @two. */
static void write_compiler(const char *misdeed)
{
    scratch_write("f.ll", fixture_text("tests/cli/diff_three_functions.ll"));
    shell("cat > cc.sh <<'END'\nif grep -q 22222 \"$3\"; then %s; fi\n"
          "exec gcnsim compile \"$2\" \"$3\" -o \"$5\"\nEND",
          misdeed);
}

TEST(every_definition_gets_its_own_verdict)
{
    scratch_write("f.ll", fixture_text("tests/cli/diff_verdicts.ll"));
    Outcome outcome = verdicts("f.ll --max-steps 1000");
    ck_assert_str_eq(outcome.out, "fine=match nothing=vacuous broken=unsupported by_zero=undefined "
                                  "endless=undefined calls=match\n");
    EXPECT_STATUS(outcome, 0);
    EXPECT_STATUS(verdicts("f.ll --max-steps 1000 --strict"), 2);
    EXPECT_STATUS(verdicts("f.ll --kernel nothing"), 2);
}

TEST_ROWS(a_failing_compiler_costs_one_function, 4)
{
    static const char *const cases[][2] = {
        {"echo 'error: in function two: no' >&2; exit 1", "exited with 1: error: in function two"},
        {"kill -ABRT $$", "crashed"},
        {"exit 0", "wrote no output"},
        {"sleep 30", "timed out after 1 second"},
    };
    write_compiler(cases[row][0]);
    Outcome outcome = verdicts("f.ll --against 'sh cc.sh' --time-limit 1");
    ck_assert_str_eq(outcome.out, "one=match two=error three=match\n");
    EXPECT_CONTAINS(scratch_read("lines"), cases[row][1]);
}

TEST(a_missing_compiler_cannot_pass)
{
    scratch_write("f.ll", fixture_text("tests/cli/diff_three_functions.ll"));
    Outcome outcome = verdicts("f.ll --against 'no-such-compiler; touch ran'");
    ck_assert_str_eq(outcome.out, "one=error two=error three=error\n");
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(scratch_read("lines"), "cannot run 'no-such-compiler;'");
    EXPECT_STATUS(shell("test -e ran"), 1);
}

TEST(shards_part_the_functions_of_all_files)
{
    scratch_write("f.ll", fixture_text("tests/cli/diff_three_functions.ll"));
    scratch_write("k.ll", add_kernel);
    ck_assert_str_eq(verdicts("f.ll k.ll --shard 1/2").out, "one=match three=match\n");
    ck_assert_str_eq(verdicts("f.ll k.ll --shard 2/2").out, "two=match k=match\n");
}

TEST(a_mismatch_shows_the_smallest_input_and_the_instruction)
{
    scratch_write("k.ll", add_kernel);
    shell("sed 's/add i32/or i32/' k.ll | gcnsim compile - -o k.s");
    Outcome outcome = shell("gcnsim diff k.ll --against k.s");
    EXPECT_STATUS(outcome, 1);
    EXPECT_CONTAINS(outcome.out, "out[0] is 1, but should be 2");
    EXPECT_CONTAINS(outcome.out, "1 lane\n");
    EXPECT_CONTAINS(outcome.out, "a = 1\n");
    EXPECT_CONTAINS(outcome.out, "s_or_b32");
    EXPECT_CONTAINS(outcome.out, "k.ll:3");
}

TEST(pinned_inputs_are_obeyed)
{
    scratch_write("k.ll", add_kernel);
    shell("sed 's/add i32/or i32/' k.ll > or.ll");
    EXPECT_STATUS(shell("gcnsim diff k.ll --against or.ll --arg b=0"), 0);
    Outcome outcome = shell("gcnsim diff k.ll --against or.ll --arg a=6 --arg 2=3 --lanes 5");
    EXPECT_CONTAINS(outcome.out, "out[0] is 7, but should be 9");
    EXPECT_CONTAINS(outcome.out, "5 lanes");
}

TEST(a_missing_wait_is_a_mismatch)
{
    scratch_write("k.ll", add_kernel);
    shell("gcnsim compile k.ll | grep -v s_waitcnt > k.s");
    Outcome outcome = shell("gcnsim diff k.ll --against k.s --json");
    EXPECT_STATUS(outcome, 1);
    EXPECT_CONTAINS(outcome.out, "\"kind\": \"waitcnt\"");
}

TEST(a_store_that_the_ir_lacks_is_a_mismatch)
{
    scratch_write("k.ll", add_kernel);
    shell("sed 's/store i32 %%r/%%w = zext i32 %%r to i64\\nstore i64 %%w/' k.ll |"
          "gcnsim compile - -o k.s");
    Outcome outcome = shell("gcnsim diff k.ll --against k.s");
    EXPECT_STATUS(outcome, 1);
    EXPECT_CONTAINS(outcome.out, "never writes there");
}

TEST(other_ir_may_be_more_defined_but_not_less)
{
    scratch_write("plain.ll", add_kernel);
    shell("sed 's/add i32/add nsw i32/' plain.ll > nsw.ll");
    EXPECT_STATUS(shell("gcnsim diff nsw.ll --against plain.ll"), 0);
    EXPECT_STATUS(shell("gcnsim diff plain.ll --against nsw.ll"), 1);
}

TEST_ROWS(bad_usage_is_named, 8)
{
    static const char *const cases[][2] = {
        {"", "at least one file"},
        {"k.ll --shard 3/2", "--shard takes I/N"},
        {"k.ll --kernel other", "no function named 'other'"},
        {"k.ll --arg c=1", "an argument 'c'"},
        {"k.ll --against missing.s", "cannot read 'missing.s'"},
        {"k.ll --against 'llc -mcpu=tonga' --mcpu gfx900", "the command has -mcpu=tonga"},
        {"bad.ll", "bad.ll:2:"},
        {"k.ll absent.ll", "absent.ll"},
    };
    scratch_write("k.ll", add_kernel);
    scratch_write("bad.ll", "define i32 @f() {\n  ret i32 %x\n}\n");
    Outcome outcome = shell("gcnsim diff %s", cases[row][0]);
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(outcome.err, cases[row][1]);
}

TEST(a_carry_lost_from_an_address_is_caught_and_replays)
{
    scratch_write("k.ll", "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n"
                          "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
                          "  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id\n"
                          "  store i32 %id, ptr addrspace(1) %at\n  ret void\n}\n");
    EXPECT_STATUS(shell("gcnsim compile k.ll --mcpu fiji -o right.s && gcnsim diff k.ll --mcpu "
                        "fiji --against right.s"),
                  0);
    Outcome outcome = shell("sed 's/v_addc_u32/s_mov_b64 vcc, 0\\n&/' right.s > wrong.s\n"
                            "gcnsim diff k.ll --mcpu fiji --against wrong.s --save found");
    EXPECT_STATUS(outcome, 1);
    EXPECT_CONTAINS(outcome.out, "cross a multiple of 4 GiB");
    EXPECT_STATUS(shell("gcnsim test found"), 3);
    EXPECT_STATUS(shell("gcnsim run @$(echo found/*/*.case) right.s"), 0);
}
