#include "core/parallel.h"

#include "core/limits.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <time.h>

/* As deep as a main thread's usual stack, on which the nesting limits rely. */
enum { WORKER_STACK_BYTES = 8 << 20 };

typedef struct {
    pthread_t thread;
    void (*work)(void *context, unsigned worker);
    void *context;
    unsigned index;
    locale_t locale;
} Worker;

unsigned parallel_width(unsigned requested, uint64_t jobs)
{
    cpu_set_t cores;
    uint64_t width = requested;
    if (!width)
        width = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint64_t)CPU_COUNT(&cores) : 1;
    width = MIN_OF(width, jobs);
    return width ? (unsigned)MIN_OF(width, (uint64_t)LIMIT_THREADS) : 1;
}

static void *start_worker(void *argument)
{
    const Worker *worker = argument;
    uselocale(worker->locale);
    worker->work(worker->context, worker->index);
    return NULL;
}

void parallel_run(unsigned width, void (*work)(void *context, unsigned worker), void *context)
{
    Worker workers[LIMIT_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    unsigned started = 1;
    for (; started < MIN_OF(width, (unsigned)LIMIT_THREADS); started++) {
        workers[started] =
            (Worker){.work = work, .context = context, .index = started, .locale = uselocale(NULL)};
        if (pthread_create(&workers[started].thread, &attributes, start_worker, &workers[started]))
            break;
    }
    pthread_attr_destroy(&attributes);
    work(context, 0);
    for (unsigned i = 1; i < started; i++)
        pthread_join(workers[i].thread, NULL);
}

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
