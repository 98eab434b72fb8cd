/* Tries a failure on each release of its compiler that is installed. */
#ifndef FRONTEND_VERIFY_BLAME_RELEASES_H
#define FRONTEND_VERIFY_BLAME_RELEASES_H

#include "frontend/verify/blame/probe.h"

typedef struct {
    const char *program; /* as a command names it */
    const char *version; /* "22.1.8"; NULL if it does not say */
    Probe result;
    const char *trouble; /* why it did not compile, or NULL */
} Release;

typedef VEC(Release) Releases;

/* The command's own program first and then, if that is llc, opt or clang, the others of its name on
 * PATH, with or without a version, newest first. It all lives in `arena`. */
Releases try_releases(const Prober *prober, Arena *arena);

#endif
