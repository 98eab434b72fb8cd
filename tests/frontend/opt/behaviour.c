/* Passes are checked by running the IR before and after them. */
#include "tests/frontend/ir/sample.h"
#include "tests/support/command.h"
#include "tests/support/fixture.h"

#include <stdio.h>

/* Consumes the text. `gone` is a pattern that no line of the result may match. */
static void expect_same_behaviour(Text *text, const char *passes, const char *gone)
{
    scratch_write("before.ll", text->data);
    text_free(text);
    Outcome done = shell("gcnsim opt before.ll --passes %s -o after.ll && "
                         "! grep -v '^de' after.ll | grep -E '%s' && "
                         "gcnsim diff before.ll --against after.ll --strict --trials 4 --threads 1",
                         passes, gone);
    EXPECT_STATUS(done, 0);
    EXPECT_LACKS(done.out, "vacuous");
}

/* For what rests on the hardware's approximations, which the interpreter only bounds. */
static void expect_right_when_compiled(Text *text)
{
    scratch_write("before.ll", text->data);
    text_free(text);
    Outcome done = shell("gcnsim diff before.ll --strict --trials 8 --threads 1");
    EXPECT_STATUS(done, 0);
    EXPECT_LACKS(done.out, "vacuous");
}

/* Appends `pattern` with each T as the type, and a name of its own for each @f. */
static void add_for_type(Text *text, const char *pattern, const char *type)
{
    for (const char *c = pattern; *c; c++) {
        if (*c == 'T')
            text_add(text, type);
        else if (starts_with(c, "@f("))
            text_printf(text, "@f%zu", text->length + (size_t)(++c - pattern));
        else
            text_add_char(text, *c);
    }
}

static void add_function(Text *text, const char *type, const char *body)
{
    add_for_type(text, "define T @f(T %x, T %y) {\n", type);
    add_for_type(text, body, type);
    add_for_type(text, "\nret T %r\n}\n", type);
}

TEST_ROWS(division_is_exact, 4)
{
    const char *op = (const char *[]){"udiv", "sdiv", "urem", "srem"}[row];
    static const char *const types[] = {"i8", "i18", "i20", "i24", "i32", "i33", "i64", "i100"};
    static const char *const divisors[] = {"3", "7", "14", "64", "-5", "-64", "641", "2147483648"};
    Text text = {0};
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        add_function(&text, types[i],
                     arena_printf(&arena,
                                  "%%d = call T @llvm.umax.T(T %%y, T 1)\n"
                                  "%%n = or T %%x, 1\n%%r = %s T %%n, %%d",
                                  op));
        for (size_t j = 0; j < COUNT_OF(divisors) && (i == 4 || i == 6); j++)
            add_function(&text, types[i],
                         arena_printf(&arena, "%%r = %s T %%x, %s", op, divisors[j]));
    }
    add_function(&text, "<2 x i16>", arena_printf(&arena, "%%r = %s T %%x, <i16 9, i16 -2>", op));
    arena_free(&arena);
    expect_right_when_compiled(&text);
}

TEST(float_remainders_are_exact)
{
    static const char *const types[] = {"half", "float", "double", "<2 x float>"};
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        add_function(&text, types[i], "%r = frem T %x, %y");
    expect_right_when_compiled(&text);
}

TEST(addresses_are_stepped_and_given_their_space)
{
    Text text = {0};
    text_add(&text, fixture_text("tests/frontend/opt/stepped.ll"));
    expect_same_behaviour(&text, "prepare", "load i32, ptr %|%row");
}

#define OVERFLOW(op)                                                  \
    "%p = call {T, i1} @llvm." op                                     \
    ".with.overflow.T(T %x, T %y)\n%v = extractvalue {T, i1} %p, 0\n" \
    "%o = extractvalue {T, i1} %p, 1\n%z = zext i1 %o to T\n%r = xor T %v, %z"
#define BINARY(name) "%r = call T @llvm." name ".T(T %x, T %y)"
#define SHIFT(name) "%s = and T %y, 3\n%r = call T @llvm." name ".T(T %x, T %s)"
#define FROM_FLOAT(op) "%b = trunc i128 %w to i32\n%v = bitcast i32 %b to float\n%r = " op
#define WIDE "%w = sext T %x to i128\n"

TEST(intrinsics_are_spelt_out_rightly)
{
    static const char *const bodies[] = {
        OVERFLOW("sadd"),
        OVERFLOW("uadd"),
        OVERFLOW("ssub"),
        OVERFLOW("usub"),
        OVERFLOW("smul"),
        OVERFLOW("umul"),
        BINARY("sadd.sat"),
        BINARY("uadd.sat"),
        BINARY("ssub.sat"),
        BINARY("usub.sat"),
        BINARY("scmp.T"),
        BINARY("ucmp.T"),
        SHIFT("sshl.sat"),
        SHIFT("ushl.sat"),
        WIDE FROM_FLOAT("call T @llvm.fptosi.sat.T.f32(float %v)"),
        WIDE FROM_FLOAT("call T @llvm.fptoui.sat.T.f32(float %v)"),
        WIDE "%m = mul i128 %w, %w\n%n = mul i128 %m, %w\n%v = sitofp i128 %n to double\n"
             "%b = bitcast double %v to i64\n%e = zext i64 %b to i128\n%r = trunc i128 %e to T",
        WIDE "%v = uitofp i128 %w to float\n%b = bitcast float %v to i32\n"
             "%e = zext i32 %b to i128\n%r = trunc i128 %e to T",
    };
    static const char *const types[] = {"i5", "i32", "i96"};
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(bodies) * COUNT_OF(types); i++)
        add_function(&text, types[i % COUNT_OF(types)], bodies[i / COUNT_OF(types)]);
    expect_same_behaviour(&text, "expand-intrinsics", "overflow|\\.sat|[us]cmp|tofp i128");
}

TEST(memory_operations_keep_their_effects)
{
    static const char *const bodies[] = {
        "%r = atomicrmw nand ptr addrspace(1) %p, T %x monotonic",
        "%r = atomicrmw usub_cond ptr addrspace(1) %p, T %x monotonic",
        "%o = cmpxchg ptr addrspace(5) %a, T %x, T 7 monotonic monotonic\n"
        "%r = load T, ptr addrspace(5) %a",
        "%n = and T %x, 63\n%q = getelementptr i8, ptr addrspace(5) %a, i32 3\n"
        "call void @llvm.memmove.p5.p5.T(ptr addrspace(5) %q, ptr addrspace(5) %a, T %n, i1 0)\n"
        "call void @llvm.memcpy.p1.p5.T(ptr addrspace(1) %p, ptr addrspace(5) %a, T 67, i1 0)\n"
        "%r = add T %n, 0",
        "%q = getelementptr i8, ptr addrspace(5) %a, i32 5\n"
        "call void @llvm.memset.p5.T(ptr addrspace(5) %q, i8 171, T 3, i1 0)\n"
        "%s = getelementptr i8, ptr addrspace(5) %a, i32 3\n%r = load T, ptr addrspace(5) %s, "
        "align 1",
    };
    Text text = {0};
    for (size_t i = 0; i < 2 * COUNT_OF(bodies); i++) {
        const char *type = i % 2 ? "i16" : "i64";
        add_for_type(
            &text,
            "define amdgpu_kernel void @f(ptr addrspace(1) %base, ptr addrspace(1) %out, T %x) {\n"
            "%id = call i32 @llvm.amdgcn.workitem.id.x()\n"
            "%p = getelementptr [80 x i8], ptr addrspace(1) %base, i32 %id\n"
            "%a = alloca [72 x i8], align 8, addrspace(5)\n"
            "call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) %a, ptr addrspace(1) %p, i32 72, i1 "
            "0)\n",
            type);
        add_for_type(&text, bodies[i / 2], type);
        add_for_type(&text,
                     "\n%mine = getelementptr T, ptr addrspace(1) %out, i32 %id\n"
                     "store T %r, ptr addrspace(1) %mine\nret void\n}\n",
                     type);
    }
    expect_same_behaviour(&text, "prepare", "atomicrmw|llvm.mem");
}

TEST_ROWS(any_control_flow_survives_the_pipeline, 2)
{
    Random random = {(uint64_t)row};
    Text text = {0};
    for (unsigned i = 0; i < 30; i++) {
        char name[16];
        snprintf(name, sizeof name, "flow%u", i);
        write_random_flow(&text, name, &random, 2 + i % 10);
    }
    expect_same_behaviour(&text, row ? "prepare" : "sroa,prepare -O0", "switch|alloca");
}

TEST(printf_prints_what_the_interpreter_prints)
{
    scratch_write("p.ll", fixture_text("tests/frontend/opt/printf.ll"));
    for (int compiled = 0; compiled < 2; compiled++) {
        Outcome done = shell("gcnsim %s p.ll --lanes 2 2>&1", compiled ? "run" : "interp");
        EXPECT_STATUS(done, 0);
        EXPECT_CONTAINS(done.out, "n:0 four 2.5 -1,7\nn:1 four 2.5 -1,7\n");
    }
}

TEST(expansion_past_the_limit_is_refused)
{
    scratch_write("long.ll", "define <999999 x i1> @f(<999999 x i1> %a, <999999 x i1> %b) {\n"
                             "  %q = sdiv <999999 x i1> %a, %b\n  ret <999999 x i1> %q\n}\n");
    Outcome done = shell("gcnsim opt long.ll --passes expand-division");
    EXPECT_STATUS(done, 2);
    EXPECT_CONTAINS(done.err, "makes @f grow past the limit");
}

TEST(a_divergent_callee_is_called_in_turn)
{
    Text text = {0};
    text_add(&text, fixture_text("tests/frontend/opt/divergent_callee.ll"));
    expect_right_when_compiled(&text);
}

TEST(passes_leave_no_promise_that_they_have_made_false)
{
    Outcome done = shell("f=$SOURCE/tests/frontend/opt/promises.ll && "
                         "gcnsim opt $f --passes prepare -o after.ll && "
                         "gcnsim diff $f --against after.ll --strict --trials 8 --threads 1");
    EXPECT_STATUS(done, 0);
}
