/* Compiles a saved finding's IR again, for `gcnsim test --against`. */
#ifndef API_JUDGE_RECOMPILE_H
#define API_JUDGE_RECOMPILE_H

#include "api/run/invocation.h"
#include "core/tree.h"
#include "frontend/verify/compiler/subject.h"

/* As invocation_run, but with what `compiler` now makes of the IR that lies beside the case. */
bool invocation_run_recompiled(Invocation *invocation, const Subject *compiler,
                               const char *case_path, const char *program, Diag *diag);

/* Appends the IR of the crashes that are saved under a folder, which have no case. */
bool find_saved_crashes(const char *folder, Arena *arena, Paths *paths, Diag *diag);
/* False, after an error, if the compiler still fails on it. */
bool compiles_again(const Subject *compiler, const char *ir_path, const LaunchRequest *request,
                    Diag *diag);

#endif
