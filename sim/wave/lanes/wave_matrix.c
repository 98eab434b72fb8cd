/* The handler of WMMA and SWMMAC. It works on all the wave's lanes, whatever EXEC says. */
#include "sim/wave/lanes/dot_sums.h"
#include "sim/wave/lanes/halves.h"
#include "sim/wave/lanes/matrix_factors.h"
#include "sim/wave/measured.h"

/* Each step of a sum waits for the last, so a batch of chunks take theirs side by side. */
enum {
    ROW_CHUNKS = WMMA_SIZE / CHUNK_LANES,
    BATCH_CHUNKS = 4,
    BATCH_ROWS = BATCH_CHUNKS / ROW_CHUNKS
};

typedef struct {
    const MatrixPlan *plan;
    const Factors *a, *b;
    bool all_finite;
} Multiplication;

/* Where a row of D finds its factors, and where it lies in the registers of C and D. */
typedef struct {
    unsigned a_lane, b_lane, chunk, shift;
    const uint16_t *b_position;
    uint16_t sparse_positions[MATRIX_MOST_K];
} Row;

INLINE bool unpack_as(const MatrixPlan *plan, const U32 *registers, unsigned which,
                      Factors *factors, const ElementFormat format)
{
    const MatrixShape *shape = &plan->shape;
    unsigned items = which ? plan->b_items : plan->a_items, lanes = shape->lanes;
    unsigned negated = which ? 0 : shape->negated_products;
    int32_t sign = element_is_unsigned(which ? shape->b : shape->a) ? 0 : 1 << (format.bits - 1);
    bool flushes = plan->flushes;
    I32 all_finite = ~(I32){0};
    for (unsigned item = 0; item < items; item++)
        for (unsigned lane = 0; lane < lanes; lane += CHUNK_LANES) {
            unsigned position = item * WAVE_LANES + lane;
            U32 bits =
                packed_field(registers + lane / CHUNK_LANES, item * format.bits, format.bits);
            if (!format.exponent_bits) {
                *chunk_at(factors->value, position) =
                    (U32) __builtin_convertvector(((I32)bits ^ sign) - sign, F32);
                continue;
            }
            Term term = factor_term(bits, &format, flushes);
            *chunk_at(factors->value, position) = (U32)term.value ^ negated >> item % 2 << 31;
            *chunk_at(factors->extra, position) = (U32)term.exponent;
            all_finite &= is_finite(term.value);
        }
    return !ANY(~all_finite);
}

/* `which` is 0 for A, which takes the signs of negated products, and 1 for B. False if some
 * element is not finite. The commonest format is spelt out, so that its masks are constants. */
OUT_OF_LINE bool unpack(const MatrixPlan *plan, const U32 *registers, unsigned which,
                        Factors *factors)
{
    const ElementFormat f16 = {.bits = 16,
                               .exponent_bits = 15 - F16_FRACTION_BITS,
                               .fraction_bits = F16_FRACTION_BITS,
                               .bias = 1 - F16_LEAST_EXPONENT,
                               .specials = SPECIALS_IEEE};
    Element element = which ? plan->shape.b : plan->shape.a;
    return element == ELEMENT_F16
               ? unpack_as(plan, registers, which, factors, f16)
               : unpack_as(plan, registers, which, factors, element_formats[element]);
}

/* These two keep every bit of a NaN. The second takes only what an f16 holds. */
INLINE F32 widened(U32 bits, Element element)
{
    if (element != ELEMENT_F16)
        return (F32)(element == ELEMENT_BF16 ? bits << 16 : bits);
    U32 size = (bits & 0x7fff) << F16_DROPPED_BITS;
    size = CHOOSE((bits & 0x7c00) == 0x7c00, size | INFINITE_BITS,
                  (U32)((F32)size * power_of_two(F16_REBIAS)));
    return (F32)(size | bits >> 15 << 31);
}

INLINE U32 narrowed(F32 x, Element element)
{
    if (element != ELEMENT_F16)
        return element == ELEMENT_BF16 ? (U32)x >> 16 : (U32)x;
    U32 size = (U32)CHOOSE(is_finite(x), x * power_of_two(-F16_REBIAS), x);
    return (size >> F16_DROPPED_BITS & 0x7fff) | (U32)x >> 31 << 15;
}

INLINE Term term_at(const Factors *factors, unsigned position)
{
    return (Term){*(const F32 *)&factors->value[position], *(const I32 *)&factors->extra[position]};
}

INLINE Term splat_term_at(const Factors *factors, unsigned position)
{
    return (Term){(F32)splat(factors->value[position]), (I32)splat(factors->extra[position])};
}

/* `column` is the first of a chunk. */
INLINE F32 take_step(const Multiplication *job, const Row *row, DotStep step, unsigned first,
                     unsigned column, F32 c)
{
    Term a[MOST_STEP_TERMS], b[MOST_STEP_TERMS], products[MOST_STEP_TERMS];
    UNROLLED for (unsigned i = 0; i < step.count; i++)
    {
        a[i] = splat_term_at(job->a, job->plan->a_of_product[first + i] + row->a_lane);
        b[i] = term_at(job->b, row->b_position[first + i] + row->b_lane + column);
        products[i] = product_term(a[i], b[i]);
    }
    F32 sum = finite_step(&step, products, c);
    if (job->all_finite && !ANY(~is_finite(c)))
        return sum;
    /* Copies, so that the originals can stay constants and registers. */
    const DotStep own_step = step;
    Term own_products[MOST_STEP_TERMS];
    I32 has_nan_factor = {0};
    UNROLLED for (unsigned i = 0; i < step.count; i++)
    {
        own_products[i] = products[i];
        has_nan_factor |= is_nan(a[i].value) | is_nan(b[i].value);
    }
    return with_specials(&own_step, own_products, has_nan_factor, c, sum);
}

INLINE void sum_in_steps(const Multiplication *job, const Row *rows, DotStep step, F32 *sums)
{
    for (unsigned first = 0; first < job->plan->shape.products; first += step.count)
        UNROLLED for (unsigned i = 0; i < BATCH_CHUNKS; i++) sums[i] = take_step(
            job, &rows[i / ROW_CHUNKS], step, first, i % ROW_CHUNKS * CHUNK_LANES, sums[i]);
}

/* `batch` starts as these rows of C, and ends as those of D. */
INLINE void add_floats(const Multiplication *job, const Row *rows, U32 *batch)
{
    const MatrixShape *shape = &job->plan->shape;
    bool saturates = job->plan->saturates;
    F32 sums[BATCH_CHUNKS];
    for (unsigned i = 0; i < BATCH_CHUNKS; i++) {
        F32 c = widened(batch[i], shape->d);
        sums[i] = (F32)((U32)(shape->absolute_c ? magnitude(c) : c) ^
                        (shape->negations & NEGATES_C ? SIGN_BIT : 0));
    }
    if (shape->summation == SUM_TRUNCATED && shape->d == ELEMENT_F32)
        sum_in_steps(job, rows, (DotStep){SUM_TRUNCATED, 2, 2, ELEMENT_F32, false}, sums);
    else if (shape->summation == SUM_TRUNCATED)
        sum_in_steps(job, rows, (DotStep){SUM_TRUNCATED, 2, 2, shape->d, saturates}, sums);
    else if (shape->step == MOST_STEP_TERMS)
        sum_in_steps(job, rows, (DotStep){SUM_FLOORED, MOST_STEP_TERMS, 4, ELEMENT_F32, false},
                     sums);
    else
        sum_in_steps(job, rows, (DotStep){SUM_FLOORED, 4, 2, shape->d, saturates}, sums);
    for (unsigned i = 0; i < BATCH_CHUNKS; i++)
        batch[i] = narrowed(sums[i], shape->d);
}

/* The same, for one row. */
INLINE void add_integers(const Multiplication *job, const Row *row, U32 *chunks)
{
    const MatrixPlan *plan = job->plan;
    Products p;
    p.b_value = job->b->value + row->b_lane;
    p.b_position = row->b_position;
    spread_row(p.a_value, job->a->value, plan, row->a_lane, row->a_lane);
    unsigned count = plan->shape.products, step = plan->saturates ? plan->shape.step : count;
    for (unsigned i = 0; i < ROW_CHUNKS; i++, p.b_value += CHUNK_LANES)
        for (unsigned first = 0; first < count; first += step)
            chunks[i] = sum_integers(&p, first, first + step, chunks[i], plan->saturates);
}

/* Rows are numbered as the registers of D hold them. */
INLINE void locate_row(const Wave *wave, const Op *op, unsigned number, Row *row)
{
    const MatrixPlan *plan = op->table;
    const MatrixShape *shape = &plan->shape;
    unsigned position = number * WMMA_SIZE, lane = position & (shape->lanes - 1);
    unsigned item = shape->high_half + (position >> __builtin_ctz(shape->lanes)) * plan->d_stride;
    unsigned first_bit = item * element_formats[shape->d].bits;
    row->a_lane = plan->a_of_row[item][lane / QUAD_LANES];
    row->b_lane = plan->b_of_column[item][lane / QUAD_LANES];
    row->chunk = first_bit / 32 * CHUNKS + lane / CHUNK_LANES;
    row->shift = first_bit % 32;
    row->b_position = shape->sparse ? row->sparse_positions : plan->b_of_k;
    if (shape->sparse)
        follow_indices(plan, &wave->vgpr[op->inst->src[SRC_SPARSE_INDICES].code - REG_VGPR],
                       row->a_lane, row->sparse_positions);
}

OUT_OF_LINE void multiply(Wave *wave, const Op *op, const Multiplication job, U32 *d)
{
    const MatrixShape *shape = &job.plan->shape;
    const Operand *c = &op->inst->src[shape->src_c];
    uint32_t mask = (uint32_t)low_bits(element_formats[shape->d].bits);
    for (unsigned first = 0; first < WMMA_SIZE; first += BATCH_ROWS) {
        Row rows[BATCH_ROWS];
        U32 batch[BATCH_CHUNKS];
        for (unsigned i = 0; i < BATCH_ROWS; i++)
            locate_row(wave, op, first + i, &rows[i]);
        for (unsigned i = 0; i < BATCH_CHUNKS; i++) {
            const Row *row = &rows[i / ROW_CHUNKS];
            batch[i] =
                mask & (code_is_vgpr(c->code)
                            ? registers_of(wave, c)[row->chunk + i % ROW_CHUNKS] >> row->shift
                            : splat(op->src[0].bits));
        }
        if (shape->summation != SUM_INTEGER)
            add_floats(&job, rows, batch);
        else
            for (unsigned i = 0; i < BATCH_ROWS; i++)
                add_integers(&job, &rows[i], &batch[i * ROW_CHUNKS]);
        for (unsigned i = 0; i < BATCH_CHUNKS; i++) {
            const Row *row = &rows[i / ROW_CHUNKS];
            U32 *to = &d[row->chunk + i % ROW_CHUNKS];
            *to = (*to & ~(mask << row->shift)) | batch[i] << row->shift;
        }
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
    multiply(wave, op, (Multiplication){op->table, &a, &b, all_finite}, d);
    memcpy(result, d, inst->dst[0].dwords * sizeof(Vreg));
}

Op *HOSTED(run_wave_matrix)(Wave *wave, Op *op)
{
    execute(wave, op);
    return op_next(wave, op);
}
