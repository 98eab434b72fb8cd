/* The options of every command that takes OpenCL C or HIP. */
#ifndef API_OPTIONS_SOURCE_H
#define API_OPTIONS_SOURCE_H

#include "api/options/options.h"
#include "core/request.h"

/* The options that another group of the same command has already. */
enum { OWN_INCLUDE = 1 << 0, OWN_VERBOSE = 1 << 1, OWN_LEVEL = 1 << 2 };

/* Fills in `request->source`, in the request's arena, which also holds the group's table. */
OptionGroup source_options(LaunchRequest *request, unsigned own);
/* What -I does for source code. */
void source_add_folder(LaunchRequest *request, const char *folder);

#endif
