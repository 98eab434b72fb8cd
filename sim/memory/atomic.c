#include "sim/memory/atomic.h"

#include "sim/machine/wavefront.h"
#include "sim/memory/small_float.h"

#include <math.h>

enum { QUIET_BIT = 1 << 22 };

static uint64_t sign_bit(unsigned bytes)
{
    return UINT64_C(1) << (8 * bytes - 1);
}

static bool is_nan(uint64_t bits, unsigned bytes)
{
    uint64_t infinity = bytes == 4 ? 0x7f800000 : 0x7ff0000000000000;
    return (bits & ~sign_bit(bytes)) > infinity;
}

/* Orders floats as integers, with -0 below +0. */
static int64_t float_rank(uint64_t bits, unsigned bytes)
{
    int64_t magnitude = (int64_t)(bits & ~sign_bit(bytes));
    return bits & sign_bit(bytes) ? -magnitude - 1 : magnitude;
}

static uint64_t float_extreme(uint64_t old, uint64_t operand, unsigned bytes, bool lowest)
{
    if (is_nan(operand, bytes))
        return old;
    if (is_nan(old, bytes))
        return operand;
    return (float_rank(operand, bytes) < float_rank(old, bytes)) == lowest ? operand : old;
}

static bool floats_equal(uint64_t a, uint64_t b, unsigned bytes)
{
    return a == b ? !is_nan(a, bytes) : !((a | b) & ~sign_bit(bytes));
}

static uint32_t flush_unless(bool keep, uint32_t bits)
{
    return keep || bits & 0x7f800000 ? bits : bits & 0x80000000;
}

/* Obeys the denormal mode, but always rounds to nearest even. NaNs are as the ALU's. */
static uint32_t float_add(uint32_t a, uint32_t b, uint32_t mode)
{
    bool keeps_inputs = mode >> MODE_DENORMAL_F32_SHIFT & 1;
    bool keeps_outputs = mode >> MODE_DENORMAL_F32_SHIFT & 2;
    if (is_nan(a, 4) || is_nan(b, 4))
        return (is_nan(a, 4) ? a : b) | QUIET_BIT;
    double sum = small_float_value(LAYOUT_F32, flush_unless(keeps_inputs, a)) +
                 small_float_value(LAYOUT_F32, flush_unless(keeps_inputs, b));
    if (isnan(sum))
        return 0xffc00000;
    if (sum == 0)
        return a & b & 0x80000000;
    return flush_unless(keeps_outputs, small_float_bits(LAYOUT_F32, sum));
}

/* Each dword whose top bit is set is stored without that bit. */
static uint64_t conditional_swap(uint64_t old, uint64_t operand)
{
    for (unsigned shift = 0; shift < 64; shift += 32)
        if (operand >> (shift + 31) & 1)
            old = (old & ~(low_bits(32) << shift)) | (operand & low_bits(31) << shift);
    return old;
}

static uint64_t updated(const AtomicUpdate *update, uint64_t old)
{
    uint64_t operand = update->operand, sign = sign_bit(update->bytes);
    switch (update->op) {
    case ATOMIC_NONE: break;
    case ATOMIC_ADD: return old + operand;
    case ATOMIC_SUB: return old - operand;
    case ATOMIC_REVERSE_SUB: return operand - old;
    case ATOMIC_INCREMENT: return old >= operand ? 0 : old + 1;
    case ATOMIC_DECREMENT: return old == 0 || old > operand ? operand : old - 1;
    case ATOMIC_SIGNED_MIN: return (operand ^ sign) < (old ^ sign) ? operand : old;
    case ATOMIC_SIGNED_MAX: return (operand ^ sign) > (old ^ sign) ? operand : old;
    case ATOMIC_UNSIGNED_MIN: return MIN_OF(old, operand);
    case ATOMIC_UNSIGNED_MAX: return MAX_OF(old, operand);
    case ATOMIC_AND: return old & operand;
    case ATOMIC_OR: return old | operand;
    case ATOMIC_XOR: return old ^ operand;
    case ATOMIC_MASK_OR: return (old & ~operand) | update->second;
    case ATOMIC_SWAP: return operand;
    case ATOMIC_COMPARE_SWAP: return old == update->second ? operand : old;
    case ATOMIC_CONDITIONAL_SWAP: return conditional_swap(old, operand);
    case ATOMIC_WRAP: return old >= operand ? old - operand : old + update->second;
    case ATOMIC_FLOAT_ADD: return float_add((uint32_t)old, (uint32_t)operand, update->mode);
    case ATOMIC_FLOAT_MIN:
    case ATOMIC_FLOAT_MAX:
        return float_extreme(old, operand, update->bytes, update->op == ATOMIC_FLOAT_MIN);
    case ATOMIC_FLOAT_COMPARE_SWAP:
        return floats_equal(old, update->second, update->bytes) ? operand : old;
    }
    return old;
}

#define UPDATE_PRIVATE(Type)                    \
    do {                                        \
        Type old;                               \
        memcpy(&old, host, sizeof old);         \
        Type next = (Type)updated(update, old); \
        memcpy(host, &next, sizeof next);       \
        return old;                             \
    } while (0)

uint64_t atomic_update_private(const AtomicUpdate *update, uint8_t *host)
{
    if (update->bytes == 4)
        UPDATE_PRIVATE(uint32_t);
    UPDATE_PRIVATE(uint64_t);
}

#define UPDATE_SHARED(Type)                                                                     \
    do {                                                                                        \
        Type old = __atomic_load_n((Type *)(void *)host, __ATOMIC_RELAXED);                     \
        while (!__atomic_compare_exchange_n((Type *)(void *)host, &old,                         \
                                            (Type)updated(update, old), true, __ATOMIC_SEQ_CST, \
                                            __ATOMIC_RELAXED))                                  \
            continue;                                                                           \
        return old;                                                                             \
    } while (0)

uint64_t atomic_update_shared(const AtomicUpdate *update, uint8_t *host)
{
    if (update->bytes == 4)
        UPDATE_SHARED(uint32_t);
    UPDATE_SHARED(uint64_t);
}
