/* What a matrix instruction multiplies, and where in its registers each element lies. */
#ifndef ISA_MATRIX_H
#define ISA_MATRIX_H

#include "isa/element.h"
#include "isa/inst.h"

/* How products are summed; docs/matrix.md describes each. */
typedef enum {
    SUM_INTEGER,
    SUM_FUSED,     /* an FMA for each product */
    SUM_EXACT,     /* each step is rounded once */
    SUM_PAIRWISE,  /* in f32, without denormals */
    SUM_ALIGNED,   /* in fixed point, truncated to the largest product of the step */
    SUM_TRUNCATED, /* gfx11's dot products */
    SUM_FLOORED,   /* gfx12's */
} Summation;

typedef enum {
    LAYOUT_MFMA,
    LAYOUT_REPEATED, /* gfx11: each 16 lanes have all of A and B, and each element of D a dword */
    LAYOUT_SHARED,   /* gfx12: each 16 lanes have a share of the k */
} MatrixLayoutKind;

enum { NEGATES_A = 1, NEGATES_B = 2, NEGATES_C = 4 };
enum { WMMA_SIZE = 16 };
enum { MATRIX_MOST_K = 128, MATRIX_MOST_ITEMS = 32, MATRIX_SCALE_BLOCK = 32 };
/* Operands beyond A, B and C, as indices of Inst.src. */
enum { SRC_SPARSE_INDICES = 2, SRC_SCALE_A = 3, SRC_SCALE_B = 4 };

/* Each block is D = A * B + C, where A is m by k and B is k by n. */
typedef struct {
    unsigned m, n, k, blocks;
    unsigned products; /* for one element of D: k, or half of that if A is sparse */
    Element a, b, d;
    MatrixLayoutKind layout;
    unsigned lanes;  /* of the wave */
    unsigned passes; /* of four cycles each; not known of a WMMA */
    Summation summation;
    unsigned step; /* products that are summed together before they join the accumulator */
    bool sparse, scaled;
    unsigned src_c; /* as an index of Inst.src */

    /* What cbsz, abid and blgp come to. */
    unsigned broadcast_mask, broadcast_block, lane_pattern, negations;
    unsigned index_shift; /* the lowest bit of the sparse indices */

    /* What the modifiers of a WMMA come to. Its `negations` has at most NEGATES_C. */
    unsigned negated_products; /* bit 0 for the even ones, and bit 1 for the odd */
    bool absolute_c;
    bool high_half; /* of each dword holds C and D */
} MatrixShape;

/* For an instruction that isa_is_matrix(). */
MatrixShape matrix_shape(const Target *target, const Inst *inst);

/* A lane's registers hold items, packed from the lowest bit up. */
typedef struct {
    unsigned lane, item;
} MatrixPlace;

/* `product` counts the elements that a row of A stores. The broadcast of blocks is applied, and of
 * a repeated A this is the copy among the lanes that compute the row. */
MatrixPlace matrix_place_a(const MatrixShape *shape, unsigned block, unsigned row,
                           unsigned product);
/* Before blgp: the element is read from matrix_lane_of_b() of this lane. Of a repeated B, the first
 * copy. */
MatrixPlace matrix_place_b(const MatrixShape *shape, unsigned block, unsigned k, unsigned column);
unsigned matrix_lane_of_b(const MatrixShape *shape, unsigned lane);
/* And of C. */
MatrixPlace matrix_place_d(const MatrixShape *shape, unsigned block, unsigned row, unsigned column);

/* The k of a stored element of a sparse A, given the register of indices in that element's lane. */
static inline unsigned matrix_sparse_k(const MatrixShape *shape, unsigned product, unsigned item,
                                       uint32_t indices)
{
    return product / 2 * 4 + (indices >> (shape->index_shift + 2 * item) & 3);
}

/* The lane that holds the scale of a row of A, or of a column of B, at this k. */
static inline unsigned matrix_scale_lane(const MatrixShape *shape, unsigned row, unsigned k)
{
    return row + shape->m * (k / MATRIX_SCALE_BLOCK);
}

/* The lowest bit of the scale in SRC_SCALE_A or SRC_SCALE_B. */
unsigned matrix_scale_shift(const Inst *inst, unsigned source);

#endif
