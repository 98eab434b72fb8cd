/* How the parameters that the user sees are passed to a function of IR. */
#ifndef API_CALL_PASSING_H
#define API_CALL_PASSING_H

#include "api/call/call.h"
#include "api/call/ir_types.h"

typedef struct {
    uint32_t first, pieces; /* among the function's arguments */
    const IrType *type;     /* of the caller's parameter; for several pieces, a struct of them */
    bool in_memory;         /* the function gets a pointer to a copy of the value */
} Passing;

/* Gives `call` its name, its parameters and its result, and returns a Passing for each parameter.
 * NULL after an error. */
const Passing *passing_describe(FunctionCall *call, IrFunction *function,
                                const Declaration *declaration, Diag *diag);
/* One, unless more would make a difference. IR with atomics has always been run by a whole wave. */
uint32_t usual_caller_count(const IrFunction *function, bool is_from_source);

#endif
