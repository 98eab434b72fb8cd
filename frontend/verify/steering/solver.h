/*
 * Finds a change to one lane's inputs that gives a value the bits that are wanted. It walks back
 * from the value, and undoes each instruction with its other operands as the run has them. That is
 * a guess wherever two operands hang on one input, so only a new run tells whether it worked.
 */
#ifndef FRONTEND_VERIFY_STEERING_SOLVER_H
#define FRONTEND_VERIFY_STEERING_SOLVER_H

#include "frontend/verify/inputs/generator.h"

/* A scalar of at most 64 bits in the lane at hand. */
typedef struct {
    const IrValue *value;
    unsigned frame;   /* 0 for the innermost call */
    uint32_t element; /* of a vector */
} Term;

typedef struct {
    uint64_t bits, mask;
    bool roughly; /* a somewhat greater number will do */
} Want;

typedef struct {
    enum { CHANGE_BITS, CHANGE_GROUP_SIZE, CHANGE_GROUP_COUNT, CHANGE_TURNS } kind;
    uint32_t slot;  /* or an axis */
    int64_t offset; /* from the slot's origin */
    uint64_t bits;  /* or the least size, count or number of further turns */
    uint64_t mask;
    const IrBlock *header; /* of the loop that has to turn more often */
} Change;

/* What the latest run read and wrote. */
typedef struct {
    IntMap loads;  /* by instruction and work-item: the address */
    IntMap stores; /* by address and work-item: the instruction */
} Accesses;

typedef struct {
    const InputGenerator *generator;
    const Accesses *accesses;
    const Interp *run;
    unsigned wave, lane;
    uint64_t item;
    unsigned steps_left;
    VEC(Change) changes;
} Solver;

void accesses_note(Accesses *accesses, const InterpAccess *access);
void accesses_free(Accesses *accesses);

/* Each adds to the changes, or else returns false and leaves them as they were. */
bool solve(Solver *solver, Term term, Want want);
bool solve_branch(Solver *solver, const IrInst *branch, const IrBlock *target);
/* Makes the loop that `condition` has just ended go on for that many turns more. */
bool solve_more_turns(Solver *solver, Term condition, uint64_t turns);

/* Shared by the solver's files. */

bool term_read(const Solver *solver, Term term, uint64_t *bits);
bool solve_integer_operation(Solver *solver, Term term, Want want);
bool solve_comparison(Solver *solver, Term term, bool outcome);
bool solve_float_operation(Solver *solver, Term term, uint64_t bits);

static inline Term term_operand(Term term, uint32_t index)
{
    return (Term){term.value->operands[index], term.frame, term.element};
}

static inline unsigned term_width(Term term)
{
    return ir_scalar(term.value->type)->bits;
}

static inline Want exactly(uint64_t bits)
{
    return (Want){bits, UINT64_MAX, false};
}

static inline Random *solver_random(const Solver *solver)
{
    return &solver->generator->plan->random;
}

#endif
