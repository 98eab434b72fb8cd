/*
 * How `gcnsim exec` and the drivers in its program talk. Settings go down in the environment. Each
 * message comes up as a JSON object on a connection of its own to a Unix socket, and the driver
 * waits for the answer, so that reports keep their place among the program's output.
 *
 *   {"say": TEXT}             is printed.
 *   {"status": 3}             counts as a fault.
 *   {"first": KERNEL}         is answered with {"wanted": true} if its launch should be saved.
 *   {"launch": RUN, ...}      has the fields of `run --json`; "findings", each with a "key" and a
 *                             "text"; and perhaps "wanted", and a profile as "page". The
 *                             answer has a stem as "save" and "shown" if it is to become a case.
 */
#ifndef API_HOST_PROTOCOL_H
#define API_HOST_PROTOCOL_H

#include "core/json.h"
#include "core/text.h"

#define ENVIRONMENT_MCPU "GCNSIM_MCPU"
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

/* A socket that listens under a new name, which is added to `name`; -1 with errno set. */
int protocol_listen(Text *name);
/* A connection from a process of this user's; -1 if there is none. */
int protocol_accept(int listener);
/* Sends one object and ends the sending side. */
bool protocol_send(int connection, const json_t *message);
json_t *protocol_receive(int connection); /* NULL if none came whole */
/* Sends a message, and returns the answer; NULL if nobody listens. */
json_t *protocol_ask(const char *name, const json_t *message);

#endif
