#include "frontend/ir/packed.h"

#include "core/launch.h"

#include <string.h>

static const IrMatrixForm matrices[IR_INTRINSIC_COUNT] = {
#define MATRIX(name, spelling, kind, size, depth, blocks, a, b)                     \
    [IN_AMDGCN_##name] = {IR_MATRIX_##kind,                                         \
                          size,                                                     \
                          depth,                                                    \
                          blocks,                                                   \
                          {IR_ELEMENT_##a, IR_ELEMENT_##b, SUM_OF(IR_ELEMENT_##a)}, \
                          WAVE_LANES,                                               \
                          false},
#define SUM_OF(a)                             \
    ((a) == IR_ELEMENT_I8    ? IR_ELEMENT_I32 \
     : (a) == IR_ELEMENT_F64 ? IR_ELEMENT_F64 \
                             : IR_ELEMENT_F32)
#define WAVE_MATRIX(name, spelling, operands, depth, a, b, c)                              \
    [IN_AMDGCN_##name] = {                                                                 \
        KIND_##operands, 16,   depth, 1, {IR_ELEMENT_##a, IR_ELEMENT_##b, IR_ELEMENT_##c}, \
        WAVE_LANES,      false},
#define KIND_WAVE IR_MATRIX_WAVE
#define KIND_WAVE_HALVES IR_MATRIX_WAVE
#define KIND_WAVE_INTEGERS IR_MATRIX_WAVE
#define KIND_WAVE_SPARSE IR_MATRIX_WAVE_SPARSE
#define KIND_WAVE_SPARSE_INTEGERS IR_MATRIX_WAVE_SPARSE
#include "frontend/ir/matrix.def"
};

static const IrConversion conversions[IR_INTRINSIC_COUNT] = {
#define CONVERSION(name, spelling, from, to, count, roles) \
    [IN_AMDGCN_##name] = {IR_ELEMENT_##from, IR_ELEMENT_##to, count, roles},
#include "frontend/ir/conversion.def"
};

unsigned ir_element_bits(IrElement element)
{
    static const uint8_t bits[] = {
        [IR_ELEMENT_FP8] = 8,   [IR_ELEMENT_BF8] = 8,   [IR_ELEMENT_FP6] = 6,
        [IR_ELEMENT_BF6] = 6,   [IR_ELEMENT_FP4] = 4,   [IR_ELEMENT_F16] = 16,
        [IR_ELEMENT_BF16] = 16, [IR_ELEMENT_XF32] = 32, [IR_ELEMENT_F32] = 32,
        [IR_ELEMENT_F64] = 64,  [IR_ELEMENT_I4] = 4,    [IR_ELEMENT_I8] = 8,
        [IR_ELEMENT_I32] = 32};
    return bits[element];
}

const IrMatrixForm *ir_matrix_form(IrIntrinsic intrinsic)
{
    return matrices[intrinsic].size ? &matrices[intrinsic] : NULL;
}

unsigned ir_matrix_items(const IrMatrixForm *form, unsigned operand)
{
    if (operand == 2)
        return (form->is_repeated ? 1 : form->blocks) * form->size * form->size / form->lanes;
    unsigned length = operand == 0 && ir_matrix_is_sparse(form) ? form->depth / 2 : form->depth;
    /* What cannot fill a dword of each lane leaves the upper lanes unused. */
    return MAX_OF(form->blocks * form->size * length / form->lanes,
                  32 / ir_element_bits(form->elements[operand]));
}

unsigned ir_matrix_bits(const IrMatrixForm *form, unsigned operand)
{
    return ir_matrix_items(form, operand) *
           (operand == 2 && form->is_repeated ? 32 : ir_element_bits(form->elements[operand]));
}

uint32_t ir_matrix_operand(const IrMatrixForm *form, unsigned operand)
{
    bool has_signs = ir_matrix_is_of_wave(form) && form->elements[2] == IR_ELEMENT_I32;
    return operand + (has_signs ? MIN_OF(operand + 1, 2) : 0);
}

IrIntrinsic ir_matrix_untied(IrIntrinsic intrinsic)
{
    return intrinsic == IN_AMDGCN_WMMA_F16_16X16X16_F16_TIED     ? IN_AMDGCN_WMMA_F16_16X16X16_F16
           : intrinsic == IN_AMDGCN_WMMA_BF16_16X16X16_BF16_TIED ? IN_AMDGCN_WMMA_BF16_16X16X16_BF16
                                                                 : intrinsic;
}

bool ir_matrix_lay_out(IrIntrinsic intrinsic, unsigned lanes, bool is_repeated, IrMatrixForm *form)
{
    *form = matrices[intrinsic];
    form->lanes = lanes;
    form->is_repeated = is_repeated;
    form->blocks = is_repeated ? lanes / form->size : 1;
    if (!is_repeated)
        return ir_matrix_untied(intrinsic) == intrinsic;
    return form->depth == form->size && form->elements[0] > IR_ELEMENT_BF8;
}

static bool holds_numbers(const IrType *type, unsigned bits)
{
    const IrType *scalar = ir_scalar(type);
    return (ir_is_int(scalar) || ir_is_float(scalar)) && scalar->bits >= 8 && scalar->bits <= 64 &&
           type->bits == bits;
}

static bool find_layout(IrIntrinsic intrinsic, const IrType *type, IrMatrixForm *form)
{
    for (unsigned i = 0; i < 4; i++) {
        bool fits = ir_matrix_lay_out(intrinsic, i % 2 ? 64 : 32, i / 2, form);
        for (unsigned operand = 0; operand < 3 && fits; operand++)
            fits = holds_numbers(type->fields[ir_matrix_operand(form, operand)],
                                 ir_matrix_bits(form, operand));
        if (fits)
            return true;
    }
    return false;
}

bool ir_matrix_form_of(const IrInst *call, IrMatrixForm *form)
{
    *form = matrices[ir_intrinsic_of(call)];
    if (ir_matrix_is_of_wave(form))
        return find_layout(ir_intrinsic_of(call), ir_callee(call)->type, form);
    for (unsigned i = 0; i < 2 && form->kind == IR_MATRIX_SCALED; i++) {
        uint64_t element;
        if (!ir_constant_bits(call->operands[3 + i], &element) || element > IR_ELEMENT_FP4)
            return false;
        form->elements[i] = (IrElement)element;
        if (call->operands[i]->type->bits < ir_matrix_bits(form, i))
            return false;
    }
    return true;
}

bool ir_matrix_has_scales(const IrInst *call)
{
    uint64_t a, b;
    return matrices[ir_intrinsic_of(call)].kind == IR_MATRIX_SCALED &&
           !(ir_constant_bits(call->operands[6], &a) && ir_constant_bits(call->operands[8], &b) &&
             !a && !b);
}

const IrConversion *ir_conversion(IrIntrinsic intrinsic)
{
    return conversions[intrinsic].count ? &conversions[intrinsic] : NULL;
}

int ir_conversion_operand(const IrConversion *conversion, IrConversionRole role)
{
    const char *found = strchr(conversion->roles, (int)role);
    return found ? (int)(found - conversion->roles) : -1;
}

unsigned ir_conversion_sources(const IrConversion *conversion)
{
    return strstr(conversion->roles, "xx") ? 2 : 1;
}

unsigned ir_transposed_element_bits(IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IN_AMDGCN_DS_READ_TR4_B64: return 4;
    case IN_AMDGCN_DS_READ_TR6_B96: return 6;
    case IN_AMDGCN_DS_READ_TR8_B64: return 8;
    case IN_AMDGCN_DS_READ_TR16_B64: return 16;
    default: return 0;
    }
}

static bool wave_matrix_accepts(IrIntrinsic intrinsic, const IrType *type)
{
    IrMatrixForm form;
    if (!find_layout(intrinsic, type, &form) ||
        ir_scalar(type->element)->bits != ir_element_bits(form.elements[2]))
        return false;
    if (form.kind == IR_MATRIX_WAVE)
        return true;
    const IrType *indices = type->fields[ir_matrix_operand(&form, 3)];
    return ir_is_int(indices) && indices->bits >= 2 * ir_matrix_items(&form, 0) &&
           indices->bits <= 32;
}

static bool matrix_accepts(const IrMatrixForm *form, const IrType *type)
{
    for (unsigned i = 0; i < 2; i++) {
        const IrType *factor = type->fields[i];
        if (!holds_numbers(factor,
                           form->kind == IR_MATRIX_SCALED ? factor->bits : ir_matrix_bits(form, i)))
            return false;
    }
    const IrType *sum = ir_scalar(type->element);
    bool is_right = form->elements[0] == IR_ELEMENT_I8    ? ir_is_int(sum) && sum->bits == 32
                    : form->elements[0] == IR_ELEMENT_F64 ? sum->kind == IR_TYPE_DOUBLE
                                                          : sum->kind == IR_TYPE_FLOAT;
    return is_right && type->fields[2] == type->element &&
           ir_length(type->element) == ir_matrix_items(form, 2);
}

static bool conversion_takes(const IrConversion *conversion, char role, const IrType *type)
{
    unsigned share =
        conversion->count * ir_element_bits(conversion->from) / ir_conversion_sources(conversion);
    bool is_part = ir_conversion_operand(conversion, IR_CONVERSION_SOURCE_PART) >= 0;
    if (role == IR_CONVERSION_SOURCE_PART || role == IR_CONVERSION_RESULT_PART)
        return ir_is_int(type) && type->bits <= 32;
    return holds_numbers(type, role == IR_CONVERTED && !is_part ? share : 32);
}

static bool conversion_accepts(const IrConversion *conversion, const IrType *type)
{
    if (type->count != strlen(conversion->roles))
        return false;
    for (size_t i = 0; i < type->count; i++)
        if (!conversion_takes(conversion, conversion->roles[i], type->fields[i]))
            return false;
    return holds_numbers(type->element,
                         MAX_OF(conversion->count * ir_element_bits(conversion->to), 32));
}

bool ir_packed_accepts(IrIntrinsic intrinsic, const IrType *type)
{
    unsigned transposed = ir_transposed_element_bits(intrinsic);
    if (transposed)
        return holds_numbers(type->element, transposed == 6 ? 96 : 64) &&
               type->fields[0]->space == IR_SPACE_LOCAL;
    if (ir_matrix_form(intrinsic))
        return ir_matrix_is_of_wave(&matrices[intrinsic])
                   ? wave_matrix_accepts(intrinsic, type)
                   : matrix_accepts(&matrices[intrinsic], type);
    if (ir_conversion(intrinsic))
        return conversion_accepts(&conversions[intrinsic], type);
    switch (intrinsic) {
    case IN_AMDGCN_FDOT2:
    case IN_AMDGCN_FDOT2_F32_BF16:
    case IN_AMDGCN_FDOT2C_F32_BF16:
        return holds_numbers(type->fields[0], 32) && holds_numbers(type->fields[1], 32);
    case IN_AMDGCN_FDOT2_F16_F16:
    case IN_AMDGCN_FDOT2_BF16_BF16:
        return holds_numbers(type->fields[0], 32) && holds_numbers(type->fields[1], 32) &&
               type->fields[2] == type->element && holds_numbers(type->element, 16) &&
               ir_scalar(type->element) == type->element;
    case IN_AMDGCN_PERMLANE16_SWAP:
    case IN_AMDGCN_PERMLANE32_SWAP:
        return type->element->kind == IR_TYPE_STRUCT && type->element->count == 2 &&
               type->element->fields[0] == type->fields[0] &&
               type->element->fields[1] == type->fields[0];
    default: return true;
    }
}
