/* The pools of memory. The older API calls the same things regions. */
#ifndef API_HSA_POOL_H
#define API_HSA_POOL_H

#include "api/hsa/runtime.h"

typedef struct {
    uint64_t agent; /* that owns it */
    hsa_amd_segment_t segment;
    uint32_t flags; /* of hsa_amd_memory_pool_global_flag_t */
} Pool;

const Pool *pool_of(uint64_t handle); /* NULL if there is none */
const Pool *pool_for_locking(void);   /* where the program names none */

#endif
