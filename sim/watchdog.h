/*
 * Tells a hung kernel from a slow one. It goes by time, since an instruction costs a hundred times
 * more under some observers than under none, and so no number of them suits every run.
 */
#ifndef SIM_WATCHDOG_H
#define SIM_WATCHDOG_H

#include "sim/observer.h"

#include <stdatomic.h>

enum { WATCH_INTERVAL = 1 << 14 }; /* instructions between readings of the clock */

/* One for each thread; ready when zeroed. */
typedef struct {
    /* If not NULL, the group whose waves must end. While it `waits` for others, any wave will do.
     */
    const Group *oldest;
    bool waits;

    uint64_t steps; /* since the last reading, as are the next two */
    bool any_ended, progressed;
    uint64_t launch_progress;
    double last_reading, idle_seconds;
} Watchdog;

static inline void watchdog_note_end(Watchdog *watchdog, const Group *group)
{
    watchdog->any_ended = true;
    watchdog->progressed |= group == watchdog->oldest;
}

static inline bool watchdog_is_due(const Watchdog *watchdog)
{
    return watchdog->steps >= WATCH_INTERVAL;
}

/* Reads the clock. The threads of a launch share `launch_progress`. */
double watchdog_idle_seconds(Watchdog *watchdog, _Atomic uint64_t *launch_progress);

#endif
