/* The debugger's prompt, on GNU readline. */
#ifndef CLI_PROMPT_H
#define CLI_PROMPT_H

#include "api/debug/session.h"

/* Reads commands until `quit` or the end of the input. False if any of them failed. */
bool prompt_run(Debugger *debugger, volatile sig_atomic_t *interrupted);

#endif
