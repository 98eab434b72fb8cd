#include "sim/memory/transpose.h"

#include "sim/memory/transfer.h"

enum { TILE_LANES = 16 };

/*
 * Sixteen lanes share a tile whose rows have 16 elements. The lanes read it row by row, and each
 * then gets a column.
 */
static unsigned source_lane(const MemoryPlan *plan, unsigned lane, unsigned row)
{
    unsigned per_lane = 8 * plan->bytes / plan->element_bits, column = lane % TILE_LANES;
    return lane - column + (row * TILE_LANES + column) / per_lane;
}

void transpose_rows(const MemoryPlan *plan, uint8_t *rows)
{
    uint8_t read[WAVE_LANES * STAGE_BYTES];
    unsigned width = plan->element_bits, per_lane = 8 * plan->bytes / width;
    memcpy(read, rows, sizeof read);
    memset(rows, 0, sizeof read);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        unsigned from = lane % per_lane * width;
        for (unsigned row = 0, to = 0; row < per_lane; row++, to += width) {
            const uint8_t *source = read + source_lane(plan, lane, row) * STAGE_BYTES + from / 8;
            uint8_t *column = rows + lane * STAGE_BYTES + to / 8;
            uint64_t pair = (uint64_t)source[1] << 8 | source[0];
            uint64_t placed = (pair >> from % 8 & low_bits(width)) << to % 8;
            column[0] |= (uint8_t)placed;
            column[1] |= (uint8_t)(placed >> 8);
        }
    }
}
