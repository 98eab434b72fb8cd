/* The entry points for events. */
#include "api/opencl/query.h"
#include "api/opencl/schedule.h"

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
    DRIVER_CALL;
    if (!handle_is(context, HANDLE_CONTEXT))
        return with_error(errcode_ret, CL_INVALID_CONTEXT);
    return with_success(errcode_ret, event_create(context, NULL, CL_COMMAND_USER));
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status)
{
    DRIVER_CALL;
    if (!handle_is(event, HANDLE_EVENT) || event->queue)
        return CL_INVALID_EVENT;
    if (execution_status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    if (event->status <= CL_COMPLETE)
        return CL_INVALID_OPERATION;
    event_end(event, execution_status);
    schedule_flush();
    return CL_SUCCESS;
}

cl_int clRetainEvent(cl_event event)
{
    return handle_retain(event, HANDLE_EVENT);
}

cl_int clReleaseEvent(cl_event event)
{
    return handle_release(event, HANDLE_EVENT);
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list)
{
    if (!num_events || !event_list)
        return CL_INVALID_VALUE;
    DRIVER_CALL;
    cl_int status = events_check(NULL, num_events, event_list);
    if (status)
        return status;
    /* A callback may release them meanwhile. */
    for (cl_uint i = 0; i < num_events; i++)
        handle_hold(event_list[i]);
    for (cl_uint i = 0; i < num_events; i++) {
        wait_for_event(event_list[i]);
        if (event_report(event_list[i]))
            status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        handle_drop(event_list[i]);
    }
    return status;
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          void (*pfn_notify)(cl_event, cl_int, void *), void *user_data)
{
    cl_int awaited = command_exec_callback_type;
    DRIVER_CALL;
    if (!handle_is(event, HANDLE_EVENT))
        return CL_INVALID_EVENT;
    if (!pfn_notify || (awaited != CL_SUBMITTED && awaited != CL_RUNNING && awaited != CL_COMPLETE))
        return CL_INVALID_VALUE;
    EventCallback *callback = HEAP_NEW(EventCallback, 1);
    *callback = (EventCallback){
        .notify = pfn_notify, .event = event, .status = awaited, .user_data = user_data};
    event_add_callback(event, callback);
    return CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size,
                      void *param_value, size_t *param_value_size_ret)
{
    Query query = {param_value_size, param_value, param_value_size_ret};
    DRIVER_CALL;
    if (!handle_is(event, HANDLE_EVENT))
        return CL_INVALID_EVENT;
    switch (param_name) {
    case CL_EVENT_COMMAND_QUEUE: return ANSWER(query, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT: return ANSWER(query, cl_context, event->context);
    case CL_EVENT_COMMAND_TYPE: return ANSWER(query, cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return ANSWER(query, cl_int, event_report(event));
    case CL_EVENT_REFERENCE_COUNT: return ANSWER(query, cl_uint, event->handle.references);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                               size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    Query query = {param_value_size, param_value, param_value_size_ret};
    DRIVER_CALL;
    if (!handle_is(event, HANDLE_EVENT))
        return CL_INVALID_EVENT;
    if (!event->profiled || event->status != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    switch (param_name) {
    case CL_PROFILING_COMMAND_QUEUED: return ANSWER(query, cl_ulong, event->queued);
    case CL_PROFILING_COMMAND_SUBMIT: return ANSWER(query, cl_ulong, event->submitted);
    case CL_PROFILING_COMMAND_START: return ANSWER(query, cl_ulong, event->ran.start);
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE: return ANSWER(query, cl_ulong, event->ran.end);
    default: return CL_INVALID_VALUE;
    }
}
