/* Judges the functions of some files of IR, with the options of `gcnsim diff`. */
#ifndef API_JUDGE_DIFF_H
#define API_JUDGE_DIFF_H

#include "api/judge/judging.h"

typedef struct {
    Judging judging;
    LaunchRequest request;
} DiffJob;

enum { DIFF_GROUPS = JUDGING_GROUPS + 3 };

/* Sets the defaults, and gives the options that change them. */
void diff_options(DiffJob *job, const Console *console, OptionGroup groups[DIFF_GROUPS]);
gcnsim_status diff_run(DiffJob *job, Operands files, Diag *diag);
void diff_job_free(DiffJob *job);

#endif
