/* A launch from its words to its report: the body of `run` and `interp`, and of each case of
 * `test`. */
#ifndef CLI_LAUNCH_INVOCATION_H
#define CLI_LAUNCH_INVOCATION_H

#include "cli/launch/report.h"
#include "core/map.h"

/* The output files of the cases of one command. Ready when zeroed. */
typedef struct {
    Arena arena;
    NameMap cases; /* by the path of an output */
    const char *current_case;
} WrittenFiles;

typedef struct {
    Arena arena;
    Words *words;
    LaunchRequest request;
    ResultOptions results;
    Operands operands;
    Setup setup;
    Report report;
    WrittenFiles *written; /* NULL for a single launch */
} Invocation;

/* As options_parse. Free the invocation either way; `words` must outlive it. */
bool invocation_parse(Invocation *invocation, const Command *command, Words *words,
                      ExitStatus *status, Diag *diag);
/* Loads, runs, writes the dumps and fills in the report. False after an error. */
bool invocation_run(Invocation *invocation, const Command *command, bool show_changes, Diag *diag);
void invocation_free(Invocation *invocation);

/* All of that, with the report printed. */
ExitStatus invoke(const Command *command, bool interpret, Words *words, Diag *diag);

#endif
