/* What a function returned to each work-item. */
#ifndef API_RUN_RETURNED_H
#define API_RUN_RETURNED_H

#include "api/run/setup.h"
#include "core/json.h"

typedef struct {
    const uint8_t *bytes; /* NULL if there is no result */
    bool is_open;         /* the IR allows other results too */
} Returned;

/* Each work-item's result in turn, with zeros for padding. */
const uint8_t *returned_bytes(const FunctionCall *call, const Memory *memory,
                              const Registers *registers, Arena *arena);
/* After a run that has ended well. */
Returned returned_take(const Setup *setup, const SimResult *result, Arena *arena);
void returned_render(const Returned *returned, const Setup *setup, bool colour, Text *out);
void returned_add_json(const Returned *returned, const Setup *setup, json_t *report);

#endif
