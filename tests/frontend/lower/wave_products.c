/* Every WMMA and SWMMAC and every dot product of floats, compiled and held against the interpreter.
 */
#include "frontend/ir/packed.h"
#include "frontend/lower/lower.h"
#include "tests/frontend/lower/judge.h"

#include <stdio.h>

static const struct {
    const char *chip;
    unsigned lanes, forms;
    bool is_repeated;
} setups[] = {{"gfx1100", 32, 8, true},
              {"gfx1100", 64, 8, true},
              {"gfx1200", 32, 22, false},
              {"gfx1200", 64, 22, false}};

static const char *operand_type(const IrMatrixForm *form, unsigned operand, Arena *arena)
{
    IrElement element = form->elements[operand];
    const char *name = element == IR_ELEMENT_F32    ? "float"
                       : element == IR_ELEMENT_F16  ? "half"
                       : element == IR_ELEMENT_BF16 ? "i16"
                                                    : "i32";
    unsigned count = ir_matrix_bits(form, operand) / (ir_element_bits(element) == 16 ? 16 : 32);
    return count == 1 ? name : arena_printf(arena, "<%u x %s>", count, name);
}

/* The flags differ from one intrinsic to the next. */
static void add_product(Text *module, IrIntrinsic intrinsic, const IrMatrixForm *form,
                        unsigned flags)
{
    Arena arena = {0};
    const char *a = operand_type(form, 0, &arena), *b = operand_type(form, 1, &arena);
    const char *c = operand_type(form, 2, &arena), *name = ir_intrinsic_name(intrinsic);
    bool integers = form->elements[2] == IR_ELEMENT_I32, sparse = ir_matrix_is_sparse(form);
    const char *signs[] = {"", ""}, *last = sparse ? ", i32 %indices" : "";
    for (unsigned i = 0; i < 2 && integers; i++)
        signs[i] = flags >> i & 1 ? "i1 true, " : "i1 false, ";
    if (integers || (!sparse && form->elements[2] != IR_ELEMENT_F32))
        last =
            arena_printf(&arena, "%s, i1 %u", last, (integers || form->is_repeated) && flags & 2);
    text_printf(module,
                "define %s @%s(%s %%a, %s %%b, %s %%c, i32 %%indices) {\n"
                "  %%d = call %s @llvm.%s(%s%s %%a, %s%s %%b, %s %%c%s)\n  ret %s %%d\n}\n",
                c, name, a, b, c, c, name, signs[0], a, signs[1], b, c, last, c);
    arena_free(&arena);
}

TEST_ROWS(each_matches, COUNT_OF(setups))
{
    Text module = {0};
    unsigned count = 0;
    for (IrIntrinsic i = 0; i < IR_INTRINSIC_COUNT; i++) {
        IrMatrixForm form;
        if (ir_matrix_form(i) && ir_matrix_is_of_wave(ir_matrix_form(i)) &&
            ir_matrix_lay_out(i, setups[row].lanes, setups[row].is_repeated, &form))
            add_product(&module, i, &form, count++ + (unsigned)row);
    }
    ck_assert_uint_eq(count, setups[row].forms);
    /* Few inputs leave a sum of bfloats on gfx11 tight enough to compare. */
    char options[32];
    snprintf(options, sizeof options, "--trials %u --wave %u", setups[row].is_repeated ? 5 : 2,
             setups[row].lanes);
    expect_matches(module.data, setups[row].chip, options);
    text_free(&module);
}

#define FUNCTION(result, a, intrinsic, more)                                                     \
    "define " result " @" intrinsic "(" a " %a, " a " %b, " result " %c) {\n  %d = call " result \
    " @llvm.amdgcn." intrinsic "(" a " %a, " a " %b, " result " %c" more ")\n  ret " result      \
    " %d\n}\n"

#define DOTS_OF_GFX11                                                 \
    FUNCTION("float", "<2 x half>", "fdot2", ", i1 false")            \
    FUNCTION("float", "<2 x bfloat>", "fdot2.f32.bf16", ", i1 false") \
    FUNCTION("half", "<2 x half>", "fdot2.f16.f16", "")               \
    FUNCTION("bfloat", "<2 x bfloat>", "fdot2.bf16.bf16", "")

TEST(the_chips_dot_products_are_allowed)
{
    expect_matches(DOTS_OF_GFX11, "gfx1100", "--trials 12");
    expect_matches(DOTS_OF_GFX11 FUNCTION("float", "i32", "dot4.f32.fp8.bf8", "")
                       FUNCTION("float", "i32", "dot4.f32.bf8.fp8", ""),
                   "gfx1200", "--trials 12");
}

#define OF_GFX11 FUNCTION("<16 x half>", "<16 x half>", "wmma.f16.16x16x16.f16.tied", ", i1 true")
#define OF_GFX12 FUNCTION("<8 x float>", "<8 x half>", "wmma.f32.16x16x16.f16", "")
#define SATURATING                                                                               \
    "define <8 x i32> @f(<2 x i32> %a, <2 x i32> %b) {\n"                                        \
    "  %d = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8(i1 false, <2 x i32> %a, i1 true, " \
    "<2 x i32> %b, <8 x i32> splat (i32 2147483000), i1 true)\n  ret <8 x i32> %d\n}\n"

static const struct {
    const char *chip, *ir, *edit;
} faults[] = {
    {"gfx1100", OF_GFX11, "s/ op_sel:\\S+//"},
    {"gfx1100", OF_GFX11, "s/(v_wmma\\S+ \\S+) (\\S+) (\\S+)/\\1 \\3 \\2/"},
    {"gfx1100", OF_GFX11, "s/v_wmma.*/& neg_hi:[1,0,0]/"},
    {"gfx1200", OF_GFX12, "s/(v_wmma\\S+ \\S+ \\S+ \\S+) \\S+/\\1 0/"},
    {"gfx1200", OF_GFX12, "s/x16_f16/x16_bf16/"},
    {"gfx1200", SATURATING, "s/ clamp//"},
    {"gfx1200", SATURATING, "s/ neg_lo:\\S+//"},
};

TEST_ROWS(a_wrong_product_mismatches, COUNT_OF(faults))
{
    scratch_write("f.ll", faults[row].ir);
    scratch_write("edit.sed", faults[row].edit);
    scratch_write("wrong.sh", "gcnsim compile \"$2\" \"$3\" | sed -E -f edit.sed > \"$5\"\n");
    Outcome judged =
        shell("gcnsim diff f.ll --mcpu %s --against 'sh wrong.sh' --trials 4", faults[row].chip);
    EXPECT_STATUS(judged, 1);
    EXPECT_CONTAINS(judged.out, "result");
}

static const struct {
    const char *ir, *command, *message;
} refusals[] = {
    {OF_GFX12, "compile f.ll --mcpu gfx1100", "whose types are not those of gfx1100"},
    {OF_GFX12, "compile f.ll --mcpu gfx1200 --wave 64", "in waves of 64 lanes"},
    {OF_GFX12, "compile f.ll --mcpu gfx1030", "which gfx1030 lacks"},
    {OF_GFX12, "run f.ll --interp --mcpu gfx1200 --wave 64",
     "for a wave of 32 lanes, in one of 64"},
    {FUNCTION("<8 x half>", "<8 x half>", "wmma.f16.16x16x16.f16", ", i1 true"),
     "run f.ll --interp --mcpu gfx1200", "a choice of halves"},
    {FUNCTION("<8 x float>", "<2 x half>", "wmma.f32.16x16x16.f16", ""),
     "compile f.ll --mcpu gfx1200", "wmma"},
};

TEST_ROWS(types_of_another_chip_or_wave_are_refused, COUNT_OF(refusals))
{
    scratch_write("f.ll", refusals[row].ir);
    Outcome refused = shell("gcnsim %s", refusals[row].command);
    EXPECT_STATUS(refused, 2);
    EXPECT_CONTAINS(refused.err, refusals[row].message);
}
