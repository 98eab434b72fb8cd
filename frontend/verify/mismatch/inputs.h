/* Says which inputs a trial had. */
#ifndef FRONTEND_VERIFY_MISMATCH_INPUTS_H
#define FRONTEND_VERIFY_MISMATCH_INPUTS_H

#include "frontend/verify/inputs/trial.h"
#include "frontend/verify/verify.h"

/* Sets the mismatch's launch and inputs. */
void describe_inputs(Arena *arena, const InputPlan *plan, const Trial *trial, Mismatch *mismatch);
/* In decimal and, unless that says it all, as bits. */
void print_number(NumberKind kind, unsigned bits, uint64_t value, Text *out);

#endif
