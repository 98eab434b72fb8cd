#include "sim/wave/matrix.h"

#include "sim/wave/float_mode.h"
#include "sim/wave/measured.h"

static uint16_t position_of(MatrixPlace place)
{
    return (uint16_t)(place.item * WAVE_LANES + place.lane);
}

static unsigned items_in(const Operand *operand, Element element)
{
    return 32u * operand->dwords / element_formats[element].bits;
}

static void lay_out(MatrixPlan *plan, const Inst *inst)
{
    const MatrixShape *shape = &plan->shape;
    bool repeated = shape->layout == LAYOUT_REPEATED;
    plan->a_items = items_in(&inst->src[0], shape->a);
    plan->b_items = items_in(&inst->src[1], shape->b);
    plan->d_items = items_in(&inst->dst[0], shape->d);
    plan->d_stride = plan->d_items * shape->lanes / (shape->blocks * shape->m * shape->n);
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
                    (uint8_t)(repeated ? d.lane : matrix_place_b(shape, block, 0, column).lane);
            }
}

static void translate_wave_matrix(Translator *t, MatrixPlan *plan)
{
    const MatrixShape *shape = &plan->shape;
    plan->flushes = shape->summation == SUM_TRUNCATED && shape->a == ELEMENT_BF16;
    plan->saturates = shape->d == ELEMENT_I32 ? t->inst->clamp : t->mode & MODE_FP16_OVERFLOW;
    unsigned c = t->inst->src[shape->src_c].code;
    OperandType type = shape->d == ELEMENT_F16    ? TYPE_F16
                       : shape->d == ELEMENT_BF16 ? TYPE_BF16
                                                  : TYPE_F32;
    Op *op = emit(t, find_wave_matrix_handler(t->engine));
    op->src[0] = constant_source(code_is_vgpr(c) ? 0 : constant_bits(c, type, 0));
    op->table = plan;
}

void translate_matrix(Translator *t)
{
    MatrixPlan *plan = ARENA_NEW(&t->engine->arena, MatrixPlan, 1);
    plan->shape = matrix_shape(t->target, t->inst);
    lay_out(plan, t->inst);
    if (plan->shape.layout != LAYOUT_MFMA) {
        translate_wave_matrix(t, plan);
        return;
    }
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
