/* The handler of MFMA and SMFMAC. It works on all lanes, whatever EXEC says. */
#include "sim/wave/lanes/matrix_factors.h"

INLINE void unpack_narrow_float(const MatrixPlan *plan, const ElementFormat *format, U32 bits,
                                Factors *factors, unsigned position)
{
    FloatParts x = float_parts(bits, format);
    F32 size = __builtin_convertvector(x.digits, F32) * power_of_two(-format->fraction_bits);
    size = (F32)((U32)CHOOSE(x.is_infinite, from_bits(INFINITE_BITS), size) | (U32)x.is_nan);
    F32 value = (F32)((U32)size | x.sign);
    if (plan->flushes)
        value = CHOOSE(size < 1, (F32){0}, value);
    if (plan->shape.summation != SUM_ALIGNED) {
        *chunk_at(factors->value, position) =
            (U32)(value * powers_of_two(min_i32(x.exponent, (I32)splat(BIAS))));
        return;
    }
    *chunk_at(factors->value, position) = (U32)value;
    *chunk_at(factors->extra, position) =
        (U32)CHOOSE(x.digits == 0, (I32){0} + NO_EXPONENT, x.exponent);
    factors->largest_exponent =
        max_i32(factors->largest_exponent,
                CHOOSE(x.is_nan | x.is_infinite, (I32)splat(ENORMOUS_EXPONENT), x.exponent));
}

/* `which` is 0 for A and 1 for B. */
OUT_OF_LINE void unpack(const MatrixPlan *plan, const U32 *registers, unsigned which,
                        Factors *factors)
{
    const MatrixShape *shape = &plan->shape;
    Element element = which ? shape->b : shape->a;
    const ElementFormat format = element_formats[element];
    factors->largest_exponent = (I32){0};
    for (unsigned lane = 0; lane < WAVE_LANES; lane += CHUNK_LANES) {
        unsigned from = which && shape->lane_pattern ? matrix_lane_of_b(shape, lane) : lane;
        const U32 *source = registers + from / CHUNK_LANES;
        if (element == ELEMENT_F64) {
            *chunk_at(factors->value, lane) = source[0];
            *chunk_at(factors->extra, lane) = source[CHUNKS] ^ shape->negations >> which << 31;
            continue;
        }
        for (unsigned item = 0; item < (which ? plan->b_items : plan->a_items); item++) {
            unsigned position = item * WAVE_LANES + lane;
            U32 bits = packed_field(source, item * format.bits, format.bits);
            if (element == ELEMENT_I8)
                *chunk_at(factors->value, position) =
                    (U32) __builtin_convertvector((I32)(bits << 24) >> 24, F32);
            else if (element == ELEMENT_F32)
                *chunk_at(factors->value, position) =
                    plan->flushes ? (U32)flushed((F32)bits) : bits;
            else
                unpack_narrow_float(plan, &format, bits, factors, position);
        }
    }
}

OUT_OF_LINE void apply_scales(Wave *wave, const Op *op, unsigned source, const uint16_t *positions,
                              Factors *factors)
{
    const MatrixShape *shape = &((const MatrixPlan *)op->table)->shape;
    const Operand *operand = &op->inst->src[source];
    unsigned shift = matrix_scale_shift(op->inst, source);
    for (unsigned k = 0; k < shape->k; k++)
        for (unsigned row = 0; row < shape->m; row += CHUNK_LANES) {
            U32 bits =
                code_is_vgpr(operand->code)
                    ? registers_of(wave, operand)[matrix_scale_lane(shape, row, k) / CHUNK_LANES]
                    : splat((uint32_t)constant_bits(operand->code, TYPE_F32, 0));
            U32 scale = bits >> shift & SCALE_NAN, is_nan = (U32)(scale == SCALE_NAN);
            I32 exponent =
                (I32)(*chunk_at(factors->extra, positions[k] + row) += scale - SCALE_BIAS);
            *chunk_at(factors->value, positions[k] + row) |= is_nan;
            factors->largest_exponent = max_i32(
                factors->largest_exponent, CHOOSE(is_nan, (I32)splat(ENORMOUS_EXPONENT), exponent));
        }
}

/* Whether a product may be infinite, a NaN or too large for f32. Each value is below 2. */
INLINE bool may_overflow(const Factors *a, const Factors *b)
{
    int32_t largest_a = 0, largest_b = 0;
    for (unsigned i = 0; i < CHUNK_LANES; i++) {
        largest_a = MAX_OF(largest_a, a->largest_exponent[i]);
        largest_b = MAX_OF(largest_b, b->largest_exponent[i]);
    }
    return largest_a + largest_b >= BIAS;
}

/* An infinity that no operand brought is an overflow. */
OUT_OF_LINE F32 saturated(const Products *p, F32 c, F32 result)
{
    I32 finite = is_finite(c);
    for (unsigned i = 0; i < p->count; i++)
        finite &= is_finite(a_value(p, i)) & is_finite(b_value(p, i));
    return CHOOSE(finite, largest_if_infinite(result), result);
}

/* `sum` starts as C. Only f64 has a second dword. */
INLINE void accumulate(const MatrixPlan *plan, const Products *p, bool overflows, U32 sum[2])
{
    F32 c = (F32)sum[0], result;
    if (plan->shape.d == ELEMENT_F64) {
        sum[1] ^= plan->shape.negations & NEGATES_C ? SIGN_BIT : 0;
        sum_fused_f64(p, sum);
        return;
    }
    switch (plan->shape.summation) {
    case SUM_INTEGER: sum[0] = sum_integers(p, 0, p->count, sum[0], plan->saturates); return;
    case SUM_FUSED: result = sum_fused(p, c); break;
    case SUM_EXACT: result = sum_exactly(p, c); break;
    case SUM_PAIRWISE: result = sum_pairwise(p, c); break;
    default: result = sum_aligned(p, c, overflows); break;
    }
    if (plan->saturates)
        result = saturated(p, c, result);
    sum[0] = (U32)CHOOSE(is_nan(result), default_nan(), result);
}

OUT_OF_LINE void multiply(Wave *wave, const Op *op, const Factors *a, const Factors *b, U32 *d)
{
    const MatrixPlan *plan = op->table;
    const MatrixShape *shape = &plan->shape;
    const Operand *c = &op->inst->src[shape->src_c];
    const U32 *c_registers = code_is_vgpr(c->code) ? registers_of(wave, c) : NULL;
    uint64_t scalar_c = source_scalar_pair(wave, &op->src[0]);
    unsigned dwords = shape->d == ELEMENT_F64 ? 2 : 1, spread = UINT32_MAX;
    bool overflows = may_overflow(a, b);
    uint16_t sparse_positions[MATRIX_MOST_K];
    Products p;
    p.b_position = shape->sparse ? sparse_positions : plan->b_of_k;
    p.count = shape->products;
    p.step = shape->step;

    for (unsigned i = 0; i < plan->d_items * CHUNKS; i++) {
        unsigned item = i / CHUNKS, chunk = i % CHUNKS, quad = chunk * CHUNK_LANES / QUAD_LANES;
        unsigned row = plan->a_of_row[item][quad];
        unsigned last_row = plan->a_of_row[item][quad + CHUNK_LANES / QUAD_LANES - 1];
        if (spread != row * WAVE_LANES + last_row) {
            spread = row * WAVE_LANES + last_row;
            spread_row(p.a_value, a->value, plan, row, last_row);
            if (shape->summation == SUM_ALIGNED || dwords == 2)
                spread_row(p.a_extra, a->extra, plan, row, last_row);
            if (shape->sparse)
                follow_indices(plan, &wave->vgpr[op->inst->src[SRC_SPARSE_INDICES].code - REG_VGPR],
                               row, sparse_positions);
        }
        p.b_value = b->value + plan->b_of_column[item][quad];
        p.b_extra = b->extra + plan->b_of_column[item][quad];
        unsigned at = item * dwords * CHUNKS + chunk, high_at = at + (dwords - 1) * CHUNKS;
        U32 sum[2] = {c_registers ? c_registers[at] : splat((uint32_t)scalar_c),
                      c_registers ? c_registers[high_at] : splat((uint32_t)(scalar_c >> 32))};
        accumulate(plan, &p, overflows, sum);
        d[high_at] = sum[1];
        d[at] = sum[0];
    }
}

/* Apart from the handler, so that its large frame is gone before the next handler is called. */
OUT_OF_LINE void execute(Wave *wave, const Op *op)
{
    const MatrixPlan *plan = op->table;
    const Inst *inst = op->inst;
    Factors a, b;
    unpack(plan, registers_of(wave, &inst->src[0]), 0, &a);
    unpack(plan, registers_of(wave, &inst->src[1]), 1, &b);
    if (plan->shape.scaled) {
        apply_scales(wave, op, SRC_SCALE_A, plan->a_of_product, &a);
        apply_scales(wave, op, SRC_SCALE_B, plan->b_of_k, &b);
    }
    /* D may overlap C and the indices. */
    U32 d[MATRIX_MOST_ITEMS * CHUNKS];
    multiply(wave, op, &a, &b, d);
    memcpy(registers_of(wave, &inst->dst[0]), d, inst->dst[0].dwords * sizeof(Vreg));
}

Op *HOSTED(run_matrix)(Wave *wave, Op *op)
{
    execute(wave, op);
    return op_next(wave, op);
}
