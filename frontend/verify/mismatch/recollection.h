/*
 * A failing input in a form that outlives its function. An edited version may fail only on the same
 * rare values, which new trials would seldom draw. Inputs are matched by name, and one that stands
 * for an instruction that was cut out gets the value that the instruction had.
 */
#ifndef FRONTEND_VERIFY_MISMATCH_RECOLLECTION_H
#define FRONTEND_VERIFY_MISMATCH_RECOLLECTION_H

#include "frontend/verify/mismatch/witness.h"

typedef struct Recollection Recollection;

/* Both results live in `arena`. `with_values` costs another run of the interpreter. */
const Recollection *recollect(Arena *arena, InputPlan *plan, const Trial *trial, bool with_values);
const Recollection *recollection_copy(Arena *arena, const Recollection *recollection);

/* Fills in the witness's trial and reference. True if the IR is defined on it. */
bool recollection_run(const Recollection *recollection, InputPlan *plan, Witness *witness);

#endif
