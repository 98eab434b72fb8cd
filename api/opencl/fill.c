#include "api/opencl/memory.h"

#include <string.h>

enum { LARGEST_PATTERN = sizeof(cl_long16), FILL_BLOCK_BYTES = 1 << 14 };

typedef struct {
    uint8_t *start;
    size_t size, pattern_size;
    uint8_t pattern[LARGEST_PATTERN];
} Fill;

static bool run_fill(const void *details, Interval *time UNUSED)
{
    const Fill *fill = details;
    size_t done = MIN_OF(fill->pattern_size, fill->size);
    memcpy(fill->start, fill->pattern, done);
    for (size_t step; done < fill->size; done += step) {
        step = MIN_OF(MIN_OF(done, FILL_BLOCK_BYTES), fill->size - done);
        memcpy(fill->start + done, fill->start, step);
    }
    session_note_write(session_get(), (uintptr_t)fill->start, fill->size);
    session_spend_transfer(session_get(), fill->size);
    return true;
}

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event)
{
    DRIVER_CALL;
    cl_int status = submission_check(&SUBMISSION);
    status = status ? status : memory_check(buffer, command_queue);
    if (status)
        return status;
    if (!pattern || __builtin_popcountll(pattern_size) != 1 || pattern_size > LARGEST_PATTERN ||
        offset % pattern_size || size % pattern_size || !memory_holds(buffer, offset, size))
        return CL_INVALID_VALUE;
    Fill *fill = HEAP_NEW(Fill, 1);
    *fill = (Fill){.start = buffer->bytes + offset, .size = size, .pattern_size = pattern_size};
    memcpy(fill->pattern, pattern, pattern_size);
    Command command = {.run = run_fill, .details = fill};
    command_use_memory(&command, buffer);
    return submit(&SUBMISSION, CL_COMMAND_FILL_BUFFER, &command, false);
}
