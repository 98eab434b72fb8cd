/* Gathers what the drivers of a program's processes send to `gcnsim exec`. */
#ifndef API_EXEC_COLLECTOR_H
#define API_EXEC_COLLECTOR_H

#include "api/exec/options.h"
#include "api/gcnsim.h"
#include "core/console.h"

typedef struct Collector Collector;

/* Begins to listen. NULL after an error. */
Collector *collector_open(const ExecOptions *options, const Console *console, Diag *diag);
const char *collector_name(const Collector *collector); /* for the drivers */
/* Answers messages until the file `wake` can be read. */
void collector_serve_until(Collector *collector, int wake);
/* Writes the closing table and the files. GCNSIM_OK if no kernel did wrong. */
gcnsim_status collector_conclude(Collector *collector, Diag *diag);
void collector_free(Collector *collector);

#endif
