#include "frontend/verify/shrink/shrink.h"
#include "tests/frontend/ir/sample.h"

static bool holds_division(void *self, const char *candidate)
{
    IrSample sample = ir_sample(candidate);
    ir_sample_free(&sample);
    ++*(unsigned *)self;
    return strstr(candidate, "sdiv i32") != NULL;
}

static void write_haystack(Text *text)
{
    write_random_flow(text, "g", &(Random){3}, 20);
    text_add(text, "define i32 @f(i32 %x, ptr %p) {\n  %v0 = call i32 @g(i32 %x, i32 1)\n");
    for (unsigned i = 0; i < 200; i++)
        text_printf(text, "  %%v%u = %s i32 %%v%u, %%x\n  store i32 %%v%u, ptr %%p\n", i + 1,
                    i == 77 ? "sdiv" : "mul nsw", i, i);
    text_add(text, "  ret i32 %v200\n}\n");
}

TEST(a_long_function_shrinks_to_its_fault)
{
    Text text = {0}, out = {0};
    unsigned calls = 0;
    write_haystack(&text);
    unsigned tries = shrink(text.data, &(ShrinkRequest){"f", holds_division, &calls, 1000}, &out);
    ck_assert_uint_eq(tries, calls);
    ck_assert_uint_lt(tries, 150);
    IrSample sample = ir_sample(out.data);
    EXPECT_CONTAINS(out.data, "sdiv");
    EXPECT_LACKS(out.data, "@g");
    ck_assert_uint_le(sample.function->value_count - sample.function->argument_count, 3);
    ir_sample_free(&sample);
    text_free(&text);
    text_free(&out);
}

TEST(the_budget_is_kept)
{
    Text text = {0}, out = {0};
    unsigned calls = 0;
    write_haystack(&text);
    shrink(text.data, &(ShrinkRequest){"f", holds_division, &calls, 3}, &out);
    ck_assert_uint_eq(calls, 3);
    EXPECT_CONTAINS(out.data, "sdiv");
    text_free(&text);
    text_free(&out);
}

static const char DRESSED[] =
    "source_filename = \"k.cl\"\n"
    "define protected amdgpu_kernel void @f(ptr addrspace(1) noalias %p, i32 %x, i64 %idle) #0 {\n"
    "entry:\n"
    "  switch i32 %x, label %end [ i32 1, label %end\n i32 2, label %end\n i32 3, label %arm ]\n"
    "arm:\n"
    "  %v = load i32, ptr addrspace(1) %p, !nontemporal !0\n"
    "  %q = sdiv i32 %v, %x\n"
    "  store i32 %q, ptr addrspace(1) %p\n"
    "  br label %end\n"
    "end:\n"
    "  ret void\n"
    "}\n"
    "attributes #0 = { nounwind \"needed\" \"uniform-work-group-size\"=\"true\" }\n"
    "!0 = !{i32 1}\n";

static bool holds_division_and_attribute(void *self, const char *candidate)
{
    return holds_division(self, candidate) && strstr(candidate, "\"needed\"");
}

TEST(only_the_details_that_the_fault_needs_stay)
{
    Text out = {0};
    unsigned calls = 0;
    shrink(DRESSED, &(ShrinkRequest){"f", holds_division_and_attribute, &calls, 1000}, &out);
    EXPECT_CONTAINS(out.data, "\"needed\"");
    static const char *const gone[] = {"k.cl",     "protected", "noalias", "%idle",
                                       "nounwind", "uniform",   "!",       "switch"};
    for (size_t i = 0; i < COUNT_OF(gone); i++)
        EXPECT_LACKS(out.data, gone[i]);
    text_free(&out);
}
