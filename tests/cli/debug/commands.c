#include "core/text.h"
#include "tests/cli/debug/script.h"

#include <stdio.h>

/* Two waves count to three in a call, swap their results through the LDS, and store them. */
static const char assembly[] = ".file 1 \"swap.cl\"\n"
                               "start:\n"
                               "  .loc 1 1\n"
                               "  s_load_dwordx2 s[0:1], s[0:1], 0\n" /* line 4 */
                               "  v_mov_b32 v1, v0\n"
                               "  s_mov_b32 s4, 0\n"
                               "loop:\n"
                               "  .loc 1 2\n"
                               "  s_call_b64 s[30:31], bump\n" /* 9 */
                               "  s_add_u32 s4, s4, 1\n"
                               "  s_cmp_lt_u32 s4, 3\n"
                               "  s_cbranch_scc1 loop\n"
                               "  .loc 1 3\n"
                               "  v_lshlrev_b32 v2, 2, v0\n" /* 14 */
                               "  ds_write_b32 v2, v1\n"
                               "  s_waitcnt lgkmcnt(0)\n"
                               "  s_barrier\n"
                               "  v_xor_b32 v3, 256, v2\n" /* 18 */
                               "  ds_read_b32 v1, v3\n"
                               "  s_waitcnt lgkmcnt(0)\n"
                               "  global_store_dword v2, v1, s[0:1]\n" /* 21 */
                               "  s_endpgm\n"
                               "bump:\n"
                               "  v_add_u32 v1, 10, v1\n" /* 24 */
                               "  s_setpc_b64 s[30:31]\n";

static const char ir[] = "@tile = addrspace(3) global [64 x i32] poison\n"
                         "define i32 @twice(i32 %x) {\n"
                         "  %r = shl i32 %x, 1\n"
                         "  ret i32 %r\n"
                         "}\n"
                         "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {\n"
                         "entry:\n"
                         "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n" /* line 8 */
                         "  br label %loop\n"
                         "loop:\n"
                         "  %i = phi i32 [0, %entry], [%next, %loop]\n"
                         "  %t = call i32 @twice(i32 %id)\n" /* 12 */
                         "  %next = add i32 %i, 1\n"
                         "  %more = icmp ult i32 %next, %n\n"
                         "  br i1 %more, label %loop, label %done\n"
                         "done:\n"
                         "  %pair = insertelement <2 x i32> poison, i32 %n, i32 0\n"
                         "  %l = getelementptr i32, ptr addrspace(3) @tile, i32 %id\n"
                         "  store i32 %t, ptr addrspace(3) %l\n"
                         "  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id\n"
                         "  store i32 %t, ptr addrspace(1) %p\n" /* 21 */
                         "  ret void\n"
                         "}\n";

#define SWAP "swap.s --lanes 128 --buf out=u32:128"
#define PRODUCT "product.s --mcpu gfx942 --buf a=u32:4:7"
#define LOWERED "k.ll --arg n=3 --buf out=i32:64"
#define INTERPRETED LOWERED " --interp"

/* Commands, and the pieces of the output in order, are separated by ';'. */
static const struct {
    const char *launch, *commands, *output;
    int status;
} scripts[] = {
    {SWAP, "break loop;run;continue;print s4", "Breakpoint 1, wave 0 in loop at swap.s:9;s4 = 1",
     0},
    {PRODUCT, "b 9;r;info registers;print a1[2];print a[0:1][0];print a[1]",
     "a3   = ;a1[2] = 1090519040;a[1] = 7", 0},
    {PRODUCT, "watch a1[2];c;why a1[2];set a1[2] = 5;p a1[2];rs;p a1[2]",
     "Old value = 0;v_mfma_f32_16x16x4_f32;a1[2] = 5;a1[2] = 0", 0},
    {PRODUCT, "b 6;r;print/m v1;print/m b",
     "v1 = 16x4 f32, A of v_mfma_f32_16x16x4_f32 at 0x;[0] [1] [2] [3]\n;[15]  15  15  15  15\n;"
     "b = 4x16 f32, B of",
     0},
    {PRODUCT, "b 7;r;display/m a[0:3];c", "16x16 f32, D of;[2]    0    8   16   24;ended", 0},
    {PRODUCT, "b 12;r;print/m A",
     "16x32 f16, A of v_smfmac;[15]    .    1    .   -2    0    .    .    .", 0},
    {PRODUCT, "print/m a[0:1]", "", 2},
    {INTERPRETED, "print/m A", "", 2},
    {SWAP, "b start;r", "Breakpoint 1, wave 0;=> 0x0000 swap.s:4", 0},
    {SWAP, "break 13;break swap.cl:3;break *0xc;c",
     "swap.s:14;swap.s:14;Breakpoint 3, wave 0;s_mov_b32", 0},
    {SWAP, "break 24 if v1 == 127;run;print $wave;print s4", "$wave = 1;s4 = 0", 0},
    {SWAP, "tbreak bump;run;continue", "Temporary breakpoint 1, wave 0;ended after 60 instructions",
     0},
    {SWAP, "b 9;b 21;disable 1;r;enable;delete 2;info breakpoints",
     "Breakpoint 2, wave;1   Breakpoint in loop", 0},
    {SWAP, "b 9;b 14;b 21;b 24;delete 1-2;disable breakpoints 4;r", "Breakpoint 3, wave", 0},
    {SWAP, "b 9;b bump;clear loop;cond 2 s4 == 2;r;p s4;cond 2;rc;p s4",
     "Breakpoint 2, wave 0;s4 = 2;s4 = 1", 0},
    {SWAP, "watch s4;c;c", "Old value = 0;New value = 1;s_add_u32 s4;New value = 2", 0},
    {SWAP, "watch v1[5] if v1[5] > 20;c", "Old value = 15;New value = 25", 0},
    {SWAP, "watch out[3];watch lds[70];c;c",
     "wave 1: lds[70];New value = 100;out[3];New value = 97", 0},
    {SWAP, "watch out;c;c", "wave 0: out;global_store_dword;wave 1: out", 0},
    {SWAP, "step 2;step", "s[0:1] = 0x;<out+0x0>;v1 = [0..63] 0, 1 .. 63;=> 0x0010", 0},
    {SWAP, "b 9;r;next;print v1[0]", "=> 0x0014;v1[0] = 10", 0},
    {SWAP, "b 15;r;s", "lds+0x0 .. lds+0xfc = [0..63] 30, 31 .. 93", 0},
    {SWAP, "b 12;r;d;until;p s4", "=> 0x0020;s4 = 3", 0},
    {SWAP, "b 10;r;reverse-next;p v1[0]", "s_call_b64;v1[0] = 0", 0},
    {INTERPRETED, "b 15;r;d;until;p %next[0]", "k.ll:17;= 3", 0},
    {"k.ll --interp --kernel twice --arg x=21", "bt;finish", "#0  in twice at k.ll:3\n;returned 42",
     0},
    {SWAP, "step-line;sl", "swap.cl:2\tsecond;swap.cl:3\tthird", 0},
    {SWAP, "b bump;r;backtrace;up;down;d;finish",
     "#0  in bump;#1  in loop at swap.s:9;#1;#0;=> 0x0014", 0},
    {SWAP, "finish;info waves",
     "Wave 0 ended;* 0      (0,0,0)      ended;1      (0,0,0)      ready", 0},
    {SWAP, "b 17;r;d;s;info waves;s;wave 1;p v0[0]",
     "barrier;v3 = [0..63] 256;Now in wave 1;v0[0] = 64", 0},
    {SWAP, "b 14;r;reverse-step 5;print v1[1];rs;print s4", "=> 0x0054;v1[1] = 21;=> 0x0010;s4 = 2",
     0},
    {SWAP, "run;reverse-step 2;print out[64]", "global_store_dword;out[64] = 0", 0},
    {SWAP, "run;b bump;reverse-continue;p $wave;p s4;d;rc", "$wave = 1;s4 = 2;Back at the start",
     0},
    {SWAP, "run;watch out[0];rc;print out[0]", "New value = 94;=> 0x0048;out[0] = 0", 0},
    {SWAP, "run;why out[5];goto;why v1[5];why lds[69]",
     "lane 5 of wave 0;v1[5] = 99;ds_read_b32;v3[5] = 276;lds+0x114 = 99;lane 5 of wave "
     "1;ds_write_b32",
     0},
    {SWAP, "run;why out+8;why v9", "*(out+8) = 96;No instruction has written it", 0},
    {SWAP, "b 21;r;set v1[3] = 11;why v1[3];d;c;print out[3];run;print out[3]",
     "with 'set';out[3] = 11;out[3] = 97", 0},
    {SWAP, "s 2;set v1 = $lane * 2;set s4 = -1;set out[1] = 7;rs;s;p v1;p s4 == -1;x/2u out",
     "v1 = [0..63] 0, 2 .. 126;s4 == -1 = 1;out+0x0:\t0\t7", 0},
    {SWAP, "set v5[1] = 1.5;print/f v5[1];p/x v5[1];p v5[1] * 2.0;set s9 = -2;p/d s9;p/u s9;p/t 5",
     "= 1.5;= 0x3fc00000;= 3;= -2;= 4294967294;= 101", 0},
    {SWAP, "s 2;print/u v1[7]+1;set exec = 0xff;print v1;print exec[8]",
     "= 8;[0..7] 0, 1 .. 7;(inactive);exec[8] = 0", 0},
    {SWAP, "run;print s[0:1] - out;wave 0;print v1[0];print out",
     "= 0;v1[0] = 94;[0..63] 94, 95 .. 157", 0},
    {SWAP, "run;x/4x out;x;x/2db lds+4;x/2i loop",
     "0x0000005e;out+0x10:\t0x00000062;lds+0x4:\t31\t0;s_call_b64;s_add_u32", 0},
    {SWAP, "display/x v1[1];s 2;undisplay 1;info display",
     "1: v1[1] = 0x0;1: v1[1] = 0x1;No displays", 0},
    {SWAP, "list;list;list 21,21;list swap.cl:2", "=> 4 ;11 ;global_store_dword;second", 0},
    {SWAP, "s;disassemble", "start:;=> 0x0008;loop:;s_cbranch_scc1 loop;bump:", 0},
    {SWAP, "info registers;i r s2;info buffers;info args",
     "exec = 0xffffffffffffffff;v3   = ;s2   = 0;buffer of 128 u32;<out+0x0>", 0},
    {SWAP, "help;help rs;help expressions;echo done\\n;quit;bogus",
     "reverse-continue;Undo N;$lane;done", 0},
    {SWAP " --expect out=u32:128:94", "run",
     "mismatch: out[1]: expected 94, actual 95;'why out[1]'", 1},
    {SWAP " --grid 256 --group 128 --buf out=u32:256", "b 21 if $group == 1;run;rc;info waves",
     "wave 2 (0 of workgroup (1,0,0));start of the launch", 0},

    {"swap.s --lanes 128 --buf out=u32:100", "run;print v2[36];why v2[36];bt",
     "[address];=> 0x0048;= 400;v_lshlrev;swap.s:21", 3},
    {"swap.s --lanes 128 --buf out=u32:100", "run;set exec = 1;continue", "[address];ended after",
     0},
    {"hasty.s --check=waitcnt", "run;print v1[0];continue",
     "[waitcnt];=> 0x0008;v1[0] = 0;ended after 2", 1},
    {"private.s", "run;print scratch[1];lane 3;x/1d scratch+4;why scratch[1][2]",
     "[0..63] 0, 1 .. 63;scratch+0x4:\t3;lane 2 of", 0},
    {"swap.o --buf 0=u32:64", "break 3;run;list", "at swap.cl:3;=> 3    third", 0},
    {"swap.case --seed 1 --seed 2 --seed 3 --seed 4 --seed 5 --seed 6", "break 21;run",
     "Breakpoint 1, wave 0", 0},

    {LOWERED, "break 21;run;list;continue;print out[4]", "k.ll:21\tstore i32 %t;=> 21;out[4] = 8",
     0},
    {INTERPRETED, "step 2;next;print %t[4] + n", "%id = [0..63] 0, 1 .. 63;=> k.ll:13;= 11", 0},
    {INTERPRETED, "b twice;r;bt;up;p %i;down;d;finish",
     "#1  in k at k.ll:12;%i = [0..63] 0;=> k.ll:13", 0},
    {INTERPRETED, "b loop if %i == 2;r;why %i[1];d;watch %more;c",
     "br i1 %more;%next[1] = 2;New value = [0..63] 0", 0},
    {INTERPRETED, "b 21;r;p %pair;p *%l;x/2d %l;info locals",
     "[0..63] <3, poison>;0, 2 .. 126;:\t0\t2;%next = ", 0},
    {INTERPRETED, "watch @tile[5];c;p @tile;x/2d tile+8;why @tile[3]",
     "New value = 10;[0..63] 0, 2 .. 126;:\t4\t6;lane 3 of wave 0;store i32 %t", 0},
    {INTERPRETED, "run;why out[7];rs 2;print out[7]",
     "store i32 %t;%t[7] = 14;=> k.ll:21;out[7] = 0", 0},
    {INTERPRETED " --buf out=i32:8", "run;print %p[8]", "[address];=> k.ll:21;%p[8] = 0x", 3},
};

static Outcome run_script(const char *launch, const char *commands)
{
    scratch_write("swap.s", assembly);
    scratch_write("swap.cl", "first\nsecond\nthird\n");
    scratch_write("swap.case", SWAP "\n");
    scratch_write("k.ll", ir);
    scratch_write("hasty.s", "ds_read_b32 v1, v2\nv_mov_b32 v2, v1");
    scratch_write("private.s", fixture_text("tests/cli/debug/private.s"));
    scratch_write("product.s", fixture_text("tests/cli/debug/product.s"));
    return debug_script(starts_with(launch, "swap.o") ? "gcnsim as swap.s -o swap.o;" : "", launch,
                        commands);
}

TEST_ROWS(a_script_gives_this_output, COUNT_OF(scripts))
{
    Outcome outcome = run_script(scripts[row].launch, scripts[row].commands);
    EXPECT_STATUS(outcome, scripts[row].status);
    expect_pieces(scripts[row].commands, outcome.out, scripts[row].output);
}

static const struct {
    const char *commands, *message;
} slips[] = {
    {"step;stpe", "lines:2: error: unknown command 'stpe'; did you mean 'step'?"},
    {"print/m v1", "no matrix instruction of this function has the operand 'v1'"},
    {"rev", "could be any of reverse-step, reverse-next"},
    {"break lop", "did you mean 'loop'?"},
    {"break 99", "no code is known at or after line 99"},
    {"break *2", "no instruction starts at 0x2"},
    {"break 9 if s4 ==", "expected a value at the end"},
    {"print v1[64]", "there is no lane 64"},
    {"print 1 / 0", "division by zero"},
    {"print out[128]", "past the end of buffer out"},
    {"set s0 = v0", "the value differs by lane"},
    {"set s0 = 1 << 32", "does not fit in 32 bits"},
    {"set *start = 0", "read-only"},
    {"wave 2", "the launch has 2 waves"},
    {"delete 4", "no breakpoint or watchpoint has the number '4'"},
    {"break 9;delete 1x", "no breakpoint or watchpoint has the number '1x'"},
    {"break 9;clear 21", "no breakpoint is there"},
    {"run;step", "the kernel has ended"},
    {"source lines", "scripts nest more than 16 deep"},
};

TEST_ROWS(a_slip_is_explained_and_ends_the_script, COUNT_OF(slips))
{
    char commands[100];
    snprintf(commands, sizeof commands, "%s;echo reached", slips[row].commands);
    Outcome outcome = run_script(SWAP, commands);
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(outcome.err, slips[row].message);
    EXPECT_LACKS(outcome.out, "reached");
}

TEST(at_the_prompt_an_empty_line_repeats_and_an_error_ends_nothing)
{
    scratch_write("swap.s", assembly);
    Outcome outcome = shell("printf 'bogus\\r\\nstep\\n\\n\\nprint $step' | gcnsim debug " SWAP
                            " -ex 'echo first'");
    EXPECT_STATUS(outcome, 2);
    ck_assert(starts_with(outcome.out, "first\n"));
    EXPECT_CONTAINS(outcome.out, "$step = 3");
}

TEST(with_timing_each_stop_shows_its_cycle)
{
    scratch_write(
        "k.s",
        "v_add_f32 v1, v0, v0\nv_rcp_f32 v1, v1\nv_add_f32 v1, v1, v1\nv_add_f32 v1, v1, v1\n");
    Outcome outcome = shell("gcnsim debug k.s --device r9-nano --mcpu fiji --batch -ex step -ex "
                            "step -ex step -ex reverse-step | "
                            "awk '/cycle/ { if (seen++) print $2 - last; last = $2 }'");
    ck_assert_str_eq(outcome.out, "16\n4\n-4\n");
}
