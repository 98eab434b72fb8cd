/*
 * Tells a hung launch from a slow one by the work that its waves do, and never by the clock. Work
 * is a sum of fixed weights for the instructions run; a unit is about a nanosecond of a fast host.
 *
 * A workgroup is hung once it has done the limit's worth since one of its waves last ended. One
 * that polls memory may be waiting for any other, so it is hung only when every thread has stalled.
 */
#ifndef CORE_WATCHDOG_H
#define CORE_WATCHDOG_H

#include "core/base.h"

#include <stdatomic.h>

#define DEFAULT_WORK_LIMIT (UINT64_C(1) << 34)

/* Shared by the threads of a launch. Ready when zeroed, but for `limit`. */
typedef struct {
    uint64_t limit;
    atomic_uint started, finished, stalled; /* threads */
} Watchdog;

/* One thread's part; ready when zeroed. */
typedef struct {
    uint64_t work;     /* since one of its waves last ended */
    unsigned finished; /* the watchdog's, when it was last read */
    bool stalled;
} ThreadWork;

/* A launch on one thread needs neither of these. */
void watchdog_start_thread(Watchdog *watchdog);
void watchdog_finish_thread(Watchdog *watchdog, ThreadWork *thread);

static inline void watchdog_note_progress(Watchdog *watchdog, ThreadWork *thread)
{
    if (thread->stalled)
        watchdog->stalled--;
    thread->work = 0;
    thread->stalled = false;
}

/* Adds to the thread's work. True if every thread has now stalled. */
bool watchdog_add_work(Watchdog *watchdog, ThreadWork *thread, uint64_t work);

#endif
