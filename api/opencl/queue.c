/* Command queues, and the commands that only keep order. */
#include "api/opencl/device.h"
#include "api/opencl/query.h"
#include "api/opencl/schedule.h"

static void destroy_queue(Handle *handle)
{
    VEC_FREE(&((cl_command_queue)handle)->property_list);
}

static cl_int check_flags(cl_command_queue_properties flags)
{
    const cl_command_queue_properties known =
        DEVICE_QUEUE_PROPERTIES | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    bool on_device = flags & CL_QUEUE_ON_DEVICE;
    if (flags & ~known || (flags & CL_QUEUE_ON_DEVICE_DEFAULT && !on_device) ||
        (on_device && !(flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)))
        return CL_INVALID_VALUE;
    return on_device ? CL_INVALID_QUEUE_PROPERTIES : CL_SUCCESS;
}

static cl_int read_properties(const cl_queue_properties *list, cl_command_queue_properties *flags)
{
    bool has_flags = false, has_size = false;
    for (const cl_queue_properties *at = list; at && at[0]; at += 2) {
        bool *seen = at[0] == CL_QUEUE_PROPERTIES ? &has_flags : &has_size;
        if (*seen || (at[0] != CL_QUEUE_PROPERTIES && at[0] != CL_QUEUE_SIZE))
            return CL_INVALID_VALUE;
        *seen = true;
        *flags = at[0] == CL_QUEUE_PROPERTIES ? at[1] : *flags;
    }
    return has_size && !(*flags & CL_QUEUE_ON_DEVICE) ? CL_INVALID_VALUE : check_flags(*flags);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties flags,
                                     const cl_queue_properties *list, cl_int *errcode_ret)
{
    DRIVER_CALL;
    cl_int status = !handle_is(context, HANDLE_CONTEXT) ? CL_INVALID_CONTEXT
                    : device != &driver.device          ? CL_INVALID_DEVICE
                                                        : read_properties(list, &flags);
    if (status)
        return with_error(errcode_ret, status);
    cl_command_queue queue = handle_create(HANDLE_QUEUE, sizeof *queue, context, destroy_queue);
    queue->context = context;
    queue->properties = flags;
    for (size_t i = 0; list && (i % 2 || list[i]); i++)
        VEC_PUSH(&queue->property_list, list[i]);
    if (list)
        VEC_PUSH(&queue->property_list, 0);
    return with_success(errcode_ret, queue);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret)
{
    return create_queue(context, device, properties, NULL, errcode_ret);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret)
{
    return create_queue(context, device, 0, properties, errcode_ret);
}

cl_int clRetainCommandQueue(cl_command_queue command_queue)
{
    return handle_retain(command_queue, HANDLE_QUEUE);
}

/* A program that releases its queue and exits still has its last kernels run and checked. */
cl_int clReleaseCommandQueue(cl_command_queue command_queue)
{
    DRIVER_CALL;
    if (handle_is(command_queue, HANDLE_QUEUE) && command_queue->handle.references == 1)
        wait_while_queue_can_run(command_queue);
    return handle_release_locked(command_queue, HANDLE_QUEUE);
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret)
{
    Query query = {param_value_size, param_value, param_value_size_ret};
    cl_command_queue queue = command_queue;
    DRIVER_CALL;
    if (!handle_is(queue, HANDLE_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    switch (param_name) {
    case CL_QUEUE_CONTEXT: return ANSWER(query, cl_context, queue->context);
    case CL_QUEUE_DEVICE: return ANSWER(query, cl_device_id, &driver.device);
    case CL_QUEUE_REFERENCE_COUNT: return ANSWER(query, cl_uint, queue->handle.references);
    case CL_QUEUE_PROPERTIES: return ANSWER(query, cl_bitfield, queue->properties);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return answer_bytes(query, queue->property_list.items,
                            queue->property_list.count * sizeof(cl_queue_properties));
    case CL_QUEUE_DEVICE_DEFAULT: return ANSWER(query, cl_command_queue, NULL);
    case CL_QUEUE_SIZE: return CL_INVALID_COMMAND_QUEUE; /* it is not on the device */
    default: return CL_INVALID_VALUE;
    }
}

cl_int clSetCommandQueueProperty(cl_command_queue command_queue,
                                 cl_command_queue_properties properties, cl_bool enable,
                                 cl_command_queue_properties *old_properties)
{
    cl_command_queue queue = command_queue;
    DRIVER_CALL;
    if (!handle_is(queue, HANDLE_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (properties & ~(cl_command_queue_properties)DEVICE_QUEUE_PROPERTIES)
        return CL_INVALID_VALUE;
    if (old_properties)
        *old_properties = queue->properties;
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        wait_for_queue(queue);
    queue->properties = enable ? queue->properties | properties : queue->properties & ~properties;
    return CL_SUCCESS;
}

/* Commands are submitted as soon as they can run. */
cl_int clFlush(cl_command_queue command_queue)
{
    return unless_invalid(command_queue, HANDLE_QUEUE, CL_SUCCESS);
}

cl_int clFinish(cl_command_queue command_queue)
{
    DRIVER_CALL;
    if (!handle_is(command_queue, HANDLE_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    handle_hold(command_queue);
    wait_for_queue(command_queue);
    cl_int status = command_queue->faulted ? STATUS_FAULT : CL_SUCCESS;
    command_queue->faulted = false;
    handle_drop(command_queue);
    return status;
}

static cl_int keep_order(Submission submission, cl_command_type type)
{
    DRIVER_CALL;
    cl_int status = submission_check(&submission);
    return status ? status : submit(&submission, type, NULL, false);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                   const cl_event *event_wait_list, cl_event *event)
{
    return keep_order(SUBMISSION, CL_COMMAND_MARKER);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                    const cl_event *event_wait_list, cl_event *event)
{
    return keep_order(SUBMISSION, CL_COMMAND_BARRIER);
}

cl_int clEnqueueMarker(cl_command_queue command_queue, cl_event *event)
{
    return event ? clEnqueueMarkerWithWaitList(command_queue, 0, NULL, event)
                 : unless_invalid(command_queue, HANDLE_QUEUE, CL_INVALID_VALUE);
}

cl_int clEnqueueBarrier(cl_command_queue command_queue)
{
    return clEnqueueBarrierWithWaitList(command_queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue command_queue, cl_uint num_events,
                              const cl_event *event_list)
{
    if (!num_events || !event_list)
        return unless_invalid(command_queue, HANDLE_QUEUE, CL_INVALID_VALUE);
    cl_int status = clEnqueueBarrierWithWaitList(command_queue, num_events, event_list, NULL);
    return status == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : status;
}
