#include "sim/memory/atomic.h"

#include "isa/inst.h"
#include "sim/memory/small_float.h"

#include <string.h>

/* So that a loop over lanes, which has a constant operation and width, does no more than that. */
#define INLINE static inline __attribute__((always_inline))

static uint64_t sign_bit(unsigned bytes)
{
    return UINT64_C(1) << (8 * bytes - 1);
}

static FloatLayout layout_of(unsigned bytes)
{
    return bytes == 4 ? LAYOUT_F32 : (FloatLayout){11, 52};
}

static uint64_t sign_of(FloatLayout layout)
{
    return UINT64_C(1) << (layout.exponent_bits + layout.fraction_bits);
}

static uint64_t infinity_of(FloatLayout layout)
{
    return low_bits(layout.exponent_bits) << layout.fraction_bits;
}

static uint64_t quiet_bit(FloatLayout layout)
{
    return UINT64_C(1) << (layout.fraction_bits - 1);
}

static bool is_nan(FloatLayout layout, uint64_t bits)
{
    return (bits & ~sign_of(layout)) > infinity_of(layout);
}

static uint64_t flush_if(bool flush, FloatLayout layout, uint64_t bits)
{
    return !flush || bits & infinity_of(layout) ? bits : bits & sign_of(layout);
}

/* Orders floats as integers, with -0 below +0. */
static int64_t float_rank(FloatLayout layout, uint64_t bits)
{
    int64_t magnitude = (int64_t)(bits & ~sign_of(layout));
    return bits & sign_of(layout) ? -magnitude - 1 : magnitude;
}

/* Denormals are flushed only for the comparison. */
static uint64_t choose_extreme(const AtomicUpdate *update, uint64_t old)
{
    FloatLayout layout = layout_of(update->bytes);
    const uint64_t sources[] = {old, update->operand};
    int64_t ranks[COUNT_OF(sources)];
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (update->rules.passes_signalling_nans && is_nan(layout, sources[i]) &&
            !(sources[i] & quiet_bit(layout)))
            return sources[i] | quiet_bit(layout);
        ranks[i] = float_rank(layout, flush_if(update->rules.flushes_inputs, layout, sources[i]));
    }
    if (is_nan(layout, update->operand))
        return old;
    bool is_better = update->op == ATOMIC_FLOAT_MIN ? ranks[1] < ranks[0] : ranks[1] > ranks[0];
    return is_better || is_nan(layout, old) ? update->operand : old;
}

static uint64_t float_extreme(const AtomicUpdate *update, uint64_t old)
{
    FloatLayout layout = layout_of(update->bytes);
    uint64_t chosen = choose_extreme(update, old);
    if (!update->rules.prefers_numbers)
        return chosen;
    return is_nan(layout, chosen) ? update->operand | quiet_bit(layout)
                                  : flush_if(update->rules.flushes_inputs, layout, chosen);
}

static uint64_t float_compare_swap(const AtomicUpdate *update, uint64_t old)
{
    FloatLayout layout = layout_of(update->bytes);
    bool flush = update->rules.flushes_inputs;
    uint64_t a = flush_if(flush, layout, old), b = flush_if(flush, layout, update->second);
    bool equal = a == b ? !is_nan(layout, a) : !((a | b) & ~sign_of(layout));
    return equal ? flush_if(flush, layout, update->operand) : a;
}

/* The host's mode is the default one between instructions. */
static uint64_t add_f64(uint64_t a, uint64_t b)
{
    double terms[2];
    memcpy(terms, (uint64_t[]){a, b}, sizeof terms);
    double sum = terms[0] + terms[1];
    memcpy(&a, &sum, sizeof a);
    return a;
}

/* Always rounds to nearest even. NaNs are as the ALU's. */
static uint64_t float_add(FloatLayout layout, FloatRules rules, uint64_t a, uint64_t b)
{
    if (is_nan(layout, a) || is_nan(layout, b))
        return (is_nan(layout, a) ? a : b) | quiet_bit(layout);
    if ((a ^ b) == sign_of(layout) && (a & b) == infinity_of(layout))
        return a | b | quiet_bit(layout);
    if (sign_of(layout) > UINT32_MAX)
        return add_f64(a, b);
    /* A double has over twice the precision of these, so rounding twice does no harm. */
    double sum = small_float_value(layout, (uint32_t)flush_if(rules.flushes_inputs, layout, a)) +
                 small_float_value(layout, (uint32_t)flush_if(rules.flushes_inputs, layout, b));
    if (sum == 0)
        return a & b & sign_of(layout);
    return flush_if(rules.flushes_outputs, layout, small_float_bits(layout, sum));
}

static uint64_t packed_add(FloatLayout layout, FloatRules rules, uint64_t a, uint64_t b)
{
    return float_add(layout, rules, a & UINT16_MAX, b & UINT16_MAX) |
           float_add(layout, rules, a >> 16, b >> 16) << 16;
}

/* Each dword whose top bit is set is stored without that bit. */
static uint64_t conditional_swap(uint64_t old, uint64_t operand)
{
    for (unsigned shift = 0; shift < 64; shift += 32)
        if (operand >> (shift + 31) & 1)
            old = (old & ~(low_bits(32) << shift)) | (operand & low_bits(31) << shift);
    return old;
}

/*
 * The low dwords are the id of the wave whose turn it is, and the high ones what is added up.
 * The driver chooses where ids wrap; here they have the 12 bits of a wave's own.
 */
static uint64_t ordered_add(uint64_t old, uint64_t operand)
{
    enum { ID_BITS = 12 };
    if ((uint32_t)old != (uint32_t)operand)
        return old;
    return ((old >> 32) + (operand >> 32)) << 32 | ((old + 1) & low_bits(ID_BITS));
}

INLINE uint64_t updated(const AtomicUpdate *update, uint64_t old)
{
    uint64_t operand = update->operand, sign = sign_bit(update->bytes);
    switch (update->op) {
    case ATOMIC_NONE: break;
    case ATOMIC_ADD: return old + operand;
    case ATOMIC_SUB: return old - operand;
    case ATOMIC_REVERSE_SUB: return operand - old;
    case ATOMIC_SUB_CLAMP: return old >= operand ? old - operand : 0;
    case ATOMIC_CONDITIONAL_SUB: return old >= operand ? old - operand : old;
    case ATOMIC_ORDERED_ADD: return ordered_add(old, operand);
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
    case ATOMIC_FLOAT_ADD: return float_add(layout_of(update->bytes), update->rules, old, operand);
    case ATOMIC_PACKED_F16_ADD: return packed_add(LAYOUT_F16, update->rules, old, operand);
    case ATOMIC_PACKED_BF16_ADD: return packed_add(LAYOUT_BF16, update->rules, old, operand);
    case ATOMIC_FLOAT_MIN:
    case ATOMIC_FLOAT_MAX: return float_extreme(update, old);
    case ATOMIC_FLOAT_COMPARE_SWAP: return float_compare_swap(update, old);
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

INLINE uint64_t update_private(const AtomicUpdate *update, uint8_t *host)
{
    if (update->bytes == 4)
        UPDATE_PRIVATE(uint32_t);
    UPDATE_PRIVATE(uint64_t);
}

#define UPDATE_SHARED(Type)                                                           \
    do {                                                                              \
        Type old = __atomic_load_n((Type *)(void *)host, __ATOMIC_ACQUIRE), next;     \
        do {                                                                          \
            next = (Type)updated(update, old);                                        \
        } while ((orders || next != old) &&                                           \
                 !__atomic_compare_exchange_n((Type *)(void *)host, &old, next, true, \
                                              __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE));   \
        return old;                                                                   \
    } while (0)

/* Unless it `orders` the thread's earlier accesses, an update that changes nothing only reads. */
INLINE uint64_t update_shared(const AtomicUpdate *update, uint8_t *host, bool orders)
{
    if (update->bytes == 4)
        UPDATE_SHARED(uint32_t);
    UPDATE_SHARED(uint64_t);
}

__attribute__((noinline)) uint64_t atomic_update_private(const AtomicUpdate *update, uint8_t *host)
{
    return update_private(update, host);
}

__attribute__((noinline)) uint64_t atomic_update_shared(const AtomicUpdate *update, uint8_t *host)
{
    return update_shared(update, host, true);
}

/* A whole wave */

static uint64_t lane_value(const uint32_t *dwords, uint64_t lane, unsigned bytes)
{
    return dwords[lane] | (bytes == 8 ? (uint64_t)dwords[WAVE_LANES + lane] << 32 : 0);
}

static void update_any_lanes(const AtomicLanes *lanes)
{
    AtomicUpdate update = lanes->update;
    FOR_EACH_BIT(lane, lanes->active) {
        uint8_t *host = (uint8_t *)(lanes->base + lanes->offset[lane]);
        update.operand = lane_value(lanes->operand, lane, update.bytes);
        update.second = lane_value(lanes->second, lane, update.bytes);
        uint64_t old = lanes->is_shared ? atomic_update_shared(&update, host)
                                        : atomic_update_private(&update, host);
        for (unsigned i = 0; lanes->old && i < update.bytes / 4; i++)
            lanes->old[i * WAVE_LANES + lane] = (uint32_t)(old >> 32 * i);
    }
}

INLINE uint32_t update_dword(const AtomicLanes *lanes, uint64_t lane, AtomicOp op, bool is_shared)
{
    AtomicUpdate update = {op, 4, {0}, lanes->operand[lane], lanes->second[lane]};
    uint8_t *host = (uint8_t *)(lanes->base + lanes->offset[lane]);
    bool is_first = lane == (uint64_t)__builtin_ctzll(lanes->active);
    return (uint32_t)(is_shared ? update_shared(&update, host, is_first)
                                : update_private(&update, host));
}

INLINE void update_dwords(AtomicLanes lanes, AtomicOp op)
{
    uint32_t unwanted[WAVE_LANES], *old = lanes.old ? lanes.old : unwanted;
    if (lanes.is_shared) {
        FOR_EACH_BIT(lane, lanes.active)
            old[lane] = update_dword(&lanes, lane, op, true);
    } else if (lanes.old || lanes.active & (lanes.active + 1)) {
        FOR_EACH_BIT(lane, lanes.active)
            old[lane] = update_dword(&lanes, lane, op, false);
    } else {
        uint64_t count = WAVE_LANES - (uint64_t)__builtin_clzll(lanes.active);
        _Pragma("GCC unroll 4") for (uint64_t lane = 0; lane < count; lane++)
            update_dword(&lanes, lane, op, false);
    }
}

/* Lanes that add to one address make one update. */
static void add_to_shared_dwords(const AtomicLanes *lanes)
{
    uint32_t sum = 0;
    FOR_EACH_BIT(lane, lanes->active) {
        uint64_t later = lane_rest & (lane_rest - 1);
        sum += lanes->operand[lane];
        if (later && lanes->offset[__builtin_ctzll(later)] == lanes->offset[lane])
            continue;
        __atomic_fetch_add((uint32_t *)(lanes->base + lanes->offset[lane]), sum, __ATOMIC_SEQ_CST);
        sum = 0;
    }
}

void atomic_update_lanes(const AtomicLanes *lanes)
{
    AtomicOp op = lanes->update.bytes == 4 ? lanes->update.op : ATOMIC_NONE;
    if (op == ATOMIC_ADD && lanes->is_shared && !lanes->old) {
        add_to_shared_dwords(lanes);
        return;
    }
#define COMMON(op) \
    case op: update_dwords(*lanes, op); break;
    switch (op) {
        COMMON(ATOMIC_ADD)
        COMMON(ATOMIC_SUB)
        COMMON(ATOMIC_SIGNED_MIN)
        COMMON(ATOMIC_SIGNED_MAX)
        COMMON(ATOMIC_UNSIGNED_MIN)
        COMMON(ATOMIC_UNSIGNED_MAX)
        COMMON(ATOMIC_AND)
        COMMON(ATOMIC_OR)
        COMMON(ATOMIC_XOR)
        COMMON(ATOMIC_SWAP)
        COMMON(ATOMIC_COMPARE_SWAP)
    default: update_any_lanes(lanes);
    }
#undef COMMON
}
