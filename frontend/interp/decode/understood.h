/* Which attributes, metadata and operand bundles the interpreter understands. */
#ifndef FRONTEND_INTERP_DECODE_UNDERSTOOD_H
#define FRONTEND_INTERP_DECODE_UNDERSTOOD_H

#include "frontend/interp/interp.h"

typedef enum {
    PROMISE_PARAMETER,
    PROMISE_RESULT, /* where it differs from a parameter's */
    PROMISE_FUNCTION,
    PROMISE_VARIABLE,
    PROMISE_METADATA,
    PROMISE_MODULE_FLAG,
    PROMISE_INSTRUCTION_FLAG,
    PROMISE_BUNDLE,
    PROMISE_PLACE_COUNT
} PromisePlace;

typedef enum {
    PROMISE_HONOURED,
    PROMISE_HINT, /* it cannot change a result */
    PROMISE_NOT_UNDERSTOOD,
    PROMISE_TREATMENT_COUNT
} PromiseTreatment;

/* Each is followed by a space. In a name, `*` stands for any ending and `+` for a space. */
const char *promise_names(PromisePlace place, PromiseTreatment treatment);
/* For interp_not_understood, once the program is decoded. */
const char *find_not_understood(InterpProgram *program);

#endif
