/* Where the elements of a matrix product lie in a wave. */
#ifndef FRONTEND_INTERP_RULES_LAYOUT_H
#define FRONTEND_INTERP_RULES_LAYOUT_H

#include "frontend/ir/packed.h"

typedef struct {
    IrMatrixForm form;
    unsigned broadcast_mask, broadcast_block; /* these bits of A's block number are replaced */
    unsigned lane_pattern;                    /* of B: blgp */
} MatrixLayout;

/* One of the elements that a lane holds of an operand. */
typedef struct {
    unsigned item, lane;
} MatrixPlace;

typedef struct {
    unsigned block, row, column;
} MatrixEntry;

/* How many elements a row of A (0) stores, or a column of B (1). */
unsigned matrix_line_length(const IrMatrixForm *form, unsigned operand);
/* The entry of C, and of the result, that lies there. */
MatrixEntry matrix_entry_at(const IrMatrixForm *form, MatrixPlace place);
/* The two factors of that entry's product number `k`. For a sparse A, `k` counts what is stored. */
MatrixPlace matrix_place_in_a(const MatrixLayout *layout, MatrixEntry entry, unsigned k);
MatrixPlace matrix_place_in_b(const MatrixLayout *layout, MatrixEntry entry, unsigned k);
/* The lane that holds the scale of element `k` of a row of A or a column of B. */
unsigned matrix_scale_lane(const IrMatrixForm *form, unsigned line, unsigned k);

#endif
