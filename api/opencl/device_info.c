/* What the device says of itself. */
#include "api/clang/language.h"
#include "api/opencl/device.h"
#include "api/opencl/query.h"
#include "core/limits.h"
#include "sim/printf.h"

#include <unistd.h>

enum {
    AMD_VENDOR_ID = 0x1002,
    CACHE_LINE_BYTES = 64,
    CONSTANT_BUFFER_BYTES = 16 << 20,
    UNIT_LANES = 64,
    /* Programs scale their work by this, so it is small unless a board's time is modelled. */
    UNTIMED_COMPUTE_UNITS = 4,
    FLOAT_CONFIG = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                   CL_FP_ROUND_TO_INF | CL_FP_FMA,
    ATOMIC_CAPABILITIES = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                          CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                          CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
};

/* Part of cl_amd_device_attribute_query, though the headers lack them. */
enum { CL_DEVICE_MAX_REAL_TIME_QUEUES_AMD = 0x404d, CL_DEVICE_MAX_REAL_TIME_UNITS_AMD = 0x404e };

#define EXTENSION(name) {CL_MAKE_VERSION(1, 0, 0), #name},
#define FEATURE(name) {OPENCL_VERSION, #name},

/* Not every chip has the last. */
static const cl_name_version extensions[] = {EXTENSION(cl_khr_icd) LANGUAGE_EXTENSIONS(
    EXTENSION) EXTENSION(cl_amd_device_attribute_query) EXTENSION(cl_khr_fp16)};
static const cl_name_version features[] = {LANGUAGE_FEATURES(FEATURE)};
static const cl_name_version languages[] = {{CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
                                            {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
                                            {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
                                            {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}};

typedef struct {
    cl_device_info name;
    size_t size; /* 0 for an empty list */
    uint64_t value;
} Number;

#define ROW(name, Type, value)                \
    {                                         \
        CL_DEVICE_##name, sizeof(Type), value \
    }
#define EMPTY_LIST(name)       \
    {                          \
        CL_DEVICE_##name, 0, 0 \
    }
#define VECTOR_WIDTH(type, width)                       \
    ROW(PREFERRED_VECTOR_WIDTH_##type, cl_uint, width), \
        ROW(NATIVE_VECTOR_WIDTH_##type, cl_uint, width)

static const Number numbers[] = {
    ROW(TYPE, cl_device_type, CL_DEVICE_TYPE_GPU),
    ROW(VENDOR_ID, cl_uint, AMD_VENDOR_ID),
    ROW(NUMERIC_VERSION, cl_version, OPENCL_VERSION),
    ROW(AVAILABLE, cl_bool, true),
    ROW(COMPILER_AVAILABLE, cl_bool, true),
    ROW(LINKER_AVAILABLE, cl_bool, true),
    ROW(REFERENCE_COUNT, cl_uint, 1),
    ROW(EXECUTION_CAPABILITIES, cl_bitfield, CL_EXEC_KERNEL),
    ROW(QUEUE_ON_HOST_PROPERTIES, cl_bitfield, DEVICE_QUEUE_PROPERTIES),
    ROW(PROFILING_TIMER_RESOLUTION, size_t, 1),
    ROW(PREFERRED_INTEROP_USER_SYNC, cl_bool, true),

    ROW(MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    ROW(MAX_WORK_GROUP_SIZE, size_t, DEVICE_GROUP_ITEMS),
    ROW(NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, true),
    ROW(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, true),
    ROW(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, true),
    ROW(MAX_PARAMETER_SIZE, size_t, 4096),
    ROW(MAX_CONSTANT_ARGS, cl_uint, 8),
    ROW(PRINTF_BUFFER_SIZE, size_t, PRINTF_BUFFER_BYTES),

    VECTOR_WIDTH(CHAR, 4),
    VECTOR_WIDTH(SHORT, 2),
    VECTOR_WIDTH(INT, 1),
    VECTOR_WIDTH(LONG, 1),
    VECTOR_WIDTH(FLOAT, 1),
    VECTOR_WIDTH(DOUBLE, 1),
    ROW(SINGLE_FP_CONFIG, cl_bitfield, FLOAT_CONFIG | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    ROW(DOUBLE_FP_CONFIG, cl_bitfield, FLOAT_CONFIG),

    ROW(ADDRESS_BITS, cl_uint, 64),
    ROW(ENDIAN_LITTLE, cl_bool, true),
    ROW(MEM_BASE_ADDR_ALIGN, cl_uint, DEVICE_ALIGNMENT * 8),
    ROW(MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, DEVICE_ALIGNMENT),
    ROW(HOST_UNIFIED_MEMORY, cl_bool, false),
    ROW(ERROR_CORRECTION_SUPPORT, cl_bool, false),
    ROW(GLOBAL_MEM_CACHE_TYPE, cl_uint, CL_READ_WRITE_CACHE),
    ROW(GLOBAL_MEM_CACHELINE_SIZE, cl_uint, CACHE_LINE_BYTES),
    ROW(LOCAL_MEM_TYPE, cl_uint, CL_LOCAL),
    ROW(MAX_CONSTANT_BUFFER_SIZE, cl_ulong, CONSTANT_BUFFER_BYTES),
    ROW(MAX_GLOBAL_VARIABLE_SIZE, size_t, CONSTANT_BUFFER_BYTES),
    ROW(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t, CONSTANT_BUFFER_BYTES),
    ROW(GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, true),
    ROW(ATOMIC_MEMORY_CAPABILITIES, cl_bitfield, ATOMIC_CAPABILITIES),
    ROW(ATOMIC_FENCE_CAPABILITIES, cl_bitfield,
        ATOMIC_CAPABILITIES | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
    ROW(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
    ROW(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    ROW(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),

    ROW(PROFILING_TIMER_OFFSET_AMD, cl_ulong, 0),
    ROW(SIMD_INSTRUCTION_WIDTH_AMD, cl_uint, 1),
    ROW(GLOBAL_MEM_CHANNEL_BANKS_AMD, cl_uint, 1),
    ROW(GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD, cl_uint, CACHE_LINE_BYTES),
    ROW(THREAD_TRACE_SUPPORTED_AMD, cl_bool, false),
    ROW(AVAILABLE_ASYNC_QUEUES_AMD, cl_uint, 1),
    ROW(PREFERRED_WORK_GROUP_SIZE_AMD, size_t, DEVICE_GROUP_ITEMS),
    ROW(MAX_WORK_GROUP_SIZE_AMD, size_t, LIMIT_GROUP_ITEMS),
    ROW(PREFERRED_CONSTANT_BUFFER_SIZE_AMD, size_t, CONSTANT_BUFFER_BYTES),
    ROW(MAX_REAL_TIME_QUEUES_AMD, cl_uint, 0),
    ROW(MAX_REAL_TIME_UNITS_AMD, cl_uint, 0),
    ROW(PCIE_ID_AMD, cl_uint, 0),

    /* What is absent. */
    ROW(IMAGE_SUPPORT, cl_bool, false),
    ROW(MAX_READ_IMAGE_ARGS, cl_uint, 0),
    ROW(MAX_WRITE_IMAGE_ARGS, cl_uint, 0),
    ROW(MAX_READ_WRITE_IMAGE_ARGS, cl_uint, 0),
    ROW(MAX_SAMPLERS, cl_uint, 0),
    ROW(IMAGE2D_MAX_WIDTH, size_t, 0),
    ROW(IMAGE2D_MAX_HEIGHT, size_t, 0),
    ROW(IMAGE3D_MAX_WIDTH, size_t, 0),
    ROW(IMAGE3D_MAX_HEIGHT, size_t, 0),
    ROW(IMAGE3D_MAX_DEPTH, size_t, 0),
    ROW(IMAGE_MAX_BUFFER_SIZE, size_t, 0),
    ROW(IMAGE_MAX_ARRAY_SIZE, size_t, 0),
    ROW(IMAGE_PITCH_ALIGNMENT, cl_uint, 0),
    ROW(IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 0),
    ROW(SVM_CAPABILITIES, cl_bitfield, 0),
    ROW(PIPE_SUPPORT, cl_bool, false),
    ROW(MAX_PIPE_ARGS, cl_uint, 0),
    ROW(PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 0),
    ROW(PIPE_MAX_PACKET_SIZE, cl_uint, 0),
    ROW(DEVICE_ENQUEUE_CAPABILITIES, cl_bitfield, 0),
    ROW(QUEUE_ON_DEVICE_PROPERTIES, cl_bitfield, 0),
    ROW(QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, 0),
    ROW(QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
    ROW(MAX_ON_DEVICE_QUEUES, cl_uint, 0),
    ROW(MAX_ON_DEVICE_EVENTS, cl_uint, 0),
    ROW(PARENT_DEVICE, cl_device_id, 0),
    ROW(PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
    ROW(PARTITION_PROPERTIES, cl_device_partition_property, 0),
    ROW(PARTITION_AFFINITY_DOMAIN, cl_bitfield, 0),
    ROW(PARTITION_TYPE, cl_device_partition_property, 0),
    EMPTY_LIST(ILS_WITH_VERSION),
    EMPTY_LIST(BUILT_IN_KERNELS_WITH_VERSION),
};

/* Programs fill what they are told of, so half of the host's memory is left to the host. */
static uint64_t memory_bytes(void)
{
    uint64_t host = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t bytes = LIMIT_MEMORY_BYTES;
    while (bytes > host / 2 && bytes > UINT64_C(32) * CONSTANT_BUFFER_BYTES)
        bytes /= 2;
    return bytes;
}

uint64_t device_largest_buffer(void)
{
    return MIN_OF(memory_bytes() / 4, LIMIT_BUFFER_BYTES);
}

static cl_int answer_about_chip(Query query, cl_device_info name)
{
    const SessionSettings *settings = driver_settings();
    const Target *target = &settings->target;
    /* Programs divide by these figures, so a chip that has no board borrows the default one's. */
    bool has_board = settings->board.compute_units != 0;
    const Board board = has_board ? settings->board : board_for_target(default_target());
    unsigned lanes = target_wave_lanes(target);
    bool halves = language_has_halves(target);
    size_t extension_count = COUNT_OF(extensions) - !halves;
    switch (name) {
    case CL_DEVICE_EXTENSIONS: return answer_names(query, extensions, extension_count);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return answer_bytes(query, extensions, extension_count * sizeof *extensions);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: return ANSWER(query, cl_uint, halves);
    case CL_DEVICE_HALF_FP_CONFIG: return ANSWER(query, cl_bitfield, halves ? FLOAT_CONFIG : 0);
    case CL_DEVICE_NAME: return answer_string(query, target->name);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(query, cl_uint,
                      settings->timed ? board.compute_units : UNTIMED_COMPUTE_UNITS);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return ANSWER(query, cl_uint, (cl_uint)board.clock_mhz);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return ANSWER(query, size_t, lanes);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS: return ANSWER(query, cl_uint, DEVICE_GROUP_ITEMS / lanes);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return ANSWER(query, cl_ulong, memory_bytes());
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return ANSWER(query, cl_ulong, device_largest_buffer());
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return ANSWER(query, cl_ulong, board.l1_kib << 10);
    case CL_DEVICE_LOCAL_MEM_SIZE: return ANSWER(query, cl_ulong, target_lds_bytes(target));

    case CL_DEVICE_BOARD_NAME_AMD:
        return answer_string(query, has_board ? board.name : target->name);
    case CL_DEVICE_TOPOLOGY_AMD:
        return ANSWER(query, cl_uint, CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD, 0, 0, 0, 0, 0);
    case CL_DEVICE_GLOBAL_FREE_MEMORY_AMD: /* in KiB: all of it, and the largest block */
        return ANSWER(query, size_t, memory_bytes() >> 10, device_largest_buffer() >> 10);
    case CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD: return ANSWER(query, cl_uint, unit_simds(target));
    case CL_DEVICE_SIMD_WIDTH_AMD: return ANSWER(query, cl_uint, UNIT_LANES / unit_simds(target));
    case CL_DEVICE_WAVEFRONT_WIDTH_AMD: return ANSWER(query, cl_uint, lanes);
    case CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD: return ANSWER(query, cl_uint, board.l2_slices);
    case CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD:
        return ANSWER(query, cl_uint, target_lds_bytes(target));
    case CL_DEVICE_LOCAL_MEM_BANKS_AMD: return ANSWER(query, cl_uint, board.lds_banks);
    case CL_DEVICE_GFXIP_MAJOR_AMD: return ANSWER(query, cl_uint, target->major);
    case CL_DEVICE_GFXIP_MINOR_AMD: return ANSWER(query, cl_uint, target->minor);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    Query query = {param_value_size, param_value, param_value_size_ret};
    if (device != &driver.device)
        return CL_INVALID_DEVICE;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i].name == param_name)
            return answer_bytes(query, &numbers[i].value, numbers[i].size);
    switch (param_name) {
    case CL_DEVICE_PLATFORM: return ANSWER(query, cl_platform_id, &driver.platform);
    case CL_DEVICE_VENDOR: return answer_string(query, "Advanced Micro Devices, Inc.");
    case CL_DEVICE_PROFILE: return answer_string(query, "FULL_PROFILE");
    case CL_DEVICE_VERSION: return answer_string(query, OPENCL_VERSION_TEXT);
    case CL_DRIVER_VERSION: return answer_string(query, GCNSIM_VERSION);
    case CL_DEVICE_OPENCL_C_VERSION: return answer_string(query, "OpenCL C 1.2 gcnsim");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS: return answer_bytes(query, languages, sizeof languages);
    case CL_DEVICE_OPENCL_C_FEATURES: return answer_bytes(query, features, sizeof features);
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: /* none */
        return answer_string(query, "v0000-01-01-00");
    case CL_DEVICE_BUILT_IN_KERNELS:
    case CL_DEVICE_IL_VERSION: return answer_string(query, "");
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return ANSWER(query, size_t, LIMIT_GROUP_ITEMS, LIMIT_GROUP_ITEMS, LIMIT_GROUP_ITEMS);
    default: return answer_about_chip(query, param_name);
    }
}
