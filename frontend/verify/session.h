/* The work on one module: parse it, harness its functions, compile them, and judge each. */
#ifndef FRONTEND_VERIFY_SESSION_H
#define FRONTEND_VERIFY_SESSION_H

#include "frontend/verify/judge.h"

/* verify_module, with an errand for each mismatch. */
bool session_run(const Source *source, const VerifyOptions *options, Errand errand,
                 Judgements *judgements, Diag *diag);

#endif
