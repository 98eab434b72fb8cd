/*
 * An ordinary OpenCL program with an ordinary mistake: the grid is rounded up to whole workgroups,
 * and the kernel's guard lets one work-item too many through.
 *
 *     cc overrun.c -lOpenCL -o overrun && gcnsim exec --check -- ./overrun
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1000, GROUP = 64 };

static const char *source = "kernel void squares(global int *out, int count)\n"
                            "{\n"
                            "    int i = get_global_id(0);\n"
                            "    if (i <= count)\n"
                            "        out[i] = i * i;\n"
                            "}\n";

static void check(cl_int error, const char *step)
{
    if (error == CL_SUCCESS)
        return;
    fprintf(stderr, "overrun: %s gave error %d\n", step, error);
    exit(1);
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int error, count = COUNT, squares[COUNT];
    check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error, "making a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
    check(error, "making a queue");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "building");
    cl_kernel kernel = clCreateKernel(program, "squares", &error);
    check(error, "finding the kernel");
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof squares, NULL, &error);
    check(error, "making a buffer");

    const size_t group = GROUP, grid = (COUNT + group - 1) / group * group;
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out), "setting an argument");
    check(clSetKernelArg(kernel, 1, sizeof count, &count), "setting an argument");
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &grid, &group, 0, NULL, NULL),
          "launching");
    check(clFinish(queue), "waiting for the kernel");
    check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof squares, squares, 0, NULL, NULL),
          "reading the results");
    printf("999 squared is %d\n", squares[999]);
    return 0;
}
