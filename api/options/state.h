/* The options with which a captured launch finds the device as its program had left it. */
#ifndef API_OPTIONS_STATE_H
#define API_OPTIONS_STATE_H

#include "api/options/options.h"
#include "core/request.h"

/* After launch_options, which clears the request. */
OptionGroup state_options(LaunchRequest *request);

#endif
