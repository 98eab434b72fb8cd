/* The account of one run, for a person or as JSON. */
#ifndef API_RUN_REPORT_H
#define API_RUN_REPORT_H

#include "api/gcnsim.h"
#include "api/run/changes.h"
#include "api/run/expect.h"
#include "api/run/returned.h"
#include "core/console.h"

typedef struct {
    const char *key;
    char *text;
} PrintedDump;

typedef struct {
    const Setup *setup;
    Execution execution;
    Expected expected;
    Returned returned;
    Text defaults; /* the arguments that were not given */
    Text assumed;  /* of a listing: its chip, and how it starts */
    Text changes;  /* empty if the user said what to show */
    VEC(PrintedDump) dumps;
} Report;

void report_note_defaults(Report *report);
gcnsim_status report_status(const Report *report);
void report_show(const Report *report, const Console *console);
/* Only the fault, the findings and the mismatches, all as output. */
void report_show_failures(const Report *report, const Console *console);
/* The fields that every launch has, with no expectations, dumps or defaults. */
json_t *launch_json(const char *kernel, const Target *target, const SimResult *result,
                    const Findings *found);
json_t *report_json(const Report *report);
/* For one case of several. Without a report, it gives the first error of `diag`. */
json_t *report_case_json(const char *path, const Report *report, const Diag *diag);
void report_free(Report *report);

#endif
