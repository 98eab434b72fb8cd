/* Checks, before a run, that each of its output files can be written and loses nothing. */
#ifndef CLI_LAUNCH_OUTPUTS_H
#define CLI_LAUNCH_OUTPUTS_H

#include "cli/launch/invocation.h"

bool outputs_check(Invocation *invocation, const char *program, Diag *diag);

#endif
