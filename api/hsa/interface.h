/* The HSA headers, with every function exported, and what ROCm added to them after 5.2. */
#ifndef API_HSA_INTERFACE_H
#define API_HSA_INTERFACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <hsa/hsa_ven_amd_loader.h>

/* The header declares these two without prototypes. */
hsa_status_t hsa_init(void);      /* NOLINT(readability-redundant-declaration) */
hsa_status_t hsa_shut_down(void); /* NOLINT(readability-redundant-declaration) */

hsa_status_t hsa_amd_memory_async_copy_on_engine(void *dst, hsa_agent_t dst_agent, const void *src,
                                                 hsa_agent_t src_agent, size_t size,
                                                 uint32_t num_dep_signals,
                                                 const hsa_signal_t *dep_signals,
                                                 hsa_signal_t completion_signal, uint32_t engine_id,
                                                 bool force_copy_on_sdma);
hsa_status_t hsa_amd_memory_copy_engine_status(hsa_agent_t dst_agent, hsa_agent_t src_agent,
                                               uint32_t *engine_ids_mask);
#pragma GCC visibility pop

enum {
    SYSTEM_INFO_MWAITX_ENABLED = 0x203,
    SYSTEM_INFO_DMABUF_SUPPORTED = 0x204,
    SYSTEM_INFO_VIRTUAL_MEMORY_SUPPORTED = 0x205,
    SYSTEM_INFO_XNACK_ENABLED = 0x206,

    AGENT_INFO_MEMORY_AVAILABLE = 0xA015,
    AGENT_INFO_TIMESTAMP_FREQUENCY = 0xA016,
    AGENT_INFO_COPY_ENGINES = 0xA10A,
    AGENT_INFO_XGMI_COPY_ENGINES = 0xA10B,
    AGENT_INFO_DIES = 0xA111,
    AGENT_INFO_NEAREST_CPU = 0xA113,
    AGENT_INFO_MEMORY_PROPERTIES = 0xA114,

    POOL_INFO_RECOMMENDED_GRANULE = 18,
};

/* The body of a case of any get_info function, whose result goes to `value`. */
#define ANSWER(Type, ...) (memcpy(value, &(Type){__VA_ARGS__}, sizeof(Type)), HSA_STATUS_SUCCESS)

/* Handles and device addresses are numbers in some places, and pointers in others. */
static inline void *as_pointer(uint64_t number)
{
    return (void *)(uintptr_t)number;
}

#endif
