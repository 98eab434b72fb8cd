/* Addresses in buffers. The generations check ranges in different ways, so an access counts only
 * where all agree. */
#include "frontend/interp/run/machine.h"

enum { BASE_BITS = 48, STRIDE_BITS = 14, SWIZZLE_BIT = 63, ADD_LANE_BIT = 55 };
enum { DATA_FORMAT_BIT = 47, DATA_FORMAT_BITS = 4, WIDEST_ACCESS = 16 };

typedef struct {
    uint64_t index, offset, scalar_offset, size;
    uint64_t within;         /* how much of `offset` is the element's place in the value */
    uint32_t space;          /* constant for s.buffer.load; else that of the kind of pointer */
    bool indexed, in_dwords; /* the second: narrow elements may be moved several at a time */
} Position;

typedef enum { INSIDE, OUTSIDE, DISPUTED } Range;

/* One instruction's later dwords do not wrap into range, but those of a second one may. */
static bool may_wrap(const Position *at)
{
    return at->offset > UINT32_MAX &&
           (at->space != IR_SPACE_BUFFER_RESOURCE || at->within >= WIDEST_ACCESS);
}

static Range check_range(const Position *at, uint64_t stride, uint64_t records)
{
    uint64_t start = at->index * stride + at->offset;
    uint64_t reach = at->in_dwords ? align_up(at->within + at->size, 4) - at->within : at->size;
    bool bytes_fit = start + at->scalar_offset + reach <= records;
    bool record_fits = at->index < records && (!at->indexed || !stride || at->offset < stride);
    if (bytes_fit && record_fits)
        return INSIDE;
    bool index_fails = at->index >= records || (!stride && !at->indexed);
    /* Hardware checks whole dwords. The manuals and LLVM leave the scalar offset out of the check,
     * and shipped kernels count on its being in. */
    bool dword_fails = start - at->within % 4 >= records;
    return dword_fails && index_fails && !may_wrap(at) ? OUTSIDE : DISPUTED;
}

/* Data format 0 unbinds a descriptor for vector instructions, and s.buffer.load may become one. */
static Range check_unbound(const Position *at, Range if_bound)
{
    return at->space == IR_SPACE_CONSTANT && if_bound != OUTSIDE ? DISPUTED : OUTSIDE;
}

void run_buffer_address(IrWave *wave, const InterpOp *op)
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
        Position at = {cells[place[0]].bits[lane],
                       cells[place[1]].bits[lane] + op->number,
                       cells[place[2]].bits[lane],
                       operands->width / 8,
                       op->number,
                       op->space,
                       place[0] != NO_CELL,
                       op->align_log2 >= 2};
        if (low >> SWIZZLE_BIT & 1 || high >> ADD_LANE_BIT & 1) {
            wave_fail(wave, op, lane, INTERP_UNSUPPORTED, "unsupported",
                      "a buffer that is swizzled or adds the lane number");
            return;
        }
        Range range = check_range(&at, stride, (uint32_t)high);
        if (!(high >> DATA_FORMAT_BIT & low_bits(DATA_FORMAT_BITS)))
            range = check_unbound(&at, range);
        if (range == DISPUTED && wave->tracks) {
            wave_fail(
                wave, op, lane, INTERP_INDETERMINATE, "indeterminate",
                "targets or their manuals differ on whether this access is in its buffer's range");
            return;
        }
        uint64_t checked_on_gfx9 =
            at.indexed && stride ? at.index : at.offset + at.scalar_offset + at.size - 1;
        bool inside = range == DISPUTED ? checked_on_gfx9 < (uint32_t)high : range == INSIDE;
        cell_set(
            wave, &cells[operands->out.ids[0]], lane,
            EXACT((low & low_bits(BASE_BITS)) + at.index * stride + at.offset + at.scalar_offset));
        cell_set(wave, &cells[operands->out.ids[1]], lane, EXACT(inside));
    }
}
