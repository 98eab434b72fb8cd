/* What the subcommands share. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/words.h"

#include <stdio.h>

typedef enum {
    EXIT_OK = 0,
    EXIT_MISMATCH = 1, /* or a checker's finding */
    EXIT_BAD_INPUT = 2,
    EXIT_FAULT = 3,
} ExitStatus;

typedef struct {
    const char *name;
    const char *operands; /* "FILE.ll..." */
    const char *summary;  /* one line */
    const char *examples; /* whole lines */
    /* `words` follow the command's name. What is left in `diag` is printed afterwards. */
    ExitStatus (*run)(Words *words, Diag *diag);
} Command;

extern const Command run_command, interp_command, debug_command, test_command, diff_command,
    fuzz_command, compile_command, opt_command, as_command, dis_command;

#endif
