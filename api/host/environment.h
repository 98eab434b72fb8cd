/* The variables by which `gcnsim exec` gives the drivers their settings. */
#ifndef API_HOST_ENVIRONMENT_H
#define API_HOST_ENVIRONMENT_H

#define ENVIRONMENT_MCPU "GCNSIM_MCPU"
#define ENVIRONMENT_WAVE "GCNSIM_WAVE"
#define ENVIRONMENT_CHECK "GCNSIM_CHECK"   /* a list of kinds */
#define ENVIRONMENT_DEVICE "GCNSIM_DEVICE" /* a board's name, or an absolute path */
#define ENVIRONMENT_CLANG "GCNSIM_CLANG"
#define ENVIRONMENT_MAX_STEPS "GCNSIM_MAX_STEPS"
#define ENVIRONMENT_THREADS "GCNSIM_THREADS"
#define ENVIRONMENT_LISTENER "GCNSIM_LISTENER" /* the socket's abstract name */
/* These are on unless they are unset or empty. */
#define ENVIRONMENT_TIMING "GCNSIM_TIMING"
#define ENVIRONMENT_VERBOSE "GCNSIM_VERBOSE"
#define ENVIRONMENT_COLOUR "GCNSIM_COLOUR"
#define ENVIRONMENT_REPORT "GCNSIM_REPORT"
#define ENVIRONMENT_PROFILE "GCNSIM_PROFILE"
#define ENVIRONMENT_CAPTURE "GCNSIM_CAPTURE"

#endif
