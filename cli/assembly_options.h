/* The options of every command that reads assembly. */
#ifndef CLI_ASSEMBLY_OPTIONS_H
#define CLI_ASSEMBLY_OPTIONS_H

#include "cli/options.h"
#include "core/request.h"

/* Fills in `request->assembly`, in the request's arena. */
OptionGroup assembly_options(LaunchRequest *request);

#endif
