/* Checks that machine code keeps what the passes so far have promised. */
#ifndef FRONTEND_LOWER_VERIFIER_VERIFIER_H
#define FRONTEND_LOWER_VERIFIER_VERIFIER_H

#include "frontend/lower/machine/machine.h"

/* What a pass establishes. Each holds from then on. */
typedef enum {
    HAS_LEGAL_OPERANDS = 1 << 0,
    HAS_WHOLE_WAVE_REGISTERS = 1 << 1,
    HAS_VGPRS = 1 << 2,
    HAS_LINEAR_FLOW = 1 << 3,
    HAS_SGPRS = 1 << 4,
    HAS_ENCODINGS = 1 << 5,
    HAS_FINAL_BLOCKS = 1 << 6, /* which no longer know their predecessors */
} MProperty;

/*
 * `holding` has the properties of all passes so far, and `fresh` those of the last one, `pass`.
 * The first fault fails the function with LOWER_INTERNAL_ERROR. Nothing else is changed.
 */
void verify_machine_code(MFunction *function, const char *pass, unsigned holding, unsigned fresh);

#endif
