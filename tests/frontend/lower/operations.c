/* Each operation on each type, once on vector registers and once on scalar ones. */
#include "core/text.h"
#include "tests/frontend/lower/judge.h"

/* In a body, # stands for the type. It takes %a, %b and %c, and leaves %r. */
static const char *const integer_bodies[] = {
    "%r = add # %a, %b",
    "%r = sub # %a, %b",
    "%m = mul # %a, %b\n%r = add # %m, %c",
    "%r = shl # %a, %b",
    "%r = lshr # %a, %b",
    "%r = ashr # %a, %b",
    "%x = xor # %a, %b\n%m = and # %x, %c\n%r = xor # %m, %b",
    "%p = icmp slt # %a, %b\n%q = icmp uge # %b, %c\n%s = xor ? %p, %q\n%r = zext ? %s to #",
    "%p = icmp ne # %a, %b\n%r = sext ? %p to #",
    "%m = call # @llvm.smin(# %a, # %b)\n%r = call # @llvm.umax(# %m, # %c)",
    "%r = call # @llvm.abs(# %a, i1 false)",
    "%r = call # @llvm.ctpop(# %a)",
    "%r = call # @llvm.ctlz(# %a, i1 false)",
    "%r = call # @llvm.cttz(# %a, i1 false)",
    "%r = call # @llvm.bitreverse(# %a)",
    "%r = call # @llvm.fshl(# %a, # %b, # %c)",
    "%r = call # @llvm.fshr(# %a, # %b, # %c)",
};

static const char *const float_bodies[] = {
    "%n = fneg # %a\n%m = call # @llvm.fabs(# %b)\n%r = fsub # %n, %m",
    "%r = fmul # %a, %b",
    "%r = fdiv # %a, %b",
    "%r = call # @llvm.sqrt(# %a)",
    "%r = call # @llvm.fma(# %a, # %b, # %c)",
    "%r = call # @llvm.fmuladd(# %a, # %b, # %c)",
    "%r = call # @llvm.minnum(# %a, # %b)",
    "%r = call # @llvm.maximum(# %a, # %b)",
    "%r = call # @llvm.copysign(# %a, # %b)",
    "%r = call # @llvm.floor(# %a)",
    "%r = call # @llvm.ceil(# %a)",
    "%r = call # @llvm.rint(# %a)",
    "%r = call # @llvm.round(# %a)",
    "%p = fcmp ult # %a, %b\n%r = select ? %p, # %a, # %c",
    "%p = call ? @llvm.is.fpclass(# %a, i32 325)\n%r = select ? %p, # %b, # %c",
};

static const char *const integer_types[] = {"i3", "i16", "i32", "i47", "i64", "i100", "<2 x i16>"};
static const char *const float_types[] = {"half", "bfloat", "float", "double", "<2 x half>"};

static void add_expanded(Text *module, const char *pattern, const char *type, const char *result)
{
    for (const char *c = pattern; *c; c++) {
        if (*c == '#' || *c == '$')
            text_add(module, *c == '#' ? type : result);
        else if (*c == '?')
            text_add(module, type[0] == '<' ? "<2 x i1>" : "i1");
        else
            text_add_char(module, *c);
    }
}

/* $ stands for the result's type. */
static void add_case(Text *module, const char *body, const char *type, const char *result,
                     bool scalar)
{
    add_expanded(module, scalar ? "define amdgpu_kernel void" : "define $", type, result);
    text_printf(module, " @f%zu", module->length);
    add_expanded(
        module, scalar ? "(# %a, # %b, # %c, ptr addrspace(1) %out) {\n" : "(# %a, # %b, # %c) {\n",
        type, result);
    add_expanded(module, body, type, result);
    add_expanded(module,
                 scalar ? "\nstore $ %r, ptr addrspace(1) %out\nret void\n}\n" : "\nret $ %r\n}\n",
                 type, result);
}

TEST_ROWS(integers_match, CHIP_COUNT)
{
    Text module = {0};
    for (size_t t = 0; t < COUNT_OF(integer_types); t++)
        for (size_t i = 0; i < COUNT_OF(integer_bodies); i++)
            add_case(&module, integer_bodies[i], integer_types[t], integer_types[t], row % 2);
    expect_matches(module.data, chips[row],
                   row % 2 ? "--lanes 1 --trials 24" : "--lanes 64 --trials 4");
    text_free(&module);
}

TEST_ROWS(floats_match, CHIP_COUNT)
{
    Text module = {0};
    for (size_t t = 0; t < COUNT_OF(float_types); t++)
        for (size_t i = 0; i < COUNT_OF(float_bodies); i++)
            add_case(&module, float_bodies[i], float_types[t], float_types[t], false);
    expect_matches(module.data, chips[row], "--lanes 64 --trials 4");
    text_free(&module);
}

TEST_ROWS(conversions_match, CHIP_COUNT)
{
    enum { SCALAR_FLOATS = 4, DOUBLE = 3, NARROW_INTEGERS = 5 };
    static const char *const functions[] = {"exp", "exp2", "exp10", "log", "log2", "log10", "sin"};
    Text module = {0}, body = {0};
    for (size_t f = 0; f < SCALAR_FLOATS; f++) {
        const char *type = float_types[f];
        for (size_t i = 0; i < NARROW_INTEGERS; i++) {
            add_case(&module, "%r = sitofp # %a to $", integer_types[i], type, false);
            add_case(&module, "%r = uitofp # %a to $", integer_types[i], type, false);
            add_case(&module, "%r = fptosi # %a to $", type, integer_types[i], false);
            add_case(&module, "%r = fptoui # %a to $", type, integer_types[i], false);
        }
        add_case(&module,
                 "%e = bitcast # %b to <2 x i8>\n%n = extractelement <2 x i8> %e, i32 0\n"
                 "%w = fpext # %a to double\n%r = call double @llvm.ldexp(double %w, i8 %n)",
                 float_types[f % 2], "double", false);
        if (f != DOUBLE)
            add_case(&module, "%r = fptrunc # %a to $", "double", type, false);
        for (size_t i = 0; i < COUNT_OF(functions) - (f == DOUBLE); i++) { /* which has no sine */
            text_truncate(&body, 0);
            text_printf(&body, "%%r = call # @llvm.%s(# %%a)", functions[i]);
            add_case(&module, body.data, type, type, false);
        }
    }
    add_case(&module, "%r = call # @llvm.amdgcn.fma.legacy(# %a, # %b, # %c)", "float", "float",
             false);
    add_case(&module,
             "%p = call {#, #} asm sideeffect \"; nothing\", \"=v,=v,v,1\"(# %a, # %b)\n"
             "%r = extractvalue {#, #} %p, 1",
             "i64", "i64", false);
    expect_matches(module.data, chips[row], "--lanes 64 --trials 4");
    text_free(&body);
    text_free(&module);
}

/* diff accepts any power, so these are compared with the one that the interpreter picks. */
TEST_ROWS(powers_are_close, CHIP_COUNT)
{
    scratch_write("powers.ll", fixture_text("tests/frontend/lower/powers.ll"));
    const char *launch = "powers.ll --grid 256 --group 64 --buf 0=f32:256 --buf 1=f32:256";
    Outcome compared = shell("gcnsim interp %s --dump 0=pow.npy --dump 1=powi.npy && "
                             "gcnsim run %s --mcpu %s --expect 0=@pow.npy --tolerance 0=ulp:1 "
                             "--expect 1=@powi.npy --tolerance 1=ulp:8",
                             launch, launch, chips[row]);
    EXPECT_STATUS(compared, 0);
}

TEST_ROWS(the_fraction_of_a_tiny_negative_half_stays_below_one, CHIP_COUNT)
{
    scratch_write("fract.ll", "define amdgpu_kernel void @k(ptr addrspace(1) %out, half %x) {\n"
                              "  %r = call half @llvm.amdgcn.fract.f16(half %x)\n"
                              "  store half %r, ptr addrspace(1) %out\n  ret void\n}\n");
    Outcome run = shell("gcnsim run fract.ll --mcpu %s --arg x=f16:-0.0001 --buf out=f16:1 "
                        "--expect out=f16:1:0x3bff",
                        chips[row]);
    EXPECT_STATUS(run, 0);
}

TEST_ROWS(halves_are_flushed_where_the_function_says_so, CHIP_COUNT)
{
    Outcome judged = shell("gcnsim diff $SOURCE/tests/frontend/lower/flushed_halves.ll --mcpu %s "
                           "--lanes 64 --trials 16 --strict",
                           chips[row]);
    EXPECT_STATUS(judged, 0);
}
