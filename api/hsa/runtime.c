#include "api/hsa/runtime.h"

#include <signal.h>
#include <time.h>

enum { SHORTEST_NAP = 20000, LONGEST_NAP = 2000000 }; /* nanoseconds */

typedef struct Waiter {
    Condition *condition;
    void *context;
    pthread_cond_t woken;
} Waiter;

Runtime runtime = {.lock = PTHREAD_MUTEX_INITIALIZER};

void runtime_lock(void)
{
    pthread_mutex_lock(&runtime.lock);
}

void runtime_unlock(void)
{
    pthread_mutex_unlock(&runtime.lock);
}

static uint64_t real_time(void)
{
    return (uint64_t)(clock_seconds() * NANOSECONDS);
}

/* Until it is notified, or until that time. */
static void sleep_until(Condition *condition, void *context, uint64_t time)
{
    Waiter waiter = {condition, context, PTHREAD_COND_INITIALIZER};
    struct timespec end = {(time_t)(time / NANOSECONDS), (long)(time % NANOSECONDS)};
    VEC_PUSH(&runtime.waiters, &waiter);
    if (time == FOREVER)
        pthread_cond_wait(&waiter.woken, &runtime.lock);
    else
        pthread_cond_clockwait(&waiter.woken, &runtime.lock, CLOCK_MONOTONIC, &end);
    VEC_DISCARD(&runtime.waiters, &waiter);
    pthread_cond_destroy(&waiter.woken);
}

void runtime_wait(Condition *condition, void *context)
{
    while (!condition(context))
        sleep_until(condition, context, FOREVER);
}

/* The naps grow with the wait, so that a quick answer is seen soon and a slow one costs little. */
bool runtime_poll(Condition *condition, void *context, uint64_t timeout)
{
    uint64_t start = real_time();
    while (!condition(context)) {
        uint64_t now = real_time(), waited = now - start;
        if (waited >= timeout)
            return false;
        uint64_t nap = MIN_OF(SHORTEST_NAP + waited / 2, LONGEST_NAP);
        sleep_until(condition, context, now + MIN_OF(nap, timeout - waited));
    }
    return true;
}

void runtime_notify(void)
{
    FOR_EACH(waiter, &runtime.waiters)
        if ((*waiter)->condition((*waiter)->context))
            pthread_cond_signal(&(*waiter)->woken);
}

bool runtime_start_thread(void *(*run)(void *), void *context)
{
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, NULL, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}

hsa_status_t runtime_refuse(const char *function)
{
    REQUIRE_RUNTIME();
    bool named = false;
    runtime_lock();
    FOR_EACH(name, &runtime.refused)
        named |= string_equal(*name, function);
    if (!named)
        VEC_PUSH(&runtime.refused, function);
    runtime_unlock();
    if (!named)
        session_say(runtime.session, "%s is not implemented", function);
    return HSA_STATUS_ERROR;
}
