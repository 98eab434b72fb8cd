/* Allocating memory, and locking the program's own. Either is a buffer of exactly that size. */
#include "api/hsa/pool.h"

#include <sys/mman.h>
#include <unistd.h>

/* The `user` of a HostBuffer. */
typedef struct Allocation {
    HostBuffer *buffer;
    const Pool *pool;
    /* Locked memory has a second address, as HIP 5 fails to unregister it if the two are equal. */
    HostBuffer *locked;
    size_t locks;
} Allocation;

static Allocation *describe(HostBuffer *buffer, const Pool *pool, HostBuffer *locked)
{
    Allocation *allocation = buffer->user = HEAP_NEW(Allocation, 1);
    *allocation = (Allocation){buffer, pool, locked, 0};
    if (locked)
        locked->user = allocation;
    return allocation;
}

static Allocation *allocation_at(const void *pointer)
{
    HostBuffer *buffer = session_find(runtime.session, (uintptr_t)pointer);
    return buffer ? buffer->user : NULL;
}

static void release(Allocation *allocation)
{
    session_free(runtime.session, allocation->locked);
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
    describe(buffer, pool, NULL);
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

/* A kernel would otherwise crash the program, where it should fault. */
static bool is_mapped(void *bytes, size_t size)
{
    size_t offset = (uintptr_t)bytes % (size_t)sysconf(_SC_PAGESIZE);
    return msync((uint8_t *)bytes - offset, offset + size, MS_ASYNC) == 0;
}

static Allocation *find_or_add_lock(void *bytes, size_t size, const Pool *pool)
{
    FOR_EACH(each, &runtime.locked)
        if ((*each)->buffer->bytes == bytes && (*each)->buffer->size == size)
            return *each;
    HostBuffer *buffer = session_adopt(runtime.session, NULL, bytes, size, HOST_BUFFER_SHARED);
    if (!buffer)
        return NULL;
    VEC_PUSH(&runtime.locked,
             describe(buffer, pool, session_view(runtime.session, NULL, buffer, 0, size)));
    return VEC_LAST(&runtime.locked);
}

static hsa_status_t lock(void *bytes, size_t size, const Pool *pool, void **device_pointer)
{
    REQUIRE_RUNTIME();
    REQUIRE(pool && pool->agent == AGENT_CPU, INVALID_MEMORY_POOL);
    REQUIRE(bytes && size && size <= LIMIT_BUFFER_BYTES && device_pointer, INVALID_ARGUMENT);
    REQUIRE(is_mapped(bytes, size), INVALID_ARGUMENT);
    runtime_lock();
    Allocation *allocation = find_or_add_lock(bytes, size, pool);
    if (allocation) {
        allocation->locks++;
        *device_pointer = as_pointer(allocation->locked->address);
    }
    runtime_unlock();
    return allocation ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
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

/* The call does not say which of the ranges that start here it means, so they all go at the last.
 */
hsa_status_t hsa_amd_memory_unlock(void *host_ptr)
{
    REQUIRE_RUNTIME();
    size_t locks = 0;
    runtime_lock();
    FOR_EACH(each, &runtime.locked) {
        if ((*each)->buffer->bytes != host_ptr || !(*each)->locks)
            continue;
        bool is_first = !locks;
        locks += (*each)->locks;
        (*each)->locks -= is_first;
    }
    for (size_t i = runtime.locked.count; locks == 1 && i-- > 0;) {
        if (runtime.locked.items[i]->buffer->bytes == host_ptr) {
            release(runtime.locked.items[i]);
            VEC_REMOVE(&runtime.locked, i);
        }
    }
    runtime_unlock();
    return locks ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_ARGUMENT;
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
        info.hostBaseAddress = allocation->buffer->bytes;
        info.agentBaseAddress =
            allocation->locked ? as_pointer(allocation->locked->address) : info.hostBaseAddress;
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
