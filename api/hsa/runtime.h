/* The one object of the HSA runtime, and how its threads wait for each other. */
#ifndef API_HSA_RUNTIME_H
#define API_HSA_RUNTIME_H

#include "api/host/session.h"
#include "api/hsa/interface.h"
#include "core/map.h"

#include <pthread.h>

enum { AGENT_CPU = 1, AGENT_GPU };                     /* their handles */
enum { COPY_IN, COPY_OUT, COPY_WITHIN, COPY_ENGINES }; /* as the device sees them */

#define NANOSECONDS UINT64_C(1000000000) /* in a second; timestamps count them */
#define FOREVER UINT64_MAX

typedef struct {
    Session *session;
    const Target *target;
    const Board *board;
    atomic_uint users; /* calls of hsa_init, less those of hsa_shut_down */

    pthread_mutex_t lock; /* guards all that follows */
    VEC(struct Waiter *) waiters;
    VEC(const char *) refused; /* the missing functions that have been named */

    VEC(HostBuffer *) signal_blocks;
    VEC(hsa_signal_t) spare_signals, freed_signals;
    VEC(struct Handler *) handlers;
    struct {
        struct Copy *first, *last;
    } copies[COPY_ENGINES];
    bool handlers_started, copies_started; /* their threads */
    bool copying;

    VEC(struct AqlQueue *) queues;
    uint64_t queues_created;
    pid_t process;                   /* that has their threads, as a child that it forks does not */
    VEC(struct Allocation *) locked; /* ranges of the program's own memory, oldest first */
    uint64_t device_bytes;           /* allocated */

    VEC(struct Executable *) executables;
    uint64_t code_objects_loaded;
    IntMap kernels; /* from a kernel object to its ExecutableSymbol, or to NULL once unloaded */
} Runtime;

extern Runtime runtime;

#define REQUIRE(condition, error)                          \
    do {                                                   \
        if (!(condition))                                  \
            return (hsa_status_t)HSA_STATUS_ERROR_##error; \
    } while (0)

#define REQUIRE_RUNTIME() REQUIRE(atomic_load(&runtime.users), NOT_INITIALIZED)

/* Takes an item out of a VEC if it is there, and keeps the order of the rest. */
#define VEC_DISCARD(vec, unwanted)            \
    do {                                      \
        size_t kept = 0;                      \
        FOR_EACH(each, vec)                   \
            if (*each != (unwanted))          \
                (vec)->items[kept++] = *each; \
        (vec)->count = kept;                  \
    } while (0)

static inline bool agent_is_valid(hsa_agent_t agent)
{
    return agent.handle == AGENT_CPU || agent.handle == AGENT_GPU;
}

void runtime_lock(void);
void runtime_unlock(void);

/* It is tested with the lock held, by any thread. */
typedef bool Condition(void *context);

/* These three need the lock. This one is for conditions that only the runtime's calls change. */
void runtime_wait(Condition *condition, void *context);
/* For those that a kernel may bring about unseen. False if `timeout` nanoseconds pass first. */
bool runtime_poll(Condition *condition, void *context, uint64_t timeout);
/* Wakes the threads whose conditions now hold. */
void runtime_notify(void);

/* A detached thread, to which none of the program's signals are delivered. */
bool runtime_start_thread(void *(*run)(void *), void *context);
/* Says once that a function is not implemented, and returns the error for that. */
hsa_status_t runtime_refuse(const char *function);

#endif
