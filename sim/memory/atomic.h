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

static inline bool atomic_is_float(AtomicOp op)
{
    return op >= ATOMIC_FLOAT_ADD;
}

static inline bool atomic_compares(AtomicOp op)
{
    return op == ATOMIC_COMPARE_SWAP || op == ATOMIC_FLOAT_COMPARE_SWAP;
}

#endif
