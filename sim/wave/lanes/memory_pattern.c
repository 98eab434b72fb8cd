/* Learns a pattern of addresses, and moves data by it. */
#include "sim/wave/lanes/memory_pattern.h"

#include "sim/wave/lanes/memory_lane.h"
#include "sim/wave/lanes/memory_survey.h"

/* How the lanes of every chunk lie */
typedef enum {
    FOLLOWING,
    TOGETHER,      /* at one address */
    NEARBY_DWORDS, /* within two chunks of bytes, and whole dwords apart */
    NEARBY,
} Layout;

/* Only with MASKED_MOVERS may some lanes be inactive. */
INLINE bool is_known_full(uint64_t exec)
{
    return !MASKED_MOVERS || (__builtin_constant_p(exec) && has_whole_halves(exec));
}

INLINE void set_chunk(U32 *data, uint64_t exec, unsigned chunk, U32 value)
{
    data[chunk] = is_known_full(exec) ? value : blend_by_mask(exec, chunk, value, data[chunk]);
}

#if MASKED_MOVERS

/* The dwords of two chunks at even places, or at odd ones. */
INLINE U32 every_other(U32 front, U32 back, unsigned first)
{
    return pick_dwords(front, back, lane_numbers(0) * 2 + first);
}

INLINE void load_following_quads(U32 values[4], const uint8_t *from)
{
    U32 even[2], odd[2];
    FOR_DWORDS(half, 8) {
        U32 front = load_widened(from + 2 * half * CHUNK_BYTES, 4);
        U32 back = load_widened(from + (2 * half + 1) * CHUNK_BYTES, 4);
        even[half] = every_other(front, back, 0);
        odd[half] = every_other(front, back, 1);
    }
    FOR_DWORDS(i, 16)
        values[i] =
            i % 2 ? every_other(odd[0], odd[1], i / 2) : every_other(even[0], even[1], i / 2);
}

INLINE void store_following_quads(unsigned active, uintptr_t to, const U32 *data)
{
    FOR_DWORDS(half, 8) {
        U32 even = interleave(data[0], data[2 * CHUNKS], half);
        U32 odd = interleave(data[CHUNKS], data[3 * CHUNKS], half);
        store_pairs_where(twice_each(active >> half * CHUNK_LANES / 2), to + 2 * half * CHUNK_BYTES,
                          even, odd);
    }
}

#endif

INLINE void load_by_layout(U32 values[4], const uint8_t *from, const Pattern *pattern UNUSED,
                           Layout layout, unsigned bytes)
{
    if (layout == TOGETHER) {
        FOR_DWORDS(i, bytes)
            values[i] = splat(load_dword(from + 4 * i, bytes));
    } else if (layout == FOLLOWING && bytes <= 4) {
        values[0] = load_widened(from, bytes);
#if MASKED_MOVERS
    } else if (layout == FOLLOWING) {
        load_following_quads(values, from);
    } else {
        pick_nearby(values, load_bytes_where(pattern->span[0], from),
                    load_bytes_where(pattern->span[1], from + CHUNK_BYTES), pattern->distances,
                    bytes, layout == NEARBY_DWORDS);
#endif
    }
}

INLINE void load_half(U32 *data, uint64_t exec, uintptr_t host, const Pattern *pattern,
                      Layout layout, unsigned bytes, const MemoryPlan *adjusted)
{
    FOR_CHUNKS_OF(chunk, lanes_in_use(exec)) {
        U32 values[4];
        load_by_layout(values, host_at(host, pattern->starts[chunk]), pattern, layout, bytes);
        if (adjusted)
            values[0] = merge_narrow(adjusted, data[chunk], values[0] << (32 - 8 * bytes));
        FOR_DWORDS(i, bytes)
            set_chunk(data + i * CHUNKS, exec, chunk, values[i]);
    }
}

INLINE void store_half(const U32 *data, uint64_t exec, uintptr_t host, const Pattern *pattern,
                       unsigned bytes)
{
    FOR_CHUNKS_OF(chunk, lanes_in_use(exec)) {
        uintptr_t to = host + pattern->starts[chunk];
#if MASKED_MOVERS
        unsigned active = exec >> chunk * CHUNK_LANES & low_bits(CHUNK_LANES);
        if (bytes == 16)
            store_following_quads(active, to, data + chunk);
        else if (bytes == 8)
            store_pairs_where(active, to, data[chunk], data[CHUNKS + chunk]);
        else
            store_narrowed_where(active, to, data[chunk], bytes);
#else
        store_narrowed(host_at(to, 0), data[chunk], bytes);
#endif
    }
}

/* Variants of a finisher */
enum { STORES_DATA = 1, TWICE = 2, ADJUSTS = 4 };

INLINE void move_halves(Wave *wave, const Op *op, uint64_t exec, uintptr_t host,
                        const Pattern *pattern, Layout layout, unsigned bytes, unsigned variant)
{
    const MemoryPlan plan = ((const FastPlan *)op->data)->plan; /* which no store can change */
    size_t halves = variant & TWICE ? 2 : 1;
    FOR_DWORDS(half, 4 * halves) {
        U32 *data = chunks_at(wave, half ? op->src[1].at : op->dst);
        if (variant & STORES_DATA)
            store_half(data, exec, host, pattern, bytes);
        else
            load_half(data, exec, host, pattern, layout, bytes, variant & ADJUSTS ? &plan : NULL);
        host += (uintptr_t)(int32_t)op->aux;
    }
}

INLINE Op *finish(Wave *wave, Op *op, uintptr_t host, const Pattern *pattern, Layout layout,
                  unsigned bytes, unsigned variant)
{
    uint64_t exec = wave_exec(wave);
    /* Masks would be much of the work of the simplest. */
    bool is_simple =
        SPECIALISED && MASKED_MOVERS && (layout == TOGETHER || (layout == FOLLOWING && bytes == 4));
    if (variant & STORES_DATA)
        order_before_store();
    if (is_simple && exec == UINT64_MAX)
        move_halves(wave, op, UINT64_MAX, host, pattern, layout, bytes, variant);
    else if (is_simple && exec == UINT32_MAX)
        move_halves(wave, op, UINT32_MAX, host, pattern, layout, bytes, variant);
    else
        move_halves(wave, op, exec, host, pattern, layout, bytes, variant);
    return op_next(wave, op);
}

static Op *finish_by_mover(Wave *wave, Op *op, uintptr_t host, const Pattern *pattern)
{
    const FastPlan *fast = op->data;
    order_before_store();
    move(wave, fast, fast->movers[pattern->shape], host, &pattern->offsets, op->dst);
    return op_next(wave, op);
}

/* clang-format off */
#define FINISHERS_OF_ANY_HOST(F)                                                               \
    F(FOLLOWING, 4, 0) F(FOLLOWING, 4, TWICE) F(TOGETHER, 4, 0) F(TOGETHER, 4, TWICE)          \
    F(FOLLOWING, 4, STORES_DATA) F(FOLLOWING, 4, STORES_TWICE) F(TOGETHER, 8, TWICE)
#if MASKED_MOVERS
#define FINISHERS(F)                                                                           \
    FINISHERS_OF_ANY_HOST(F)                                                                   \
    F(FOLLOWING, 1, 0) F(FOLLOWING, 2, 0) F(FOLLOWING, 2, ADJUSTS) F(FOLLOWING, 16, 0)         \
    F(FOLLOWING, 1, STORES_DATA) F(FOLLOWING, 2, STORES_DATA) F(FOLLOWING, 8, STORES_DATA)     \
    F(FOLLOWING, 16, STORES_DATA) F(TOGETHER, 8, 0) F(TOGETHER, 16, 0)                         \
    F(NEARBY_DWORDS, 4, 0) F(NEARBY_DWORDS, 8, 0) F(NEARBY_DWORDS, 12, 0)                      \
    F(NEARBY_DWORDS, 16, 0) F(NEARBY_DWORDS, 4, TWICE) F(NEARBY_DWORDS, 8, TWICE)              \
    F(NEARBY, 1, 0) F(NEARBY, 2, 0) F(NEARBY, 4, 0) F(NEARBY, 1, ADJUSTS) F(NEARBY, 2, ADJUSTS)
#else
#define FINISHERS FINISHERS_OF_ANY_HOST
#endif
/* clang-format on */
enum { STORES_TWICE = STORES_DATA | TWICE };

#define DEFINE(layout, bytes, variant)                                                   \
    static Op *finish_##layout##_##bytes##_##variant(Wave *wave, Op *op, uintptr_t host, \
                                                     const Pattern *pattern)             \
    {                                                                                    \
        return finish(wave, op, host, pattern, layout, bytes, variant);                  \
    }
FINISHERS(DEFINE)

/* `layouts` has a bit for each that is true of the pattern. The list has the cheapest first. */
static Finisher *choose_finisher(const FastPlan *fast, unsigned layouts)
{
#define ROW(layout, bytes, variant) {finish_##layout##_##bytes##_##variant, layout, bytes, variant},
    static const struct {
        Finisher *finish;
        uint8_t layout, bytes, variant;
    } rows[] = {FINISHERS(ROW)};
    const MemoryPlan *plan = &fast->plan;
    unsigned variant = (plan->kind == ACCESS_STORE ? STORES_DATA : 0) |
                       (plan->two_accesses ? TWICE : 0) | (fast->adjusts ? ADJUSTS : 0);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].bytes == plan->bytes && rows[i].variant == variant &&
            layouts >> rows[i].layout & 1)
            return rows[i].finish;
    return plan->two_accesses ? NULL : finish_by_mover;
}

/* False if its lanes lie otherwise than those of the chunk before. */
static bool learn_chunk(Pattern *pattern, unsigned chunk)
{
    U32 offsets = ((const U32 *)&pattern->offsets)[chunk], earlier = pattern->distances;
    pattern->starts[chunk] = ~largest_lane(~offsets);
    pattern->extent = MAX_OF(pattern->extent, largest_lane(offsets));
    pattern->distances = offsets - pattern->starts[chunk];
    return !chunk || all_zero(pattern->distances ^ earlier);
}

/* Returns a bit for each Layout that is true of the pattern. */
static unsigned learn_layouts(Pattern *pattern, unsigned bytes)
{
    U32 distances = pattern->distances;
    uint64_t size = (uint64_t)largest_lane(distances) + bytes;
    bool is_nearby = size <= 2 * CHUNK_BYTES;
    pattern->span[0] = low_bits((unsigned)MIN_OF(size, CHUNK_BYTES));
    pattern->span[1] = is_nearby && size > CHUNK_BYTES ? low_bits((unsigned)size - CHUNK_BYTES) : 0;
    return all_zero(distances ^ lane_numbers(0) * bytes) << FOLLOWING |
           all_zero(distances) << TOGETHER |
           (is_nearby && all_zero(distances % 4)) << NEARBY_DWORDS | is_nearby << NEARBY;
}

/* One offset in each cache line, unless they are too many. */
static void list_lines(Pattern *pattern, unsigned lanes)
{
    uint32_t count = 0, *lines = pattern->lines;
    pattern->line_count = 0;
    for (unsigned lane = 0; lane < lanes; lane++) {
        uint32_t offset = pattern->offsets.u32[lane];
        if (count && offset / CACHE_LINE == lines[count - 1] / CACHE_LINE)
            continue;
        if (count == MOST_PREFETCHES)
            return;
        lines[count++] = offset;
    }
    if (count % 2)
        lines[count++] = lines[0];
    pattern->line_count = count;
}

bool HOSTED(learn_pattern)(Pattern *pattern, const FastPlan *fast, const Vreg *low, unsigned lanes)
{
    uint32_t lowest = UINT32_MAX;
    for (unsigned lane = 0; lane < lanes; lane++)
        lowest = MIN_OF(lowest, low->u32[lane]);
    pattern->extent = 0;
    for (unsigned chunk = 0; chunk < lanes / CHUNK_LANES; chunk++) {
        ((U32 *)&pattern->offsets)[chunk] = ((const U32 *)low)[chunk] - lowest;
        if (!learn_chunk(pattern, chunk))
            return false;
    }
    list_lines(pattern, lanes);
    pattern->finish = choose_finisher(fast, learn_layouts(pattern, fast->plan.bytes));
    pattern->shape = survey_lanes((Survey){.low = &pattern->offsets,
                                           .span = LARGEST_OFFSET,
                                           .misalignment = fast->misalignment,
                                           .bytes = fast->plan.bytes},
                                  low_bits(lanes));
    return pattern->finish && pattern->shape != SHAPE_STRAY;
}
