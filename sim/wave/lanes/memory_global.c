/* The handlers of instructions that reach global memory, or may do. */
#include "sim/wave/lanes/memory_survey.h"

enum { DENSE_BYTES_PER_LANE = 32 };

/* Moves the window to the region that holds this address, if that allows the access. */
OUT_OF_LINE bool open_window(const Wave *wave, FastPlan *fast, uint64_t address)
{
    const Region *region = memory_find(wave->port->memory, address);
    if (!region || !region_holds(region, address, fast->plan.bytes) ||
        (region->read_only && fast->plan.kind != ACCESS_LOAD))
        return false;
    fast->window = (Window){wave->port->launch, region->base, region->size - fast->plan.bytes,
                            (uintptr_t)region->bytes};
    return true;
}

INLINE bool window_shows(const Wave *wave, const Window *window, uint64_t address)
{
    return window->launch == wave->port->launch && address - window->base <= window->room;
}

/* Fetches what later turns will want, if lanes are close in the wave or in each quarter of it. */
INLINE void prefetch_stream(FastPlan *fast, uint64_t place, const uint32_t *low, uint64_t exec,
                            unsigned lanes)
{
    uint32_t first = low[first_active(exec)], reach = low[last_active(exec)] - first;
    if (!finds_stream(fast, place + first))
        return;
    uintptr_t ahead = fast->window.host + place + (uintptr_t)fast->leap;
    if (reach <= lanes * DENSE_BYTES_PER_LANE) {
        for (uint64_t line = 0; line <= reach; line += CACHE_LINE)
            __builtin_prefetch(host_at(ahead, first + line));
    } else if (low[2] - low[1] == fast->plan.bytes) {
        for (unsigned lane = 1; lane < lanes; lane += WAVE_LANES / 4)
            __builtin_prefetch(host_at(ahead, low[lane]));
    }
}

/* Each lane's address is `origin` plus its `low` (and `high`); `low` may be at most `most`. */
INLINE bool try_global(Wave *wave, const Op *op, uint64_t origin, const Vreg *low, const Vreg *high,
                       uint32_t most)
{
    FastPlan *fast = op->data;
    const Window *window = &fast->window;
    uint64_t exec = wave_exec(wave);
    uint32_t leader = low->u32[first_active(exec)];
    uint32_t wanted_high = high ? high->u32[first_active(exec)] : 0;
    uint64_t zero = origin + ((uint64_t)wanted_high << 32);
    if (leader > most || origin & fast->misalignment ||
        !(window_shows(wave, window, zero + leader) || open_window(wave, fast, zero + leader)))
        return false;
    uint64_t place = zero - window->base;
    Survey survey = {low, high, .wanted_high = wanted_high, .misalignment = fast->misalignment,
                     .bytes = fast->plan.bytes};
    survey_bound(&survey, place, window->room, most); /* which admits the leader */
    Shape shape = survey_lanes(survey, exec);
    if (shape == SHAPE_STRAY)
        return false;
    prefetch_stream(fast, place, low->u32, exec, lanes_in_use(exec));
    if (wave->port->step)
        HOSTED(observe)(wave, &fast->plan, SPACE_GLOBAL, zero, low, 0);
    if (fast->polls)
        wave->port->polled = true;
    order_before_store();
    move(wave, fast, fast->movers[shape], window->host + place, low, op->dst);
    return true;
}

OUT_OF_LINE bool try_pairs(Wave *wave, const Op *op, uint64_t origin)
{
    const Vreg *pair = vreg_at(wave, op->src[0].at);
    return try_global(wave, op, origin, pair, pair + 1, LARGEST_OFFSET);
}

OUT_OF_LINE bool try_offsets(Wave *wave, const Op *op, uint64_t origin, const Vreg *offsets,
                             uint32_t most)
{
    return try_global(wave, op, origin, offsets, NULL, most);
}

INLINE bool try_vector_address(Wave *wave, const Op *op)
{
    return try_pairs(wave, op, ((const FastPlan *)op->data)->offset);
}

INLINE bool try_scalar_address(Wave *wave, const Op *op)
{
    return try_offsets(wave, op, scalar_base(wave, op), vreg_at(wave, op->src[0].at),
                       LARGEST_OFFSET);
}

/* Generic pointers: all lanes must point into one space. */
INLINE bool try_flat(Wave *wave, const Op *op)
{
    uint32_t high = vreg_at(wave, op->src[0].at)[1].u32[first_active(wave_exec(wave))];
    if (high == ADDRESS_SCRATCH_APERTURE >> 32 || high == ADDRESS_LDS_APERTURE >> 32)
        return HOSTED(try_flat_aperture)(wave, op, high);
    return try_vector_address(wave, op);
}

/* Buffers */

OUT_OF_LINE void learn_resource(const Wave *wave, FastPlan *fast, const uint32_t *words)
{
    KnownResource *known = &fast->known;
    const Resource *resource = &known->resource;
    memcpy(known->words, words, sizeof known->words);
    known->resource = resource_read(wave, &fast->plan);
    bool is_plain = !resource->stride && !resource->unbound;
    known->is_linear = is_plain && !resource->swizzled;
    known->is_private = is_plain && resource->swizzled && resource->adds_lane &&
                        resource->element_bytes == 4 && fast->plan.kind != ACCESS_ATOMIC &&
                        resource->index_stride == wave_lanes(wave);
}

INLINE bool try_buffer(Wave *wave, const Op *op)
{
    static const Vreg zeros;
    FastPlan *fast = op->data;
    const KnownResource *known = &fast->known;
    const uint32_t *words = &wave->sgpr[op->src[2].at];
    if ((words[0] ^ known->words[0]) | (words[1] ^ known->words[1]) | (words[2] ^ known->words[2]) |
        (words[3] ^ known->words[3]))
        learn_resource(wave, fast, words);
    uint32_t soffset = source_scalar(wave, &op->src[1]), offset = (uint32_t)fast->offset;
    uint32_t limit = resource_sure_limit(&known->resource, soffset),
             end = offset + fast->plan.bytes;
    uint64_t origin = known->resource.base + soffset;
    const Vreg *address = op->inst->offen ? vreg_at(wave, op->src[0].at) : NULL;
    if (known->is_private)
        return limit >= MAX_WAVE_SCRATCH_BYTES &&
               !(soffset && target_has(fast->plan.target, FEATURE_SWIZZLED_SOFFSET)) &&
               HOSTED(try_private)(wave, op, origin - wave->port->scratch_address, offset, address);
    return known->is_linear && limit >= end &&
           try_offsets(wave, op, origin + offset, address ? address : &zeros,
                       MIN_OF(limit - end, LARGEST_OFFSET));
}

INLINE bool try_buffer_addr64(Wave *wave, const Op *op)
{
    const FastPlan *fast = op->data;
    Resource resource = resource_read_as(wave, &fast->plan, false);
    uint64_t origin = resource.base + source_scalar(wave, &op->src[1]);
    return !resource.unbound && try_pairs(wave, op, origin + (uint32_t)fast->offset);
}

VECTOR_HANDLER(vector_address)
VECTOR_HANDLER(scalar_address)
VECTOR_HANDLER(flat)
VECTOR_HANDLER(buffer)
VECTOR_HANDLER(buffer_addr64)

/* Scalar loads */

INLINE uint64_t scalar_load_address(const Wave *wave, const Op *op)
{
    return scalar_base(wave, op) + (source_scalar(wave, &op->src[1]) & ~3u);
}

INLINE Op *finish_scalar_load(Wave *wave, Op *op, uint64_t address, unsigned bytes)
{
    const Window *window = &((const FastPlan *)op->data)->window;
    memcpy(&wave->sgpr[op->dst], host_at(window->host, address - window->base), bytes);
    return op_next(wave, op);
}

OUT_OF_LINE void observe_scalar_load(const Wave *wave, uint64_t address, unsigned bytes)
{
    step_notify(wave->port->step, &(Access){.space = SPACE_GLOBAL,
                                            .kind = ACCESS_LOAD,
                                            .bytes = bytes,
                                            .lanes = 1,
                                            .scalar = true,
                                            .addr = &address,
                                            .in_one_region = true});
}

/* What is rare stays out of line, so that the handlers need no stack frame. */
OUT_OF_LINE Op *run_unusual_scalar_load(Wave *wave, Op *op)
{
    FastPlan *fast = op->data;
    uint64_t address = scalar_load_address(wave, op);
    if (address & 3 ||
        !(window_shows(wave, &fast->window, address) || open_window(wave, fast, address)))
        return HOSTED(run_general)(wave, op);
    if (wave->port->step)
        observe_scalar_load(wave, address, fast->plan.bytes);
    return finish_scalar_load(wave, op, address, fast->plan.bytes);
}

#define SCALAR_LOAD_HANDLER(dwords)                                                \
    static Op *run_scalar_load_##dwords(Wave *wave, Op *op)                        \
    {                                                                              \
        uint64_t address = scalar_load_address(wave, op);                          \
        if (wave->port->step || address & 3 ||                                     \
            !window_shows(wave, &((const FastPlan *)op->data)->window, address))   \
            return run_unusual_scalar_load(wave, op);                              \
        return finish_scalar_load(wave, op, address, (dwords) * sizeof(uint32_t)); \
    }

SCALAR_LOAD_HANDLER(1)
SCALAR_LOAD_HANDLER(2)
SCALAR_LOAD_HANDLER(3)
SCALAR_LOAD_HANDLER(4)
SCALAR_LOAD_HANDLER(8)
SCALAR_LOAD_HANDLER(16)

Handler *HOSTED(scalar_load_handler)(unsigned dwords)
{
    static Handler *const loads[] = {
        [1] = run_scalar_load_1, [2] = run_scalar_load_2, [3] = run_scalar_load_3,
        [4] = run_scalar_load_4, [8] = run_scalar_load_8, [16] = run_scalar_load_16};
    return loads[dwords];
}
