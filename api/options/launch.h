/* --mcpu, --kernel, --lanes, --buf and the other options that describe a launch. */
#ifndef API_OPTIONS_LAUNCH_H
#define API_OPTIONS_LAUNCH_H

#include "api/options/options.h"
#include "core/request.h"

/* Sets `request` to the defaults; parsing then fills it in. */
OptionGroup launch_options(LaunchRequest *request);

#endif
