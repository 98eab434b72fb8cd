/* Our passes over IR, with the options of `gcnsim opt`. */
#ifndef API_TOOLS_OPTIMIZE_H
#define API_TOOLS_OPTIMIZE_H

#include "api/options/options.h"
#include "core/console.h"

typedef struct {
    Arena *arena;
    VEC(const char *) passes;
    const char *output; /* "-" without -o */
    const char *mcpu;
    unsigned wave_lanes;
    uint64_t level;
    bool list;
} OptimizeJob;

/* Sets the defaults, and gives the options that change them. */
OptionGroup optimize_options(OptimizeJob *job, Arena *arena);
void optimize_list_passes(const Console *console);
/* Appends the module as the passes leave it. */
bool optimize_source(const OptimizeJob *job, const Source *source, Text *out, Diag *diag);

#endif
