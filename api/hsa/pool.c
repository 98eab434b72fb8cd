#include "api/hsa/pool.h"

enum { GRANULE_BYTES = 4096, PCIE_DISTANCE = 20 };

enum {
    FINE = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED,
    COARSE = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED,
    KERNARG = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT,
};

/* A handle is 1 + an index. */
static const Pool pools[] = {
    {AGENT_CPU, HSA_AMD_SEGMENT_GLOBAL, FINE},
    {AGENT_CPU, HSA_AMD_SEGMENT_GLOBAL, FINE | KERNARG},
    {AGENT_CPU, HSA_AMD_SEGMENT_GLOBAL, COARSE},
    {AGENT_GPU, HSA_AMD_SEGMENT_GLOBAL, COARSE},
    {AGENT_GPU, HSA_AMD_SEGMENT_GLOBAL, FINE},
    {AGENT_GPU, HSA_AMD_SEGMENT_GROUP, 0},
};

const Pool *pool_of(uint64_t handle)
{
    return handle - 1 < COUNT_OF(pools) ? &pools[handle - 1] : NULL;
}

const Pool *pool_for_locking(void)
{
    return &pools[0];
}

/* The host is kept out of the device's memory, so that it is known which bytes have been written.
 */
static bool reaches(uint64_t agent, const Pool *pool)
{
    return agent == AGENT_GPU || pool->agent == AGENT_CPU;
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t agent, hsa_status_t (*callback)(hsa_amd_memory_pool_t memory_pool, void *data),
    void *data)
{
    REQUIRE_RUNTIME();
    REQUIRE(agent_is_valid(agent), INVALID_AGENT);
    REQUIRE(callback, INVALID_ARGUMENT);
    hsa_status_t status = HSA_STATUS_SUCCESS;
    for (uint64_t handle = 1; !status && pool_of(handle); handle++)
        if (pool_of(handle)->agent == agent.handle)
            status = callback((hsa_amd_memory_pool_t){handle}, data);
    return status;
}

hsa_status_t hsa_agent_iterate_regions(hsa_agent_t agent,
                                       hsa_status_t (*callback)(hsa_region_t region, void *data),
                                       void *data)
{
    REQUIRE_RUNTIME();
    REQUIRE(agent_is_valid(agent), INVALID_AGENT);
    REQUIRE(callback, INVALID_ARGUMENT);
    hsa_status_t status = HSA_STATUS_SUCCESS;
    for (uint64_t handle = 1; !status && pool_of(handle); handle++)
        if (reaches(agent.handle, pool_of(handle)))
            status = callback((hsa_region_t){handle}, data);
    return status;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t memory_pool,
                                          hsa_amd_memory_pool_info_t attribute, void *value)
{
    const Pool *pool = pool_of(memory_pool.handle);
    REQUIRE_RUNTIME();
    REQUIRE(pool, INVALID_MEMORY_POOL);
    REQUIRE(value, INVALID_ARGUMENT);
    bool global = pool->segment == HSA_AMD_SEGMENT_GLOBAL;
    switch ((unsigned)attribute) {
    case HSA_AMD_MEMORY_POOL_INFO_SEGMENT: return ANSWER(uint32_t, pool->segment);
    case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS: return ANSWER(uint32_t, pool->flags);
    case HSA_AMD_MEMORY_POOL_INFO_SIZE:
        return ANSWER(size_t, global ? LIMIT_MEMORY_BYTES : target_lds_bytes(runtime.target));
    case HSA_AMD_MEMORY_POOL_INFO_ALLOC_MAX_SIZE:
        return ANSWER(size_t, global ? LIMIT_BUFFER_BYTES : 0);
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED: return ANSWER(bool, global);
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_GRANULE:
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALIGNMENT:
    case POOL_INFO_RECOMMENDED_GRANULE: return ANSWER(size_t, global ? GRANULE_BYTES : 0);
    case HSA_AMD_MEMORY_POOL_INFO_ACCESSIBLE_BY_ALL: return ANSWER(bool, reaches(AGENT_CPU, pool));
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

/* Regions and pools number their attributes and segments alike, but for the largest allocation. */
hsa_status_t hsa_region_get_info(hsa_region_t region, hsa_region_info_t attribute, void *value)
{
    REQUIRE(pool_of(region.handle), INVALID_REGION);
    return hsa_amd_memory_pool_get_info((hsa_amd_memory_pool_t){region.handle},
                                        attribute == HSA_REGION_INFO_ALLOC_MAX_SIZE
                                            ? HSA_AMD_MEMORY_POOL_INFO_ALLOC_MAX_SIZE
                                            : (hsa_amd_memory_pool_info_t)attribute,
                                        value);
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent,
                                                hsa_amd_memory_pool_t memory_pool,
                                                hsa_amd_agent_memory_pool_info_t attribute,
                                                void *value)
{
    const Pool *pool = pool_of(memory_pool.handle);
    REQUIRE_RUNTIME();
    REQUIRE(agent_is_valid(agent), INVALID_AGENT);
    REQUIRE(pool, INVALID_MEMORY_POOL);
    REQUIRE(value, INVALID_ARGUMENT);
    bool reached = reaches(agent.handle, pool), linked = reached && pool->agent != agent.handle;
    switch (attribute) {
    case HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS:
        return ANSWER(uint32_t, reached ? HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT
                                        : HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED);
    case HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS: return ANSWER(uint32_t, linked);
    case HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO:
        if (!linked)
            return HSA_STATUS_SUCCESS;
        /* Without these atomics, HIP refuses kernels that call the host. */
        return ANSWER(hsa_amd_memory_pool_link_info_t, .atomic_support_32bit = true,
                      .atomic_support_64bit = true, .coherent_support = true,
                      .link_type = HSA_AMD_LINK_INFO_TYPE_PCIE, .numa_distance = PCIE_DISTANCE);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}
