/* The read-modify-write operations of all memory spaces. */
#ifndef SIM_MEMORY_ATOMIC_H
#define SIM_MEMORY_ATOMIC_H

#include "core/base.h"
#include "isa/access.h"

/* How an atomic treats floats, which depends on the chip, the space and MODE. */
typedef struct {
    bool flushes_inputs, flushes_outputs; /* denormals */
    bool passes_signalling_nans;          /* through a minimum or maximum, quieted */
    bool prefers_numbers; /* those give a NaN only for two, and flush their result too */
} FloatRules;

typedef struct {
    AtomicOp op;
    unsigned bytes; /* 4 or 8 */
    FloatRules rules;
    uint64_t operand; /* for a compare-and-swap, the new value */
    uint64_t second;  /* what is compared, ORed in or added on wrapping */
} AtomicUpdate;

/* Both return the old value. The second needs an aligned address, and is safe between threads. */
uint64_t atomic_update_private(const AtomicUpdate *update, uint8_t *host);
uint64_t atomic_update_shared(const AtomicUpdate *update, uint8_t *host);

/* An update for each active lane. A value's high dwords lie a wave's lanes after its low ones. */
typedef struct {
    AtomicUpdate update; /* but for its two values */
    bool is_shared;
    uint64_t active;
    uintptr_t base;
    const uint32_t *offset; /* from `base`, to an aligned address */
    const uint32_t *operand, *second;
    uint32_t *old; /* may be NULL */
} AtomicLanes;

void atomic_update_lanes(const AtomicLanes *lanes);

static inline bool atomic_is_float(AtomicOp op)
{
    return op >= ATOMIC_FLOAT_ADD;
}

static inline bool atomic_compares(AtomicOp op)
{
    return op == ATOMIC_COMPARE_SWAP || op == ATOMIC_FLOAT_COMPARE_SWAP;
}

#endif
