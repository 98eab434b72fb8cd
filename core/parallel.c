#include "core/parallel.h"

#include "core/alloc.h"
#include "core/limits.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

/* As deep as a main thread's usual stack, on which the nesting limits rely. */
enum { WORKER_STACK_BYTES = 8 << 20 };

struct ThreadPool {
    pid_t process; /* that the threads belong to; a forked child has none of them */
    pthread_mutex_t lock;
    pthread_cond_t work_offered, work_done;
    pthread_t threads[LIMIT_THREADS];
    unsigned thread_count;
    bool closing;

    ParallelWork *work;
    void *context;
    locale_t locale;
    unsigned width, begun, busy; /* workers; the caller has begun, but does not count as busy */
};

unsigned parallel_width(unsigned requested, uint64_t jobs)
{
    cpu_set_t cores;
    uint64_t width = requested;
    if (!width)
        width = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint64_t)CPU_COUNT(&cores) : 1;
    width = MIN_OF(width, jobs);
    return width ? (unsigned)MIN_OF(width, (uint64_t)LIMIT_THREADS) : 1;
}

static void pool_init(ThreadPool *pool)
{
    *pool = (ThreadPool){.process = getpid()};
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_offered, NULL);
    pthread_cond_init(&pool->work_done, NULL);
}

ThreadPool *pool_create(void)
{
    ThreadPool *pool = HEAP_NEW(ThreadPool, 1);
    pool_init(pool);
    return pool;
}

void pool_free(ThreadPool *pool)
{
    if (pool->process != getpid())
        pool_init(pool);
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->work_offered);
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->work_done);
    pthread_cond_destroy(&pool->work_offered);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static void *serve(void *argument)
{
    ThreadPool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->begun == pool->width) {
            pthread_cond_wait(&pool->work_offered, &pool->lock);
            continue;
        }
        unsigned worker = pool->begun++;
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        uselocale(pool->locale);
        pool->work(pool->context, worker);
        uselocale(LC_GLOBAL_LOCALE);
        pthread_mutex_lock(&pool->lock);
        if (!--pool->busy)
            pthread_cond_signal(&pool->work_done);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void start_threads(ThreadPool *pool, unsigned count)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    while (pool->thread_count < count &&
           pthread_create(&pool->threads[pool->thread_count], &attributes, serve, pool) == 0)
        pool->thread_count++;
    pthread_attr_destroy(&attributes);
}

static void share_work(ThreadPool *pool, unsigned width, ParallelWork *work, void *context)
{
    if (pool->process != getpid())
        pool_init(pool);
    pthread_mutex_lock(&pool->lock);
    pool->work = work;
    pool->context = context;
    pool->locale = uselocale(NULL);
    pool->width = width;
    pool->begun = 1;
    pthread_cond_broadcast(&pool->work_offered);
    pthread_mutex_unlock(&pool->lock);
    start_threads(pool, width - 1);

    work(context, 0);

    pthread_mutex_lock(&pool->lock);
    pool->width = pool->begun;
    while (pool->busy)
        pthread_cond_wait(&pool->work_done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void pool_run(ThreadPool *pool, unsigned width, ParallelWork *work, void *context)
{
    if (width <= 1) {
        work(context, 0);
        return;
    }
    ThreadPool *used = pool ? pool : pool_create();
    share_work(used, MIN_OF(width, (unsigned)LIMIT_THREADS), work, context);
    if (!pool)
        pool_free(used);
}

void parallel_run(unsigned width, ParallelWork *work, void *context)
{
    pool_run(NULL, width, work, context);
}

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
