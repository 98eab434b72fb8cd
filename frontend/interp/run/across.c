/* Operations across the lanes of a wave. */
#include "frontend/interp/run/machine.h"

#define OPERAND(index) (&wave->cells[op->in[index]])
#define RESULT (&wave->cells[op->out])

enum {
    ROW_LANES = 16,
    NO_SOURCE = WAVE_LANES,

    DPP_ROW_SHIFT_LEFT = 0x100, /* these three take a count of 1 to 15 */
    DPP_ROW_SHIFT_RIGHT = 0x110,
    DPP_ROW_ROTATE_RIGHT = 0x120,
    DPP_WAVE_SHIFT_LEFT = 0x130,
    DPP_WAVE_ROTATE_LEFT = 0x134,
    DPP_WAVE_SHIFT_RIGHT = 0x138,
    DPP_WAVE_ROTATE_RIGHT = 0x13c,
    DPP_ROW_MIRROR = 0x140,
    DPP_HALF_MIRROR = 0x141,
    DPP_BROADCAST_15 = 0x142,
    DPP_BROADCAST_31 = 0x143,
    DPP_ROW_BROADCAST = 0x150, /* of a lane from 0 to 15 */
    DPP_ROW_XOR = 0x160,       /* with a mask from 0 to 15 */

    SWIZZLE_QUADS = 0x8000,
};

static bool is_active(const IrWave *wave, uint64_t lane)
{
    return lane < WAVE_LANES && wave->active >> lane & 1;
}

static bool is_uniform(const IrWave *wave, const Cell *cell)
{
    uint64_t first = cell->bits[first_lane(wave->active)];
    return !(wave->active & ~cell_lanes_equal_to(cell, first));
}

static void give_all(IrWave *wave, const InterpOp *op, Value value)
{
    cell_fill(wave, RESULT, writable_lanes(wave, op), value);
}

void run_if_uniform(IrWave *wave, const InterpOp *op)
{
    Value first = cell_get(OPERAND(0), first_lane(wave->active));
    if (!is_uniform(wave, OPERAND(0)) || cell_inexact_lanes(OPERAND(0), wave->active))
        first = UNKNOWN(first.bits);
    give_all(wave, op, first);
}

void run_read_first_lane(IrWave *wave, const InterpOp *op)
{
    give_all(wave, op, cell_get(OPERAND(0), first_lane(wave->active)));
}

/* NO_SOURCE unless all lanes name the same one. */
static uint64_t named_lane(const IrWave *wave, const Cell *index)
{
    if (!is_uniform(wave, index) || cell_inexact_lanes(index, wave->active))
        return NO_SOURCE;
    uint64_t lane = index->bits[first_lane(wave->active)];
    /* An optimiser keeps only the bits that the hardware reads. */
    if (wave->worker->run->program->against_ir)
        return lane % wave->lanes;
    return lane < wave->lanes ? lane : NO_SOURCE;
}

void run_read_lane(IrWave *wave, const InterpOp *op)
{
    uint64_t lane = named_lane(wave, OPERAND(1));
    give_all(wave, op, is_active(wave, lane) ? cell_get(OPERAND(0), lane) : UNKNOWN(0));
}

void run_write_lane(IrWave *wave, const InterpOp *op)
{
    uint64_t lane = named_lane(wave, OPERAND(2));
    cell_copy(wave, RESULT, OPERAND(1), writable_lanes(wave, op));
    if (lane == NO_SOURCE)
        give_all(wave, op, UNKNOWN(0));
    else if (is_active(wave, lane))
        cell_set(wave, RESULT, lane, cell_get(OPERAND(0), lane));
}

void run_ballot(IrWave *wave, const InterpOp *op)
{
    const Cell *condition = OPERAND(0);
    uint64_t lanes = cell_true_lanes(condition) & wave->active;
    uint64_t free = wave->tracks ? cell_inexact_lanes(condition, wave->active) : 0;
    give_all(wave, op, value_with_free_bits(pool_of(wave), lanes, free, op->width, TAINT_POISON));
}

static Value or_zero(const IrWave *wave, const Cell *data, unsigned source)
{
    return is_active(wave, source) ? cell_get(data, source) : EXACT(0);
}

void run_fetch(IrWave *wave, const InterpOp *op)
{
    uint64_t doubtful = cell_inexact_lanes(OPERAND(2), wave->active);
    FOR_EACH_BIT(lane, wave->active) {
        uint64_t source = OPERAND(2)->bits[lane];
        Value value = is_active(wave, source)         ? cell_get(OPERAND(0), (unsigned)source)
                      : op->number == IDLE_GIVES_OLD  ? cell_get(OPERAND(1), lane)
                      : op->number == IDLE_GIVES_ZERO ? EXACT(0)
                                                      : UNKNOWN(0);
        cell_set(wave, RESULT, lane, doubtful >> lane & 1 ? UNKNOWN(value.bits) : value);
    }
}

/* Of lanes that send to the same one, the highest wins. */
void run_permute(IrWave *wave, const InterpOp *op)
{
    bool doubtful = cell_inexact_lanes(OPERAND(1), wave->active) && wave->tracks;
    give_all(wave, op, doubtful ? UNKNOWN(0) : EXACT(0));
    FOR_EACH_BIT(lane, doubtful ? 0 : wave->active) {
        uint64_t to = lane - lane % op->number + OPERAND(1)->bits[lane] / 4 % op->number;
        if (is_active(wave, to))
            cell_set(wave, RESULT, (unsigned)to, cell_get(OPERAND(0), lane));
    }
}

static unsigned in_quad(unsigned lane, uint64_t selectors)
{
    return (lane & ~3U) | (selectors >> 2 * (lane & 3) & 3);
}

void run_swizzle(IrWave *wave, const InterpOp *op)
{
    unsigned keep = op->number & 31, set = op->number >> 5 & 31, flip = op->number >> 10 & 31;
    FOR_EACH_BIT(lane, wave->active) {
        unsigned source = op->number & SWIZZLE_QUADS ? in_quad(lane, op->number)
                                                     : (lane & 32) | (((lane & keep) | set) ^ flip);
        cell_set(wave, RESULT, lane, or_zero(wave, OPERAND(0), source));
    }
}

bool dpp_is_known(uint64_t control, const Target *target)
{
    bool stays_in_rows = target_has(target, FEATURE_DPP8);
    if (control < DPP_WAVE_SHIFT_LEFT)
        return control < DPP_ROW_SHIFT_LEFT || control % ROW_LANES;
    if (control >= DPP_ROW_BROADCAST)
        return control < DPP_ROW_XOR + (stays_in_rows ? ROW_LANES : 0);
    if (stays_in_rows)
        return control == DPP_ROW_MIRROR || control == DPP_HALF_MIRROR;
    return control < DPP_ROW_MIRROR ? control % 4 == 0 : control <= DPP_BROADCAST_31;
}

static unsigned dpp_source(unsigned control, unsigned lane)
{
    unsigned count = control % ROW_LANES, column = lane % ROW_LANES, row = lane - column;
    if (control < DPP_ROW_SHIFT_LEFT)
        return in_quad(lane, control);
    if (control >= DPP_ROW_BROADCAST)
        return control < DPP_ROW_XOR ? row + count : lane ^ count;
    switch (control < DPP_WAVE_SHIFT_LEFT ? control - count : control) {
    case DPP_ROW_SHIFT_LEFT: return column + count < ROW_LANES ? lane + count : NO_SOURCE;
    case DPP_ROW_SHIFT_RIGHT: return column >= count ? lane - count : NO_SOURCE;
    case DPP_ROW_ROTATE_RIGHT: return row + (column - count) % ROW_LANES;
    case DPP_WAVE_SHIFT_LEFT: return lane + 1;
    case DPP_WAVE_ROTATE_LEFT: return (lane + 1) % WAVE_LANES;
    case DPP_WAVE_SHIFT_RIGHT: return lane ? lane - 1 : NO_SOURCE;
    case DPP_WAVE_ROTATE_RIGHT: return (lane - 1) % WAVE_LANES;
    case DPP_ROW_MIRROR: return lane ^ 15;
    case DPP_HALF_MIRROR: return lane ^ 7;
    case DPP_BROADCAST_15: return row ? row - 1 : NO_SOURCE;
    default: return lane > 31 ? 31 : NO_SOURCE;
    }
}

void run_dpp(IrWave *wave, const InterpOp *op)
{
    FOR_EACH_BIT(lane, wave->active) {
        unsigned source = dpp_source(op->number & UINT16_MAX, lane);
        bool enabled = op->number >> (DPP_ROW_MASK_SHIFT + lane / ROW_LANES) &
                       op->number >> (DPP_BANK_MASK_SHIFT + lane / 4 % 4) & 1;
        bool written = enabled && (is_active(wave, source) || op->number & DPP_ZERO_FILLS);
        cell_set(wave, RESULT, lane,
                 written ? or_zero(wave, OPERAND(0), source) : cell_get(OPERAND(1), lane));
    }
}

void run_gather(IrWave *wave, const InterpOp *op)
{
    const Gather *gather = op->detail;
    FOR_EACH_BIT(lane, wave->active)
        cell_set(wave, RESULT, lane, value_in_lane(wave, gather->cells[lane], gather->lanes[lane]));
}

void run_need_all_lanes(IrWave *wave, const InterpOp *op)
{
    if (wave->tracks && wave->active != low_bits(wave->lanes))
        wave_fail(wave, op, first_lane(wave->active), INTERP_INDETERMINATE, "indeterminate",
                  "llvm.%s uses lanes that are not running",
                  ir_intrinsic_name(ir_intrinsic_of(op->inst)));
}

void run_set_inactive(IrWave *wave, const InterpOp *op)
{
    cell_copy(wave, RESULT, OPERAND(1), UINT64_MAX);
    cell_copy(wave, RESULT, OPERAND(0), wave->narrow);
}

void run_reduce(IrWave *wave, const InterpOp *op)
{
    const Cell *cell = OPERAND(0);
    Value total = cell_get(cell, first_lane(wave->active));
    bool signalling = op->format && format_is_signalling(op->format, total.bits);
    FOR_EACH_BIT(lane, wave->active & (wave->active - 1)) {
        Value in[] = {total, cell_get(cell, lane), EXACT(0)};
        total.bits = op->rule->scalar(op, in[0].bits, in[1].bits, 0);
        signalling |= op->format && format_is_signalling(op->format, in[1].bits);
        if (wave->tracks && (op->format || in[0].allowed || in[1].allowed))
            total = rule_allow(pool_of(wave), op, in, total.bits);
    }
    /* Even one float may be combined with an identity, which quietens and flushes it. */
    if (signalling || (op->format && (format_is_nan(op->format, total.bits) ||
                                      !(total.bits & format_infinity(op->format)))))
        total = value_is(total, ALLOW_POISON) ? total : UNKNOWN(total.bits);
    give_all(wave, op, cell->poison & wave->active ? POISON : total);
}
