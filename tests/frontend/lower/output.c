/* What the assembly looks like, and the compile command. */
#include "tests/frontend/lower/judge.h"

TEST_ROWS(memory_calls_and_lanes_match, CHIP_COUNT)
{
    Outcome module = shell("cat $SOURCE/tests/frontend/lower/runtime.ll");
    expect_matches(module.out, chips[row], "--lanes 64 --trials 3");
}

TEST(unoptimised_code_matches)
{
    Outcome module = shell("cat $SOURCE/tests/frontend/lower/runtime.ll");
    expect_matches(module.out, "gfx803",
                   "--lanes 64 --trials 2 --against 'gcnsim compile -O0 --mtriple=amdgcn'");
}

static const struct {
    const char *mcpu, *module, *wanted, *unwanted;
} choices[] = {
    {"gfx600",
     "define amdgpu_ps i32 @f(i32 inreg %x) { %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %x, i32 3, "
     "i32 5) ret i32 %r }",
     "s_bfe_u32 s0, s0, 0x50003", "v_"},
    {"gfx900",
     "define float @f(float %x, float %y) { %n = fneg float %x %a = call float "
     "@llvm.fabs.f32(float %y) %r = fmul float %n, %a ret float %r }",
     "|v1|", "v_and"},
    {"gfx803",
     "define float @f(float %x, float %y) \"denormal-fp-math-f32\"=\"preserve-sign\" { "
     "%m = fmul float %x, %y %r = fadd float %m, 2.0 ret float %r }",
     "v_mad_f32 v0, v0, v1, 2.0", "v_add"},
    {"gfx900",
     "define i32 @f(i32 %x, i32 %y) { %a = lshr i32 %x, 9 %b = lshr i32 %y, 8 "
     "%r = mul i32 %a, %b ret i32 %r }",
     "v_mul_u32_u24", "v_mul_lo"},
    {"gfx900",
     "define i32 @f(ptr addrspace(1) %p) { %q = getelementptr i32, ptr addrspace(1) %p, "
     "i32 2 %a = load i32, ptr addrspace(1) %q %n = getelementptr i32, ptr addrspace(1) %p, i32 3 "
     "%b = load i32, ptr addrspace(1) %n %r = xor i32 %a, %b ret i32 %r }",
     "off offset:8", "global_load_dword "},
    {"gfx803",
     "define i32 @f(i32 %x) { %r = call i32 @llvm.amdgcn.wave.reduce.or.i32(i32 %x, i32 0) "
     "ret i32 %r }",
     "row_bcast:31", "ds_swizzle"},
    {"gfx900",
     "define <2 x i16> @f(<2 x i16> %x, <2 x i16> %y) { %r = add <2 x i16> %x, %y "
     "ret <2 x i16> %r }",
     "v_pk_add_u16 v0, v0, v1", "v_lsh"},
    {"gfx900",
     "define amdgpu_kernel void @k(ptr addrspace(1) %p) { "
     "%i = call i32 @llvm.amdgcn.workitem.id.x() %r = call i32 @f(i32 %i) %s = add i32 %r, %i "
     "store i32 %s, ptr addrspace(1) %p ret void } "
     "define i32 @f(i32 %x) noinline { %r = mul i32 %x, %x ret i32 %r }",
     "s_swappc_b64", "buffer_store"},
};

TEST_ROWS(chooses_good_instructions, COUNT_OF(choices))
{
    scratch_write("module.ll", choices[row].module);
    Outcome compiled = shell("gcnsim compile module.ll -mcpu=%s", choices[row].mcpu);
    EXPECT_STATUS(compiled, 0);
    EXPECT_CONTAINS(compiled.out, choices[row].wanted);
    EXPECT_LACKS(compiled.out, choices[row].unwanted);
}

TEST(refuses_each_function_by_name_and_writes_nothing)
{
    scratch_write("bad.ll", "define fp128 @wide(fp128 %x) {\n  ret fp128 %x\n}\n"
                            "define void @fine() {\n  ret void\n}\n"
                            "define void @foreign() {\n  call void asm \"s_nop 0\", \"\"()\n"
                            "  ret void\n}\n");
    Outcome refused = shell("gcnsim compile bad.ll -o bad.s");
    EXPECT_STATUS(refused, 2);
    EXPECT_CONTAINS(refused.err, "cannot compile @wide: unsupported: a value of type fp128");
    EXPECT_CONTAINS(refused.err, "bad.ll:8:3: error: cannot compile @foreign: unsupported: inline");
    EXPECT_STATUS(shell("test -e bad.s"), 1);
    EXPECT_STATUS(shell("gcnsim compile bad.ll --kernel fine"), 0);
}

TEST(writes_a_code_object_that_runs)
{
    EXPECT_STATUS(shell("gcnsim compile $SOURCE/docs/examples/saxpy.ll -g -o saxpy.o"), 0);
    EXPECT_STATUS(shell("gcnsim run saxpy.o --check"), 0);
}

TEST(prints_the_code_after_a_pass)
{
    const char *file = "$SOURCE/docs/examples/saxpy.ll";
    Outcome shown = shell("gcnsim compile %s --print-after all", file);
    EXPECT_CONTAINS(shown.err, "after sroa\ndefine");
    EXPECT_CONTAINS(shown.err, "after select\nbb0:");
    EXPECT_CONTAINS(shown.err, "after wait-states");
    Outcome unknown = shell("gcnsim compile %s --print-after selec", file);
    EXPECT_STATUS(unknown, 2);
    EXPECT_CONTAINS(unknown.err, "there is no pass 'selec'");
}
