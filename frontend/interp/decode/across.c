/* AMDGPU's intrinsics that work across the lanes of a wave. */
#include "frontend/interp/decode/decoder.h"

/* clang-format off */
static const Rule *const REDUCTIONS[IR_INTRINSIC_COUNT] = {
    [IN_AMDGCN_WAVE_REDUCE_ADD] = &RULE_ADD, [IN_AMDGCN_WAVE_REDUCE_SUB] = &RULE_ADD,
    [IN_AMDGCN_WAVE_REDUCE_MIN] = &RULE_SMIN, [IN_AMDGCN_WAVE_REDUCE_UMIN] = &RULE_UMIN,
    [IN_AMDGCN_WAVE_REDUCE_MAX] = &RULE_SMAX, [IN_AMDGCN_WAVE_REDUCE_UMAX] = &RULE_UMAX,
    [IN_AMDGCN_WAVE_REDUCE_AND] = &RULE_AND, [IN_AMDGCN_WAVE_REDUCE_OR] = &RULE_OR,
    [IN_AMDGCN_WAVE_REDUCE_XOR] = &RULE_XOR, [IN_AMDGCN_WAVE_REDUCE_FADD] = &RULE_FADD,
    [IN_AMDGCN_WAVE_REDUCE_FSUB] = &RULE_FADD, [IN_AMDGCN_WAVE_REDUCE_FMIN] = &RULE_MINNUM,
    [IN_AMDGCN_WAVE_REDUCE_FMAX] = &RULE_MAXNUM,
};
/* clang-format on */

static bool ends_whole_wave(const IrValue *value)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(value);
    return intrinsic == IN_AMDGCN_STRICT_WWM || intrinsic == IN_AMDGCN_WWM;
}

static bool can_run_in_whole_wave(const IrValue *value)
{
    if (value->kind != IR_VALUE_INST || value->op == IR_PHI || value->op == IR_ALLOCA ||
        (value->op >= IR_UDIV && value->op <= IR_SREM))
        return false;
    if (value->op == IR_CALL && ir_intrinsic_of(value) <= IR_UNKNOWN_INTRINSIC)
        return false;
    return !(ir_effects(value) & (IR_READS | IR_WRITES));
}

/* What feeds llvm.amdgcn.strict.wwm runs in all lanes, back as far as set.inactive. */
void mark_whole_wave(Decoder *d)
{
    d->whole_wave = ARENA_NEW(&d->scratch, bool, d->function->value_count);
    VEC(const IrValue *) work = {0};
    FOR_EACH_BLOCK(block, d->function)
        FOR_EACH_INST(inst, block)
            if (ends_whole_wave(inst))
                VEC_PUSH_IN(&d->scratch, &work, inst->operands[0]);
    while (work.count) {
        const IrValue *value = VEC_POP(&work);
        if (!can_run_in_whole_wave(value) || d->whole_wave[value->id])
            continue;
        d->whole_wave[value->id] = true;
        bool sets_inactive = ir_intrinsic_of(value) == IN_AMDGCN_SET_INACTIVE;
        for (uint32_t i = sets_inactive; i < value->operand_count; i++)
            VEC_PUSH_IN(&d->scratch, &work, value->operands[i]);
    }
}

static Cells with_inactive(Decoder *d, Cells active, Cells inactive)
{
    CellList result = {0};
    for (uint32_t i = 0; i < MIN_OF(active.count, inactive.count); i++) {
        InterpOp *op = add_op(d, run_set_inactive, cell_width(d, active.ids[i]), active.ids[i],
                              inactive.ids[i], NO_CELL);
        VEC_PUSH_IN(d->arena, &result, op->out);
    }
    return list_cells(result);
}

/* Values from outside hold nothing in the lanes that were not running. */
void enter_whole_wave(Decoder *d, const IrInst *inst)
{
    add_op(d, run_enter_whole_wave, 0, NO_CELL, NO_CELL, NO_CELL);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const IrValue *value = inst->operands[i];
        if (ir_is_constant(value) || d->whole_wave[value->id])
            continue;
        Cells own = cells_of(d, value);
        VEC_PUSH_IN(&d->scratch, &d->narrow_values, (NarrowValue){value->id, own});
        d->routine->values[value->id] =
            with_inactive(d, own, filled_cells(d, value->type, UNKNOWN(0)));
    }
}

void leave_whole_wave(Decoder *d)
{
    while (d->narrow_values.count) {
        NarrowValue value = VEC_POP(&d->narrow_values);
        d->routine->values[value.id] = value.cells;
    }
    add_op(d, run_leave_whole_wave, 0, NO_CELL, NO_CELL, NO_CELL);
}

static Cells decode_reduction(Decoder *d, const IrInst *call, IrIntrinsic intrinsic)
{
    Scalar value = scalar_operand(d, call, 0);
    const Rule *rule = REDUCTIONS[intrinsic];
    if (value.width > CELL_BITS || !value.width || !value.format != !rule->floats)
        return NO_CELLS;
    InterpOp *op =
        add_op(d, run_reduce, value.width, value.cells.ids[0], value.cells.ids[0], NO_CELL);
    op->rule = rule;
    op->format = op->from_format = (uint8_t)value.format;
    op->flags = value.format ? IR_REASSOC | IR_NSZ : 0;
    set_float_mode(d, op);
    value.cells = one_cell(d, op->out);
    if (intrinsic == IN_AMDGCN_WAVE_REDUCE_SUB)
        return apply_binary(d, PLAIN(SUB), number_of(d, value.width, 0), value).cells;
    if (intrinsic == IN_AMDGCN_WAVE_REDUCE_FSUB)
        return apply_unary(d, (Action){.rule = &RULE_FNEG, .flags = IR_NSZ}, value, value).cells;
    return value.cells;
}

Scalar emit_ballot(Decoder *d, Scalar condition, uint32_t width)
{
    CellId lanes = add_op(d, run_ballot, CELL_BITS, condition.cells.ids[0], NO_CELL, NO_CELL)->out;
    return resize_scalar(d, cell_scalar(d, lanes), width);
}

static Cells own_bit(Decoder *d, Scalar mask)
{
    Cells uniform = each_cell(d, run_if_uniform, resize_scalar(d, mask, CELL_BITS).cells, NO_CELL);
    Scalar lane = cell_scalar(d, emit_special(d, SPECIAL_LANE, CELL_BITS));
    return resize_scalar(d, apply_binary(d, PLAIN(LSHR), cell_scalar(d, uniform.ids[0]), lane), 1)
        .cells;
}

static Cells vote_in_quads(Decoder *d, const IrInst *call)
{
    Scalar lanes = emit_ballot(d, scalar_operand(d, call, 0), CELL_BITS);
    return own_bit(d, apply_unary(d, PLAIN(WQM), lanes, lanes));
}

static Cells compare_across(Decoder *d, const IrInst *call, uint64_t first, uint64_t last)
{
    uint64_t predicate = immediate_operand(d, call, 2);
    if (predicate < first || predicate > last || !scalar_operand(d, call, 0).width)
        return filled_cells(d, call->type, POISON);
    Scalar condition = compare_scalars(d, (IrPredicate)predicate, 0, scalar_operand(d, call, 0),
                                       scalar_operand(d, call, 1));
    return emit_ballot(d, condition, call->type->bits).cells;
}

bool decode_across_intrinsic(Decoder *d, const IrInst *call, IrIntrinsic intrinsic, Cells *result)
{
#define ALL(index) cells_of(d, call->operands[index])
#define CELL(index) scalar_operand(d, call, index).cells.ids[0]
    if (REDUCTIONS[intrinsic]) {
        *result = decode_reduction(d, call, intrinsic);
        return true;
    }
    switch (intrinsic) {
    case IN_AMDGCN_READFIRSTLANE:
        *result = each_cell(d, run_read_first_lane, ALL(0), NO_CELL);
        break;
    case IN_AMDGCN_READLANE: *result = each_cell(d, run_read_lane, ALL(0), CELL(1)); break;
    case IN_AMDGCN_BALLOT:
        *result = emit_ballot(d, scalar_operand(d, call, 0), call->type->bits).cells;
        break;
    case IN_AMDGCN_INVERSE_BALLOT: *result = own_bit(d, scalar_operand(d, call, 0)); break;
    case IN_AMDGCN_WQM_VOTE: *result = vote_in_quads(d, call); break;
    case IN_AMDGCN_ICMP: *result = compare_across(d, call, IR_EQ, IR_SLE); break;
    case IN_AMDGCN_FCMP: *result = compare_across(d, call, IR_FCMP_FALSE, IR_FCMP_TRUE); break;
    case IN_AMDGCN_SET_INACTIVE:
        *result = d->whole_wave[call->id] ? with_inactive(d, ALL(0), ALL(1)) : ALL(0);
        break;
    case IN_AMDGCN_STRICT_WWM:
    case IN_AMDGCN_WWM:
    case IN_AMDGCN_WQM:
    case IN_AMDGCN_SOFTWQM:
    case IN_AMDGCN_STRICT_WQM: *result = each_cell(d, run_copy, ALL(0), NO_CELL); break;
    default: return decode_permute_intrinsic(d, call, intrinsic, result);
    }
    return true;
#undef ALL
#undef CELL
}
