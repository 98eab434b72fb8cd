/* What stays the same over all trials of a function, and what earlier trials taught. */
#ifndef FRONTEND_VERIFY_INPUTS_PLAN_H
#define FRONTEND_VERIFY_INPUTS_PLAN_H

#include "core/request.h"
#include "frontend/interp/interp.h"
#include "frontend/verify/harness/harness.h"

/* The bytes of a buffer on either side of its pointer. */
typedef struct {
    uint64_t before, after;
} Extent;

/* A place for inputs: a parameter of the kernel, or after those, other memory. */
typedef struct {
    const char *name;
    Param param;
    Port port;
    const Usage *usage;       /* of the parameter's value; may be NULL */
    const IrType *element;    /* the scalar that is likely to be in the buffer; may be NULL */
    const IrGlobal *variable; /* one that the module only declares */
    Extent extent;            /* that a trial starts with */
    bool fixed_size;
    const uint8_t *pinned; /* all of its bytes, if the user gave them */
} Slot;

typedef struct {
    Arena arena;
    const Harness *harness;
    const LaunchRequest *request;
    InterpProgram *program;
    Usages usages;
    VEC(Slot) slots;
    size_t param_count;
    size_t pointees; /* the slot of PORT_POINTEES, or SIZE_MAX */
    uint32_t least_items, most_items;
    uint32_t lds_room; /* for all of the LDS slots together */
    uint32_t dynamic_lds_bytes;
    uint64_t max_steps;

    Random random;
    uint32_t lane_rounds, uniform_rounds; /* see drawer_choose */
    uint32_t stride;
    bool aligned;  /* indices have to keep an alignment */
    bool races;    /* work-items overwrite one another */
    uint64_t work; /* spent so far, in units of roughly 10 ns that are the same on every host */
} Plan;

/* False, after an error, if the pinned inputs do not fit. Free the plan either way. */
bool plan_create(Plan *plan, const Harness *harness, const LaunchRequest *request,
                 uint32_t free_lds_bytes, Diag *diag);
void plan_free(Plan *plan);

ScalarType scalar_type_of(const IrType *type); /* of its first scalar, in which to show it */

#endif
