#include "api/opencl/program.h"

#include "api/opencl/device.h"
#include "api/opencl/query.h"

#include <string.h>

static void destroy_program(Handle *handle)
{
    cl_program program = (cl_program)handle;
    executable_free(program->executable);
    text_free(&program->source);
    text_free(&program->binary.contents);
    text_free(&program->options);
    text_free(&program->log);
}

cl_program program_create(cl_context context, ProgramOrigin origin)
{
    cl_program program = handle_create(HANDLE_PROGRAM, sizeof *program, context, destroy_program);
    program->context = context;
    program->origin = origin;
    program->status = CL_BUILD_NONE;
    return program;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    DRIVER_CALL;
    if (!handle_is(context, HANDLE_CONTEXT))
        return with_error(errcode_ret, CL_INVALID_CONTEXT);
    bool given = count && strings;
    for (cl_uint i = 0; given && i < count; i++)
        given = strings[i] != NULL;
    if (!given)
        return with_error(errcode_ret, CL_INVALID_VALUE);
    cl_program program = program_create(context, FROM_SOURCE);
    /* Programs often count a string's NUL in its length. */
    for (cl_uint i = 0; i < count; i++)
        text_add_bytes(&program->source, strings[i],
                       lengths && lengths[i] ? strnlen(strings[i], lengths[i])
                                             : strlen(strings[i]));
    return with_success(errcode_ret, program);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret)
{
    DRIVER_CALL;
    if (!handle_is(context, HANDLE_CONTEXT))
        return with_error(errcode_ret, CL_INVALID_CONTEXT);
    cl_int status = num_devices ? device_check_list(num_devices, device_list) : CL_INVALID_VALUE;
    if (status || !lengths || !binaries)
        return with_error(errcode_ret, status ? status : CL_INVALID_VALUE);
    Binary binary = {0};
    for (cl_uint i = 0; i < num_devices; i++) {
        text_free(&binary.contents);
        cl_int own = !lengths[i] || !binaries[i]                     ? CL_INVALID_VALUE
                     : binary_read(binaries[i], lengths[i], &binary) ? CL_SUCCESS
                                                                     : CL_INVALID_BINARY;
        if (binary_status)
            binary_status[i] = own;
        status = status ? status : own;
    }
    if (status) {
        text_free(&binary.contents);
        return with_error(errcode_ret, status);
    }
    cl_program program = program_create(context, FROM_BINARY);
    program->binary = binary;
    return with_success(errcode_ret, program);
}

cl_int clRetainProgram(cl_program program)
{
    return handle_retain(program, HANDLE_PROGRAM);
}

cl_int clReleaseProgram(cl_program program)
{
    return handle_release(program, HANDLE_PROGRAM);
}

static cl_int answer_about_binary(Query query, cl_program program, cl_program_info name)
{
    Text bytes = {0};
    binary_write(&program->binary, &bytes);
    size_t size = bytes.length;
    cl_int status;
    if (name == CL_PROGRAM_BINARY_SIZES) {
        status = ANSWER(query, size_t, size);
    } else {
        /* The program gives a list of places, which stays as it is. */
        unsigned char *place = NULL;
        if (query.value && query.capacity >= sizeof place)
            memcpy(&place, query.value, sizeof place);
        status = ANSWER(query, unsigned char *, place);
        if (place && size)
            memcpy(place, bytes.data, size);
    }
    text_free(&bytes);
    return status;
}

static cl_int answer_about_kernels(Query query, const Executable *executable, cl_program_info name)
{
    if (!executable)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    if (name == CL_PROGRAM_NUM_KERNELS)
        return ANSWER(query, size_t, executable->kernels.count);
    Text names = {0};
    FOR_EACH(info, &executable->kernels)
        text_printf(&names, "%s%s", names.length ? ";" : "", info->kernel->signature.name);
    cl_int status = answer_string(query, text_string(&names));
    text_free(&names);
    return status;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret)
{
    Query query = {param_value_size, param_value, param_value_size_ret};
    DRIVER_CALL;
    if (!handle_is(program, HANDLE_PROGRAM))
        return CL_INVALID_PROGRAM;
    switch (param_name) {
    case CL_PROGRAM_REFERENCE_COUNT: return ANSWER(query, cl_uint, program->handle.references);
    case CL_PROGRAM_CONTEXT: return ANSWER(query, cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES: return ANSWER(query, cl_uint, 1);
    case CL_PROGRAM_DEVICES: return ANSWER(query, cl_device_id, &driver.device);
    case CL_PROGRAM_SOURCE: return answer_string(query, text_string(&program->source));
    case CL_PROGRAM_IL: return answer_bytes(query, NULL, 0);
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES: return answer_about_binary(query, program, param_name);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
        return answer_about_kernels(query, program->executable, param_name);
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: return ANSWER(query, cl_bool, CL_FALSE);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device,
                             cl_program_build_info param_name, size_t param_value_size,
                             void *param_value, size_t *param_value_size_ret)
{
    Query query = {param_value_size, param_value, param_value_size_ret};
    DRIVER_CALL;
    if (!handle_is(program, HANDLE_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (device != &driver.device)
        return CL_INVALID_DEVICE;
    switch (param_name) {
    case CL_PROGRAM_BUILD_STATUS: return ANSWER(query, cl_build_status, program->status);
    case CL_PROGRAM_BUILD_OPTIONS: return answer_string(query, text_string(&program->options));
    case CL_PROGRAM_BUILD_LOG: return answer_string(query, text_string(&program->log));
    case CL_PROGRAM_BINARY_TYPE: return ANSWER(query, cl_program_binary_type, program->binary.type);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return ANSWER(query, size_t,
                      program->executable ? executable_variable_bytes(program->executable) : 0);
    default: return CL_INVALID_VALUE;
    }
}
