/* What each pass makes of a small function. */
#include "frontend/opt/opt.h"
#include "tests/frontend/ir/sample.h"
#include "tests/support/command.h"

#define UBFE "call i32 @llvm.amdgcn.ubfe.i32"
#define REDUCE "%r = call i32 @llvm.amdgcn.wave.reduce."
#define RETURN "\nret i32 %r"

static const struct {
    const char *pass, *body, *wanted, *unwanted;
} rows[] = {
    {"instsimplify", REDUCE "umin.i32(i32 123, i32 0)" RETURN, "ret i32 123", "call"},
    {"instsimplify", REDUCE "add.i32(i32 poison, i32 0)" RETURN, "ret i32 poison", "call"},
    {"instsimplify", REDUCE "add.i32(i32 123, i32 0)" RETURN, "ret i32 %r", "ret i32 123"},
    {"instsimplify", REDUCE "xor.i32(i32 123, i32 0)" RETURN, "ret i32 %r", "ret i32 123"},
    {"instsimplify", "%r = " UBFE "(i32 %x, i32 %y, i32 32)" RETURN, "ret i32 0", "call"},
    {"instsimplify", "%r = " UBFE "(i32 4660, i32 36, i32 8)" RETURN, "ret i32 35", "call"},
    {"instsimplify", "%r = " UBFE "(i32 %x, i32 24, i32 16)" RETURN, "lshr i32 %x, 24", "call"},
    {"instsimplify", "%s = lshr i32 %x, 3\n%r = " UBFE "(i32 %s, i32 2, i32 8)" RETURN,
     "(i32 %x, i32 5, i32 8)", "lshr"},
    {"instsimplify", "%e = " UBFE "(i32 %x, i32 2, i32 8)\n%r = and i32 %e, 15" RETURN,
     "(i32 %x, i32 2, i32 4)", "and"},
    {"instsimplify", "%d = fmul float 0x36A0000000000000, 2.0\n%r = bitcast float %d to i32" RETURN,
     "fmul", "ret i32 2"},
    {"instcombine", "%a = sub i32 %x, 2\n%b = add i32 5, %a\n%r = mul i32 %b, 8" RETURN,
     "add i32 %x, 3", "mul"},
    {"amdgpu-codegenprepare",
     "%n = trunc i32 %u to i3\n%m = mul i3 %n, %n\n%r = zext i3 %m to i32" RETURN, "mul nuw i32",
     "mul i3"},
    {"amdgpu-codegenprepare",
     "%n = trunc i32 %x to i16\n%m = mul i16 %n, %n\n%r = zext i16 %m to i32" RETURN, "mul i16",
     "mul nuw"},
    {"amdgpu-codegenprepare",
     "%n = trunc i32 %u to i8\n%c = icmp slt i8 %n, -3\n%m = select i1 %c, i8 %n, i8 -1\n"
     "%r = zext i8 %m to i32" RETURN,
     "sext i8 %n to i32", "icmp slt i8"},
    {"cse", "%a = add nsw i32 %x, %y\n%b = add i32 %y, %x\n%r = mul i32 %a, %b" RETURN,
     "mul i32 %a, %a", "nsw"},
    {"cse",
     "store i32 %x, ptr addrspace(1) %p\nstore i32 0, ptr addrspace(3) null\n"
     "%r = load i32, ptr addrspace(1) %p" RETURN,
     "ret i32 %x", "load"},
    {"cse",
     "store i32 %x, ptr addrspace(1) %p\ncall void @llvm.amdgcn.s.barrier()\n"
     "%r = load i32, ptr addrspace(1) %p" RETURN,
     "load", "ret i32 %x"},
    {"merge-stores",
     "%q = getelementptr i8, ptr addrspace(1) %p, i64 1\nstore i8 2, ptr addrspace(1) %q\n"
     "store i8 1, ptr addrspace(1) %p, align 2\nret i32 0",
     "store i16 513, ptr addrspace(1) %p, align 2", "store i8"},
    {"merge-stores",
     "%q = getelementptr i8, ptr addrspace(1) %p, i64 1\nstore i8 2, ptr addrspace(1) %q\n"
     "%r = load i32, ptr addrspace(1) %p\nstore i8 1, ptr addrspace(1) %p" RETURN,
     "store i8 2", "store i16"},
    {"sroa",
     "%a = alloca [2 x i32], addrspace(5)\n"
     "%b = getelementptr i32, ptr addrspace(5) %a, i32 1\n"
     "store i32 %y, ptr addrspace(5) %b\nstore i32 %x, ptr addrspace(5) %a\n"
     "%r = load i32, ptr addrspace(5) %b" RETURN,
     "ret i32 %y", "alloca"},
    {"simplifycfg",
     "%c = icmp eq i32 %x, 0\nbr i1 %c, label %a, label %b\n"
     "a: %s = add i32 %y, 1\nbr label %b\nb: %r = phi i32 [%s, %a], [%x, %entry]" RETURN,
     "select i1 %c, i32 %s, i32 %x", "br "},
    {"simplifycfg",
     "%c = icmp eq i32 %x, 0\nbr i1 %c, label %b, label %a\n"
     "a: %s = udiv i32 %y, %x\nbr label %b\nb: %r = phi i32 [%s, %a], [0, %entry]" RETURN,
     "phi", "select"},
    {"licm",
     "br label %l\nl: %i = phi i32 [0, %entry], [%r, %l]\n%m = mul i32 %x, %y\n"
     "%r = add i32 %i, %m\n%c = icmp ult i32 %r, 99\nbr i1 %c, label %l, label %o\no:" RETURN,
     "entry:\n  %m = mul", "%l ]\n  %m"},
    {"expand-atomics",
     "%o = call float @llvm.amdgcn.global.atomic.fmin.f32.p1(ptr addrspace(1) %p, float 2.0)\nret "
     "i32 0",
     "call float @llvm.minnum.f32", "%o ="},
    {"expand-atomics",
     "%o = call float @llvm.amdgcn.struct.buffer.atomic.fmax.f32(float 2.0, <4 x i32> poison, "
     "i32 %x, i32 %y, i32 0, i32 0)\nret i32 0",
     "call i32 @llvm.amdgcn.struct.buffer.atomic.cmpswap.i32", "%o ="},
    {"inline", "%r = call i32 @f(i32 %y, i32 %x, i32 inreg 0, ptr addrspace(1) %p)" RETURN,
     "call i32 @f(i32 %y", "br "},
};

TEST_ROWS(a_pass_gives_the_expected_form, COUNT_OF(rows))
{
    Text text = {0};
    Diag diag = {0};
    text_printf(
        &text,
        "define i32 @f(i32 %%x, i32 %%y, i32 inreg %%u, ptr addrspace(1) %%p) {\nentry:\n%s\n}",
        rows[row].body);
    IrSample sample = ir_sample(text.data);
    OptOptions options = {.target = target_by_name("tonga"), .optimize = true, .verify = true};
    ck_assert(opt_run(sample.function, rows[row].pass, &options, &diag));
    const char *after = ir_sample_text(&sample);
    EXPECT_CONTAINS(after, rows[row].wanted);
    EXPECT_LACKS(after, rows[row].unwanted);
    ir_sample_free(&sample);
    text_free(&text);
}

TEST(the_command_names_a_bad_pass_and_a_bad_line)
{
    scratch_write("k.ll", "define i32 @f() {\n  %r = add i32 1, 2\n  ret i32 %r\n}\n");
    Outcome done = shell("gcnsim opt -S -mcpu=tahiti --passes instsimplify,dce - < k.ll");
    ck_assert_str_eq(done.out, "define i32 @f() {\n  ret i32 3\n}\n");
    done = shell("gcnsim opt k.ll --passes instsimplfy");
    EXPECT_STATUS(done, 2);
    EXPECT_CONTAINS(done.err, "did you mean 'instsimplify'");
    done = shell("sed s/1,/1.5,/ k.ll > bad.ll; gcnsim opt bad.ll -o out.ll || ! test -e out.ll");
    EXPECT_STATUS(done, 0);
    EXPECT_CONTAINS(done.err, "bad.ll:2:16: error: expected a value of type i32, not '1.5'");
}
