#include "sim/memory/port.h"

#include "core/random.h"

#include <stdio.h>
#include <string.h>

enum { SCRATCH_ALIGNMENT = 64, SCRATCH_LEAD_BYTES = 16 * SCRATCH_ROW_BYTES };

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

static void grow_scratch(WavePort *port, uint64_t capacity)
{
    uint8_t *allocation = heap_resize(NULL, capacity + SCRATCH_ALIGNMENT, 1);
    uint8_t *scratch = allocation + -(uintptr_t)allocation % SCRATCH_ALIGNMENT;
    if (port->scratch_ready)
        memcpy(scratch, port->scratch, port->scratch_ready);
    free(port->scratch_allocation);
    port->scratch_allocation = allocation;
    port->scratch = scratch;
    port->scratch_capacity = capacity;
}

bool port_prepare_scratch(WavePort *port, uint64_t bytes)
{
    if (bytes > port->scratch_limit)
        return false;
    uint64_t ready = port->scratch_ready, seed = port->shared->garbage_seed;
    if (bytes <= ready)
        return true;
    /* A kernel that fills an array in order would otherwise come here for each row. */
    uint64_t ahead = MIN_OF(2 * ready, MIN_OF(ready + SCRATCH_LEAD_BYTES, port->scratch_limit));
    bytes = align_up(MAX_OF(bytes, ahead), SCRATCH_ROW_BYTES);
    if (bytes > port->scratch_capacity)
        grow_scratch(port, MAX_OF(bytes, 2 * port->scratch_capacity));
    if (!seed)
        memset(port->scratch + ready, 0, bytes - ready);
    for (; seed && ready < bytes; ready += SCRATCH_ROW_BYTES)
        fill_unwritten(port->scratch + ready, SCRATCH_ROW_BYTES, seed ^ mix_bits(~ready));
    port->scratch_ready = MIN_OF(bytes, port->scratch_limit);
    return true;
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
