/*
 * A whole OpenCL program for bench/programs.py. It prints one number.
 *
 *     poisson poisson.cl start | launches | solve
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIDE = 512, COUNT = SIDE * SIDE, GROUP = 256, ITERATIONS = 100, LAUNCHES = 5000 };

typedef struct {
    size_t size;
    const void *value;
} Argument;

#define BUFFER(buffer)            \
    {                             \
        sizeof(cl_mem), &(buffer) \
    }
#define VALUE(value)            \
    {                           \
        sizeof(value), &(value) \
    }
#define LAUNCH(kernel, items, ...) launch(kernel, items, (Argument[]){__VA_ARGS__, {0}})

static cl_context context;
static cl_command_queue queue;
static cl_program program;

static void check(cl_int error)
{
    if (error == CL_SUCCESS)
        return;
    fprintf(stderr, "poisson: OpenCL error %d\n", error);
    exit(1);
}

static void start(const char *path)
{
    static char text[1 << 16];
    const char *source = text;
    FILE *file = fopen(path, "r");
    check(file && fread(text, 1, sizeof text - 1, file) ? fclose(file) : CL_INVALID_VALUE);
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL));
}

static cl_mem make_buffer(float value)
{
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, COUNT * sizeof value, NULL, NULL);
    check(clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, COUNT * sizeof value, 0, NULL,
                              NULL));
    return buffer;
}

static void launch(cl_kernel kernel, size_t items, const Argument *arguments)
{
    size_t group = items < GROUP ? items : GROUP;
    for (cl_uint i = 0; arguments[i].size; i++)
        check(clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value));
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
}

/* Microseconds of CPU time, in all threads, for each launch that is waited for. */
static double time_launches(unsigned count)
{
    cl_kernel nothing = clCreateKernel(program, "nothing", NULL);
    cl_mem buffer = make_buffer(0);
    clock_t begin = 0;
    for (unsigned i = 0; i <= count; i++) {
        LAUNCH(nothing, 1, BUFFER(buffer));
        check(clFinish(queue));
        begin = i ? begin : clock();
    }
    return count ? (double)(clock() - begin) * 1e6 / CLOCKS_PER_SEC / count : 0;
}

static float dot_product(cl_kernel kernel, cl_mem sums, cl_mem a, cl_mem b)
{
    float parts[COUNT / GROUP];
    double sum = 0;
    LAUNCH(kernel, COUNT, BUFFER(sums), BUFFER(a), BUFFER(b));
    check(clEnqueueReadBuffer(queue, sums, CL_TRUE, 0, sizeof parts, parts, 0, NULL, NULL));
    for (size_t i = 0; i < COUNT / GROUP; i++)
        sum += parts[i];
    return (float)sum;
}

/* The square of the solution's length. */
static double solve(void)
{
    cl_kernel laplacian = clCreateKernel(program, "laplacian", NULL);
    cl_kernel dot = clCreateKernel(program, "dot_product", NULL);
    cl_kernel combine = clCreateKernel(program, "combine", NULL);
    cl_mem x = make_buffer(0), residual = make_buffer(1), direction = make_buffer(1);
    cl_mem image = make_buffer(0), sums = make_buffer(0);
    const cl_int side = SIDE;
    const float one = 1;
    float norm = dot_product(dot, sums, residual, residual);
    for (unsigned i = 0; i < ITERATIONS; i++) {
        LAUNCH(laplacian, COUNT, BUFFER(image), BUFFER(direction), VALUE(side));
        float step = norm / dot_product(dot, sums, direction, image), back = -step;
        LAUNCH(combine, COUNT, BUFFER(x), BUFFER(direction), VALUE(one), VALUE(step));
        LAUNCH(combine, COUNT, BUFFER(residual), BUFFER(image), VALUE(one), VALUE(back));
        float next = dot_product(dot, sums, residual, residual), ratio = next / norm;
        LAUNCH(combine, COUNT, BUFFER(direction), BUFFER(residual), VALUE(ratio), VALUE(one));
        norm = next;
    }
    return dot_product(dot, sums, x, x);
}

int main(int argc, char **argv)
{
    check(argc == 3 ? CL_SUCCESS : CL_INVALID_VALUE);
    start(argv[1]);
    printf("%g\n", strcmp(argv[2], "solve") == 0
                       ? solve()
                       : time_launches(strcmp(argv[2], "launches") == 0 ? LAUNCHES : 0));
    return 0;
}
