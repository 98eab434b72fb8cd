/* The matrix products of random kernels, and their conversions of narrow floats. */
#include "frontend/ir/packed.h"
#include "frontend/lower/lower.h"
#include "frontend/verify/fuzz/generator.h"

enum { DISTINCT_DWORDS = 3, LONGEST_CHAIN = 3 };

/* One that `is_wanted` and that the target has; IR_NOT_INTRINSIC if there is none. */
static IrIntrinsic pick_intrinsic(Generator *generator, bool (*is_wanted)(IrIntrinsic))
{
    IrIntrinsic picked = IR_NOT_INTRINSIC;
    unsigned count = 0;
    for (IrIntrinsic i = 0; i < IR_INTRINSIC_COUNT; i++)
        if (is_wanted(i) && lower_has_instruction(&generator->module->recipe->target, i) &&
            !roll(generator, ++count))
            picked = i;
    return picked;
}

static const char *vector_type(Generator *generator, unsigned count, const char *element)
{
    return count == 1 ? element
                      : arena_printf(&generator->module->arena, "<%u x %s>", count, element);
}

/* Elements that IR has no type for are passed in integers. */
static const char *packed_type(Generator *generator, IrElement element, unsigned count)
{
    switch (element) {
    case IR_ELEMENT_F16: return vector_type(generator, count, "half");
    case IR_ELEMENT_BF16: return vector_type(generator, count, "bfloat");
    case IR_ELEMENT_XF32:
    case IR_ELEMENT_F32: return vector_type(generator, count, "float");
    case IR_ELEMENT_F64: return vector_type(generator, count, "double");
    default: return vector_type(generator, MAX_OF(count * ir_element_bits(element) / 32, 1), "i32");
    }
}

/* A dword whose elements are all within a few powers of two of 1. */
static const char *moderate_dword(Generator *generator, IrElement element)
{
    static const struct {
        uint32_t kept, set;
    } masks[IR_ELEMENT_COUNT] = {
        [IR_ELEMENT_FP8] = {0x8f8f8f8f, 0x30303030},  [IR_ELEMENT_BF8] = {0x87878787, 0x38383838},
        [IR_ELEMENT_F16] = {0x8f008fff, 0x30003000},  [IR_ELEMENT_BF16] = {0x81f081ff, 0x3e003e00},
        [IR_ELEMENT_XF32] = {0x81ffffff, 0x3e000000}, [IR_ELEMENT_F32] = {0x81ffffff, 0x3e000000},
        [IR_ELEMENT_F64] = {0x803fffff, 0x3fc00000}};
    const char *dword = pick_operand(generator, INT_SHAPE(32));
    if (!masks[element].kept)
        return dword;
    dword = emit_value(generator, "and i32 %s, %d", dword, (int32_t)masks[element].kept);
    return emit_value(generator, "or i32 %s, %d", dword, (int32_t)masks[element].set);
}

/* With its type, as an operand. */
static const char *packed_value(Generator *generator, const char *type, IrElement element,
                                unsigned bits)
{
    const char *dwords[DISTINCT_DWORDS];
    unsigned count = MAX_OF(bits / 32, 1), distinct = MIN_OF(count, DISTINCT_DWORDS);
    for (unsigned i = 0; i < distinct; i++)
        dwords[i] = moderate_dword(generator, element);
    const char *row = vector_type(generator, count, "i32");
    const char *value = count == 1 ? dwords[0] : "zeroinitializer";
    for (unsigned i = 0; i < count && count > 1; i++)
        value = emit_value(generator, "insertelement %s %s, i32 %s, i32 %u", row, value,
                           dwords[i < distinct ? i : roll(generator, distinct)], i);
    if (bits == 16) {
        value = emit_value(generator, "trunc i32 %s to i16", value);
        row = "i16";
    }
    return arena_printf(&generator->module->arena, "%s %s", type,
                        emit_value(generator, "bitcast %s %s to %s", row, value, type));
}

/* Stores all of it, and keeps one element for later statements. */
static void keep_result(Generator *generator, const char *value, Shape shape)
{
    size_t scope = generator->values.count;
    remember(generator, value, shape);
    if (shape.lanes == 1)
        return;
    close_scope(generator, scope);
    remember(generator,
             emit_value(generator, "extractelement %s %s, i32 %u", shape_name(generator, shape),
                        value, roll(generator, shape.lanes)),
             shape_element(shape));
}

static bool is_matrix_product(IrIntrinsic intrinsic)
{
    return ir_matrix_form(intrinsic) != NULL;
}

static const char *factor_value(Generator *generator, const IrMatrixForm *form, unsigned operand)
{
    IrElement element = form->elements[operand];
    unsigned count = ir_matrix_items(form, operand), bits = count * ir_element_bits(element);
    const char *type = packed_type(generator, element, count);
    if (element == IR_ELEMENT_BF16 && (ir_matrix_items(form, 0) <= 4 || ir_matrix_is_of_wave(form)))
        type = vector_type(generator, count, "i16");
    else if (ir_element_bits(element) == 8 && bits == 64 && form->kind == IR_MATRIX_DENSE)
        type = "i64";
    return packed_value(generator, type, element, bits);
}

/* Four exponents near that of 1, and which of them counts. */
static const char *scale_operands(Generator *generator)
{
    const char *bytes =
        emit_value(generator, "and i32 %s, %d", pick_operand(generator, INT_SHAPE(32)), 0x03030303);
    bytes = emit_value(generator, "add i32 %s, %d", bytes, 0x7e7e7e7e);
    return arena_printf(&generator->module->arena, "i32 %u, i32 %s", roll(generator, 4), bytes);
}

/* Each pair of indices must ascend: the first is 0 or 1, and the second 2 or 3. */
static const char *sparse_indices(Generator *generator)
{
    const char *indices =
        emit_value(generator, "and i32 %s, %d", pick_operand(generator, INT_SHAPE(32)), 0x55555555);
    return emit_value(generator, "or i32 %s, %d", indices, (int32_t)0x88888888);
}

static const char *sparse_operands(Generator *generator)
{
    const char *indices = sparse_indices(generator);
    unsigned cbsz = chance(generator, 20), abid = roll(generator, 4);
    return arena_printf(&generator->module->arena, "i32 %s, i32 %u, i32 %u", indices, cbsz, abid);
}

static const char *control_operands(Generator *generator, const IrMatrixForm *form)
{
    Arena *arena = &generator->module->arena;
    if (form->kind == IR_MATRIX_SPARSE)
        return sparse_operands(generator);
    if (form->kind == IR_MATRIX_SCALED) {
        const char *a = "i32 0, i32 0", *b = a;
        if (chance(generator, 75)) {
            a = scale_operands(generator);
            b = scale_operands(generator);
        }
        return arena_printf(arena, "i32 %u, i32 %u, %s, %s", form->elements[0], form->elements[1],
                            a, b);
    }
    bool doubles = form->elements[0] == IR_ELEMENT_F64;
    bool takes_blgp = doubles ? target_has(&generator->module->recipe->target, FEATURE_MFMA_F64_NEG)
                              : form->blocks > 1 || form->elements[0] == IR_ELEMENT_F32;
    unsigned cbsz = doubles ? 0 : roll(generator, (unsigned)__builtin_ctz(form->blocks) + 1);
    unsigned abid = roll(generator, 1U << cbsz), blgp = takes_blgp ? roll(generator, 8) : 0;
    return arena_printf(arena, "i32 %u, i32 %u, i32 %u", cbsz, abid, blgp);
}

static const char *write_product(Generator *generator, IrIntrinsic intrinsic, const char *type,
                                 const char *addend)
{
    IrMatrixForm form = *ir_matrix_form(intrinsic);
    const char *suffix = "";
    for (unsigned i = 0; i < 2 && form.kind == IR_MATRIX_SCALED; i++) {
        form.elements[i] = (IrElement)roll(generator, IR_ELEMENT_FP4 + 1);
        suffix = arena_printf(&generator->module->arena, "%s.v%ui32", suffix,
                              ir_element_bits(form.elements[i]));
    }
    const char *a = factor_value(generator, &form, 0), *b = factor_value(generator, &form, 1);
    const char *controls = control_operands(generator, &form);
    return emit_value(generator, "call %s @llvm.%s%s(%s, %s, %s, %s)", type,
                      ir_intrinsic_name(intrinsic), suffix, a, b, addend, controls);
}

static const char *random_flag(Generator *generator)
{
    return chance(generator, 50) ? "i1 true" : "i1 false";
}

/* A register of indices may hold several sets, which a shift chooses among. */
static const char *wave_indices(Generator *generator, const IrMatrixForm *form)
{
    unsigned bits = 2 * ir_matrix_items(form, 0);
    const char *indices = sparse_indices(generator);
    if (bits < 32) {
        indices =
            emit_value(generator, "lshr i32 %s, %u", indices, bits * roll(generator, 32 / bits));
        indices = emit_value(generator, "trunc i32 %s to i%u", indices, bits);
    }
    return arena_printf(&generator->module->arena, ", i%u %s", bits, indices);
}

static const char *write_wave_product(Generator *generator, IrIntrinsic intrinsic,
                                      const IrMatrixForm *form, const char *type,
                                      const char *addend)
{
    Arena *arena = &generator->module->arena;
    bool integers = form->elements[2] == IR_ELEMENT_I32,
         halves = ir_element_bits(form->elements[2]) == 16;
    const char *factors[2], *last = ir_matrix_is_sparse(form) ? wave_indices(generator, form) : "";
    for (unsigned i = 0; i < 2; i++) {
        factors[i] = factor_value(generator, form, i);
        if (integers)
            factors[i] = arena_printf(arena, "%s, %s", random_flag(generator), factors[i]);
    }
    if (integers || (halves && !ir_matrix_is_sparse(form)))
        last = arena_printf(arena, "%s, %s", last,
                            integers || form->is_repeated ? random_flag(generator) : "i1 false");
    /* Only these leave no half undefined. */
    const char *suffix = halves && form->is_repeated ? ".tied" : "";
    return emit_value(generator, "call %s @llvm.%s%s(%s, %s, %s%s)", type,
                      ir_intrinsic_name(intrinsic), suffix, factors[0], factors[1], addend, last);
}

/* Each accumulates onto the last. Some of the sums on the way stay alive. */
void write_matrix_products(Generator *generator)
{
    IrIntrinsic intrinsic = pick_intrinsic(generator, is_matrix_product);
    const Target *target = &generator->module->recipe->target;
    IrMatrixForm form = *ir_matrix_form(intrinsic);
    bool is_of_wave = ir_matrix_is_of_wave(&form);
    if (is_of_wave)
        ir_matrix_lay_out(intrinsic, target_wave_lanes(target),
                          target->family->matrix_core == MATRIX_CORE_RDNA3, &form);
    IrElement sum = form.elements[2];
    Shape shape = {sum != IR_ELEMENT_I32 && sum != IR_ELEMENT_BF16, ir_element_bits(sum),
                   ir_matrix_bits(&form, 2) / ir_element_bits(sum)};
    Arena *arena = &generator->module->arena;
    const char *type = shape_name(generator, shape);
    const char *addend = chance(generator, 60)
                             ? packed_value(generator, type, sum, shape.bits * shape.lanes)
                             : arena_printf(arena, "%s %s", type,
                                            splat_constant(generator, shape, roll(generator, 2)));
    for (unsigned left = 1 + roll(generator, LONGEST_CHAIN); left--;) {
        const char *result = is_of_wave
                                 ? write_wave_product(generator, intrinsic, &form, type, addend)
                                 : write_product(generator, intrinsic, type, addend);
        addend = arena_printf(arena, "%s %s", type, result);
        if (!left || chance(generator, 30))
            keep_result(generator, result, shape);
    }
}

static bool is_conversion(IrIntrinsic intrinsic)
{
    return ir_conversion(intrinsic) != NULL;
}

static const char *converted_type(Generator *generator, const IrConversion *conversion)
{
    unsigned width = ir_element_bits(conversion->to);
    if (width == 8 && conversion->count == 2 &&
        ir_conversion_operand(conversion, IR_CONVERSION_SCALE) >= 0)
        return "<2 x i16>";
    return packed_type(generator, conversion->to, MAX_OF(conversion->count, 32 / width));
}

static const char *part_number(Generator *generator, unsigned bits)
{
    if (bits == 16)
        return chance(generator, 50) ? "i1 true" : "i1 false";
    return arena_printf(&generator->module->arena, "i32 %u", roll(generator, 32 / bits));
}

static const char *conversion_operand(Generator *generator, const IrConversion *conversion,
                                      IrConversionRole role)
{
    IrElement from = conversion->from;
    unsigned count = conversion->count / ir_conversion_sources(conversion);
    unsigned bits = count * ir_element_bits(from);
    switch (role) {
    case IR_CONVERTED:
        return packed_value(generator, packed_type(generator, from, count),
                            chance(generator, 70) ? from : IR_ELEMENT_I8,
                            ir_element_bits(from) < 16 ? MAX_OF(bits, 32) : bits);
    case IR_CONVERSION_SCALE: return packed_value(generator, "float", IR_ELEMENT_F32, 32);
    case IR_CONVERSION_SEED: return packed_value(generator, "i32", IR_ELEMENT_I8, 32);
    case IR_CONVERSION_OLD:
        return packed_value(generator, converted_type(generator, conversion), IR_ELEMENT_I8, 32);
    case IR_CONVERSION_SOURCE_PART: return part_number(generator, bits);
    default: return part_number(generator, conversion->count * ir_element_bits(conversion->to));
    }
}

void write_conversion(Generator *generator)
{
    IrIntrinsic intrinsic = pick_intrinsic(generator, is_conversion);
    const IrConversion *conversion = ir_conversion(intrinsic);
    if (!conversion) {
        write_idiom(generator);
        return;
    }
    const char *type = converted_type(generator, conversion), *operands = "";
    for (const char *role = conversion->roles; *role; role++)
        operands =
            arena_printf(&generator->module->arena, "%s%s%s", operands, *operands ? ", " : "",
                         conversion_operand(generator, conversion, (IrConversionRole)*role));
    const char *result =
        emit_value(generator, "call %s @llvm.%s(%s)", type, ir_intrinsic_name(intrinsic), operands);
    Shape shape = {false, 32, MAX_OF(conversion->count * ir_element_bits(conversion->to) / 32, 1)};
    keep_result(
        generator,
        emit_value(generator, "bitcast %s %s to %s", type, result, shape_name(generator, shape)),
        shape);
}
