/* A launch from its words to its report: the body of `run` and `interp`, and of each case of
 * `test`. */
#ifndef API_RUN_INVOCATION_H
#define API_RUN_INVOCATION_H

#include "api/run/report.h"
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
    Setup setup;
    Report report;
    const Text *program_bytes; /* if not NULL, they stand in for the contents of the file */
    WrittenFiles *written;     /* NULL for a single launch */
} Invocation;

enum { INVOCATION_GROUPS = 6 };

/* Sets the defaults, and gives the options that change them. `words` must outlive it. */
void invocation_options(Invocation *invocation, Words *words,
                        OptionGroup groups[INVOCATION_GROUPS]);
/* Loads, runs, writes the dumps and fills in the report. False after an error. */
bool invocation_run(Invocation *invocation, const char *path, Diag *diag);
/* The same, and shows the report or its JSON. If no option says what to show, that is what changed.
 */
gcnsim_status invocation_run_and_show(Invocation *invocation, const char *path,
                                      const Console *console, Diag *diag);
void invocation_free(Invocation *invocation);

#endif
