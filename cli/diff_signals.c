#include "cli/diff_signals.h"

#include "core/base.h"

#include <signal.h>
#include <unistd.h>

static atomic_int pending_signal;
static atomic_uint deferring_threads;
static _Thread_local unsigned depth;

static void end_by(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number)
{
    pending_signal = number;
    if (!deferring_threads)
        end_by(number);
}

static void defer(void)
{
    if (!depth++)
        deferring_threads++;
}

/* The last thread to clean up ends the process; the others must not report work cut short. */
static void allow(void)
{
    if (--depth)
        return;
    if (!--deferring_threads && pending_signal)
        end_by(pending_signal);
    while (pending_signal)
        pause();
}

const Interruption *clean_up_on_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU};
    static const Interruption interruption = {&pending_signal, defer, allow};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i],
                      &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    }
    return &interruption;
}
