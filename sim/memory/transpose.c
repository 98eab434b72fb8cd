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

static void transpose_tiles(const MemoryPlan *plan, const uint8_t *read, uint8_t *rows)
{
    unsigned width = plan->element_bits, per_lane = 8 * plan->bytes / width;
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

/*
 * From global memory, eight lanes each read a row of eight elements, and eight get a column. With
 * 8-bit elements, the rows of two such squares come from alternate groups of four lanes.
 */
static unsigned square_source_lane(const MemoryPlan *plan, unsigned lane, unsigned row)
{
    if (plan->element_bits == 16)
        return lane / 8 * 8 + row;
    return lane / 16 * 16 + lane / 8 % 2 * 4 + row / 4 * 8 + row % 4;
}

/* In a wave64, the second half of each column goes to the upper lanes. */
static void transpose_squares(const MemoryPlan *plan, const uint8_t *read, uint8_t *rows)
{
    enum { SIDE = 8 };
    size_t bytes = plan->element_bits / 8;
    unsigned per_lane = SIDE * TRANSPOSING_LANES / target_wave_lanes(plan->target);
    for (unsigned lane = 0; lane < TRANSPOSING_LANES; lane++)
        for (unsigned row = 0; row < SIDE; row++) {
            size_t from = square_source_lane(plan, lane, row),
                   to = lane + row / per_lane * TRANSPOSING_LANES;
            memcpy(rows + to * STAGE_BYTES + row % per_lane * bytes,
                   read + from * STAGE_BYTES + lane % SIDE * bytes, bytes);
        }
}

void transpose_rows(const MemoryPlan *plan, uint8_t *rows)
{
    uint8_t read[WAVE_LANES * STAGE_BYTES];
    memcpy(read, rows, sizeof read);
    memset(rows, 0, sizeof read);
    if (isa_row(plan->inst)->format == FORMAT_DS)
        transpose_tiles(plan, read, rows);
    else
        transpose_squares(plan, read, rows);
}
