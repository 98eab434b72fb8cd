/* Runs a trial in the code under test, and holds the result against the reference's. */
#ifndef FRONTEND_VERIFY_CANDIDATE_H
#define FRONTEND_VERIFY_CANDIDATE_H

#include "frontend/verify/inputs/reference.h"
#include "sim/check/check.h"

/* Compiled code, or else other IR. */
typedef struct {
    const Program *program;
    const Kernel *kernel;
    Simulator *simulator;
    Checker *checker;
    Findings findings; /* the checker's */
    InterpProgram *other;
} Candidate;

void candidate_free(Candidate *candidate);

#define MISMATCH_VALUE "value"
#define MISMATCH_STRAY "stray-store"
#define MISMATCH_FAULT "fault"

typedef struct {
    const char *mismatch;    /* its kind; NULL if there is none */
    const char *unsupported; /* why the code could not be run; NULL if it could */
    uint64_t bytes_compared, bytes_dropped;

    const Region *region; /* in the reference, where memory differs; else NULL */
    size_t slot;          /* of that region; SIZE_MAX for a variable */
    InterpComparison comparison;
    Findings findings; /* a fault, or what a checker found */
} Outcome;

/* Free the outcome before the reference. */
Outcome candidate_run(Candidate *candidate, Plan *plan, const Trial *trial,
                      const Reference *reference);
void outcome_free(Outcome *outcome);

/* The compiled code's own stage, ready to run. Free it either way. */
bool candidate_stage(const Candidate *candidate, Plan *plan, const Trial *trial,
                     const Reference *reference, Stage *stage, Diag *diag);
const Symbol *candidate_variable(const Candidate *candidate, const char *name); /* or NULL */

#endif
