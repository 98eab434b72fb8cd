/* Runs a trial in the code under test, and holds the result against the reference's. */
#ifndef FRONTEND_VERIFY_CANDIDATE_CANDIDATE_H
#define FRONTEND_VERIFY_CANDIDATE_CANDIDATE_H

#include "frontend/verify/candidate/checks.h"

/* Compiled code, or else other IR. */
typedef struct {
    const Program *program;
    const Kernel *kernel;
    Simulator *simulator;
    Checks *checks;
    InterpProgram *other;
} Candidate;

void candidate_free(Candidate *candidate);

/* Free the outcome before the reference. */
Outcome candidate_run(Candidate *candidate, InputPlan *plan, const Trial *trial,
                      const Reference *reference);

/* The compiled code's own setup, ready to run. Free it either way. */
bool candidate_setup(const Candidate *candidate, InputPlan *plan, const Trial *trial,
                     const Reference *reference, TrialSetup *setup, Diag *diag);

#endif
