/* What a function, with all that it calls, may do that a checker would hold against its code. */
#ifndef FRONTEND_VERIFY_CANDIDATE_TRAITS_H
#define FRONTEND_VERIFY_CANDIDATE_TRAITS_H

#include "frontend/ir/ir.h"

typedef struct {
    bool uses_undefined;           /* it has undef or poison as an operand, or inline assembly */
    bool has_unbounded_stack;      /* recursion, an indirect call or a dynamic alloca */
    bool sets_wave_state;          /* EXEC, MODE or inactive lanes */
    bool has_plain_acquire;        /* an atomic load whose code looks like any other load */
    bool stores_atomically_to_lds; /* whose code looks like any other store */
    bool has_bare_barrier;         /* without the fences that order global memory */
    bool asks_for_scalar_loads;
    bool has_narrow_loads; /* that are not of whole dwords */
    bool writes_volatile;
} Traits;

Traits traits_of(const IrFunction *entry);

#endif
