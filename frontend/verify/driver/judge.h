/* Reaches the verdict on one function. */
#ifndef FRONTEND_VERIFY_DRIVER_JUDGE_H
#define FRONTEND_VERIFY_DRIVER_JUDGE_H

#include "frontend/verify/mismatch/failure.h"
#include "frontend/verify/mismatch/recollection.h"

/* What to do beyond the verdict. */
typedef struct {
    bool hasty;      /* give up early, and leave a mismatch's input as it was found */
    unsigned effort; /* a multiple of the usual work; at least 1 */
    const Recollection *first_input;                         /* may be NULL */
    void (*examine)(void *examiner, const Failure *failure); /* may be NULL */
    void *examiner;
} JudgeOptions;

/* The judgement has its names already; what is added lives in `arena`. */
void judge_job(const Job *job, const VerifyOptions *options, JudgeOptions judge_options,
               Arena *arena, Judgement *judgement);

#endif
