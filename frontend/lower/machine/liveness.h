/* Where the temporaries of one register bank are live. */
#ifndef FRONTEND_LOWER_MACHINE_LIVENESS_H
#define FRONTEND_LOWER_MACHINE_LIVENESS_H

#include "frontend/lower/machine/machine.h"

typedef struct {
    uint32_t position; /* a phi's operand is used at the end of its predecessor */
    uint32_t block;
} Use;

typedef VEC(uint32_t) TempList;

typedef struct {
    TempList *live_in;   /* by block, without its own phis */
    uint32_t *block_end; /* a position past the block's instructions */
    Use *uses;           /* those of temporary t run from first_use[t] to first_use[t + 1] */
    uint32_t *first_use;
    uint32_t *last_live; /* by temporary: the last position at which it is live */
} Liveness;

/* Also numbers the instructions, from 1. */
Liveness find_liveness(Arena *arena, MFunction *function, ValKind bank);

#endif
