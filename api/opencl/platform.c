/* The platform, and what the loader asks of a driver. */
#include "api/opencl/device.h"
#include "api/opencl/query.h"

#define EXPORTED __attribute__((visibility("default")))

static const cl_name_version extensions[] = {{CL_MAKE_VERSION(1, 0, 0), "cl_khr_icd"}};

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    if (platforms ? !num_entries : !num_platforms)
        return CL_INVALID_VALUE;
    bool exists = session_get() != NULL;
    if (platforms && exists)
        *platforms = &driver.platform;
    if (num_platforms)
        *num_platforms = exists;
    return exists ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

EXPORTED cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                                       cl_uint *num_platforms)
{
    return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

EXPORTED cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                  size_t param_value_size, void *param_value,
                                  size_t *param_value_size_ret)
{
    Query query = {param_value_size, param_value, param_value_size_ret};
    if (platform && platform != &driver.platform)
        return CL_INVALID_PLATFORM;
    switch (param_name) {
    case CL_PLATFORM_PROFILE: return answer_string(query, "FULL_PROFILE");
    case CL_PLATFORM_VERSION: return answer_string(query, OPENCL_VERSION_TEXT);
    case CL_PLATFORM_NUMERIC_VERSION: return ANSWER(query, cl_version, OPENCL_VERSION);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return answer_string(query, "gcnsim");
    case CL_PLATFORM_EXTENSIONS: return answer_names(query, extensions, COUNT_OF(extensions));
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return answer_bytes(query, extensions, sizeof extensions);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return ANSWER(query, cl_ulong, 1);
    case CL_PLATFORM_ICD_SUFFIX_KHR: return answer_string(query, "GCNSIM");
    default: return CL_INVALID_VALUE;
    }
}

EXPORTED void *clGetExtensionFunctionAddress(const char *func_name)
{
    static const struct {
        const char *name;
        void *function;
    } functions[] = {{"clIcdGetPlatformIDsKHR", (void *)clIcdGetPlatformIDsKHR},
                     {"clGetKernelSubGroupInfoKHR", (void *)clGetKernelSubGroupInfo}};
    for (size_t i = 0; func_name && i < COUNT_OF(functions); i++)
        if (string_equal(func_name, functions[i].name))
            return functions[i].function;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name)
{
    return platform == &driver.platform ? clGetExtensionFunctionAddress(func_name) : NULL;
}

/* The compiler is another process, so there is nothing to unload. */
cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    return platform == &driver.platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}
