/* The queries about kernels. */
#include "api/opencl/device.h"
#include "api/opencl/kernel.h"
#include "api/opencl/query.h"
#include "core/limits.h"

#include <string.h>

uint64_t kernel_lds_bytes(cl_kernel kernel)
{
    uint64_t bytes = kernel->info->kernel->descriptor.lds_bytes;
    for (size_t i = 0; i < kernel->signature->param_count; i++)
        if (kernel->arguments[i].lds_bytes)
            bytes = align_up(bytes, MAX_OF(kernel->signature->params[i].pointee_align, 1)) +
                    MIN_OF(kernel->arguments[i].lds_bytes, UINT32_MAX);
    return bytes;
}

size_t kernel_largest_group(cl_kernel kernel)
{
    uint32_t stated = kernel->signature->max_group_items;
    return stated ? MIN_OF(stated, LIMIT_GROUP_ITEMS) : DEVICE_GROUP_ITEMS;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    Query query = {param_value_size, param_value, param_value_size_ret};
    DRIVER_CALL;
    if (!handle_is(kernel, HANDLE_KERNEL))
        return CL_INVALID_KERNEL;
    switch (param_name) {
    case CL_KERNEL_FUNCTION_NAME: return answer_string(query, kernel->signature->name);
    case CL_KERNEL_NUM_ARGS: return ANSWER(query, cl_uint, (cl_uint)kernel->signature->param_count);
    case CL_KERNEL_REFERENCE_COUNT: return ANSWER(query, cl_uint, kernel->handle.references);
    case CL_KERNEL_CONTEXT: return ANSWER(query, cl_context, kernel->program->context);
    case CL_KERNEL_PROGRAM: return ANSWER(query, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES:
        return answer_string(
            query, kernel->program->origin == FROM_BINARY ? "" : kernel->info->attributes);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info param_name,
                          size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    Query query = {param_value_size, param_value, param_value_size_ret};
    DRIVER_CALL;
    if (!handle_is(kernel, HANDLE_KERNEL))
        return CL_INVALID_KERNEL;
    if (arg_indx >= kernel->signature->param_count)
        return CL_INVALID_ARG_INDEX;
    const ParamInfo *info = &kernel->info->params[arg_indx];
    const char *name = kernel->signature->params[arg_indx].name;
    if (!name || !info->type_name || kernel->program->hides_arguments)
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    switch (param_name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return ANSWER(query, cl_uint, info->space);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return ANSWER(query, cl_uint, info->access);
    case CL_KERNEL_ARG_TYPE_NAME: return answer_string(query, info->type_name);
    case CL_KERNEL_ARG_TYPE_QUALIFIER: return ANSWER(query, cl_bitfield, info->qualifiers);
    case CL_KERNEL_ARG_NAME: return answer_string(query, name);
    default: return CL_INVALID_VALUE;
    }
}

static cl_int check_kernel(cl_kernel kernel, cl_device_id device)
{
    return !handle_is(kernel, HANDLE_KERNEL)    ? CL_INVALID_KERNEL
           : device && device != &driver.device ? CL_INVALID_DEVICE
                                                : CL_SUCCESS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret)
{
    Query query = {param_value_size, param_value, param_value_size_ret};
    DRIVER_CALL;
    cl_int status = check_kernel(kernel, device);
    if (status)
        return status;
    const uint32_t *required = kernel->signature->required_group;
    switch (param_name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return ANSWER(query, size_t, kernel_largest_group(kernel));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return ANSWER(query, size_t, required[0], required[1], required[2]);
    case CL_KERNEL_LOCAL_MEM_SIZE: return ANSWER(query, cl_ulong, kernel_lds_bytes(kernel));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(query, size_t, target_wave_lanes(kernel->info->kernel->target));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return ANSWER(query, cl_ulong, kernel->info->kernel->descriptor.scratch_bytes);
    default: return CL_INVALID_VALUE;
    }
}

/* Zeros if no workgroup has that many. */
static cl_int answer_group_for_count(Query query, cl_kernel kernel, size_t count, size_t lanes)
{
    const uint32_t *required = kernel->signature->required_group;
    size_t largest = kernel_largest_group(kernel), group[3] = {0};
    size_t dimensions = query.value ? query.capacity / sizeof *group : COUNT_OF(group);
    if (!dimensions || dimensions > COUNT_OF(group))
        return CL_INVALID_VALUE;
    if (required[0] ? count == divide_up(largest, lanes) : count && count <= largest / lanes)
        for (size_t axis = 0; axis < COUNT_OF(group); axis++)
            group[axis] = required[0] ? required[axis] : axis ? 1 : count * lanes;
    return answer_bytes(query, group, dimensions * sizeof *group);
}

/* A sub-group is a wave. */
cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device,
                               cl_kernel_sub_group_info param_name, size_t input_value_size,
                               const void *input_value, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    Query query = {param_value_size, param_value, param_value_size_ret};
    DRIVER_CALL;
    cl_int status = check_kernel(kernel, device);
    if (status)
        return status;
    size_t lanes = target_wave_lanes(kernel->info->kernel->target), input[3] = {1, 1, 1};
    bool has_input = input_value && input_value_size && input_value_size <= sizeof input &&
                     input_value_size % sizeof *input == 0;
    if (has_input)
        memcpy(input, input_value, input_value_size);
    size_t items = input[0] * input[1] * input[2];
    switch (param_name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        return has_input ? ANSWER(query, size_t, MIN_OF(items, lanes)) : CL_INVALID_VALUE;
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return has_input ? ANSWER(query, size_t, divide_up(items, lanes)) : CL_INVALID_VALUE;
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        return has_input && input_value_size == sizeof *input
                   ? answer_group_for_count(query, kernel, input[0], lanes)
                   : CL_INVALID_VALUE;
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return ANSWER(query, size_t, divide_up(kernel_largest_group(kernel), lanes));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return ANSWER(query, size_t, 0);
    default: return CL_INVALID_VALUE;
    }
}
