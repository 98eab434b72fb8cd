/* The handler of WMMA and SWMMAC. It works on all the wave's lanes, whatever EXEC says. */
#include "sim/wave/lanes/dot_sums.h"
#include "sim/wave/lanes/matrix_factors.h"
#include "sim/wave/measured.h"

enum {
    F16_BIAS_GAP = BIAS - 1 + F16_LEAST_EXPONENT,
    F16_SHIFT = FRACTION_BITS - F16_FRACTION_BITS
};

enum { ROW_CHUNKS = WMMA_SIZE / CHUNK_LANES };

/* `which` is 0 for A, which takes the signs of negated products, and 1 for B. False if some
 * element is not finite. */
OUT_OF_LINE bool unpack(const MatrixPlan *plan, const U32 *registers, unsigned which,
                        Factors *factors)
{
    const MatrixShape *shape = &plan->shape;
    Element element = which ? shape->b : shape->a;
    const ElementFormat format = element_formats[element];
    unsigned negated = which ? 0 : shape->negated_products;
    int32_t sign = element_is_unsigned(element) ? 0 : 1 << (format.bits - 1);
    I32 all_finite = ~(I32){0};
    for (unsigned item = 0; item < (which ? plan->b_items : plan->a_items); item++)
        for (unsigned lane = 0; lane < shape->lanes; lane += CHUNK_LANES) {
            unsigned position = item * WAVE_LANES + lane;
            U32 bits =
                packed_field(registers + lane / CHUNK_LANES, item * format.bits, format.bits);
            if (shape->summation == SUM_INTEGER) {
                *chunk_at(factors->value, position) =
                    (U32) __builtin_convertvector(((I32)bits ^ sign) - sign, F32);
                continue;
            }
            Term term = factor_term(bits, &format, plan->flushes);
            *chunk_at(factors->value, position) = (U32)term.value ^ negated >> item % 2 << 31;
            *chunk_at(factors->extra, position) = (U32)term.exponent;
            all_finite &= is_finite(term.value);
        }
    return !ANY(~all_finite);
}

/* These two keep every bit of a NaN. The second takes only what an f16 holds. */
INLINE F32 widened(U32 bits, Element element)
{
    if (element != ELEMENT_F16)
        return (F32)(element == ELEMENT_BF16 ? bits << 16 : bits);
    U32 size = (bits & 0x7fff) << F16_SHIFT;
    size = CHOOSE((bits & 0x7c00) == 0x7c00, size | INFINITE_BITS,
                  (U32)((F32)size * power_of_two(F16_BIAS_GAP)));
    return (F32)(size | bits >> 15 << 31);
}

INLINE U32 narrowed(F32 x, Element element)
{
    if (element != ELEMENT_F16)
        return element == ELEMENT_BF16 ? (U32)x >> 16 : (U32)x;
    U32 size = (U32)CHOOSE(is_finite(x), x * power_of_two(-F16_BIAS_GAP), x);
    return (size >> F16_SHIFT & 0x7fff) | (U32)x >> 31 << 15;
}

/* `column` is the first of a chunk. */
INLINE Term b_term(const Products *p, unsigned i, unsigned column)
{
    unsigned position = p->b_position[i] + column;
    return (Term){*(const F32 *)&p->b_value[position], *(const I32 *)&p->b_extra[position]};
}

INLINE F32 take_step(const Products *p, DotStep step, unsigned first, unsigned column, F32 c,
                     bool all_finite)
{
    Term products[MOST_STEP_TERMS];
    UNROLLED for (unsigned i = 0; i < step.count; i++) products[i] = product_term(
        (Term){a_value(p, first + i), (I32)p->a_extra[first + i]}, b_term(p, first + i, column));
    F32 sum = finite_step(&step, products, c);
    if (all_finite && !ANY(~is_finite(c)))
        return sum;
    /* Copies, so that the originals can stay constants and registers. */
    const DotStep own_step = step;
    Term own_products[MOST_STEP_TERMS];
    I32 has_nan_factor = {0};
    UNROLLED for (unsigned i = 0; i < step.count; i++)
    {
        own_products[i] = products[i];
        has_nan_factor |=
            is_nan(a_value(p, first + i)) | is_nan(b_term(p, first + i, column).value);
    }
    return with_specials(&own_step, own_products, has_nan_factor, c, sum);
}

/* Each step waits for the last, so the chunks of a row take theirs side by side. */
INLINE void sum_in_steps(const Products *p, DotStep step, F32 *sums, bool all_finite)
{
    for (unsigned first = 0; first < p->count; first += step.count)
        UNROLLED for (unsigned i = 0; i < ROW_CHUNKS; i++) sums[i] =
            take_step(p, step, first, i * CHUNK_LANES, sums[i], all_finite);
}

/* `row` starts as that of C, and ends as that of D. */
INLINE void add_floats(const MatrixPlan *plan, const Products *p, U32 *row, bool all_finite)
{
    const MatrixShape *shape = &plan->shape;
    F32 sums[ROW_CHUNKS];
    for (unsigned i = 0; i < ROW_CHUNKS; i++) {
        F32 c = widened(row[i], shape->d);
        sums[i] = (F32)((U32)(shape->absolute_c ? magnitude(c) : c) ^
                        (shape->negations & NEGATES_C ? SIGN_BIT : 0));
    }
    if (shape->summation == SUM_TRUNCATED && shape->d == ELEMENT_F32)
        sum_in_steps(p, (DotStep){SUM_TRUNCATED, 2, 2, ELEMENT_F32, false}, sums, all_finite);
    else if (shape->summation == SUM_TRUNCATED)
        sum_in_steps(p, (DotStep){SUM_TRUNCATED, 2, 2, shape->d, plan->saturates}, sums,
                     all_finite);
    else if (shape->step == MOST_STEP_TERMS)
        sum_in_steps(p, (DotStep){SUM_FLOORED, MOST_STEP_TERMS, 4, ELEMENT_F32, false}, sums,
                     all_finite);
    else
        sum_in_steps(p, (DotStep){SUM_FLOORED, 4, 2, shape->d, plan->saturates}, sums, all_finite);
    for (unsigned i = 0; i < ROW_CHUNKS; i++)
        row[i] = narrowed(sums[i], shape->d);
}

/* The same; it moves `p` along the row. */
INLINE void add_integers(const MatrixPlan *plan, Products *p, U32 *row)
{
    unsigned step = plan->saturates ? p->step : p->count;
    for (unsigned i = 0; i < ROW_CHUNKS; i++, p->b_value += CHUNK_LANES)
        for (unsigned first = 0; first < p->count; first += step)
            row[i] = sum_integers(p, first, first + step, row[i], plan->saturates);
}

OUT_OF_LINE void multiply(Wave *wave, const Op *op, const Factors *a, const Factors *b,
                          bool all_finite, U32 *d)
{
    const MatrixPlan *plan = op->table;
    const MatrixShape *shape = &plan->shape;
    const Operand *c = &op->inst->src[shape->src_c];
    unsigned bits = element_formats[shape->d].bits;
    uint32_t mask = (uint32_t)low_bits(bits);
    uint16_t sparse_positions[MATRIX_MOST_K];
    Products p;
    p.b_position = shape->sparse ? sparse_positions : plan->b_of_k;
    p.count = shape->products;
    p.step = shape->step;

    for (unsigned item = shape->high_half; item < plan->d_items; item += plan->d_stride)
        for (unsigned lane = 0; lane < shape->lanes; lane += WMMA_SIZE) {
            unsigned a_lane = plan->a_of_row[item][lane / QUAD_LANES];
            spread_row(p.a_value, a->value, plan, a_lane, a_lane);
            if (shape->sparse)
                follow_indices(plan, &wave->vgpr[op->inst->src[SRC_SPARSE_INDICES].code - REG_VGPR],
                               a_lane, sparse_positions);
            p.b_value = b->value + plan->b_of_column[item][lane / QUAD_LANES];
            p.b_extra = b->extra + plan->b_of_column[item][lane / QUAD_LANES];
            unsigned at = item * bits / 32 * CHUNKS + lane / CHUNK_LANES, shift = item * bits % 32;
            U32 row[ROW_CHUNKS];
            for (unsigned i = 0; i < ROW_CHUNKS; i++)
                row[i] = mask & (code_is_vgpr(c->code) ? registers_of(wave, c)[at + i] >> shift
                                                       : splat(op->src[0].bits));
            if (shape->summation == SUM_INTEGER) {
                add_integers(plan, &p, row);
            } else {
                spread_row(p.a_extra, a->extra, plan, a_lane, a_lane);
                add_floats(plan, &p, row, all_finite);
            }
            for (unsigned i = 0; i < ROW_CHUNKS; i++)
                d[at + i] = (d[at + i] & ~(mask << shift)) | row[i] << shift;
        }
}

/* Apart from the handler, so that its large frame is gone before the next handler is called. */
OUT_OF_LINE void execute(Wave *wave, const Op *op)
{
    enum { MOST_DWORDS = 8 };
    const Inst *inst = op->inst;
    Factors a, b;
    bool all_finite = unpack(op->table, registers_of(wave, &inst->src[0]), 0, &a);
    all_finite &= unpack(op->table, registers_of(wave, &inst->src[1]), 1, &b);
    /* D may overlap C and the indices, and may keep a half of each dword. */
    U32 d[MOST_DWORDS * CHUNKS], *result = registers_of(wave, &inst->dst[0]);
    memcpy(d, result, inst->dst[0].dwords * sizeof(Vreg));
    multiply(wave, op, &a, &b, all_finite, d);
    memcpy(result, d, inst->dst[0].dwords * sizeof(Vreg));
}

Op *HOSTED(run_wave_matrix)(Wave *wave, Op *op)
{
    execute(wave, op);
    return op_next(wave, op);
}
