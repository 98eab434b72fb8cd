#include "core/random.h"
#include "tests/api/opencl/client.h"

#include <stdlib.h>

static cl_mem sub_buffer(cl_mem whole, size_t origin, size_t size)
{
    return cl->clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                 &(cl_buffer_region){origin, size}, NULL);
}

TEST(creation_checks_flags_sizes_and_pointers)
{
    client_open();
    char host[4];
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateBuffer, client.context,
                   CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateBuffer, client.context,
                   CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, host);
    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, client.context, 0, 0, NULL);
    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, client.context, 0, SIZE_MAX, NULL);
    EXPECT_REFUSED(CL_INVALID_HOST_PTR, clCreateBuffer, client.context, 0, 4, host);

    const cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION;
    cl_mem whole = cl->clCreateBuffer(client.context, CL_MEM_READ_ONLY, 256, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSubBuffer, whole, CL_MEM_READ_WRITE, type,
                   &(cl_buffer_region){0, 4});
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSubBuffer, whole, 0, type,
                   &(cl_buffer_region){128, SIZE_MAX});
    EXPECT_REFUSED(CL_MISALIGNED_SUB_BUFFER_OFFSET, clCreateSubBuffer, whole, 0, type,
                   &(cl_buffer_region){4, 4});
    EXPECT_REFUSED(CL_INVALID_MEM_OBJECT, clCreateSubBuffer, sub_buffer(whole, 0, 8), 0, type,
                   &(cl_buffer_region){0, 4});
}

TEST(transfers_stay_inside_the_buffer_and_obey_its_flags)
{
    client_open();
    char host[16] = "";
    cl_mem buffer = cl->clCreateBuffer(client.context, CL_MEM_HOST_READ_ONLY, 8, NULL, NULL);
    EXPECT_OK(cl->clEnqueueReadBuffer(client.queue, buffer, CL_TRUE, 1, 7, host, NO_EVENTS));
    EXPECT_CL(cl->clEnqueueReadBuffer(client.queue, buffer, CL_TRUE, 1, 8, host, NO_EVENTS),
              CL_INVALID_VALUE);
    EXPECT_CL(cl->clEnqueueReadBuffer(client.queue, buffer, CL_TRUE, SIZE_MAX, 2, host, NO_EVENTS),
              CL_INVALID_VALUE);
    EXPECT_CL(cl->clEnqueueWriteBuffer(client.queue, buffer, CL_TRUE, 0, 8, host, NO_EVENTS),
              CL_INVALID_OPERATION);
    EXPECT_REFUSED(CL_INVALID_OPERATION, clEnqueueMapBuffer, client.queue, buffer, CL_TRUE,
                   CL_MAP_WRITE, 0, 8, NO_EVENTS);

    const size_t none[] = {0, 0, 0}, wrapping[] = {0, SIZE_MAX / 2 + 1, 0}, region[] = {2, 1, 1};
    EXPECT_CL(cl->clEnqueueReadBufferRect(client.queue, buffer, CL_TRUE, wrapping, none, region, 2,
                                          0, 0, 0, host, NO_EVENTS),
              CL_INVALID_VALUE);
}

enum { ROW = 7, SLICE = 5 * ROW, BOX_BYTES = 4 * SLICE };

static size_t place_of(const size_t origin[3], const size_t region[3], size_t index)
{
    size_t x = index % region[0], y = index / region[0] % region[1],
           z = index / region[0] / region[1];
    return origin[0] + x + (origin[1] + y) * ROW + (origin[2] + z) * SLICE;
}

/* What the copy should give, found a byte at a time. It is done to `bytes` if it is valid. */
static cl_int model_copy(uint8_t *bytes, const size_t *from, const size_t *to, const size_t *region)
{
    size_t count = region[0] * region[1] * region[2];
    bool read[BOX_BYTES] = {0};
    if (MAX_OF(place_of(from, region, count - 1), place_of(to, region, count - 1)) >= BOX_BYTES)
        return CL_INVALID_VALUE;
    for (size_t i = 0; i < count; i++)
        read[place_of(from, region, i)] = true;
    for (size_t i = 0; i < count; i++)
        if (read[place_of(to, region, i)])
            return CL_MEM_COPY_OVERLAP;
    for (size_t i = 0; i < count; i++)
        bytes[place_of(to, region, i)] = bytes[place_of(from, region, i)];
    return CL_SUCCESS;
}

TEST(rectangular_copies_agree_with_a_model)
{
    client_open();
    Random random = {1};
    uint8_t wanted[BOX_BYTES], got[BOX_BYTES];
    cl_mem buffer = client_buffer(BOX_BYTES, NULL);
    unsigned copies = 0, overlaps = 0;
    for (unsigned trial = 0; trial < 500; trial++) {
        size_t from[3], to[3], region[3];
        for (size_t axis = 0; axis < 3; axis++) {
            from[axis] = random_below(&random, 7 - 2 * axis);
            to[axis] = random_below(&random, 7 - 2 * axis);
            region[axis] = 1 + random_below(&random, 5 - axis);
        }
        for (size_t i = 0; i < BOX_BYTES; i++)
            wanted[i] = (uint8_t)i;
        EXPECT_OK(cl->clEnqueueWriteBuffer(client.queue, buffer, CL_TRUE, 0, BOX_BYTES, wanted,
                                           NO_EVENTS));
        cl_int status = model_copy(wanted, from, to, region);
        EXPECT_CL(cl->clEnqueueCopyBufferRect(client.queue, buffer, buffer, from, to, region, ROW,
                                              SLICE, ROW, SLICE, NO_EVENTS),
                  status);
        EXPECT_OK(
            cl->clEnqueueReadBuffer(client.queue, buffer, CL_TRUE, 0, BOX_BYTES, got, NO_EVENTS));
        ck_assert_mem_eq(got, wanted, BOX_BYTES);
        copies += status == CL_SUCCESS;
        overlaps += status == CL_MEM_COPY_OVERLAP;
    }
    ck_assert(copies > 20 && overlaps > 20);
}

TEST(sub_buffers_of_one_buffer_may_overlap)
{
    client_open();
    cl_mem whole = client_buffer(512, NULL), low = sub_buffer(whole, 0, 256),
           high = sub_buffer(whole, 128, 256);
    EXPECT_CL(cl->clEnqueueCopyBuffer(client.queue, low, high, 0, 0, 129, NO_EVENTS),
              CL_MEM_COPY_OVERLAP);
    EXPECT_OK(cl->clEnqueueCopyBuffer(client.queue, low, high, 0, 0, 128, NO_EVENTS));
}

TEST(a_fill_repeats_its_pattern_over_its_range_alone)
{
    enum { COUNT = 20000 };
    client_open();
    cl_mem buffer = client_buffer((COUNT + 4) * sizeof(cl_int), NULL);
    const cl_int pattern[] = {5, 6};
    EXPECT_CL(cl->clEnqueueFillBuffer(client.queue, buffer, pattern, 8, 4, 8, NO_EVENTS),
              CL_INVALID_VALUE);
    EXPECT_OK(cl->clEnqueueFillBuffer(client.queue, buffer, pattern, 8, 8, COUNT * sizeof(cl_int),
                                      NO_EVENTS));
    cl_int *mapped = cl->clEnqueueMapBuffer(client.queue, buffer, CL_TRUE, CL_MAP_READ, 0,
                                            (COUNT + 4) * sizeof(cl_int), NO_EVENTS, NULL);
    for (size_t i = 0; i < COUNT + 4; i++)
        EXPECT(mapped[i] == (i < 2 || i >= COUNT + 2 ? 0 : pattern[i % 2]), "element %zu", i);
}

TEST(a_mapping_of_the_hosts_memory_is_that_memory_and_is_unmapped_once)
{
    client_open();
    cl_int host[4] = {1, 2, 3, 4};
    cl_mem buffer =
        cl->clCreateBuffer(client.context, CL_MEM_USE_HOST_PTR, sizeof host, host, NULL);
    EXPECT_OK(client_enqueue_add(client.queue, client_kernel("add"), buffer, 4, 10, NULL));
    void *mapped =
        cl->clEnqueueMapBuffer(client.queue, buffer, CL_TRUE, CL_MAP_READ, 8, 8, NO_EVENTS, NULL);
    ck_assert_ptr_eq(mapped, &host[2]);
    ck_assert_int_eq(host[2], 13);
    EXPECT_CL(cl->clEnqueueUnmapMemObject(client.queue, buffer, host, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_OK(cl->clEnqueueUnmapMemObject(client.queue, buffer, mapped, NO_EVENTS));
    EXPECT_CL(cl->clEnqueueUnmapMemObject(client.queue, buffer, mapped, NO_EVENTS),
              CL_INVALID_VALUE);
}

TEST(a_kernel_cannot_leave_a_sub_buffer_or_the_hosts_memory_that_it_was_given)
{
    client_open();
    cl_kernel add = client_kernel("add");
    cl_int host[64] = {0};
    cl_mem whole =
        cl->clCreateBuffer(client.context, CL_MEM_USE_HOST_PTR, 63 * sizeof *host, host, NULL);
    cl_mem part = sub_buffer(whole, 128, 3 * sizeof *host);
    EXPECT_OK(client_enqueue_add(client.queue, add, part, 3, 7, NULL));
    ck_assert_int_eq(client_read_int(whole, 34), 7);
    EXPECT_OK(client_enqueue_add(client.queue, add, part, 4, 1, NULL));
    EXPECT_CL(cl->clFinish(client.queue), CL_OUT_OF_RESOURCES);
    ck_assert_int_eq(host[35], 0);
    EXPECT_OK(client_enqueue_add(client.queue, add, whole, 64, 1, NULL));
    EXPECT_CL(cl->clFinish(client.queue), CL_OUT_OF_RESOURCES);
    ck_assert_int_eq(host[63], 0);
}

static const struct {
    cl_int from, to;
    bool checked, faults;
} tails[] = {{7, 0, false, false}, {7, 0, true, true}, {8, 0, false, true}, {0, 7, false, true}};

TEST_ROWS(only_an_unchecked_load_may_reach_the_rest_of_the_last_dword, COUNT_OF(tails))
{
    if (tails[row].checked)
        setenv("GCNSIM_CHECK", "all", 1);
    client_open();
    _Alignas(4) char host[] = "abcdefghi";
    cl_mem buffer = cl->clCreateBuffer(client.context, CL_MEM_USE_HOST_PTR, 6, host, NULL);
    cl_kernel move = client_kernel("move");
    EXPECT_OK(cl->clSetKernelArg(move, 0, sizeof buffer, &buffer));
    EXPECT_OK(cl->clSetKernelArg(move, 1, sizeof(cl_int), &tails[row].from));
    EXPECT_OK(cl->clSetKernelArg(move, 2, sizeof(cl_int), &tails[row].to));
    EXPECT_OK(cl->clEnqueueTask(client.queue, move, NO_EVENTS));
    EXPECT_CL(cl->clFinish(client.queue), tails[row].faults ? CL_OUT_OF_RESOURCES : CL_SUCCESS);
    ck_assert_mem_eq(host, tails[row].faults ? "abcdefghi" : "\0bcdefghi", sizeof host);
    EXPECT_CONTAINS(client_messages(),
                    tails[row].faults ? "error: 1-byte" : "warning: kernel move");
}
