/* Undoes integer instructions. */
#include "frontend/verify/steering/solver.h"

typedef struct {
    Solver *solver;
    Term term;
    Want want;
    unsigned width;
    uint64_t whole; /* the wanted bits, and the present ones where any will do */
} Task;

static uint64_t extended(uint64_t bits, unsigned width)
{
    return bits >> (width - 1) & 1 ? bits | ~low_bits(width) : bits;
}

static bool give(const Task *task, uint32_t operand, uint64_t bits, uint64_t mask)
{
    return solve(task->solver, term_operand(task->term, operand),
                 (Want){bits, mask, task->want.roughly});
}

/* Newton's iteration, which doubles the bits that are right. */
static uint64_t odd_inverse(uint64_t odd)
{
    uint64_t inverse = odd;
    for (unsigned i = 0; i < 5; i++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

static bool undo_product(const Task *task, uint32_t side, uint64_t factor)
{
    if (!factor)
        return false;
    bool fits = task->whole % factor == 0 || task->want.roughly;
    if (fits && give(task, side, divide_up(task->whole, factor), UINT64_MAX))
        return true;
    unsigned zeros = (unsigned)__builtin_ctzll(factor);
    return !(task->want.bits & low_bits(zeros)) &&
           give(task, side, (task->whole >> zeros) * odd_inverse(factor >> zeros),
                low_bits(task->width - zeros));
}

/* `x ^ (x >> c)` and `x ^ (x << c)`, as hashes mix their bits. */
static bool undo_shifted_xor(const Task *task, uint32_t side)
{
    const IrValue *plain = task->term.value->operands[side];
    const IrValue *shifted = task->term.value->operands[!side];
    uint64_t amount, bits = task->whole;
    if ((shifted->op != IR_LSHR && shifted->op != IR_SHL) || shifted->operands[0] != plain ||
        !ir_constant_bits(shifted->operands[1], &amount) || !amount || amount >= task->width)
        return false;
    for (uint64_t known = amount; known < task->width; known += amount)
        bits = task->whole ^ (shifted->op == IR_LSHR ? bits >> amount : bits << amount);
    return give(task, side, bits, UINT64_MAX);
}

/* Both operands must have the bits that `and` keeps or `or` leaves out; this side gives the rest.
 */
static bool undo_mask(const Task *task, uint32_t side, uint64_t other)
{
    uint64_t bits = task->want.bits, mask = task->want.mask;
    bool is_and = task->term.value->op == IR_AND;
    uint64_t of_both = mask & (is_and ? bits : ~bits);
    uint64_t of_this = mask & ~of_both & (is_and ? other : ~other);
    size_t earlier = task->solver->changes.count;
    if (give(task, side, bits, of_both | of_this) &&
        (give(task, !side, bits, of_both) || task->want.roughly))
        return true;
    task->solver->changes.count = earlier;
    return false;
}

static bool undo_commutative(const Task *task, uint32_t side, uint64_t other)
{
    switch (task->term.value->op) {
    case IR_ADD: return give(task, side, task->whole - other, UINT64_MAX);
    case IR_SUB:
        return give(task, side, side ? other - task->whole : task->whole + other, UINT64_MAX);
    case IR_MUL: return undo_product(task, side, other);
    case IR_XOR: return give(task, side, task->want.bits ^ other, task->want.mask);
    default: return undo_mask(task, side, other);
    }
}

static bool undo_either_side(const Task *task)
{
    if (task->term.value->op == IR_XOR && (undo_shifted_xor(task, 0) || undo_shifted_xor(task, 1)))
        return true;
    uint32_t first = random_chance(solver_random(task->solver), 50);
    for (uint32_t i = 0; i < 2; i++) {
        uint64_t other;
        if (term_read(task->solver, term_operand(task->term, !(first ^ i)), &other) &&
            undo_commutative(task, first ^ i, other))
            return true;
    }
    return false;
}

static bool undo_shift(const Task *task, unsigned amount)
{
    uint64_t bits = task->want.bits, mask = task->want.mask;
    if (task->term.value->op != IR_SHL)
        return (task->term.value->op == IR_ASHR || !(bits & ~low_bits(task->width - amount))) &&
               give(task, 0, bits << amount, mask << amount);
    if (!(bits & low_bits(amount)))
        return give(task, 0, bits >> amount, mask >> amount);
    return task->want.roughly && give(task, 0, (bits >> amount) + 1, mask >> amount);
}

static bool undo_by_amount(const Task *task)
{
    uint64_t left, right;
    if (!term_read(task->solver, term_operand(task->term, 0), &left) ||
        !term_read(task->solver, term_operand(task->term, 1), &right))
        return false;
    switch (task->term.value->op) {
    case IR_UDIV:
    case IR_SDIV: return give(task, 0, task->whole * right, UINT64_MAX);
    case IR_UREM:
        return task->whole < right && give(task, 0, left - left % right + task->whole, UINT64_MAX);
    case IR_SREM: return give(task, 0, task->whole, UINT64_MAX);
    default:
        if (right < task->width && undo_shift(task, (unsigned)right))
            return true;
        return task->term.value->op == IR_SHL && task->whole && left &&
               give(task, 1, (uint64_t)(__builtin_ctzll(task->whole) - __builtin_ctzll(left)),
                    UINT64_MAX);
    }
}

static bool undo_extension(const Task *task)
{
    unsigned narrow = term_width(term_operand(task->term, 0));
    uint64_t above = task->want.mask & ~low_bits(narrow), sign = UINT64_C(1) << (narrow - 1);
    if (task->term.value->op == IR_ZEXT || !above)
        return !(task->want.bits & above) && give(task, 0, task->want.bits, task->want.mask);
    uint64_t bits = task->want.bits | (task->want.bits & above ? sign : 0);
    return (extended(bits & low_bits(narrow), narrow) & task->want.mask) == task->want.bits &&
           give(task, 0, bits, task->want.mask | sign);
}

static uint64_t reversed(uint64_t bits, unsigned width, unsigned grain)
{
    uint64_t result = 0;
    for (unsigned at = 0; at < width; at += grain)
        result |= (bits >> at & low_bits(grain)) << (width - grain - at);
    return result;
}

static bool undo_funnel_shift(const Task *task, bool leftward)
{
    uint64_t amount, bits = task->want.bits, mask = task->want.mask;
    if (!term_read(task->solver, term_operand(task->term, 2), &amount))
        return false;
    amount %= task->width;
    if (!amount)
        return give(task, !leftward, bits, mask);
    unsigned low = leftward ? (unsigned)amount : task->width - (unsigned)amount;
    unsigned high = task->width - low;
    return give(task, 0, bits >> low, mask >> low) && give(task, 1, bits << high, mask << high);
}

static bool undo_intrinsic(const Task *task)
{
    uint64_t bits = task->want.bits, mask = task->want.mask, whole = task->whole;
    unsigned width = task->width, count = (unsigned)MIN_OF(whole, width);
    switch (ir_intrinsic_of(task->term.value)) {
    case IN_BSWAP: return give(task, 0, reversed(bits, width, 8), reversed(mask, width, 8));
    case IN_BITREVERSE: return give(task, 0, reversed(bits, width, 1), reversed(mask, width, 1));
    case IN_FSHL: return undo_funnel_shift(task, true);
    case IN_FSHR: return undo_funnel_shift(task, false);
    case IN_CTPOP: return give(task, 0, low_bits(count), UINT64_MAX);
    case IN_CTLZ: return give(task, 0, low_bits(width - count), UINT64_MAX);
    case IN_CTTZ: return give(task, 0, ~low_bits(count), UINT64_MAX);
    case IN_ABS: return give(task, 0, whole, UINT64_MAX);
    case IN_SMIN:
    case IN_SMAX:
    case IN_UMIN:
    case IN_UMAX: {
        bool first = give(task, 0, whole, UINT64_MAX);
        return give(task, 1, whole, UINT64_MAX) || first;
    }
    default: return false;
    }
}

bool solve_integer_operation(Solver *solver, Term term, Want want)
{
    uint64_t now;
    if (!term_read(solver, term, &now))
        return false;
    Task task = {solver, term, want, term_width(term), (now & ~want.mask) | want.bits};
    switch (term.value->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR: return undo_either_side(&task);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM: return undo_by_amount(&task);
    case IR_TRUNC: return give(&task, 0, want.bits, want.mask);
    case IR_ZEXT:
    case IR_SEXT: return undo_extension(&task);
    case IR_CALL: return undo_intrinsic(&task);
    default: return false;
    }
}
