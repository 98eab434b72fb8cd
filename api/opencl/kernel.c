/* Kernel objects and their arguments. */
#include "api/opencl/kernel.h"

#include "api/opencl/memory.h"

#include <string.h>

static void destroy_kernel(Handle *handle)
{
    cl_kernel kernel = (cl_kernel)handle;
    free(kernel->arguments);
    free(kernel->values);
    DRIVER_CALL;
    kernel->program->kernel_count--;
}

static cl_kernel create_kernel(cl_program program, const KernelInfo *info)
{
    const Signature *signature = &info->kernel->signature;
    cl_kernel kernel = handle_create(HANDLE_KERNEL, sizeof *kernel, program, destroy_kernel);
    kernel->program = program;
    kernel->info = info;
    kernel->signature = signature;
    for (size_t i = 0; i < signature->param_count; i++)
        kernel->value_bytes = MAX_OF(kernel->value_bytes, (size_t)signature->params[i].offset +
                                                              signature->params[i].size);
    kernel->arguments = HEAP_NEW(KernelArgument, signature->param_count + 1);
    kernel->values = HEAP_NEW(uint8_t, kernel->value_bytes + 1);
    program->kernel_count++;
    return kernel;
}

static cl_int check_program(cl_program program)
{
    return !handle_is(program, HANDLE_PROGRAM) ? CL_INVALID_PROGRAM
           : program->executable               ? CL_SUCCESS
                                               : CL_INVALID_PROGRAM_EXECUTABLE;
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    DRIVER_CALL;
    cl_int status = check_program(program);
    if (status || !kernel_name)
        return with_error(errcode_ret, status ? status : CL_INVALID_VALUE);
    FOR_EACH(info, &program->executable->kernels)
        if (string_equal(info->kernel->signature.name, kernel_name))
            return with_success(errcode_ret, create_kernel(program, info));
    return with_error(errcode_ret, CL_INVALID_KERNEL_NAME);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret)
{
    DRIVER_CALL;
    cl_int status = check_program(program);
    if (status)
        return status;
    size_t count = program->executable->kernels.count;
    if (kernels && num_kernels < count)
        return CL_INVALID_VALUE;
    for (size_t i = 0; kernels && i < count; i++)
        kernels[i] = create_kernel(program, &program->executable->kernels.items[i]);
    if (num_kernels_ret)
        *num_kernels_ret = (cl_uint)count;
    return CL_SUCCESS;
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret)
{
    DRIVER_CALL;
    if (!handle_is(source_kernel, HANDLE_KERNEL))
        return with_error(errcode_ret, CL_INVALID_KERNEL);
    cl_kernel kernel = create_kernel(source_kernel->program, source_kernel->info);
    memcpy(kernel->arguments, source_kernel->arguments,
           kernel->signature->param_count * sizeof(KernelArgument));
    memcpy(kernel->values, source_kernel->values, kernel->value_bytes);
    return with_success(errcode_ret, kernel);
}

cl_int clRetainKernel(cl_kernel kernel)
{
    return handle_retain(kernel, HANDLE_KERNEL);
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    return handle_release(kernel, HANDLE_KERNEL);
}

static cl_int set_buffer(cl_kernel kernel, const Param *param, size_t size, const void *value,
                         KernelArgument *argument)
{
    if (size != sizeof(cl_mem))
        return CL_INVALID_ARG_SIZE;
    if (value)
        memcpy(&argument->memory, value, size);
    cl_mem memory = argument->memory;
    if (memory &&
        (!handle_is(memory, HANDLE_MEMORY) || memory->context != kernel->program->context))
        return CL_INVALID_MEM_OBJECT;
    uint64_t address = memory ? memory->storage->address : 0;
    memcpy(kernel->values + param->offset, &address, sizeof address);
    return CL_SUCCESS;
}

static cl_int set_argument(cl_kernel kernel, const Param *param, size_t size, const void *value,
                           KernelArgument *argument)
{
    if (param->kind == PARAM_BUFFER)
        return set_buffer(kernel, param, size, value, argument);
    if (param->kind == PARAM_LDS) {
        argument->lds_bytes = size;
        return value ? CL_INVALID_ARG_VALUE : size ? CL_SUCCESS : CL_INVALID_ARG_SIZE;
    }
    if (!value || size != param->size)
        return value ? CL_INVALID_ARG_SIZE : CL_INVALID_ARG_VALUE;
    memcpy(kernel->values + param->offset, value, size);
    return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    DRIVER_CALL;
    if (!handle_is(kernel, HANDLE_KERNEL))
        return CL_INVALID_KERNEL;
    if (arg_index >= kernel->signature->param_count)
        return CL_INVALID_ARG_INDEX;
    KernelArgument argument = {.given = true};
    cl_int refusal = kernel->info->params[arg_index].refusal;
    if (refusal)
        return arg_size == sizeof(void *) ? refusal : CL_INVALID_ARG_SIZE;
    cl_int status =
        set_argument(kernel, &kernel->signature->params[arg_index], arg_size, arg_value, &argument);
    if (!status)
        kernel->arguments[arg_index] = argument;
    return status;
}
