/* From the values that an operation's operands may have to the results that it may give. */
#include "core/random.h"
#include "frontend/interp/rules/rule.h"

#include <math.h>

enum { MAX_COMBINATIONS = 512, MAX_READINGS = 4, ARITY = 3 };

typedef struct {
    uint64_t members[MAX_MEMBERS];
    unsigned count;
} Candidates;

static bool is_float_operand(const InterpOp *op, unsigned index)
{
    return op->rule->floats >> index & 1;
}

static unsigned flush_of(const InterpOp *op, unsigned mode, Format format)
{
    if (op->rule->traits & TRAIT_MOVES_BITS)
        return 0;
    if (op->rule->ulps > 0) /* LLVM guards the denormals of these by the input mode alone */
        mode |= op->flush_in;
    bool always =
        op->rule->traits & TRAIT_FLUSHES && (format == FORMAT_SINGLE || op->rule == &RULE_FMAD_FTZ);
    return always ? mode | FLUSH_TO_SIGNED_ZERO : mode;
}

uint64_t op_operand_bits(const InterpOp *op, unsigned index, uint64_t bits)
{
    Format format = op->from_format;
    if (!op_zeroes_denormals(op) || !is_float_operand(op, index) ||
        !format_is_denormal(format, bits))
        return bits;
    return op->flush_in & FLUSH_TO_POSITIVE_ZERO ? 0 : bits & format_sign(format);
}

/* What a float may count as, given the denormal mode and `nsz`. The first is itself. */
static unsigned readings_of(const InterpOp *op, Format format, uint64_t bits, unsigned flush,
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

static bool is_excluded(const InterpOp *op, Format format, uint64_t bits)
{
    return (op->flags & IR_NNAN && format_is_nan(format, bits)) ||
           (op->flags & IR_NINF && format_is_infinite(format, bits));
}

/* `afn` sets no bound. Moderate results are held to that of OpenCL's least exact functions, and a
 * sampled run keeps well inside it, so that one approximation may be made of several. */
static void add_any_approximation(const InterpOp *op, const uint64_t *in, double real,
                                  Choices *choices)
{
    const double relative_error = 0x1p-10, least_ulps = 7, sampled_share = 1.0 / 7;
    Format format = op->format;
    /* No way of dividing errs in these, so they are no evidence against a rewrite. */
    if (choices->strict && op->rule == &RULE_FDIV &&
        (real == 0 || fabs(format_value(format, in[1])) == 1))
        return;
    bool moderate = op->rule != &RULE_FREM &&
                    format_is_moderate(format, format_round(format, real, ROUND_NEAREST));
    for (unsigned i = 0; i < op->rule->arity; i++)
        moderate &= format_is_moderate(format, in[i]);
    double error = fmax(fabs(real) * relative_error, least_ulps * format_ulp(format, real));
    if (moderate)
        choices_add_near(choices, real, choices->strict ? error * sampled_share : error);
    else
        choices_add_anything(choices);
    choices->taint |= TAINT_APPROXIMATE;
}

static void add_approximations(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    const Rule *rule = op->rule;
    Format format = op->format, from = op->from_format;
    if (!rule->real)
        return;
    double real = rule->real(op, format_value(from, in[0]), format_value(from, in[1]),
                             format_value(from, in[2]));
    if (op->flags & IR_AFN && rule->traits & TRAIT_APPROXIMABLE)
        add_any_approximation(op, in, real, choices);
    if (!isfinite(real) || real == 0)
        return;
    double ulps = fmaxf(op->ulps, rule->ulps);
    /* Integer division relies on the chips giving the reciprocal of a power of two exactly. */
    if (choices->strict && rule == &RULE_RCP && !(in[0] & low_bits(format_fraction_bits(from))))
        ulps = 0;
    if (ulps > 0) /* a double's `real` is itself rounded */
        choices_add_near(choices, real,
                         (ulps + (format == FORMAT_DOUBLE) * 0.5) * format_ulp(format, real));
    if (flush_of(op, op->flush_out, format) && fabs(real) < format_smallest_normal(format))
        choices_add(choices, format_round(format, copysign(0, real), ROUND_NEAREST));
}

static void add_results(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    const Rule *rule = op->rule;
    uint64_t result = rule->scalar(op, in[0], in[1], in[2]);
    if (op->may_poison && rule->is_poison(op, result, in[0], in[1], in[2]))
        choices->poison = true;
    choices_add(choices, result);
    if (rule->also && !(rule->traits & TRAIT_TOLERANT && choices->strict))
        rule->also(op, in, choices);
    if (op->format)
        add_approximations(op, in, choices);
}

/* An operation that would only pass a denormal on, as x * 1 or a minimum does, may be left out. */
static void add_if_passed_on(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    Format format = op->format;
    uint64_t result = op->rule->scalar(op, in[0], in[1], in[2]);
    if (format != op->from_format || !format_is_denormal(format, result))
        return;
    for (unsigned i = 0; i < ARITY; i++)
        if (is_float_operand(op, i) && !format_magnitude(format, in[i] ^ result))
            choices_add(choices, result);
}

static void add_readings(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    uint64_t readings[ARITY][MAX_READINGS];
    unsigned firsts[ARITY], counts[ARITY];
    Format format = op->from_format;
    for (unsigned i = 0; i < ARITY; i++) {
        readings[i][0] = in[i];
        firsts[i] = op_operand_bits(op, i, in[i]) != in[i];
        counts[i] = 1;
        if (is_float_operand(op, i)) {
            counts[i] =
                readings_of(op, format, in[i], flush_of(op, op->flush_in, format), readings[i]);
            choices->poison |= is_excluded(op, format, in[i]);
        }
    }
    if (firsts[0] | firsts[1] | firsts[2])
        add_if_passed_on(op, in, choices);
    for (unsigned i = firsts[0]; i < counts[0]; i++)
        for (unsigned j = firsts[1]; j < counts[1]; j++)
            for (unsigned k = firsts[2]; k < counts[2]; k++)
                add_results(op, (uint64_t[]){readings[0][i], readings[1][j], readings[2][k]},
                            choices);
}

/* The NaNs that an arithmetic operation may give in place of any one. */
static unsigned nans_given(const InterpOp *op, const Value *in)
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

static void widen_float_results(const InterpOp *op, const Value *in, Choices *choices)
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
static bool list_candidates(const InterpOp *op, const Value *in, Candidates *lists,
                            Choices *choices)
{
    const Rule *rule = op->rule;
    size_t combinations = 1;
    for (unsigned i = 0; i < ARITY; i++) {
        Format format = is_float_operand(op, i) ? op->from_format : FORMAT_NONE;
        lists[i].count = value_members(in[i], op->widths[i], format, lists[i].members);
        combinations *= MAX_OF(lists[i].count, 1);
        choices->taint |= value_taint(in[i]);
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

/* Undef may be chosen so as to give poison, as a shift's amount may. Its corners are tried. */
static bool undef_gives_poison(const InterpOp *op, const Value *in)
{
    for (unsigned corner = 0; corner < 4; corner++) {
        uint64_t bits[ARITY];
        for (unsigned i = 0; i < ARITY; i++) {
            uint64_t ones = low_bits(op->widths[i]);
            const uint64_t corners[] = {0, ones, ones >> 1, ones ^ ones >> 1};
            bits[i] = in[i].allowed == &ALLOWED_UNDEF ? corners[corner] : in[i].bits;
        }
        uint64_t result = op->rule->scalar(op, bits[0], bits[1], bits[2]);
        if (op->rule->is_poison(op, result, bits[0], bits[1], bits[2]))
            return true;
    }
    return false;
}

void rule_add_combinations(const InterpOp *op, const Value *in, Choices *choices)
{
    if (!in[0].allowed && !in[1].allowed && !in[2].allowed) {
        add_readings(op, (uint64_t[]){in[0].bits, in[1].bits, in[2].bits}, choices);
        return;
    }
    Candidates lists[ARITY];
    if (!list_candidates(op, in, lists, choices)) {
        rule_add_bounded(op, in, choices);
        choices->taint |= op->may_poison ? TAINT_POISON : 0;
        choices->poison |= op->may_poison && undef_gives_poison(op, in);
        return;
    }
    for (unsigned i = 0; i < lists[0].count; i++)
        for (unsigned j = 0; j < lists[1].count; j++)
            for (unsigned k = 0; k < lists[2].count; k++)
                add_readings(
                    op, (uint64_t[]){lists[0].members[i], lists[1].members[j], lists[2].members[k]},
                    choices);
}

/* What is known of a result whose operands include an address that the compiler chooses. */
static bool allow_for_address(const InterpOp *op, const Value *in, uint64_t bits, Value *result)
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

/* Both operands are one fixed integer, whichever it is, and the result does not depend on which. */
static bool cancels_itself(const InterpOp *op, const Value *in)
{
    static const Rule *const rules[] = {&RULE_SUB, &RULE_XOR, &RULE_EQ,  &RULE_NE,
                                        &RULE_ULT, &RULE_ULE, &RULE_SLT, &RULE_SLE};
    for (size_t i = 0; i < COUNT_OF(rules) && op->in[0] == op->in[1]; i++)
        if (op->rule == rules[i])
            return op->in[0] != NO_CELL && !value_taint(in[0]);
    return false;
}

uint64_t sampling_random(const Sampling *sampling, const InterpOp *op, uint64_t bits)
{
    return mix_bits(mix_bits(sampling->seed + op->out) + bits);
}

/* Both versions call one library, so its error is nothing that the second has added. */
static bool shares_error(const InterpOp *op, uint64_t bits, const Sampling *sampling)
{
    return op->flags & OP_LIBRARY && op->ulps <= LIBRARY_ULPS &&
           !(op->flags & (OP_LIBRARY | IR_AFN) & ~sampling->original_flags) &&
           format_magnitude(op->format, bits) && !format_is_nan(op->format, bits);
}

static uint64_t draw_result(const InterpOp *op, const Choices *choices, uint64_t bits,
                            const Sampling *sampling)
{
    return shares_error(op, bits, sampling)
               ? bits
               : choices_draw(choices, bits, sampling_random(sampling, op, bits));
}

static Value allow(ValuePool *pool, const InterpOp *op, const Value *in, uint64_t bits,
                   const Sampling *sampling)
{
    for (unsigned i = 0; i < ARITY; i++)
        if (value_has_poison(in[i]))
            return (Value){bits, &ALLOWED_POISON};
    Value result;
    if ((value_is(in[0], ALLOW_ADDRESS) || value_is(in[1], ALLOW_ADDRESS)) &&
        allow_for_address(op, in, bits, &result))
        return result;
    if (cancels_itself(op, in))
        return EXACT(bits);

    Choices choices;
    choices_begin(&choices, op->width, op->format);
    choices.strict = sampling != NULL;
    choices_add(&choices, bits);
    rule_add_combinations(op, in, &choices);
    bool draws = sampling != NULL;
    if (op->format) {
        draws &= rule_add_rewrites(pool, op, in, bits, sampling, &choices);
        widen_float_results(op, in, &choices);
    }
    if (choices.as_bits && op->flags & (IR_NNAN | IR_NINF))
        choices.taint |= TAINT_POISON;
    result = draws && !choices.poison ? EXACT(draw_result(op, &choices, bits, sampling))
                                      : choices_finish(&choices, pool, bits);
    return op->format ? rule_note_origin(pool, op, in, result) : result;
}

Value rule_allow(ValuePool *pool, const InterpOp *op, const Value *in, uint64_t bits)
{
    return allow(pool, op, in, bits, NULL);
}

Value rule_sample(ValuePool *pool, const InterpOp *op, const Value *in, const Sampling *sampling)
{
    Value drawn[ARITY];
    uint64_t bits[ARITY];
    bool exact = true;
    for (unsigned i = 0; i < ARITY; i++) {
        drawn[i] = value_has_undef(in[i])
                       ? value_draw(in[i], op->widths[i], sampling_random(sampling, op, i))
                       : in[i];
        bits[i] = op_operand_bits(op, i, drawn[i].bits);
        exact &= value_is_exact(drawn[i]);
    }
    uint64_t own = op->rule->scalar(op, bits[0], bits[1], bits[2]);
    Value result = allow(pool, op, drawn, own, exact ? sampling : NULL);
    if (exact || !value_has_poison(result))
        return result;
    /* A set that is left may be too wide, as that of an address is. Only its own bits are sure. */
    for (unsigned i = 0; i < ARITY; i++)
        drawn[i] = value_has_poison(drawn[i]) ? drawn[i] : EXACT(drawn[i].bits);
    return value_has_poison(allow(pool, op, drawn, own, NULL)) ? result : UNKNOWN(own);
}
