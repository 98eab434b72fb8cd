/* Runs a trial in the interpreter, changing its inputs until the IR is defined on them. */
#ifndef FRONTEND_VERIFY_INPUTS_REFERENCE_H
#define FRONTEND_VERIFY_INPUTS_REFERENCE_H

#include "frontend/verify/inputs/generator.h"

typedef struct {
    TrialSetup setup;
    Interp *run;                /* NULL if its buffers could not be made */
    const InterpResult *result; /* of the last attempt */
    bool too_large;             /* it reached further than a buffer may grow */
} Reference;

/* Fills in the trial's cells and buffer sizes. True if the IR is defined on it. With `may_redraw`,
 * values that make it undefined are drawn again, and as a last resort there are fewer lanes. */
bool reference_run(InputPlan *plan, Trial *trial, const SeedInputs *seed_inputs, bool may_redraw,
                   Reference *reference);
void reference_free(Reference *reference);
/* Learns from a lone lane how far apart the lanes' pointers must be. */
void reference_choose_stride(InputPlan *plan);

#endif
