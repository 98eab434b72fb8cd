/* The movers of sim/wave/lanes/memory.h for chunks of 4 or 8 lanes: one for each Shape. */
#include "sim/wave/lanes/memory_lane.h"

#if !MASKED_MOVERS

#define EACH_ACTIVE(move, bytes)        \
    FOR_EACH_BIT(lane, wave_exec(wave)) \
    move((U32 *)registers, lane, host_at(base, offset[lane]), bytes)
#define EACH_LANE(move, bytes, lanes)                                      \
    _Pragma("GCC unroll 16") for (size_t lane = 0; lane < (lanes); lane++) \
        move((U32 *)registers, lane, host_at(base, offset[lane]), bytes)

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
    FOR_DWORDS(dword, bytes)
        ((U32 *)&registers[dword])[chunk] = splat(load_dword(from + 4 * dword, bytes));
}

#define EACH_CHUNK(move, bytes, lanes) \
    FOR_CHUNKS_OF(chunk, lanes)        \
    move(registers, chunk, host_at(base, offset[chunk * CHUNK_LANES]), bytes)

/* Three or four dwords of each lane */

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

/* By Shape */
#define FULL(verb, runs, uniform, bytes, lanes)                               \
    verb##_##runs##_##bytes##_##lanes, verb##_##uniform##_##bytes##_##lanes, \
    verb##_scattered_##bytes##_##lanes
#define BY_SHAPE(verb, runs, uniform, bytes, partial_run)                                        \
    {verb##_partial_##bytes, verb##_partial_##partial_run, FULL(verb, runs, uniform, bytes, 64), \
     FULL(verb, runs, uniform, bytes, 32)}
#define MOVERS(bytes, runs, partial_run)                \
    {BY_SHAPE(load, runs, uniform, bytes, partial_run), \
     BY_SHAPE(store, runs, scattered, bytes, partial_run)}
static Mover *const movers[][2][SHAPE_COUNT] = {
    MOVERS(1, runs, 1), MOVERS(2, runs, 2), MOVERS(4, runs, run), MOVERS(8, runs, 8),
    MOVERS(12, scattered, 12), MOVERS(16, scattered, 16),
};
/* clang-format on */

Mover *HOSTED(memory_mover)(AccessKind kind, unsigned bytes, Shape shape)
{
    return movers[width_index(bytes)][kind == ACCESS_STORE][shape];
}

#endif
