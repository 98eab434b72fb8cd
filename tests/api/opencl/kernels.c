/* Programs made from binaries, their kernels, and launches. */
#include "tests/api/opencl/client.h"

static cl_int try_binary(const Text *code)
{
    cl_int own = 1, status = 1;
    cl->clCreateProgramWithBinary(client.context, 1, &client.device, &code->length,
                                  (const unsigned char **)&code->data, &own, &status);
    EXPECT_CL(own, status);
    return status;
}

TEST(a_binary_must_be_whole_and_for_the_device)
{
    client_open();
    Text ours = client_code_object("kernels.ll", "gfx900"),
         foreign = client_code_object("kernels.ll", "gfx803");
    EXPECT_OK(try_binary(&ours));
    EXPECT_CL(try_binary(&foreign), CL_INVALID_BINARY);
    ours.length /= 2;
    EXPECT_CL(try_binary(&ours), CL_INVALID_BINARY);
    EXPECT_CL(try_binary(&(Text){"s_endpgm\n", 9, 0}), CL_INVALID_BINARY);
    text_free(&ours);
    text_free(&foreign);
}

TEST(a_program_gives_its_kernels_and_binary_and_is_not_rebuilt_under_a_kernel)
{
    client_open();
    cl_program program = client_program("kernels.ll");
    char names[64];
    EXPECT_OK(cl->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    ck_assert_str_eq(names, "add;shape;relay;move");

    static char bytes[1 << 16];
    Text binary = {.data = bytes};
    EXPECT_OK(cl->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size_t), &binary.length,
                                   NULL));
    ck_assert_uint_le(binary.length, sizeof bytes);
    EXPECT_OK(
        cl->clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(char *), &binary.data, NULL));
    EXPECT_OK(try_binary(&binary));

    EXPECT_REFUSED(CL_INVALID_KERNEL_NAME, clCreateKernel, program, "absent");
    cl_kernel kernel = cl->clCreateKernel(program, "add", NULL);
    EXPECT_CL(cl->clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
    EXPECT_OK(cl->clReleaseKernel(kernel));
    EXPECT_OK(cl->clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
}

TEST(arguments_are_checked_and_local_ones_take_room)
{
    client_open();
    cl_kernel relay = client_kernel("relay");
    cl_mem out = client_buffer(4, NULL);
    const cl_int value = 42;
    EXPECT_CL(cl->clSetKernelArg(relay, 3, 4, &value), CL_INVALID_ARG_INDEX);
    EXPECT_CL(cl->clSetKernelArg(relay, 0, 4, &value), CL_INVALID_ARG_SIZE);
    EXPECT_CL(cl->clSetKernelArg(relay, 0, 8, &(uint64_t){12345}), CL_INVALID_MEM_OBJECT);
    EXPECT_CL(cl->clSetKernelArg(relay, 1, 4, &value), CL_INVALID_ARG_VALUE);
    EXPECT_CL(cl->clSetKernelArg(relay, 1, 0, NULL), CL_INVALID_ARG_SIZE);
    EXPECT_CL(cl->clSetKernelArg(relay, 2, 8, &out), CL_INVALID_ARG_SIZE);
    EXPECT_OK(cl->clSetKernelArg(relay, 0, sizeof out, &out));
    EXPECT_OK(cl->clSetKernelArg(relay, 1, SIZE_MAX, NULL));
    EXPECT_CL(cl->clEnqueueTask(client.queue, relay, NO_EVENTS), CL_INVALID_KERNEL_ARGS);
    EXPECT_OK(cl->clSetKernelArg(relay, 2, 4, &value));
    EXPECT_CL(cl->clEnqueueTask(client.queue, relay, NO_EVENTS), CL_OUT_OF_RESOURCES);
    EXPECT_OK(cl->clSetKernelArg(relay, 1, 65536, NULL));
    EXPECT_OK(cl->clEnqueueTask(client.queue, relay, NO_EVENTS));
    ck_assert_int_eq(client_read_int(out, 0), value);
}

TEST(a_launch_keeps_the_arguments_and_objects_that_it_was_enqueued_with)
{
    client_open();
    cl_kernel add = client_kernel("add");
    cl_mem kept = client_buffer(4, NULL), released = client_buffer(4, NULL);
    cl_event gate = cl->clCreateUserEvent(client.context, NULL);
    EXPECT_OK(cl->clEnqueueWaitForEvents(client.queue, 1, &gate));
    EXPECT_OK(client_enqueue_add(client.queue, add, kept, 1, 3, NULL));
    EXPECT_OK(client_enqueue_add(client.queue, add, released, 1, 50, NULL));
    EXPECT_OK(cl->clReleaseMemObject(released));
    EXPECT_OK(cl->clReleaseKernel(add));
    EXPECT_OK(cl->clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_int_eq(client_read_int(kept, 0), 3);
}

TEST(a_buffer_that_was_released_before_the_launch_is_a_fault)
{
    client_open();
    cl_kernel shape = client_kernel("shape");
    cl_mem out = client_buffer(64, NULL);
    EXPECT_OK(cl->clSetKernelArg(shape, 0, sizeof out, &out));
    EXPECT_OK(cl->clReleaseMemObject(out));
    EXPECT_OK(cl->clEnqueueTask(client.queue, shape, NO_EVENTS));
    EXPECT_CL(cl->clFinish(client.queue), CL_OUT_OF_RESOURCES);
    EXPECT_CONTAINS(client_messages(), "freed");
}

TEST(the_range_reaches_the_kernel_with_a_workgroup_that_divides_it)
{
    client_open();
    struct {
        uint16_t header, dimensions, group[3], reserved;
        uint32_t grid[3];
        uint64_t offset[3];
    } seen;
    cl_kernel shape = client_kernel("shape");
    cl_mem out = client_buffer(sizeof seen, NULL);
    const size_t offset[] = {UINT64_C(1) << 40, 2, 3}, grid[] = {50, 14, 9};
    EXPECT_OK(cl->clSetKernelArg(shape, 0, sizeof out, &out));
    EXPECT_OK(cl->clEnqueueNDRangeKernel(client.queue, shape, 3, offset, grid, NULL, NO_EVENTS));
    EXPECT_OK(
        cl->clEnqueueReadBuffer(client.queue, out, CL_TRUE, 0, sizeof seen, &seen, NO_EVENTS));
    ck_assert_uint_eq(seen.dimensions, 3);
    for (size_t axis = 0; axis < 3; axis++) {
        ck_assert_uint_eq(seen.grid[axis], grid[axis]);
        ck_assert_uint_eq(seen.offset[axis], offset[axis]);
        ck_assert_uint_eq(seen.group[axis], ((size_t[]){50, 2, 1})[axis]);
    }
}

static const struct {
    cl_uint dimensions;
    size_t offset[3], grid[3], group[3];
    cl_int status;
} ranges[] = {
    {2, {0}, {64, 8}, {32, 4}, CL_SUCCESS},
    {2, {0}, {64, 8}, {0}, CL_SUCCESS},
    {2, {0}, {0, 8}, {32, 4}, CL_SUCCESS},
    {0, {0}, {64, 8}, {32, 4}, CL_INVALID_WORK_DIMENSION},
    {4, {0}, {64, 8}, {32, 4}, CL_INVALID_WORK_DIMENSION},
    {1, {0}, {64}, {32}, CL_INVALID_WORK_GROUP_SIZE},
    {2, {0}, {64, 8}, {64, 2}, CL_INVALID_WORK_GROUP_SIZE},
    {2, {0}, {65, 8}, {32, 4}, CL_INVALID_WORK_GROUP_SIZE},
    {2, {0}, {2048, 8}, {2048, 4}, CL_INVALID_WORK_ITEM_SIZE},
    {2, {0}, {UINT64_C(1) << 32, 8}, {32, 4}, CL_INVALID_GLOBAL_WORK_SIZE},
    {2, {0}, {1 << 20, 1 << 20}, {32, 4}, CL_INVALID_GLOBAL_WORK_SIZE},
    {2, {SIZE_MAX - 8}, {64, 8}, {32, 4}, CL_INVALID_GLOBAL_OFFSET},
};

TEST(ranges_must_suit_the_kernel)
{
    client_open();
    cl_kernel kernel = cl->clCreateKernel(client_program("described.s"), "described", NULL);
    EXPECT_OK(cl->clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
    EXPECT_OK(cl->clSetKernelArg(kernel, 1, 4, &(cl_uint){0}));
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        cl_int status = cl->clEnqueueNDRangeKernel(
            client.queue, kernel, ranges[i].dimensions, ranges[i].offset, ranges[i].grid,
            ranges[i].group[0] ? ranges[i].group : NULL, NO_EVENTS);
        EXPECT(status == ranges[i].status, "range %zu gives %d", i, status);
    }
    EXPECT_OK(cl->clFinish(client.queue));
}

TEST(queries_give_what_the_metadata_says)
{
    client_open();
    cl_kernel kernel = cl->clCreateKernel(client_program("described.s"), "described", NULL);
    char text[16];
    cl_uint space;
    cl_ulong number;
    EXPECT_OK(cl->clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
    ck_assert_str_eq(text, "float4*");
    EXPECT_OK(cl->clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    ck_assert_str_eq(text, "count");
    EXPECT_CL(cl->clGetKernelArgInfo(kernel, 2, CL_KERNEL_ARG_NAME, sizeof text, text, NULL),
              CL_INVALID_ARG_INDEX);
    EXPECT_OK(cl->clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER, 4, &space, NULL));
    ck_assert_uint_eq(space, CL_KERNEL_ARG_ADDRESS_CONSTANT);
    EXPECT_OK(cl->clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER, 8, &number, NULL));
    ck_assert_uint_eq(number, CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
    EXPECT_OK(
        cl->clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, 8, &number, NULL));
    ck_assert_uint_eq(number, 40);
    EXPECT_OK(cl->clGetKernelSubGroupInfo(kernel, NULL, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 16,
                                          (size_t[]){32, 3}, 8, &number, NULL));
    ck_assert_uint_eq(number, 2);
}
