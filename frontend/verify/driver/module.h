/* The work on one module: parse it, harness its functions, compile them, and judge each. */
#ifndef FRONTEND_VERIFY_DRIVER_MODULE_H
#define FRONTEND_VERIFY_DRIVER_MODULE_H

#include "frontend/verify/driver/judge.h"

/* verify_module, with the options for each mismatch. */
bool judge_module(const Source *source, const VerifyOptions *options, JudgeOptions judge_options,
                  Judgements *judgements, Diag *diag);

#endif
