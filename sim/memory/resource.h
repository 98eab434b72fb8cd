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
    /* RDNA */
    RESOURCE_FORMAT_SHIFT = 12,
    RESOURCE_STRIDE_SCALE_SHIFT = 18,
    RESOURCE_BOUNDS_SHIFT = 28,
    RESOURCE_TYPE_SHIFT = 30,
};

/* The values of OOB_SELECT, which chooses RDNA's range check. */
typedef enum { BOUNDS_INDEX_AND_STRIDE, BOUNDS_INDEX, BOUNDS_EMPTY, BOUNDS_BYTES } Bounds;

typedef struct {
    uint64_t base; /* sign-extended from 48 bits: with addr64, LLVM puts negative offsets here */
    uint32_t stride, records;
    unsigned selects; /* dst_sel: three bits for each component */
    unsigned number_format, data_format;
    unsigned unified_format; /* instead, on RDNA */
    Bounds bounds;           /* before RDNA, BOUNDS_BYTES stands for the family's own rule */
    bool swizzled, adds_lane;
    bool unbound; /* its format is INVALID, or it is an image: no vector access is in range */
    unsigned element_bytes, index_stride;
} Resource;

/* These are inlined, so that the fast path works out only the fields that it looks at. */
#define RESOURCE_READER static inline __attribute__((always_inline))

RESOURCE_READER void resource_read_rdna(const MemoryPlan *plan, const uint32_t *word,
                                        Resource *resource)
{
    static const uint8_t stride_scales[] = {1, 4, 8, 32};
    const Target *target = plan->target;
    Format format = isa_row(plan->inst)->format;
    unsigned format_bits = target_has(target, FEATURE_SIX_BIT_FORMATS) ? 6 : 7;
    resource->unified_format = word[3] >> RESOURCE_FORMAT_SHIFT & (unsigned)low_bits(format_bits);
    resource->bounds = word[3] >> RESOURCE_BOUNDS_SHIFT & 3;
    resource->unbound =
        (!resource->unified_format && (format == FORMAT_MTBUF || !resource->adds_lane)) ||
        word[3] >> RESOURCE_TYPE_SHIFT;
    if (target_has(target, FEATURE_TWO_BIT_SWIZZLE)) {
        resource->element_bytes = resource->swizzled ? 16 : 4;
        resource->swizzled = word[1] >> (RESOURCE_SWIZZLE_BIT - 1) != 0;
    }
    if (target_has(target, FEATURE_STRIDE_SCALE) && format != FORMAT_SMEM)
        resource->stride *= stride_scales[word[3] >> RESOURCE_STRIDE_SCALE_SHIFT & 3];
}

RESOURCE_READER Resource resource_read_as(const Wave *wave, const MemoryPlan *plan, bool is_rdna)
{
    const uint32_t *word = &wave->sgpr[plan->inst->src[SRC_BASE].code];
    Resource resource = {
        .base = word[0] | (uint64_t)(int16_t)word[1] << 32,
        .stride = word[1] >> 16 & 0x3fff,
        .records = word[2],
        .selects = word[3] & 0xfff,
        .number_format = word[3] >> RESOURCE_NUMBER_FORMAT_SHIFT & 7,
        .data_format = word[3] >> RESOURCE_DATA_FORMAT_SHIFT & 15,
        .bounds = BOUNDS_BYTES,
        .swizzled = word[1] >> RESOURCE_SWIZZLE_BIT,
        .adds_lane = word[3] >> RESOURCE_ADD_LANE_BIT & 1,
        .element_bytes = target_has(plan->target, FEATURE_BUFFER_ELEMENT_SIZE)
                             ? 2u << (word[3] >> RESOURCE_ELEMENT_SHIFT & 3)
                             : 4,
        .index_stride = 8u << (word[3] >> RESOURCE_INDEX_STRIDE_SHIFT & 3),
    };
    if (is_rdna)
        resource_read_rdna(plan, word, &resource);
    else if (resource.adds_lane && !plan->components &&
             target_has(plan->target, FEATURE_BUFFER_WIDE_STRIDE))
        resource.stride |= resource.data_format << 14;
    else
        resource.unbound = !resource.data_format;
    return resource;
}

/* The descriptor in the instruction's SRC_BASE. */
static inline Resource resource_read(const Wave *wave, const MemoryPlan *plan)
{
    return resource_read_as(wave, plan, target_has(plan->target, FEATURE_UNIFIED_FORMATS));
}

/* Where a buffer that is checked in bytes ends, counted from its base plus `soffset`. */
static inline uint32_t resource_byte_limit(const Resource *resource, uint32_t soffset)
{
    return resource->records - MIN_OF(soffset, resource->records);
}

/* Without a stride or an index, every lane is in range below this offset. */
static inline uint32_t resource_sure_limit(const Resource *resource, uint32_t soffset)
{
    if (resource->bounds == BOUNDS_BYTES)
        return resource_byte_limit(resource, soffset);
    uint32_t needed = resource->bounds == BOUNDS_INDEX && resource->adds_lane ? WAVE_LANES : 1;
    return resource->bounds != BOUNDS_INDEX_AND_STRIDE && resource->records >= needed ? UINT32_MAX
                                                                                      : 0;
}

#endif
