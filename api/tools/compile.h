/* Our compiler, with the options of `gcnsim compile`. */
#ifndef API_TOOLS_COMPILE_H
#define API_TOOLS_COMPILE_H

#include "api/options/options.h"
#include "core/console.h"
#include "frontend/lower/lower.h"

typedef struct {
    Arena *arena;
    const char *output; /* "-" without -o */
    const char *mcpu;
    unsigned wave_lanes;
    bool assembly;
    LowerOptions lower;
} CompileJob;

/* Sets the defaults, and gives the options that change them. */
OptionGroup compile_options(CompileJob *job, Arena *arena);
/* Fills the empty `out` with assembly or, if the output's name asks for one, a code object. What
 * --print-after shows is a message. */
bool compile_source(const CompileJob *job, const Source *source, Text *out, const Console *console,
                    Diag *diag);

#endif
