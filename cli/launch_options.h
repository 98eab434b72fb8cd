/* --mcpu, --kernel, --lanes, --buf and the other options that describe a launch. */
#ifndef CLI_LAUNCH_OPTIONS_H
#define CLI_LAUNCH_OPTIONS_H

#include "cli/options.h"
#include "core/request.h"

/* Sets `request` to the defaults; parsing then fills it in. */
OptionGroup launch_options(LaunchRequest *request);

#endif
