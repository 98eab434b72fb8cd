#include "api/opencl/context.h"

#include "api/opencl/device.h"
#include "api/opencl/query.h"

static cl_int check_properties(const cl_context_properties *properties)
{
    for (const cl_context_properties *at = properties; at && at[0]; at += 2) {
        for (const cl_context_properties *earlier = properties; earlier < at; earlier += 2)
            if (earlier[0] == at[0])
                return CL_INVALID_PROPERTY;
        if (at[0] == CL_CONTEXT_PLATFORM) {
            if (at[1] != (cl_context_properties)&driver.platform)
                return CL_INVALID_PLATFORM;
        } else if (at[0] != CL_CONTEXT_INTEROP_USER_SYNC || (at[1] != CL_TRUE && at[1])) {
            return CL_INVALID_PROPERTY;
        }
    }
    return CL_SUCCESS;
}

static void destroy_context(Handle *handle)
{
    VEC_FREE(&((cl_context)handle)->properties);
}

/* `device_status` is the verdict on the devices that were asked for. */
static cl_context create_context(const cl_context_properties *properties, cl_int device_status,
                                 ContextNotify *notify, void *user_data, cl_int *errcode_ret)
{
    cl_int status = check_properties(properties);
    if (!status)
        status = !notify && user_data ? CL_INVALID_VALUE : device_status;
    if (status)
        return with_error(errcode_ret, status);
    DRIVER_CALL;
    cl_context context = handle_create(HANDLE_CONTEXT, sizeof *context, NULL, destroy_context);
    context->notify = notify;
    context->user_data = user_data;
    for (size_t i = 0; properties && (i % 2 || properties[i]); i++)
        VEC_PUSH(&context->properties, properties[i]);
    if (properties)
        VEC_PUSH(&context->properties, 0);
    return with_success(errcode_ret, context);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, ContextNotify *pfn_notify, void *user_data,
                           cl_int *errcode_ret)
{
    return create_context(properties,
                          num_devices ? device_check_list(num_devices, devices) : CL_INVALID_VALUE,
                          pfn_notify, user_data, errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties,
                                   cl_device_type device_type, ContextNotify *pfn_notify,
                                   void *user_data, cl_int *errcode_ret)
{
    return create_context(properties, device_match_type(device_type), pfn_notify, user_data,
                          errcode_ret);
}

cl_int clRetainContext(cl_context context)
{
    return handle_retain(context, HANDLE_CONTEXT);
}

cl_int clReleaseContext(cl_context context)
{
    return handle_release(context, HANDLE_CONTEXT);
}

cl_int clGetContextInfo(cl_context context, cl_context_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret)
{
    Query query = {param_value_size, param_value, param_value_size_ret};
    DRIVER_CALL;
    if (!handle_is(context, HANDLE_CONTEXT))
        return CL_INVALID_CONTEXT;
    switch (param_name) {
    case CL_CONTEXT_REFERENCE_COUNT: return ANSWER(query, cl_uint, context->handle.references);
    case CL_CONTEXT_NUM_DEVICES: return ANSWER(query, cl_uint, 1);
    case CL_CONTEXT_DEVICES: return ANSWER(query, cl_device_id, &driver.device);
    case CL_CONTEXT_PROPERTIES:
        return answer_bytes(query, context->properties.items,
                            context->properties.count * sizeof(cl_context_properties));
    default: return CL_INVALID_VALUE;
    }
}

typedef struct {
    Deferred work;
    void (*notify)(cl_context, void *);
    cl_context context;
    void *user_data;
} ContextDestructor;

static void call_destructor(Deferred *work)
{
    const ContextDestructor *destructor = (ContextDestructor *)work;
    destructor->notify(destructor->context, destructor->user_data);
}

cl_int clSetContextDestructorCallback(cl_context context, void (*pfn_notify)(cl_context, void *),
                                      void *user_data)
{
    DRIVER_CALL;
    if (!handle_is(context, HANDLE_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!pfn_notify)
        return CL_INVALID_VALUE;
    ContextDestructor *destructor = HEAP_NEW(ContextDestructor, 1);
    *destructor = (ContextDestructor){
        {context->handle.on_destroy, call_destructor}, pfn_notify, context, user_data};
    context->handle.on_destroy = &destructor->work;
    return CL_SUCCESS;
}
