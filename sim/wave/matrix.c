#include "sim/wave/matrix.h"

#include "sim/wave/float_mode.h"
#include "sim/wave/semantics.h"

static uint16_t position_of(MatrixPlace place)
{
    return (uint16_t)(place.item * WAVE_LANES + place.lane);
}

static void lay_out(MatrixPlan *plan)
{
    const MatrixShape *shape = &plan->shape;
    unsigned lanes_per_k = shape->m * shape->blocks;
    plan->a_items = shape->products * lanes_per_k / WAVE_LANES;
    plan->b_items = shape->k * lanes_per_k / WAVE_LANES;
    plan->d_items = shape->n * lanes_per_k / WAVE_LANES;
    unsigned first_row = matrix_place_a(shape, 0, 0, 0).lane;
    for (unsigned product = 0; product < shape->products; product++)
        plan->a_of_product[product] =
            (uint16_t)(position_of(matrix_place_a(shape, 0, 0, product)) - first_row);
    for (unsigned k = 0; k < shape->k; k++)
        plan->b_of_k[k] = position_of(matrix_place_b(shape, 0, k, 0));
    for (unsigned block = 0; block < shape->blocks; block++)
        for (unsigned row = 0; row < shape->m; row++)
            for (unsigned column = 0; column < shape->n; column += QUAD_LANES) {
                MatrixPlace d = matrix_place_d(shape, block, row, column);
                plan->a_of_row[d.item][d.lane / QUAD_LANES] =
                    (uint8_t)matrix_place_a(shape, block, row, 0).lane;
                plan->b_of_column[d.item][d.lane / QUAD_LANES] =
                    (uint8_t)matrix_place_b(shape, block, 0, column).lane;
            }
}

void translate_matrix(Translator *t)
{
    MatrixPlan *plan = ARENA_NEW(&t->engine->arena, MatrixPlan, 1);
    plan->shape = matrix_shape(t->target, t->inst);
    lay_out(plan);
    plan->flushes =
        plan->shape.summation == SUM_PAIRWISE ||
        (plan->shape.a == ELEMENT_F32 && !(t->mode >> MODE_DENORMAL_F32_SHIFT & DENORMAL_INPUTS));
    plan->saturates = t->mode & MODE_FP16_OVERFLOW && plan->shape.d != ELEMENT_F64 &&
                      target_has(t->target, FEATURE_MFMA_SATURATES);

    /* The handler finds the registers in op->inst, but a C that is a scalar in op->src[0]. */
    bool scalar_c = !code_is_vgpr(t->inst->src[plan->shape.src_c].code);
    OpSource c = scalar_c ? scalar_source(t, plan->shape.src_c) : constant_source(0);
    Op *op = emit(t, find_matrix_handler(t->engine));
    op->src[0] = c;
    op->table = plan;
}
