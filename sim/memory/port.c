#include "sim/memory/port.h"

#include "core/random.h"

#include <stdio.h>
#include <string.h>

Gds *shared_gds(SharedState *shared)
{
    Gds *gds = atomic_load(&shared->gds);
    if (gds)
        return gds;
    Gds *fresh = HEAP_NEW(Gds, 1);
    if (atomic_compare_exchange_strong(&shared->gds, &gds, fresh))
        return fresh;
    free(fresh);
    return gds;
}

void fill_unwritten(void *bytes, size_t size, uint64_t seed)
{
    if (!seed) {
        memset(bytes, 0, size);
        return;
    }
    const uint64_t stride = 0x9e3779b97f4a7c15;
    uint64_t junk = mix_bits(seed);
    uint8_t *at = bytes;
    for (; size >= sizeof junk; size -= sizeof junk, at += sizeof junk, junk += stride)
        memcpy(at, &junk, sizeof junk);
    memcpy(at, &junk, size);
}

bool port_prepare_scratch(WavePort *port, uint64_t bytes)
{
    if (bytes > port->scratch_limit)
        return false;
    bytes = align_up(bytes, SCRATCH_ROW_BYTES);
    if (bytes > port->scratch_capacity) {
        port->scratch_capacity = MAX_OF(bytes, 2 * port->scratch_capacity);
        port->scratch = heap_resize(port->scratch, port->scratch_capacity, 1);
    }
    uint64_t seed = port->shared->garbage_seed;
    for (; port->scratch_ready < bytes; port->scratch_ready += SCRATCH_ROW_BYTES)
        fill_unwritten(port->scratch + port->scratch_ready, SCRATCH_ROW_BYTES,
                       seed ? seed ^ mix_bits(~port->scratch_ready) : 0);
    port->scratch_ready = MIN_OF(port->scratch_ready, port->scratch_limit);
    return true;
}

void port_notify(const WavePort *port, const Access *access)
{
    for (size_t i = 0; i < port->shared->observer_count; i++) {
        const Observer *observer = &port->shared->observers[i];
        if (observer->access)
            observer->access(observer->self, port->step, access);
    }
}

bool port_fault(WavePort *port, const char *kind, int lane, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(port->fault_message, sizeof port->fault_message, format, arguments);
    va_end(arguments);
    port->fault_kind = kind;
    port->fault_lane = lane;
    return false;
}
