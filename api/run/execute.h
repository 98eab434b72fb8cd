/* One run of a setup, on whichever engine it was opened for. */
#ifndef API_RUN_EXECUTE_H
#define API_RUN_EXECUTE_H

#include "api/run/approximations.h"
#include "api/run/result_options.h"
#include "api/run/setup.h"

/* Told of each store to the launch's memory. A run with one is on one thread. */
typedef struct {
    void *self;
    void (*stored)(void *self, uint64_t address, uint64_t size);
} StoreListener;

typedef struct {
    SimResult result;  /* the interpreter fills in the same, but for the registers */
    Findings findings; /* of the checkers */
    Approximations approximations;
    bool timed;
    TimingReport timing;
} Execution;

/* False, after an error, if the run could not be made. `listener` may be NULL. Free it either way.
 */
bool execute(Setup *setup, const ResultOptions *options, const StoreListener *listener,
             Execution *execution, Diag *diag);
void execution_free(Execution *execution);

/* The interpreter's half of `execute`. */
bool execute_interpreted(Setup *setup, FILE *trace, const StoreListener *listener,
                         SimResult *result, Diag *diag);

#endif
