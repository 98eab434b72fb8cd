/* Puts a mismatch into words. */
#ifndef FRONTEND_VERIFY_MISMATCH_REPORT_H
#define FRONTEND_VERIFY_MISMATCH_REPORT_H

#include "frontend/verify/mismatch/witness.h"
#include "frontend/verify/verify.h"

/* Sets the judgement's `reason` and `mismatch`, in `arena`. */
void report_mismatch(Arena *arena, const Witness *witness, InputPlan *plan,
                     const Candidate *candidate, Judgement *judgement);

#endif
