/* How the handlers of matrix instructions bring the factors of one chunk of D together. */
#ifndef SIM_WAVE_LANES_MATRIX_FACTORS_H
#define SIM_WAVE_LANES_MATRIX_FACTORS_H

#include "sim/wave/lanes/element.h"
#include "sim/wave/lanes/matrix_sums.h"
#include "sim/wave/matrix.h"

/* A or B, unpacked as MatrixPlan and Products say. */
typedef struct {
    _Alignas(CHUNK_BYTES) uint32_t value[MATRIX_MOST_ITEMS * WAVE_LANES];
    _Alignas(CHUNK_BYTES) uint32_t extra[MATRIX_MOST_ITEMS * WAVE_LANES];
    I32 largest_exponent; /* enormous if some element is not finite */
} Factors;

enum { ENORMOUS_EXPONENT = -2 * NO_EXPONENT };

INLINE U32 *registers_of(Wave *wave, const Operand *operand)
{
    return chunks_at(wave, vgpr_offset(operand->code - REG_VGPR));
}

INLINE U32 *chunk_at(uint32_t *array, unsigned position)
{
    return (U32 *)&array[position];
}

/* Only in a 4x4 block can the two ends of a chunk lie in different rows. */
INLINE void spread_row(U32 *to, const uint32_t *from, const MatrixPlan *plan, unsigned first_row,
                       unsigned last_row)
{
    const uint16_t *positions = plan->a_of_product;
    unsigned count = plan->shape.products;
    for (unsigned i = 0; i < count; i++)
        to[i] = splat(from[positions[i] + first_row]);
    for (unsigned i = 0; i < count && first_row != last_row; i++)
        to[i] = CHOOSE(lane_numbers(0) < QUAD_LANES, to[i], splat(from[positions[i] + last_row]));
}

/* Finds the elements of B that a row of a sparse A meets. */
INLINE void follow_indices(const MatrixPlan *plan, const Vreg *indices, unsigned row,
                           uint16_t *b_positions)
{
    for (unsigned i = 0; i < plan->shape.products; i++) {
        unsigned position = plan->a_of_product[i] + row;
        b_positions[i] = plan->b_of_k[matrix_sparse_k(&plan->shape, i, position / WAVE_LANES,
                                                      indices->u32[position % WAVE_LANES])];
    }
}

#endif
