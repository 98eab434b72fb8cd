/* The two ways to run a candidate on a stage of its own. */
#ifndef FRONTEND_VERIFY_CANDIDATE_RUNNERS_H
#define FRONTEND_VERIFY_CANDIDATE_RUNNERS_H

#include "frontend/verify/candidate/candidate.h"

enum { RUN_WORK = 1000, STEP_WORK = 12 }; /* see Plan.work */

void run_code(Candidate *candidate, Plan *plan, const Trial *trial, const Reference *reference,
              Stage *stage, Outcome *outcome);
void run_other_ir(const Candidate *candidate, Plan *plan, const Trial *trial,
                  const Reference *reference, Stage *stage, Outcome *outcome);

#endif
