/* A file loaded and a launch bound to it: what `run`, `interp`, `test` and `debug` start from. */
#ifndef API_RUN_SETUP_H
#define API_RUN_SETUP_H

#include "api/call/call.h"
#include "api/module.h"

typedef struct {
    const LaunchRequest *request;
    Device *device; /* its own, which holds the one module, and the buffers */
    Module *module;
    const EntryPoint *entry;
    const FunctionCall *call; /* NULL unless a plain function is called */
    Launch launch;
} Setup;

/* Close it whether or not this succeeds. */
bool setup_open(Setup *setup, const char *path, const LaunchRequest *request, bool interpret,
                Diag *diag);
/* The same, with `bytes` in place of the file's contents unless that is NULL. */
bool setup_open_bytes(Setup *setup, const char *path, const Text *bytes,
                      const LaunchRequest *request, bool interpret, Diag *diag);
/* Makes the memory and the launch afresh, at the same addresses, for another run. */
bool setup_reset(Setup *setup, Diag *diag);
/* Makes the launch and its buffers once more, in other memory. */
bool setup_bind(const Setup *setup, Memory *memory, Launch *launch, Diag *diag);
/* Appends, say, "on gfx900" or "on gfx1100 (wave32)". `interpreted` stands for no chip. */
void setup_describe_engine(const Setup *setup, const char *interpreted, Text *out);
void setup_close(Setup *setup);

#endif
