/* Makes any function runnable as a kernel, whose inputs and results are all in its arguments. */
#ifndef FRONTEND_VERIFY_HARNESS_HARNESS_H
#define FRONTEND_VERIFY_HARNESS_HARNESS_H

#include "frontend/verify/harness/survey.h"

/* What a parameter of the kernel is for. */
typedef enum {
    PORT_DIRECT,      /* a kernel's own, or passed on as it is */
    PORT_LANE_VALUES, /* a buffer with one argument for each lane */
    PORT_SPREAD,      /* a pointer, to which each lane adds its number times the stride */
    PORT_RESULTS,     /* a buffer with one result for each lane */
    PORT_STRIDE,
    PORT_MASK,     /* the lanes that make the call */
    PORT_POINTEES, /* a buffer for the addresses among the inputs to point into */
} PortKind;

typedef struct {
    PortKind kind;
    const IrType *type; /* of one lane's value or result */
} Port;

typedef struct {
    IrFunction *function;
    IrFunction *kernel;      /* the function itself, or else a new one that calls it */
    Port *ports;             /* the first ones stand for the function's parameters */
    uint32_t argument_count; /* that the function had */
    Survey survey;
    const char *obstacle; /* why it cannot be run; NULL if it can */
} Harness;

/* Without `may_edit`, which code that is already compiled rules out, no parameter is added to a
 * kernel. The harness lives in the module's arena. */
Harness harness_function(IrFunction *function, bool may_edit);
/* Harnesses another version of a function so that it takes the same inputs. */
Harness harness_like(IrFunction *function, const Harness *model);
/* What a compiler is given: a shader is not called, but starts with its arguments in registers. */
const IrFunction *harness_entry(const Harness *harness);

#endif
