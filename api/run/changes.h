/* What a run changed, in a form that a person takes in at a glance. */
#ifndef API_RUN_CHANGES_H
#define API_RUN_CHANGES_H

#include "api/run/execute.h"

typedef struct {
    const Setup *setup;
    Arena arena;
    VEC(struct Watched) regions; /* by index */
    StoreListener listener;
    bool listening;
} Changes;

/* FunctionCall before the run. Returns the listener that the run needs, or NULL. */
const StoreListener *changes_begin(Changes *changes, const Setup *setup);
void changes_render(const Changes *changes, const SimResult *result, bool colour, Text *out);
void changes_free(Changes *changes);

#endif
