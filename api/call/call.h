/*
 * A call of a plain function, made to look like a launch. In IR and source code a kernel is added
 * that makes the call (caller.h); machine code gets its arguments in registers (registers.h).
 */
#ifndef API_CALL_CALL_H
#define API_CALL_CALL_H

#include "core/fields.h"
#include "core/request.h"

#define RESULT_KEY "return"
#define EACH_LANE "lane" /* as the value of an --arg */

typedef struct {
    Param param;       /* as it is bound; a value that varies is a buffer */
    Fields fields;     /* of a value */
    bool is_uniform;   /* `inreg` */
    bool varies;       /* each work-item has its own value */
    uint64_t capacity; /* in bytes, if it points to private memory; else 0 */
} CallParam;

typedef struct FunctionCall {
    Arena *arena;
    const char *name;
    VEC(CallParam) params;
    Fields result;          /* empty for `void` */
    bool result_is_a_guess; /* nothing says what machine code returns */
    bool in_registers;
    unsigned wave_lanes;   /* if it is */
    LaunchRequest request; /* the user's, with the lanes and the buffers that the call needs */
    Launch shape;          /* only its grid and its workgroup */
} FunctionCall;

/* With the name, the parameters and the result filled in, works out the rest from what the user
 * asks. `usual_items` is how many work-items call it if nothing else says. */
bool call_settle(FunctionCall *call, const LaunchRequest *request, uint32_t usual_items,
                 Diag *diag);
/* Whether the value of an --arg is DATA, as opposed to TYPE:V. */
bool argument_is_data(const char *text);
uint64_t call_items(const FunctionCall *call);
/* The signature that the request is bound to. `kernel` is the caller's, or NULL if there is none.
 */
Signature call_signature(const FunctionCall *call, const Signature *kernel);

#endif
