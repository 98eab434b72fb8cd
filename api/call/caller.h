/* The kernel that calls a plain function of IR, and stores each work-item's result. */
#ifndef API_CALL_CALLER_H
#define API_CALL_CALLER_H

#include "api/call/call.h"
#include "api/clang/declarations.h"

typedef struct IrFunction IrFunction;

/* Fills in `call`, whose arena is set, and adds the kernel to the function's module. `declaration`
 * is NULL unless the IR comes from source code. NULL after an error. */
IrFunction *caller_add(FunctionCall *call, IrFunction *function, const Declaration *declaration,
                       const LaunchRequest *request, Diag *diag);
/* The same for the text of a module, to which the kernel is appended. Returns its symbol. */
const char *caller_append(FunctionCall *call, Text *ir, const char *file,
                          const Declaration *declaration, const LaunchRequest *request, Diag *diag);

#endif
