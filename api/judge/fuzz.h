/* Judges a compiler on random kernels, with the options of `gcnsim fuzz`. */
#ifndef API_JUDGE_FUZZ_H
#define API_JUDGE_FUZZ_H

#include "api/judge/judging.h"

typedef struct {
    Judging judging;
    LaunchRequest request;
    uint64_t first, count, seconds;
    unsigned without;
    bool print;
} FuzzJob;

enum { FUZZ_GROUPS = JUDGING_GROUPS + 2 };

/* Sets the defaults, and gives the options that change them. */
void fuzz_options(FuzzJob *job, const Console *console, OptionGroup groups[FUZZ_GROUPS]);
/* Any operand is an error. */
gcnsim_status fuzz_run(FuzzJob *job, Operands operands, Diag *diag);
void fuzz_job_free(FuzzJob *job);

#endif
