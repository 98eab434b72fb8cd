/* The intrinsics that look across lanes. */
#include "frontend/lower/select/selector.h"

enum {
    DPP_SWAP_NEIGHBOURS = 0xb1, /* quad_perm:[1,0,3,2] */
    DPP_SWAP_PAIRS = 0x4e,      /* quad_perm:[2,3,0,1] */
    SWIZZLE_KEEP_LANE = 0x1f,
    SWIZZLE_XOR_SHIFT = 10,
    HALF_WAVE = WAVE_LANES / 2,
};

static MInst *put_pinned(Builder *b, Opcode op, Pair x, Pair y)
{
    MInst *inst = put_alu(b, op, x, y, NO_PAIR);
    inst->flags |= M_PINNED;
    return inst;
}

static Val read_lane(Builder *b, Val value, Val lane)
{
    if (!is_vector(value))
        return value;
    lane = is_constant(lane) ? constant(lane.number % WAVE_LANES) : to_scalar(b, lane);
    return put_pinned(b, OP_v_readlane_b32, single(value), single(lane))->dst[0].at[0];
}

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
        inst->dst[1] = physical_vals(b->function, REG_VCC, 2);
    if (inst->inst.src[2].type == TYPE_MASK)
        inst->src[2] = physical_vals(b->function, REG_VCC, 2);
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
        put_step(b, vector_compare_op(r->prefers, 64), physical_pair(REG_VCC), total, other);
        ops[0] = ops[1] = OP_v_cndmask_b32;
    }
    put_step(b, ops[0], single(total.lo), single(other.lo), single(total.lo));
    if (r->dwords > 1)
        put_step(b, ops[1], single(total.hi), single(other.hi), single(total.hi));
}

static void make_dpp(MInst *inst, unsigned control, bool zero_if_absent)
{
    inst->inst.form = FORM_DPP;
    inst->inst.dpp.control = (uint16_t)control;
    inst->inst.dpp.bound_ctrl = zero_if_absent;
}

/* After the four exchanges each lane has its row's total, and the broadcasts bring those to 63. */
static void reduce_with_dpp(Builder *b, const Reduction *r)
{
    static const unsigned controls[] = {DPP_SWAP_NEIGHBOURS, DPP_SWAP_PAIRS,  DPP_ROW_HALF_MIRROR,
                                        DPP_ROW_MIRROR,      DPP_ROW_BCAST15, DPP_ROW_BCAST31};
    Pair total = whole_wave(r, 0), other = whole_wave(r, 1);
    for (size_t i = 0; i < COUNT_OF(controls); i++) {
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
}

/* Leaves each half of the wave with its own total. */
static void reduce_with_swizzles(Builder *b, const Reduction *r)
{
    Vals total = vals_of(b->function, whole_wave(r, 0)),
         other = vals_of(b->function, whole_wave(r, 1));
    for (unsigned distance = 1; distance < HALF_WAVE; distance *= 2) {
        for (uint32_t i = 0; i < r->dwords; i++)
            put_step(b, OP_ds_swizzle_b32, single(other.at[i]), single(total.at[i]), NO_PAIR)
                ->inst.offset = SWIZZLE_KEEP_LANE | distance << SWIZZLE_XOR_SHIFT;
        fold_in_other(b, r);
    }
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

/* Only whole-wave registers are touched while EXEC is not the program's own. */
static Vals reduce_lanes(Builder *b, const Reduction *r, Vals x)
{
    bool has_dpp = isa_has_form(b->target, OP_v_mov_b32, FORM_DPP);
    if (b->pinned)
        machine_fail(b->function, LOWER_UNSUPPORTED, b->loc,
                     "a wave reduction that feeds strict.wwm");
    unsigned needed = has_dpp && r->dwords == 1 ? 1 : 2 * r->dwords;
    b->function->whole_wave_count = MAX_OF(b->function->whole_wave_count, needed);
    Vals total = vals_of(b->function, whole_wave(r, 0));
    Vals identity = int_constant(b, identity_of(r), r->dwords);
    for (uint32_t i = 0; i < r->dwords; i++)
        put_move(b, OP_v_mov_b32, single(total.at[i]), single(x.at[i]));
    Pair saved = pair_of(put_pinned(b, OP_s_mov_b64, EXEC, NO_PAIR)->dst[0]);
    put_move(b, OP_s_not_b64, EXEC, EXEC);
    for (uint32_t i = 0; i < r->dwords; i++)
        put_move(b, OP_v_mov_b32, single(total.at[i]), single(identity.at[i]));
    put_move(b, OP_s_mov_b64, EXEC, constant_pair(UINT64_MAX));
    (has_dpp ? reduce_with_dpp : reduce_with_swizzles)(b, r);
    put_move(b, OP_s_mov_b64, EXEC, saved);
    Vals upper = total_in_lane(b, r, WAVE_LANES - 1);
    if (has_dpp)
        return upper;
    Vals lower = total_in_lane(b, r, 0);
    if (is_of_floats(r))
        return find_alu(b, dword_step_op(b, r), pair_of(lower), pair_of(upper), NO_PAIR)->dst[0];
    return r->op == IR_ADD    ? int_add(b, lower, upper)
           : r->op == IR_ICMP ? int_pick(b, r->prefers, lower, upper, 32 * r->dwords)
                              : int_logic(b, r->op, lower, upper);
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
    Val lanes = put_pinned(b, OP_s_bcnt1_i32_b64, EXEC, NO_PAIR)->dst[0].at[0];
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

static Vals ballot(Selector *s, const IrInst *inst, Val condition)
{
    Builder *b = &s->builder;
    Vals mask = put_pinned(b, OP_s_and_b64, condition_mask(b, condition), EXEC)->dst[0];
    return int_extend(b, mask, 64, dwords_in(inst->type), false);
}

static Vals compare_lanes(Selector *s, const IrInst *inst)
{
    Builder *b = &s->builder;
    const IrType *type = inst->operands[0]->type;
    Vals x = numbers_of(s, inst->operands[0]), y = numbers_of(s, inst->operands[1]);
    uint32_t predicate = immediate_argument(s, inst, 2);
    if (ir_is_float(type) && predicate <= IR_FCMP_TRUE)
        return ballot(s, inst, float_compare(b, type->kind, predicate, pair_of(x), pair_of(y)));
    if ((ir_is_int(type) || ir_is_pointer(type)) && predicate >= IR_EQ && predicate <= IR_SLE)
        return ballot(s, inst, int_compare(b, predicate, x, y, type->bits));
    return int_constant(b, 0, dwords_in(inst->type));
}

Val lane_number(Builder *b)
{
    Val low = alu(b, OP_v_mbcnt_lo_u32_b32, constant(UINT32_MAX), constant(0), NO_VAL);
    return alu(b, OP_v_mbcnt_hi_u32_b32, constant(UINT32_MAX), low, NO_VAL);
}

static Val write_lane(Builder *b, Val value, Val lane, Val old)
{
    Val own = lane_number(b);
    lane = word_and(b, to_scalar(b, lane), constant(WAVE_LANES - 1));
    value = to_scalar(b, value);
    return choose(b, condition_compare(b, IR_EQ, single(own), single(lane)), value, old);
}

/* Lanes that are not written keep `old`, which rides as a second source for the allocator. */
static Val move_with_dpp(Selector *s, const IrInst *inst, Val old, Val value, uint32_t first)
{
    Builder *b = &s->builder;
    if (!isa_has_form(b->target, OP_v_mov_b32, FORM_DPP))
        refuse(s, "DPP, which %s lacks", b->target->name);
    value = is_vector(value) ? value : fresh_vector(b, value);
    MInst *move = put_pinned(b, OP_v_mov_b32, single(value), NO_PAIR);
    make_dpp(move, immediate_argument(s, inst, first), immediate_argument(s, inst, first + 3));
    move->inst.dpp.row_mask = immediate_argument(s, inst, first + 1) & 0xf;
    move->inst.dpp.bank_mask = immediate_argument(s, inst, first + 2) & 0xf;
    move->src[KEPT_SOURCE] = one_part(s, old);
    move->flags |= M_TIED;
    move->tied = KEPT_SOURCE;
    return move->dst[0].at[0];
}

static Val through_lds(Selector *s, Opcode op, Val x, Val y, uint32_t offset)
{
    MInst *inst = put_pinned(&s->builder, op, single(x), single(y));
    inst->inst.offset = offset & UINT16_MAX;
    return inst->dst[0].at[0];
}

/* Each lane gives one operand to its partner, and takes the partner's in its place. The instruction
 * for this overwrites both its sources, which the allocator has no way to say. */
static Vals swap_runs(Selector *s, const IrInst *inst, unsigned length)
{
    Builder *b = &s->builder;
    Val first = value_of(s, inst->operands[0]).at[0], second = value_of(s, inst->operands[1]).at[0];
    Val lane = lane_number(b);
    Val odd = condition_compare(b, IR_NE, single(word_and(b, lane, constant(length))),
                                single(constant(0)));
    Val partner = word_shl(b, word_xor(b, lane, constant(length)), constant(2));
    Val taken = through_lds(s, OP_ds_bpermute_b32, partner, choose(b, odd, first, second), 0);
    Val low = choose(b, odd, taken, first);
    return vals_of(s->machine, (Pair){low, choose(b, odd, second, taken)});
}

/* `x` has one dword of each argument; those with fewer give their first. */
static Val move_dword(Selector *s, const IrInst *inst, const Val x[3])
{
    Builder *b = &s->builder;
    switch (ir_intrinsic_of(inst)) {
    case IN_AMDGCN_READFIRSTLANE: return to_scalar(b, x[0]);
    case IN_AMDGCN_READLANE: return read_lane(b, x[0], x[1]);
    case IN_AMDGCN_WRITELANE: return write_lane(b, x[0], x[1], x[2]);
    case IN_AMDGCN_MOV_DPP: return move_with_dpp(s, inst, x[0], x[0], 1);
    case IN_AMDGCN_UPDATE_DPP: return move_with_dpp(s, inst, x[0], x[1], 2);
    case IN_AMDGCN_DS_PERMUTE: return through_lds(s, OP_ds_permute_b32, x[0], x[1], 0);
    case IN_AMDGCN_DS_BPERMUTE: return through_lds(s, OP_ds_bpermute_b32, x[0], x[1], 0);
    default: return through_lds(s, OP_ds_swizzle_b32, x[0], NO_VAL, immediate_argument(s, inst, 1));
    }
}

static Vals move_dwords(Selector *s, const IrInst *inst)
{
    Vals arguments[3] = {0}, result = new_vals(s->machine, dwords_in(inst->type));
    for (uint32_t k = 0; k < MIN_OF(ir_argument_count(inst), COUNT_OF(arguments)); k++)
        arguments[k] = numbers_of(s, inst->operands[k]);
    for (uint32_t i = 0; i < result.count; i++) {
        Val x[COUNT_OF(arguments)] = {0};
        for (uint32_t k = 0; k < COUNT_OF(arguments) && arguments[k].count; k++)
            x[k] = arguments[k].at[i < arguments[k].count ? i : 0];
        result.at[i] = move_dword(s, inst, x);
    }
    return result;
}

static Vals inverse_ballot(Selector *s, const IrInst *inst)
{
    Builder *b = &s->builder;
    Vals mask =
        int_extend(b, numbers_of(s, inst->operands[0]), inst->operands[0]->type->bits, 2, false);
    Val low = to_scalar(b, mask.at[0]);
    Pair copy = alu_pair(b, OP_s_mov_b64, (Pair){low, to_scalar(b, mask.at[1])}, NO_PAIR, NO_PAIR);
    return one_part(s, condition_of_mask(b, copy));
}

static Vals vote_in_quads(Selector *s, const IrInst *inst)
{
    Builder *b = &s->builder;
    Pair mask = condition_mask(b, value_of(s, inst->operands[0]).at[0]);
    mask = pair_of(put_pinned(b, OP_s_and_b64, mask, EXEC)->dst[0]);
    return one_part(s, condition_of_mask(b, alu_pair(b, OP_s_wqm_b64, mask, NO_PAIR, NO_PAIR)));
}

bool select_lane_intrinsic(Selector *s, const IrInst *inst, Vals *result)
{
    switch (ir_intrinsic_of(inst)) {
    case IN_AMDGCN_READFIRSTLANE:
    case IN_AMDGCN_READLANE:
    case IN_AMDGCN_WRITELANE:
    case IN_AMDGCN_MOV_DPP:
    case IN_AMDGCN_UPDATE_DPP:
    case IN_AMDGCN_DS_PERMUTE:
    case IN_AMDGCN_DS_BPERMUTE:
    case IN_AMDGCN_DS_SWIZZLE: *result = move_dwords(s, inst); break;
    case IN_AMDGCN_PERMLANE16_SWAP: *result = swap_runs(s, inst, 16); break;
    case IN_AMDGCN_PERMLANE32_SWAP: *result = swap_runs(s, inst, 32); break;
    case IN_AMDGCN_BALLOT: *result = ballot(s, inst, value_of(s, inst->operands[0]).at[0]); break;
    case IN_AMDGCN_WQM_VOTE: *result = vote_in_quads(s, inst); break;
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
    case IN_AMDGCN_INVERSE_BALLOT: *result = inverse_ballot(s, inst); break;
    case IN_AMDGCN_ICMP:
    case IN_AMDGCN_FCMP: *result = compare_lanes(s, inst); break;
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
