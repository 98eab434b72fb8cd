/* Fits a trial's buffers to the access on which its reference run has failed. */
#ifndef FRONTEND_VERIFY_INPUTS_GROWTH_H
#define FRONTEND_VERIFY_INPUTS_GROWTH_H

#include "frontend/verify/inputs/reference.h"

/* Each returns whether it changed the trial. */
bool grow_buffers(InputPlan *plan, Trial *trial, Reference *reference);
bool skew_buffer(const InputPlan *plan, Trial *trial, const Reference *reference);
bool realign_pointers(InputPlan *plan, Trial *trial, const Reference *reference);

#endif
