/* Starting and stopping, and what the system as a whole offers. */
#include "api/hsa/system.h"

#include "api/hsa/queue.h"
#include "core/version.h"

enum { EXTENSION_MASK_BYTES = 128 };

hsa_status_t hsa_init(void)
{
    Session *session = session_get();
    REQUIRE(session, OUT_OF_RESOURCES);
    runtime_lock();
    if (!runtime.session) {
        runtime.session = session;
        runtime.target = &session_settings(session)->target;
        runtime.board = &session_settings(session)->board;
    }
    runtime.users++;
    runtime_unlock();
    return HSA_STATUS_SUCCESS;
}

/* Memory and code stay, since a kernel that has begun runs on. */
hsa_status_t hsa_shut_down(void)
{
    runtime_lock();
    unsigned users = runtime.users;
    runtime.users = users ? users - 1 : 0;
    while (users == 1 && runtime.queues.count)
        queue_close(VEC_LAST(&runtime.queues));
    runtime_unlock();
    return users ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_NOT_INITIALIZED;
}

/* No image can be made, but HIP learns the alignment of its pitched memory from that extension. */
static bool has_extension(unsigned extension)
{
    return extension == HSA_EXTENSION_IMAGES || extension == HSA_EXTENSION_AMD_PROFILER ||
           extension == HSA_EXTENSION_AMD_LOADER;
}

hsa_status_t answer_extensions(void *value)
{
    uint8_t *mask = memset(value, 0, EXTENSION_MASK_BYTES);
    for (unsigned extension = 0; extension < 8 * EXTENSION_MASK_BYTES; extension++)
        mask[extension / 8] |= (uint8_t)(has_extension(extension) << extension % 8);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void *value)
{
    REQUIRE_RUNTIME();
    REQUIRE(value, INVALID_ARGUMENT);
    switch ((unsigned)attribute) {
    case HSA_SYSTEM_INFO_VERSION_MAJOR:
    case HSA_SYSTEM_INFO_VERSION_MINOR: return ANSWER(uint16_t, 1);
    case HSA_SYSTEM_INFO_TIMESTAMP: return ANSWER(uint64_t, session_clock(runtime.session));
    case HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY: return ANSWER(uint64_t, NANOSECONDS);
    case HSA_SYSTEM_INFO_SIGNAL_MAX_WAIT: return ANSWER(uint64_t, FOREVER);
    case HSA_SYSTEM_INFO_ENDIANNESS: return ANSWER(uint32_t, HSA_ENDIANNESS_LITTLE);
    case HSA_SYSTEM_INFO_MACHINE_MODEL: return ANSWER(uint32_t, HSA_MACHINE_MODEL_LARGE);
    case HSA_SYSTEM_INFO_EXTENSIONS: return answer_extensions(value);
    case HSA_AMD_SYSTEM_INFO_BUILD_VERSION: return ANSWER(const char *, version_string());
    case HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED:
    case HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT:
    case SYSTEM_INFO_MWAITX_ENABLED:
    case SYSTEM_INFO_DMABUF_SUPPORTED:
    case SYSTEM_INFO_VIRTUAL_MEMORY_SUPPORTED: return ANSWER(bool, false);
    case SYSTEM_INFO_XNACK_ENABLED: return ANSWER(bool, runtime.target->xnack == SETTING_ON);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

hsa_status_t hsa_system_major_extension_supported(uint16_t extension, uint16_t version_major,
                                                  uint16_t *version_minor, bool *result)
{
    REQUIRE_RUNTIME();
    REQUIRE(version_minor && result, INVALID_ARGUMENT);
    *version_minor = 0;
    *result = has_extension(extension) && version_major == 1;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_system_extension_supported(uint16_t extension, uint16_t version_major,
                                            uint16_t version_minor, bool *result)
{
    REQUIRE_RUNTIME();
    REQUIRE(result, INVALID_ARGUMENT);
    *result = has_extension(extension) && version_major == 1 && version_minor == 0;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_agent_major_extension_supported(uint16_t extension, hsa_agent_t agent,
                                                 uint16_t version_major, uint16_t *version_minor,
                                                 bool *result)
{
    REQUIRE(agent_is_valid(agent), INVALID_AGENT);
    return hsa_system_major_extension_supported(extension, version_major, version_minor, result);
}

hsa_status_t hsa_agent_extension_supported(uint16_t extension, hsa_agent_t agent,
                                           uint16_t version_major, uint16_t version_minor,
                                           bool *result)
{
    REQUIRE(agent_is_valid(agent), INVALID_AGENT);
    return hsa_system_extension_supported(extension, version_major, version_minor, result);
}

hsa_status_t hsa_system_get_major_extension_table(uint16_t extension, uint16_t version_major,
                                                  size_t table_length, void *table)
{
    static const hsa_ven_amd_loader_1_03_pfn_t loader = {
        hsa_ven_amd_loader_query_host_address,
        hsa_ven_amd_loader_query_segment_descriptors,
        hsa_ven_amd_loader_query_executable,
        hsa_ven_amd_loader_executable_iterate_loaded_code_objects,
        hsa_ven_amd_loader_loaded_code_object_get_info,
        hsa_ven_amd_loader_code_object_reader_create_from_file_with_offset_size,
        hsa_ven_amd_loader_iterate_executables,
    };
    REQUIRE_RUNTIME();
    REQUIRE(table && version_major == 1, INVALID_ARGUMENT);
    if (extension != HSA_EXTENSION_AMD_LOADER)
        return runtime_refuse("hsa_system_get_major_extension_table, but for the loader's table,");
    memcpy(table, &loader, MIN_OF(table_length, sizeof loader));
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_status_string(hsa_status_t status, const char **status_string)
{
#define ERROR(name, meaning)                                            \
    {                                                                   \
        HSA_STATUS_ERROR_##name, "HSA_STATUS_ERROR_" #name ": " meaning \
    }
    static const struct {
        unsigned status;
        const char *text;
    } texts[] = {
        {HSA_STATUS_SUCCESS, "HSA_STATUS_SUCCESS: no error"},
        {HSA_STATUS_INFO_BREAK, "HSA_STATUS_INFO_BREAK: a callback ended the iteration"},
        {HSA_STATUS_ERROR, "HSA_STATUS_ERROR: the call failed, or is not implemented"},
        ERROR(INVALID_ARGUMENT, "an argument is not valid"),
        ERROR(INVALID_QUEUE_CREATION, "the agent has no such queues"),
        ERROR(INVALID_ALLOCATION, "the pool does not allow that"),
        ERROR(INVALID_AGENT, "no such agent"),
        ERROR(INVALID_REGION, "no such region"),
        ERROR(INVALID_MEMORY_POOL, "no such pool"),
        ERROR(INVALID_SIGNAL, "no such signal"),
        ERROR(INVALID_QUEUE, "no such queue"),
        ERROR(OUT_OF_RESOURCES, "there is no room"),
        ERROR(INVALID_PACKET_FORMAT, "a packet could not be run"),
        ERROR(NOT_INITIALIZED, "hsa_init has not been called"),
        ERROR(INVALID_ISA, "no such instruction set"),
        ERROR(INVALID_ISA_NAME, "no instruction set has that name"),
        ERROR(INVALID_CODE_OBJECT, "the code object could not be loaded"),
        ERROR(INVALID_CODE_OBJECT_READER, "no such code object reader"),
        ERROR(INVALID_EXECUTABLE, "no such executable"),
        ERROR(FROZEN_EXECUTABLE, "the executable is frozen"),
        ERROR(INVALID_SYMBOL_NAME, "no symbol has that name"),
        ERROR(INVALID_EXECUTABLE_SYMBOL, "no such symbol"),
        ERROR(INVALID_FILE, "the file could not be read"),
        ERROR(EXCEPTION, "a kernel faulted"),
    };
#undef ERROR
    for (size_t i = 0; status_string && i < COUNT_OF(texts); i++) {
        if (texts[i].status == (unsigned)status) {
            *status_string = texts[i].text;
            return HSA_STATUS_SUCCESS;
        }
    }
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}
