/* The account of one run, for a person or as JSON. */
#ifndef CLI_LAUNCH_REPORT_H
#define CLI_LAUNCH_REPORT_H

#include "cli/launch/changes.h"
#include "cli/launch/expect.h"

typedef struct {
    const char *key;
    char *text;
} PrintedDump;

typedef struct {
    const Setup *setup;
    Execution execution;
    Expected expected;
    Text defaults; /* the arguments that were not given */
    Text changes;  /* empty if the user said what to show */
    VEC(PrintedDump) dumps;
} Report;

void report_note_defaults(Report *report);
ExitStatus report_status(const Report *report);
void report_print(const Report *report);
/* Only the fault, the findings and the mismatches, all on standard output. */
void report_print_failures(const Report *report);
json_t *report_json(const Report *report);
void report_free(Report *report);

#endif
