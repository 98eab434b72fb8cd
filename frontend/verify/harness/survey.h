/* What a function, with all that it calls, asks of its launch. */
#ifndef FRONTEND_VERIFY_HARNESS_SURVEY_H
#define FRONTEND_VERIFY_HARNESS_SURVEY_H

#include "frontend/verify/harness/usage.h"

typedef struct {
    Palette palette;
    unsigned item_axes, group_axes; /* how many dimensions it asks its ids in */
    bool crosses_lanes, has_barrier, branches, has_dynamic_lds;
    bool follows_pointers;            /* an address comes from memory, or from within an argument */
    uint64_t alignment;               /* the most that an access claims */
    uint64_t instructions, weight;    /* how many there are, and their cost in integer operations */
    VEC(const IrGlobal *) variables;  /* those in memory that it names */
    VEC(const IrFunction *) featured; /* functions that ask for target features */
} Survey;

Survey survey_function(Arena *arena, Usages *usages, const IrFunction *function);

#endif
