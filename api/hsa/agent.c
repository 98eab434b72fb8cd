/* The two agents, a CPU and the simulated GPU, and the GPU's instruction set. */
#include "api/hsa/queue.h"
#include "api/hsa/system.h"
#include "sim/timing/timing.h"

#include <dlfcn.h>
#include <stdio.h>

#define TRIPLE "amdgcn-amd-amdhsa--"

enum { ISA_HANDLE = 1, NAME_BYTES = 64, UUID_BYTES = 21, ISA_NAME_BYTES = 128 };
enum { CACHE_LINE_BYTES = 64, FBARRIERS = 32, RDNA_UNIT_WAVES = 32 };
/* A board states only its bandwidth. Programs work that out from a width and a double data rate. */
enum { MEMORY_BUS_BITS = 2048 };
/* s_memrealtime counts at this rate on the hardware. */
enum { REAL_TIME_HERTZ = 100000000 };

typedef struct {
    uint16_t along[3];
} GroupLimits;

typedef struct {
    uint32_t bytes[4];
} CacheSizes;

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t agent, void *data), void *data)
{
    REQUIRE_RUNTIME();
    REQUIRE(callback, INVALID_ARGUMENT);
    hsa_status_t status = callback((hsa_agent_t){AGENT_CPU}, data);
    return status ? status : callback((hsa_agent_t){AGENT_GPU}, data);
}

static hsa_status_t answer_text(void *value, size_t size, const char *first, const char *second)
{
    snprintf(memset(value, 0, size), size, "%s%s", first, second);
    return HSA_STATUS_SUCCESS;
}

static hsa_status_t answer_identity(bool gpu, unsigned attribute, void *value)
{
    const char *name = gpu ? runtime.target->name : "host";
    switch (attribute) {
    case HSA_AGENT_INFO_NAME: return answer_text(value, NAME_BYTES, "", name);
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME: return answer_text(value, NAME_BYTES, "gcnsim ", name);
    case HSA_AGENT_INFO_VENDOR_NAME: return answer_text(value, NAME_BYTES, "", gpu ? "AMD" : "CPU");
    case HSA_AMD_AGENT_INFO_UUID:
        return answer_text(value, UUID_BYTES, "", gpu ? "GPU-000067636e73696d" : "CPU-XX");
    case HSA_AGENT_INFO_DEVICE:
        return ANSWER(uint32_t, gpu ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU);
    case HSA_AGENT_INFO_FEATURE:
        return ANSWER(uint32_t, gpu ? HSA_AGENT_FEATURE_KERNEL_DISPATCH : 0);
    case HSA_AGENT_INFO_PROFILE: return ANSWER(uint32_t, gpu ? HSA_PROFILE_BASE : HSA_PROFILE_FULL);
    case HSA_AGENT_INFO_MACHINE_MODEL: return ANSWER(uint32_t, HSA_MACHINE_MODEL_LARGE);
    case HSA_AGENT_INFO_ISA: return ANSWER(hsa_isa_t, gpu ? ISA_HANDLE : 0);
    case HSA_AGENT_INFO_EXTENSIONS: return answer_extensions(value);
    case HSA_AGENT_INFO_VERSION_MAJOR:
    case HSA_AGENT_INFO_VERSION_MINOR: return ANSWER(uint16_t, 1);
    case HSA_AGENT_INFO_NODE:
    case HSA_AMD_AGENT_INFO_DRIVER_NODE_ID: return ANSWER(uint32_t, gpu);
    case HSA_AMD_AGENT_INFO_CHIP_ID:
    case HSA_AMD_AGENT_INFO_ASIC_REVISION:
    case HSA_AMD_AGENT_INFO_BDFID:
    case HSA_AMD_AGENT_INFO_DOMAIN: return ANSWER(uint32_t, 0);
    case AGENT_INFO_NEAREST_CPU: return ANSWER(hsa_agent_t, AGENT_CPU);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

static hsa_status_t answer_dispatch_limit(unsigned attribute, void *value)
{
    switch (attribute) {
    case HSA_AGENT_INFO_DEFAULT_FLOAT_ROUNDING_MODE:
        return ANSWER(uint32_t, HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR);
    case HSA_AGENT_INFO_BASE_PROFILE_DEFAULT_FLOAT_ROUNDING_MODES:
        return ANSWER(uint32_t, 1 << HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR);
    case HSA_AGENT_INFO_FAST_F16_OPERATION:
        return ANSWER(bool, target_has(runtime.target, FEATURE_16_BIT_INSTS));
    case HSA_AGENT_INFO_WAVEFRONT_SIZE: return ANSWER(uint32_t, runtime.target->family->wave_lanes);
    case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
        return ANSWER(GroupLimits, {LIMIT_GROUP_ITEMS, LIMIT_GROUP_ITEMS, LIMIT_GROUP_ITEMS});
    case HSA_AGENT_INFO_WORKGROUP_MAX_SIZE: return ANSWER(uint32_t, LIMIT_GROUP_ITEMS);
    case HSA_AGENT_INFO_GRID_MAX_DIM: return ANSWER(hsa_dim3_t, UINT32_MAX, UINT32_MAX, UINT32_MAX);
    case HSA_AGENT_INFO_GRID_MAX_SIZE: return ANSWER(uint32_t, UINT32_MAX);
    case HSA_AGENT_INFO_FBARRIER_MAX_SIZE: return ANSWER(uint32_t, FBARRIERS);
    case HSA_AGENT_INFO_QUEUES_MAX: return ANSWER(uint32_t, MAX_QUEUES);
    case HSA_AGENT_INFO_QUEUE_MIN_SIZE: return ANSWER(uint32_t, MIN_QUEUE_PACKETS);
    case HSA_AGENT_INFO_QUEUE_MAX_SIZE: return ANSWER(uint32_t, MAX_QUEUE_PACKETS);
    case HSA_AGENT_INFO_QUEUE_TYPE: return ANSWER(uint32_t, HSA_QUEUE_TYPE_MULTI);
    case HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES: return ANSWER(bool, true);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

static uint64_t available_bytes(void)
{
    runtime_lock();
    uint64_t used = runtime.device_bytes;
    runtime_unlock();
    return LIMIT_MEMORY_BYTES - MIN_OF(used, LIMIT_MEMORY_BYTES);
}

static hsa_status_t answer_hardware(bool gpu, unsigned attribute, void *value)
{
    const Board *board = runtime.board;
    switch (attribute) {
    case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
    case HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT:
        return ANSWER(uint32_t, gpu ? board->compute_units : parallel_width(0, LIMIT_THREADS));
    case HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU: return ANSWER(uint32_t, unit_simds(runtime.target));
    case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU:
        return ANSWER(uint32_t, target_has(runtime.target, FEATURE_WAVE32) ? RDNA_UNIT_WAVES
                                                                           : CU_SIMDS * SIMD_WAVES);
    case HSA_AMD_AGENT_INFO_NUM_SHADER_ENGINES:
    case HSA_AMD_AGENT_INFO_NUM_SHADER_ARRAYS_PER_SE:
    case AGENT_INFO_DIES: return ANSWER(uint32_t, 1);
    case HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY:
        return ANSWER(uint32_t, (uint32_t)board->clock_mhz);
    case AGENT_INFO_TIMESTAMP_FREQUENCY: return ANSWER(uint64_t, REAL_TIME_HERTZ);
    case HSA_AGENT_INFO_CACHE_SIZE:
        return ANSWER(CacheSizes, {board->l1_kib << 10, board->l2_kib << 10});
    case HSA_AMD_AGENT_INFO_CACHELINE_SIZE: return ANSWER(uint32_t, CACHE_LINE_BYTES);
    case HSA_AMD_AGENT_INFO_MEMORY_WIDTH: return ANSWER(uint32_t, MEMORY_BUS_BITS);
    case HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY:
        return ANSWER(uint32_t, (uint32_t)(board->dram_gbps * 1000 * 8 / MEMORY_BUS_BITS / 2));
    case AGENT_INFO_MEMORY_AVAILABLE: return ANSWER(uint64_t, available_bytes());
    case AGENT_INFO_MEMORY_PROPERTIES: return ANSWER(uint64_t, 0);
    case AGENT_INFO_COPY_ENGINES: return ANSWER(uint32_t, COPY_ENGINES);
    case AGENT_INFO_XGMI_COPY_ENGINES:
    case HSA_AMD_AGENT_INFO_MAX_ADDRESS_WATCH_POINTS: return ANSWER(uint32_t, 0);
    case HSA_AMD_AGENT_INFO_HDP_FLUSH: return ANSWER(hsa_amd_hdp_flush_t, NULL, NULL);
    case HSA_AMD_AGENT_INFO_SVM_DIRECT_HOST_ACCESS: return ANSWER(bool, false);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

/* No image can be made, but HIP 5 allocates no pitched memory unless a kernel may be given one. */
static uint32_t image_arguments(void)
{
    void *hip5 = dlopen("libamdhip64.so.5", RTLD_LAZY | RTLD_NOLOAD);
    if (hip5)
        dlclose(hip5);
    return hip5 != NULL;
}

static hsa_status_t answer_image_limit(unsigned attribute, void *value)
{
    const uint32_t side = 16384;
    typedef struct {
        uint32_t along[2];
    } Plane;
    switch (attribute) {
    case HSA_EXT_AGENT_INFO_MAX_IMAGE_RD_HANDLES:
    case HSA_EXT_AGENT_INFO_MAX_IMAGE_RORW_HANDLES:
    case HSA_EXT_AGENT_INFO_MAX_SAMPLER_HANDLERS: return ANSWER(uint32_t, image_arguments());
    case HSA_EXT_AGENT_INFO_IMAGE_1D_MAX_ELEMENTS:
    case HSA_EXT_AGENT_INFO_IMAGE_1DA_MAX_ELEMENTS:
    case HSA_EXT_AGENT_INFO_IMAGE_1DB_MAX_ELEMENTS:
    case HSA_EXT_AGENT_INFO_IMAGE_ARRAY_MAX_LAYERS: return ANSWER(uint32_t, side);
    case HSA_EXT_AGENT_INFO_IMAGE_2D_MAX_ELEMENTS:
    case HSA_EXT_AGENT_INFO_IMAGE_2DA_MAX_ELEMENTS: return ANSWER(Plane, {side, side});
    case HSA_EXT_AGENT_INFO_IMAGE_3D_MAX_ELEMENTS: return ANSWER(hsa_dim3_t, side, side, side);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value)
{
    REQUIRE_RUNTIME();
    REQUIRE(agent_is_valid(agent), INVALID_AGENT);
    REQUIRE(value, INVALID_ARGUMENT);
    bool gpu = agent.handle == AGENT_GPU;
    REQUIRE(answer_identity(gpu, attribute, value) == HSA_STATUS_SUCCESS ||
                answer_dispatch_limit(attribute, value) == HSA_STATUS_SUCCESS ||
                answer_hardware(gpu, attribute, value) == HSA_STATUS_SUCCESS ||
                answer_image_limit(attribute, value) == HSA_STATUS_SUCCESS,
            INVALID_ARGUMENT);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t agent,
                                    hsa_status_t (*callback)(hsa_isa_t isa, void *data), void *data)
{
    REQUIRE_RUNTIME();
    REQUIRE(agent_is_valid(agent), INVALID_AGENT);
    REQUIRE(callback, INVALID_ARGUMENT);
    return agent.handle == AGENT_GPU ? callback((hsa_isa_t){ISA_HANDLE}, data) : HSA_STATUS_SUCCESS;
}

/* A real device has each setting on or off. These are the ones that boards are sold with. */
static uint32_t write_isa_name(char name[ISA_NAME_BYTES])
{
    Target target = *runtime.target;
    char id[TARGET_ID_SIZE];
    if (target.xnack == SETTING_ANY)
        target.xnack = SETTING_OFF;
    if (target.sramecc == SETTING_ANY)
        target.sramecc = SETTING_ON;
    return (uint32_t)snprintf(name, ISA_NAME_BYTES, TRIPLE "%s", target_id(&target, id)) + 1;
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute, void *value)
{
    REQUIRE_RUNTIME();
    REQUIRE(isa.handle == ISA_HANDLE, INVALID_ISA);
    REQUIRE(value, INVALID_ARGUMENT);
    char name[ISA_NAME_BYTES];
    uint32_t name_bytes = write_isa_name(name);
    switch (attribute) {
    case HSA_ISA_INFO_NAME_LENGTH: return ANSWER(uint32_t, name_bytes);
    case HSA_ISA_INFO_NAME: return answer_text(value, name_bytes, "", name);
    case HSA_ISA_INFO_FAST_F16_OPERATION:
        return answer_dispatch_limit(HSA_AGENT_INFO_FAST_F16_OPERATION, value);
    case HSA_ISA_INFO_WORKGROUP_MAX_DIM:
        return answer_dispatch_limit(HSA_AGENT_INFO_WORKGROUP_MAX_DIM, value);
    case HSA_ISA_INFO_WORKGROUP_MAX_SIZE: return ANSWER(uint32_t, LIMIT_GROUP_ITEMS);
    case HSA_ISA_INFO_GRID_MAX_DIM:
        return answer_dispatch_limit(HSA_AGENT_INFO_GRID_MAX_DIM, value);
    case HSA_ISA_INFO_GRID_MAX_SIZE: return ANSWER(uint64_t, LIMIT_GRID_ITEMS);
    case HSA_ISA_INFO_FBARRIER_MAX_SIZE: return ANSWER(uint32_t, FBARRIERS);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

/* The host and the device share one memory, so either type holds. */
hsa_status_t hsa_amd_coherency_set_type(hsa_agent_t agent, hsa_amd_coherency_type_t type)
{
    REQUIRE_RUNTIME();
    REQUIRE(agent.handle == AGENT_GPU, INVALID_AGENT);
    REQUIRE(type <= HSA_AMD_COHERENCY_TYPE_NONCOHERENT, INVALID_ARGUMENT);
    return HSA_STATUS_SUCCESS;
}
