/* A session of the debugger: lines of commands in, text out. */
#ifndef API_DEBUG_SESSION_H
#define API_DEBUG_SESSION_H

#include "api/gcnsim.h"
#include "api/run/result_options.h"
#include "api/run/setup.h"
#include "core/console.h"

#include <signal.h>

typedef struct Debugger Debugger;
typedef VEC(const char *) Names;

/* All that these point to must outlive the debugger. */
typedef struct {
    Setup *setup;
    const char *path; /* of the setup's program */
    const ResultOptions *results;
    const Console *console;
    volatile sig_atomic_t *interrupted; /* once it is set, the command in progress soon stops */
    bool patient;                       /* never take a long run for a hang */
} DebugOptions;

/* Stands at the first instruction. NULL after an error. */
Debugger *debugger_open(const DebugOptions *options, Diag *diag);
void debugger_close(Debugger *debugger);

/* Shows the launch, and where it stands. */
void debugger_greet(Debugger *debugger);
/* False after an error. */
bool debugger_execute(Debugger *debugger, const char *line);
/* The same for a line typed at a prompt, where an empty one repeats a step. */
bool debugger_execute_typed(Debugger *debugger, const char *line);
bool debugger_has_quit(const Debugger *debugger);
/* Whether the kernel stands at a fault, or a finding or a mismatch has been shown. */
gcnsim_status debugger_status(const Debugger *debugger);

/* What the word of `line` that begins at `start` can be. They last until the next command.
 * False if it is the name of a file. */
bool debugger_complete(Debugger *debugger, const char *line, size_t start, Names *candidates);

#endif
