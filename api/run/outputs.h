/* Checks, before a run, that each of its output files can be written and loses nothing. */
#ifndef API_RUN_OUTPUTS_H
#define API_RUN_OUTPUTS_H

#include "api/run/invocation.h"

bool outputs_check(Invocation *invocation, const char *program, Diag *diag);

#endif
