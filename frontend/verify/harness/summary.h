/* What a function, with all that it calls, asks of its launch. */
#ifndef FRONTEND_VERIFY_HARNESS_SUMMARY_H
#define FRONTEND_VERIFY_HARNESS_SUMMARY_H

#include "frontend/verify/harness/stand_in.h"

typedef struct {
    Dictionary dictionary;
    unsigned item_axes, group_axes; /* how many dimensions it asks its ids in */
    bool crosses_lanes, has_barrier, branches, has_dynamic_lds;
    bool needs_full_waves, sums_products;
    bool has_storage;                 /* a stack, or variables in LDS */
    bool follows_pointers;            /* an address comes from memory, or from within an argument */
    uint64_t alignment;               /* the most that an access claims */
    uint64_t instructions, weight;    /* how many there are, and their cost in integer operations */
    VEC(const IrGlobal *) variables;  /* those in memory that it names */
    VEC(const IrFunction *) featured; /* functions that ask for target features */
    VEC(const IrFunction *) functions; /* it and those that it names, but for stand-ins */
    VEC(const StandIn *) stand_ins;
    bool calls_touch_memory, uses_vscale;
    bool records_calls; /* so there is room for one workgroup only */
} FunctionSummary;

FunctionSummary summarise_function(Arena *arena, Usages *usages, const IrFunction *function,
                                   const StandIns *stand_ins);

#endif
