/*
 * How the drivers in its program talk to `gcnsim exec`. Each
 * message comes up as a JSON object on a connection of its own to a Unix socket, and the driver
 * waits for the answer, so that reports keep their place among the program's output.
 *
 *   {"say": TEXT}             is printed.
 *   {"status": N}             raises the exit status.
 *   {"first": KERNEL}         is answered with {"wanted": true} if its launch should be saved.
 *   {"launch": RUN, ...}      has the fields of `run --json`; "findings", each with a "key" and a
 *                             "text"; and perhaps "wanted", and a profile as "page". The
 *                             answer has a stem as "save" and "shown" if it is to become a case.
 */
#ifndef API_HOST_PROTOCOL_H
#define API_HOST_PROTOCOL_H

#include "core/json.h"
#include "core/text.h"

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
