/* Our compiler, with the options of `gcnsim compile`. */
#ifndef API_TOOLS_COMPILE_H
#define API_TOOLS_COMPILE_H

#include "api/options/options.h"
#include "core/console.h"
#include "core/request.h"
#include "frontend/lower/lower.h"

typedef struct {
    LaunchRequest request; /* for the chip, and for source code */
    const char *output;    /* "-" without -o */
    bool assembly;
    LowerOptions lower;
} CompileJob;

enum { COMPILE_GROUPS = 2 };

/* Sets the defaults, and gives the options that change them. Free the request afterwards. */
void compile_options(CompileJob *job, OptionGroup groups[COMPILE_GROUPS]);
/* Fills the empty `out` with assembly or, if the output's name asks for one, a code object. What
 * --print-after shows is a message; without that, `console` may be NULL. */
bool compile_source(const CompileJob *job, const Source *source, Text *out, const Console *console,
                    Diag *diag);
/* Appends the code object of source code, which clang compiles, or of bitcode, which we do.
 * `target` may be NULL. */
bool compile_as_run_would(const char *name, const void *bytes, size_t size, const Target *target,
                          const LaunchRequest *request, Text *object, Diag *diag);

#endif
