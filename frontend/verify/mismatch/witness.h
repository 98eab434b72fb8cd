/* A trial on which the two sides disagree. */
#ifndef FRONTEND_VERIFY_MISMATCH_WITNESS_H
#define FRONTEND_VERIFY_MISMATCH_WITNESS_H

#include "frontend/verify/candidate/candidate.h"

typedef struct {
    Trial trial;
    Reference reference;
    Outcome outcome;
} Witness;

/* Replaces it with the smallest input found that still gives its kind of mismatch. */
void witness_reduce(Witness *witness, InputPlan *plan, Candidate *candidate);
void witness_free(Witness *witness);

#endif
