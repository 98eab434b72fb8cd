/* From the values that an operation's operands may have to the results that it may give. */
#include "frontend/interp/rules/rule.h"

#include <math.h>

enum { MAX_COMBINATIONS = 512, MAX_READINGS = 4, ARITY = 3 };

typedef struct {
    uint64_t members[MAX_MEMBERS];
    unsigned count;
} Candidates;

static bool is_float_operand(const Op *op, unsigned index)
{
    return op->rule->floats >> index & 1;
}

static unsigned flush_of(const Op *op, unsigned mode, Format format)
{
    if (op->rule->traits & TRAIT_MOVES_BITS)
        return 0;
    if (op->rule->ulps > 0) /* LLVM guards the denormals of these by the input mode alone */
        mode |= op->flush_in;
    bool always =
        op->rule->traits & TRAIT_FLUSHES && (format == FORMAT_SINGLE || op->rule == &RULE_FMAD_FTZ);
    return always ? mode | FLUSH_TO_SIGNED_ZERO : mode;
}

/* What a float may count as, given the denormal mode and `nsz`. The first is itself. */
static unsigned readings_of(const Op *op, Format format, uint64_t bits, unsigned flush,
                            uint64_t readings[MAX_READINGS])
{
    unsigned count = 0;
    readings[count++] = bits;
    bool flushes = flush && format_is_denormal(format, bits);
    if (flushes)
        readings[count++] = bits & format_sign(format); /* the only way that the hardware has */
    if (flushes && flush & FLUSH_TO_POSITIVE_ZERO)
        readings[count++] = 0;
    if (op->flags & IR_NSZ && (flushes || !format_magnitude(format, bits)))
        readings[count++] = ~bits & format_sign(format);
    return count;
}

static bool is_excluded(const Op *op, Format format, uint64_t bits)
{
    return (op->flags & IR_NNAN && format_is_nan(format, bits)) ||
           (op->flags & IR_NINF && format_is_infinite(format, bits));
}

static bool has_exact_reciprocal(Format format, uint64_t bits)
{
    double smallest = format_smallest_normal(format), value = fabs(format_value(format, bits));
    return !(bits & low_bits(format_fraction_bits(format))) && value >= smallest &&
           1 / value >= smallest;
}

/* Every way to divide gives this quotient. */
static bool is_plain_division(const Op *op, const uint64_t *in, uint64_t result)
{
    Format format = op->format;
    return op->rule == &RULE_FDIV && has_exact_reciprocal(format, in[1]) &&
           !format_is_denormal(format, in[0]) && result & format_infinity(format) &&
           isfinite(format_value(format, result));
}

static void add_approximations(const Op *op, const uint64_t *in, uint64_t result, Choices *choices)
{
    const Rule *rule = op->rule;
    Format format = op->format, from = op->from_format;
    if (op->flags & IR_AFN && rule->traits & TRAIT_APPROXIMABLE &&
        !is_plain_division(op, in, result))
        choices_add_anything(choices);
    if (!rule->real)
        return;
    double real = rule->real(op, format_value(from, in[0]), format_value(from, in[1]),
                             format_value(from, in[2]));
    if (!isfinite(real) || real == 0)
        return;
    double ulps = fmaxf(op->ulps, rule->ulps);
    if (ulps > 0) /* a double's `real` is itself rounded */
        choices_add_near(choices, real,
                         (ulps + (format == FORMAT_DOUBLE) * 0.5) * format_ulp(format, real));
    if (flush_of(op, op->flush_out, format) && fabs(real) < format_smallest_normal(format))
        choices_add(choices, format_round(format, copysign(0, real), ROUND_NEAREST));
}

static void add_results(const Op *op, const uint64_t *in, Choices *choices)
{
    const Rule *rule = op->rule;
    uint64_t result = rule->scalar(op, in[0], in[1], in[2]);
    if (op->may_poison && rule->is_poison(op, result, in[0], in[1], in[2]))
        choices->poison = true;
    choices_add(choices, result);
    if (rule->also)
        rule->also(op, in, choices);
    if (op->format)
        add_approximations(op, in, result, choices);
}

static void add_readings(const Op *op, const uint64_t *in, Choices *choices)
{
    uint64_t readings[ARITY][MAX_READINGS];
    unsigned counts[ARITY];
    Format format = op->from_format;
    for (unsigned i = 0; i < ARITY; i++) {
        readings[i][0] = in[i];
        counts[i] = 1;
        if (is_float_operand(op, i)) {
            counts[i] =
                readings_of(op, format, in[i], flush_of(op, op->flush_in, format), readings[i]);
            choices->poison |= is_excluded(op, format, in[i]);
        }
    }
    for (unsigned i = 0; i < counts[0]; i++)
        for (unsigned j = 0; j < counts[1]; j++)
            for (unsigned k = 0; k < counts[2]; k++)
                add_results(op, (uint64_t[]){readings[0][i], readings[1][j], readings[2][k]},
                            choices);
}

/* The NaNs that an arithmetic operation may give in place of any one. */
static unsigned nans_given(const Op *op, const Value *in)
{
    bool quiets = op->rule == &RULE_CANONICALIZE && !(op->flags & OP_NO_QUIETING);
    for (unsigned i = 0; i < op->rule->arity && !quiets; i++) {
        Format format = op->from_format;
        uint64_t members[MAX_MEMBERS];
        unsigned count =
            is_float_operand(op, i) ? value_members(in[i], op->widths[i], format, members) : 0;
        if (in[i].allowed && in[i].allowed->nans & NAN_SIGNALLING)
            return NAN_QUIET | NAN_SIGNALLING;
        while (count-- > 0)
            if (format_is_signalling(format, members[count]))
                return NAN_QUIET | NAN_SIGNALLING;
    }
    return NAN_QUIET;
}

static void widen_float_results(const Op *op, const Value *in, Choices *choices)
{
    Format format = op->format;
    unsigned flush = flush_of(op, op->flush_out, format);
    bool moves = op->rule->traits & TRAIT_MOVES_BITS;
    for (unsigned i = 0, count = choices->count; i < count; i++) {
        uint64_t result = choices->members[i], readings[MAX_READINGS];
        choices->poison |= is_excluded(op, format, result);
        for (unsigned j = readings_of(op, format, result, flush, readings); j-- > 1;)
            choices_add(choices, readings[j]);
        if (format_is_nan(format, result) && !moves)
            choices->nans |= nans_given(op, in);
        else if (in[0].allowed && in[0].allowed->nans)
            choices->nans |= nan_class(format, result);
    }
    if (flush && choices->as_range && choices->low <= choices->high) {
        int64_t smallest = (int64_t)format_quiet_bit(format) * 2;
        if (choices->low < smallest && choices->high >= -smallest)
            choices_add_range(choices, -1, 0);
    }
}

/* The ends of a set of floats, its zeros and its NaNs: enough to bound a monotone function. */
static bool list_corners(Value value, unsigned width, Format format, Candidates *corners)
{
    Choices hull;
    choices_begin(&hull, width, format);
    choices_add_value(&hull, value);
    if (hull.as_bits || hull.low > hull.high)
        return false;
    for (unsigned i = 0; i < hull.count; i++)
        hull.nans |= nan_class(format, hull.members[i]);
    unsigned count = nan_examples(format, hull.nans, corners->members);
    corners->members[count++] = format_of_rank(format, hull.low);
    corners->members[count++] = format_of_rank(format, hull.high);
    for (int64_t zero = -1; zero <= 0; zero++)
        if (hull.low < zero && zero < hull.high)
            corners->members[count++] = format_of_rank(format, zero);
    corners->count = count;
    return true;
}

/* Lists the operands' values, or where those are too many, enough of them to bound the result. */
static bool list_candidates(const Op *op, const Value *in, Candidates *lists, Choices *choices)
{
    const Rule *rule = op->rule;
    size_t combinations = 1;
    for (unsigned i = 0; i < ARITY; i++) {
        Format format = is_float_operand(op, i) ? op->from_format : FORMAT_NONE;
        lists[i].count = value_members(in[i], op->widths[i], format, lists[i].members);
        combinations *= MAX_OF(lists[i].count, 1);
        choices->undef |= value_has_undef(in[i]);
    }
    for (unsigned i = 0; i < ARITY; i++) {
        Candidates *list = &lists[i];
        if (list->count && (list->count <= 2 || combinations <= MAX_COMBINATIONS))
            continue;
        if (rule->traits & TRAIT_MONOTONE && is_float_operand(op, i) &&
            list_corners(in[i], op->widths[i], op->from_format, list)) {
            choices->as_range = true;
        } else if (rule->bitwise >> i & 1) {
            uint64_t free = value_free_bits(in[i], op->widths[i]);
            list->members[0] = in[i].bits & ~free;
            list->members[1] = in[i].bits | free;
            list->count = 2;
            choices->as_bits = true;
        } else if (!list->count) {
            return false;
        }
    }
    /* Two corners say nothing of whether some value between them is poison. */
    if (choices->as_bits && op->flags & (IR_POISON_FLAGS | IR_NSZ))
        return false;
    return (size_t)lists[0].count * lists[1].count * lists[2].count <= MAX_COMBINATIONS * 8;
}

static void add_combinations(const Op *op, const Value *in, Choices *choices)
{
    if (!in[0].allowed && !in[1].allowed && !in[2].allowed) {
        add_readings(op, (uint64_t[]){in[0].bits, in[1].bits, in[2].bits}, choices);
        return;
    }
    Candidates lists[ARITY];
    if (!list_candidates(op, in, lists, choices)) {
        choices_add_anything(choices);
        return;
    }
    for (unsigned i = 0; i < lists[0].count; i++)
        for (unsigned j = 0; j < lists[1].count; j++)
            for (unsigned k = 0; k < lists[2].count; k++)
                add_readings(
                    op, (uint64_t[]){lists[0].members[i], lists[1].members[j], lists[2].members[k]},
                    choices);
}

static Value apply(ValuePool *pool, const Op *model, const Rule *rule, Format from, Value operand)
{
    Op op = {.rule = rule, .width = model->width, .mask = model->mask, .format = model->format};
    op.from_format = (uint8_t)from;
    op.widths[0] = (uint8_t)format_width(from);
    op.flush_in = model->flush_in;
    return rule_allow(pool, &op, (Value[]){operand, EXACT(0), EXACT(0)},
                      rule->scalar(&op, operand.bits, 0, 0));
}

/* With `contract`, an addition may take a product before it was rounded. */
static void add_fused(ValuePool *pool, const Op *op, const Value *in, Choices *choices)
{
    Op fused = *op;
    fused.rule = &RULE_FMULADD;
    fused.widths[2] = op->width;
    for (unsigned side = 0; side < 2; side++) {
        if (!(value_origin(in[side]) & ORIGIN_PRODUCT))
            continue;
        Value operands[] = {in[side].allowed->parts[0], in[side].allowed->parts[1], in[!side]};
        Value *negated = &operands[side ? 0 : 2];
        if (op->rule == &RULE_FSUB)
            *negated = apply(pool, op, &RULE_FNEG, op->format, *negated);
        add_combinations(&fused, operands, choices);
    }
}

/* An integer so small that no grouping of a few sums and products of such is rounded. */
static bool is_tame(Format format, Value value)
{
    double number = format_value(format, value.bits);
    uint64_t free = value_free_bits(value, format_width(format));
    return !(value_origin(value) & ORIGIN_ROUNDED) &&
           !(number == 0 ? free & ~format_sign(format) : free) && number == trunc(number) &&
           fabs(number) <= ldexp(1, (int)(format_fraction_bits(format) + 1) / 2);
}

static bool all_tame(const Op *op, const Value *in, uint64_t result)
{
    if (op->rule == &RULE_FDIV && !has_exact_reciprocal(op->format, in[1].bits))
        return false;
    for (unsigned i = 0; i < op->rule->arity; i++)
        if (!is_tame(op->format, in[i]))
            return false;
    return op->rule->traits & TRAIT_MONOTONE && is_tame(op->format, EXACT(result));
}

/* Whether the flags let the compiler merge this with an operand, into something else than a fused
 * multiply and add. */
static bool may_be_rewritten(const Op *op, const Value *in)
{
    unsigned origins = value_origin(in[0]) | value_origin(in[1]) | value_origin(in[2]);
    if (op->flags & IR_REASSOC && op->rule->traits & TRAIT_REGROUPS && origins & ORIGIN_ARITHMETIC)
        return true;
    return op->flags & IR_CONTRACT && ((op->rule == &RULE_FMUL && origins & ORIGIN_UNIT_SUM) ||
                                       (op->rule == &RULE_FDIV && origins & ORIGIN_ROOT));
}

static bool is_unit(Format format, Value value)
{
    return !value.allowed && fabs(format_value(format, value.bits)) == 1;
}

static bool may_use_reciprocal(const Op *op, Value divisor)
{
    return op->flags & IR_ARCP || has_exact_reciprocal(op->format, divisor.bits);
}

/* A subtraction from zero that compilers take for a negation. */
static bool negates(const Op *op, const Value *in)
{
    return op->rule == &RULE_FSUB && !in[0].allowed && value_origin(in[1]) &&
           (in[0].bits == format_sign(op->format) || (!in[0].bits && op->flags & IR_NSZ));
}

static Allowed origin_of(ValuePool *pool, const Op *op, const Value *in, uint64_t result)
{
    const Rule *rule = negates(op, in) ? &RULE_FNEG : op->rule;
    in += rule != op->rule;
    Allowed made = {0};
    if (rule == &RULE_FNEG || rule == &RULE_FLOAT_FLAGS || rule == &RULE_TESTED_FLOAT ||
        (rule == &RULE_FPCAST && op->width > op->widths[0])) {
        made.origin = (uint8_t)value_origin(in[0]);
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
    if (made.origin && !all_tame(op, in, result))
        made.origin |= ORIGIN_ROUNDED;
    return made;
}

static Value with_origin(ValuePool *pool, const Op *op, const Value *in, Value result)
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
    memcpy(allowed.parts, origin.parts, sizeof allowed.parts);
    return value_new(pool, result.bits, &allowed);
}

/* What is known of a result whose operands include an address that the compiler chooses. */
static bool allow_for_address(const Op *op, const Value *in, uint64_t bits, Value *result)
{
    const Rule *rule = op->rule;
    bool first = value_is(in[0], ALLOW_ADDRESS), second = value_is(in[1], ALLOW_ADDRESS);
    Value address = in[!first], other = in[first];
    bool compares = rule == &RULE_EQ || rule == &RULE_NE;
    bool moves = rule == &RULE_ADD || (first && (rule == &RULE_SUB || rule == &RULE_OFFSET));
    bool converts = rule == &RULE_TO_FLAT || rule == &RULE_FROM_FLAT || rule == &RULE_ZEXT ||
                    rule == &RULE_IN_RANGE;
    *result = EXACT(bits);
    if (first && second)
        return compares || (in[0].allowed->object == in[1].allowed->object &&
                            (rule == &RULE_SUB || rule == &RULE_ULT || rule == &RULE_ULE));
    if (!value_is_exact(other))
        return false;
    if (moves || converts) {
        result->allowed = address.allowed;
        return true;
    }
    /* No object lies at the null of its address space, which is -1 where pointers are short. */
    uint64_t null = op->widths[0] == 64 ? 0 : UINT32_MAX;
    return rule == &RULE_IN_APERTURE || (compares && other.bits == null);
}

Value rule_allow(ValuePool *pool, const Op *op, const Value *in, uint64_t bits)
{
    for (unsigned i = 0; i < ARITY; i++)
        if (value_has_poison(in[i]))
            return (Value){bits, &ALLOWED_POISON};
    Value result;
    if ((value_is(in[0], ALLOW_ADDRESS) || value_is(in[1], ALLOW_ADDRESS)) &&
        allow_for_address(op, in, bits, &result))
        return result;

    Choices choices;
    choices_begin(&choices, op->width, op->format);
    choices_add(&choices, bits);
    add_combinations(op, in, &choices);
    if (!op->format)
        return choices_finish(&choices, pool, bits);

    if (op->flags & IR_CONTRACT && (op->rule == &RULE_FADD || op->rule == &RULE_FSUB))
        add_fused(pool, op, in, &choices);
    if (may_be_rewritten(op, in)) {
        if (!all_tame(op, in, bits))
            choices_add_anything(&choices);
        else if (!format_magnitude(op->format, bits))
            choices_add(&choices, bits ^ format_sign(op->format));
    }
    widen_float_results(op, in, &choices);
    return with_origin(pool, op, in, choices_finish(&choices, pool, bits));
}
