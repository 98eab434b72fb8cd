#include "api/opencl/driver.h"

#include <search.h>

Driver driver = {.platform = {&dispatch_table},
                 .device = {&dispatch_table},
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .work_added = PTHREAD_COND_INITIALIZER,
                 .progress_made = PTHREAD_COND_INITIALIZER};

void driver_lock(void)
{
    pthread_mutex_lock(&driver.lock);
}

void driver_unlock(void)
{
    driver_run_deferred();
    pthread_mutex_unlock(&driver.lock);
}

void driver_defer(Deferred *work)
{
    work->next = NULL;
    *(driver.last_deferred ? &driver.last_deferred->next : &driver.first_deferred) = work;
    driver.last_deferred = work;
}

static pthread_t *find_calling_back(void)
{
    FOR_EACH(thread, &driver.calling_back)
        if (pthread_equal(*thread, pthread_self()))
            return thread;
    return NULL;
}

bool driver_is_calling_back(void)
{
    return find_calling_back() != NULL;
}

bool driver_run_deferred(void)
{
    Deferred *work = driver.first_deferred;
    if (!work)
        return false;
    driver.first_deferred = driver.last_deferred = NULL;
    VEC_PUSH(&driver.calling_back, pthread_self());
    pthread_mutex_unlock(&driver.lock);
    for (Deferred *next; work; work = next) {
        next = work->next;
        work->run(work);
        free(work);
    }
    pthread_mutex_lock(&driver.lock);
    pthread_t *thread = find_calling_back();
    *thread = VEC_POP(&driver.calling_back);
    return true;
}

static int compare_addresses(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

void *handle_create(HandleKind kind, size_t size, void *owner, void (*destroy)(Handle *))
{
    Handle *handle = heap_array(1, size);
    *handle = (Handle){.dispatch = &dispatch_table,
                       .kind = kind,
                       .references = 1,
                       .owner = owner,
                       .destroy = destroy};
    if (owner)
        handle_hold(owner);
    if (!tsearch(handle, &driver.handles, compare_addresses))
        out_of_memory();
    return handle;
}

bool handle_is(const void *object, HandleKind kind)
{
    return tfind(object, &driver.handles, compare_addresses) &&
           ((const Handle *)object)->kind == kind;
}

typedef struct {
    Deferred work;
    Handle *handle;
} Destruction;

static void destroy_handle(Deferred *work)
{
    Handle *handle = ((Destruction *)work)->handle, *owner = handle->owner;
    handle->destroy(handle);
    /* Only now, since a callback may free the memory that a buffer was made of. */
    for (Deferred *callback = handle->on_destroy, *next; callback; callback = next) {
        next = callback->next;
        callback->run(callback);
        free(callback);
    }
    DRIVER_CALL;
    Handle **slot = &driver.dead[driver.deaths++ % REMEMBERED_HANDLES];
    free(*slot);
    *slot = handle;
    if (owner)
        handle_drop(owner);
}

static void destroy_if_unused(Handle *handle)
{
    if (handle->references || handle->holds)
        return;
    tdelete(handle, &driver.handles, compare_addresses);
    Destruction *destruction = HEAP_NEW(Destruction, 1);
    *destruction = (Destruction){{.run = destroy_handle}, handle};
    driver_defer(&destruction->work);
}

void handle_hold(void *object)
{
    ((Handle *)object)->holds++;
}

void handle_drop(void *object)
{
    ((Handle *)object)->holds--;
    destroy_if_unused(object);
}

static const cl_int invalid_handle[] = {
    [HANDLE_CONTEXT] = CL_INVALID_CONTEXT, [HANDLE_QUEUE] = CL_INVALID_COMMAND_QUEUE,
    [HANDLE_EVENT] = CL_INVALID_EVENT,     [HANDLE_MEMORY] = CL_INVALID_MEM_OBJECT,
    [HANDLE_PROGRAM] = CL_INVALID_PROGRAM, [HANDLE_KERNEL] = CL_INVALID_KERNEL};

cl_int unless_invalid(const void *object, HandleKind kind, cl_int status)
{
    DRIVER_CALL;
    return handle_is(object, kind) ? status : invalid_handle[kind];
}

cl_int handle_retain(void *object, HandleKind kind)
{
    DRIVER_CALL;
    if (!handle_is(object, kind))
        return invalid_handle[kind];
    ((Handle *)object)->references++;
    return CL_SUCCESS;
}

cl_int handle_release_locked(void *object, HandleKind kind)
{
    Handle *handle = object;
    if (!handle_is(object, kind) || !handle->references)
        return invalid_handle[kind];
    handle->references--;
    destroy_if_unused(handle);
    return CL_SUCCESS;
}

cl_int handle_release(void *object, HandleKind kind)
{
    DRIVER_CALL;
    return handle_release_locked(object, kind);
}

void *with_error(cl_int *errcode_ret, cl_int status)
{
    if (errcode_ret)
        *errcode_ret = status;
    return NULL;
}

void *with_success(cl_int *errcode_ret, void *object)
{
    with_error(errcode_ret, CL_SUCCESS);
    return object;
}
