/* What `contract`, `arcp` and `reassoc` allow across several operations. Each result remembers how
 * it was computed, and its user adds the results of rewriting the two together. */
#include "frontend/interp/rules/rule.h"

#include <math.h>

/* Turning a quotient over takes away one rounding, and adds up to three. */
enum { INVERSION_ULPS = 5 };

static bool has_exact_reciprocal(Format format, uint64_t bits)
{
    double smallest = format_smallest_normal(format), value = fabs(format_value(format, bits));
    return !(bits & low_bits(format_fraction_bits(format))) && value >= smallest &&
           1 / value >= smallest;
}

static Value apply(ValuePool *pool, const InterpOp *model, const Rule *rule, Format from,
                   Value operand)
{
    InterpOp op = {
        .rule = rule, .width = model->width, .mask = model->mask, .format = model->format};
    op.from_format = (uint8_t)from;
    op.widths[0] = (uint8_t)format_width(from);
    op.flush_in = model->flush_in;
    return rule_allow(pool, &op, (Value[]){operand, EXACT(0), EXACT(0)},
                      rule->scalar(&op, operand.bits, 0, 0));
}

/* With `contract`, an addition may take a product before it was rounded. */
static void add_fused(ValuePool *pool, const InterpOp *op, const Value *in, Choices *choices)
{
    InterpOp fused = *op;
    fused.rule = &RULE_FMULADD;
    fused.widths[2] = op->width;
    for (unsigned side = 0; side < 2; side++) {
        if (!(value_origin(in[side]) & ORIGIN_PRODUCT))
            continue;
        Value operands[] = {in[side].allowed->parts[0], in[side].allowed->parts[1], in[!side]};
        Value *negated = &operands[side ? 0 : 2];
        if (op->rule == &RULE_FSUB)
            *negated = apply(pool, op, &RULE_FNEG, op->format, *negated);
        rule_add_combinations(&fused, operands, choices);
    }
}

static bool bound_operand(Format format, Value value, TermBound *bound)
{
    double number = fabs(format_value(format, value.bits));
    uint64_t free = value_free_bits(value, format_width(format));
    if (value_origin(value) & ORIGIN_ROUNDED || (number == 0 ? free & ~format_sign(format) : free))
        return false;
    if (value_origin(value)) {
        *bound = value.allowed->terms;
        return true;
    }
    int precision = (int)format_fraction_bits(format) + 1;
    if (!(number <= ldexp(1, precision)))
        return false;
    *bound = (TermBound){(float)fmax(number, 1), 0};
    for (; number != trunc(number); number *= 2)
        if (++bound->fraction_bits > precision)
            return false;
    return true;
}

static TermBound bound_sum(TermBound a, TermBound b)
{
    return (TermBound){a.magnitude + b.magnitude, MAX_OF(a.fraction_bits, b.fraction_bits)};
}

static TermBound bound_product(TermBound a, TermBound b)
{
    return (TermBound){a.magnitude * b.magnitude, a.fraction_bits + b.fraction_bits};
}

static TermBound bound_reciprocal(TermBound a)
{
    return (TermBound){ldexpf(1, a.fraction_bits), (int)ceilf(log2f(a.magnitude))};
}

/* Whether every term fits in the format's precision, so that no grouping is rounded. */
static bool is_exact_in_any_order(const InterpOp *op, const Value *in, uint64_t result,
                                  TermBound *bound)
{
    const Rule *rule = op->rule;
    Format format = op->format;
    if (!(rule->traits & TRAIT_REGROUPS))
        return false;
    TermBound of[3] = {{0}};
    for (unsigned i = 0; i < rule->arity; i++)
        if (!bound_operand(format, in[i], &of[i]))
            return false;
    if (rule == &RULE_FADD || rule == &RULE_FSUB)
        *bound = bound_sum(of[0], of[1]);
    else if (rule == &RULE_FMUL || rule == &RULE_FMA || rule == &RULE_FMULADD)
        *bound = bound_sum(bound_product(of[0], of[1]), of[2]);
    else if (rule == &RULE_FDIV && has_exact_reciprocal(format, in[1].bits))
        *bound = bound_product(of[0], bound_reciprocal(of[1]));
    else if (rule == &RULE_SQRT && fma(format_value(format, result), format_value(format, result),
                                       -format_value(format, in[0].bits)) == 0)
        *bound = of[0];
    else
        return false;
    return ldexp(bound->magnitude, bound->fraction_bits) <
           ldexp(1, (int)format_fraction_bits(format) + 1);
}

static unsigned origins_of(const Value *in)
{
    return value_origin(in[0]) | value_origin(in[1]) | value_origin(in[2]);
}

/* The flag that lets the compiler merge this with an operand into something with no bound on its
 * error, or 0. */
static uint32_t regrouping_flag(const InterpOp *op, const Value *in)
{
    unsigned origins = origins_of(in);
    if (op->flags & IR_REASSOC && op->rule->traits & TRAIT_REGROUPS && origins & ORIGIN_ARITHMETIC)
        return IR_REASSOC;
    bool contracts = (op->rule == &RULE_FMUL && origins & ORIGIN_UNIT_SUM) ||
                     (op->rule == &RULE_FDIV && origins & ORIGIN_ROOT);
    return contracts ? op->flags & IR_CONTRACT : 0;
}

static bool may_invert_operand(const InterpOp *op, const Value *in)
{
    return op->flags & IR_ARCP && (op->rule == &RULE_FMUL || op->rule == &RULE_FDIV) &&
           origins_of(in) & ORIGIN_QUOTIENT;
}

static bool is_extreme(const InterpOp *op, const Value *in, uint64_t result)
{
    return origins_of(in) & ORIGIN_EXTREME || !format_is_moderate(op->format, in[0].bits) ||
           !format_is_moderate(op->format, in[1].bits) || !format_is_moderate(op->format, result);
}

/* a * (p / q) as a / (q / p), and a / (p / q) as a * (q / p). */
static void add_inverted(const InterpOp *op, const Value *in, Choices *choices)
{
    bool multiplies = op->rule == &RULE_FMUL;
    for (unsigned side = !multiplies; side < 2; side++) {
        const Allowed *quotient = in[side].allowed;
        if (!(value_origin(in[side]) & ORIGIN_QUOTIENT) || !quotient->divisor)
            continue;
        uint64_t inverse = RULE_FDIV.scalar(op, op_operand_bits(op, 0, quotient->divisor),
                                            op_operand_bits(op, 1, quotient->dividend), 0);
        const Rule *other = multiplies ? &RULE_FDIV : &RULE_FMUL;
        choices_add(choices, other->scalar(op, op_operand_bits(op, 0, in[!side].bits),
                                           op_operand_bits(op, 1, inverse), 0));
    }
}

static void add_any_inversion(const InterpOp *op, const Value *in, uint64_t bits, Choices *choices)
{
    int64_t ulps = INVERSION_ULPS + 2 * (int64_t)ceilf(fminf(op->ulps, UINT16_MAX));
    if (is_extreme(op, in, bits) || choices->as_bits || ulps >> format_fraction_bits(op->format))
        choices_add_anything(choices);
    else
        choices_add_range(choices, choices->low - ulps, choices->high + ulps);
}

bool rule_add_rewrites(ValuePool *pool, const InterpOp *op, const Value *in, uint64_t bits,
                       const Sampling *sampling, Choices *choices)
{
    if (op->flags & IR_CONTRACT && (op->rule == &RULE_FADD || op->rule == &RULE_FSUB))
        add_fused(pool, op, in, choices);
    uint32_t flag = regrouping_flag(op, in);
    bool inverts = may_invert_operand(op, in);
    /* The original may have allowed this regrouping by way of an operation that is gone. */
    bool inherited = sampling && sampling->original_flags & flag;
    if (flag && !is_exact_in_any_order(op, in, bits, &(TermBound){0})) {
        choices_add_anything(choices);
        return !inherited;
    }
    if (flag && !inherited && !format_magnitude(op->format, bits))
        choices_add(choices, bits ^ format_sign(op->format));
    if (inverts && sampling)
        add_inverted(op, in, choices);
    else if (inverts)
        add_any_inversion(op, in, bits, choices);
    return true;
}

static bool is_unit(Format format, Value value)
{
    return !value.allowed && fabs(format_value(format, value.bits)) == 1;
}

static bool may_use_reciprocal(const InterpOp *op, Value divisor)
{
    return op->flags & IR_ARCP || has_exact_reciprocal(op->format, divisor.bits);
}

/* A subtraction from zero that compilers take for a negation. */
static bool negates(const InterpOp *op, const Value *in)
{
    return op->rule == &RULE_FSUB && !in[0].allowed && value_origin(in[1]) &&
           (in[0].bits == format_sign(op->format) || (!in[0].bits && op->flags & IR_NSZ));
}

static Allowed origin_of(ValuePool *pool, const InterpOp *op, const Value *in, uint64_t result)
{
    const Rule *rule = negates(op, in) ? &RULE_FNEG : op->rule;
    in += rule != op->rule;
    Allowed made = {0};
    if (rule == &RULE_FNEG || rule == &RULE_FLOAT_FLAGS || rule == &RULE_TESTED_FLOAT ||
        (rule == &RULE_FPCAST && op->width > op->widths[0])) {
        made.origin = (uint8_t)value_origin(in[0]);
        made.terms = made.origin ? in[0].allowed->terms : made.terms;
        for (unsigned i = 0; i < 2 && made.origin & ORIGIN_PRODUCT; i++) {
            made.parts[i] = in[0].allowed->parts[i];
            if (rule == &RULE_FPCAST || (rule == &RULE_FNEG && i == 0))
                made.parts[i] = apply(pool, op, rule, op->from_format, made.parts[i]);
        }
        return made;
    }
    if (op->flags & IR_CONTRACT && rule == &RULE_FMUL)
        made = (Allowed){.origin = ORIGIN_PRODUCT, .parts = {in[0], in[1]}};
    if (op->flags & IR_CONTRACT && rule == &RULE_FADD && op->in[0] == op->in[1])
        made = (Allowed){.origin = ORIGIN_PRODUCT,
                         .parts = {in[0], EXACT(format_round(op->format, 2, ROUND_NEAREST))}};
    if (op->flags & IR_CONTRACT && rule == &RULE_FDIV && may_use_reciprocal(op, in[1]))
        made = (Allowed){.origin = ORIGIN_PRODUCT,
                         .parts = {in[0], EXACT(format_round(
                                              op->format, 1 / format_value(op->format, in[1].bits),
                                              ROUND_NEAREST))}};
    if (op->flags & IR_CONTRACT && rule == &RULE_SQRT)
        made.origin = ORIGIN_ROOT;
    if (op->flags & (IR_CONTRACT | IR_NINF) && (rule == &RULE_FADD || rule == &RULE_FSUB) &&
        (is_unit(op->format, in[0]) || is_unit(op->format, in[1])))
        made.origin |= ORIGIN_UNIT_SUM;
    if (op->flags & (IR_REASSOC | IR_CONTRACT) && rule->traits & TRAIT_REGROUPS)
        made.origin |= ORIGIN_ARITHMETIC;
    if ((op->flags & IR_ARCP && rule == &RULE_FDIV) || may_invert_operand(op, in)) {
        made.origin |= ORIGIN_QUOTIENT | (is_extreme(op, in, result) ? ORIGIN_EXTREME : 0);
        made.dividend = rule == &RULE_FDIV ? in[0].bits : 0;
        made.divisor = rule == &RULE_FDIV ? in[1].bits : 0;
    }
    if (made.origin && !is_exact_in_any_order(op, in, result, &made.terms))
        made.origin |= ORIGIN_ROUNDED;
    return made;
}

Value rule_note_origin(ValuePool *pool, const InterpOp *op, const Value *in, Value result)
{
    if (result.allowed && !value_is(result, ALLOW_SET) && !value_is(result, ALLOW_RANGE))
        return result;
    Allowed origin = origin_of(pool, op, in, result.bits);
    if (!origin.origin)
        return result;
    Allowed allowed = result.allowed
                          ? *result.allowed
                          : (Allowed){.kind = ALLOW_SET, .count = 1, .members = &result.bits};
    allowed.format = op->format;
    allowed.origin = origin.origin;
    allowed.terms = origin.terms;
    allowed.dividend = origin.dividend;
    allowed.divisor = origin.divisor;
    memcpy(allowed.parts, origin.parts, sizeof allowed.parts);
    return value_new(pool, result.bits, &allowed);
}
