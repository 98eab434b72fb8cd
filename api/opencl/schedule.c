/* Runs the commands that are ready, and waits for them. */
#include "api/opencl/schedule.h"

#include "api/opencl/context.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static bool execute(cl_event event)
{
    Session *session = session_get();
    event->ran.start = event->profiled ? session_clock(session) : 0;
    bool ok = !event->command.run || event->command.run(event->command.details, &event->ran);
    if (event->profiled && !event->ran.end)
        event->ran.end = session_clock(session);
    return ok;
}

typedef struct {
    Deferred work;
    ContextNotify *notify;
    void *user_data;
} FaultNotice;

static void tell_of_fault(Deferred *work)
{
    const FaultNotice *notice = (FaultNotice *)work;
    notice->notify("CL_OUT_OF_RESOURCES: a kernel did not run to its end; see gcnsim's report",
                   NULL, 0, notice->user_data);
}

static void note_fault(cl_event event)
{
    queue_fail(event->queue);
    if (!event->context->notify)
        return;
    FaultNotice *notice = HEAP_NEW(FaultNotice, 1);
    *notice =
        (FaultNotice){{.run = tell_of_fault}, event->context->notify, event->context->user_data};
    driver_defer(&notice->work);
}

/* False if nothing can run now. No callback is called while the device is taken, so callbacks may
 * wait for other commands. */
static bool run_next(void)
{
    cl_event event = driver.first_ready;
    if (!event || driver.running)
        return false;
    driver.first_ready = event->next_ready;
    if (!driver.first_ready)
        driver.last_ready = NULL;
    cl_int status = event->error;
    if (!status) {
        driver.running = true;
        driver.runner = pthread_self();
        event->status = CL_RUNNING;
        pthread_mutex_unlock(&driver.lock);
        bool ok = execute(event);
        pthread_mutex_lock(&driver.lock);
        driver.running = false;
        status = ok ? CL_COMPLETE : STATUS_FAULT;
        if (!ok)
            note_fault(event);
    }
    event_end(event, status);
    return true;
}

static void *serve(void *unused UNUSED)
{
    driver_lock();
    while (!driver.exiting)
        if (!driver_run_deferred() && !run_next())
            pthread_cond_wait(&driver.work_added, &driver.lock);
    pthread_mutex_unlock(&driver.lock);
    return NULL;
}

/* Kernels that nothing waited for are still run and checked, up to the first command that needs
 * the program's memory, which may be gone. */
static void finish_at_exit(void)
{
    if (driver.thread_owner != getpid())
        return;
    driver_lock();
    driver.exiting = true;
    while (driver.running && !pthread_equal(driver.runner, pthread_self()))
        pthread_cond_wait(&driver.progress_made, &driver.lock);
    while (driver.first_ready && !driver.first_ready->command.uses_host && run_next())
        continue;
    size_t left = driver.kernels_queued;
    pthread_mutex_unlock(&driver.lock);
    if (left)
        session_say(session_get(),
                    "warning: %s ended with %zu kernel%s not yet run; clFinish waits for them",
                    program_invocation_short_name, left, plural(left));
}

/* If it cannot be started, commands still run whenever the program waits. */
static void start_thread(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve, NULL) == 0) {
        pthread_detach(thread);
        driver.thread_owner = getpid();
        atexit(finish_at_exit);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void schedule_flush(void)
{
    if (!driver.thread_owner)
        start_thread();
    if (driver.first_ready && !driver.running)
        pthread_cond_signal(&driver.work_added);
}

/* One step of any wait. */
static void make_progress(void)
{
    if (driver.first_deferred)
        schedule_flush();
    if (!driver_run_deferred() && !run_next())
        pthread_cond_wait(&driver.progress_made, &driver.lock);
}

void wait_for_event(cl_event event)
{
    while (event->status > CL_COMPLETE)
        make_progress();
    schedule_flush();
}

void wait_for_queue(cl_command_queue queue)
{
    if (queue->newest) {
        cl_event marker = event_enqueue(&(Submission){.queue = queue}, CL_COMMAND_MARKER, NULL);
        wait_for_event(marker);
        handle_release_locked(marker, HANDLE_EVENT);
    }
    /* Programs expect the callbacks to have returned, but one of those cannot wait for itself. */
    while (queue->callbacks_due && !driver_is_calling_back())
        if (!driver_run_deferred())
            pthread_cond_wait(&driver.progress_made, &driver.lock);
}

void wait_while_queue_can_run(cl_command_queue queue)
{
    while (queue->newest && (driver.running || driver.first_ready))
        make_progress();
    schedule_flush();
}

cl_int submit(const Submission *submission, cl_command_type type, const Command *command,
              bool blocking)
{
    cl_event event = event_enqueue(submission, type, command);
    cl_int status = CL_SUCCESS;
    if (blocking) {
        wait_for_event(event);
        status = event_report(event);
    }
    schedule_flush();
    if (submission->event && !status)
        *submission->event = event;
    else
        handle_release_locked(event, HANDLE_EVENT);
    return status;
}
