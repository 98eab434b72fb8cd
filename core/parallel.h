/* Runs one function on several threads. */
#ifndef CORE_PARALLEL_H
#define CORE_PARALLEL_H

#include "core/base.h"

/* The threads to use for `jobs` jobs: `requested`, or all usable cores if that is 0; at least 1. */
unsigned parallel_width(unsigned requested, uint64_t jobs);
/* Calls `work` for workers 0 to `width` - 1 and waits; the caller is worker 0. Workers must take
 * their jobs from a shared queue, since one whose thread cannot be started is left out. */
void parallel_run(unsigned width, void (*work)(void *context, unsigned worker), void *context);
double clock_seconds(void); /* monotonic */

#endif
