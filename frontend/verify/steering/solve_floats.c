/* Undoes float instructions, as nearly as rounding lets it. */
#include "frontend/verify/steering/solver.h"

#include <math.h>

static NumberKind kind_of(Term term)
{
    return number_kind(ir_scalar(term.value->type));
}

static bool read_real(const Solver *solver, Term term, double *real)
{
    uint64_t bits;
    if (!term_read(solver, term, &bits))
        return false;
    *real = number_to_double(kind_of(term), bits);
    return true;
}

static bool give(Solver *solver, Term term, uint32_t operand, double real)
{
    Term source = term_operand(term, operand);
    if (kind_of(source) != NUMBER_INTEGER)
        return solve(solver, source, exactly(number_from_double(kind_of(source), real)));
    return fabs(real) < 0x1p63 && solve(solver, source, exactly((uint64_t)(int64_t)ceil(real)));
}

static double operand_for(IrOp op, uint32_t side, double result, double other)
{
    switch (op) {
    case IR_FADD: return result - other;
    case IR_FSUB: return side ? other - result : result + other;
    case IR_FMUL: return result / other;
    default: return side ? other / result : result * other;
    }
}

static bool undo_binary(Solver *solver, Term term, double result)
{
    uint32_t first = random_chance(solver_random(solver), 50);
    for (uint32_t i = 0; i < 2; i++) {
        double other;
        if (read_real(solver, term_operand(term, !(first ^ i)), &other) && isfinite(other) &&
            give(solver, term, first ^ i, operand_for(term.value->op, first ^ i, result, other)))
            return true;
    }
    return false;
}

static bool undo_intrinsic(Solver *solver, Term term, double result)
{
    double a, b, c;
    switch (ir_intrinsic_of(term.value)) {
    case IN_FABS:
    case IN_FLOOR:
    case IN_CEIL:
    case IN_TRUNC:
    case IN_RINT:
    case IN_CANONICALIZE: return give(solver, term, 0, result);
    case IN_SQRT: return give(solver, term, 0, result * result);
    case IN_MINNUM:
    case IN_MAXNUM: {
        bool first = give(solver, term, 0, result);
        return give(solver, term, 1, result) || first;
    }
    case IN_FMA:
    case IN_FMULADD:
        return read_real(solver, term_operand(term, 0), &a) &&
               read_real(solver, term_operand(term, 1), &b) &&
               read_real(solver, term_operand(term, 2), &c) &&
               (give(solver, term, 2, result - a * b) || give(solver, term, 0, (result - c) / b) ||
                give(solver, term, 1, (result - c) / a));
    default: return false;
    }
}

bool solve_float_operation(Solver *solver, Term term, uint64_t bits)
{
    unsigned spare = 64 - term_width(term);
    IrOp op = term.value->op;
    if (op == IR_FPTOUI || op == IR_FPTOSI)
        return give(solver, term, 0,
                    op == IR_FPTOUI ? (double)bits : (double)((int64_t)(bits << spare) >> spare));
    double result = number_to_double(kind_of(term), bits);
    switch (op) {
    case IR_FNEG: return give(solver, term, 0, -result);
    case IR_FPEXT:
    case IR_FPTRUNC:
    case IR_SITOFP:
    case IR_UITOFP: return give(solver, term, 0, result);
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FDIV: return undo_binary(solver, term, result);
    case IR_CALL: return undo_intrinsic(solver, term, result);
    default: return false;
    }
}
