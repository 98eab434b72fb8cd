/* A file loaded and a launch bound to it: what `run`, `interp`, `test` and `debug` start from. */
#ifndef API_RUN_SETUP_H
#define API_RUN_SETUP_H

#include "core/request.h"
#include "frontend/interp/interp.h"
#include "isa/object/program.h"
#include "sim/sim.h"

typedef struct {
    const LaunchRequest *request;
    Target target;
    const Signature *signature;
    Source *source; /* of IR; NULL for other input */
    IrModule *module;

    /* For the simulator; NULL when interpreting. */
    Program *program;
    const Kernel *kernel;
    Simulator *simulator;

    /* For the interpreter; NULL otherwise. */
    const IrFunction *function;
    InterpProgram *interpreted;

    /* The buffers, and the program's own memory. */
    Memory memory;
    Launch launch;
} Setup;

/* Close it whether or not this succeeds. */
bool setup_open(Setup *setup, const char *path, const LaunchRequest *request, bool interpret,
                Diag *diag);
/* Makes the memory and the launch afresh, at the same addresses, for another run. */
bool setup_reset(Setup *setup, Diag *diag);
/* Makes the launch and its buffers once more, in other memory. */
bool setup_bind(const Setup *setup, Memory *memory, Launch *launch, Diag *diag);
void setup_close(Setup *setup);

#endif
