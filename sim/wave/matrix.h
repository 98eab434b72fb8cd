/* A matrix instruction, laid out at translation for lanes/matrix.c or lanes/wave_matrix.c. */
#ifndef SIM_WAVE_MATRIX_H
#define SIM_WAVE_MATRIX_H

#include "isa/matrix.h"
#include "sim/wave/op.h"

/* This many neighbouring lanes of D always lie in one row, in consecutive columns. */
enum { QUAD_LANES = 4, QUADS = WAVE_LANES / QUAD_LANES };

/*
 * The handler unpacks A and B into arrays that have WAVE_LANES entries for each item. An element's
 * position in one is the sum of two parts: one for its k, and one for its row or column.
 */
typedef struct {
    MatrixShape shape;
    uint16_t a_of_product[MATRIX_MOST_K], b_of_k[MATRIX_MOST_K];
    /* By the item and the quad of D. */
    uint8_t a_of_row[MATRIX_MOST_ITEMS][QUADS], b_of_column[MATRIX_MOST_ITEMS][QUADS];
    unsigned a_items, b_items, d_items;
    unsigned d_stride; /* 2 where D has only one half of each dword; `d_items` counts both */
    bool flushes;      /* denormals of A and B */
    bool saturates;    /* a result that overflows */
} MatrixPlan;

#endif
