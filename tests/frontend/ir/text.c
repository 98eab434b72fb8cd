/* Reading, printing and copying modules. */
#include "frontend/ir/build.h"
#include "tests/frontend/ir/sample.h"
#include "tests/support/fixture.h"

#include <math.h>

/* Each is just as the printer writes it. */
static const char *const faithful[] = {
    "tests/frontend/ir/printed/globals.ll",
    "tests/frontend/ir/printed/instructions.ll",
    "tests/frontend/ir/printed/typed_pointers.ll",
};

TEST_ROWS(text_survives_parsing_copying_and_printing, COUNT_OF(faithful))
{
    const char *text = fixture_text(faithful[row]);
    IrSample sample = ir_sample(text);
    IrModule *original = sample.module;
    sample.module = ir_clone_module(original);
    ir_module_free(original);
    ck_assert_str_eq(ir_sample_text(&sample), text);
    ir_sample_free(&sample);
}

TEST(other_spellings_mean_the_same)
{
    IrSample sample =
        ir_sample("\xef\xbb\xbf; comment\r\ndefine <2 x i32> @f(i32, ptr %p) #0 {\r\n"
                  "\t#dbg_value(i32 %0, !{}, !DIExpression(), !{})\r\n"
                  "\tstore i64 u0x10, ptr %p /* default */\r\n"
                  "\t%7 = call i32 @llvm.umax(i32 %0, i32 4294967295)\r\n"
                  "\tret <2 x i32> splat (i32 3) }\r\nattributes #0 = { alignstack=4 }");
    ck_assert_str_eq(
        ir_sample_text(&sample),
        "define <2 x i32> @f(i32 %0, ptr %p) alignstack(4) {\n"
        "  store i64 16, ptr %p, align 8\n"
        "  %2 = call i32 @llvm.umax(i32 %0, i32 -1)\n  ret <2 x i32> <i32 3, i32 3>\n}\n");
    ck_assert_int_eq(ir_intrinsic_of(sample.function->first->last->previous), IN_UMAX);
    ir_sample_free(&sample);
}

static const struct {
    const char *body, *place, *message;
} faults[] = {
    {"%a = ad i32 %x, 1\nret void", "2:6", "did you mean 'add'"},
    {"%a\xc2\xa0= add i32 %x, 1\nret void", "2:3", "no-break space"},
    {"%a = add i64 %x, 1\nret void", "2:14", "has type i32, but i64 is expected"},
    {"%a = add i32 %y, 1\nret void", "2:14", "%y is not defined"},
    {"%a = add i32 %b, 1\n%b = add i32 1, 1\nret void", "2:1", "not defined on every path"},
    {"%x = add i32 1, 1\nret void", "2:1", "%x is defined twice"},
    {"%a = fadd i32 %x, 1\nret void", "2:1", "fadd needs floats"},
    {"%a = fneg float 0.1\nret void", "2:17", "float cannot hold this number exactly"},
    {"%a = zext i32 %x to i8\nret void", "2:1", "cannot convert"},
    {"%a = add i32 %x, 1", "3:1", "does not end with"},
    {"ret i32 %x", "2:1", "the type that the function returns"},
    {"br label %b\nb: %p = phi i32 [0, %b]\nret void", "3:4", "matches no edge"},
    {"br label %0", "2:1", "cannot go to the entry block"},
    {"switch i32 %x, label %b [i32 1, label %b i32 1, label %b]\nb: ret void", "2:1", "case twice"},
    {"%a = extractvalue {i8} undef, 1\nret void", "2:31", "no such member"},
    {"%a = load i32, ptr null, align 3\nret void", "2:32", "power of two"},
    {"%a = add i99999 0, 0\nret void", "2:10", "from 1 to 65536 bits"},
    {"call void @nowhere()\nret void", "2:11", "@nowhere is not defined"},
    {"indirectbr ptr null, []", "2:1", "indirectbr is not supported"},
    {"br label %b\nb: ret void, !dbg !9", "3:19", "!9 is not defined"},
};

TEST_ROWS(a_fault_is_placed_and_costs_only_its_function, COUNT_OF(faults))
{
    Arena arena = {0};
    Diag diag = {0};
    const char *text =
        arena_printf(&arena, "define void @f(i32 %%x) {\n%s\n}\ndefine void @g() { ret void }\n",
                     faults[row].body);
    Source *source = source_from_bytes("bad.ll", text, strlen(text), &diag);
    IrModule *module = ir_parse_tolerant(source, &diag);
    const IrFunction *bad = ir_find_function(module, "f");
    ck_assert(!diag.errors && !bad->first && ir_find_function(module, "g")->first);
    EXPECT_CONTAINS(bad->global->broken, arena_printf(&arena, "bad.ll:%s: ", faults[row].place));
    EXPECT_CONTAINS(bad->global->broken, faults[row].message);
    ck_assert_ptr_null(ir_parse(source, &diag));
    const Diagnostic *error = diag_first_error(&diag);
    ck_assert_str_eq(arena_printf(&arena, "%u:%u", error->line, error->column), faults[row].place);
    ir_module_free(module);
    source_free(source);
    diag_free(&diag);
    arena_free(&arena);
}

TEST(deep_nesting_and_cycles_are_refused)
{
    Text deep = {0};
    text_add(&deep, "@g = external global ");
    text_add_repeated(&deep, '{', 100000);
    const char *texts[] = {deep.data, "%T = type { %T }\n@g = global %T zeroinitializer",
                           "%T = type [2 x %T]", "@a = alias i8, ptr @b\n@b = alias i8, ptr @a",
                           "declare void @f() #0\nattributes #0 = { #0 }"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Diag diag = {0};
        Source *source = source_from_bytes("deep.ll", texts[i], strlen(texts[i]), &diag);
        ck_assert(!ir_parse(source, &diag) && diag.errors == 1);
        source_free(source);
        diag_free(&diag);
    }
    text_free(&deep);
}

TEST(loops_nested_past_the_limit_are_refused)
{
    Text text = {0};
    Diag diag = {0};
    text_add(&text, "define void @f(i1 %c) {\n");
    for (int i = 0; i <= IR_LIMIT_NESTING; i++)
        text_printf(&text, "br label %%head%d\nhead%d:\n", i, i);
    for (int i = IR_LIMIT_NESTING; i >= 0; i--)
        text_printf(&text, "br i1 %%c, label %%head%d, label %%past%d\npast%d:\n", i, i, i);
    text_add(&text, "ret void\n}\n");
    Source *source = source_from_bytes("loops.ll", text.data, text.length, &diag);
    ck_assert_ptr_null(ir_parse(source, &diag));
    EXPECT_CONTAINS(diag_first_error(&diag)->message, "nested deeper");
    source_free(source);
    diag_free(&diag);
    text_free(&text);
}

TEST(types_follow_the_amdgpu_layout)
{
    IrSample sample = ir_sample("@g = external global { i1, <3 x i15>, ptr addrspace(3), i65, "
                                "<3 x float>, ptr addrspace(7), <{ i8, i32 }> }");
    const IrType *type = ir_find_global(sample.module, "g")->type;
    static const uint64_t offsets[] = {0, 8, 16, 24, 48, 64, 96},
                          stored[] = {1, 6, 4, 9, 12, 20, 5};
    for (size_t i = 0; i < type->count; i++) {
        ck_assert_uint_eq(type->offsets[i], offsets[i]);
        ck_assert_uint_eq(type->fields[i]->store_size, stored[i]);
    }
    ck_assert_uint_eq(type->size, 128);
    ir_sample_free(&sample);
}

TEST(reals_round_to_even_and_back)
{
    IrModule *module = ir_module_new();
    const IrType *half = ir_type(module, IR_TYPE_HALF);
    for (uint64_t bits = 0; bits < 0x7c00; bits += 7) {
        double real = ir_real_value(half, bits), above = ir_real_value(half, bits + 1);
        EXPECT(ir_const_real(module, half, -real)->words[0] == (bits | 0x8000), "%g", real);
        EXPECT(isinf(above) ||
                   ir_const_real(module, half, (real + above) / 2)->words[0] == bits + (bits & 1),
               "halfway above %g", real);
    }
    ck_assert_uint_eq(ir_const_real(module, half, 65520)->words[0], 0x7c00);
    ir_module_free(module);
}

TEST(an_intrinsic_is_known_by_name_and_signature)
{
    IrSample sample = ir_sample("declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)\n"
                                "declare i32 @llvm.amdgcn.sbfe.i32(i32, i32)\n"
                                "declare i32 @llvm.amdgcn.mov.dpp9.i32(i32, i32)\n"
                                "declare void @llvm.memcpy.inline.p0.p1.i64(ptr, ptr, i64, i1)");
    static const IrIntrinsic expected[] = {IN_AMDGCN_UBFE, IR_UNKNOWN_INTRINSIC,
                                           IR_UNKNOWN_INTRINSIC, IN_MEMCPY_INLINE};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_int_eq(sample.module->functions.items[i]->intrinsic, expected[i]);
    ir_sample_free(&sample);
}

TEST(extraction_keeps_what_is_reached)
{
    IrSample sample =
        ir_sample("@table = global ptr @g\n@other = global i8 0\n"
                  "define ptr @f() { ret ptr @table }\ndefine void @g() { ret void }\n"
                  "define void @h() { ret void }\n!0 = !{ptr @h, ptr @g}");
    IrModule *whole = sample.module;
    sample.module = ir_extract_module(whole, &(const IrGlobal *){sample.function->global}, 1);
    const char *text = ir_sample_text(&sample);
    EXPECT_CONTAINS(text, "define void @g");
    EXPECT_CONTAINS(text, "!0 = !{null, ptr @g}");
    EXPECT_LACKS(text, "@other");
    ir_module_free(whole);
    ir_sample_free(&sample);
}
