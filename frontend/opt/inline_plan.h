/* Decides which calls to inline, so that the result grows no faster than the source. */
#ifndef FRONTEND_OPT_INLINE_PLAN_H
#define FRONTEND_OPT_INLINE_PLAN_H

#include "frontend/opt/pass.h"

enum { MAX_INLINE_DEPTH = 48 };

typedef struct {
    Pass *pass;
    IntMap callees;       /* by global id */
    bool sparing;         /* only small functions are copied */
    uint64_t most_growth; /* in instructions */
} InlinePlan;

InlinePlan inline_plan(Pass *pass);
/* The function whose body is to take the call's place, or NULL. */
const IrFunction *inline_plan_callee(InlinePlan *plan, const IrInst *call);
void inline_plan_free(InlinePlan *plan);

#endif
