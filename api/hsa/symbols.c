/* Queries about the kernels and variables of an executable. */
#include "api/hsa/executable.h"

enum { KERNARG_ALIGNMENT = 16 };

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t executable, const char *symbol_name,
                                               const hsa_agent_t *agent,
                                               hsa_executable_symbol_t *symbol)
{
    const Executable *found = executable_of(executable);
    REQUIRE_RUNTIME();
    REQUIRE(found, INVALID_EXECUTABLE);
    REQUIRE(symbol_name && symbol, INVALID_ARGUMENT);
    const ExecutableSymbol *named = name_map_get(&found->by_name, symbol_name, strlen(symbol_name));
    REQUIRE(named && (!agent || agent->handle == AGENT_GPU), INVALID_SYMBOL_NAME);
    symbol->handle = (uintptr_t)named;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_iterate_symbols(hsa_executable_t executable,
                                            hsa_status_t (*callback)(hsa_executable_t exec,
                                                                     hsa_executable_symbol_t symbol,
                                                                     void *data),
                                            void *data)
{
    const Executable *found = executable_of(executable);
    REQUIRE_RUNTIME();
    REQUIRE(found, INVALID_EXECUTABLE);
    REQUIRE(callback, INVALID_ARGUMENT);
    hsa_status_t status = HSA_STATUS_SUCCESS;
    for (size_t i = 0; !status && i < found->symbols.count; i++)
        status = callback(executable, (hsa_executable_symbol_t){(uintptr_t)found->symbols.items[i]},
                          data);
    return status;
}

static hsa_status_t answer_for_kernel(const Kernel *kernel, hsa_executable_symbol_info_t attribute,
                                      void *value)
{
    switch (attribute) {
    case HSA_EXECUTABLE_SYMBOL_INFO_TYPE: return ANSWER(uint32_t, HSA_SYMBOL_KIND_KERNEL);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
        return ANSWER(uint64_t, kernel->descriptor_address);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE:
        return ANSWER(uint32_t, kernel->kernarg_bytes);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_ALIGNMENT:
        return ANSWER(uint32_t, KERNARG_ALIGNMENT);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE:
        return ANSWER(uint32_t, kernel->descriptor.lds_bytes);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE:
        return ANSWER(uint32_t, kernel->descriptor.scratch_bytes);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK:
        return ANSWER(bool, kernel->descriptor.dynamic_stack);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

static hsa_status_t answer_for_variable(const ExecutableSymbol *symbol,
                                        hsa_executable_symbol_info_t attribute, void *value)
{
    const Symbol *variable = symbol->variable;
    const Segment *segment = program_segment_at(symbol->module->program, variable->address);
    bool constant = segment && !segment->writable;
    switch (attribute) {
    case HSA_EXECUTABLE_SYMBOL_INFO_TYPE: return ANSWER(uint32_t, HSA_SYMBOL_KIND_VARIABLE);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS: return ANSWER(uint64_t, variable->address);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE:
        return ANSWER(uint32_t, (uint32_t)variable->size);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_IS_CONST: return ANSWER(bool, constant);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ALLOCATION:
        return ANSWER(uint32_t, HSA_VARIABLE_ALLOCATION_AGENT);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SEGMENT:
        return ANSWER(uint32_t,
                      constant ? HSA_VARIABLE_SEGMENT_READONLY : HSA_VARIABLE_SEGMENT_GLOBAL);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t executable_symbol,
                                            hsa_executable_symbol_info_t attribute, void *value)
{
    const ExecutableSymbol *symbol = as_pointer(executable_symbol.handle);
    REQUIRE_RUNTIME();
    REQUIRE(symbol, INVALID_EXECUTABLE_SYMBOL);
    REQUIRE(value, INVALID_ARGUMENT);
    switch (attribute) {
    case HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH:
        return ANSWER(uint32_t, (uint32_t)strlen(symbol->name));
    case HSA_EXECUTABLE_SYMBOL_INFO_NAME:
        memcpy(value, symbol->name, strlen(symbol->name));
        return HSA_STATUS_SUCCESS;
    case HSA_EXECUTABLE_SYMBOL_INFO_AGENT: return ANSWER(hsa_agent_t, AGENT_GPU);
    case HSA_EXECUTABLE_SYMBOL_INFO_LINKAGE: return ANSWER(uint32_t, HSA_SYMBOL_LINKAGE_PROGRAM);
    case HSA_EXECUTABLE_SYMBOL_INFO_IS_DEFINITION: return ANSWER(bool, true);
    default:
        return symbol->kernel ? answer_for_kernel(symbol->kernel, attribute, value)
                              : answer_for_variable(symbol, attribute, value);
    }
}

hsa_status_t hsa_ven_amd_loader_query_host_address(const void *device_address,
                                                   const void **host_address)
{
    REQUIRE_RUNTIME();
    REQUIRE(host_address, INVALID_ARGUMENT);
    *host_address = session_bytes(runtime.session, (uintptr_t)device_address, 1);
    return *host_address ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}
