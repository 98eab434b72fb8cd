/* Runs one function on several threads. */
#ifndef CORE_PARALLEL_H
#define CORE_PARALLEL_H

#include "core/base.h"

typedef void ParallelWork(void *context, unsigned worker);

/* The threads to use for `jobs` jobs: `requested`, or all usable cores if that is 0; at least 1. */
unsigned parallel_width(unsigned requested, uint64_t jobs);
/* Calls `work` for workers 0 to `width` - 1 and waits; the caller is worker 0. Workers must take
 * their jobs from a shared queue, since one that has not begun when the caller is done is left out.
 */
void parallel_run(unsigned width, ParallelWork *work, void *context);

/* Threads that are started when first needed, and then wait for more work. One run at a time. */
typedef struct ThreadPool ThreadPool;

ThreadPool *pool_create(void);
void pool_free(ThreadPool *pool);
/* As parallel_run, which is what it does if `pool` is NULL. */
void pool_run(ThreadPool *pool, unsigned width, ParallelWork *work, void *context);

double clock_seconds(void); /* monotonic */

#endif
