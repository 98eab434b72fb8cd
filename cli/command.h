/* What the subcommands share. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "api/gcnsim.h"
#include "api/options/options.h"
#include "core/console.h"

#include <stdio.h>

typedef struct {
    const char *name;
    const char *operands; /* "FILE.ll..." */
    const char *summary;  /* one line */
    const char *examples; /* whole lines */
    /* `words` follow the command's name. What is left in `diag` is printed afterwards. */
    gcnsim_status (*run)(Words *words, const Console *console, Diag *diag);
} Command;

extern const Command run_command, interp_command, debug_command, test_command, diff_command,
    fuzz_command, merge_command, compile_command, opt_command, as_command, dis_command,
    exec_command;

/* `exec` has this in place of `run`. The words after its `--` are another program's, as they were
 * typed, and the result is any exit status. */
int exec_run(Words *words, char *const *after_dashes, const Console *console, Diag *diag);

/* True if the command should go on. Otherwise `*status` is its exit status: --help was answered,
 * or there was an error. */
bool command_parse(const Command *command, const OptionGroup *groups, size_t group_count,
                   Words *words, Operands *operands, gcnsim_status *status, Diag *diag);
/* The path of the one file that the command takes; NULL after an error. */
const char *command_one_file(const Command *command, Words *words, Operands operands, Diag *diag);
/* The same for a command that writes `output`, which is checked too unless it is NULL. */
const char *command_input_for(const Command *command, Words *words, Operands operands,
                              const char *output, Diag *diag);

#endif
