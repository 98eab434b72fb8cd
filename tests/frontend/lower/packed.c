/* Every matrix product and narrow conversion, compiled for each chip that has it. */
#include "frontend/ir/packed.h"
#include "frontend/lower/lower.h"
#include "tests/frontend/lower/judge.h"

static const char *const CHIPS[] = {"gfx908", "gfx90a", "gfx942", "gfx950"};

static void add_product(Text *module, IrIntrinsic intrinsic, const IrMatrixForm *form)
{
    static const char *const controls[] = {[IR_MATRIX_DENSE] = "i32 1, i32 1, i32 3",
                                           [IR_MATRIX_SPARSE] = "i32 %more, i32 0, i32 1",
                                           [IR_MATRIX_SCALED] =
                                               "i32 1, i32 2, i32 1, i32 %more, i32 2, i32 %more"};
    Arena arena = {0};
    const char *types[3];
    for (unsigned i = 0; i < 2; i++)
        types[i] = arena_printf(&arena, "<%u x i32>",
                                ir_matrix_items(form, i) * ir_element_bits(form->elements[i]) / 32);
    types[2] = arena_printf(&arena, "<%u x %s>", ir_matrix_items(form, 2),
                            form->elements[0] == IR_ELEMENT_I8    ? "i32"
                            : form->elements[0] == IR_ELEMENT_F64 ? "double"
                                                                  : "float");
    const char *name = ir_intrinsic_name(intrinsic);
    text_printf(module,
                "define %s @%s(%s %%a, %s %%b, %s %%c, i32 %%more) {\n"
                "  %%d = call %s @llvm.%s(%s %%a, %s %%b, %s %%c, %s)\n  ret %s %%d\n}\n",
                types[2], name, types[0], types[1], types[2], types[2], name, types[0], types[1],
                types[2], controls[form->kind], types[2]);
    arena_free(&arena);
}

static void add_conversion(Text *module, IrIntrinsic intrinsic, const IrConversion *conversion)
{
    unsigned source_bits =
        conversion->count * ir_element_bits(conversion->from) / ir_conversion_sources(conversion);
    if (ir_conversion_operand(conversion, IR_CONVERSION_SOURCE_PART) >= 0)
        source_bits = 32;
    unsigned dwords = MAX_OF(conversion->count * ir_element_bits(conversion->to) / 32, 1);
    Text parameters = {0}, arguments = {0};
    for (unsigned i = 0; conversion->roles[i]; i++) {
        char role = conversion->roles[i];
        size_t start = arguments.length;
        text_add(&arguments, i ? ", " : "");
        if (role == IR_CONVERSION_SOURCE_PART || role == IR_CONVERSION_RESULT_PART) {
            text_printf(&arguments, "i32 %u", 1 + intrinsic % 3);
            continue;
        }
        if (role == IR_CONVERTED)
            text_printf(&arguments, "<%u x i16> %%x%u", source_bits / 16, i);
        else
            text_printf(&arguments, "%s %%x%u", role == IR_CONVERSION_SCALE ? "float" : "i32", i);
        text_add(&parameters, arguments.data + start);
    }
    const char *name = ir_intrinsic_name(intrinsic);
    text_printf(module,
                "define <%u x i32> @%s(%s) {\n  %%r = call <%u x i32> @llvm.%s(%s)\n"
                "  ret <%u x i32> %%r\n}\n",
                dwords, name, parameters.data, dwords, name, arguments.data, dwords);
    text_free(&parameters);
    text_free(&arguments);
}

TEST_ROWS(each_matches, COUNT_OF(CHIPS))
{
    static const unsigned expected_counts[] = {20, 27, 54, 125};
    Text module = {0};
    unsigned count = 0;
    for (IrIntrinsic i = 0; i < IR_INTRINSIC_COUNT; i++) {
        if (!(ir_matrix_form(i) || ir_conversion(i)) ||
            !lower_has_instruction(target_by_name(CHIPS[row]), i))
            continue;
        if (ir_matrix_form(i))
            add_product(&module, i, ir_matrix_form(i));
        else
            add_conversion(&module, i, ir_conversion(i));
        count++;
    }
    ck_assert_uint_eq(count, expected_counts[row]);
    expect_matches(module.data, CHIPS[row], "--trials 3");
    text_free(&module);
}

TEST_ROWS(memory_calls_and_lanes_match, COUNT_OF(CHIPS))
{
    expect_matches(fixture_text("tests/frontend/lower/runtime.ll"), CHIPS[row],
                   "--lanes 64 --trials 2");
}

static const char *const PRODUCT_FAULTS[] = {
    "s/(v_mfma\\S+ \\S+) (\\S+) (\\S+)/\\1 \\3 \\2/",       /* A and B swapped */
    "s/(v_mfma\\S+ \\S+ \\S+ \\S+) \\S+/\\1 0/",            /* no accumulator */
    "s/v_mfma_f32_16x16x16_?f16/v_mfma_f32_4x4x4_16b_f16/", /* another layout */
    "s/v_mfma_f32_16x16x16_?f16/v_mfma_f32_16x16x16_bf16/", /* another format */
};

TEST_ROWS(a_wrong_product_mismatches, COUNT_OF(PRODUCT_FAULTS))
{
    scratch_write("f.ll",
                  "define <4 x float> @f(<4 x half> %a, <4 x half> %b, <4 x float> %c) {\n"
                  "  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, "
                  "<4 x half> %b, <4 x float> %c, i32 0, i32 0, i32 0)\n"
                  "  ret <4 x float> %d\n}\n");
    scratch_write("edit.sed", PRODUCT_FAULTS[row]);
    scratch_write("wrong.sh", "gcnsim compile \"$2\" \"$3\" | sed -E -f edit.sed > \"$5\"\n");
    Outcome judged = shell("gcnsim diff f.ll --mcpu gfx942 --against 'sh wrong.sh' --trials 4");
    EXPECT_STATUS(judged, 1);
    EXPECT_CONTAINS(judged.out, "result");
}

TEST_ROWS(random_kernels_match, COUNT_OF(CHIPS))
{
    EXPECT_STATUS(shell("gcnsim fuzz --mcpu %s --count 12 --trials 3 --threads 1", CHIPS[row]), 0);
}
