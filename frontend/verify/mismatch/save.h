/* Keeps a mismatch as a case file, which `test`, `run` and `debug` replay. */
#ifndef FRONTEND_VERIFY_MISMATCH_SAVE_H
#define FRONTEND_VERIFY_MISMATCH_SAVE_H

#include "frontend/verify/compiler/build.h"
#include "frontend/verify/mismatch/witness.h"

typedef struct {
    const char *folder; /* which exists, and is the case's own */
    const char *name;
    const char *subject; /* as the user gave it */
    Diag *diag;
    bool saved;
} Destination;

void save_case(Destination *destination, const Job *job, const Witness *witness, InputPlan *plan,
               const Candidate *candidate, const Judgement *judgement);

#endif
