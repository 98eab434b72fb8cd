/* Each kind of signature is run by our compiler, and a wrong version of it is caught and saved. */
#include "tests/support/command.h"
#include "tests/support/test.h"

/* Each has one `add i32`, which the wrong compiler turns into a `sub`. */
static const char *const functions[] = {
    "define i32 @f(i32 %a, i32 inreg %b) {\n%r = add i32 %a, %b\nret i32 %r\n}",

    "define {i8, <3 x i32>} @f({i32, i1} %a, <3 x i15> %b) {\n"
    "%x = extractvalue {i32, i1} %a, 0\n%w = zext <3 x i15> %b to <3 x i32>\n"
    "%y = extractelement <3 x i32> %w, i32 2\n%r = add i32 %x, %y\n"
    "%v = insertelement <3 x i32> %w, i32 %r, i32 1\n"
    "%s = insertvalue {i8, <3 x i32>} poison, <3 x i32> %v, 1\nret {i8, <3 x i32>} %s\n}",

    "define amdgpu_kernel void @f(i32 %a, i32 %b) {\n%r = add i32 %a, %b\n%t = trunc i32 %r to i3\n"
    "store volatile i3 %t, i3 addrspace(1)* undef\nret void\n}",

    "define void @g(i32 %a) {\n%b = load i32, ptr addrspace(1) null\n%r = add i32 %a, %b\n"
    "store i32 %r, ptr addrspace(3) poison\nret void\n}\n"
    "define amdgpu_kernel void @f(i32 %a) {\ncall void @g(i32 %a)\nret void\n}",

    "define void @f(ptr addrspace(1) %p, i32 %i) {\n%q = getelementptr i32, ptr addrspace(1) %p, "
    "i32 -3000\n"
    "%a = load i32, ptr addrspace(1) %q\n%r = add i32 %a, 7\n"
    "%o = getelementptr i32, ptr addrspace(1) %p, i32 %i\nstore i32 %r, ptr addrspace(1) %o\nret "
    "void\n}",

    "define void @f(ptr addrspace(5) sret(i32) %o, ptr addrspace(5) byval(i32) %p) {\n"
    "%a = load i32, ptr addrspace(5) %p\n%r = add i32 %a, 7\nstore i32 %r, ptr addrspace(5) "
    "%o\nret void\n}",

    "define amdgpu_kernel void @f(ptr addrspace(1) %table) {\n"
    "%p = load ptr addrspace(1), ptr addrspace(1) %table\n%a = load i32, ptr addrspace(1) %p\n"
    "%r = add i32 %a, 7\nstore i32 %r, ptr addrspace(1) %p\nret void\n}",

    "@sum = addrspace(1) global i32 5\ndefine amdgpu_kernel void @f(i32 %b) {\n"
    "%a = load i32, ptr addrspace(1) @sum\n%r = add i32 %a, %b\n"
    "store i32 %r, ptr addrspace(1) @sum\nret void\n}",

    "define amdgpu_ps i32 @f(i32 inreg %a, i32 inreg %b) {\n%r = add i32 %a, %b\nret i32 %r\n}",

    "define amdgpu_cs float @f(ptr addrspace(1) inreg %p, i32 %b) {\n%a = load i32, ptr "
    "addrspace(1) %p\n"
    "%r = add i32 %a, %b\n%f = bitcast i32 %r to float\nret float %f\n}",
};

static const char wrong_compiler[] = "sed 's/add i32/sub i32/' \"$3\" > \"$3.wrong.ll\"\n"
                                     "exec gcnsim compile \"$2\" \"$3.wrong.ll\" -o \"$5\"\n";

TEST_ROWS(a_right_compiler_matches, COUNT_OF(functions))
{
    scratch_write("f.ll", functions[row]);
    Outcome outcome = shell("gcnsim diff f.ll --kernel f --trials 16");
    EXPECT_STATUS(outcome, 0);
    EXPECT_CONTAINS(outcome.out, "1 function: 1 match");
}

TEST_ROWS(a_wrong_compiler_is_caught_and_its_case_replays, COUNT_OF(functions))
{
    scratch_write("f.ll", functions[row]);
    scratch_write("wrong.sh", wrong_compiler);
    Outcome outcome = shell("gcnsim diff f.ll --kernel f --against 'sh wrong.sh' --save cases");
    EXPECT_STATUS(outcome, 1);
    EXPECT_CONTAINS(outcome.out, "cases/f.f/f.f.case");
    Outcome replay = shell("gcnsim run @cases/f.f/f.f.case");
    EXPECT_STATUS(replay, 1);
    Outcome mended =
        shell("cd cases/f.f && gcnsim compile f.f.ll -o f.f.s && gcnsim test f.f.case");
    EXPECT_STATUS(mended, 0);
}
