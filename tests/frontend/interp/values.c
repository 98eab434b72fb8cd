/* What one work-item may compute. */
#include "tests/frontend/interp/probe.h"

#include <inttypes.h>

#define FLUSH "attributes #0 = { \"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\" }\n---\n"
#define TINY "0x36A0000000000000"     /* the least float */
#define OVER_ONE "0x3FF0010000000000" /* 1 + 2^-12, whose square is rounded */
#define SIGNALLING "0x7FF4000000000000"

/* `results` lists bit patterns of %r that are allowed, and after a `!` some that are not. "*" means
 * that nothing is compared. With one pattern and no `!`, it must be the only one. */
/* clang-format off */
static const struct {
    const char *type, *results, *body;
} ROWS[] = {
    {"i8", "80", "%r = add i8 127, 1"},
    {"i8", "*", "%r = add nsw i8 127, 1"},
    {"i8", "*", "%r = sub nuw i8 1, 2"},
    {"i8", "*", "%r = shl i8 1, 8"},
    {"i8", "*", "%r = shl nsw i8 64, 1"},
    {"i8", "*", "%r = lshr exact i8 3, 1"},
    {"i8", "*", "%r = or disjoint i8 3, 1"},
    {"i8", "*", "%r = trunc nuw i16 256 to i8"},
    {"i16", "*", "%r = zext nneg i8 -1 to i16"},
    {"i8", "*", "%c = icmp samesign ult i8 1, -1\n%r = zext i1 %c to i8"},
    {"i8", "fd", "%r = sdiv i8 -7, 2"},
    {"i8", "ff", "%r = srem i8 -7, 2"},
    {"i8", "*", "%r = and i8 poison, 0"},
    {"i8", "07", "%r = select i1 true, i8 7, i8 poison"},
    {"i8", "07 09 ! 08", "%r = select i1 undef, i8 7, i8 9"},
    {"i8", "00", "%r = and i8 undef, 0"},
    {"i8", "0f ff ! fe", "%r = or i8 undef, 15"},
    {"i8", "00 10 ! 01", "%f = freeze i8 poison\n%r = shl i8 %f, 4"},
    {"i32", "0 9 ! a", "%f = freeze i32 poison\n%r = urem i32 %f, 10"},
    {"i32", "fffffffe 2 ! 3 fffffffd", "%f = freeze i32 poison\n%r = srem i32 %f, -3"},
    {"i32", "0 20 ! 21", "%f = freeze i32 undef\n%r = call i32 @llvm.ctpop.i32(i32 %f)"},
    {"i32", "1 fffffffd ! 2 3", "%f = freeze i32 poison\n%m = mul i32 %f, 12\n%r = add i32 %m, 1"},
    {"i8", "01", "%f = freeze i16 poison\n%w = zext i16 %f to i32\n%c = icmp sgt i32 %w, -1\n%r = zext i1 %c to i8"},
    {"i32", "0", "%f = freeze i32 poison\n%r = xor i32 %f, %f"},
    {"i32", "*", "%r = xor i32 undef, undef"},
    {"i8", "02 03 ! 04", "%r = call i8 @llvm.umul.fix.sat.i8(i8 3, i8 3, i32 2)"},
    {"i8", "7f", "%r = call i8 @llvm.smul.fix.sat.i8(i8 101, i8 101, i32 2)"},
    {"i8", "80", "%r = call i8 @llvm.smul.fix.sat.i8(i8 -101, i8 101, i32 2)"},
    {"i3", "05 fd ! 04", "%r = add i3 2, 3"},
    {"<3 x i15>", "0000c0010001 e000c0010001 ! 0000c0010000",
     "%r = add <3 x i15> <i15 1, i15 2, i15 3>, zeroinitializer"},
    {"<2 x i4>", "05 f5 ! 04", "%r = insertelement <2 x i4> poison, i4 5, i32 0"},
    {"i8", "*", "%v = insertelement <2 x i4> poison, i4 5, i32 0\n%r = bitcast <2 x i4> %v to i8"},
    {"i8", "*", "%i = add i32 %id, 2\n%r = extractelement <2 x i8> <i8 1, i8 2>, i32 %i"},
    {"<2 x i8>", "0901", "%i = add i32 %id, 1\n%r = insertelement <2 x i8> <i8 1, i8 2>, i8 9, i32 %i"},
    {"{i8, i16}", "00020001 0002ff01 ! 00020002", "%r = insertvalue {i8, i16} {i8 1, i16 0}, i16 2, 1"},
    {"i32", "23456789", "%r = call i32 @llvm.fshl.i32(i32 305419896, i32 -1879048192, i32 36)"},
    {"i8", "80", "%r = call i8 @llvm.sadd.sat.i8(i8 -100, i8 -100)"},
    {"{i8, i1}", "0100 ! 0000", "%r = call {i8, i1} @llvm.umul.with.overflow.i8(i8 16, i8 16)"},
    {"i8", "*", "%r = call i8 @llvm.ctlz.i8(i8 0, i1 true)"},
    {"i32", "*", "%r = call range(i32 1, 5) i32 @llvm.umax.i32(i32 5, i32 0)"},
    {"i32", "0", "%r = call i32 @llvm.amdgcn.ubfe.i32(i32 -1, i32 0, i32 32)"},
    {"i32", "f", "%r = call i32 @llvm.amdgcn.ubfe.i32(i32 -1, i32 60, i32 8)"},
    {"i32", "ffffffff", "%r = call i32 @llvm.amdgcn.sbfe.i32(i32 240, i32 4, i32 4)"},
    {"i32", "ff00ff44", "%r = call i32 @llvm.amdgcn.perm(i32 0, i32 -2147483580, i32 218892544)"},

    {"i64", "fffffffffffffffe",
     "%p = mul i128 18446744073709551615, 18446744073709551615\n%h = lshr i128 %p, 64\n"
     "%r = trunc i128 %h to i64"},
    {"i64", "*", "%p = shl nuw i65 2, 64\n%r = trunc i65 %p to i64"},
    {"float", "fe800000", "%p = shl i128 -1, 126\n%r = sitofp i128 %p to float"},
    {"float", "5f800001", "%r = uitofp i128 18446745173221179393 to float"},

    {"float", "7fc00000 ffc12345 ! 7f800000 7f800001", "%r = fdiv float 0.0, 0.0"},
    {"float", "7fa00000 7fc00000 ! 0", "%r = fadd float " SIGNALLING ", 1.0"},
    {"float", "7fa00000", "%r = select i1 true, float " SIGNALLING ", float 0.0"},
    {"float", "7fa00000 7fc00000 ! 0",
     "%c = fcmp uno float " SIGNALLING ", 1.0\n%r = select i1 %c, float " SIGNALLING ", float 0.0"},
    {"float", "*", "%r = select nnan i1 false, float " SIGNALLING ", float 0.0"},
    {"float", "ba000000 ba000400 ! ba000200",
     "%p = fmul contract float " OVER_ONE ", " OVER_ONE "\n%n = fsub float -0.0, %p\n"
     "%r = fadd contract float 1.0, %n"},
    {"float", "ffa00000", "%r = fneg float " SIGNALLING},
    {"float", "7fc00001 ! ffc00000", "%n = fdiv float 0.0, 0.0\n%r = call float @llvm.fabs.f32(float %n)"},
    {"float", "7fc00000 ! 7fa00000", "%r = call float @llvm.canonicalize.f32(float " SIGNALLING ")"},
    {"i32", "7e003c00 fe013c00 ! 7c003c00 7e003c01",
     "%v = fdiv <2 x half> <half 1.0, half 0.0>, <half 1.0, half 0.0>\n"
     "%r = bitcast <2 x half> %v to i32"},
    {"float", "0 80000000 ! 1", "%r = call float @llvm.minnum.f32(float 0.0, float -0.0)"},
    {"float", "80000000", "%r = call float @llvm.minimum.f32(float 0.0, float -0.0)"},
    {"float", "*", "%r = fadd nnan float 0x7FF8000000000000, 1.0"},
    {"float", "*", "%r = fdiv ninf float 1.0, 0.0"},
    {"float", "0 80000000 ! 1", "%r = fsub nsz float 1.0, 1.0"},
    {"float", "3a000000", "%p = fmul float " OVER_ONE ", " OVER_ONE "\n%r = fsub float %p, 1.0"},
    {"float", "3a000000 3a000400 ! 3a000200",
     "%p = fmul contract float " OVER_ONE ", " OVER_ONE "\n%r = fsub contract float %p, 1.0"},
    {"float", "ba000000 ba000400 ! ba000200",
     "%p = fmul contract float " OVER_ONE ", " OVER_ONE "\n%n = fneg float %p\n"
     "%r = fadd contract float 1.0, %n"},
    {"float", "3a000000 3a000400 ! 3a000200",
     "%r = call float @llvm.fmuladd.f32(float " OVER_ONE ", float " OVER_ONE ", float -1.0)"},
    {"float", "3a000400", "%r = call float @llvm.fma.f32(float " OVER_ONE ", float " OVER_ONE ", float -1.0)"},
    {"float", "40c00000", "%s = fadd reassoc float 1.0, 2.0\n%r = fadd reassoc float %s, 3.0"},
    {"float", "*", "%s = fadd reassoc float 0.5, " TINY "\n%r = fadd reassoc float %s, -0.5"},
    {"float", "*", "%r = fdiv afn float 1.0, 0x47E0000000000000"},
    {"float", "3f400000", "%p = fmul reassoc float 3.0, 0.5\n%r = fdiv reassoc float %p, 2.0"},
    {"half", "*", "%z = fmul reassoc half 0.0, 32.0\n%p = fmul reassoc half %z, 32.0\n"
     "%q = fmul reassoc half %p, 32.0\n%r = fmul reassoc half %q, 32.0"},
    {"float", "40155555 40155558 ! 40155560", "%q = fdiv arcp float 3.0, 7.0\n%r = fdiv arcp float 1.0, %q"},
    {"float", "3f800000", "%r = call float @llvm.amdgcn.fmed3.f32(float 2.0, float 0x7FF8000000000000, float 1.0)"},
    {"float", "3eaaaaa9 3eaaaaad ! 3eaaaaa8 3eaaaaae",
     "!0 = !{float 2.5}\n---\n%r = fdiv float 1.0, 3.0, !fpmath !0"},
    {"float", "402df852 402df857 ! 402df851 402df858", "%r = call float @llvm.exp.f32(float 1.0)"},
    {"float", "3f576aa4 3f578a00 ! 3f579000", "%r = call float @llvm.sin.f32(float 1.0)"},
    {"float", "*", "%r = call float @llvm.sin.f32(float 4.0)"},
    {"float", "2", "%r = fadd float " TINY ", " TINY},
    {"float", "0", FLUSH "%r = fadd float " TINY ", " TINY},
    {"float", "0", "attributes #0 = { \"denormal-fp-math\"=\"ieee,preserve-sign\" }\n---\n%r = fmul float " TINY ", 1.0e9"},
    {"float", "0 2 ! 3", "attributes #0 = { \"denormal-fp-math\"=\"dynamic\" }\n---\n%r = fadd float " TINY ", " TINY},
    {"float", "0 400000 ! 1", FLUSH "%r = fmul float 0x3810000000000000, 0.5"},
    {"float", "0 1 ! 2", FLUSH "%r = fmul float " TINY ", 1.0"},
    {"float", "0 1 ! 2", FLUSH "%r = call float @llvm.minnum.f32(float " TINY ", float 1.0)"},
    {"float", "80000001", FLUSH "%r = fneg float " TINY},
    {"float", "0", FLUSH "%r = call float @llvm.ceil.f32(float " TINY ")"},
    {"double", "0", FLUSH "%r = fpext float " TINY " to double"},
    {"i8", "01", FLUSH "%c = fcmp oeq float " TINY ", 0.0\n%r = zext i1 %c to i8"},
    {"float", "0", FLUSH "%r = call float @llvm.canonicalize.f32(float " TINY ")"},
    {"double", "3fe45f306dc9c882", "%r = call double @llvm.amdgcn.trig.preop.f64(double 1.0, i32 0)"},
    {"double", "3c94a7f09d5f47d4", "%r = call double @llvm.amdgcn.trig.preop.f64(double 1.0, i32 1)"},
    {"float", "60800000",
     "%r = call float @llvm.amdgcn.div.fmas.f32(float 8.0, float 0x47E0000000000000, float 0.0, i1 true)"},
    {"float", "1 2 ! 3", "%q = fdiv contract float 0x36B0000000000000, 4.0\n%r = fadd contract float %q, " TINY},
    {"i8", "*", "%r = fptoui float 256.0 to i8"},
    {"i8", "7f", "%r = call i8 @llvm.fptosi.sat.i8.f32(float 256.0)"},
    {"<2 x half>", "fbff3c00", "%r = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float 0x3FF003FFE0000000, float -1.0e9)"},

    {"i32", "*", "%a = alloca i32, addrspace(5)\n%r = load i32, ptr addrspace(5) %a"},
    {"i32", "00000007 ffffff07 ! 00000008",
     "%a = alloca i32, addrspace(5)\nstore i8 7, ptr addrspace(5) %a\n%r = load i32, ptr addrspace(5) %a"},
    {"i32", "*", "%a = alloca i32, addrspace(5)\n%r = ptrtoint ptr addrspace(5) %a to i32"},
    {"i32", "c", "%a = alloca [4 x i32], addrspace(5)\n%e = getelementptr i32, ptr addrspace(5) %a, i32 3\n"
     "%x = ptrtoint ptr addrspace(5) %a to i32\n%y = ptrtoint ptr addrspace(5) %e to i32\n%r = sub i32 %y, %x"},
    {"i64", "*", "%p = getelementptr nuw i8, ptr addrspace(1) %out, i32 -1\n%r = ptrtoint ptr addrspace(1) %p to i64"},
    {"i32", "*", "%p = getelementptr inbounds i8, ptr addrspace(3) null, i64 4294967296\n"
     "%r = ptrtoint ptr addrspace(3) %p to i32"},
    {"i32", "fffffffc", "%p = getelementptr i32, ptr addrspace(3) null, i8 -1\n%r = ptrtoint ptr addrspace(3) %p to i32"},
    {"i32", "ffffffff", "%p = addrspacecast ptr null to ptr addrspace(3)\n%r = ptrtoint ptr addrspace(3) %p to i32"},
    {"ptr", "*", "%r = addrspacecast ptr addrspace(6) undef to ptr"},
    {"i16", "0302", "@t = addrspace(4) constant [4 x i8] c\"\\00\\01\\02\\03\", align 2\n"
     "@p = addrspace(4) constant ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @t, i64 2)\n---\n"
     "%p = load ptr addrspace(4), ptr addrspace(4) @p\n%r = load i16, ptr addrspace(4) %p"},
    {"i32", "03020101", "%a = alloca i32, addrspace(5)\nstore i32 67305985, ptr addrspace(5) %a\n"
     "%b = getelementptr i8, ptr addrspace(5) %a, i32 1\n"
     "call void @llvm.memmove.p5.p5.i32(ptr addrspace(5) %b, ptr addrspace(5) %a, i32 3, i1 false)\n"
     "%r = load i32, ptr addrspace(5) %a"},
    {"i32", "78", "define i32 @f(i32 %n) {\n%z = icmp eq i32 %n, 0\nbr i1 %z, label %a, label %b\n"
     "a:\nret i32 1\nb:\n%m = sub i32 %n, 1\n%x = call i32 @f(i32 %m)\n%y = mul i32 %x, %n\nret i32 %y\n}\n"
     "---\n%r = call i32 @f(i32 5)"},
    {"i32", "5", "%r = call i32 asm \"; nothing\", \"=v,0\"(i32 5)"},
    {"i32", "*", "%r = call i32 asm \"\", \"=v\"()"},
};
/* clang-format on */

static void expect_listed(const Probe *probe, const char *results, unsigned size)
{
    bool allowed = true;
    for (char *end; *results; results = end + strspn(end, " ")) {
        if (*results == '!') {
            allowed = false;
            results += 2;
        }
        uint64_t bits = strtoull(results, &end, 16);
        EXPECT(probe_allows(probe, 0, size, bits) == allowed, "%" PRIx64 " is %s; we have %" PRIx64,
               bits, allowed ? "refused" : "allowed", probe_value(probe, 0, size));
    }
}

TEST_ROWS(allows_exactly_the_listed_results, COUNT_OF(ROWS))
{
    Text body = {0};
    text_printf(&body, "%s\nstore %s %%r, ptr addrspace(1) %%out", ROWS[row].body, ROWS[row].type);
    Probe probe;
    probe_expect_done(&probe, body.data, 1);
    InterpComparison comparison = probe_compare(&probe);
    unsigned size = (unsigned)(comparison.bytes_compared + comparison.bytes_dropped);
    const char *results = ROWS[row].results;
    EXPECT((*results == '*') == !comparison.bytes_compared, "%" PRIu64 " bytes compared in:\n%s",
           comparison.bytes_compared, body.data);
    if (*results != '*')
        expect_listed(&probe, results, size);
    for (unsigned i = 0; i < size && !strpbrk(results, "*!"); i++)
        EXPECT(interp_byte_is_exact(probe.run, probe.out, i), "byte %u is loose", i);
    probe_free(&probe);
    text_free(&body);
}

TEST(afn_is_compared_but_never_wrong)
{
    static const struct {
        uint32_t bits;
        bool far;
    } results[] = {
        {0x3fc00000, false}, {0x3fbfffff, false}, {0x3fc01000, false}, {0x3fd00000, true}};
    Probe probe;
    probe_expect_done(&probe, "%r = fdiv afn float 3.0, 2.0\nstore float %r, ptr addrspace(1) %out",
                      1);
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        uint8_t actual[PROBE_BYTES] = {0};
        memcpy(actual, &results[i].bits, sizeof results[i].bits);
        InterpComparison comparison;
        ck_assert(interp_compare(probe.run, probe.out, actual, &comparison));
        ck_assert_int_eq(comparison.far_from_approximation, results[i].far);
        ck_assert_uint_eq(comparison.bytes_compared, 4);
    }
    probe_free(&probe);
}
