/* Tries the input of a failure on other versions of its code. */
#ifndef FRONTEND_VERIFY_BLAME_PROBE_H
#define FRONTEND_VERIFY_BLAME_PROBE_H

#include "frontend/verify/blame/pipeline.h"
#include "frontend/verify/compiler/subject.h"
#include "frontend/verify/mismatch/failure.h"

typedef enum {
    PROBE_UNKNOWN, /* it did not compile or run, or went wrong in another way */
    PROBE_RIGHT,
    PROBE_WRONG, /* with the same kind of mismatch */
    PROBE_SAME,  /* with the same wrong value in the same place; or the same crash */
} Probe;

static inline bool probe_failed(Probe probe)
{
    return probe >= PROBE_WRONG;
}

typedef struct {
    const Failure *failure;
    Subject subject; /* a command */
    Text ir;         /* what it is given */
} Prober;

Prober prober_open(const Failure *failure, const Subject *subject);
void prober_close(Prober *prober);

/* Runs the command with more of LLVM's options, a list that ends with NULL. `output` may be NULL;
 * otherwise free it. */
Probe probe_command(const Prober *prober, const char *const *options, CommandOutput *output);
/* Runs it with -print-after-all or -print-before-all. Returns why the passes are not known, or
 * NULL. That and the pipeline live in `arena`. */
const char *probe_passes(const Prober *prober, const char *banners, Arena *arena,
                         Pipeline *pipeline, CommandOutput *output);
/* A version of the module, in the interpreter or compiled by gcnsim. */
Probe probe_interpreted(const Prober *prober, const char *ir);
Probe probe_own_code(const Prober *prober, const char *ir);

#endif
