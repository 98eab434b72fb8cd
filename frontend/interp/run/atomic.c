/* Atomics. Lanes that meet at one address go in order here, but may go in any order. */
#include "frontend/interp/run/promises.h"

#define EXCHANGE_LOOP(Type)                                                                      \
    do {                                                                                         \
        Type *word = (Type *)(void *)bytes, old = __atomic_load_n(word, __ATOMIC_SEQ_CST);       \
        while (!__atomic_compare_exchange_n(word, &old,                                          \
                                            (Type)op->rule->scalar(op, old, operand, comparand), \
                                            false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))          \
            continue;                                                                            \
        return old;                                                                              \
    } while (0)

uint64_t atomic_apply(const InterpOp *op, uint8_t *bytes, uint64_t operand, uint64_t comparand)
{
    switch (op->width) {
    case 8: EXCHANGE_LOOP(uint8_t);
    case 16: EXCHANGE_LOOP(uint16_t);
    case 32: EXCHANGE_LOOP(uint32_t);
    default: EXCHANGE_LOOP(uint64_t);
    }
}

/* Atomics of one kind leave the same value in any order. NULL if these do not. */
static const Rule *commuting_kind(const Rule *rule)
{
    static const Rule *const kinds[] = {&RULE_ADD,     &RULE_AND,     &RULE_OR,      &RULE_XOR,
                                        &RULE_SMAX,    &RULE_SMIN,    &RULE_UMAX,    &RULE_UMIN,
                                        &RULE_MAXIMUM, &RULE_MINIMUM, &RULE_USUB_SAT};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (rule == kinds[i])
            return rule;
    return rule == &RULE_SUB ? &RULE_ADD : NULL;
}

typedef struct {
    uint64_t returned[WAVE_LANES];
    Value final;
    Choices seen, offered; /* the values that the lanes found, and their operands */
    bool same_operands, unchanged;
} Sequence;

static void run_in_order(IrWave *wave, const Touch *touch, Value old, Sequence *sequence)
{
    const InterpOp *op = touch->op;
    const Cell *operand = &wave->cells[op->in[1]], *comparand = &wave->cells[op->in[2]];
    unsigned first = first_lane(touch->lanes);
    choices_begin(&sequence->seen, op->width, op->format);
    choices_begin(&sequence->offered, op->width, op->format);
    sequence->same_operands = sequence->unchanged = true;
    Value now = old;
    FOR_EACH_BIT(lane, touch->lanes) {
        Value in[] = {now, cell_get(operand, lane), cell_get(comparand, lane)};
        sequence->returned[lane] = now.bits;
        choices_add_value(&sequence->seen, now);
        choices_add_value(&sequence->offered, in[1]);
        sequence->same_operands &= in[1].bits == operand->bits[first] &&
                                   in[2].bits == comparand->bits[first] &&
                                   (lane == first || (!in[1].allowed && !in[2].allowed));
        now = op->rule == &RULE_EXCHANGE
                  ? in[1]
                  : rule_allow(pool_of(wave), op, in,
                               op->rule->scalar(op, in[0].bits, in[1].bits, in[2].bits));
        sequence->unchanged &= !now.allowed && !old.allowed && now.bits == old.bits;
    }
    sequence->final = now;
}

/* A loop in a caller is taken to try again. */
static bool may_fail_spuriously(const IrWave *wave)
{
    return wave->tracks && !wave->activation->in_loop;
}

void run_fail_spuriously(IrWave *wave, const InterpOp *op)
{
    run_copy(wave, op);
    Cell *out = &wave->cells[op->out];
    FOR_EACH_BIT(lane, may_fail_spuriously(wave) ? wave->active & ~out->poison : 0)
        cell_set(wave, out, lane, value_union(pool_of(wave), cell_get(out, lane), EXACT(0), 1));
}

void atomic_track(IrWave *wave, const Touch *touch)
{
    const InterpOp *op = touch->op;
    ValuePool *pool = pool_of(wave);
    const Rule *kind = commuting_kind(op->rule);
    bool contested, commutes;
    Value old = shadow_begin_atomic(wave, touch, kind, &contested, &commutes);
    Sequence sequence;
    run_in_order(wave, touch, old, &sequence);

    bool alone = !(touch->lanes & (touch->lanes - 1));
    bool any_order_is_alike = sequence.same_operands || sequence.unchanged;
    bool is_weak = op->flags & IR_WEAK && may_fail_spuriously(wave) && !sequence.unchanged;
    any_order_is_alike &= !is_weak;
    bool exchanges = op->rule == &RULE_EXCHANGE || op->rule == &RULE_COMPARE_EXCHANGE;
    Value final = sequence.final;
    if (!any_order_is_alike && exchanges) {
        if (op->rule == &RULE_COMPARE_EXCHANGE)
            choices_add_value(&sequence.offered, old);
        final = choices_finish(&sequence.offered, pool, final.bits);
        choices_add_value(&sequence.seen, final);
    }
    if ((contested && !commutes) || (!any_order_is_alike && !exchanges && !kind))
        final = UNKNOWN(final.bits);

    Value returned = alone ? old : choices_finish(&sequence.seen, pool, old.bits);
    if (contested || shadow_is_racy(wave, touch) || (!any_order_is_alike && !exchanges))
        returned = UNKNOWN(old.bits);
    else if (value_has_poison(returned))
        returned = POISON;
    FOR_EACH_BIT(lane, touch->lanes)
        cell_set(wave, &wave->cells[op->out], lane,
                 (Value){sequence.returned[lane], returned.allowed});
    shadow_end_atomic(wave, touch, kind, final);
}
