/* The movers of sim/wave/lanes/memory.h. */
#include "sim/wave/lanes/chunk_move.h"
#include "sim/wave/lanes/memory.h"

#define MOVER(name)                                                                    \
    static void name(Wave *wave UNUSED, const MemoryPlan *plan UNUSED, uintptr_t base, \
                     const uint32_t *offset, Vreg *registers)
#define FOR_ACTIVE_LANES(lane, wave) FOR_EACH_BIT(lane, wave_exec(wave))
#define FOR_DWORDS(dword, bytes) \
    _Pragma("GCC unroll 4") for (size_t dword = 0; dword < ((bytes) + 3) / 4; dword++)

INLINE void *host_at(uintptr_t base, uint64_t offset)
{
    return (void *)(base + offset);
}

/* One lane. Its width is a constant once these are inlined. */

INLINE void load_lane(Vreg *registers, size_t lane, const uint8_t *from, unsigned bytes)
{
    FOR_DWORDS(dword, bytes) {
        uint32_t value = 0;
        memcpy(&value, from + 4 * dword, MIN_OF(bytes, 4));
        registers[dword].u32[lane] = value;
    }
}

INLINE void store_lane(const Vreg *registers, size_t lane, uint8_t *to, unsigned bytes)
{
    FOR_DWORDS(dword, bytes) {
        uint32_t value = registers[dword].u32[lane];
        memcpy(to + 4 * dword, &value, MIN_OF(bytes, 4));
    }
}

#define EACH_ACTIVE(move, bytes) \
    FOR_ACTIVE_LANES(lane, wave) \
    move(registers, lane, host_at(base, offset[lane]), bytes)
#define EACH_LANE(move, bytes, lanes)                                      \
    _Pragma("GCC unroll 16") for (size_t lane = 0; lane < (lanes); lane++) \
        move(registers, lane, host_at(base, offset[lane]), bytes)

/* One chunk of lanes that follow each other, or share an address */

INLINE void load_run(Vreg *registers, size_t chunk, const uint8_t *from, unsigned bytes)
{
    U32 *to = (U32 *)registers + chunk;
    if (bytes <= 4) {
        *to = load_widened(from, bytes);
        return;
    }
    U64 first = (U64)load_widened(from, 4), second = (U64)load_widened(from + CHUNK_BYTES, 4);
    to[0] = swap_middle(low_dwords(first, second));
    to[CHUNKS] = swap_middle(high_dwords(first, second));
}

INLINE void store_run(const Vreg *registers, size_t chunk, uint8_t *to, unsigned bytes)
{
    const U32 *from = (const U32 *)registers + chunk;
    if (bytes <= 4) {
        store_narrowed(to, *from, bytes);
        return;
    }
    U32 low = swap_middle(from[0]), high = swap_middle(from[CHUNKS]);
    store_narrowed(to, (U32)join_dwords(low, high, 0), 4);
    store_narrowed(to + CHUNK_BYTES, (U32)join_dwords(low, high, 1), 4);
}

INLINE void load_uniform(Vreg *registers, size_t chunk, const uint8_t *from, unsigned bytes)
{
    FOR_DWORDS(dword, bytes) {
        uint32_t value = 0;
        memcpy(&value, from + 4 * dword, MIN_OF(bytes, 4));
        ((U32 *)&registers[dword])[chunk] = splat(value);
    }
}

#define EACH_CHUNK(move, bytes, lanes) \
    FOR_CHUNKS_OF(chunk, lanes)        \
    move(registers, chunk, host_at(base, offset[chunk * CHUNK_LANES]), bytes)

/* Three or four dwords of each lane are four rows to transpose. */

INLINE void transpose(U32 rows[4])
{
    U64 front[2] = {join_dwords(rows[0], rows[1], 0), join_dwords(rows[0], rows[1], 1)};
    U64 back[2] = {join_dwords(rows[2], rows[3], 0), join_dwords(rows[2], rows[3], 1)};
    FOR_DWORDS(i, 16)
        rows[i] = join_pairs(front[i / 2], back[i / 2], i % 2);
}

INLINE void load_rows(Vreg *registers, uintptr_t base, const uint32_t *offset, unsigned bytes,
                      unsigned lanes)
{
    for (size_t chunk = 0; chunk < lanes / CHUNK_LANES; chunk++, offset += CHUNK_LANES) {
        U32 rows[4];
        FOR_DWORDS(i, 16)
            rows[i] = load_quads(host_at(base, offset[i]),
                                 host_at(base, offset[CHUNK_LANES - 4 + i]), bytes);
        transpose(rows);
        FOR_DWORDS(i, bytes)
            ((U32 *)&registers[i])[chunk] = rows[i];
    }
}

INLINE void store_rows(const Vreg *registers, uintptr_t base, const uint32_t *offset,
                       unsigned bytes, unsigned lanes)
{
    for (size_t chunk = 0; chunk < lanes / CHUNK_LANES; chunk++, offset += CHUNK_LANES) {
        U32 rows[4] = {{0}};
        FOR_DWORDS(i, bytes)
            rows[i] = ((const U32 *)&registers[i])[chunk];
        transpose(rows);
        _Pragma("GCC unroll 8") for (size_t i = 0; i < CHUNK_LANES; i++)
            store_quad(host_at(base, offset[i]), rows[i % 4], i / 4, bytes);
    }
}

/* Dwords that follow each other, but for inactive lanes */

#define EACH_PARTIAL_CHUNK(move)                                               \
    uint64_t exec = wave_exec(wave), first = (uint64_t)__builtin_ctzll(exec);  \
    base += offset[first] - 4 * first;                                         \
    FOR_CHUNKS(chunk) {                                                        \
        if (exec >> chunk * CHUNK_LANES & low_bits(CHUNK_LANES))               \
            move((U32 *)registers + chunk, host_at(base, chunk * CHUNK_BYTES), \
                 mask_condition(exec, chunk));                                 \
    }

/* clang-format off */
MOVER(load_partial_run)  { EACH_PARTIAL_CHUNK(load_where) }
MOVER(store_partial_run) { EACH_PARTIAL_CHUNK(store_where) }

#define PARTIAL_MOVERS(bytes)                                        \
    MOVER(load_partial_##bytes)  { EACH_ACTIVE(load_lane, bytes); }  \
    MOVER(store_partial_##bytes) { EACH_ACTIVE(store_lane, bytes); }
#define NARROW_MOVERS(bytes, lanes)                                                    \
    MOVER(load_uniform_##bytes##_##lanes)    { EACH_CHUNK(load_uniform, bytes, lanes); } \
    MOVER(load_runs_##bytes##_##lanes)       { EACH_CHUNK(load_run, bytes, lanes); }   \
    MOVER(store_runs_##bytes##_##lanes)      { EACH_CHUNK(store_run, bytes, lanes); }  \
    MOVER(load_scattered_##bytes##_##lanes)  { EACH_LANE(load_lane, bytes, lanes); }   \
    MOVER(store_scattered_##bytes##_##lanes) { EACH_LANE(store_lane, bytes, lanes); }
#define WIDE_MOVERS(bytes, lanes)                                                                  \
    MOVER(load_uniform_##bytes##_##lanes)    { EACH_CHUNK(load_uniform, bytes, lanes); }           \
    MOVER(load_scattered_##bytes##_##lanes)  { load_rows(registers, base, offset, bytes, lanes); } \
    MOVER(store_scattered_##bytes##_##lanes) { store_rows(registers, base, offset, bytes, lanes); }
#define ALL_MOVERS(kind, bytes) \
    PARTIAL_MOVERS(bytes) kind##_MOVERS(bytes, 32) kind##_MOVERS(bytes, 64)
ALL_MOVERS(NARROW, 1) ALL_MOVERS(NARROW, 2) ALL_MOVERS(NARROW, 4) ALL_MOVERS(NARROW, 8)
ALL_MOVERS(WIDE, 12) ALL_MOVERS(WIDE, 16)

/* By Shape. Where lanes store to one address, the highest wins. */
#define FULL(verb, runs, uniform, bytes, lanes)                               \
    verb##_##runs##_##bytes##_##lanes, verb##_##uniform##_##bytes##_##lanes, \
    verb##_scattered_##bytes##_##lanes
#define BY_SHAPE(verb, runs, uniform, bytes, partial_run)                                        \
    {FULL(verb, runs, uniform, bytes, 64), verb##_partial_##partial_run, verb##_partial_##bytes, \
     FULL(verb, runs, uniform, bytes, 32)}
#define MOVERS(bytes, runs, partial_run)                \
    {BY_SHAPE(load, runs, uniform, bytes, partial_run), \
     BY_SHAPE(store, runs, scattered, bytes, partial_run)}
static Mover *const movers[][2][SHAPE_COUNT] = {
    MOVERS(1, runs, 1), MOVERS(2, runs, 2), MOVERS(4, runs, run), MOVERS(8, runs, 8),
    MOVERS(12, scattered, 12), MOVERS(16, scattered, 16),
};
/* clang-format on */

/* Atomics of one dword */

MOVER(add_in_lds)
{
    FOR_ACTIVE_LANES(lane, wave)
        *(uint32_t *)host_at(base, offset[lane]) += registers->u32[lane];
}

/* Lanes that add to one address make one update. */
MOVER(add_in_memory)
{
    uint32_t sum = 0;
    FOR_ACTIVE_LANES(lane, wave) {
        uint64_t later = lane_rest & (lane_rest - 1);
        sum += registers->u32[lane];
        if (later && offset[__builtin_ctzll(later)] == offset[lane])
            continue;
        __atomic_fetch_add((uint32_t *)host_at(base, offset[lane]), sum, __ATOMIC_SEQ_CST);
        sum = 0;
    }
}

MOVER(update_dwords)
{
    Operand result = plan->inst->dst[0];
    Vreg *out = result.dwords ? operand_vgprs(wave, result) : &wave->temporary[0];
    AtomicUpdate update = {.op = plan->atomic,
                           .bytes = 4,
                           .rules = plan_float_rules(plan, wave, plan->execute == execute_ds)};
    FOR_ACTIVE_LANES(lane, wave) {
        update.operand = registers->u32[lane];
        uint8_t *host = host_at(base, offset[lane]);
        out->u32[lane] =
            (uint32_t)(plan->execute == execute_ds ? atomic_update_private(&update, host)
                                                   : atomic_update_shared(&update, host));
    }
}

#define FOR_ANY_SHAPE(mover)                                   \
    {                                                          \
        mover, mover, mover, mover, mover, mover, mover, mover \
    }

static Mover *const *atomic_movers(const MemoryPlan *plan)
{
    static Mover *const lds_adds[] = FOR_ANY_SHAPE(add_in_lds);
    static Mover *const adds[] = FOR_ANY_SHAPE(add_in_memory);
    static Mover *const updates[] = FOR_ANY_SHAPE(update_dwords);
    const Inst *inst = plan->inst;
    bool in_lds = plan->execute == execute_ds;
    if (plan->bytes != 4 || atomic_compares(plan->atomic) ||
        (in_lds && inst->src[SRC_DATA1].dwords))
        return NULL;
    if (plan->atomic != ATOMIC_ADD || inst->dst[0].dwords)
        return updates;
    return in_lds ? lds_adds : adds;
}

Mover *const *HOSTED(memory_movers)(const MemoryPlan *plan, unsigned bytes)
{
    if (plan->kind == ACCESS_ATOMIC)
        return atomic_movers(plan);
    return movers[bytes < 4 ? bytes - 1 : bytes / 4 + 1][plan->kind == ACCESS_STORE];
}
