/* What the movers of every host share. Widths are constants once these are inlined. */
#ifndef SIM_WAVE_LANES_MEMORY_LANE_H
#define SIM_WAVE_LANES_MEMORY_LANE_H

#include "sim/wave/lanes/chunk_move.h"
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

#endif
