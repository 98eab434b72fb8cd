/* What stays the same over all trials of a function, and what earlier trials taught. */
#ifndef FRONTEND_VERIFY_INPUTS_PLAN_H
#define FRONTEND_VERIFY_INPUTS_PLAN_H

#include "core/request.h"
#include "frontend/interp/interp.h"
#include "frontend/verify/harness/harness.h"

#define NO_SLOT SIZE_MAX

enum { REMEMBERED_ACCESSES = 8 };

/* The bytes of a buffer on either side of its origin, where its pointer points as a rule. */
typedef struct {
    uint64_t before, after;
} Extent;

/* A place for inputs: a parameter of the kernel, or after those, other memory. */
typedef struct {
    const char *name;
    Param param;
    Binding binding;
    /* Of the function's argument that it serves; each may be NULL. */
    const IrType *type;
    const IrAttrs *attrs;
    const Usage *usage; /* or of a stand-in's result */

    const IrType *element;    /* the scalar that is likely to be in the buffer; may be NULL */
    const IrGlobal *variable; /* one that the module only declares */
    Extent extent;            /* that a trial starts with */
    bool fixed_size;
    const uint8_t *pinned; /* all of its bytes, if the user gave them */

    /* For one that gives a pointer. A flat argument has a slot for each space that it can reach. */
    bool is_movable;
    IrSpace space;       /* global, local or private */
    IrSpace usual_space; /* of the argument; global for a flat one */
    size_t place;        /* the argument's BINDING_PLACE, or NO_SLOT */
    int64_t shift;       /* from the origin; not 0 if all that is used lies far from the pointer */
    uint64_t alignment;  /* that earlier trials needed */
    int64_t accesses[REMEMBERED_ACCESSES]; /* some of the first work-item's, from the pointer */
    unsigned access_count;
} Slot;

typedef struct {
    uint32_t free_lds_bytes;
    bool lds_addresses_wrap; /* so a pointer may lie below the LDS, and a large offset inside it */
    bool against_ir;         /* which can be given poison, and has no harmless stray accesses */
} PlanOptions;

typedef struct InputGenerator InputGenerator;

/* Told of what happens in each reference run. */
typedef struct {
    void *self;
    void (*begin)(void *self);
    void (*access)(void *self, const InterpAccess *access);
    void (*arrive)(void *self, const InputGenerator *generator, const InterpArrival *arrival);
} RunListener;

typedef struct {
    Arena arena;
    const Harness *harness;
    const LaunchRequest *request;
    PlanOptions options;
    InterpProgram *program;
    Usages usages;
    VEC(Slot) slots;
    size_t param_count;
    size_t pointees; /* the slot of BINDING_POINTEES, or NO_SLOT */
    uint32_t wave_lanes, least_items, most_items;
    bool needs_full_waves; /* and can be given them */
    uint32_t lds_room;     /* for all of the LDS slots together */
    uint32_t dynamic_lds_bytes;
    uint64_t max_steps;

    RunListener listener; /* `self` is NULL if there is none */
    Random random;
    uint32_t lane_rounds, uniform_rounds; /* see sampler_choose */
    uint32_t stride;
    bool aligned;  /* indices have to keep an alignment */
    bool races;    /* work-items overwrite one another */
    uint64_t work; /* spent so far, in units of roughly 10 ns that are the same on every host */
} InputPlan;

/* False, after an error, if the pinned inputs do not fit. Free the plan either way. */
bool plan_create(InputPlan *plan, const Harness *harness, const LaunchRequest *request,
                 PlanOptions options, Diag *diag);
void plan_free(InputPlan *plan);
bool plan_lanes_differ(const InputPlan *plan); /* in their inputs, or in what they do */

ScalarType scalar_type_of(const IrType *type); /* of its first scalar, in which to show it */

#endif
