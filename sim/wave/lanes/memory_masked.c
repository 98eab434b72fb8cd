/*
 * The movers of sim/wave/lanes/memory.h for chunks of 16 lanes, where a host has masks, permutes
 * and gathers. Each chunk is moved in the way that suits its own addresses.
 */
#include "sim/wave/lanes/chunk_masked.h"
#include "sim/wave/lanes/memory_lane.h"

#if MASKED_MOVERS

enum { ALL_LANES = (1 << CHUNK_LANES) - 1, NEARBY_BYTES = 2 * CHUNK_BYTES };

#define FOR_ACTIVE_CHUNKS(active, data, exec)                                                 \
    for (uint64_t rest = (exec); rest; rest >>= CHUNK_LANES, offset += CHUNK_LANES, (data)++) \
        for (unsigned active = rest & ALL_LANES; active; (active) = 0)

/* Loads */

INLINE void set_lanes(U32 *data, unsigned active, U32 value, unsigned bytes)
{
    *data =
        blend_by_mask(active, 0, bytes < 4 ? value & (uint32_t)low_bits(8 * bytes) : value, *data);
}

/* By whole chunks, since the next instruction would wait for a narrower store. */
INLINE void load_few(Vreg *registers, uint64_t exec, uintptr_t base, const uint32_t *offset,
                     unsigned bytes)
{
    FOR_EACH_BIT(lane, exec) {
        const uint8_t *from = host_at(base, offset[lane]);
        FOR_DWORDS(i, bytes)
            set_lanes((U32 *)&registers[i] + lane / CHUNK_LANES, 1u << lane % CHUNK_LANES,
                      splat(load_dword(from + 4 * i, bytes)), 4);
    }
}

/* Picks each lane's data from the `count` bytes at `from`: runs, broadcasts and short strides. */
INLINE void load_nearby(U32 *data, unsigned active, const uint8_t *from, unsigned count,
                        U32 distance, unsigned bytes)
{
    U32 front = load_first_bytes(from, count), back = {0};
    if (count > CHUNK_BYTES)
        back = load_first_bytes(from + CHUNK_BYTES, count - CHUNK_BYTES);
    U32 index = distance / 4, low_bit = distance % 4 * 8;
    if (bytes >= 4 && !lanes_with_bits(active, distance, 3)) {
        FOR_DWORDS(i, bytes)
            set_lanes(data + i * CHUNKS, active, pick_dwords(front, back, index + (uint32_t)i), 4);
        return;
    }
    U32 low = pick_dwords(front, back, index);
    FOR_DWORDS(i, bytes) {
        U32 high = pick_dwords(front, back, index + (uint32_t)i + 1), value = low >> low_bit;
        if (bytes > 1)
            value |= high << 8 << (24 - low_bit);
        set_lanes(data + i * CHUNKS, active, value, bytes);
        low = high;
    }
}

/* Gathers the aligned dwords that hold the data, whose other bytes are thus on the same page. */
INLINE void gather_narrow(U32 *data, unsigned active, uintptr_t base, const uint32_t *offset,
                          unsigned bytes)
{
    U32 offsets = *(const U32 *)offset + (uint32_t)(base % 4);
    if (bytes == 2 && lanes_with_bits(active, offsets, 1)) {
        FOR_EACH_BIT(lane, active)
            load_lane(data, lane, host_at(base, offset[lane]), bytes);
        return;
    }
    U32 dwords = gather_dwords(active, base - base % 4, offsets & ~3u);
    set_lanes(data, active, dwords >> offsets % 4 * 8, bytes);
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
        set_lanes(data + i * CHUNKS, active, rows[i], 4);
}

INLINE void load_chunk(U32 *data, unsigned active, uintptr_t base, const uint32_t *offset,
                       unsigned bytes)
{
    uint32_t first = offset[first_active(active)], reach = offset[last_active(active)] - first;
    U32 offsets = *(const U32 *)offset;
    if (reach <= NEARBY_BYTES - bytes && !lanes_above(active, offsets - first, splat(reach))) {
        load_nearby(data, active, host_at(base, first), reach + bytes, offsets - first, bytes);
    } else if (bytes < 4) {
        gather_narrow(data, active, base, offset, bytes);
    } else if (bytes <= 8) {
        FOR_DWORDS(i, bytes)
            set_lanes(data + i * CHUNKS, active, gather_dwords(active, base + 4 * i, offsets), 4);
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
