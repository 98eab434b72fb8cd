/* Which values may differ between the active lanes of a wave. */
#ifndef FRONTEND_IR_UNIFORM_H
#define FRONTEND_IR_UNIFORM_H

#include "frontend/ir/cfg.h"

/*
 * Lanes are taken to meet again as early as they can, and to wait at a loop's exits for the rest.
 * A value that is uniform inside a loop that lanes leave at different times stays uniform there,
 * while its users outside (in LCSSA form, the exit phis) are divergent.
 */
typedef struct {
    bool *value;  /* by value id: divergent */
    bool *branch; /* by block id: its terminator may send lanes different ways */
    bool *join;   /* by block id: lanes may arrive together over different edges */
    bool *loop;   /* by loop id: lanes may leave it in different iterations */
} IrDivergence;

/* Arguments are uniform in a kernel, and elsewhere if `inreg`. */
IrDivergence ir_divergence(Arena *arena, const IrFunction *function, const IrLoops *loops);

static inline bool ir_is_divergent(const IrDivergence *divergence, const IrValue *value)
{
    return !ir_is_constant(value) && divergence->value[value->id];
}

#endif
