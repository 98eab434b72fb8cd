/* What the movers of every host share. Widths are constants once these are inlined. */
#ifndef SIM_WAVE_LANES_MEMORY_LANE_H
#define SIM_WAVE_LANES_MEMORY_LANE_H

#include "sim/wave/lanes/chunk_masked.h"
#include "sim/wave/lanes/memory.h"

/* One of the dwords of an access of `bytes`, zero-extended if that is less. */
INLINE uint32_t load_dword(const uint8_t *from, unsigned bytes)
{
    uint32_t value = 0;
    memcpy(&value, from, MIN_OF(bytes, 4));
    return value;
}

INLINE void load_lane(U32 *data, size_t lane, const uint8_t *from, unsigned bytes)
{
    FOR_DWORDS(dword, bytes)
        ((uint32_t *)data)[dword * WAVE_LANES + lane] = load_dword(from + 4 * dword, bytes);
}

INLINE void store_lane(const U32 *data, size_t lane, uint8_t *to, unsigned bytes)
{
    FOR_DWORDS(dword, bytes) {
        uint32_t value = ((const uint32_t *)data)[dword * WAVE_LANES + lane];
        memcpy(to + 4 * dword, &value, MIN_OF(bytes, 4));
    }
}

/* Three or four dwords of each lane are four rows to transpose, in each quad of lanes. */
INLINE void transpose(U32 rows[4])
{
    U64 front[2] = {join_dwords(rows[0], rows[1], 0), join_dwords(rows[0], rows[1], 1)};
    U64 back[2] = {join_dwords(rows[2], rows[3], 0), join_dwords(rows[2], rows[3], 1)};
    FOR_DWORDS(i, 16)
        rows[i] = join_pairs(front[i / 2], back[i / 2], i % 2);
}

#if MASKED_MOVERS

INLINE U32 zero_extend(U32 value, unsigned bytes)
{
    return bytes < 4 ? value & (uint32_t)low_bits(8 * bytes) : value;
}

/* Each lane's data, from `distance` bytes into two chunks. */
INLINE void pick_nearby(U32 values[4], U32 front, U32 back, U32 distance, unsigned bytes,
                        bool is_in_dwords)
{
    U32 index = distance / 4, low_bit = distance % 4 * 8, low = pick_dwords(front, back, index);
    FOR_DWORDS(i, bytes) {
        U32 high = pick_dwords(front, back, index + (uint32_t)i + 1);
        U32 joined = bytes == 1 ? low >> low_bit : low >> low_bit | high << 8 << (24 - low_bit);
        values[i] = zero_extend(is_in_dwords ? low : joined, bytes);
        low = high;
    }
}

/*
 * Gathers the aligned dwords that hold the data, whose other bytes are thus on the same page. No
 * lane's data may lie across two.
 */
INLINE U32 gather_narrow(unsigned active, uintptr_t base, U32 offsets, unsigned bytes)
{
    offsets += (uint32_t)(base % 4);
    U32 dwords = gather_dwords(active, base - base % 4, offsets & ~3u);
    return zero_extend(dwords >> offsets % 4 * 8, bytes);
}

#endif
#endif
