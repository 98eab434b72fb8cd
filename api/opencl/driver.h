/*
 * The driver's one process-wide object, and the handles that it gives out.
 *
 * One lock guards all of it. An entry point holds the lock from DRIVER_CALL until it returns, and
 * lets it go only to wait, to compile or to run a command. The program's callbacks and the
 * destruction of objects are put off until the lock is let go.
 */
#ifndef API_OPENCL_DRIVER_H
#define API_OPENCL_DRIVER_H

#include "api/host/session.h"
#include "api/opencl/khronos.h"

#include <pthread.h>

enum { REMEMBERED_HANDLES = 4096 };

typedef enum {
    HANDLE_CONTEXT,
    HANDLE_QUEUE,
    HANDLE_EVENT,
    HANDLE_MEMORY,
    HANDLE_PROGRAM,
    HANDLE_KERNEL,
} HandleKind;

/* Work that needs the lock let go. It is one allocation, which is freed after `run`. */
typedef struct Deferred {
    struct Deferred *next;
    void (*run)(struct Deferred *self);
} Deferred;

/* The start of every object that has a reference count. */
typedef struct Handle {
    const cl_icd_dispatch *dispatch; /* first, where the loader looks for it */
    HandleKind kind;
    cl_uint references;   /* the program's */
    size_t holds;         /* the driver's own */
    struct Handle *owner; /* its context, or another object that must outlast it; may be NULL */
    Deferred *on_destroy; /* the program's callbacks, the latest first */
    void (*destroy)(struct Handle *self); /* frees what it holds; called without the lock */
} Handle;

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
};

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
};

typedef struct {
    struct _cl_platform_id platform;
    struct _cl_device_id device;
    pthread_mutex_t lock;
    void *handles; /* a tree of those that are alive, for tsearch */
    /* The last to die. The loader reads a handle before the driver can refuse it, so these stay
     * readable, and a second release is an error rather than a crash. */
    Handle *dead[REMEMBERED_HANDLES];
    size_t deaths;
    Deferred *first_deferred, *last_deferred;

    /* See schedule.c. */
    pthread_cond_t work_added, progress_made;
    cl_event first_ready, last_ready;
    pid_t thread_owner; /* the process that has the driver's thread; 0 until it starts */
    pthread_t runner;   /* if `running` */
    bool running, exiting;
    size_t kernels_queued;       /* that have not ended */
    VEC(pthread_t) calling_back; /* the threads that are inside deferred work */

    bool told_of_compiler; /* that it is missing */
} Driver;

extern Driver driver;
extern const cl_icd_dispatch dispatch_table;

void driver_lock(void);
/* Does the deferred work first. */
void driver_unlock(void);
void driver_defer(Deferred *work);
/* Does the deferred work, without the lock meanwhile. False if there was none. */
bool driver_run_deferred(void);
bool driver_is_calling_back(void); /* on this thread */

static inline void driver_end_call(const bool *call UNUSED)
{
    driver_unlock();
}

#define DRIVER_CALL \
    const bool driver_call UNUSED __attribute__((cleanup(driver_end_call))) = (driver_lock(), true)

/* The session exists once the platform has been given out. */
static inline const SessionSettings *driver_settings(void)
{
    return session_settings(session_get());
}

/* A zeroed object with one reference. `owner` is any object, or NULL. */
void *handle_create(HandleKind kind, size_t size, void *owner, void (*destroy)(Handle *));
/* Any pointer may be asked about. */
bool handle_is(const void *object, HandleKind kind);
void handle_hold(void *object);
void handle_drop(void *object);
cl_int handle_release_locked(void *object, HandleKind kind);
/* Whole entry points: they take the lock, and return the kind's error for an invalid object. */
cl_int handle_retain(void *object, HandleKind kind);
cl_int handle_release(void *object, HandleKind kind);
cl_int unless_invalid(const void *object, HandleKind kind, cl_int status);

/* For the entry points that return an object: stores the status, and gives NULL. */
void *with_error(cl_int *errcode_ret, cl_int status);
void *with_success(cl_int *errcode_ret, void *object);

#endif
