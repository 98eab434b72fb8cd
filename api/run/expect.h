/* Holds a run's results against --expect. */
#ifndef API_RUN_EXPECT_H
#define API_RUN_EXPECT_H

#include "api/run/blame.h"
#include "api/run/inexact_sums.h"
#include "api/run/result_options.h"

typedef struct {
    const Expectation *expectation;
    Probe probe;
    ScalarType type;
    Tolerance tolerance;

    Comparison comparison;
    uint64_t expected[DIFFERENCES_KEPT], actual[DIFFERENCES_KEPT];
    Blame blame; /* for the first difference */
    InexactSums inexact;
} Judged;

typedef VEC(Judged) Expected;

/* Before the run: finds what each key names, and refuses data that could not be compared with it.
 */
bool expected_prepare(Expected *expected, const Setup *setup, const ResultOptions *options,
                      Arena *arena, Diag *diag);
/* After it. A mismatch makes the launch run again, which resets the setup. */
bool expected_judge(Expected *expected, Setup *setup, const Registers *registers, Arena *arena,
                    Diag *diag);
bool expected_all_match(const Expected *expected);

void judged_render(const Judged *judged, bool colour, Text *out);
json_t *judged_json(const Judged *judged);

#endif
