/* Leads trials to the blocks that chance seldom or never reaches. */
#ifndef FRONTEND_VERIFY_STEERING_STEERING_H
#define FRONTEND_VERIFY_STEERING_STEERING_H

#include "frontend/verify/inputs/reference.h"
#include "frontend/verify/steering/coverage.h"

typedef struct Steering Steering;

/* From then on it listens to the plan's reference runs. */
Steering *steering_create(InputPlan *plan);
void steering_free(Steering *steering);
const Coverage *steering_coverage(const Steering *steering);

/* Counts the latest reference run, on which the IR was defined. */
void steering_count_run(Steering *steering);
/* Chooses the next block to make for. False if none is worth more trials. */
bool steering_choose_goal(Steering *steering);
/* As reference_run, but it changes the trial until its lanes reach that block, or it gives up. */
bool steering_run(Steering *steering, Trial *trial, Reference *reference);

#endif
