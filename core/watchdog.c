#include "core/watchdog.h"

void watchdog_start_thread(Watchdog *watchdog)
{
    watchdog->started++;
}

void watchdog_finish_thread(Watchdog *watchdog, ThreadWork *thread)
{
    watchdog_note_progress(watchdog, thread);
    watchdog->finished++;
}

bool watchdog_add_work(Watchdog *watchdog, ThreadWork *thread, uint64_t work)
{
    unsigned finished = watchdog->finished;
    if (finished != thread->finished) /* That thread may have written what this one waits for. */
        watchdog_note_progress(watchdog, thread);
    thread->finished = finished;
    thread->work += work;
    /* Half as much again, so that a workgroup which spins by itself is the one to be named. */
    if (!thread->stalled && thread->work / 3 * 2 >= watchdog->limit) {
        thread->stalled = true;
        watchdog->stalled++;
    }
    return thread->stalled && watchdog->stalled + finished >= watchdog->started;
}
