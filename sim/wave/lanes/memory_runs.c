/*
 * Handlers for the commonest accesses, which they make with no call: a dword for each lane of a
 * whole wave, where the lanes of each chunk follow each other or load from one address. They leave
 * all else, and observed runs, to FastPlan.any_shape.
 */
#include "sim/wave/lanes/chunk_move.h"
#include "sim/wave/lanes/memory.h"

typedef enum { PAIRS, SCALAR_BASE, LDS_ONCE, LDS_TWICE, ADDRESSINGS } Addressing;

/* Where an instruction's offsets lead: up to `room` past `start`, from `zero` for an offset of 0.
 */
typedef struct {
    uintptr_t start;
    uint64_t zero, room;
} Reach;

INLINE bool find_reach(const Wave *wave, const Op *op, Addressing addressing, const Vreg *low,
                       Reach *reach)
{
    const FastPlan *fast = op->data;
    const Window *window = &fast->window;
    if (addressing >= LDS_ONCE) {
        uint32_t size = lds_limit(wave, fast);
        *reach = (Reach){(uintptr_t)wave->port->lds, 0, size - fast->extent};
        return size >= fast->extent;
    }
    uint64_t zero = addressing == PAIRS ? fast->offset + ((uint64_t)low[1].u32[0] << 32)
                                        : scalar_base(wave, op);
    *reach = (Reach){window->host, zero - window->base, window->room};
    return window->launch == wave->port->launch && !(zero & fast->misalignment);
}

INLINE void move_chunk(U32 *data, uintptr_t host, bool loads, unsigned stride)
{
    uint32_t value;
    if (!loads)
        store_narrowed(host_at(host, 0), *data, 4);
    else if (stride)
        *data = load_widened(host_at(host, 0), 4);
    else
        *data = splat(*(uint32_t *)memcpy(&value, host_at(host, 0), sizeof value));
}

/* The lanes of each chunk must be `stride` apart. */
INLINE bool try_chunks(Wave *wave, const Op *op, Addressing addressing, bool loads, unsigned lanes,
                       unsigned stride)
{
    FastPlan *fast = op->data;
    const Vreg *low = vreg_at(wave, op->src[0].at);
    uint32_t last_lane = (CHUNK_LANES - 1) * stride, bits = 0;
    Reach reach;
    if (!find_reach(wave, op, addressing, low, &reach) || reach.room < last_lane)
        return false;
    uint64_t places[CHUNKS];
    U32 wrong = {0};
    FOR_CHUNKS_OF(chunk, lanes) {
        uint32_t first = low->u32[chunk * CHUNK_LANES];
        bits |= first;
        places[chunk] = reach.zero + first;
        if (places[chunk] > reach.room - last_lane)
            return false;
        wrong |= (((const U32 *)low)[chunk] - lane_numbers(0) * stride) ^ first;
        if (addressing == PAIRS)
            wrong |= ((const U32 *)&low[1])[chunk] ^ low[1].u32[0];
    }
    if (bits & fast->misalignment || bits > LARGEST_OFFSET || !all_zero(wrong))
        return false;

    U32 *data = chunks_at(wave, op->dst), *second_data = chunks_at(wave, op->src[1].at);
    uintptr_t first = reach.start, second = reach.start;
    if (addressing >= LDS_ONCE) {
        first += fast->plan.offsets[0];
        second += fast->plan.offsets[1];
    } else if (stride && finds_stream(fast, places[0], lanes)) {
        uintptr_t ahead = reach.start + (uintptr_t)fast->leap;
        FOR_CHUNKS_OF(chunk, lanes)
            if (chunk * CHUNK_BYTES % 64 == 0)
                __builtin_prefetch(host_at(ahead, places[chunk]));
    }
    if (!loads)
        order_before_store();
    FOR_CHUNKS_OF(chunk, lanes)
        move_chunk(data + chunk, first + places[chunk], loads, stride);
    if (addressing == LDS_TWICE) {
        FOR_CHUNKS_OF(chunk, lanes)
            move_chunk(second_data + chunk, second + places[chunk], loads, stride);
    }
    return true;
}

INLINE Op *run_runs(Wave *wave, Op *op, Addressing addressing, bool loads, unsigned lanes)
{
    const uint32_t *low = vreg_at(wave, op->src[0].at)->u32;
    uint32_t reach = low[CHUNK_LANES - 1] - low[0];
    if (wave_exec(wave) == low_bits(lanes) && !wave->port->step &&
        (reach ? reach == CHUNK_BYTES - 4 && try_chunks(wave, op, addressing, loads, lanes, 4)
               : loads && try_chunks(wave, op, addressing, loads, lanes, 0)))
        return op_next(wave, op);
    return ((const FastPlan *)op->data)->any_shape(wave, op);
}

#define RUNS_HANDLER(name, addressing, loads, lanes)         \
    static Op *name(Wave *wave, Op *op)                      \
    {                                                        \
        return run_runs(wave, op, addressing, loads, lanes); \
    }
#define RUNS_HANDLERS(name, addressing)                    \
    RUNS_HANDLER(store_##name##_32, addressing, false, 32) \
    RUNS_HANDLER(store_##name##_64, addressing, false, 64) \
    RUNS_HANDLER(load_##name##_32, addressing, true, 32)   \
    RUNS_HANDLER(load_##name##_64, addressing, true, 64)
#define BY_KIND_AND_SIZE(name)                  \
    {                                           \
        {store_##name##_32, store_##name##_64}, \
        {                                       \
            load_##name##_32, load_##name##_64  \
        }                                       \
    }

RUNS_HANDLERS(pairs, PAIRS)
RUNS_HANDLERS(scalar_base, SCALAR_BASE)
RUNS_HANDLERS(lds, LDS_ONCE)
RUNS_HANDLERS(lds_twice, LDS_TWICE)

Handler *HOSTED(prefer_runs)(Handler *handler, const MemoryPlan *plan)
{
    static Handler *const handlers[ADDRESSINGS][2][2] = {
        BY_KIND_AND_SIZE(pairs), BY_KIND_AND_SIZE(scalar_base), BY_KIND_AND_SIZE(lds),
        BY_KIND_AND_SIZE(lds_twice)};
    /* The narrowest chunks are too many for this to pay. */
    if (CHUNK_BYTES < 32 || plan->bytes != 4 || plan->kind == ACCESS_ATOMIC)
        return handler;
    Addressing addressing;
    if (handler == HOSTED(run_lds))
        addressing = plan->two_accesses ? LDS_TWICE : LDS_ONCE;
    else if (handler == HOSTED(run_scalar_address))
        addressing = SCALAR_BASE;
    else if (handler == HOSTED(run_vector_address) ||
             (handler == HOSTED(run_flat) && plan->inst->offset >= 0))
        addressing = PAIRS; /* the apertures lie above every window */
    else
        return handler;
    return handlers[addressing][plan->kind == ACCESS_LOAD]
                   [target_wave_lanes(plan->target) == WAVE_LANES];
}
