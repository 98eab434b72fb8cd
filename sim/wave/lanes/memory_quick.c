/*
 * The handlers that a load or a store tries first, which need no stack frame: one for addresses in
 * a known pattern, and then one for gathers. They leave all else, and observed runs, to the next.
 */
#include "sim/wave/engine.h"
#include "sim/wave/lanes/memory_lane.h"
#include "sim/wave/lanes/memory_pattern.h"
#include "sim/wave/lanes/memory_survey.h"

typedef enum { PAIRS, SCALAR_BASE, IN_LDS, ADDRESSINGS } Addressing;

enum { MOST_PATIENCE = 256 };

/* An offset of 0 is `zero` past `host`, and an access may start up to `room` past that. */
typedef struct {
    uintptr_t host;
    uint64_t zero, room;
} Reach;

INLINE bool find_reach(const Wave *wave, const Op *op, Addressing addressing, uint32_t high,
                       Reach *reach)
{
    const FastPlan *fast = op->data;
    const Window *window = &fast->window;
    if (addressing == IN_LDS) {
        uint32_t size = lds_limit(wave, fast);
        *reach = (Reach){(uintptr_t)wave->port->lds + fast->offset, 0, size - fast->extent};
        return size >= fast->extent;
    }
    uint64_t zero =
        addressing == PAIRS ? fast->offset + ((uint64_t)high << 32) : scalar_base(wave, op);
    *reach = (Reach){window->host, zero - window->base, window->room};
    return window->launch == wave->port->launch && !(zero & fast->misalignment);
}

/* Patterns */

static const Pattern no_pattern = {.extent = UINT32_MAX};

/* Each lesson waits twice as long as the last, since some instructions have no pattern. */
OUT_OF_LINE Op *run_and_learn(Wave *wave, Op *op)
{
    FastPlan *fast = op->data;
    fast->patience = 1;
    if (wave_exec(wave) != low_bits(wave_lanes(wave)))
        return fast->without_pattern(wave, op);
    if (!fast->learnt)
        fast->learnt = arena_lines(&wave->engine->arena, sizeof(Pattern));
    bool is_useful =
        HOSTED(learn_pattern)(fast->learnt, fast, vreg_at(wave, op->src[0].at), wave_lanes(wave));
    fast->pattern = is_useful ? fast->learnt : &no_pattern;
    fast->patience = fast->last_patience =
        (uint16_t)MIN_OF(2 * fast->last_patience + 2, MOST_PATIENCE);
    return fast->without_pattern(wave, op);
}

INLINE Op *miss_pattern(Wave *wave, Op *op)
{
    FastPlan *fast = op->data;
    return --fast->patience ? fast->without_pattern(wave, op) : run_and_learn(wave, op);
}

INLINE uint32_t pattern_offset(const Pattern *pattern, unsigned lane)
{
    return pattern->starts[lane / CHUNK_LANES] +
           ((const uint32_t *)&pattern->distances)[lane % CHUNK_LANES];
}

/* Whether the active lanes are at the pattern's offsets from `anchor`. `exec` is often constant. */
INLINE bool fits_pattern(const Pattern *pattern, const Vreg *low, const Vreg *high, uint32_t anchor,
                         uint32_t wanted_high, uint64_t exec, unsigned lanes)
{
    U32 wrong = {0}, in_chunk = pattern->distances + anchor;
    FOR_CHUNKS_OF(chunk, lanes) {
        U32 more = wrong | ((in_chunk + pattern->starts[chunk]) ^ ((const U32 *)low)[chunk]);
        if (high)
            more |= ((const U32 *)high)[chunk] ^ wanted_high;
        wrong = exec == low_bits(lanes) ? more : blend_by_mask(exec, chunk, more, wrong);
    }
    return all_zero(wrong);
}

/* The whole pattern must be in range, with its inactive lanes. */
INLINE Op *run_pattern(Wave *wave, Op *op, Addressing addressing, uint64_t exec, unsigned lanes)
{
    FastPlan *fast = op->data;
    if (wave->port->step)
        return fast->any_shape(wave, op);
    const Pattern *pattern = fast->pattern;
    const Vreg *low = vreg_at(wave, op->src[0].at), *high = addressing == PAIRS ? low + 1 : NULL;
    unsigned first = first_active(exec);
    uint32_t anchor = low->u32[first] - pattern_offset(pattern, first);
    uint32_t wanted_high = high ? high->u32[first] : 0;
    /* One lane shows most misses. */
    if ((exec == low_bits(lanes) && low->u32[3] - pattern_offset(pattern, 3) != anchor) ||
        !fits_pattern(pattern, low, high, anchor, wanted_high, exec, lanes) ||
        anchor + pattern->extent > LARGEST_OFFSET)
        return miss_pattern(wave, op);
    Reach reach;
    if (anchor & fast->misalignment || !find_reach(wave, op, addressing, wanted_high, &reach))
        return fast->any_shape(wave, op);
    uint64_t place = reach.zero + anchor;
    if (place > reach.room || pattern->extent > reach.room - place)
        return fast->any_shape(wave, op);
    uintptr_t host = reach.host + place;
    if (addressing != IN_LDS && finds_stream(fast, place)) {
        uintptr_t ahead = host + (uintptr_t)fast->leap;
        for (const uint32_t *line = pattern->lines + pattern->line_count; line > pattern->lines;
             line -= 2) {
            __builtin_prefetch(host_at(ahead, line[-2]));
            __builtin_prefetch(host_at(ahead, line[-1]));
        }
    }
    return pattern->finish(wave, op, host, pattern);
}

#define PATTERN_HANDLERS(name, addressing)                            \
    OUT_OF_LINE Op *run_##name##_in_part(Wave *wave, Op *op)          \
    {                                                                 \
        uint64_t exec = wave_exec(wave);                              \
        if (!MASKED_MOVERS || !exec)                                  \
            return ((const FastPlan *)op->data)->any_shape(wave, op); \
        return run_pattern(wave, op, addressing, exec, WAVE_LANES);   \
    }                                                                 \
    WHOLE_WAVE_HANDLER(name, addressing, 32)                          \
    WHOLE_WAVE_HANDLER(name, addressing, 64)
#define WHOLE_WAVE_HANDLER(name, addressing, lanes)                       \
    static Op *run_##name##_##lanes(Wave *wave, Op *op)                   \
    {                                                                     \
        if (wave_exec(wave) != low_bits(lanes))                           \
            return run_##name##_in_part(wave, op);                        \
        return run_pattern(wave, op, addressing, low_bits(lanes), lanes); \
    }

PATTERN_HANDLERS(pairs, PAIRS)
PATTERN_HANDLERS(scalar_base, SCALAR_BASE)
PATTERN_HANDLERS(lds, IN_LDS)

/* Gathers, of dwords or of plain bytes */

#if MASKED_MOVERS

INLINE Op *run_gather(Wave *wave, Op *op, Addressing addressing, unsigned bytes)
{
    const FastPlan *fast = op->data;
    const Vreg *low = vreg_at(wave, op->src[0].at), *high = addressing == PAIRS ? low + 1 : NULL;
    uint64_t exec = wave_exec(wave);
    Survey survey = {low, high, .wanted_high = high ? high->u32[first_active(exec)] : 0,
                     .misalignment = fast->misalignment};
    Reach reach;
    if (!find_reach(wave, op, addressing, survey.wanted_high, &reach) ||
        !survey_bound(&survey, reach.zero, reach.room, LARGEST_OFFSET) ||
        !all_inside(survey, exec, NULL))
        return fast->any_shape(wave, op);
    U32 *data = chunks_at(wave, op->dst);
    uintptr_t base = reach.host + reach.zero;
    FOR_CHUNKS(chunk) {
        unsigned active = exec >> chunk * CHUNK_LANES & low_bits(CHUNK_LANES);
        U32 offsets = ((const U32 *)low)[chunk];
        if (active)
            data[chunk] = blend_by_mask(active, 0,
                                        bytes == 1 ? gather_narrow(active, base, offsets, 1)
                                                   : gather_dwords(active, base, offsets),
                                        data[chunk]);
    }
    return op_next(wave, op);
}

#define GATHER_HANDLER(name, addressing, bytes)            \
    static Op *gather_##name##_##bytes(Wave *wave, Op *op) \
    {                                                      \
        return run_gather(wave, op, addressing, bytes);    \
    }

GATHER_HANDLER(pairs, PAIRS, 1)
GATHER_HANDLER(pairs, PAIRS, 4)
GATHER_HANDLER(scalar_base, SCALAR_BASE, 1)
GATHER_HANDLER(scalar_base, SCALAR_BASE, 4)
GATHER_HANDLER(lds, IN_LDS, 1)
GATHER_HANDLER(lds, IN_LDS, 4)

#endif

static Handler *choose_without_pattern(const FastPlan *fast, Addressing addressing UNUSED)
{
#if MASKED_MOVERS
    static Handler *const gathers[ADDRESSINGS][2] = {{gather_pairs_1, gather_pairs_4},
                                                     {gather_scalar_base_1, gather_scalar_base_4},
                                                     {gather_lds_1, gather_lds_4}};
    const MemoryPlan *plan = &fast->plan;
    if (plan->kind == ACCESS_LOAD && (plan->bytes == 1 || plan->bytes == 4) && !fast->adjusts &&
        !plan->two_accesses)
        return gathers[addressing][plan->bytes == 4];
#endif
    return fast->any_shape;
}

Handler *HOSTED(choose_quick_handler)(FastPlan *fast)
{
    static Handler *const handlers[ADDRESSINGS][2] = {{run_pairs_32, run_pairs_64},
                                                      {run_scalar_base_32, run_scalar_base_64},
                                                      {run_lds_32, run_lds_64}};
    const MemoryPlan *plan = &fast->plan;
    Handler *handler = fast->any_shape;
    /* The apertures lie above every window. */
    bool has_pairs = handler == HOSTED(run_vector_address) ||
                     (handler == HOSTED(run_flat) && plan->inst->offset >= 0);
    Addressing addressing = has_pairs                               ? PAIRS
                            : handler == HOSTED(run_scalar_address) ? SCALAR_BASE
                            : handler == HOSTED(run_lds)            ? IN_LDS
                                                                    : ADDRESSINGS;
    if (addressing == ADDRESSINGS || plan->kind == ACCESS_ATOMIC)
        return handler;
    fast->pattern = &no_pattern;
    fast->patience = 1;
    fast->without_pattern = choose_without_pattern(fast, addressing);
    return handlers[addressing][target_wave_lanes(plan->target) == WAVE_LANES];
}
