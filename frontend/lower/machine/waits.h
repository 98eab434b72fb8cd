/* What the passes that insert waits share. */
#ifndef FRONTEND_LOWER_MACHINE_WAITS_H
#define FRONTEND_LOWER_MACHINE_WAITS_H

#include "frontend/lower/machine/passes.h"
#include "isa/effects.h"

/* Inserts an instruction that is complete already, with at most one result and one source. */
void insert_finished(MFunction *function, MBlock *block, MInst *before, const Inst *inst);
/* RDNA's part of insert_wait_states(). */
void insert_remedies(MFunction *function);

/* Whether the code that comes next cannot know what is pending. */
static inline bool leaves_function(const MInst *inst)
{
    Flow flow = isa_flow(&inst->inst);
    return flow == FLOW_INDIRECT || flow == FLOW_INDIRECT_CALL;
}

#endif
