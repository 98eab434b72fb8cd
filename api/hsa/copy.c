#include "api/hsa/copy.h"

#include "api/hsa/signal.h"

#include <inttypes.h>

/* One side of a copy. */
typedef struct {
    uint64_t address, row_pitch, slice_pitch;
} Layout;

typedef struct {
    Layout to, from;
    uint64_t row_bytes, rows, slices;
} Transfer;

typedef struct Copy {
    struct Copy *next;
    Transfer transfer;
    hsa_signal_t completion;
    uint32_t dependency_count; /* of those that have not been seen at 0 */
    hsa_signal_t dependencies[];
} Copy;

/* Where the host finds a range. NULL, after a message, if it runs out of the device's memory. */
static uint8_t *reach(uint64_t address, uint64_t size, const char *operation)
{
    uint8_t *bytes = session_bytes(runtime.session, address, size);
    if (bytes)
        return bytes;
    hsa_amd_pointer_info_t info = {.size = sizeof info};
    hsa_amd_pointer_info(as_pointer(address), &info, NULL, NULL, NULL);
    if (address - (uintptr_t)info.agentBaseAddress < info.sizeInBytes)
        session_say(runtime.session,
                    "error: %s %" PRIu64 " bytes at offset %" PRIu64
                    " runs past the end of a buffer (%zu bytes at %p)",
                    operation, size, address - (uintptr_t)info.agentBaseAddress, info.sizeInBytes,
                    info.agentBaseAddress);
    else if (!address || address_is_reserved(address, size))
        session_say(runtime.session, "error: %s %" PRIu64 " bytes at 0x%" PRIx64 " is in no buffer",
                    operation, size, address);
    else
        return as_pointer(address);
    session_note_fault(runtime.session);
    return NULL;
}

static uint64_t row_offset(const Layout *layout, uint64_t slice, uint64_t row)
{
    return slice * layout->slice_pitch + row * layout->row_pitch;
}

static uint8_t *reach_side(const Transfer *transfer, const Layout *side, const char *operation)
{
    uint64_t size =
        row_offset(side, transfer->slices - 1, transfer->rows - 1) + transfer->row_bytes;
    return reach(side->address, size, operation);
}

static bool is_empty(const Transfer *transfer)
{
    return !transfer->row_bytes || !transfer->rows || !transfer->slices;
}

static bool reach_both(const Transfer *transfer, uint8_t **to, uint8_t **from)
{
    *to = reach_side(transfer, &transfer->to, "a copy to");
    *from = reach_side(transfer, &transfer->from, "a copy from");
    return *to && *from;
}

static bool perform(const Transfer *transfer)
{
    uint8_t *to, *from;
    if (is_empty(transfer))
        return true;
    if (!reach_both(transfer, &to, &from))
        return false;
    for (uint64_t slice = 0; slice < transfer->slices; slice++) {
        for (uint64_t row = 0; row < transfer->rows; row++) {
            uint64_t into = row_offset(&transfer->to, slice, row);
            uint64_t out_of = row_offset(&transfer->from, slice, row);
            memmove(to + into, from + out_of, transfer->row_bytes);
            session_note_copy(runtime.session, transfer->to.address + into,
                              transfer->from.address + out_of, transfer->row_bytes);
        }
    }
    session_spend_transfer(runtime.session,
                           transfer->row_bytes * transfer->rows * transfer->slices);
    return true;
}

static bool has_copies(void *context UNUSED)
{
    bool any = false;
    for (unsigned engine = 0; engine < COPY_ENGINES; engine++)
        any |= runtime.copies[engine].first != NULL;
    return any;
}

/* Leaves the number of an engine whose first copy may begin in `*context`. */
static bool find_ready(void *context)
{
    unsigned *engine = context;
    for (*engine = 0; *engine < COPY_ENGINES; ++*engine) {
        Copy *copy = runtime.copies[*engine].first;
        while (copy && copy->dependency_count &&
               signal_value(copy->dependencies[copy->dependency_count - 1]) == 0)
            copy->dependency_count--;
        if (copy && !copy->dependency_count)
            return true;
    }
    return false;
}

bool copies_can_progress(void)
{
    unsigned engine;
    return runtime.copying || find_ready(&engine);
}

static void *run_engines(void *context UNUSED)
{
    runtime_lock();
    for (;;) {
        unsigned engine;
        runtime_wait(has_copies, NULL);
        runtime_poll(find_ready, &engine, FOREVER);
        Copy *copy = runtime.copies[engine].first;
        runtime.copies[engine].first = copy->next;
        runtime.copying = true;
        runtime_unlock();
        uint64_t start = session_clock(runtime.session);
        perform(&copy->transfer);
        uint64_t end = session_clock(runtime.session);
        runtime_lock();
        runtime.copying = false;
        signal_complete(copy->completion, start, end);
        free(copy);
    }
    return NULL;
}

static hsa_status_t enqueue(unsigned engine, Copy *copy)
{
    REQUIRE(signal_is_valid(copy->completion), INVALID_SIGNAL);
    for (uint32_t i = 0; i < copy->dependency_count; i++)
        REQUIRE(signal_is_valid(copy->dependencies[i]), INVALID_SIGNAL);
    if (!runtime.copies_started)
        runtime.copies_started = runtime_start_thread(run_engines, NULL);
    REQUIRE(runtime.copies_started, OUT_OF_RESOURCES);
    if (runtime.copies[engine].first)
        runtime.copies[engine].last->next = copy;
    else
        runtime.copies[engine].first = copy;
    runtime.copies[engine].last = copy;
    runtime_notify();
    return HSA_STATUS_SUCCESS;
}

static hsa_status_t submit(unsigned engine, Transfer transfer, uint32_t dependency_count,
                           const hsa_signal_t *dependencies, hsa_signal_t completion)
{
    uint8_t *to, *from;
    REQUIRE_RUNTIME();
    REQUIRE(dependencies || !dependency_count, INVALID_ARGUMENT);
    REQUIRE(is_empty(&transfer) || reach_both(&transfer, &to, &from), INVALID_ARGUMENT);
    Copy *copy = heap_array(1, sizeof *copy + dependency_count * sizeof *dependencies);
    *copy = (Copy){NULL, transfer, completion, dependency_count};
    for (uint32_t i = 0; i < dependency_count; i++)
        copy->dependencies[i] = dependencies[i];
    runtime_lock();
    hsa_status_t status = enqueue(engine, copy);
    runtime_unlock();
    if (status)
        free(copy);
    return status;
}

static Transfer linear(void *to, const void *from, size_t size)
{
    return (Transfer){{.address = (uintptr_t)to}, {.address = (uintptr_t)from}, size, 1, 1};
}

static unsigned engine_between(hsa_agent_t to, hsa_agent_t from)
{
    return to.handle == from.handle ? COPY_WITHIN : to.handle == AGENT_GPU ? COPY_IN : COPY_OUT;
}

hsa_status_t hsa_memory_copy(void *dst, const void *src, size_t size)
{
    Transfer transfer = linear(dst, src, size);
    REQUIRE_RUNTIME();
    REQUIRE(dst && src && perform(&transfer), INVALID_ARGUMENT);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy(void *dst, hsa_agent_t dst_agent, const void *src,
                                       hsa_agent_t src_agent, size_t size, uint32_t num_dep_signals,
                                       const hsa_signal_t *dep_signals,
                                       hsa_signal_t completion_signal)
{
    REQUIRE(agent_is_valid(dst_agent) && agent_is_valid(src_agent), INVALID_AGENT);
    return submit(engine_between(dst_agent, src_agent), linear(dst, src, size), num_dep_signals,
                  dep_signals, completion_signal);
}

hsa_status_t hsa_amd_memory_copy_engine_status(hsa_agent_t dst_agent, hsa_agent_t src_agent,
                                               uint32_t *engine_ids_mask)
{
    REQUIRE(agent_is_valid(dst_agent) && agent_is_valid(src_agent), INVALID_AGENT);
    REQUIRE(engine_ids_mask, INVALID_ARGUMENT);
    *engine_ids_mask = 1u << engine_between(dst_agent, src_agent);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy_on_engine(void *dst, hsa_agent_t dst_agent, const void *src,
                                                 hsa_agent_t src_agent, size_t size,
                                                 uint32_t num_dep_signals,
                                                 const hsa_signal_t *dep_signals,
                                                 hsa_signal_t completion_signal, uint32_t engine_id,
                                                 bool force_copy_on_sdma UNUSED)
{
    REQUIRE(agent_is_valid(dst_agent) && agent_is_valid(src_agent), INVALID_AGENT);
    REQUIRE(__builtin_popcount(engine_id) == 1 && engine_id < 1u << COPY_ENGINES, INVALID_ARGUMENT);
    return submit((unsigned)__builtin_ctz(engine_id), linear(dst, src, size), num_dep_signals,
                  dep_signals, completion_signal);
}

static Layout layout_at(const hsa_pitched_ptr_t *pitched, const hsa_dim3_t *offset)
{
    Layout layout = {(uintptr_t)pitched->base, pitched->pitch, pitched->slice};
    layout.address += row_offset(&layout, offset->z, offset->y) + offset->x;
    return layout;
}

hsa_status_t
hsa_amd_memory_async_copy_rect(const hsa_pitched_ptr_t *dst, const hsa_dim3_t *dst_offset,
                               const hsa_pitched_ptr_t *src, const hsa_dim3_t *src_offset,
                               const hsa_dim3_t *range, hsa_agent_t copy_agent,
                               hsa_amd_copy_direction_t dir, uint32_t num_dep_signals,
                               const hsa_signal_t *dep_signals, hsa_signal_t completion_signal)
{
    REQUIRE(copy_agent.handle == AGENT_GPU, INVALID_AGENT);
    REQUIRE(dst && dst_offset && src && src_offset && range, INVALID_ARGUMENT);
    Transfer transfer = {layout_at(dst, dst_offset), layout_at(src, src_offset), range->x, range->y,
                         range->z};
    unsigned engine = dir == hsaHostToDevice   ? COPY_IN
                      : dir == hsaDeviceToHost ? COPY_OUT
                                               : COPY_WITHIN;
    return submit(engine, transfer, num_dep_signals, dep_signals, completion_signal);
}

hsa_status_t hsa_amd_memory_fill(void *ptr, uint32_t value, size_t count)
{
    uint64_t address = (uintptr_t)ptr, size = count * sizeof value;
    REQUIRE_RUNTIME();
    REQUIRE(ptr && address % sizeof value == 0, INVALID_ARGUMENT);
    if (!count)
        return HSA_STATUS_SUCCESS;
    uint32_t *words = session_bytes(runtime.session, address, size);
    REQUIRE(words && count <= LIMIT_BUFFER_BYTES, INVALID_ALLOCATION);
    for (size_t i = 0; i < count; i++)
        words[i] = value;
    session_note_write(runtime.session, address, size);
    session_spend_transfer(runtime.session, size);
    return HSA_STATUS_SUCCESS;
}
