/* Makes any function runnable as a kernel, whose inputs and results are all in its arguments. */
#ifndef FRONTEND_VERIFY_HARNESS_HARNESS_H
#define FRONTEND_VERIFY_HARNESS_HARNESS_H

#include "frontend/verify/harness/summary.h"
#include "isa/target.h"

/* What a parameter of the kernel is for. */
typedef enum {
    BINDING_DIRECT,      /* a kernel's own, or passed on as it is */
    BINDING_LANE_VALUES, /* a buffer with one argument for each lane */
    BINDING_SPREAD,      /* a pointer, to which each lane adds its number times the stride */
    BINDING_RESULTS,     /* a buffer with one result for each lane */
    BINDING_STRIDE,
    BINDING_MASK,     /* the lanes that make the call */
    BINDING_POINTEES, /* a buffer for the addresses among the inputs to point into */
    BINDING_PLACE,    /* where a private or flat pointer points, in the fields below */
} BindingKind;

/* From bit 0: an offset in a private block; how many BINDING_PLACEs before this one that block's
 * own stands; and for a flat pointer, its IrSpace. */
enum { PLACE_LENDER_SHIFT = 16, PLACE_SPACE_SHIFT = 24, PLACE_FIELD_BITS = 8 };
enum { MOST_PLACED_POINTERS = 4 };

#define NO_ARGUMENT UINT32_MAX

typedef struct {
    BindingKind kind;
    const IrType *type; /* of one lane's value or result */
    uint32_t argument;  /* of the function, that it serves; or NO_ARGUMENT */
} Binding;

typedef struct {
    bool may_edit; /* false for code that is already compiled: no parameter is added to a kernel */
    bool against_ir; /* else narrow arguments get junk, as they go in registers */
    const Target *target;
    const StandIns *stand_ins;
} HarnessOptions;

typedef struct {
    IrFunction *function;
    IrFunction *kernel;      /* the function itself, or else a new one that calls it */
    IrFunction *callee;      /* the function itself, or the copy of it that the kernel calls */
    Binding *bindings;       /* the first ones stand for the function's parameters */
    uint32_t argument_count; /* that the function had */
    HarnessOptions options;
    FunctionSummary summary;
    const char *obstacle; /* why it cannot be run; NULL if it can */
} Harness;

/* The harness lives in the module's arena. */
Harness harness_function(IrFunction *function, HarnessOptions options);
/* Harnesses another version of a function so that it takes the same inputs. */
Harness harness_like(IrFunction *function, const Harness *model);
/* What a compiler is given: a shader is not called, but starts with its arguments in registers. */
const IrFunction *harness_entry(const Harness *harness);

#endif
