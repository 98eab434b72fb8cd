#include "api/hsa/signal.h"

enum { FIRST_BLOCK_SIGNALS = 4096, MOST_BLOCK_DOUBLINGS = 8 };

/* It is not used again until the spare ones run out, so that a stale handle is seen to be one. */
void signal_destroy(hsa_signal_t signal)
{

    signal_of(signal)->kind = AMD_SIGNAL_KIND_INVALID;
    VEC_PUSH(&runtime.freed_signals, signal);
}

static bool add_block(void)
{
    size_t count = (size_t)FIRST_BLOCK_SIGNALS
                   << MIN_OF(runtime.signal_blocks.count, MOST_BLOCK_DOUBLINGS);
    HostBuffer *block = session_allocate(runtime.session, "signals", count * sizeof(amd_signal_t),
                                         HOST_BUFFER_RUNTIME);
    if (!block)
        return false;
    VEC_PUSH(&runtime.signal_blocks, block);
    while (count--)
        VEC_PUSH(&runtime.spare_signals,
                 (hsa_signal_t){(uintptr_t)block->bytes + count * sizeof(amd_signal_t)});
    return true;
}

bool signal_create(amd_signal_kind64_t kind, hsa_signal_value_t value, hsa_signal_t *signal)
{
    bool exhausted = !runtime.spare_signals.count;
    while (exhausted && runtime.freed_signals.count)
        VEC_PUSH(&runtime.spare_signals, VEC_POP(&runtime.freed_signals));
    if (!runtime.spare_signals.count && !add_block())
        return false;
    *signal = VEC_POP(&runtime.spare_signals);
    *signal_of(*signal) = (amd_signal_t){.kind = kind, .value = value};
    return true;
}

bool signal_is_valid(hsa_signal_t signal)
{
    FOR_EACH(block, &runtime.signal_blocks)
        if (signal.handle - (uintptr_t)(*block)->bytes < (*block)->size)
            return signal.handle % sizeof(amd_signal_t) == 0 &&
                   signal_of(signal)->kind != AMD_SIGNAL_KIND_INVALID;
    return false;
}

void signal_complete(hsa_signal_t signal, uint64_t start, uint64_t end)
{
    if (!signal.handle)
        return;
    signal_of(signal)->start_ts = start;
    signal_of(signal)->end_ts = end;
    __atomic_fetch_sub(&signal_of(signal)->value, 1, __ATOMIC_SEQ_CST);
    runtime_notify();
}

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                                   const hsa_agent_t *consumers, uint64_t attributes,
                                   hsa_signal_t *signal)
{
    REQUIRE_RUNTIME();
    REQUIRE(signal && (consumers || !num_consumers), INVALID_ARGUMENT);
    if (attributes & HSA_AMD_SIGNAL_IPC)
        return runtime_refuse("hsa_amd_signal_create with HSA_AMD_SIGNAL_IPC");
    runtime_lock();
    bool created = signal_create(AMD_SIGNAL_KIND_USER, initial_value, signal);
    runtime_unlock();
    return created ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t hsa_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                               const hsa_agent_t *consumers, hsa_signal_t *signal)
{
    return hsa_amd_signal_create(initial_value, num_consumers, consumers, 0, signal);
}

hsa_status_t hsa_signal_destroy(hsa_signal_t signal)
{
    REQUIRE_RUNTIME();
    REQUIRE(signal.handle, INVALID_ARGUMENT);
    runtime_lock();
    bool valid = signal_is_valid(signal);
    if (valid)
        signal_destroy(signal);
    runtime_unlock();
    return valid ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_SIGNAL;
}

static hsa_status_t check_signal(hsa_signal_t signal, const void *result)
{
    REQUIRE_RUNTIME();
    REQUIRE(result, INVALID_ARGUMENT);
    runtime_lock();
    bool valid = signal_is_valid(signal);
    runtime_unlock();
    return valid ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_SIGNAL;
}

hsa_status_t hsa_amd_signal_value_pointer(hsa_signal_t signal,
                                          volatile hsa_signal_value_t **value_ptr)
{
    hsa_status_t status = check_signal(signal, value_ptr);
    if (!status)
        *value_ptr = &signal_of(signal)->value;
    return status;
}

/* Every operation notes its times, so there is nothing to turn on. */
hsa_status_t hsa_amd_profiling_async_copy_enable(bool enable UNUSED)
{
    REQUIRE_RUNTIME();
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_get_async_copy_time(hsa_signal_t signal,
                                                   hsa_amd_profiling_async_copy_time_t *time)
{
    hsa_status_t status = check_signal(signal, time);
    if (!status)
        *time = (hsa_amd_profiling_async_copy_time_t){signal_of(signal)->start_ts,
                                                      signal_of(signal)->end_ts};
    return status;
}

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t agent, hsa_signal_t signal,
                                                 hsa_amd_profiling_dispatch_time_t *time)
{
    REQUIRE(agent.handle == AGENT_GPU, INVALID_AGENT);
    hsa_status_t status = check_signal(signal, time);
    if (!status)
        *time = (hsa_amd_profiling_dispatch_time_t){signal_of(signal)->start_ts,
                                                    signal_of(signal)->end_ts};
    return status;
}

bool signal_test_passes(const SignalTest *test, hsa_signal_value_t value)
{
    switch (test->condition) {
    case HSA_SIGNAL_CONDITION_EQ: return value == test->operand;
    case HSA_SIGNAL_CONDITION_NE: return value != test->operand;
    case HSA_SIGNAL_CONDITION_LT: return value < test->operand;
    default: return value >= test->operand;
    }
}
