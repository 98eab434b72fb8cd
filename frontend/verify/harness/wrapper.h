/* The kernel that calls a plain function, while it is being made. */
#ifndef FRONTEND_VERIFY_HARNESS_WRAPPER_H
#define FRONTEND_VERIFY_HARNESS_WRAPPER_H

#include "frontend/ir/build.h"
#include "frontend/verify/harness/harness.h"

/* The memory that a pointer argument may be given besides a global buffer. Any may be NULL. */
typedef struct {
    const IrType *block_type;
    IrValue *contents; /* the binding that the block is copied from and to */
    IrValue *block;    /* in private memory */
    IrValue *lds;
    IrValue *place; /* the BINDING_PLACE that chooses among them */
} Homes;

typedef struct {
    Harness *harness;
    const IrFunction *model; /* whose use of its arguments decides how they are passed */
    IrModule *module;
    Usages usages;
    VEC(Binding) bindings;
    IrBuilder b;
    IrValue *lane, *stride, *mask, *results;
    Homes *homes; /* by argument */
} Wrapper;

/* harness.c */
IrValue *add_binding(Wrapper *w, Binding binding, const IrType *type, const char *name);
const Usage *argument_usage(Wrapper *w, uint32_t index);
bool points_to_memory(Wrapper *w, uint32_t index);
IrValue *lane_slot(Wrapper *w, const IrType *type, IrValue *buffer);
IrValue *spread_pointer(Wrapper *w, IrValue *pointer);

/* homes.c */
void add_block_binding(Wrapper *w, uint32_t index); /* of a pointer to private memory */
void add_home_bindings(Wrapper *w);
void copy_blocks_in(Wrapper *w);
void copy_blocks_out(Wrapper *w);
/* The argument, given what it would be in global memory; that is NULL for a private pointer. */
IrValue *placed_pointer(Wrapper *w, uint32_t index, IrValue *global);

#endif
