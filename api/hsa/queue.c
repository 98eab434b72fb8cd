#include "api/hsa/queue.h"

#include "api/hsa/copy.h"
#include "api/hsa/orders.h"
#include "api/hsa/packet.h"
#include "api/hsa/signal.h"

#include <stdio.h>
#include <unistd.h>

typedef void ErrorCallback(hsa_status_t status, hsa_queue_t *source, void *data);

struct AqlQueue {
    amd_queue_t shown; /* first, since the program's pointer is to its hsa_queue_t */
    ErrorCallback *on_error;
    void *error_data;
    pthread_t thread;
    Packet current;
    bool waits; /* for the signals of that packet */
    bool closed;
    /* After an error its packets complete without being run, so that nobody waits for ever. */
    bool failed;
};

static AqlQueue *queue_of(const hsa_queue_t *queue)
{
    return (AqlQueue *)(uintptr_t)queue;
}

static Packet *next_slot(const AqlQueue *queue)
{
    const hsa_queue_t *ring = &queue->shown.hsa_queue;
    return (Packet *)ring->base_address + hsa_queue_load_read_index_relaxed(ring) % ring->size;
}

static bool has_packet(void *context)
{
    const AqlQueue *queue = context;
    const hsa_queue_t *ring = &queue->shown.hsa_queue;
    return queue->closed ||
           (signal_value(ring->doorbell_signal) >=
                (int64_t)hsa_queue_load_read_index_relaxed(ring) &&
            packet_type(__atomic_load_n(&next_slot(queue)->header, __ATOMIC_ACQUIRE)) !=
                HSA_PACKET_TYPE_INVALID);
}

static bool may_go_on(void *context)
{
    AqlQueue *queue = context;
    return queue->closed || packet_is_free(&queue->current);
}

/* A program that does not ask to be told of errors is stopped, as it is on a GPU. */
static void report_error(AqlQueue *queue, hsa_status_t status)
{
    session_note_fault(runtime.session);
    fflush(stdout);
    if (!queue->on_error)
        abort();
    queue->on_error(status, &queue->shown.hsa_queue, queue->error_data);
}

/* The lock is given up while a kernel or the program's callback runs. */
static void run_packet(AqlQueue *queue)
{
    Packet *packet = &queue->current;
    const char *flaw = packet_flaw(packet);
    queue->waits = !flaw && !queue->failed;
    if (queue->waits)
        runtime_poll(may_go_on, queue, FOREVER);
    queue->waits = false;
    if (queue->closed)
        return;
    runtime_unlock();
    uint64_t start = session_clock(runtime.session), end = start;
    hsa_status_t status = flaw ? HSA_STATUS_ERROR_INVALID_PACKET_FORMAT : HSA_STATUS_SUCCESS;
    if (flaw)
        session_say(runtime.session, "error: a packet of type %u cannot be run: %s",
                    (unsigned)packet_type(packet->header), flaw);
    else if (!queue->failed && packet_type(packet->header) == HSA_PACKET_TYPE_KERNEL_DISPATCH)
        status = packet_dispatch(&packet->dispatch, &start, &end);
    if (status && !queue->failed)
        report_error(queue, status);
    runtime_lock();
    queue->failed |= status != HSA_STATUS_SUCCESS;
    __atomic_store_n(&next_slot(queue)->header, HSA_PACKET_TYPE_INVALID, __ATOMIC_RELEASE);
    __atomic_fetch_add(&queue->shown.read_dispatch_id, 1, __ATOMIC_SEQ_CST);
    if (signal_is_valid(packet->dispatch.completion_signal))
        signal_complete(packet->dispatch.completion_signal, start, end);
}

static void queue_free(AqlQueue *queue)
{
    if (queue->shown.hsa_queue.doorbell_signal.handle)
        signal_destroy(queue->shown.hsa_queue.doorbell_signal);
    free(queue->shown.hsa_queue.base_address);
    free(queue);
}

static void *serve(void *context)
{
    AqlQueue *queue = context;
    runtime_lock();
    queue->thread = pthread_self();
    for (runtime_wait(has_packet, queue); !queue->closed; runtime_wait(has_packet, queue)) {
        queue->current = *next_slot(queue);
        run_packet(queue);
    }
    queue_free(queue);
    runtime_unlock();
    return NULL;
}

/* A queue's own thread is the one that ends the program if its error callback calls exit. */
static bool is_settled(void *exiting_thread)
{
    FOR_EACH(each, &runtime.queues) {
        AqlQueue *queue = *each;
        if (!pthread_equal(queue->thread, *(pthread_t *)exiting_thread) &&
            (queue->waits ? may_go_on(queue) : has_packet(queue)))
            return false;
    }
    return !copies_can_progress();
}

/* A program may end without waiting for its last kernels, whose faults must still be found. */
static void finish_work(void)
{
    if (getpid() != runtime.process)
        return;
    pthread_t self = pthread_self();
    runtime_lock();
    runtime_poll(is_settled, &self, FOREVER);
    runtime_unlock();
}

static void *allocate_aligned(size_t size)
{
    void *bytes = aligned_alloc(AMD_QUEUE_ALIGN_BYTES, size);
    if (!bytes)
        out_of_memory();
    return memset(bytes, 0, size);
}

static AqlQueue *queue_new(uint32_t size, hsa_queue_type32_t type)
{
    AqlQueue *queue = allocate_aligned(sizeof *queue);
    Packet *ring = allocate_aligned(size * sizeof *ring);
    for (uint32_t i = 0; i < size; i++)
        ring[i].header = HSA_PACKET_TYPE_INVALID;
    queue->shown.hsa_queue = (hsa_queue_t){.type = type,
                                           .features = HSA_QUEUE_FEATURE_KERNEL_DISPATCH,
                                           .base_address = ring,
                                           .size = size};
    queue->shown.group_segment_aperture_base_hi = ADDRESS_LDS_APERTURE >> 32;
    queue->shown.private_segment_aperture_base_hi = ADDRESS_SCRATCH_APERTURE >> 32;
    return queue;
}

hsa_status_t hsa_queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                              ErrorCallback *callback, void *data,
                              uint32_t private_segment_size UNUSED,
                              uint32_t group_segment_size UNUSED, hsa_queue_t **queue)
{
    REQUIRE_RUNTIME();
    REQUIRE(agent_is_valid(agent), INVALID_AGENT);
    REQUIRE(queue && __builtin_popcount(size) == 1 && size <= MAX_QUEUE_PACKETS &&
                type <= HSA_QUEUE_TYPE_COOPERATIVE,
            INVALID_ARGUMENT);
    REQUIRE(agent.handle == AGENT_GPU, INVALID_QUEUE_CREATION);
    AqlQueue *made = queue_new(MAX_OF(size, MIN_QUEUE_PACKETS), type);
    made->on_error = callback;
    made->error_data = data;
    runtime_lock();
    /* Not sooner, so that this comes before the handlers with which HIP unloads its code. */
    if (!runtime.queues_created) {
        runtime.process = getpid();
        atexit(finish_work);
    }
    made->shown.hsa_queue.id = runtime.queues_created++;
    bool started =
        runtime.queues.count < MAX_QUEUES &&
        signal_create(AMD_SIGNAL_KIND_DOORBELL, -1, &made->shown.hsa_queue.doorbell_signal) &&
        runtime_start_thread(serve, made);
    if (started) {
        VEC_PUSH(&runtime.queues, made);
        *queue = &made->shown.hsa_queue;
    } else {
        queue_free(made);
    }
    runtime_unlock();
    return started ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

void queue_close(AqlQueue *queue)
{
    queue->closed = true;
    VEC_DISCARD(&runtime.queues, queue);
    runtime_notify();
}

/* Checks a handle, and closes its queue if asked to. */
static hsa_status_t visit_queue(const hsa_queue_t *queue, bool closes)
{
    REQUIRE_RUNTIME();
    REQUIRE(queue, INVALID_ARGUMENT);
    bool found = false;
    runtime_lock();
    FOR_EACH(each, &runtime.queues)
        found |= *each == queue_of(queue);
    if (found && closes)
        queue_close(queue_of(queue));
    runtime_unlock();
    return found ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_QUEUE;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t *queue)
{
    return visit_queue(queue, true);
}

/* Times are always noted. Priorities and masks could change only the speed of a kernel. */

hsa_status_t hsa_amd_profiling_set_profiler_enabled(hsa_queue_t *queue, int enable UNUSED)
{
    return visit_queue(queue, false);
}

hsa_status_t hsa_amd_queue_set_priority(hsa_queue_t *queue, hsa_amd_queue_priority_t priority)
{
    REQUIRE(priority <= HSA_AMD_QUEUE_PRIORITY_HIGH, INVALID_ARGUMENT);
    return visit_queue(queue, false);
}

hsa_status_t hsa_amd_queue_cu_set_mask(const hsa_queue_t *queue, uint32_t num_cu_mask_count,
                                       const uint32_t *cu_mask)
{
    REQUIRE(num_cu_mask_count % 32 == 0 && (cu_mask || !num_cu_mask_count), INVALID_ARGUMENT);
    return visit_queue(queue, false);
}

uint64_t hsa_queue_load_read_index_relaxed(const hsa_queue_t *queue)
{
    return __atomic_load_n(&queue_of(queue)->shown.read_dispatch_id, __ATOMIC_SEQ_CST);
}
ALSO_ACQUIRING(hsa_queue_load_read_index);

uint64_t hsa_queue_load_write_index_relaxed(const hsa_queue_t *queue)
{
    return __atomic_load_n(&queue_of(queue)->shown.write_dispatch_id, __ATOMIC_SEQ_CST);
}
ALSO_ACQUIRING(hsa_queue_load_write_index);

void hsa_queue_store_write_index_relaxed(const hsa_queue_t *queue, uint64_t value)
{
    __atomic_store_n(&queue_of(queue)->shown.write_dispatch_id, value, __ATOMIC_SEQ_CST);
}
ALSO_RELEASING(hsa_queue_store_write_index);

uint64_t hsa_queue_add_write_index_relaxed(const hsa_queue_t *queue, uint64_t value)
{
    return __atomic_fetch_add(&queue_of(queue)->shown.write_dispatch_id, value, __ATOMIC_SEQ_CST);
}
ALSO_IN_EVERY_ORDER(hsa_queue_add_write_index);

uint64_t hsa_queue_cas_write_index_relaxed(const hsa_queue_t *queue, uint64_t expected,
                                           uint64_t value)
{
    return __sync_val_compare_and_swap(&queue_of(queue)->shown.write_dispatch_id, expected, value);
}
ALSO_IN_EVERY_ORDER(hsa_queue_cas_write_index);
