/* Puts back what earlier work on the device had left for a launch. */
#ifndef API_RUN_STATE_H
#define API_RUN_STATE_H

#include "api/module.h"
#include "core/request.h"

/* Whether state_restore maps the program, as it must to fill its segments. */
bool state_maps_program(const LaunchRequest *request);
/* After the buffers have been bound. */
bool state_restore(const LaunchRequest *request, const EntryPoint *entry, Memory *memory,
                   Launch *launch, Diag *diag);

#endif
