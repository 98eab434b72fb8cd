/* Undoes comparisons, by choosing for one side a value that stands right to the other. */
#include "frontend/verify/steering/solver.h"

#include <math.h>

enum { CANDIDATES = 3, NEARBY_BITS = 6 };
enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8 }; /* as in a float predicate */

static unsigned relations_of(IrPredicate predicate)
{
    switch (predicate) {
    case IR_EQ: return EQUAL;
    case IR_NE: return GREATER | LESS;
    case IR_UGT:
    case IR_SGT: return GREATER;
    case IR_UGE:
    case IR_SGE: return GREATER | EQUAL;
    case IR_ULT:
    case IR_SLT: return LESS;
    case IR_ULE:
    case IR_SLE: return LESS | EQUAL;
    default: return predicate;
    }
}

/* The nearest value comes first: it is the likeliest to be small, and to pass other tests. */
static bool solve_integer_side(Solver *solver, Term side, IrPredicate predicate, uint64_t other)
{
    Random *random = solver_random(solver);
    unsigned relations = relations_of(predicate), width = term_width(side);
    bool is_signed =
        predicate == IR_SGT || predicate == IR_SGE || predicate == IR_SLT || predicate == IR_SLE;
    uint64_t rank = other ^ (is_signed ? UINT64_C(1) << (width - 1) : 0);
    if (relations == EQUAL)
        return solve(solver, side, exactly(other));
    for (unsigned i = 0; i < CANDIDATES; i++) {
        bool upward =
            !(relations & LESS) || (relations & GREATER && i % 2 == (rank == low_bits(width)));
        uint64_t room = upward ? low_bits(width) - rank : rank, least = !(relations & EQUAL);
        uint64_t distance = i == 0 && random_chance(random, 60) ? least
                            : i < 2 ? 1 + random_below(random, 1 << NEARBY_BITS)
                                    : UINT64_C(1) << random_below(random, width);
        distance = MIN_OF(distance, room);
        if (distance >= least &&
            solve(solver, side,
                  (Want){upward ? other + distance : other - distance, UINT64_MAX, upward}))
            return true;
    }
    return false;
}

static bool solve_float_side(Solver *solver, Term side, IrPredicate predicate, uint64_t other)
{
    NumberKind kind = number_kind(ir_scalar(side.value->type));
    double value = number_to_double(kind, other);
    double margin = fmax(fabs(value), 1) / (double)(1 << random_below(solver_random(solver), 7));
    const double candidates[] = {value, value + margin, value - margin, NAN};
    unsigned first = (unsigned)random_below(solver_random(solver), COUNT_OF(candidates) - 1);
    for (unsigned i = 0; i < COUNT_OF(candidates); i++) {
        unsigned relation = i < 3 ? (first + i) % 3 : i;
        if (predicate >> relation & 1 && (relation == 3 || !isnan(candidates[relation])) &&
            solve(solver, side, exactly(number_from_double(kind, candidates[relation]))))
            return true;
    }
    return false;
}

bool solve_comparison(Solver *solver, Term term, bool outcome)
{
    const IrInst *compare = term.value;
    IrPredicate wanted = outcome ? compare->predicate : ir_inverse_predicate(compare->predicate);
    uint32_t first = random_chance(solver_random(solver), 50);
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t side = first ^ i;
        IrPredicate predicate = side ? ir_swapped_predicate(wanted) : wanted;
        uint64_t other;
        if (!ir_is_constant(compare->operands[side]) &&
            term_read(solver, term_operand(term, !side), &other) &&
            (compare->op == IR_ICMP ? solve_integer_side : solve_float_side)(
                solver, term_operand(term, side), predicate, other))
            return true;
    }
    return false;
}
