/* --dump, --expect, --check, --json and the other options that say what to make of a run. */
#ifndef API_RUN_RESULT_OPTIONS_H
#define API_RUN_RESULT_OPTIONS_H

#include "api/options/options.h"
#include "api/timing/timing.h"
#include "core/compare.h"
#include "core/data.h"

#include <stdio.h>

typedef struct {
    const char *key;
    Loc loc;
    const char *path; /* NULL to print it */
} DumpRequest;

typedef struct {
    const char *key;
    Loc loc;
    Data data;
    const char
        *values; /* in place of that, for a function's result, whose type tells how to read them */
} Expectation;

typedef struct {
    const char *key;
    Loc loc;
    Tolerance tolerance;
} ToleranceRequest;

typedef struct {
    Arena arena;
    VEC(DumpRequest) dumps;
    VEC(Expectation) expectations;
    VEC(ToleranceRequest) tolerances;
    unsigned checks;        /* a set of CheckKind */
    const char *trace_path; /* NULL without --trace; "-" for the terminal */
    FILE *trace_stream;     /* if not NULL, it stands in for standard output as "-" */
    bool json, interpret, lists_approximations;
    TimingRequest timing; /* which has a group of options of its own */
} ResultOptions;

/* Sets `options` to the defaults; parsing then fills it in. Free its arena afterwards. */
OptionGroup result_options(ResultOptions *options);
/* Refuses what the interpreter cannot do, if that is what will run. */
bool result_options_suit(const ResultOptions *options, Diag *diag);

#endif
