#include "sim/watchdog.h"

#include "core/parallel.h"

/* In seconds. A longer gap between readings is a debugger's prompt, or a stopped process. */
enum { LONGEST_GAP = 1 };

double watchdog_idle_seconds(Watchdog *watchdog, _Atomic uint64_t *launch_progress)
{
    uint64_t progress =
        atomic_fetch_add(launch_progress, watchdog->any_ended) + watchdog->any_ended;
    bool any_will_do = watchdog->waits || !watchdog->oldest;
    double now = clock_seconds();
    if (watchdog->progressed || (any_will_do && progress != watchdog->launch_progress) ||
        watchdog->last_reading == 0)
        watchdog->idle_seconds = 0;
    else
        watchdog->idle_seconds += MIN_OF(now - watchdog->last_reading, LONGEST_GAP);
    watchdog->steps = 0;
    watchdog->any_ended = watchdog->progressed = false;
    watchdog->launch_progress = progress;
    watchdog->last_reading = now;
    return watchdog->idle_seconds;
}
