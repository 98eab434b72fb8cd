/* The memory and the launch that are made from a trial. Each side of a comparison has its own. */
#ifndef FRONTEND_VERIFY_INPUTS_SETUP_H
#define FRONTEND_VERIFY_INPUTS_SETUP_H

#include "frontend/verify/inputs/trial.h"
#include "isa/object/program.h"

typedef struct {
    Memory memory;
    Launch launch;
    Region **
        regions; /* by slot; NULL for a by-value argument, or a pointer with no buffer of its own */
    uint8_t **bytes; /* by slot: its value, or its buffer's origin */
    InterpPoison poison;
} TrialSetup;

/* `program`, which may be NULL, says where declared variables lie. Free the setup either way. */
bool trial_setup_build(InputPlan *plan, const Trial *trial, const Program *program,
                       TrialSetup *setup, Diag *diag);
void trial_setup_free(TrialSetup *setup);

/* Where a slot's buffer starts in a trial that straddles; 0 if it lies where any other would. */
uint64_t straddling_base(const InputPlan *plan, const Trial *trial, size_t index);

#endif
