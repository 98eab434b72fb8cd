/* The `detail` of run_matrix_product and run_dot_product, with a cell for each element. */
#ifndef FRONTEND_INTERP_RULES_PRODUCTS_H
#define FRONTEND_INTERP_RULES_PRODUCTS_H

#include "frontend/interp/op.h"
#include "frontend/interp/rules/layout.h"
#include "frontend/interp/rules/sums.h"

typedef struct {
    Cells elements;
    Encoding encoding; /* unless they are integers */
    CellId scale;      /* or NO_CELL */
    bool is_unsigned;
} Factors;

typedef struct {
    Factors factors[2];
    Cells addends, results;
    SumRules rules; /* of floats */
    /* Of a matrix product: */
    bool clamps; /* integers */
    MatrixLayout layout;
    Cells indices; /* for each element of a sparse A, its place among four of B */
} Products;

#endif
