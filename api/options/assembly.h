/* The options of every command that reads assembly. */
#ifndef API_OPTIONS_ASSEMBLY_H
#define API_OPTIONS_ASSEMBLY_H

#include "api/options/options.h"
#include "core/request.h"

/* Fills in `request->assembly`, in the request's arena. */
OptionGroup assembly_options(LaunchRequest *request);

#endif
