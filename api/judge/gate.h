/* Turns a run's verdicts into its totals and its exit status, as the options for CI say. */
#ifndef API_JUDGE_GATE_H
#define API_JUDGE_GATE_H

#include "api/gcnsim.h"
#include "api/judge/baseline.h"
#include "api/judge/junit.h"
#include "core/console.h"

typedef struct {
    const char *suite; /* its name in the JUnit report */
    const Console *console;
    bool json;
    unsigned fail_on; /* a bit for each Verdict; 0 for the default */
    bool strict;
    Baseline baseline;
    const char *baseline_path;
    Junit junit;
    uint64_t counts[VERDICT_COUNT], known[VERDICT_COUNT]; /* the first includes the second */
} Gate;

/* --fail-on, --baseline, --strict, --junit and --json. Sets `gate` to the defaults. */
OptionGroup gate_options(Gate *gate, const char *suite, const Console *console);
bool gate_check(const Gate *gate, Diag *diag);

/* The baseline's row that excuses this one, or NULL. Any thread may call it. */
const json_t *gate_excuse(const Gate *gate, const json_t *row);
/* Counts a row, and gives it the field "known" or "was". `details` is for a person. */
void gate_add(Gate *gate, json_t *row, const char *details);
uint64_t gate_total(const Gate *gate);
/* Mentions the baseline's functions that have left their files. Call it if all were judged. */
void gate_mention_removed(const Gate *gate);
/* Shows the totals, unless the output is JSON, writes the JUnit file, and returns the status. */
gcnsim_status gate_finish(Gate *gate, Diag *diag);
void gate_free(Gate *gate);

#endif
