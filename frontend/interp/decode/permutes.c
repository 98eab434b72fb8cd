/* AMDGPU's intrinsics that move values from lane to lane. */
#include "frontend/interp/decode/decoder.h"

enum { ROW_LANES = 16 };

/* For each cell of the two values. */
static Cells move_across(Decoder *d, Handler *run, Cells first, Cells second, CellId lane,
                         uint64_t control)
{
    CellList result = {0};
    for (uint32_t i = 0; i < first.count; i++) {
        InterpOp *op =
            add_op(d, run, cell_width(d, first.ids[i]), first.ids[i], second.ids[i], lane);
        op->number = control;
        VEC_PUSH_IN(d->arena, &result, op->out);
    }
    return list_cells(result);
}

static Cells decode_dpp(Decoder *d, const IrInst *call, uint32_t source)
{
    uint64_t control = immediate_operand(d, call, source + 1);
    if (!dpp_is_known(control, &d->program->target))
        return refuse_inst(d, "DPP control 0x%x", (unsigned)control);
    control |= (immediate_operand(d, call, source + 2) & 15) << DPP_ROW_MASK_SHIFT |
               (immediate_operand(d, call, source + 3) & 15) << DPP_BANK_MASK_SHIFT |
               (immediate_operand(d, call, source + 4) ? DPP_ZERO_FILLS : 0);
    Cells old = source ? cells_of(d, call->operands[0]) : filled_cells(d, call->type, POISON);
    return move_across(d, run_dpp, cells_of(d, call->operands[source]), old, NO_CELL, control);
}

static Cells decode_swizzle(Decoder *d, const IrInst *call)
{
    enum { FIRST_ROTATION = 0xc000 };
    uint64_t pattern = immediate_operand(d, call, 1);
    if (pattern >= FIRST_ROTATION)
        return refuse_inst(d, "the rotating and FFT patterns of llvm.amdgcn.ds.swizzle");
    Cells data = cells_of(d, call->operands[0]);
    return move_across(d, run_swizzle, data, data, NO_CELL, pattern);
}

static Scalar own_lane(Decoder *d)
{
    return cell_scalar(d, emit_special(d, SPECIAL_LANE, 32));
}

static Scalar with_number(Decoder *d, Action action, Scalar value, uint64_t number)
{
    return apply_binary(d, action, value, number_of(d, value.width, number));
}

/* The lane that `index` picks in this one's run of `length` lanes. */
static Scalar lane_in_run(Decoder *d, Scalar index, unsigned length)
{
    return apply_binary(d, PLAIN(OR), with_number(d, PLAIN(AND), own_lane(d), WAVE_LANES - length),
                        with_number(d, PLAIN(AND), resize_scalar(d, index, 32), length - 1));
}

static Cells fetch(Decoder *d, const IrValue *data, Scalar source, IdleLane idle)
{
    Cells cells = cells_of(d, data);
    return move_across(d, run_fetch, cells, cells, source.cells.ids[0], idle);
}

/* Each lane of a run has a field of `selectors`, just wide enough to name one of them. */
static Scalar own_selector(Decoder *d, Scalar selectors, unsigned length)
{
    Scalar position = with_number(d, PLAIN(AND), own_lane(d), length - 1);
    position = with_number(d, PLAIN(MUL), position, (unsigned)__builtin_ctz(length));
    return apply_binary(d, PLAIN(LSHR), selectors, resize_scalar(d, position, selectors.width));
}

static Cells decode_dpp8(Decoder *d, const IrInst *call)
{
    Scalar index = own_selector(d, number_of(d, 32, immediate_operand(d, call, 1)), 8);
    return fetch(d, call->operands[0], lane_in_run(d, index, 8), IDLE_GIVES_ZERO);
}

/* The operands are the old value, the data, one selector for each lane or two for all, and whether
 * to read idle lanes and to take zero for them. */
static Cells permute_rows(Decoder *d, const IrInst *call, bool crosses)
{
    uint32_t flags = ir_argument_count(call) - 2;
    Scalar index = scalar_operand(d, call, 2);
    if (flags > 3) {
        CellList halves = {0};
        for (uint32_t i = 2; i < flags; i++)
            append_cells(d, &halves,
                         each_cell(d, run_if_uniform, cells_of(d, call->operands[i]), NO_CELL));
        index = own_selector(d, as_integer(d, list_cells(halves), 64), ROW_LANES);
    }
    Scalar source =
        with_number(d, PLAIN(XOR), lane_in_run(d, index, ROW_LANES), crosses ? ROW_LANES : 0);
    IdleLane idle = immediate_operand(d, call, flags)       ? IDLE_GIVES_ANYTHING
                    : immediate_operand(d, call, flags + 1) ? IDLE_GIVES_ZERO
                                                            : IDLE_GIVES_OLD;
    return move_across(d, run_fetch, cells_of(d, call->operands[1]), cells_of(d, call->operands[0]),
                       source.cells.ids[0], idle);
}

static unsigned permuted_lanes(const Decoder *d)
{
    return target_has(&d->program->target, FEATURE_PERMUTE_BY_HALVES) ? WAVE_LANES / 2
                                                                      : d->program->wave_lanes;
}

static Cells permute_backward(Decoder *d, const IrInst *call, IdleLane idle)
{
    Scalar index = with_number(d, PLAIN(LSHR), scalar_operand(d, call, 0), 2);
    return fetch(d, call->operands[1], lane_in_run(d, index, permuted_lanes(d)), idle);
}

CellId emit_gather(Decoder *d, const Gather *gather)
{
    InterpOp *op =
        add_op(d, run_gather, cell_width(d, gather->cells[0]), NO_CELL, NO_CELL, NO_CELL);
    op->detail = arena_copy(d->arena, gather, sizeof *gather);
    return op->out;
}

/* The first operand's odd runs of `length` lanes change places with the second's even ones. */
static Cells swap_runs(Decoder *d, const IrInst *call, unsigned length)
{
    CellList result = {0};
    for (unsigned which = 0; which < 2; which++) {
        Gather gather;
        for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
            gather.cells[lane] = scalar_operand(d, call, lane / length % 2).cells.ids[0];
            gather.lanes[lane] = (uint8_t)((lane & ~length) | which * length);
        }
        append_cells(d, &result, one_cell(d, emit_gather(d, &gather)));
    }
    return list_cells(result);
}

/* The elements of 16 lanes, in order, are rows of 16. Each of the lanes gets one column. */
Cells transpose_in_rows(Decoder *d, Cells elements)
{
    CellList result = {0};
    for (unsigned i = 0; i < elements.count; i++) {
        Gather gather;
        for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
            unsigned column = lane % ROW_LANES, position = i * ROW_LANES + column;
            gather.cells[lane] = elements.ids[position % elements.count];
            gather.lanes[lane] = (uint8_t)(lane - column + position / elements.count);
        }
        append_cells(d, &result, one_cell(d, emit_gather(d, &gather)));
    }
    return list_cells(result);
}

/* Each of 32 lanes has loaded eight elements, and gets one from each of eight lanes. In a wave64,
 * the last four of those go to the lane 32 further on. */
Cells transpose_in_eights(Decoder *d, Cells elements)
{
    enum { LOADING_LANES = 32, COUNT = 8 };
    unsigned share = COUNT * LOADING_LANES / d->program->wave_lanes;
    bool are_bytes = cell_width(d, elements.ids[0]) == 8;
    CellList result = {0};
    for (unsigned i = 0; i < share; i++) {
        Gather gather;
        for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
            unsigned k = (i + lane / LOADING_LANES * share) % COUNT;
            unsigned in_row = are_bytes ? (lane & 8) / 2 + k % 4 + (k & 4) * 2 : (lane & 8) + k;
            gather.cells[lane] = elements.ids[lane % COUNT];
            gather.lanes[lane] = (uint8_t)((lane & ROW_LANES) + in_row);
        }
        append_cells(d, &result, one_cell(d, emit_gather(d, &gather)));
    }
    return list_cells(result);
}

bool decode_permute_intrinsic(Decoder *d, const IrInst *call, IrIntrinsic intrinsic, Cells *result)
{
#define ALL(index) cells_of(d, call->operands[index])
    switch (intrinsic) {
    case IN_AMDGCN_WRITELANE:
        *result = move_across(d, run_write_lane, each_cell(d, run_if_uniform, ALL(0), NO_CELL),
                              ALL(2), scalar_operand(d, call, 1).cells.ids[0], 0);
        break;
    case IN_AMDGCN_DS_PERMUTE:
        *result = move_across(d, run_permute, ALL(1), ALL(0), NO_CELL, permuted_lanes(d));
        break;
    case IN_AMDGCN_DS_BPERMUTE:
        /* InstCombine takes it for a readlane, to which a lane that is not running means nothing.
         */
        *result = permute_backward(d, call,
                                   d->program->against_ir ? IDLE_GIVES_ANYTHING : IDLE_GIVES_ZERO);
        break;
    case IN_AMDGCN_DS_BPERMUTE_FI_B32:
        *result = permute_backward(d, call, IDLE_GIVES_ANYTHING);
        break;
    case IN_AMDGCN_WAVE_SHUFFLE:
        *result = fetch(d, call->operands[0], scalar_operand(d, call, 1), IDLE_GIVES_ANYTHING);
        break;
    case IN_AMDGCN_MOV_DPP8: *result = decode_dpp8(d, call); break;
    case IN_AMDGCN_PERMLANE16:
    case IN_AMDGCN_PERMLANE16_VAR: *result = permute_rows(d, call, false); break;
    case IN_AMDGCN_PERMLANEX16:
    case IN_AMDGCN_PERMLANEX16_VAR: *result = permute_rows(d, call, true); break;
    /* In a wave32 there is no such lane, and the instruction leaves its destination as it was. */
    case IN_AMDGCN_PERMLANE64:
        *result =
            fetch(d, call->operands[0], with_number(d, PLAIN(XOR), own_lane(d), WAVE_LANES / 2),
                  IDLE_GIVES_ANYTHING);
        break;
    case IN_AMDGCN_DS_SWIZZLE: *result = decode_swizzle(d, call); break;
    case IN_AMDGCN_MOV_DPP: *result = decode_dpp(d, call, 0); break;
    case IN_AMDGCN_UPDATE_DPP: *result = decode_dpp(d, call, 1); break;
    case IN_AMDGCN_PERMLANE16_SWAP: *result = swap_runs(d, call, 16); break;
    case IN_AMDGCN_PERMLANE32_SWAP: *result = swap_runs(d, call, 32); break;
    default: return false;
    }
    return true;
#undef ALL
}
