/* Operations that work lane by lane on cells. */
#include "frontend/interp/run/machine.h"

#define OPERAND(index) (&wave->cells[op->in[index]])
#define RESULT (&wave->cells[op->out])

void run_nothing(IrWave *wave UNUSED, const InterpOp *op UNUSED)
{
}

/* The lanes whose result may be loose although their operands are not. */
static uint64_t lanes_to_widen(const InterpOp *op, const Cell *out, uint64_t lanes)
{
    const Rule *rule = op->rule;
    bool widens_only_with_flags = rule == &RULE_FPCAST || rule == &RULE_FDIV || rule == &RULE_FMA;
    if (!op->format && !rule->floats)
        return rule->also ? lanes : 0;
    if ((rule->also && !widens_only_with_flags) || op->flags & IR_FAST || op->flush_in ||
        op->flush_out || op->ulps > 0 || rule->ulps > 0 || rule->traits & TRAIT_FLUSHES)
        return lanes;
    uint64_t nans = 0;
    FOR_EACH_BIT(lane, op->format ? lanes : 0)
        nans |= (uint64_t)format_is_nan(op->format, out->bits[lane]) << lane;
    return nans;
}

static bool same_value(Value a, Value b)
{
    return a.bits == b.bits && a.allowed == b.allowed;
}

static Sampling sampling_of(const IrWave *wave)
{
    const InterpOptions *options = &wave->worker->run->options;
    return (Sampling){options->sample_seed, options->original ? options->original->fast_math : 0};
}

static void track_rule(IrWave *wave, const InterpOp *op)
{
    Cell *out = RESULT;
    uint64_t lanes = wave->active & ~out->poison;
    lanes &=
        OPERAND(0)->loose | OPERAND(1)->loose | OPERAND(2)->loose | lanes_to_widen(op, out, lanes);
    Value last[3] = {POISON, POISON, POISON}, result = POISON;
    Sampling sampling = sampling_of(wave);
    FOR_EACH_BIT(lane, lanes) {
        Value in[] = {cell_get(OPERAND(0), lane), cell_get(OPERAND(1), lane),
                      cell_get(OPERAND(2), lane)};
        if (!same_value(in[0], last[0]) || !same_value(in[1], last[1]) ||
            !same_value(in[2], last[2]))
            result = sampling.seed ? rule_sample(pool_of(wave), op, in, &sampling)
                                   : rule_allow(pool_of(wave), op, in, out->bits[lane]);
        memcpy(last, in, sizeof in);
        cell_set(wave, out, lane, result);
    }
}

static bool has_denormals(const InterpOp *op, const Cell *cell)
{
    uint64_t magnitude = format_sign(op->from_format) - 1, any = 0;
    uint64_t greatest = low_bits(format_fraction_bits(op->from_format));
    FOR_LANES(lane)
        any |= (cell->bits[lane] & magnitude) - 1 < greatest;
    return any;
}

static void compute_without_denormals(IrWave *wave, const InterpOp *op, uint64_t *bits)
{
    uint64_t zeroed[3][WAVE_LANES];
    const uint64_t *in[3];
    for (unsigned i = 0; i < COUNT_OF(in); i++) {
        in[i] = OPERAND(i)->bits;
        if (!(op->rule->floats >> i & 1) || !has_denormals(op, OPERAND(i)))
            continue;
        for (unsigned lane = 0; lane < WAVE_LANES; lane++)
            zeroed[i][lane] = op_operand_bits(op, i, in[i][lane]);
        in[i] = zeroed[i];
    }
    op->rule->lanes(op, bits, in[0], in[1], in[2]);
}

void run_rule(IrWave *wave, const InterpOp *op)
{
    const Cell *a = OPERAND(0), *b = OPERAND(1), *c = OPERAND(2);
    Cell *out = RESULT;
    uint64_t lanes = writable_lanes(wave, op), aside[WAVE_LANES];
    uint64_t *bits = lanes == UINT64_MAX ? out->bits : aside;
    if (op_zeroes_denormals(op))
        compute_without_denormals(wave, op, bits);
    else
        op->rule->lanes(op, bits, a->bits, b->bits, c->bits);
    uint64_t poison = a->poison | b->poison | c->poison;
    if (op->may_poison && (wave->tracks || !(op->rule->traits & TRAIT_COSTLY_POISON)))
        poison |= op->rule->poison_lanes(op, bits, a->bits, b->bits, c->bits);
    if (bits == aside)
        blend_bits(out->bits, aside, lanes);
    out->poison = merge_lanes(out->poison, poison, lanes);
    if (wave->tracks) {
        out->loose &= ~lanes;
        track_rule(wave, op);
    }
}

static bool check_division(IrWave *wave, const InterpOp *op, unsigned lane)
{
    Value dividend = cell_get(OPERAND(0), lane), divisor = cell_get(OPERAND(1), lane);
    if (value_allows(divisor, op->width, 0))
        return require_exact(wave, op, OPERAND(1), UINT64_C(1) << lane, "the divisor is") &&
               wave_fail(wave, op, lane, INTERP_UNDEFINED, "division", "division by zero");
    if (op->flags & OP_SIGNED && value_allows(divisor, op->width, op->mask) &&
        value_allows(dividend, op->width, op->mask ^ op->mask >> 1))
        return wave_fail(wave, op, lane, INTERP_UNDEFINED, "division",
                         "the least integer is divided by -1");
    return true;
}

void run_divide(IrWave *wave, const InterpOp *op)
{
    const Cell *divisor = OPERAND(1);
    uint64_t doubtful = divisor->poison | divisor->loose | cell_lanes_equal_to(divisor, 0) |
                        cell_lanes_equal_to(divisor, op->mask);
    FOR_EACH_BIT(lane, doubtful & wave->active)
        if (!check_division(wave, op, lane))
            return;
    run_rule(wave, op);
}

void run_select(IrWave *wave, const InterpOp *op)
{
    const Cell *condition = OPERAND(0), *yes = OPERAND(1), *no = OPERAND(2);
    Cell *out = RESULT;
    uint64_t lanes = writable_lanes(wave, op), chosen = cell_true_lanes(condition);
    cell_copy(wave, out, no, lanes);
    cell_copy(wave, out, yes, lanes & chosen);
    out->poison |= condition->poison & lanes;
    FOR_EACH_BIT(lane, condition->loose & ~condition->poison & wave->active) {
        Value either = value_union(pool_of(wave), cell_get(out, lane),
                                   cell_get(chosen >> lane & 1 ? no : yes, lane), op->width);
        /* A sampled run reports only sure poison, and this condition may be truly fixed. */
        if (sampling_of(wave).seed && !value_has_undef(cell_get(condition, lane)) &&
            value_has_poison(either) && !value_has_poison(cell_get(out, lane)))
            either = UNKNOWN(either.bits);
        cell_set(wave, out, lane,
                 value_with_taint(pool_of(wave), either, value_taint(cell_get(condition, lane))));
    }
}

void run_copy(IrWave *wave, const InterpOp *op)
{
    cell_copy(wave, RESULT, OPERAND(0), writable_lanes(wave, op));
}

void run_loosen(IrWave *wave, const InterpOp *op)
{
    run_copy(wave, op);
    FOR_EACH_BIT(lane, wave->tracks ? wave->active & ~RESULT->poison : 0)
        cell_set(wave, RESULT, lane, UNKNOWN(RESULT->bits[lane]));
}

void run_freeze(IrWave *wave, const InterpOp *op)
{
    run_copy(wave, op);
    Cell *out = RESULT;
    Sampling sampling = sampling_of(wave);
    FOR_EACH_BIT(lane, (out->poison | out->loose) & wave->active) {
        Value value = cell_get(out, lane), frozen = value_freeze(pool_of(wave), value, op->width);
        if (sampling.seed && (value_has_poison(value) || value_has_undef(value)))
            frozen = value_draw(frozen, op->width, sampling_random(&sampling, op, value.bits));
        cell_set(wave, out, lane, frozen);
    }
}

static void set_part(IrWave *wave, const InterpOp *op, unsigned lane, Value value)
{
    if ((!(op->flags & OP_KEEPS_PARTS) || !wave->tracks) && value_has_poison(value))
        value.allowed = &ALLOWED_POISON;
    cell_set(wave, RESULT, lane, value);
}

static void set_exact(IrWave *wave, const InterpOp *op, const uint64_t *bits)
{
    Cell *out = RESULT;
    uint64_t lanes = writable_lanes(wave, op);
    blend_bits(out->bits, bits, lanes);
    out->poison &= ~lanes;
    out->loose &= ~lanes;
}

void run_slice(IrWave *wave, const InterpOp *op)
{
    const Cell *whole = OPERAND(0);
    uint64_t bits[WAVE_LANES];
    FOR_LANES(lane)
        bits[lane] = whole->bits[lane] >> op->number & op->mask;
    set_exact(wave, op, bits);
    FOR_EACH_BIT(lane, (whole->poison | whole->loose) & wave->active)
        set_part(wave, op, lane,
                 value_slice(pool_of(wave), cell_get(whole, lane), op->widths[0],
                             (unsigned)op->number, op->width));
}

void run_join(IrWave *wave, const InterpOp *op)
{
    const Cell *low = OPERAND(0), *high = OPERAND(1);
    uint64_t bits[WAVE_LANES];
    FOR_LANES(lane)
        bits[lane] = low->bits[lane] | high->bits[lane] << op->widths[0];
    set_exact(wave, op, bits);
    if (!wave->tracks) {
        RESULT->poison |= (low->poison | high->poison) & wave->active;
        return;
    }
    FOR_EACH_BIT(lane, (low->poison | low->loose | high->poison | high->loose) & wave->active)
        set_part(wave, op, lane,
                 value_join(pool_of(wave), cell_get(low, lane), op->widths[0], cell_get(high, lane),
                            op->widths[1]));
}

void run_undef_if(IrWave *wave, const InterpOp *op)
{
    const Cell *flag = OPERAND(1);
    run_copy(wave, op);
    FOR_EACH_BIT(lane, ~cell_lanes_equal_to(flag, 0) & ~flag->poison & wave->active)
        if (!value_allows(cell_get(flag, lane), op->widths[1], 0))
            cell_set(wave, RESULT, lane, (Value){RESULT->bits[lane], &ALLOWED_UNDEF_OR_POISON});
}

void run_poison_with(IrWave *wave, const InterpOp *op)
{
    run_copy(wave, op);
    RESULT->poison |= OPERAND(1)->poison & wave->active;
}

static void list_item_ids(const IrWave *wave, unsigned axis, uint64_t *ids)
{
    const uint32_t *size = wave->worker->size;
    uint32_t first = wave->index * wave->lanes;
    uint32_t id[] = {first % size[0], first / size[0] % size[1], first / size[0] / size[1]};
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        ids[lane] = id[axis];
        for (unsigned carry = 0; ++id[carry] == size[carry] && carry < 2; carry++)
            id[carry] = 0;
    }
}

static void fill_arguments_address(IrWave *wave, const InterpOp *op)
{
    const Interp *run = wave->worker->run;
    Value base = object_pointer(&wave->worker->runtime[RUNTIME_ARGUMENTS], op->width);
    cell_fill(wave, RESULT, writable_lanes(wave, op), base);
    FOR_EACH_BIT(lane, run->options.lane_arguments ? wave->active : 0)
        RESULT->bits[lane] += lane * run->program->argument_bytes;
}

void run_special(IrWave *wave, const InterpOp *op)
{
    const InterpWorker *worker = wave->worker;
    const Region *results = worker->run->options.results;
    uint64_t lanes = writable_lanes(wave, op), bits[WAVE_LANES];
    Special special = (Special)op->number;
    switch (special) {
    case SPECIAL_ITEM_X:
    case SPECIAL_ITEM_Y:
    case SPECIAL_ITEM_Z: list_item_ids(wave, special - SPECIAL_ITEM_X, bits); break;
    case SPECIAL_LANE:
        FOR_LANES(lane)
            bits[lane] = lane;
        break;
    case SPECIAL_RESULT:
        FOR_LANES(lane)
            bits[lane] = (results ? results->base : 0) +
                         wave_item(wave, lane) * worker->run->program->result_bytes;
        break;
    case SPECIAL_WAVE: cell_fill(wave, RESULT, lanes, EXACT(wave->index)); return;
    case SPECIAL_HAS_RESULT: cell_fill(wave, RESULT, lanes, EXACT(results != NULL)); return;
    case SPECIAL_GROUP_X:
    case SPECIAL_GROUP_Y:
    case SPECIAL_GROUP_Z:
        cell_fill(wave, RESULT, lanes, EXACT(worker->group[special - SPECIAL_GROUP_X]));
        return;
    case SPECIAL_ARGUMENTS: fill_arguments_address(wave, op); return;
    default:
        cell_fill(wave, RESULT, lanes,
                  object_pointer(&worker->runtime[special - SPECIAL_ARGUMENTS], op->width));
        return;
    }
    set_exact(wave, op, bits);
}

void run_address(IrWave *wave, const InterpOp *op)
{
    Value pointer = global_pointer(wave->worker, op->detail);
    pointer.bits &= op->mask;
    cell_fill(wave, RESULT, writable_lanes(wave, op), pointer);
}

void run_require(IrWave *wave, const InterpOp *op)
{
    const Cell *cell = OPERAND(0);
    FOR_EACH_BIT(lane, (cell->poison | cell->loose) & wave->active) {
        Value value = cell_get(cell, lane);
        if (value_has_poison(value) || value_has_undef(value)) {
            wave_fail(wave, op, lane, INTERP_UNDEFINED, "poison", "%s is %s",
                      (const char *)op->detail, value_has_poison(value) ? "poison" : "undef");
            return;
        }
    }
}

void run_assume(IrWave *wave, const InterpOp *op)
{
    uint64_t broken = ~cell_true_lanes(OPERAND(0)) & wave->active;
    if (require_exact(wave, op, OPERAND(0), wave->active, "an assumption is") && broken)
        wave_fail(wave, op, first_lane(broken), INTERP_UNDEFINED, "undefined", "%s",
                  (const char *)op->detail);
}
