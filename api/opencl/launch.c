/* Enqueues kernels. */
#include "api/opencl/kernel.h"
#include "api/opencl/memory.h"
#include "core/limits.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    cl_uint dimensions;
    const size_t *offset, *global, *local;
} Range;

/* The values of the arguments follow them. */
typedef struct {
    HostLaunch launch;
    HostArgument arguments[];
} KernelRun;

static bool run_kernel(const void *details, Interval *time)
{
    HostResult result = session_launch(session_get(), &((const KernelRun *)details)->launch);
    *time = (Interval){result.start, result.end};
    if (result.printed.length) {
        fwrite(result.printed.data, 1, result.printed.length, stdout);
        fflush(stdout);
    }
    text_free(&result.printed);
    return result.status == LAUNCH_DONE;
}

/* The largest extents that divide the grid, from x on. */
static void choose_group(size_t room, HostLaunch *launch)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t extent = (uint32_t)room;
        while (launch->grid[axis] % extent)
            extent--;
        launch->group[axis] = extent;
        room /= extent;
    }
}

static cl_int settle_group(cl_kernel kernel, const Range *range, HostLaunch *launch)
{
    const uint32_t *required = kernel->signature->required_group;
    size_t largest = kernel_largest_group(kernel), items = 1;
    if (!range->local && !required[0]) {
        choose_group(largest, launch);
        return CL_SUCCESS;
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        size_t extent = axis >= range->dimensions ? 1
                        : range->local            ? range->local[axis]
                                                  : required[axis];
        if (extent > LIMIT_GROUP_ITEMS)
            return CL_INVALID_WORK_ITEM_SIZE;
        if (!extent || (required[0] && extent != required[axis]) ||
            (kernel->signature->uniform_groups && launch->grid[axis] % extent))
            return CL_INVALID_WORK_GROUP_SIZE;
        launch->group[axis] = (uint32_t)extent;
        items *= extent;
    }
    return items > largest ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
}

/* The grid may be empty. */
static cl_int settle_range(cl_kernel kernel, const Range *range, HostLaunch *launch)
{
    if (range->dimensions < 1 || range->dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    launch->dimensions = range->dimensions;
    for (unsigned axis = 0; axis < 3; axis++) {
        bool used = axis < range->dimensions;
        size_t extent = !used ? 1 : range->global ? range->global[axis] : 0;
        launch->offset[axis] = used && range->offset ? range->offset[axis] : 0;
        if (extent > UINT32_MAX)
            return CL_INVALID_GLOBAL_WORK_SIZE;
        if (launch->offset[axis] > SIZE_MAX - extent)
            return CL_INVALID_GLOBAL_OFFSET;
        launch->grid[axis] = (uint32_t)extent;
    }
    uint64_t plane = (uint64_t)launch->grid[0] * launch->grid[1];
    if (!plane || !launch->grid[2])
        return CL_SUCCESS;
    return plane > LIMIT_GRID_ITEMS / launch->grid[2] ? CL_INVALID_GLOBAL_WORK_SIZE
                                                      : settle_group(kernel, range, launch);
}

static cl_int check_kernel(cl_kernel kernel, cl_command_queue queue)
{
    if (!handle_is(kernel, HANDLE_KERNEL))
        return CL_INVALID_KERNEL;
    if (kernel->program->context != queue->context)
        return CL_INVALID_CONTEXT;
    for (size_t i = 0; i < kernel->signature->param_count; i++)
        if (!kernel->arguments[i].given)
            return CL_INVALID_KERNEL_ARGS;
    return kernel_lds_bytes(kernel) > target_lds_bytes(&driver_settings()->target)
               ? CL_OUT_OF_RESOURCES
               : CL_SUCCESS;
}

/* The program may set the arguments again as soon as the call returns. */
static Command launch_command(cl_kernel kernel, const HostLaunch *shape)
{
    size_t count = kernel->signature->param_count;
    KernelRun *run =
        heap_array(1, sizeof *run + count * sizeof(HostArgument) + kernel->value_bytes);
    const uint8_t *values = memcpy(run->arguments + count, kernel->values, kernel->value_bytes);
    run->launch = *shape;
    run->launch.module = kernel->program->executable->module;
    run->launch.kernel = kernel->info->kernel;
    run->launch.arguments = run->arguments;
    Command command = {.run = run_kernel, .details = run};
    command_hold(&command, kernel);
    for (size_t i = 0; i < count; i++) {
        const KernelArgument *argument = &kernel->arguments[i];
        run->arguments[i] = (HostArgument){values + kernel->signature->params[i].offset,
                                           (uint32_t)argument->lds_bytes};
        if (handle_is(argument->memory, HANDLE_MEMORY))
            command_use_memory(&command, argument->memory);
    }
    return command;
}

static cl_int enqueue_kernel(Submission submission, cl_command_type type, cl_kernel kernel,
                             Range range)
{
    DRIVER_CALL;
    HostLaunch shape = {0};
    cl_int status = submission_check(&submission);
    status = status ? status : check_kernel(kernel, submission.queue);
    status = status ? status : settle_range(kernel, &range, &shape);
    if (status)
        return status;
    bool is_empty = !shape.grid[0] || !shape.grid[1] || !shape.grid[2];
    Command command = is_empty ? (Command){0} : launch_command(kernel, &shape);
    return submit(&submission, type, &command, false);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    return enqueue_kernel(SUBMISSION, CL_COMMAND_NDRANGE_KERNEL, kernel,
                          (Range){work_dim, global_work_offset, global_work_size, local_work_size});
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel,
                     cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                     cl_event *event)
{
    const size_t one = 1;
    return enqueue_kernel(SUBMISSION, CL_COMMAND_TASK, kernel, (Range){1, NULL, &one, &one});
}
