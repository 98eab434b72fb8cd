/* The intrinsics that look across lanes. */
#include "frontend/lower/select/selector.h"

enum { HALF_WAVE = 32, DPP8_SELECT_BITS = 24, MAX_MOVE_ARGUMENTS = 4 };

Val read_lane(Builder *b, Val value, Val lane)
{
    if (!is_vector(value))
        return value;
    lane = is_constant(lane) ? constant(lane.number % target_wave_lanes(b->target))
                             : to_scalar(b, lane);
    return put_pinned(b, OP_v_readlane_b32, single(value), single(lane))->dst[0].at[0];
}

void make_dpp(MInst *inst, unsigned control, bool zero_if_absent)
{
    inst->inst.form = FORM_DPP;
    inst->inst.dpp.control = (uint16_t)control;
    inst->inst.dpp.bound_ctrl = zero_if_absent;
}

Val active_lane_count(Builder *b)
{
    return put_pinned(b, mask_op(b->target, OP_s_bcnt1_i32_b64), exec_mask(b->target), NO_PAIR)
        ->dst[0]
        .at[0];
}

Pair turn_all_lanes_on(Builder *b, Vals values, Vals elsewhere)
{
    if (b->pinned)
        machine_fail(b->function, LOWER_UNSUPPORTED, b->loc,
                     "a wave reduction or shuffle that feeds strict.wwm");
    for (uint32_t i = 0; i < values.count; i++)
        put_move(b, OP_v_mov_b32, single((Val){VAL_WHOLE_WAVE, i}), single(values.at[i]));
    Pair exec = exec_mask(b->target);
    Pair saved = pair_of(put_pinned(b, mask_op(b->target, OP_s_mov_b64), exec, NO_PAIR)->dst[0]);
    put_move(b, mask_op(b->target, OP_s_not_b64), exec, exec);
    for (uint32_t i = 0; i < values.count; i++)
        put_move(b, OP_v_mov_b32, single((Val){VAL_WHOLE_WAVE, i}), single(elsewhere.at[i]));
    set_exec(b, all_lanes(b->target));
    return saved;
}

static Vals ballot(Selector *s, const IrInst *inst, Val condition)
{
    Builder *b = &s->builder;
    Vals mask = vals_of(s->machine, put_active(b, condition_mask(b, condition)));
    return int_extend(b, mask, 32 * mask.count, dwords_in(inst->type), false);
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
    if (target_mask_dwords(b->target) == 1)
        return low;
    return alu(b, OP_v_mbcnt_hi_u32_b32, constant(UINT32_MAX), low, NO_VAL);
}

static Val write_lane(Builder *b, Val value, Val lane, Val old)
{
    Val own = lane_number(b);
    lane = word_and(b, to_scalar(b, lane), constant(target_wave_lanes(b->target) - 1));
    value = to_scalar(b, value);
    return choose(b, condition_compare(b, IR_EQ, single(own), single(lane)), value, old);
}

static Val in_vgpr(Builder *b, Val value)
{
    return is_vector(value) ? value : fresh_vector(b, value);
}

/* Lanes that are not written keep `old`, which rides as a further source for the allocator. */
static Val keeping(Selector *s, MInst *move, Val old)
{
    move->src[KEPT_SOURCE] = one_part(s, old);
    move->flags |= M_TIED;
    move->tied = KEPT_SOURCE;
    return move->dst[0].at[0];
}

static void require_dpp(Selector *s, const MInst *move)
{
    Inst trial = move->inst;
    Problem problem;
    trial.dst[0].code = trial.src[0].code = REG_VGPR;
    if (!isa_check(s->builder.target, &trial, &problem))
        refuse(s, "this DPP move: %s", problem.message);
}

static Val move_with_dpp(Selector *s, const IrInst *inst, Val old, Val value, uint32_t first)
{
    Builder *b = &s->builder;
    MInst *move = put_pinned(b, OP_v_mov_b32, single(in_vgpr(b, value)), NO_PAIR);
    make_dpp(move, immediate_argument(s, inst, first) % DPP_EIGHT,
             immediate_argument(s, inst, first + 3));
    move->inst.dpp.row_mask = immediate_argument(s, inst, first + 1) & 0xf;
    move->inst.dpp.bank_mask = immediate_argument(s, inst, first + 2) & 0xf;
    require_dpp(s, move);
    return keeping(s, move, old);
}

static Val move_with_dpp8(Selector *s, const IrInst *inst, Val value)
{
    Builder *b = &s->builder;
    MInst *move = put_pinned(b, OP_v_mov_b32, single(in_vgpr(b, value)), NO_PAIR);
    make_dpp(move, DPP_EIGHT, false);
    move->inst.dpp.selects = immediate_argument(s, inst, 1) & (uint32_t)low_bits(DPP8_SELECT_BITS);
    require_dpp(s, move);
    return move->dst[0].at[0];
}

/* `x` has the old value, the source, and either two scalars of selectors or each lane's own. */
static Val permute_in_rows(Selector *s, const IrInst *inst, Opcode op, const Val *x)
{
    Builder *b = &s->builder;
    uint32_t flags = ir_argument_count(inst) - 2;
    bool by_scalars = flags == MAX_MOVE_ARGUMENTS;
    Val source = in_vgpr(b, x[1]), low = by_scalars ? to_scalar(b, x[2]) : in_vgpr(b, x[2]);
    MInst *move = put_alu(b, op, single(source), single(low),
                          by_scalars ? single(to_scalar(b, x[3])) : NO_PAIR);
    move->flags |= M_PINNED;
    move->inst.fetch_inactive = immediate_argument(s, inst, flags);
    move->inst.dpp.bound_ctrl = immediate_argument(s, inst, flags + 1);
    return keeping(s, move, x[0]);
}

/* A wave32 has no other half. */
static Val swap_halves(Builder *b, Val value)
{
    if (target_wave_lanes(b->target) == HALF_WAVE)
        return value;
    return put_pinned(b, OP_v_permlane64_b32, single(in_vgpr(b, value)), NO_PAIR)->dst[0].at[0];
}

static bool permutes_by_halves(const Target *target)
{
    return target_has(target, FEATURE_PERMUTE_BY_HALVES) && target_wave_lanes(target) > HALF_WAVE;
}

static Val through_lds(Selector *s, Opcode op, Val x, Val y, uint32_t offset)
{
    MInst *inst = put_pinned(&s->builder, op, single(x), single(y));
    inst->inst.offset = offset & UINT16_MAX;
    return inst->dst[0].at[0];
}

/* Each half fetches both from itself and from a copy of the other, with all lanes on. */
static Val fetch_across_halves(Selector *s, Val address, Val value)
{
    Builder *b = &s->builder;
    Pair data = single((Val){VAL_WHOLE_WAVE, 0}), place = single((Val){VAL_WHOLE_WAVE, 1});
    Pair other = single((Val){VAL_WHOLE_WAVE, 2});
    if (!isa_available(b->target, OP_v_permlane64_b32))
        refuse(s, "a shuffle across the halves of a wave64, which %s lacks", b->target->name);
    s->machine->whole_wave_count = MAX_OF(s->machine->whole_wave_count, other.lo.number + 1);
    Pair saved =
        turn_all_lanes_on(b, vals_of(s->machine, (Pair){value, address}), int_constant(b, 0, 2));
    put_move(b, OP_v_permlane64_b32, other, data);
    put_inst(b, new_alu(s->machine, OP_ds_bpermute_b32, data, place, data));
    put_inst(b, new_alu(s->machine, OP_ds_bpermute_b32, other, place, other));
    set_exec(b, saved);
    Val near = put_pinned(b, OP_v_mov_b32, data, NO_PAIR)->dst[0].at[0];
    Val far = put_pinned(b, OP_v_mov_b32, other, NO_PAIR)->dst[0].at[0];
    Val distance = word_xor(b, word_lshr(b, address, constant(2)), lane_number(b));
    return choose(b, word_lshr(b, distance, constant((uint32_t)__builtin_ctz(HALF_WAVE))), far,
                  near);
}

static Val fetch_from_lane(Selector *s, Val lane, Val value)
{
    Val address = word_shl(&s->builder, lane, constant(2));
    return permutes_by_halves(s->builder.target)
               ? fetch_across_halves(s, address, value)
               : through_lds(s, OP_ds_bpermute_b32, address, value, 0);
}

/* Each lane gives one operand to its partner, and takes the partner's in its place. The instruction
 * for this overwrites both its sources, which the allocator has no way to say. */
static Vals swap_runs(Selector *s, const IrInst *inst, unsigned length)
{
    Builder *b = &s->builder;
    Val first = value_of(s, inst->operands[0]).at[0], second = value_of(s, inst->operands[1]).at[0];
    if (length >= target_wave_lanes(b->target))
        return (Vals){0};
    Val lane = lane_number(b);
    Val odd = condition_compare(b, IR_NE, single(word_and(b, lane, constant(length))),
                                single(constant(0)));
    Val partner = word_xor(b, lane, constant(length));
    Val taken = fetch_from_lane(s, partner, choose(b, odd, first, second));
    Val low = choose(b, odd, taken, first);
    return vals_of(s->machine, (Pair){low, choose(b, odd, second, taken)});
}

/* `x` has one dword of each argument; those with fewer give their first. */
static Val move_dword(Selector *s, const IrInst *inst, const Val x[MAX_MOVE_ARGUMENTS])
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
    case IN_AMDGCN_DS_BPERMUTE_FI_B32: return through_lds(s, OP_ds_bpermute_fi_b32, x[0], x[1], 0);
    case IN_AMDGCN_WAVE_SHUFFLE: return fetch_from_lane(s, x[1], x[0]);
    case IN_AMDGCN_MOV_DPP8: return move_with_dpp8(s, inst, x[0]);
    case IN_AMDGCN_PERMLANE16: return permute_in_rows(s, inst, OP_v_permlane16_b32, x);
    case IN_AMDGCN_PERMLANEX16: return permute_in_rows(s, inst, OP_v_permlanex16_b32, x);
    case IN_AMDGCN_PERMLANE16_VAR: return permute_in_rows(s, inst, OP_v_permlane16_var_b32, x);
    case IN_AMDGCN_PERMLANEX16_VAR: return permute_in_rows(s, inst, OP_v_permlanex16_var_b32, x);
    case IN_AMDGCN_PERMLANE64: return swap_halves(b, x[0]);
    default: return through_lds(s, OP_ds_swizzle_b32, x[0], NO_VAL, immediate_argument(s, inst, 1));
    }
}

static Vals move_dwords(Selector *s, const IrInst *inst)
{
    Vals arguments[MAX_MOVE_ARGUMENTS] = {0}, result = new_vals(s->machine, dwords_in(inst->type));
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
    Vals mask = int_extend(b, numbers_of(s, inst->operands[0]), inst->operands[0]->type->bits,
                           target_mask_dwords(b->target), false);
    for (uint32_t i = 0; i < mask.count; i++)
        mask.at[i] = to_scalar(b, mask.at[i]);
    Pair copy = alu_pair(b, mask_op(b->target, OP_s_mov_b64), pair_of(mask), NO_PAIR, NO_PAIR);
    return one_part(s, condition_of_mask(b, copy));
}

static Vals vote_in_quads(Selector *s, const IrInst *inst)
{
    Builder *b = &s->builder;
    Pair mask = condition_mask(b, value_of(s, inst->operands[0]).at[0]);
    mask = alu_pair(b, mask_op(b->target, OP_s_wqm_b64), put_active(b, mask), NO_PAIR, NO_PAIR);
    return one_part(s, condition_of_mask(b, mask));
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
    case IN_AMDGCN_DS_BPERMUTE_FI_B32:
    case IN_AMDGCN_WAVE_SHUFFLE:
    case IN_AMDGCN_MOV_DPP8:
    case IN_AMDGCN_PERMLANE16:
    case IN_AMDGCN_PERMLANEX16:
    case IN_AMDGCN_PERMLANE16_VAR:
    case IN_AMDGCN_PERMLANEX16_VAR:
    case IN_AMDGCN_PERMLANE64:
    case IN_AMDGCN_DS_SWIZZLE: *result = move_dwords(s, inst); break;
    case IN_AMDGCN_PERMLANE16_SWAP: *result = swap_runs(s, inst, 16); break;
    case IN_AMDGCN_PERMLANE32_SWAP: *result = swap_runs(s, inst, 32); break;
    case IN_AMDGCN_BALLOT: *result = ballot(s, inst, value_of(s, inst->operands[0]).at[0]); break;
    case IN_AMDGCN_WQM_VOTE: *result = vote_in_quads(s, inst); break;
    case IN_AMDGCN_INVERSE_BALLOT: *result = inverse_ballot(s, inst); break;
    case IN_AMDGCN_ICMP:
    case IN_AMDGCN_FCMP: *result = compare_lanes(s, inst); break;
    default: return false;
    }
    return true;
}
