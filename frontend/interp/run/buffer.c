/* Addresses in buffers. GCN's generations check ranges in different ways, and compilers may split
 * an offset as they like, so an access counts only where all agree. */
#include "frontend/interp/run/machine.h"

enum { BASE_BITS = 48, STRIDE_BITS = 14, SWIZZLE_BIT = 63, WIDEST_ACCESS = 16 };
/* In the descriptor's upper half: */
enum { DATA_FORMAT_BIT = 47, UNIFIED_FORMAT_BIT = 44, SCALE_BIT = 50, ADD_LANE_BIT = 55 };
enum { CHECK_BIT = 60 };

typedef enum { BY_RECORD_AND_STRIDE, BY_RECORD, IF_EMPTY, BY_BYTE } Check; /* RDNA's choice */

typedef struct {
    uint64_t base, stride, records;
    uint64_t scalar_bytes; /* that RDNA lets a scalar load reach */
    Check check;
    bool is_bound, is_linear;
} Resource;

typedef struct {
    uint64_t index, offset, scalar_offset, size;
    uint64_t within;         /* how much of `offset` is the element's place in the value */
    uint32_t space;          /* constant for s.buffer.load; else that of the kind of pointer */
    bool indexed, in_dwords; /* the second: narrow elements may be moved several at a time */
} Position;

/* Where it is disputed, the last two say what a run that tracks nothing takes it for. */
typedef enum { INSIDE, OUTSIDE, LIKELY_INSIDE, LIKELY_OUTSIDE } Range;

static Range range_of(bool surely_inside, bool surely_outside, bool likely_inside)
{
    return surely_inside    ? INSIDE
           : surely_outside ? OUTSIDE
           : likely_inside  ? LIKELY_INSIDE
                            : LIKELY_OUTSIDE;
}

static Resource read_resource(const Target *target, uint64_t low, uint64_t high)
{
    static const uint8_t scales[] = {1, 4, 8, 32};
    unsigned format_bits = target_has(target, FEATURE_SIX_BIT_FORMATS) ? 6 : 7;
    uint64_t format = target_has(target, FEATURE_UNIFIED_FORMATS)
                          ? high >> UNIFIED_FORMAT_BIT & low_bits(format_bits)
                          : high >> DATA_FORMAT_BIT & 15;
    unsigned scale = target_has(target, FEATURE_STRIDE_SCALE) ? scales[high >> SCALE_BIT & 3] : 1;
    uint64_t swizzle = low >> (SWIZZLE_BIT - target_has(target, FEATURE_TWO_BIT_SWIZZLE));
    uint64_t stride = low >> BASE_BITS & low_bits(STRIDE_BITS);
    return (Resource){.base = low & low_bits(BASE_BITS),
                      .stride = stride * scale,
                      .scalar_bytes = MAX_OF(stride, 1) * (uint32_t)high,
                      .records = (uint32_t)high,
                      .check = (Check)(high >> CHECK_BIT & 3),
                      .is_bound = format != 0,
                      .is_linear = !swizzle && !(high >> ADD_LANE_BIT & 1)};
}

/* One instruction's later dwords do not wrap into range, but those of a second one may. */
static bool may_wrap(const Position *at)
{
    return at->offset > UINT32_MAX &&
           (at->space != IR_SPACE_BUFFER_RESOURCE || at->within >= WIDEST_ACCESS);
}

/* With `before` bytes ahead of its offsets. */
static bool surely_fits(const Position *at, uint64_t before, uint64_t limit)
{
    uint64_t reach = at->in_dwords ? align_up(at->within + at->size, 4) - at->within : at->size;
    return before + at->offset + at->scalar_offset + reach <= limit;
}

/* Hardware checks whole dwords. The manuals and LLVM leave the scalar offset out of the check, and
 * shipped kernels count on its being in. */
static bool surely_exceeds(const Position *at, uint64_t before, uint64_t limit)
{
    return before + at->offset - at->within % 4 >= limit && !may_wrap(at);
}

static Range check_on_gcn(const Position *at, const Resource *buffer)
{
    uint64_t stride = buffer->stride, records = buffer->records, before = at->index * stride;
    bool record_fits = at->index < records && (!at->indexed || !stride || at->offset < stride);
    bool index_fails = at->index >= records || (!stride && !at->indexed);
    uint64_t checked_on_gfx9 =
        at->indexed && stride ? at->index : at->offset + at->scalar_offset + at->size - 1;
    return range_of(surely_fits(at, before, records) && record_fits,
                    surely_exceeds(at, before, records) && index_fails, checked_on_gfx9 < records);
}

static Range check_as_chosen(const Position *at, const Resource *buffer)
{
    uint64_t stride = buffer->stride, records = buffer->records, end = at->offset + at->size;
    bool has_record = buffer->check == IF_EMPTY ? records != 0 : at->index < records;
    switch (buffer->check) {
    case BY_RECORD_AND_STRIDE:
        return range_of(has_record && surely_fits(at, 0, stride),
                        !has_record || surely_exceeds(at, 0, stride), end <= stride);
    case BY_BYTE:
        return range_of(surely_fits(at, at->index * stride, records),
                        surely_exceeds(at, 0, records), end + at->scalar_offset <= records);
    default:
        return range_of(has_record && at->offset + at->scalar_offset <= UINT32_MAX, !has_record,
                        true);
    }
}

/* Format 0 unbinds a descriptor for vector instructions, and s.buffer.load may become one. */
static Range check_range(const Position *at, const Resource *buffer, const Target *target)
{
    bool is_chosen = target->family->range_check == RANGE_CHECK_BY_OOB_SELECT;
    Range bound = is_chosen ? check_as_chosen(at, buffer) : check_on_gcn(at, buffer);
    Range vector = buffer->is_bound ? bound : OUTSIDE;
    if (at->space != IR_SPACE_CONSTANT)
        return vector;
    uint64_t limit = is_chosen ? buffer->scalar_bytes : buffer->records;
    return range_of(vector == INSIDE && surely_fits(at, 0, limit),
                    is_chosen ? vector == OUTSIDE && surely_exceeds(at, 0, limit)
                              : bound == OUTSIDE,
                    at->offset + at->size <= limit);
}

void run_buffer_address(IrWave *wave, const InterpOp *op)
{
    const Operands *operands = op->detail;
    const CellId *resource = operands->in[0].ids, *place = operands->in[1].ids;
    const Target *target = &wave->worker->run->program->target;
    Cell *cells = wave->cells;
    for (unsigned i = 0; i < 2; i++)
        for (uint32_t j = 0; j < operands->in[i].count; j++)
            if (!require_exact(wave, op, &cells[operands->in[i].ids[j]], wave->active,
                               "a buffer's address is"))
                return;
    FOR_EACH_BIT(lane, wave->active) {
        Resource buffer =
            read_resource(target, cells[resource[0]].bits[lane], cells[resource[1]].bits[lane]);
        Position at = {cells[place[0]].bits[lane],
                       cells[place[1]].bits[lane] + op->number,
                       cells[place[2]].bits[lane],
                       operands->width / 8,
                       op->number,
                       op->space,
                       place[0] != NO_CELL,
                       op->align_log2 >= 2};
        if (!buffer.is_linear) {
            wave_fail(wave, op, lane, INTERP_UNSUPPORTED, "unsupported",
                      "a buffer that is swizzled or adds the lane number");
            return;
        }
        Range range = check_range(&at, &buffer, target);
        if (range != INSIDE && range != OUTSIDE && wave->tracks) {
            wave_fail(
                wave, op, lane, INTERP_INDETERMINATE, "indeterminate",
                "targets or their manuals differ on whether this access is in its buffer's range");
            return;
        }
        cell_set(wave, &cells[operands->out.ids[0]], lane,
                 EXACT(buffer.base + at.index * buffer.stride + at.offset + at.scalar_offset));
        cell_set(wave, &cells[operands->out.ids[1]], lane,
                 EXACT(range == INSIDE || range == LIKELY_INSIDE));
    }
}
