/* Integers of more than 64 bits, lane by lane in GMP. */
#include "frontend/interp/run/machine.h"

#include <gmp.h>
#include <math.h>

typedef struct {
    const InterpOp *op;
    unsigned long width, from; /* of the result and of the first operand */
    mpz_t a, b, c;             /* unsigned, or signed if the rule is */
    mpz_t r, spare;
    bool poison;
    const char *undefined;
} Work;

typedef void WideRule(Work *w);

static void wrap(mpz_t number, unsigned long width, bool is_signed)
{
    mpz_fdiv_r_2exp(number, number, width);
    if (is_signed && mpz_tstbit(number, width - 1))
        mpz_cdiv_r_2exp(number, number, width);
}

static bool fits(Work *w, unsigned long width, bool is_signed)
{
    mpz_set(w->spare, w->r);
    wrap(w->spare, width, is_signed);
    return mpz_cmp(w->spare, w->r) == 0;
}

static void saturate(Work *w, bool is_signed)
{
    if (fits(w, w->width, is_signed))
        return;
    bool negative = mpz_sgn(w->r) < 0;
    mpz_set_ui(w->r, 0);
    if (is_signed || !negative)
        mpz_setbit(w->r, w->width - is_signed);
    if (!negative)
        mpz_sub_ui(w->r, w->r, 1);
}

static unsigned long shift_amount(Work *w)
{
    mpz_fdiv_r_2exp(w->spare, w->b, w->from);
    w->poison |= mpz_cmp_ui(w->spare, w->from) >= 0;
    return w->poison ? 0 : mpz_get_ui(w->spare);
}

static void shift_right(Work *w)
{
    unsigned long amount = shift_amount(w);
    w->poison |= w->op->flags & IR_EXACT && !mpz_divisible_2exp_p(w->a, amount);
    mpz_fdiv_q_2exp(w->r, w->a, amount);
}

static void divide(Work *w)
{
    if (mpz_sgn(w->b) == 0) {
        w->undefined = "division by zero";
        return;
    }
    mpz_tdiv_qr(w->r, w->c, w->a, w->b);
    w->poison |= w->op->flags & IR_EXACT && mpz_sgn(w->c) != 0;
    if (w->op->flags & OP_SIGNED && !fits(w, w->width, true))
        w->undefined = "the least integer is divided by -1";
}

static void take_remainder(Work *w)
{
    divide(w);
    mpz_set(w->r, w->c);
}

static void or_disjoint(Work *w)
{
    mpz_and(w->r, w->a, w->b);
    w->poison |= mpz_sgn(w->r) != 0;
    mpz_ior(w->r, w->a, w->b);
}

static int order(Work *w)
{
    w->poison |= w->op->flags & IR_SAMESIGN &&
                 mpz_tstbit(w->a, w->from - 1) != mpz_tstbit(w->b, w->from - 1);
    int sign = mpz_cmp(w->a, w->b);
    return (sign > 0) - (sign < 0);
}

static void take_magnitude(Work *w)
{
    mpz_abs(w->r, w->a);
    w->poison |= w->op->flags & OP_EDGE_IS_POISON && !fits(w, w->width, true);
}

static void count_zeros(Work *w)
{
    bool zero = mpz_sgn(w->a) == 0;
    w->poison |= zero && w->op->flags & OP_EDGE_IS_POISON;
    mpz_set_ui(w->r, zero                        ? w->from
                     : w->op->rule == &RULE_CTTZ ? mpz_scan1(w->a, 0)
                                                 : w->from - mpz_sizeinbase(w->a, 2));
}

static void reverse(Work *w)
{
    unsigned long unit = w->op->rule == &RULE_BSWAP ? 8 : 1;
    mpz_set_ui(w->r, 0);
    for (unsigned long bit = 0; bit + unit - bit % unit <= w->from; bit++)
        if (mpz_tstbit(w->a, bit))
            mpz_setbit(w->r, w->from - unit - (bit - bit % unit) + bit % unit);
}

static void funnel(Work *w)
{
    unsigned long amount = mpz_fdiv_ui(w->c, w->from);
    mpz_mul_2exp(w->r, w->a, w->from);
    mpz_ior(w->r, w->r, w->b);
    mpz_fdiv_q_2exp(w->r, w->r, w->op->rule == &RULE_FSHL ? w->from - amount : amount);
}

static void from_float(Work *w)
{
    double value = format_value(w->op->from_format, mpz_get_ui(w->a));
    mpz_set_d(w->r, isfinite(value) ? value : isnan(value) ? 0 : copysign(1, value));
    if (isinf(value))
        mpz_mul_2exp(w->r, w->r, w->width + 1);
    w->poison |= isnan(value) && (w->op->rule == &RULE_FPTOSI || w->op->rule == &RULE_FPTOUI);
}

/* Keeps the top bits, and one to tell whether any of the others was set. */
static void to_float(Work *w)
{
    size_t size = mpz_sizeinbase(w->a, 2), dropped = size > CELL_BITS ? size - CELL_BITS : 0;
    mpz_tdiv_q_2exp(w->r, w->a, dropped);
    uint64_t top = mpz_get_ui(w->r) | !mpz_divisible_2exp_p(w->a, dropped);
    double value = ldexp(format_integer(w->op->format, top), (int)dropped);
    mpz_set_ui(w->r,
               format_round(w->op->format, mpz_sgn(w->a) < 0 ? -value : value, ROUND_NEAREST));
}

#define SIMPLE(name, statement) \
    static void name(Work *w)   \
    {                           \
        statement;              \
    }

/* clang-format off */
SIMPLE(add, mpz_add(w->r, w->a, w->b))
SIMPLE(subtract, mpz_sub(w->r, w->a, w->b))
SIMPLE(multiply, mpz_mul(w->r, w->a, w->b))
SIMPLE(shift_left, mpz_mul_2exp(w->r, w->a, shift_amount(w)))
SIMPLE(keep, mpz_set(w->r, w->a))
SIMPLE(equal, mpz_set_ui(w->r, order(w) == 0))
SIMPLE(unequal, mpz_set_ui(w->r, order(w) != 0))
SIMPLE(less, mpz_set_ui(w->r, order(w) < 0))
SIMPLE(at_most, mpz_set_ui(w->r, order(w) <= 0))
SIMPLE(three_way, mpz_set_si(w->r, order(w)))
SIMPLE(greater_one, mpz_set(w->r, order(w) > 0 ? w->a : w->b))
SIMPLE(lesser_one, mpz_set(w->r, order(w) < 0 ? w->a : w->b))
SIMPLE(count_ones, mpz_set_ui(w->r, mpz_popcount(w->a)))

/* What becomes of a result that does not fit. */
typedef enum { WRAPS, SATURATES, TELLS, POISONS } Overflow;
enum { UNSIGNED, SIGNED };

static const struct Row {
    const Rule *rule;
    WideRule *work;
    bool is_signed;
    Overflow overflow;
} ROWS[] = {
    {&RULE_ADD, add, UNSIGNED, WRAPS},              {&RULE_SUB, subtract, UNSIGNED, WRAPS},
    {&RULE_MUL, multiply, UNSIGNED, WRAPS},         {&RULE_SHL, shift_left, UNSIGNED, WRAPS},
    {&RULE_UDIV, divide, UNSIGNED, WRAPS},          {&RULE_SDIV, divide, SIGNED, WRAPS},
    {&RULE_UREM, take_remainder, UNSIGNED, WRAPS},  {&RULE_SREM, take_remainder, SIGNED, WRAPS},
    {&RULE_LSHR, shift_right, UNSIGNED, WRAPS},     {&RULE_ASHR, shift_right, SIGNED, WRAPS},
    {&RULE_OR, or_disjoint, UNSIGNED, WRAPS},       {&RULE_TRUNC, keep, UNSIGNED, WRAPS},
    {&RULE_ZEXT, keep, UNSIGNED, WRAPS},            {&RULE_SEXT, keep, SIGNED, WRAPS},
    {&RULE_EQ, equal, UNSIGNED, WRAPS},             {&RULE_NE, unequal, UNSIGNED, WRAPS},
    {&RULE_ULT, less, UNSIGNED, WRAPS},             {&RULE_SLT, less, SIGNED, WRAPS},
    {&RULE_ULE, at_most, UNSIGNED, WRAPS},          {&RULE_SLE, at_most, SIGNED, WRAPS},
    {&RULE_UCMP, three_way, UNSIGNED, WRAPS},       {&RULE_SCMP, three_way, SIGNED, WRAPS},
    {&RULE_UMAX, greater_one, UNSIGNED, WRAPS},     {&RULE_SMAX, greater_one, SIGNED, WRAPS},
    {&RULE_UMIN, lesser_one, UNSIGNED, WRAPS},      {&RULE_SMIN, lesser_one, SIGNED, WRAPS},
    {&RULE_ABS, take_magnitude, SIGNED, WRAPS},     {&RULE_CTPOP, count_ones, UNSIGNED, WRAPS},
    {&RULE_CTLZ, count_zeros, UNSIGNED, WRAPS},     {&RULE_CTTZ, count_zeros, UNSIGNED, WRAPS},
    {&RULE_BSWAP, reverse, UNSIGNED, WRAPS},        {&RULE_BITREVERSE, reverse, UNSIGNED, WRAPS},
    {&RULE_FSHL, funnel, UNSIGNED, WRAPS},          {&RULE_FSHR, funnel, UNSIGNED, WRAPS},
    {&RULE_UITOFP, to_float, UNSIGNED, WRAPS},      {&RULE_SITOFP, to_float, SIGNED, WRAPS},
    {&RULE_UADD_SAT, add, UNSIGNED, SATURATES},     {&RULE_SADD_SAT, add, SIGNED, SATURATES},
    {&RULE_USUB_SAT, subtract, UNSIGNED, SATURATES}, {&RULE_SSUB_SAT, subtract, SIGNED, SATURATES},
    {&RULE_USHL_SAT, shift_left, UNSIGNED, SATURATES},
    {&RULE_SSHL_SAT, shift_left, SIGNED, SATURATES},
    {&RULE_FPTOUI_SAT, from_float, UNSIGNED, SATURATES},
    {&RULE_FPTOSI_SAT, from_float, SIGNED, SATURATES},
    {&RULE_FPTOUI, from_float, UNSIGNED, POISONS},  {&RULE_FPTOSI, from_float, SIGNED, POISONS},
    {&RULE_UADD_OVERFLOW, add, UNSIGNED, TELLS},    {&RULE_SADD_OVERFLOW, add, SIGNED, TELLS},
    {&RULE_UMUL_OVERFLOW, multiply, UNSIGNED, TELLS},
    {&RULE_SMUL_OVERFLOW, multiply, SIGNED, TELLS}, {&RULE_SSUB_OVERFLOW, subtract, SIGNED, TELLS},
};
/* clang-format on */

static const struct Row *row_of(const Rule *rule)
{
    for (size_t i = 0; i < COUNT_OF(ROWS); i++)
        if (ROWS[i].rule == rule)
            return &ROWS[i];
    return NULL;
}

bool wide_has_rule(const Rule *rule)
{
    return row_of(rule) != NULL;
}

static void evaluate(Work *w, const IrWave *wave, const struct Row *row, unsigned lane,
                     bool is_signed)
{
    const Operands *operands = w->op->detail;
    mpz_ptr numbers[] = {w->a, w->b, w->c};
    for (unsigned i = 0; i < COUNT_OF(numbers); i++) {
        mpz_set_ui(numbers[i], 0);
        for (uint32_t limb = operands->in[i].count; limb-- > 0;) {
            mpz_mul_2exp(numbers[i], numbers[i], CELL_BITS);
            mpz_add_ui(numbers[i], numbers[i], wave->cells[operands->in[i].ids[limb]].bits[lane]);
        }
        if (is_signed && operands->widths[i] && !w->op->from_format)
            wrap(numbers[i], operands->widths[i], true);
    }
    row->work(w);
}

static void compute(Work *w, const IrWave *wave, const struct Row *row, unsigned lane)
{
    uint32_t flags = w->op->flags;
    if (flags & IR_NSW) {
        evaluate(w, wave, row, lane, true);
        w->poison |= !fits(w, w->width, true);
    }
    evaluate(w, wave, row, lane, row->is_signed);
    w->poison |= (flags & IR_NUW || row->overflow == POISONS) && !fits(w, w->width, row->is_signed);
    w->poison |= flags & IR_NNEG && mpz_tstbit(w->a, w->from - 1);
    if (row->overflow == SATURATES)
        saturate(w, row->is_signed);
    if (row->overflow == TELLS)
        mpz_set_ui(w->r, !fits(w, w->from, row->is_signed));
    wrap(w->r, w->width, false);
}

void run_wide(IrWave *wave, const InterpOp *op)
{
    const Operands *operands = op->detail;
    const struct Row *row = row_of(op->rule);
    bool divides = row->work == divide || row->work == take_remainder;
    uint64_t poison = 0, inexact = 0;
    for (unsigned i = 0; i < COUNT_OF(operands->in); i++) {
        for (uint32_t limb = 0; limb < operands->in[i].count; limb++) {
            const Cell *cell = &wave->cells[operands->in[i].ids[limb]];
            if (divides && i == 1 && !require_exact(wave, op, cell, wave->active, "the divisor is"))
                return;
            poison |= cell->poison;
            inexact |= cell_inexact_lanes(cell, wave->active);
        }
    }
    Work w = {.op = op, .width = operands->width, .from = operands->widths[0]};
    mpz_inits(w.a, w.b, w.c, w.r, w.spare, NULL);
    FOR_EACH_BIT(lane, wave->active) {
        w.poison = poison >> lane & 1;
        compute(&w, wave, row, lane);
        if (w.undefined) {
            wave_fail(wave, op, lane, INTERP_UNDEFINED, "division", "%s", w.undefined);
            break;
        }
        const Allowed *allowed = w.poison              ? &ALLOWED_POISON
                                 : inexact >> lane & 1 ? &ALLOWED_UNKNOWN
                                                       : NULL;
        for (uint32_t limb = 0; limb < operands->out.count; limb++)
            cell_set(wave, &wave->cells[operands->out.ids[limb]], lane,
                     (Value){mpz_getlimbn(w.r, limb), allowed});
    }
    mpz_clears(w.a, w.b, w.c, w.r, w.spare, NULL);
}
