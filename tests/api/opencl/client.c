#include "tests/api/opencl/client.h"

#include "core/file.h"
#include "core/limits.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

const cl_icd_dispatch *cl;
Client client;

void client_open(void)
{
    int messages = open(scratch_path("messages"), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    ck_assert_int_ge(dup2(messages, STDERR_FILENO), 0);
    const char *path = shell("printf %%s \"$BUILT/drivers/libgcnsim-opencl.so\"").out;
    void *library = dlopen(path, RTLD_NOW);
    EXPECT(library, "%s", dlerror());
    cl_api_clGetExtensionFunctionAddress find = dlsym(library, "clGetExtensionFunctionAddress");
    clIcdGetPlatformIDsKHR_fn list_platforms = find("clIcdGetPlatformIDsKHR");
    EXPECT_OK(list_platforms(1, &client.platform, NULL));
    cl = *(const cl_icd_dispatch **)client.platform;
    EXPECT_OK(cl->clGetDeviceIDs(client.platform, CL_DEVICE_TYPE_GPU, 1, &client.device, NULL));
    client.context = cl->clCreateContext(NULL, 1, &client.device, NULL, NULL, NULL);
    client.queue =
        cl->clCreateCommandQueue(client.context, client.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    ck_assert_ptr_nonnull(client.queue);
}

const char *client_messages(void)
{
    return scratch_read("messages");
}

Text client_code_object(const char *file, const char *mcpu)
{
    Outcome made = shell("gcnsim %s \"$SOURCE/tests/api/opencl/%s\" --mcpu %s -o code.o",
                         ends_with(file, ".s") ? "as" : "compile", file, mcpu);
    EXPECT_STATUS(made, 0);
    Text bytes = {0};
    Diag diag = {0};
    ck_assert(file_read(scratch_path("code.o"), LIMIT_OBJECT_FILE_BYTES, &bytes, &diag));
    return bytes;
}

cl_program client_program(const char *file)
{
    Text code = client_code_object(file, "gfx900");
    cl_program program =
        cl->clCreateProgramWithBinary(client.context, 1, &client.device, &code.length,
                                      (const unsigned char **)&code.data, NULL, NULL);
    text_free(&code);
    EXPECT_OK(cl->clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return program;
}

cl_kernel client_kernel(const char *name)
{
    cl_program program = client_program("kernels.ll");
    cl_kernel kernel = cl->clCreateKernel(program, name, NULL);
    ck_assert_ptr_nonnull(kernel);
    EXPECT_OK(cl->clReleaseProgram(program));
    return kernel;
}

cl_mem client_buffer(size_t size, const void *contents)
{
    cl_mem buffer = cl->clCreateBuffer(client.context, contents ? CL_MEM_COPY_HOST_PTR : 0, size,
                                       (void *)contents, NULL);
    ck_assert_ptr_nonnull(buffer);
    return buffer;
}

cl_int client_enqueue_add(cl_command_queue queue, cl_kernel add, cl_mem buffer, size_t items,
                          cl_int amount, cl_event *event)
{
    cl_int status = cl->clSetKernelArg(add, 0, sizeof buffer, &buffer);
    status = status ? status : cl->clSetKernelArg(add, 1, sizeof amount, &amount);
    return status ? status
                  : cl->clEnqueueNDRangeKernel(queue, add, 1, NULL, &items, NULL, 0, NULL, event);
}

cl_int client_read_int(cl_mem buffer, size_t index)
{
    cl_int value = 0;
    EXPECT_OK(cl->clEnqueueReadBuffer(client.queue, buffer, CL_TRUE, index * sizeof value,
                                      sizeof value, &value, NO_EVENTS));
    return value;
}

cl_int client_status(cl_event event)
{
    cl_int status = CL_QUEUED;
    EXPECT_OK(
        cl->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}
