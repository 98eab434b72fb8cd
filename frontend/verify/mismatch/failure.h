/* A mismatch, or a compiler's error, while all that led to it is still at hand. */
#ifndef FRONTEND_VERIFY_MISMATCH_FAILURE_H
#define FRONTEND_VERIFY_MISMATCH_FAILURE_H

#include "frontend/verify/compiler/build.h"
#include "frontend/verify/mismatch/witness.h"

typedef struct {
    const Job *job;
    const Judgement *judgement;
    const Witness *witness; /* NULL for an error, which has no use for the other two */
    InputPlan *plan;
    const Candidate *candidate;
} Failure;

#endif
