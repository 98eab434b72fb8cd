/* Shapes whose code, or whose time to compile, could grow faster than their IR. */
#include "core/text.h"
#include "tests/frontend/lower/judge.h"

#define KERNEL                                                \
    "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n" \
    "entry:\n  %id = call i32 @llvm.amdgcn.workitem.id.x()\n" \
    "  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %id\n"

/* Each level is a divergent branch, and every eighth is a loop too. Values cross them all. */
static void add_nest(Text *module, int depth)
{
    text_add(module, KERNEL "  %down0 = mul i32 %id, 5\n  br label %test0\n");
    for (int i = 0; i < depth; i++) {
        text_printf(module, "test%d:\n", i);
        if (i % 8 == 7)
            text_printf(module,
                        "  br label %%loop%1$d\nloop%1$d:\n"
                        "  %%lap%1$d = phi i32 [ %%id, %%test%1$d ], [ %%half%1$d, %%loop%1$d ]\n"
                        "  %%half%1$d = lshr i32 %%lap%1$d, 3\n"
                        "  %%more%1$d = icmp ugt i32 %%half%1$d, 1\n"
                        "  br i1 %%more%1$d, label %%loop%1$d, label %%fork%1$d\n",
                        i);
        else
            text_printf(module, "  %%half%1$d = add i32 0, 3\n  br label %%fork%1$d\n", i);
        text_printf(module,
                    "fork%1$d:\n  %%down%2$d = sub i32 %%down%1$d, %%half%1$d\n"
                    "  %%on%1$d = icmp ugt i32 %%down%2$d, 2\n"
                    "  br i1 %%on%1$d, label %%test%2$d, label %%join%1$d\n",
                    i, i + 1);
    }
    text_printf(module,
                "test%1$d:\n  br label %%join%1$d\njoin%1$d:\n  %%up%1$d = add i32 %%down%1$d, 1\n",
                depth);
    for (int i = depth - 1; i >= 0; i--)
        text_printf(module,
                    "  br label %%join%1$d\njoin%1$d:\n"
                    "  %%from%1$d = phi i32 [ %1$d, %%fork%1$d ], [ %%up%2$d, %%join%2$d ]\n"
                    "  %%up%1$d = mul i32 %%from%1$d, 3\n"
                    "  store volatile i32 %%up%1$d, ptr addrspace(1) %%mine\n",
                    i, i + 1);
    text_add(module, "  ret void\n}\n");
}

static void add_falling_switch(Text *module, int cases)
{
    text_add(module, KERNEL "  switch i32 %id, label %case0 [\n");
    for (int i = 1; i < cases; i++)
        text_printf(module, "    i32 %d, label %%case%d\n", i * 37 % cases, i);
    text_add(module, "  ]\ncase0:\n  %sum0 = add i32 %id, 1\n");
    for (int i = 1; i < cases; i++)
        text_printf(module,
                    "  br label %%case%1$d\ncase%1$d:\n"
                    "  %%in%1$d = phi i32 [ 1, %%entry ], [ %%sum%2$d, %%case%2$d ]\n"
                    "  %%sum%1$d = add i32 %%in%1$d, %1$d\n"
                    "  store volatile i32 %%sum%1$d, ptr addrspace(1) %%mine\n",
                    i, i - 1);
    text_add(module, "  ret void\n}\n");
}

static void add_calls(Text *module, int depth, const char *linkage, bool twice)
{
    text_add(module, "define internal i32 @f0(i32 %x) {\n  %r = mul i32 %x, %x\n  ret i32 %r\n}\n");
    for (int i = 1; i <= depth; i++) {
        text_printf(module,
                    "define %s i32 @f%d(i32 %%x) alwaysinline {\n  %%a = call i32 @f%d(i32 %%x)\n",
                    linkage, i, i - 1);
        if (twice)
            text_printf(module, "  %%b = call i32 @f%d(i32 %%a)\n", i - 1);
        text_printf(module, "  %%r = sub i32 %s, %%x\n  ret i32 %%r\n}\n", twice ? "%b" : "%a");
    }
    text_add(module, KERNEL);
    text_printf(module, "  %%r = call i32 @f%d(i32 %%id)\n", depth);
    text_add(module, "  store i32 %r, ptr addrspace(1) %mine\n  ret void\n}\n");
}

static void add_doubling_calls(Text *module, int depth)
{
    add_calls(module, depth, "internal", true);
}

static void add_visible_calls(Text *module, int depth)
{
    add_calls(module, depth, "", false);
}

static const struct {
    void (*add)(Text *module, int size);
    int size, judged_size;
} shapes[] = {
    {add_nest, 300, 150},
    {add_falling_switch, 300, 150},
    {add_doubling_calls, 60, 11},
    {add_visible_calls, 300, 60},
};

TEST_ROWS(twice_the_shape_is_about_twice_the_code, COUNT_OF(shapes))
{
    size_t lengths[2];
    for (int i = 0; i < 2; i++) {
        Text module = {0};
        shapes[row].add(&module, shapes[row].size << i);
        lengths[i] = strlen(compile_text(module.data, ""));
        EXPECT(lengths[i] < 50 * module.length, "%zu bytes from %zu", lengths[i], module.length);
        text_free(&module);
    }
    ck_assert_uint_lt(lengths[1], lengths[0] * 5 / 2);
}

TEST_ROWS(large_shapes_match, COUNT_OF(shapes))
{
    Text module = {0};
    shapes[row].add(&module, shapes[row].judged_size);
    expect_matches(module.data, chips[row], "--kernel k --lanes 128 --trials 1 --max-steps 100000");
    text_free(&module);
}

TEST_ROWS(only_a_deep_nest_is_flattened, 2)
{
    Text module = {0};
    add_nest(&module, row ? 150 : 50);
    scratch_write("nest.ll", module.data);
    Outcome prepared = shell("gcnsim opt nest.ll --passes prepare");
    EXPECT_STATUS(prepared, 0);
    ck_assert_int_eq(strstr(prepared.out, "guard:") != NULL, row);
    text_free(&module);
}

TEST(a_product_that_is_too_wide_is_refused)
{
    scratch_write("wide.ll",
                  "define i16384 @f(i16384 %a) {\n%r = mul i16384 %a, %a\nret i16384 %r\n}\n");
    Outcome outcome = shell("gcnsim compile wide.ll");
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(outcome.err, "a product of more than 8192 bits");
}
