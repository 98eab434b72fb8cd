/* Addresses in buffers. The generations check ranges in different ways, so an access counts only
 * where all agree. */
#include "frontend/interp/run/machine.h"

enum { BASE_BITS = 48, STRIDE_BITS = 14, SWIZZLE_BIT = 63, ADD_LANE_BIT = 55 };

typedef struct {
    uint64_t index, offset, scalar_offset, size;
    bool indexed;
} Position;

typedef enum { INSIDE, OUTSIDE, DISPUTED } Range;

static Range check_range(const Position *at, uint64_t stride, uint64_t records)
{
    uint64_t start = at->index * stride + at->offset;
    bool bytes_fit = start + at->scalar_offset + at->size <= records;
    bool record_fits = at->index < records && (!at->indexed || !stride || at->offset < stride);
    if (bytes_fit && record_fits)
        return INSIDE;
    bool index_fails = at->index >= records || (!stride && !at->indexed);
    return start >= records && index_fails ? OUTSIDE : DISPUTED;
}

void run_buffer_address(Wave *wave, const Op *op)
{
    const Operands *operands = op->detail;
    const CellId *resource = operands->in[0].ids, *place = operands->in[1].ids;
    Cell *cells = wave->cells;
    for (unsigned i = 0; i < 2; i++)
        for (uint32_t j = 0; j < operands->in[i].count; j++)
            if (!require_exact(wave, op, &cells[operands->in[i].ids[j]], wave->active,
                               "a buffer's address is"))
                return;
    FOR_EACH_BIT(lane, wave->active) {
        uint64_t low = cells[resource[0]].bits[lane], high = cells[resource[1]].bits[lane];
        uint64_t stride = low >> BASE_BITS & low_bits(STRIDE_BITS);
        Position at = {cells[place[0]].bits[lane], cells[place[1]].bits[lane] + op->number,
                       cells[place[2]].bits[lane], operands->width / 8, place[0] != NO_CELL};
        if (low >> SWIZZLE_BIT & 1 || high >> ADD_LANE_BIT & 1) {
            wave_fail(wave, op, lane, INTERP_UNSUPPORTED, "unsupported",
                      "a buffer that is swizzled or adds the lane number");
            return;
        }
        Range range = check_range(&at, stride, (uint32_t)high);
        if (range == DISPUTED && wave->tracks) {
            wave_fail(wave, op, lane, INTERP_INDETERMINATE, "indeterminate",
                      "the targets differ on whether this access is in its buffer's range");
            return;
        }
        bool inside = range == DISPUTED ? (at.indexed ? at.index : at.offset) < (uint32_t)high
                                        : range == INSIDE;
        cell_set(
            wave, &cells[operands->out.ids[0]], lane,
            EXACT((low & low_bits(BASE_BITS)) + at.index * stride + at.offset + at.scalar_offset));
        cell_set(wave, &cells[operands->out.ids[1]], lane, EXACT(inside));
    }
}
