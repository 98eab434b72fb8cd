/* Reads, writes and copies. A plain one is a box of one row. */
#include "api/opencl/memory.h"

#include <string.h>

/* The source or the destination, as the program gave it. */
typedef struct {
    bool on_host;
    cl_mem memory;
    const void *pointer;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
} Side;

#define IN_BUFFER(buffer, ...) ((Side){false, buffer, NULL, __VA_ARGS__})
#define ON_HOST(pointer, ...) ((Side){true, NULL, pointer, __VA_ARGS__})
#define ROW_AT(offset) (size_t[]){offset, 0, 0}, 0, 0
#define ROW_OF(size) ((size_t[]){size, 1, 1})

typedef struct {
    uint8_t *start;
    size_t row_pitch, slice_pitch;
} Box;

typedef struct {
    Box to, from;
    size_t region[3];
} Copy;

static uint8_t *row_start(const Box *box, const size_t region[3], size_t row)
{
    return box->start + row / region[1] * box->slice_pitch + row % region[1] * box->row_pitch;
}

static bool run_copy(const void *details, Interval *time UNUSED)
{
    const Copy *copy = details;
    Session *session = session_get();
    size_t rows = copy->region[1] * copy->region[2], size = copy->region[0];
    for (size_t row = 0; row < rows; row++) {
        uint8_t *to = row_start(&copy->to, copy->region, row);
        const uint8_t *from = row_start(&copy->from, copy->region, row);
        if (to != from)
            memmove(to, from, size);
        session_note_copy(session, (uintptr_t)to, (uintptr_t)from, size);
    }
    session_spend_transfer(session, rows * size);
    return true;
}

/* The offset of a byte in a box; false if it overflows. */
static bool find_offset(const Box *box, size_t x, size_t y, size_t z, size_t *offset)
{
    size_t rows, slices;
    return !__builtin_mul_overflow(y, box->row_pitch, &rows) &&
           !__builtin_mul_overflow(z, box->slice_pitch, &slices) &&
           !__builtin_add_overflow(rows, slices, offset) &&
           !__builtin_add_overflow(*offset, x, offset);
}

static bool place_box(const Side *side, const size_t region[3], Box *box)
{
    size_t least_slice, start, extent;
    box->row_pitch = side->row_pitch ? side->row_pitch : region[0];
    if (!side->origin || box->row_pitch < region[0] ||
        __builtin_mul_overflow(region[1], box->row_pitch, &least_slice))
        return false;
    box->slice_pitch = side->slice_pitch ? side->slice_pitch : least_slice;
    if (box->slice_pitch < least_slice || box->slice_pitch % box->row_pitch ||
        !find_offset(box, side->origin[0], side->origin[1], side->origin[2], &start) ||
        !find_offset(box, region[0], region[1] - 1, region[2] - 1, &extent) ||
        (side->on_host ? !side->pointer : !memory_holds(side->memory, start, extent)))
        return false;
    box->start = (side->on_host ? (uint8_t *)side->pointer : side->memory->bytes) + start;
    return true;
}

/* The rows of each box ascend, so they are merged like two sorted lists. */
static bool overlaps(const Copy *copy)
{
    size_t rows = copy->region[1] * copy->region[2], size = copy->region[0];
    for (size_t written = 0, read = 0; written < rows && read < rows;) {
        const uint8_t *to = row_start(&copy->to, copy->region, written);
        const uint8_t *from = row_start(&copy->from, copy->region, read);
        if (to + size <= from)
            written++;
        else if (from + size <= to)
            read++;
        else
            return true;
    }
    return false;
}

static cl_int plan_copy(const Submission *submission, const Side *to, const Side *from,
                        const size_t *region, Copy *copy)
{
    cl_int status = submission_check(submission);
    if (!status && !from->on_host)
        status = memory_check(from->memory, submission->queue);
    if (!status && !to->on_host)
        status = memory_check(to->memory, submission->queue);
    if (status)
        return status;
    if (!region || !region[0] || !region[1] || !region[2] || !place_box(to, region, &copy->to) ||
        !place_box(from, region, &copy->from))
        return CL_INVALID_VALUE;
    memcpy(copy->region, region, sizeof copy->region);
    if (to->on_host)
        return from->memory->flags & NO_HOST_READS ? CL_INVALID_OPERATION : CL_SUCCESS;
    if (from->on_host)
        return to->memory->flags & NO_HOST_WRITES ? CL_INVALID_OPERATION : CL_SUCCESS;
    if (to->memory == from->memory && copy->to.row_pitch != copy->from.row_pitch &&
        copy->to.slice_pitch != copy->from.slice_pitch)
        return CL_INVALID_VALUE;
    return memory_root(to->memory) == memory_root(from->memory) && overlaps(copy)
               ? CL_MEM_COPY_OVERLAP
               : CL_SUCCESS;
}

static cl_int enqueue_copy(Submission submission, cl_command_type type, cl_bool blocking, Side to,
                           Side from, const size_t *region)
{
    DRIVER_CALL;
    Copy copy;
    cl_int status = plan_copy(&submission, &to, &from, region, &copy);
    if (status)
        return status;
    Command command = {.run = run_copy, .details = memcpy(HEAP_NEW(Copy, 1), &copy, sizeof copy)};
    command.uses_host = to.on_host || from.on_host;
    if (to.memory)
        command_use_memory(&command, to.memory);
    if (from.memory)
        command_use_memory(&command, from.memory);
    return submit(&submission, type, &command, blocking);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event)
{
    return enqueue_copy(SUBMISSION, CL_COMMAND_READ_BUFFER, blocking_read, ON_HOST(ptr, ROW_AT(0)),
                        IN_BUFFER(buffer, ROW_AT(offset)), ROW_OF(size));
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void *ptr,
                            cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                            cl_event *event)
{
    return enqueue_copy(SUBMISSION, CL_COMMAND_WRITE_BUFFER, blocking_write,
                        IN_BUFFER(buffer, ROW_AT(offset)), ON_HOST(ptr, ROW_AT(0)), ROW_OF(size));
}

cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event)
{
    return enqueue_copy(SUBMISSION, CL_COMMAND_COPY_BUFFER, CL_FALSE,
                        IN_BUFFER(dst_buffer, ROW_AT(dst_offset)),
                        IN_BUFFER(src_buffer, ROW_AT(src_offset)), ROW_OF(size));
}

cl_int clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                               const size_t *buffer_origin, const size_t *host_origin,
                               const size_t *region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, cl_uint num_events_in_wait_list,
                               const cl_event *event_wait_list, cl_event *event)
{
    return enqueue_copy(SUBMISSION, CL_COMMAND_READ_BUFFER_RECT, blocking_read,
                        ON_HOST(ptr, host_origin, host_row_pitch, host_slice_pitch),
                        IN_BUFFER(buffer, buffer_origin, buffer_row_pitch, buffer_slice_pitch),
                        region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer,
                                cl_bool blocking_write, const size_t *buffer_origin,
                                const size_t *host_origin, const size_t *region,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void *ptr,
                                cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                cl_event *event)
{
    return enqueue_copy(SUBMISSION, CL_COMMAND_WRITE_BUFFER_RECT, blocking_write,
                        IN_BUFFER(buffer, buffer_origin, buffer_row_pitch, buffer_slice_pitch),
                        ON_HOST(ptr, host_origin, host_row_pitch, host_slice_pitch), region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin,
                               const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event)
{
    return enqueue_copy(SUBMISSION, CL_COMMAND_COPY_BUFFER_RECT, CL_FALSE,
                        IN_BUFFER(dst_buffer, dst_origin, dst_row_pitch, dst_slice_pitch),
                        IN_BUFFER(src_buffer, src_origin, src_row_pitch, src_slice_pitch), region);
}
