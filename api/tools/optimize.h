/* Our passes over IR, with the options of `gcnsim opt`. */
#ifndef API_TOOLS_OPTIMIZE_H
#define API_TOOLS_OPTIMIZE_H

#include "api/options/options.h"
#include "core/console.h"
#include "core/request.h"

typedef struct {
    LaunchRequest request; /* for the chip, and for source code */
    VEC(const char *) passes;
    const char *output; /* "-" without -o */
    uint64_t level;
    bool list;
} OptimizeJob;

enum { OPTIMIZE_GROUPS = 2 };

/* Sets the defaults, and gives the options that change them. Free the request afterwards. */
void optimize_options(OptimizeJob *job, OptionGroup groups[OPTIMIZE_GROUPS]);
void optimize_list_passes(const Console *console);
/* Appends the module as the passes leave it. */
bool optimize_source(const OptimizeJob *job, const Source *source, Text *out, Diag *diag);

#endif
