/*
 * The movers of sim/wave/lanes/memory.h for chunks of 16 lanes, where a host has masks, permutes
 * and gathers. Each chunk is moved in the way that suits its own addresses.
 */
#include "sim/wave/lanes/memory_lane.h"

#if MASKED_MOVERS

enum { ALL_LANES = (1 << CHUNK_LANES) - 1, NEARBY_BYTES = 2 * CHUNK_BYTES };

#define FOR_ACTIVE_CHUNKS(active, data, exec)                                                 \
    for (uint64_t rest = (exec); rest; rest >>= CHUNK_LANES, offset += CHUNK_LANES, (data)++) \
        for (unsigned active = rest & ALL_LANES; active; (active) = 0)

/* Loads */

INLINE void set_lanes(U32 *data, unsigned active, U32 value)
{
    *data = blend_by_mask(active, 0, value, *data);
}

/* By whole chunks, since the next instruction would wait for a narrower store. */
INLINE void load_few(Vreg *registers, uint64_t exec, uintptr_t base, const uint32_t *offset,
                     unsigned bytes)
{
    FOR_EACH_BIT(lane, exec) {
        const uint8_t *from = host_at(base, offset[lane]);
        FOR_DWORDS(i, bytes)
            set_lanes((U32 *)&registers[i] + lane / CHUNK_LANES, 1u << lane % CHUNK_LANES,
                      splat(load_dword(from + 4 * i, bytes)));
    }
}

/* Picks each lane's data from the `count` bytes at `from`: runs, broadcasts and short strides. */
INLINE void load_nearby(U32 *data, unsigned active, const uint8_t *from, unsigned count,
                        U32 distance, unsigned bytes)
{
    U32 front = load_bytes_where(first_bytes(count), from), back = {0}, values[4];
    if (count > CHUNK_BYTES)
        back = load_bytes_where(first_bytes(count - CHUNK_BYTES), from + CHUNK_BYTES);
    if (bytes >= 4 && !lanes_with_bits(active, distance, 3))
        pick_nearby(values, front, back, distance, bytes, true);
    else
        pick_nearby(values, front, back, distance, bytes, false);
    FOR_DWORDS(i, bytes)
        set_lanes(data + i * CHUNKS, active, values[i]);
}

/* Inactive lanes load what the first active one does. */
INLINE void load_rows(U32 *data, unsigned active, uintptr_t base, const uint32_t *offset,
                      unsigned bytes)
{
    U32 sure = blend_by_mask(active, 0, *(const U32 *)offset, splat(offset[first_active(active)]));
    const volatile uint32_t *at = (const uint32_t *)&sure; /* loads are cheaper than extracts */
    U32 rows[4];
    FOR_DWORDS(i, 16) {
        Quad quads[4];
        FOR_DWORDS(quad, 16)
            quads[quad] = load_quad(host_at(base, at[4 * quad + i]), bytes);
        rows[i] = join_quads(quads);
    }
    transpose(rows);
    FOR_DWORDS(i, bytes)
        set_lanes(data + i * CHUNKS, active, rows[i]);
}

INLINE void load_chunk(U32 *data, unsigned active, uintptr_t base, const uint32_t *offset,
                       unsigned bytes)
{
    uint32_t first = offset[first_active(active)], reach = offset[last_active(active)] - first;
    U32 offsets = *(const U32 *)offset;
    if (reach <= NEARBY_BYTES - bytes && !lanes_above(active, offsets - first, splat(reach))) {
        load_nearby(data, active, host_at(base, first), reach + bytes, offsets - first, bytes);
    } else if (bytes == 2 && lanes_with_bits(active, offsets + (uint32_t)base, 1)) {
        FOR_EACH_BIT(lane, active)
            load_lane(data, lane, host_at(base, offset[lane]), bytes);
    } else if (bytes < 4) {
        set_lanes(data, active, gather_narrow(active, base, offsets, bytes));
    } else if (bytes <= 8) {
        FOR_DWORDS(i, bytes)
            set_lanes(data + i * CHUNKS, active, gather_dwords(active, base + 4 * i, offsets));
    } else {
        load_rows(data, active, base, offset, bytes);
    }
}

INLINE void load_any(Vreg *registers, uint64_t exec, uintptr_t base, const uint32_t *offset,
                     unsigned bytes)
{
    U32 *data = (U32 *)registers;
    if (__builtin_popcountll(exec) <= FEW_LANES) {
        load_few(registers, exec, base, offset, bytes);
        return;
    }
    FOR_ACTIVE_CHUNKS(active, data, exec)
        load_chunk(data, active, base, offset, bytes);
}

/* Stores */

#define EACH_OF_CHUNK(lane, active, statement)                                                \
    if ((active) == ALL_LANES) {                                                              \
        _Pragma("GCC unroll 16") for (size_t lane = 0; lane < CHUNK_LANES; lane++) statement; \
    } else {                                                                                  \
        FOR_EACH_BIT(lane, active)                                                            \
            statement;                                                                        \
    }

INLINE void store_rows(const U32 *data, unsigned active, uintptr_t base, const uint32_t *offset,
                       unsigned bytes)
{
    U32 rows[4] = {{0}};
    FOR_DWORDS(i, bytes)
        rows[i] = data[i * CHUNKS];
    transpose(rows);
    EACH_OF_CHUNK(lane, active,
                  memcpy(host_at(base, offset[lane]), (Quad *)&rows[lane % 4] + lane / 4, bytes))
}

INLINE void store_chunk(const U32 *data, unsigned active, uintptr_t base, const uint32_t *offset,
                        unsigned bytes)
{
    uint32_t skipped = first_active(active) * bytes, first = offset[first_active(active)];
    U32 offsets = *(const U32 *)offset, starts = offsets - lane_numbers(0) * bytes;
    if (bytes > 8) {
        store_rows(data, active, base, offset, bytes);
    } else if (!lanes_with_bits(active, starts ^ (first - skipped), UINT32_MAX)) {
        if (bytes == 8)
            store_pairs_where(active, base + first - skipped, data[0], data[CHUNKS]);
        else
            store_narrowed_where(active, base + first - skipped, *data, bytes);
    } else if (bytes == 4) {
        scatter_dwords(active, base, offsets, *data);
    } else {
        EACH_OF_CHUNK(lane, active, store_lane(data, lane, host_at(base, offset[lane]), bytes))
    }
}

INLINE void store_any(const Vreg *registers, uint64_t exec, uintptr_t base, const uint32_t *offset,
                      unsigned bytes)
{
    const U32 *data = (const U32 *)registers;
    if (__builtin_popcountll(exec) <= FEW_LANES) {
        FOR_EACH_BIT(lane, exec)
            store_lane(data, lane, host_at(base, offset[lane]), bytes);
        return;
    }
    FOR_ACTIVE_CHUNKS(active, data, exec)
        store_chunk(data, active, base, offset, bytes);
}

/* clang-format off */
#define MOVERS(bytes)                                                                     \
    MOVER(load_##bytes)  { load_any(registers, wave_exec(wave), base, offset, bytes); }   \
    MOVER(store_##bytes) { store_any(registers, wave_exec(wave), base, offset, bytes); }
MOVERS(1) MOVERS(2) MOVERS(4) MOVERS(8) MOVERS(12) MOVERS(16)

static Mover *const movers[][2] = {
    {load_1, store_1}, {load_2, store_2},   {load_4, store_4},
    {load_8, store_8}, {load_12, store_12}, {load_16, store_16},
};
/* clang-format on */

Mover *HOSTED(memory_mover)(AccessKind kind, unsigned bytes, Shape shape UNUSED)
{
    return movers[width_index(bytes)][kind == ACCESS_STORE];
}

#endif
