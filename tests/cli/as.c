#include "tests/isa/asm/assembled.h"
#include "tests/support/command.h"

TEST(every_bad_line_is_reported_and_the_good_ones_are_shown)
{
    scratch_write("k.s", "bogus\r\nv_mov_b32 v1, v2\r\ns_nop v0\r\nend: s_branch end");
    Outcome outcome = shell("gcnsim as k.s --show-encoding -o k.o; s=$?; ls; exit $s");
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(outcome.out,
                    "v_mov_b32_e32 v1, v2            ; encoding: [0x02,0x03,0x02,0x7e]");
    EXPECT_CONTAINS(outcome.out, "[A,A,0x82,0xbf]");
    EXPECT_LACKS(outcome.out, "k.o");
    EXPECT_CONTAINS(outcome.err, "k.s:1:1: error");
    EXPECT_CONTAINS(outcome.err, "k.s:3:7: error");
}

TEST(includes_are_found_beside_their_file_and_in_given_folders)
{
    Outcome outcome = shell("mkdir -p src lib; echo '.include \"a.inc\"' > src/k.s;"
                            "echo '.include \"b.inc\"' > src/a.inc; echo 's_nop 5' > lib/b.inc;"
                            "gcnsim as src/k.s -I lib --show-encoding");
    EXPECT_STATUS(outcome, 0);
    EXPECT_CONTAINS(outcome.out, "s_nop 5");
    EXPECT_STATUS(shell("gcnsim as src/k.s -I lib -o lib/b.inc"), 2);
}

TEST(a_kernel_still_runs_after_a_round_trip)
{
    scratch_write("k.s", sample_kernel());
    EXPECT_STATUS(
        shell("gcnsim as k.s -o k.o && gcnsim dis k.o -o again.s && gcnsim as again.s -o again.o &&"
              "gcnsim run again.o --buf out=i32:1 --expect out=i32:1:42"),
        0);
}

TEST(hex_gives_one_line_for_each_instruction)
{
    Outcome outcome =
        shell("printf '0x01,0x05,0x02,0x7e\\n[ff ff ff ff]\\n0x01\\n' | gcnsim dis - --hex");
    EXPECT_STATUS(outcome, 0);
    ck_assert_str_eq(outcome.out, "v_readfirstlane_b32 s1, v1\n<invalid>\n<invalid>\n");
    outcome = shell("echo 0x01,0x100 | gcnsim dis - --hex");
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(outcome.err, ":1:6: error: expected a byte");
}
