/* Bounds a result from the least and greatest values of its operands, and from their low bits. */
#include "frontend/interp/rules/rule.h"

typedef struct {
    uint64_t low, high;
} Interval;

/* With `bias` at the sign bit, signed numbers are in the order of unsigned ones. */
static Interval interval_of(Value value, unsigned width, uint64_t bias)
{
    uint64_t members[MAX_MEMBERS], free = value_free_bits(value, width);
    unsigned count = value_members(value, width, FORMAT_NONE, members);
    if (!count)
        return (Interval){(value.bits ^ bias) & ~free, (value.bits ^ bias) | free};
    Interval hull = {UINT64_MAX, 0};
    for (unsigned i = 0; i < count; i++)
        hull =
            (Interval){MIN_OF(hull.low, members[i] ^ bias), MAX_OF(hull.high, members[i] ^ bias)};
    return hull;
}

static bool orders_signed(const Rule *rule)
{
    return rule == &RULE_SLT || rule == &RULE_SLE || rule == &RULE_SMIN || rule == &RULE_SMAX;
}

static Interval bound_comparison(const InterpOp *op, const Value *in, Interval a, Interval b)
{
    const Rule *rule = op->rule;
    if (rule == &RULE_ULT || rule == &RULE_SLT)
        return (Interval){a.high < b.low, a.low < b.high};
    if (rule == &RULE_ULE || rule == &RULE_SLE)
        return (Interval){a.high <= b.low, a.low <= b.high};
    uint64_t free = value_free_bits(in[0], WIDTH) | value_free_bits(in[1], WIDTH);
    bool differ = (in[0].bits ^ in[1].bits) & ~free || a.high < b.low || b.high < a.low;
    return (Interval){differ && rule == &RULE_NE, !differ || rule == &RULE_NE};
}

/* The greatest magnitude of a signed number. */
static uint64_t reach_of(Value value, unsigned width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    Interval biased = interval_of(value, width, sign);
    return MAX_OF(sign - MIN_OF(biased.low, sign), MAX_OF(biased.high, sign) - sign);
}

/* The result lies in the interval once `*bias` is added to it. */
static Interval bound_result(const InterpOp *op, const Value *in, uint64_t *bias)
{
    const Rule *rule = op->rule;
    uint64_t sign = UINT64_C(1) << (WIDTH - 1), most;
    *bias = orders_signed(rule) ? sign : 0;
    Interval a = interval_of(in[0], WIDTH, *bias), b = interval_of(in[1], op->widths[1], *bias);
    if (rule == &RULE_EQ || rule == &RULE_NE || rule == &RULE_ULT || rule == &RULE_ULE ||
        rule == &RULE_SLT || rule == &RULE_SLE) {
        *bias = 0;
        return bound_comparison(op, in, a, b);
    }
    if (rule == &RULE_UMIN || rule == &RULE_SMIN)
        return (Interval){MIN_OF(a.low, b.low), MIN_OF(a.high, b.high)};
    if (rule == &RULE_UMAX || rule == &RULE_SMAX)
        return (Interval){MAX_OF(a.low, b.low), MAX_OF(a.high, b.high)};
    if (rule == &RULE_UREM && b.low)
        return (Interval){0, MIN_OF(a.high, b.high - 1)};
    if (rule == &RULE_UDIV && b.low)
        return (Interval){a.low / b.high, a.high / b.low};
    if (rule == &RULE_SREM && b.low) {
        most = reach_of(in[1], WIDTH) - 1;
        *bias = a.high < sign ? 0 : most;
        return (Interval){0, *bias + most};
    }
    if (rule == &RULE_CTPOP || rule == &RULE_CTLZ || rule == &RULE_CTTZ)
        return (Interval){0, MIN_OF(WIDTH, op->mask)};
    if (rule == &RULE_SCMP || rule == &RULE_UCMP) {
        *bias = 1;
        return (Interval){0, 2};
    }
    if (rule == &RULE_ADD && !__builtin_add_overflow(a.high, b.high, &most) && most <= op->mask)
        return (Interval){a.low + b.low, most};
    if (rule == &RULE_MUL && !__builtin_mul_overflow(a.high, b.high, &most) && most <= op->mask)
        return (Interval){a.low * b.low, most};
    if (rule == &RULE_USUB_SAT || (rule == &RULE_SUB && a.low >= b.high))
        return (Interval){a.low - MIN_OF(a.low, b.high), a.high - MIN_OF(a.high, b.low)};
    return (Interval){0, op->mask};
}

static unsigned trailing_zeros(uint64_t bits)
{
    return bits ? (unsigned)__builtin_ctzll(bits) : CELL_BITS;
}

/* The low bits of a sum or a product depend only on the low bits of its operands. */
static uint64_t fixed_low_bits(const InterpOp *op, const Value *in)
{
    const Rule *rule = op->rule;
    if (rule != &RULE_ADD && rule != &RULE_SUB && rule != &RULE_MUL)
        return 0;
    uint64_t a = value_free_bits(in[0], WIDTH), b = value_free_bits(in[1], WIDTH);
    unsigned count = trailing_zeros(a | b);
    if (rule == &RULE_MUL)
        count = MAX_OF(count, trailing_zeros(in[0].bits | a) + trailing_zeros(in[1].bits | b));
    return low_bits(MIN_OF(count, CELL_BITS));
}

void rule_add_bounded(const InterpOp *op, const Value *in, Choices *choices)
{
    if (op->format || op->rule->floats || !WIDTH) {
        choices_add_anything(choices);
        return;
    }
    uint64_t bias, own = choices->members[0], fixed = fixed_low_bits(op, in);
    Interval interval = bound_result(op, in, &bias);
    uint64_t span = interval.high - interval.low;
    if (span < MAX_MEMBERS && span < op->mask && !choices->as_bits) {
        for (uint64_t i = 0; i <= span; i++)
            if (!(((interval.low + i - bias) ^ own) & fixed))
                choices_add(choices, (interval.low + i - bias) & op->mask);
        return;
    }
    uint64_t first = (interval.low - bias) & op->mask, last = (interval.high - bias) & op->mask;
    uint64_t differing = first > last ? op->mask : first ^ last;
    choices->as_bits = true;
    choices->free |= (differing ? UINT64_MAX >> __builtin_clzll(differing) : 0) & ~fixed;
}
