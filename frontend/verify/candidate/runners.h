/* The two ways to run a candidate on a setup of its own. */
#ifndef FRONTEND_VERIFY_CANDIDATE_RUNNERS_H
#define FRONTEND_VERIFY_CANDIDATE_RUNNERS_H

#include "frontend/verify/candidate/candidate.h"

enum { RUN_WORK = 1000, STEP_WORK = 12 }; /* see InputPlan.work */

void run_code(Candidate *candidate, InputPlan *plan, const Trial *trial, const Reference *reference,
              TrialSetup *setup, Outcome *outcome);
void run_other_ir(const Candidate *candidate, InputPlan *plan, const Trial *trial,
                  const Reference *reference, TrialSetup *setup, Outcome *outcome);

#endif
