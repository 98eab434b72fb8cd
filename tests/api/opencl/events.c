/* The order of commands, callbacks, faults and threads. */
#include "tests/api/opencl/client.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static cl_event fill(cl_command_queue queue, cl_mem buffer, cl_int value, cl_event after)
{
    cl_event event = NULL;
    EXPECT_OK(cl->clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, sizeof value,
                                      after != NULL, after ? &after : NULL, &event));
    return event;
}

static cl_event user_event(void)
{
    return cl->clCreateUserEvent(client.context, NULL);
}

static cl_command_queue new_queue(cl_command_queue_properties properties)
{
    return cl->clCreateCommandQueue(client.context, client.device, properties, NULL);
}

TEST(a_user_event_holds_up_its_own_queue_and_no_other)
{
    client_open();
    cl_command_queue held = new_queue(0);
    cl_mem buffer = client_buffer(4, NULL);
    cl_event gate = user_event();
    fill(held, buffer, 1, gate);
    cl_event second = fill(held, buffer, 2, NULL);
    ck_assert_int_eq(client_read_int(buffer, 0), 0);
    EXPECT_CL(client_status(second), CL_QUEUED);
    EXPECT_OK(cl->clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_CL(cl->clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
    while (client_status(second) !=
           CL_COMPLETE) /* No call waits, so the driver's thread must run it. */
        sched_yield();
    ck_assert_int_eq(client_read_int(buffer, 0), 2);
}

TEST(out_of_order_only_barriers_and_lists_hold_commands_back)
{
    client_open();
    cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem buffer = client_buffer(4, NULL);
    cl_event gate = user_event(), marker;
    fill(queue, buffer, 1, gate);
    EXPECT_OK(cl->clEnqueueMarker(queue, &marker));
    cl_event overtaking = fill(queue, buffer, 2, NULL);
    EXPECT_OK(cl->clEnqueueBarrier(queue));
    cl_event last = fill(queue, buffer, 3, NULL);
    EXPECT_OK(cl->clWaitForEvents(1, &overtaking));
    ck_assert_int_eq(client_read_int(buffer, 0), 2);
    EXPECT_CL(client_status(marker), CL_QUEUED);
    EXPECT_OK(cl->clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(cl->clWaitForEvents(1, &last));
    ck_assert_int_eq(client_read_int(buffer, 0), 3);
}

TEST(a_failed_event_ends_its_dependents_whatever_else_they_wait_for)
{
    client_open();
    cl_mem buffer = client_buffer(4, NULL);
    cl_event gates[] = {user_event(), user_event()}, marker;
    EXPECT_OK(cl->clEnqueueMarkerWithWaitList(client.queue, 2, gates, &marker));
    cl_event dependent = fill(client.queue, buffer, 1, marker);
    EXPECT_OK(cl->clSetUserEventStatus(gates[1], -1));
    EXPECT_CL(cl->clWaitForEvents(1, &dependent), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    cl_int value;
    EXPECT_CL(
        cl->clEnqueueReadBuffer(client.queue, buffer, CL_TRUE, 0, 4, &value, 1, &gates[1], NULL),
        CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ck_assert_int_eq(client_read_int(buffer, 0), 0);
}

static void store_status(cl_event event UNUSED, cl_int status, void *place)
{
    *(cl_int *)place = status;
}

static void read_back(cl_event event UNUSED, cl_int status UNUSED, void *buffer)
{
    fill(client.queue, buffer, client_read_int(buffer, 0) + 1, NULL);
    EXPECT_OK(cl->clFinish(client.queue));
}

TEST(callbacks_have_returned_when_the_queue_finishes_and_may_themselves_wait)
{
    client_open();
    cl_mem buffer = client_buffer(4, NULL);
    cl_event gate = user_event(), event = fill(client.queue, buffer, 5, gate);
    cl_int seen[] = {[CL_COMPLETE] = 9, [CL_RUNNING] = 9, [CL_SUBMITTED] = 9};
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        EXPECT_OK(cl->clSetEventCallback(event, status, store_status, &seen[status]));
    EXPECT_OK(cl->clSetEventCallback(event, CL_COMPLETE, read_back, buffer));
    EXPECT_OK(cl->clReleaseEvent(event));
    ck_assert_int_eq(seen[CL_SUBMITTED], 9);
    EXPECT_OK(cl->clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(cl->clFinish(client.queue));
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        ck_assert_int_eq(seen[status], status);
    ck_assert_int_eq(client_read_int(buffer, 0), 6);
}

TEST(profiling_times_ascend_and_need_the_queues_property)
{
    client_open();
    cl_mem buffer = client_buffer(4, NULL);
    cl_event launch, unprofiled = fill(new_queue(0), buffer, 1, NULL);
    EXPECT_OK(cl->clWaitForEvents(1, &unprofiled));
    EXPECT_OK(client_enqueue_add(client.queue, client_kernel("add"), buffer, 1, 1, &launch));
    EXPECT_OK(cl->clFinish(client.queue));
    cl_ulong before = 1, time;
    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE;
         name++) {
        EXPECT_OK(cl->clGetEventProfilingInfo(launch, name, sizeof time, &time, NULL));
        ck_assert_uint_ge(time, before);
        before = time;
    }
    EXPECT_CL(cl->clGetEventProfilingInfo(unprofiled, CL_PROFILING_COMMAND_END, 8, &time, NULL),
              CL_PROFILING_INFO_NOT_AVAILABLE);
}

TEST(a_fault_fails_the_commands_behind_it_until_the_program_has_heard_of_it)
{
    client_open();
    cl_mem buffer = client_buffer(40, NULL), other = client_buffer(4, NULL);
    cl_event launch;
    EXPECT_OK(client_enqueue_add(client.queue, client_kernel("add"), buffer, 11, 1, &launch));
    fill(client.queue, other, 1, NULL);
    cl_int value;
    EXPECT_CL(cl->clEnqueueReadBuffer(client.queue, other, CL_TRUE, 0, 4, &value, NO_EVENTS),
              CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT_CL(client_status(launch), CL_OUT_OF_RESOURCES);
    ck_assert_int_eq(client_read_int(other, 0), 0);
    EXPECT_CONTAINS(client_messages(), "past the end of buffer data (40 bytes");
}

static void leave_with_kernels_queued(void)
{
    client_open();
    cl_kernel add = client_kernel("add");
    cl_mem large = client_buffer(4 << 20, NULL), small = client_buffer(4, NULL);
    cl_event gate = user_event();
    client_enqueue_add(client.queue, add, large, 1 << 20, 1, NULL);
    client_enqueue_add(client.queue, add, small, 2, 1, NULL);
    cl_command_queue held = new_queue(0);
    cl->clEnqueueWaitForEvents(held, 1, &gate);
    client_enqueue_add(held, add, small, 1, 1, NULL);
    exit(0);
}

TEST(at_exit_queued_kernels_are_run_or_else_counted)
{
    scratch_write("messages", "");
    pid_t child = fork();
    if (!child)
        leave_with_kernels_queued();
    int status = 1;
    waitpid(child, &status, 0);
    ck_assert_int_eq(status, 0);
    EXPECT_CONTAINS(client_messages(), "past the end of buffer data (4 bytes");
    EXPECT_CONTAINS(client_messages(), "ended with 1 kernel not yet run");
}

enum { THREADS = 4, ROUNDS = 50 };

typedef struct {
    cl_kernel add;
    cl_mem shared;
    atomic_int failures;
} Crowd;

static void *work(void *context)
{
    Crowd *crowd = context;
    cl_kernel add = cl->clCloneKernel(crowd->add, NULL);
    cl_command_queue own = new_queue(0);
    for (cl_int round = 0; round < ROUNDS; round++) {
        cl_mem buffer = cl->clCreateBuffer(client.context, CL_MEM_COPY_HOST_PTR, 4, &round, NULL);
        cl_int value = 0;
        crowd->failures +=
            client_enqueue_add(client.queue, add, crowd->shared, 1, 1, NULL) ||
            client_enqueue_add(own, add, buffer, 1, 100, NULL) ||
            cl->clEnqueueReadBuffer(own, buffer, CL_FALSE, 0, 4, &value, NO_EVENTS) ||
            cl->clReleaseMemObject(buffer) || cl->clFinish(own) || value != round + 100;
    }
    crowd->failures += cl->clReleaseKernel(add) || cl->clReleaseCommandQueue(own);
    return NULL;
}

TEST(threads_share_a_context_and_a_queue)
{
    client_open();
    Crowd crowd = {client_kernel("add"), client_buffer(4, NULL), 0};
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, &crowd), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    ck_assert_int_eq(crowd.failures, 0);
    ck_assert_int_eq(client_read_int(crowd.shared, 0), THREADS * ROUNDS);
}
