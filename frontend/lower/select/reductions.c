/* Reductions over the active lanes of a wave. */
#include "frontend/lower/select/selector.h"

enum {
    DPP_SWAP_NEIGHBOURS = 0xb1, /* quad_perm:[1,0,3,2] */
    DPP_SWAP_PAIRS = 0x4e,      /* quad_perm:[2,3,0,1] */
    SWIZZLE_KEEP_LANE = 0x1f,
    SWIZZLE_XOR_SHIFT = 10,
    ROW_LANES = 16,
    SWIZZLE_LANES = 32,
};

/* A reduction keeps its total in whole-wave registers, and another lane's total in the next ones.
 */
typedef struct {
    IrOp op;             /* add, and, or, xor, fadd; or icmp or fcmp, with: */
    IrPredicate prefers; /* the total that is kept */
    uint32_t dwords;
} Reduction;

static bool is_of_floats(const Reduction *r)
{
    return r->op == IR_FADD || r->op == IR_FCMP;
}

static Pair whole_wave(const Reduction *r, unsigned which)
{
    Val low = {VAL_WHOLE_WAVE, which * r->dwords}, high = {VAL_WHOLE_WAVE, low.number + 1};
    return (Pair){low, r->dwords > 1 ? high : NO_VAL};
}

static MInst *put_step(Builder *b, Opcode op, Pair to, Pair x, Pair y)
{
    MInst *inst = new_alu(b->function, op, to, x, y);
    if (inst->inst.dst[1].type == TYPE_MASK)
        inst->dst[1] = vals_of(b->function, vcc_mask(b->target));
    if (inst->inst.src[2].type == TYPE_MASK)
        inst->src[2] = vals_of(b->function, vcc_mask(b->target));
    inst->flags = M_EFFECT;
    return put_inst(b, inst);
}

static Opcode dword_step_op(const Builder *b, const Reduction *r)
{
    switch (r->op) {
    case IR_ADD: return vector_add_op(b->target, false);
    case IR_AND: return OP_v_and_b32;
    case IR_OR: return OP_v_or_b32;
    case IR_XOR: return OP_v_xor_b32;
    case IR_FADD: return r->dwords > 1 ? OP_v_add_f64 : OP_v_add_f32;
    case IR_FCMP:
        if (r->prefers == IR_FCMP_OLT)
            return r->dwords > 1 ? OP_v_min_f64 : OP_v_min_f32;
        return r->dwords > 1 ? OP_v_max_f64 : OP_v_max_f32;
    default:
        return r->prefers == IR_ULT   ? OP_v_min_u32
               : r->prefers == IR_UGT ? OP_v_max_u32
               : r->prefers == IR_SLT ? OP_v_min_i32
                                      : OP_v_max_i32;
    }
}

static void fold_in_other(Builder *b, const Reduction *r)
{
    Pair total = whole_wave(r, 0), other = whole_wave(r, 1);
    Opcode ops[] = {dword_step_op(b, r), dword_step_op(b, r)};
    if (is_of_floats(r)) {
        put_step(b, ops[0], total, other, total);
        return;
    }
    if (r->dwords > 1 && r->op == IR_ADD) {
        ops[0] = OP_v_add_co_u32;
        ops[1] = OP_v_addc_co_u32;
    } else if (r->dwords > 1 && r->op == IR_ICMP) {
        put_step(b, vector_compare_op(r->prefers, 64), vcc_mask(b->target), total, other);
        ops[0] = ops[1] = OP_v_cndmask_b32;
    }
    put_step(b, ops[0], single(total.lo), single(other.lo), single(total.lo));
    if (r->dwords > 1)
        put_step(b, ops[1], single(total.hi), single(other.hi), single(total.hi));
}

/* After the four exchanges each lane has its row's total, and the broadcasts, if the chip has them,
 * bring those to 63. Both ways of reducing return the length of the runs whose last lanes have
 * totals. */
static unsigned reduce_with_dpp(Builder *b, const Reduction *r)
{
    static const unsigned controls[] = {DPP_SWAP_NEIGHBOURS, DPP_SWAP_PAIRS,  DPP_ROW_HALF_MIRROR,
                                        DPP_ROW_MIRROR,      DPP_ROW_BCAST15, DPP_ROW_BCAST31};
    Pair total = whole_wave(r, 0), other = whole_wave(r, 1);
    unsigned run = target_has(b->target, FEATURE_DPP_WAVE_CONTROLS) ? WAVE_LANES : ROW_LANES;
    for (unsigned i = 0; 1u << i < run; i++) {
        if (r->dwords == 1) {
            make_dpp(put_step(b, dword_step_op(b, r), total, total, total), controls[i], true);
            continue;
        }
        make_dpp(put_step(b, OP_v_mov_b32, single(other.lo), single(total.lo), NO_PAIR),
                 controls[i], true);
        make_dpp(put_step(b, OP_v_mov_b32, single(other.hi), single(total.hi), NO_PAIR),
                 controls[i], true);
        fold_in_other(b, r);
    }
    return run;
}

static unsigned reduce_with_swizzles(Builder *b, const Reduction *r)
{
    Vals total = vals_of(b->function, whole_wave(r, 0)),
         other = vals_of(b->function, whole_wave(r, 1));
    for (unsigned distance = 1; distance < SWIZZLE_LANES; distance *= 2) {
        for (uint32_t i = 0; i < r->dwords; i++)
            put_step(b, OP_ds_swizzle_b32, single(other.at[i]), single(total.at[i]), NO_PAIR)
                ->inst.offset = SWIZZLE_KEEP_LANE | distance << SWIZZLE_XOR_SHIFT;
        fold_in_other(b, r);
    }
    return SWIZZLE_LANES;
}

static uint64_t identity_of(const Reduction *r)
{
    uint64_t ones = low_bits(32 * r->dwords);
    if (is_of_floats(r)) /* -0, or a quiet NaN */
        return r->op == IR_FADD ? ones - ones / 2 : ones;
    if (r->op != IR_ICMP)
        return r->op == IR_AND ? ones : 0;
    return r->prefers == IR_ULT   ? ones
           : r->prefers == IR_UGT ? 0
           : r->prefers == IR_SLT ? ones / 2
                                  : ones - ones / 2;
}

static Vals total_in_lane(Builder *b, const Reduction *r, unsigned lane)
{
    Vals total = vals_of(b->function, whole_wave(r, 0));
    for (uint32_t i = 0; i < total.count; i++)
        total.at[i] = read_lane(b, total.at[i], constant(lane));
    return total;
}

static Vals total_of_runs(Builder *b, const Reduction *r, unsigned first, unsigned lanes,
                          unsigned run)
{
    if (lanes == run)
        return total_in_lane(b, r, first + run - 1);
    Vals lower = total_of_runs(b, r, first, lanes / 2, run);
    Vals upper = total_of_runs(b, r, first + lanes / 2, lanes / 2, run);
    if (is_of_floats(r))
        return find_alu(b, dword_step_op(b, r), pair_of(lower), pair_of(upper), NO_PAIR)->dst[0];
    return r->op == IR_ADD    ? int_add(b, lower, upper)
           : r->op == IR_ICMP ? int_pick(b, r->prefers, lower, upper, 32 * r->dwords)
                              : int_logic(b, r->op, lower, upper);
}

static Vals reduce_lanes(Builder *b, const Reduction *r, Vals x)
{
    bool has_dpp = isa_has_form(b->target, OP_v_mov_b32, FORM_DPP);
    unsigned needed = has_dpp && r->dwords == 1 ? 1 : 2 * r->dwords;
    b->function->whole_wave_count = MAX_OF(b->function->whole_wave_count, needed);
    Pair saved = turn_all_lanes_on(b, x, int_constant(b, identity_of(r), r->dwords));
    unsigned run = (has_dpp ? reduce_with_dpp : reduce_with_swizzles)(b, r);
    set_exec(b, saved);
    return total_of_runs(b, r, 0, target_wave_lanes(b->target), run);
}

Val wave_maximum(Builder *b, Val x)
{
    return is_vector(x) ? reduce_lanes(b, &(Reduction){IR_ICMP, IR_UGT, 1}, (Vals){&x, 1}).at[0]
                        : x;
}

static Vals reduce_uniform(Selector *s, const Reduction *r, Vals x)
{
    Builder *b = &s->builder;
    x = copy_vals(s->machine, x);
    for (uint32_t i = 0; i < x.count; i++)
        x.at[i] = to_scalar(b, x.at[i]);
    if (r->op != IR_ADD && r->op != IR_XOR)
        return x;
    Val lanes = active_lane_count(b);
    Vals times = one_part(s, r->op == IR_XOR ? word_and(b, lanes, constant(1)) : lanes);
    return int_mul_add(b, x, int_extend(b, times, 32, x.count, false), (Vals){0});
}

static Vals select_reduction(Selector *s, const IrInst *inst, IrOp op, IrPredicate prefers)
{
    Builder *b = &s->builder;
    Vals x = numbers_of(s, inst->operands[0]);
    if (!ir_is_int(inst->type) || x.count > 2)
        return (Vals){0};
    Reduction r = {op == IR_SUB ? IR_ADD : op, prefers, x.count};
    x = int_extend(b, x, inst->type->bits, x.count, prefers >= IR_SGT);
    Vals total = ir_is_divergent(&s->divergence, inst->operands[0]) && !int_is_scalar(x)
                     ? reduce_lanes(b, &r, x)
                     : reduce_uniform(s, &r, x);
    return op == IR_SUB ? int_sub(b, int_constant(b, 0, x.count), total) : total;
}

static Vals select_float_reduction(Selector *s, const IrInst *inst, IrOp op, IrPredicate prefers)
{
    Builder *b = &s->builder;
    FloatKind kind = inst->type->kind;
    if (kind != IR_TYPE_FLOAT && kind != IR_TYPE_DOUBLE)
        return (Vals){0};
    Pair x = pair_of(value_of(s, inst->operands[0]));
    x = op == IR_FSUB ? float_neg(b, kind, x) : op == IR_FCMP ? float_quiet(b, kind, x) : x;
    Reduction r = {op == IR_FSUB ? IR_FADD : op, prefers, dwords_in(inst->type)};
    return reduce_lanes(b, &r, vals_of(s->machine, x));
}

bool select_reduction_intrinsic(Selector *s, const IrInst *inst, Vals *result)
{
    switch (ir_intrinsic_of(inst)) {
    case IN_AMDGCN_WAVE_REDUCE_FADD:
        *result = select_float_reduction(s, inst, IR_FADD, IR_EQ);
        break;
    case IN_AMDGCN_WAVE_REDUCE_FSUB:
        *result = select_float_reduction(s, inst, IR_FSUB, IR_EQ);
        break;
    case IN_AMDGCN_WAVE_REDUCE_FMIN:
        *result = select_float_reduction(s, inst, IR_FCMP, IR_FCMP_OLT);
        break;
    case IN_AMDGCN_WAVE_REDUCE_FMAX:
        *result = select_float_reduction(s, inst, IR_FCMP, IR_FCMP_OGT);
        break;
    case IN_AMDGCN_WAVE_REDUCE_ADD: *result = select_reduction(s, inst, IR_ADD, IR_EQ); break;
    case IN_AMDGCN_WAVE_REDUCE_SUB: *result = select_reduction(s, inst, IR_SUB, IR_EQ); break;
    case IN_AMDGCN_WAVE_REDUCE_AND: *result = select_reduction(s, inst, IR_AND, IR_EQ); break;
    case IN_AMDGCN_WAVE_REDUCE_OR: *result = select_reduction(s, inst, IR_OR, IR_EQ); break;
    case IN_AMDGCN_WAVE_REDUCE_XOR: *result = select_reduction(s, inst, IR_XOR, IR_EQ); break;
    case IN_AMDGCN_WAVE_REDUCE_MIN: *result = select_reduction(s, inst, IR_ICMP, IR_SLT); break;
    case IN_AMDGCN_WAVE_REDUCE_MAX: *result = select_reduction(s, inst, IR_ICMP, IR_SGT); break;
    case IN_AMDGCN_WAVE_REDUCE_UMIN: *result = select_reduction(s, inst, IR_ICMP, IR_ULT); break;
    case IN_AMDGCN_WAVE_REDUCE_UMAX: *result = select_reduction(s, inst, IR_ICMP, IR_UGT); break;
    default: return false;
    }
    return true;
}
