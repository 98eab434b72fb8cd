/* Takes from a trial what its reference run has shown that the IR can do without. */
#ifndef FRONTEND_VERIFY_INPUTS_HARDEN_H
#define FRONTEND_VERIFY_INPUTS_HARDEN_H

#include "frontend/verify/inputs/reference.h"

/* In some trials, ends each buffer with the last byte that is used, or makes inputs poison. Both
 * the trial and its reference are replaced, if the IR is still defined. */
void harden_trial(InputPlan *plan, uint32_t number, Trial *trial, Reference *reference);

#endif
