/* Finds what last wrote a wrong value, by running the launch again and watching. */
#ifndef API_RUN_BLAME_H
#define API_RUN_BLAME_H

#include "api/run/probe.h"
#include "sim/last_writer.h"

typedef struct {
    Probe probe;
    uint64_t offset, size; /* of the bytes in question */

    LastWriter writer;
    Place place; /* of its instruction */
} Blame;

/* Resets the setup, so read its memory first. */
bool blame_find(Setup *setup, Blame *blames, size_t count, Arena *arena, Diag *diag);

#endif
