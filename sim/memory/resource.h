/* Buffer descriptors. */
#ifndef SIM_MEMORY_RESOURCE_H
#define SIM_MEMORY_RESOURCE_H

#include "sim/memory/plan.h"

enum {
    RESOURCE_SWIZZLE_BIT = 31,         /* of word 1 */
    RESOURCE_NUMBER_FORMAT_SHIFT = 12, /* the rest are of word 3 */
    RESOURCE_DATA_FORMAT_SHIFT = 15,
    RESOURCE_ELEMENT_SHIFT = 19,
    RESOURCE_INDEX_STRIDE_SHIFT = 21,
    RESOURCE_ADD_LANE_BIT = 23,
};

typedef struct {
    uint64_t base; /* sign-extended from 48 bits: with addr64, LLVM puts negative offsets here */
    uint32_t stride, records;
    unsigned selects; /* dst_sel: three bits for each component */
    unsigned number_format, data_format;
    bool swizzled, adds_lane;
    bool unbound; /* its data format is INVALID, so that every vector access is out of range */
    unsigned element_bytes, index_stride;
} Resource;

/* The descriptor in the instruction's SRC_BASE. */
static inline Resource resource_read(const Wave *wave, const MemoryPlan *plan)
{
    const uint32_t *word = &wave->sgpr[plan->inst->src[SRC_BASE].code];
    Resource resource = {
        .base = word[0] | (uint64_t)(int16_t)word[1] << 32,
        .stride = word[1] >> 16 & 0x3fff,
        .records = word[2],
        .selects = word[3] & 0xfff,
        .number_format = word[3] >> RESOURCE_NUMBER_FORMAT_SHIFT & 7,
        .data_format = word[3] >> RESOURCE_DATA_FORMAT_SHIFT & 15,
        .swizzled = word[1] >> RESOURCE_SWIZZLE_BIT,
        .adds_lane = word[3] >> RESOURCE_ADD_LANE_BIT & 1,
        .element_bytes = target_has(plan->target, FEATURE_BUFFER_ELEMENT_SIZE)
                             ? 2u << (word[3] >> RESOURCE_ELEMENT_SHIFT & 3)
                             : 4,
        .index_stride = 8u << (word[3] >> RESOURCE_INDEX_STRIDE_SHIFT & 3),
    };
    if (resource.adds_lane && !plan->components &&
        target_has(plan->target, FEATURE_BUFFER_WIDE_STRIDE))
        resource.stride |= resource.data_format << 14;
    else
        resource.unbound = !resource.data_format;
    return resource;
}

/* Where a buffer that is checked in bytes ends, counted from its base plus `soffset`. */
static inline uint32_t resource_byte_limit(const Resource *resource, uint32_t soffset)
{
    return resource->records - MIN_OF(soffset, resource->records);
}

#endif
