/* Events, and which of them wait for which. */
#include "api/opencl/schedule.h"

static void destroy_event(Handle *handle)
{
    cl_event event = (cl_event)handle;
    FOR_EACH(callback, &event->callbacks)
        free(*callback);
    VEC_FREE(&event->callbacks);
    VEC_FREE(&event->dependents);
}

cl_event event_create(cl_context context, cl_command_queue queue, cl_command_type type)
{
    cl_event event =
        handle_create(HANDLE_EVENT, sizeof *event, queue ? (void *)queue : context, destroy_event);
    event->context = context;
    event->queue = queue;
    event->type = type;
    event->status = queue ? CL_QUEUED : CL_SUBMITTED;
    return event;
}

static void call_back(Deferred *work)
{
    const EventCallback *callback = (EventCallback *)work;
    cl_event event = callback->event;
    callback->notify(event, callback->status, callback->user_data);
    DRIVER_CALL;
    if (event->queue && !--event->queue->callbacks_due)
        pthread_cond_broadcast(&driver.progress_made);
    handle_drop(event);
}

static void set_status(cl_event event, cl_int status)
{
    event->status = status;
    size_t kept = 0;
    FOR_EACH(item, &event->callbacks) {
        EventCallback *callback = *item;
        if (status > callback->status) {
            event->callbacks.items[kept++] = callback;
            continue;
        }
        callback->status = status < 0 ? status : callback->status;
        callback->work.run = call_back;
        handle_hold(event);
        if (event->queue)
            event->queue->callbacks_due++;
        driver_defer(&callback->work);
    }
    event->callbacks.count = kept;
}

void event_add_callback(cl_event event, EventCallback *callback)
{
    VEC_PUSH(&event->callbacks, callback);
    set_status(event, event->status);
}

/* One that has failed waits no longer for its list, of which the rest may never end. */
static void submit_if_ready(cl_event event)
{
    if (event->status != CL_QUEUED || event->awaited_in_queue ||
        (event->awaited_listed && !event->error))
        return;
    event->submitted = event->profiled ? session_clock(session_get()) : 0;
    *(driver.last_ready ? &driver.last_ready->next_ready : &driver.first_ready) = event;
    driver.last_ready = event;
    set_status(event, CL_SUBMITTED);
}

static void leave_queue(cl_event event)
{
    cl_command_queue queue = event->queue;
    if (event->older)
        event->older->newer = event->newer;
    *(event->newer ? &event->newer->older : &queue->newest) = event->older;
    if (queue->barrier == event)
        queue->barrier = NULL;
    driver.kernels_queued -= event_is_kernel(event);
    FOR_EACH(object, &event->command.held)
        handle_drop(*object);
    VEC_FREE(&event->command.held);
    free(event->command.details);
    handle_drop(event);
}

void event_end(cl_event event, cl_int status)
{
    set_status(event, status);
    FOR_EACH(dependent, &event->dependents) {
        cl_event next = dependent->event;
        --*(dependent->listed ? &next->awaited_listed : &next->awaited_in_queue);
        if (status && dependent->listed)
            next->error = STATUS_AFTER_FAILURE;
        submit_if_ready(next);
        handle_drop(next);
    }
    event->dependents.count = 0;
    if (event->queue)
        leave_queue(event);
    pthread_cond_broadcast(&driver.progress_made);
}

cl_int event_report(cl_event event)
{
    if (event->status < CL_COMPLETE && event->queue)
        event->queue->faulted = false;
    return event->status;
}

/* The commands behind a fault would work on its wreckage, and hide it from a program that checks
 * only the last of them. */
void queue_fail(cl_command_queue queue)
{
    queue->faulted = true;
    for (cl_event event = queue->newest; event; event = event->older) {
        event->error = STATUS_AFTER_FAILURE;
        submit_if_ready(event);
    }
}

cl_int events_check(cl_context context, cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; i < count; i++)
        if (!handle_is(events[i], HANDLE_EVENT))
            return CL_INVALID_EVENT;
    for (cl_uint i = 0; i < count; i++)
        if (events[i]->context != (context ? context : events[0]->context))
            return CL_INVALID_CONTEXT;
    return CL_SUCCESS;
}

cl_int submission_check(const Submission *submission)
{
    if (!handle_is(submission->queue, HANDLE_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!submission->wait_count != !submission->waits)
        return CL_INVALID_EVENT_WAIT_LIST;
    cl_int status =
        events_check(submission->queue->context, submission->wait_count, submission->waits);
    return status == CL_INVALID_EVENT ? CL_INVALID_EVENT_WAIT_LIST : status;
}

void command_hold(Command *command, void *object)
{
    handle_hold(object);
    VEC_PUSH(&command->held, object);
}

static void follow(cl_event event, cl_event earlier, bool listed)
{
    if (earlier->status > CL_COMPLETE) {
        ++*(listed ? &event->awaited_listed : &event->awaited_in_queue);
        handle_hold(event);
        VEC_PUSH(&earlier->dependents, (Dependent){event, listed});
    } else if (earlier->status < CL_COMPLETE) {
        event->error = STATUS_AFTER_FAILURE;
    }
}

static void join_queue(cl_event event, bool has_list)
{
    cl_command_queue queue = event->queue;
    bool in_order = !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    bool is_barrier = event->type == CL_COMMAND_BARRIER;
    bool follows_all = in_order || (!has_list && (is_barrier || event->type == CL_COMMAND_MARKER));
    for (cl_event older = queue->newest; follows_all && older;
         older = in_order ? NULL : older->older)
        follow(event, older, false);
    if (queue->barrier && !follows_all)
        follow(event, queue->barrier, false);
    if (is_barrier)
        queue->barrier = event;
    event->older = queue->newest;
    if (event->older)
        event->older->newer = event;
    queue->newest = event;
    driver.kernels_queued += event_is_kernel(event);
    handle_hold(event);
}

cl_event event_enqueue(const Submission *submission, cl_command_type type, const Command *command)
{
    cl_command_queue queue = submission->queue;
    cl_event event = event_create(queue->context, queue, type);
    event->command = command ? *command : (Command){0};
    event->error = queue->faulted ? STATUS_AFTER_FAILURE : CL_SUCCESS;
    event->profiled = queue->properties & CL_QUEUE_PROFILING_ENABLE;
    event->queued = event->profiled ? session_clock(session_get()) : 0;
    for (cl_uint i = 0; i < submission->wait_count; i++)
        follow(event, submission->waits[i], true);
    join_queue(event, submission->wait_count);
    submit_if_ready(event);
    return event;
}
