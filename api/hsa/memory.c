/* Allocating memory, and locking the program's own. Either is a buffer of exactly that size. */
#include "api/hsa/pool.h"

/* The `user` of a HostBuffer. */
typedef struct Allocation {
    HostBuffer *buffer;
    const Pool *pool;
    bool locked;
} Allocation;

static Allocation *describe(HostBuffer *buffer, const Pool *pool, bool locked)
{
    Allocation *allocation = buffer->user = HEAP_NEW(Allocation, 1);
    *allocation = (Allocation){buffer, pool, locked};
    return allocation;
}

static Allocation *allocation_at(const void *pointer)
{
    HostBuffer *buffer = session_find(runtime.session, (uintptr_t)pointer);
    return buffer ? buffer->user : NULL;
}

static void release(Allocation *allocation)
{
    session_free(runtime.session, allocation->buffer);
    free(allocation);
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t memory_pool, size_t size,
                                          uint32_t flags UNUSED, void **ptr)
{
    const Pool *pool = pool_of(memory_pool.handle);
    REQUIRE_RUNTIME();
    REQUIRE(pool, INVALID_MEMORY_POOL);
    REQUIRE(size && ptr, INVALID_ARGUMENT);
    REQUIRE(pool->segment == HSA_AMD_SEGMENT_GLOBAL && size <= LIMIT_BUFFER_BYTES,
            INVALID_ALLOCATION);
    bool on_device = pool->agent == AGENT_GPU;
    HostBuffer *buffer =
        session_allocate(runtime.session, NULL, size, on_device ? 0 : HOST_BUFFER_SHARED);
    REQUIRE(buffer, OUT_OF_RESOURCES);
    runtime_lock();
    describe(buffer, pool, false);
    runtime.device_bytes += on_device ? size : 0;
    runtime_unlock();
    *ptr = buffer->bytes;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_free(void *ptr)
{
    REQUIRE_RUNTIME();
    if (!ptr)
        return HSA_STATUS_SUCCESS;
    runtime_lock();
    Allocation *allocation = allocation_at(ptr);
    bool valid = allocation && !allocation->locked && allocation->buffer->bytes == ptr;
    if (valid) {
        runtime.device_bytes -= allocation->pool->agent == AGENT_GPU ? allocation->buffer->size : 0;
        release(allocation);
    }
    runtime_unlock();
    return valid ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_ALLOCATION;
}

hsa_status_t hsa_memory_allocate(hsa_region_t region, size_t size, void **ptr)
{
    REQUIRE(pool_of(region.handle), INVALID_REGION);
    return hsa_amd_memory_pool_allocate((hsa_amd_memory_pool_t){region.handle}, size, 0, ptr);
}

hsa_status_t hsa_memory_free(void *ptr)
{
    return hsa_amd_memory_pool_free(ptr);
}

static hsa_status_t lock(void *bytes, size_t size, const Pool *pool, void **device_pointer)
{
    REQUIRE_RUNTIME();
    REQUIRE(pool && pool->agent == AGENT_CPU, INVALID_MEMORY_POOL);
    REQUIRE(bytes && size && device_pointer, INVALID_ARGUMENT);
    HostBuffer *buffer = session_adopt(runtime.session, NULL, bytes, size, HOST_BUFFER_SHARED);
    REQUIRE(buffer, OUT_OF_RESOURCES);
    runtime_lock();
    VEC_PUSH(&runtime.locked, describe(buffer, pool, true));
    runtime_unlock();
    *device_pointer = bytes;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock(void *host_ptr, size_t size, hsa_agent_t *agents UNUSED,
                                 int num_agent UNUSED, void **agent_ptr)
{
    return lock(host_ptr, size, pool_for_locking(), agent_ptr);
}

hsa_status_t hsa_amd_memory_lock_to_pool(void *host_ptr, size_t size, hsa_agent_t *agents UNUSED,
                                         int num_agent UNUSED, hsa_amd_memory_pool_t pool,
                                         uint32_t flags UNUSED, void **agent_ptr)
{
    return lock(host_ptr, size, pool_of(pool.handle), agent_ptr);
}

/* Of the locks that start at one address the shortest goes, as the others may still be needed. */
hsa_status_t hsa_amd_memory_unlock(void *host_ptr)
{
    REQUIRE_RUNTIME();
    Allocation *shortest = NULL;
    runtime_lock();
    FOR_EACH(each, &runtime.locked)
        if ((*each)->buffer->bytes == host_ptr &&
            (!shortest || (*each)->buffer->size < shortest->buffer->size))
            shortest = *each;
    VEC_DISCARD(&runtime.locked, shortest);
    bool found = shortest != NULL;
    if (found)
        release(shortest);
    runtime_unlock();
    return found ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

/* Registering is only a hint. */
hsa_status_t hsa_memory_register(void *ptr, size_t size)
{
    REQUIRE_RUNTIME();
    REQUIRE(size || !ptr, INVALID_ARGUMENT);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_memory_deregister(void *ptr UNUSED, size_t size UNUSED)
{
    REQUIRE_RUNTIME();
    return HSA_STATUS_SUCCESS;
}

/* The GPU reaches every buffer already. */
hsa_status_t hsa_amd_agents_allow_access(uint32_t num_agents, const hsa_agent_t *agents,
                                         const uint32_t *flags, const void *ptr)
{
    REQUIRE_RUNTIME();
    REQUIRE(num_agents && agents && !flags && ptr, INVALID_ARGUMENT);
    for (uint32_t i = 0; i < num_agents; i++)
        REQUIRE(agent_is_valid(agents[i]), INVALID_AGENT);
    return HSA_STATUS_SUCCESS;
}

static hsa_amd_pointer_info_t pointer_info(const void *pointer)
{
    hsa_amd_pointer_info_t info = {.type = HSA_EXT_POINTER_TYPE_UNKNOWN};
    runtime_lock();
    const Allocation *allocation = allocation_at(pointer);
    if (allocation) {
        info.type = allocation->locked ? HSA_EXT_POINTER_TYPE_LOCKED : HSA_EXT_POINTER_TYPE_HSA;
        info.agentBaseAddress = info.hostBaseAddress = allocation->buffer->bytes;
        info.sizeInBytes = allocation->buffer->size;
        info.agentOwner.handle = allocation->pool->agent;
        info.global_flags = allocation->pool->flags;
    }
    runtime_unlock();
    return info;
}

hsa_status_t hsa_amd_pointer_info(const void *ptr, hsa_amd_pointer_info_t *info,
                                  void *(*alloc)(size_t), uint32_t *num_agents_accessible,
                                  hsa_agent_t **accessible)
{
    static const hsa_agent_t agents[] = {{AGENT_GPU}, {AGENT_CPU}};
    REQUIRE_RUNTIME();
    REQUIRE(ptr && info && info->size, INVALID_ARGUMENT);
    hsa_amd_pointer_info_t found = pointer_info(ptr);
    found.size = MIN_OF(info->size, sizeof found);
    memcpy(info, &found, found.size);
    if (!alloc || !num_agents_accessible || !accessible)
        return HSA_STATUS_SUCCESS;
    *num_agents_accessible = !found.sizeInBytes ? 0 : found.agentOwner.handle == AGENT_GPU ? 1 : 2;
    *accessible = alloc(sizeof agents);
    REQUIRE(*accessible, OUT_OF_RESOURCES);
    memcpy(*accessible, agents, sizeof agents);
    return HSA_STATUS_SUCCESS;
}
