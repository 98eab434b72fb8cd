/* The intrinsics whose operands are rows of numbers, packed bit to bit whatever their type in the
 * IR: matrix products, conversions of narrow floats, and transposing reads. */
#ifndef FRONTEND_IR_PACKED_H
#define FRONTEND_IR_PACKED_H

#include "frontend/ir/ir.h"

/* The first five are in the order in which a scaled product numbers them. */
typedef enum {
    IR_ELEMENT_FP8,
    IR_ELEMENT_BF8,
    IR_ELEMENT_FP6,
    IR_ELEMENT_BF6,
    IR_ELEMENT_FP4,
    IR_ELEMENT_F16,
    IR_ELEMENT_BF16,
    IR_ELEMENT_XF32, /* a float of which only 10 bits of fraction count */
    IR_ELEMENT_F32,
    IR_ELEMENT_F64,
    IR_ELEMENT_I4,
    IR_ELEMENT_I8,
    IR_ELEMENT_I32,
    IR_ELEMENT_COUNT
} IrElement;

unsigned ir_element_bits(IrElement element);

/* The operands are A, B and C, and then those that the kind names. */
typedef enum {
    IR_MATRIX_DENSE,  /* cbsz, abid, blgp */
    IR_MATRIX_SPARSE, /* the indices, cbsz, abid; A holds two of each four elements */
    IR_MATRIX_SCALED, /* the elements of A and B; which byte scales A, of what; the same for B */
    /* WMMA and SWMMAC. Integer factors each follow a flag that says they are signed. The last
     * operand of integers is clamp, and that of a dense 16-bit result chooses a half. */
    IR_MATRIX_WAVE,
    IR_MATRIX_WAVE_SPARSE, /* the indices */
} IrMatrixKind;

typedef struct {
    IrMatrixKind kind;
    unsigned size, depth, blocks;
    IrElement elements[3]; /* of A, B and C */
    unsigned lanes;
    /* gfx11: each 16 lanes are a block, with all of A and B; an element of C has a dword. */
    bool is_repeated;
} IrMatrixForm;

static inline bool ir_matrix_is_of_wave(const IrMatrixForm *form)
{
    return form->kind == IR_MATRIX_WAVE || form->kind == IR_MATRIX_WAVE_SPARSE;
}

static inline bool ir_matrix_is_sparse(const IrMatrixForm *form)
{
    return form->kind == IR_MATRIX_SPARSE || form->kind == IR_MATRIX_WAVE_SPARSE;
}

const IrMatrixForm *ir_matrix_form(IrIntrinsic intrinsic); /* NULL if it is no matrix product */
/* The same with the elements that a scaled call names, and the layout that a WMMA's types imply.
 * False if its operands cannot hold those. */
bool ir_matrix_form_of(const IrInst *call, IrMatrixForm *form);
/* Of a WMMA, in that layout; false if there is no such. */
bool ir_matrix_lay_out(IrIntrinsic intrinsic, unsigned lanes, bool is_repeated, IrMatrixForm *form);
/* Which operand of the call is A (0), B (1), C (2) or the indices (3). */
uint32_t ir_matrix_operand(const IrMatrixForm *form, unsigned operand);
/* The same product, but that the other halves of a 16-bit result are undefined, rather than C's. */
IrIntrinsic ir_matrix_untied(IrIntrinsic intrinsic);
/* The width of the type of A (0), B (1) or C (2). */
unsigned ir_matrix_bits(const IrMatrixForm *form, unsigned operand);
/* How many elements each lane has of A (0), B (1) or C (2). */
unsigned ir_matrix_items(const IrMatrixForm *form, unsigned operand);
/* LLVM takes two scales that are the constant 0 to mean that there are none. */
bool ir_matrix_has_scales(const IrInst *call);

typedef enum {
    IR_CONVERTED = 'x',        /* if there are two such operands, their elements alternate */
    IR_CONVERSION_SCALE = 's', /* a float, of which only the exponent counts */
    IR_CONVERSION_SEED = 'r',  /* of stochastic rounding */
    IR_CONVERSION_OLD = 'o',   /* a dword, of which the result replaces a part */
    IR_CONVERSION_SOURCE_PART = 'i',
    IR_CONVERSION_RESULT_PART = 'd',
} IrConversionRole;

typedef struct {
    IrElement from, to;
    unsigned count;
    const char *roles; /* an IrConversionRole for each operand */
} IrConversion;

const IrConversion *ir_conversion(IrIntrinsic intrinsic); /* NULL if it is none */
int ir_conversion_operand(const IrConversion *conversion, IrConversionRole role); /* or -1 */
unsigned ir_conversion_sources(const IrConversion *conversion);

/* Of a transposing read from LDS; 0 for any other intrinsic. */
unsigned ir_transposed_element_bits(IrIntrinsic intrinsic);

/* What the signature of one of these leaves open. True for any other intrinsic. */
bool ir_packed_accepts(IrIntrinsic intrinsic, const IrType *function_type);

#endif
