/* The read-modify-write operations of all memory spaces. */
#ifndef SIM_MEMORY_ATOMIC_H
#define SIM_MEMORY_ATOMIC_H

#include "core/base.h"

typedef enum {
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_REVERSE_SUB,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT,
    ATOMIC_SIGNED_MIN,
    ATOMIC_SIGNED_MAX,
    ATOMIC_UNSIGNED_MIN,
    ATOMIC_UNSIGNED_MAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_MASK_OR,
    ATOMIC_SWAP,
    ATOMIC_COMPARE_SWAP,
    ATOMIC_CONDITIONAL_SWAP,
    ATOMIC_WRAP,
    ATOMIC_FLOAT_ADD,
    ATOMIC_FLOAT_MIN,
    ATOMIC_FLOAT_MAX,
    ATOMIC_FLOAT_COMPARE_SWAP,
} AtomicOp;

typedef struct {
    AtomicOp op;
    unsigned bytes;   /* 4 or 8 */
    uint32_t mode;    /* the wave's MODE */
    uint64_t operand; /* for a compare-and-swap, the new value */
    uint64_t second;  /* what is compared, ORed in or added on wrapping */
} AtomicUpdate;

/* Both return the old value. The second needs an aligned address, and is safe between threads. */
uint64_t atomic_update_private(const AtomicUpdate *update, uint8_t *host);
uint64_t atomic_update_shared(const AtomicUpdate *update, uint8_t *host);

static inline bool atomic_compares(AtomicOp op)
{
    return op == ATOMIC_COMPARE_SWAP || op == ATOMIC_FLOAT_COMPARE_SWAP;
}

#endif
