/* AMDGPU's intrinsics for arithmetic, the launch and control. */
#include "frontend/interp/decode/decoder.h"

#define SAME(name) [IN_AMDGCN_##name] = &RULE_##name
#define AS(name, rule) [IN_AMDGCN_##name] = &RULE_##rule

/* clang-format off */
static const Rule *const ELEMENTWISE[IR_INTRINSIC_COUNT] = {
    SAME(UBFE), SAME(SBFE), SAME(SFFBH), SAME(MUL_I24), SAME(MUL_U24), SAME(MULHI_I24),
    SAME(MULHI_U24), SAME(ALIGNBYTE), SAME(PERM), SAME(LERP), SAME(SAD_U8), SAME(SAD_HI_U8),
    SAME(SAD_U16), SAME(MSAD_U8), SAME(RCP), SAME(RSQ), SAME(RSQ_CLAMP), SAME(FRACT),
    SAME(FREXP_MANT), SAME(FREXP_EXP), SAME(RCP_LEGACY), SAME(RSQ_LEGACY), SAME(LDEXP), SAME(CLASS),
    SAME(FMED3), SAME(FMAD_FTZ), SAME(DIV_FIXUP), SAME(FMUL_LEGACY), SAME(FDIV_FAST),
    SAME(FMA_LEGACY), SAME(CUBEID), SAME(CUBEMA), SAME(CUBESC), SAME(CUBETC),
    AS(QSAD_PK_U16_U8, QSAD), AS(MQSAD_PK_U16_U8, MQSAD),
    AS(SQRT, HW_SQRT), AS(LOG, HW_LOG),
    AS(LOG_CLAMP, HW_LOG_CLAMP), AS(EXP2, HW_EXP2), AS(SIN, HW_SIN), AS(COS, HW_COS),
    AS(CVT_PK_U8_F32, PACK_U8), AS(CVT_OFF_F32_I4, OFFSET_I4), AS(PRNG_B32, PRNG),
};

/* Those that convert two operands into a vector of two. */
static const Rule *const PACKS[IR_INTRINSIC_COUNT] = {
    AS(CVT_PKRTZ, FPTRUNC_ROUND), AS(CVT_PKNORM_I16, NORM_I16), AS(CVT_PKNORM_U16, NORM_U16),
    AS(CVT_PK_I16, CLAMP_I16), AS(CVT_PK_U16, CLAMP_U16),
};
/* clang-format on */

static Cells decode_pack(Decoder *d, const IrInst *call, const Rule *rule)
{
    Action action = {.rule = rule, .number = ROUND_TO_ZERO};
    Scalar shape = shape_of(call->type);
    if (shape.width != 16 || !shape.format != (rule != &RULE_FPTRUNC_ROUND))
        return NO_CELLS;
    CellList result = {0};
    for (uint32_t i = 0; i < 2; i++)
        append_cells(d, &result, apply_unary(d, action, shape, scalar_operand(d, call, i)).cells);
    return list_cells(result);
}

static Cells decode_dot(Decoder *d, const IrInst *call, unsigned element_bits, uint32_t flags)
{
    Action action = {.rule = &RULE_DOT, .number = element_bits};
    action.flags = flags | (immediate_operand(d, call, 3) ? OP_SATURATES : 0);
    Scalar a = as_integer(d, cells_of(d, call->operands[0]), 32);
    Scalar b = as_integer(d, cells_of(d, call->operands[1]), 32);
    return apply_rule(d, action, a, a, b, scalar_operand(d, call, 2)).cells;
}

/* Each factor follows a flag that says whether it is signed. */
static Cells decode_mixed_dot(Decoder *d, const IrInst *call, unsigned element_bits)
{
    Action action = {.rule = &RULE_DOT, .number = element_bits};
    action.number |= (immediate_operand(d, call, 0) ? 0 : DOT_FIRST_UNSIGNED) |
                     (immediate_operand(d, call, 2) ? 0 : DOT_SECOND_UNSIGNED);
    action.flags = OP_SIGNED | (immediate_operand(d, call, 5) ? OP_SATURATES : 0);
    Scalar a = scalar_operand(d, call, 1);
    return apply_rule(d, action, a, a, scalar_operand(d, call, 3), scalar_operand(d, call, 4))
        .cells;
}

/* The scalar unit runs these, and an operand that is not uniform leaves them undefined. */
static Cells decode_scalar(Decoder *d, const IrInst *call, Action action)
{
    Scalar operand = scalar_operand(d, call, 0);
    if (ir_is_vector(call->type))
        return NO_CELLS;
    operand.cells = each_cell(d, run_if_uniform, operand.cells, NO_CELL);
    return apply_unary(d, action, shape_of(call->type), operand).cells;
}

static Cells decode_bitop3(Decoder *d, const IrInst *call)
{
    Action action = {.rule = &RULE_BITOP3, .number = immediate_operand(d, call, 3)};
    return elementwise(d, call, action, call->type);
}

static Cells shift_and_pack(Decoder *d, const IrInst *call, Action action)
{
    CellList bytes = {0};
    for (uint32_t i = 0; i < 2; i++)
        append_cells(d, &bytes,
                     apply_rule(d, action, INTEGER(8), scalar_operand(d, call, i),
                                scalar_operand(d, call, 2), NO_SCALAR)
                         .cells);
    return as_integer(d, list_cells(bytes), 16).cells;
}

static Cells decode_wide_mqsad(Decoder *d, const IrInst *call)
{
    if (call->operands[2]->type != call->type || call->type->bits != 128 ||
        ir_length(call->type) != 4)
        return NO_CELLS;
    CellList result = {0};
    for (uint32_t i = 0; i < 4; i++) {
        Scalar window = apply_binary(d, PLAIN(LSHR), scalar_operand(d, call, 0),
                                     number_of(d, CELL_BITS, 8 * i));
        append_cells(d, &result,
                     apply_rule(d, PLAIN(MSAD_U8), INTEGER(32), resize_scalar(d, window, 32),
                                scalar_operand(d, call, 1), operand_element(d, call, 2, i))
                         .cells);
    }
    return list_cells(result);
}

static Cells decode_div_fmas(Decoder *d, const IrInst *call)
{
    Cells scaled = elementwise(d, call, action_of(d, call, &RULE_SCALED_FMA), call->type);
    Cells plain = elementwise(d, call, action_of(d, call, &RULE_FMA), call->type);
    return choose_cells(d, scalar_operand(d, call, 3).cells.ids[0], scaled, plain);
}

static Cells decode_trig_preop(Decoder *d, const IrInst *call)
{
    Action action = {.rule = &RULE_TRIG_PREOP, .detail = two_over_pi_bits(d->arena)};
    return call->type->kind == IR_TYPE_DOUBLE ? elementwise(d, call, action, call->type) : NO_CELLS;
}

static Cells count_lanes_below(Decoder *d, const IrInst *call, Action action)
{
    Scalar lane = cell_scalar(d, emit_special(d, SPECIAL_LANE, 32));
    return apply_rule(d, action, lane, scalar_operand(d, call, 0), scalar_operand(d, call, 1), lane)
        .cells;
}

static Cells in_aperture(Decoder *d, const IrInst *call, uint64_t aperture)
{
    return elementwise(d, call, (Action){.rule = &RULE_IN_APERTURE, .number = aperture},
                       call->type);
}

static Cells special(Decoder *d, const IrInst *call, Special which)
{
    d->program->reads_runtime |= which > SPECIAL_ARGUMENTS;
    if (call->type->bits > CELL_BITS)
        return NO_CELLS;
    return one_cell(d, emit_special(d, which, call->type->bits));
}

static bool decode_value(Decoder *d, const IrInst *call, IrIntrinsic intrinsic, Cells *result)
{
    /* clang-format off */
    switch (intrinsic) {
    case IN_AMDGCN_WORKITEM_ID_X: *result = special(d, call, SPECIAL_ITEM_X); break;
    case IN_AMDGCN_WORKITEM_ID_Y: *result = special(d, call, SPECIAL_ITEM_Y); break;
    case IN_AMDGCN_WORKITEM_ID_Z: *result = special(d, call, SPECIAL_ITEM_Z); break;
    case IN_AMDGCN_WORKGROUP_ID_X: *result = special(d, call, SPECIAL_GROUP_X); break;
    case IN_AMDGCN_WORKGROUP_ID_Y: *result = special(d, call, SPECIAL_GROUP_Y); break;
    case IN_AMDGCN_WORKGROUP_ID_Z: *result = special(d, call, SPECIAL_GROUP_Z); break;
    case IN_AMDGCN_DISPATCH_PTR: *result = special(d, call, SPECIAL_PACKET); break;
    case IN_AMDGCN_QUEUE_PTR: *result = special(d, call, SPECIAL_QUEUE); break;
    case IN_AMDGCN_IMPLICITARG_PTR: *result = special(d, call, SPECIAL_IMPLICIT_ARGUMENTS); break;
    case IN_AMDGCN_KERNARG_SEGMENT_PTR:
        *result = ir_is_kernel(d->function) ? special(d, call, SPECIAL_ARGUMENTS)
                                            : filled_cells(d, call->type, UNKNOWN(0));
        break;
    case IN_AMDGCN_WAVEFRONTSIZE: *result = filled_cells(d, call->type, EXACT(d->program->wave_lanes)); break;
    case IN_AMDGCN_WAVE_ID: *result = special(d, call, SPECIAL_WAVE); break;
    case IN_AMDGCN_PS_LIVE:
    case IN_AMDGCN_LIVE_MASK: *result = filled_cells(d, call->type, EXACT(1)); break;
    case IN_AMDGCN_IS_SHARED: *result = in_aperture(d, call, ADDRESS_LDS_APERTURE); break;
    case IN_AMDGCN_IS_PRIVATE: *result = in_aperture(d, call, ADDRESS_SCRATCH_APERTURE); break;
    case IN_AMDGCN_MBCNT_LO: *result = count_lanes_below(d, call, PLAIN(MBCNT_LO)); break;
    case IN_AMDGCN_MBCNT_HI: *result = count_lanes_below(d, call, PLAIN(MBCNT_HI)); break;
    case IN_AMDGCN_SDOT2: *result = decode_dot(d, call, 16, OP_SIGNED); break;
    case IN_AMDGCN_UDOT2: *result = decode_dot(d, call, 16, 0); break;
    case IN_AMDGCN_SDOT4: *result = decode_dot(d, call, 8, OP_SIGNED); break;
    case IN_AMDGCN_UDOT4: *result = decode_dot(d, call, 8, 0); break;
    case IN_AMDGCN_SDOT8: *result = decode_dot(d, call, 4, OP_SIGNED); break;
    case IN_AMDGCN_UDOT8: *result = decode_dot(d, call, 4, 0); break;
    case IN_AMDGCN_SUDOT4: *result = decode_mixed_dot(d, call, 8); break;
    case IN_AMDGCN_SUDOT8: *result = decode_mixed_dot(d, call, 4); break;
    case IN_AMDGCN_FDOT2:
    case IN_AMDGCN_FDOT2_F16_F16: *result = decode_dot_product(d, call, IR_ELEMENT_F16, IR_ELEMENT_F16); break;
    case IN_AMDGCN_FDOT2_F32_BF16:
    case IN_AMDGCN_FDOT2_BF16_BF16:
    case IN_AMDGCN_FDOT2C_F32_BF16: *result = decode_dot_product(d, call, IR_ELEMENT_BF16, IR_ELEMENT_BF16); break;
    case IN_AMDGCN_DOT4_F32_FP8_FP8: *result = decode_dot_product(d, call, IR_ELEMENT_FP8, IR_ELEMENT_FP8); break;
    case IN_AMDGCN_DOT4_F32_FP8_BF8: *result = decode_dot_product(d, call, IR_ELEMENT_FP8, IR_ELEMENT_BF8); break;
    case IN_AMDGCN_DOT4_F32_BF8_FP8: *result = decode_dot_product(d, call, IR_ELEMENT_BF8, IR_ELEMENT_FP8); break;
    case IN_AMDGCN_DOT4_F32_BF8_BF8: *result = decode_dot_product(d, call, IR_ELEMENT_BF8, IR_ELEMENT_BF8); break;
    case IN_AMDGCN_S_BITREPLICATE: *result = decode_scalar(d, call, PLAIN(BITREPLICATE)); break;
    case IN_AMDGCN_S_QUADMASK: *result = decode_scalar(d, call, PLAIN(QUADMASK)); break;
    case IN_AMDGCN_S_WQM: *result = decode_scalar(d, call, PLAIN(WQM)); break;
    case IN_AMDGCN_BITOP3: *result = decode_bitop3(d, call); break;
    case IN_AMDGCN_ASHR_PK_I8_I32: *result = shift_and_pack(d, call, PLAIN(SHIFT_TO_I8)); break;
    case IN_AMDGCN_ASHR_PK_U8_I32: *result = shift_and_pack(d, call, PLAIN(SHIFT_TO_U8)); break;
    case IN_AMDGCN_DIV_FMAS: *result = decode_div_fmas(d, call); break;
    case IN_AMDGCN_TRIG_PREOP: *result = decode_trig_preop(d, call); break;
    case IN_AMDGCN_MQSAD_U32_U8: *result = decode_wide_mqsad(d, call); break;
    default: return false;
    }
    /* clang-format on */
    return true;
}

static Cells cast_not_null(Decoder *d, const IrInst *call)
{
    Scalar pointer = scalar_operand(d, call, 0);
    uint64_t null = pointer.width == CELL_BITS ? 0 : UINT32_MAX;
    Scalar is_null = compare_scalars(d, IR_EQ, 0, pointer, number_of(d, pointer.width, null));
    Scalar cast = cast_pointer(d, pointer, ir_scalar(call->operands[0]->type)->space,
                               ir_scalar(call->type)->space);
    return ir_is_vector(call->type) ? NO_CELLS
                                    : choose_cells(d, is_null.cells.ids[0],
                                                   filled_cells(d, call->type, POISON), cast.cells);
}

static Cells decode_split_barrier(Decoder *d, const IrInst *call, Handler *run)
{
    int64_t which = sign_extend(immediate_operand(d, call, 0), call->operands[0]->type->bits);
    if (which != -1)
        return refuse_inst(d, "barrier %d, which is not the workgroup's", (int)which);
    CellId first = add_op(d, run, call->type->bits, NO_CELL, NO_CELL, NO_CELL)->out;
    return first ? one_cell(d, first) : NO_CELLS;
}

bool decode_amdgcn_intrinsic(Decoder *d, const IrInst *call, IrIntrinsic intrinsic, Cells *result)
{
    if (ELEMENTWISE[intrinsic]) {
        *result = elementwise(d, call, action_of(d, call, ELEMENTWISE[intrinsic]), call->type);
        return true;
    }
    if (PACKS[intrinsic]) {
        *result = decode_pack(d, call, PACKS[intrinsic]);
        return true;
    }
    switch (intrinsic) {
    case IN_AMDGCN_ADDRSPACECAST_NONNULL: *result = cast_not_null(d, call); return true;
    case IN_AMDGCN_S_BARRIER: add_op(d, run_barrier, 0, NO_CELL, NO_CELL, NO_CELL); return true;
    case IN_AMDGCN_S_BARRIER_SIGNAL:
    case IN_AMDGCN_S_BARRIER_SIGNAL_ISFIRST:
        *result = decode_split_barrier(d, call, run_barrier_signal);
        return true;
    case IN_AMDGCN_S_BARRIER_WAIT: decode_split_barrier(d, call, run_barrier_wait); return true;
    case IN_AMDGCN_WAVE_BARRIER:
        add_op(d, run_wave_barrier, 0, NO_CELL, NO_CELL, NO_CELL);
        return true;
    case IN_AMDGCN_ENDPGM: add_op(d, run_end_wave, 0, NO_CELL, NO_CELL, NO_CELL); return true;
    case IN_AMDGCN_UNREACHABLE:
        emit_stop(d, INTERP_UNDEFINED, "unreachable is reached");
        return true;
    /* These affect only timing, or give what only the compiler or the machine knows. */
    case IN_AMDGCN_S_DCACHE_INV:
    case IN_AMDGCN_S_DCACHE_INV_VOL:
    case IN_AMDGCN_S_DCACHE_WB:
    case IN_AMDGCN_S_DCACHE_WB_VOL:
    case IN_AMDGCN_BUFFER_WBINVL1:
    case IN_AMDGCN_BUFFER_WBINVL1_SC:
    case IN_AMDGCN_BUFFER_WBINVL1_VOL:
    case IN_AMDGCN_SCHED_BARRIER:
    case IN_AMDGCN_SCHED_GROUP_BARRIER:
    case IN_AMDGCN_IGLP_OPT:
    case IN_AMDGCN_S_WAITCNT:
    case IN_AMDGCN_S_WAIT_LOADCNT:
    case IN_AMDGCN_S_WAIT_STORECNT:
    case IN_AMDGCN_S_WAIT_SAMPLECNT:
    case IN_AMDGCN_S_WAIT_BVHCNT:
    case IN_AMDGCN_S_WAIT_EXPCNT:
    case IN_AMDGCN_S_WAIT_DSCNT:
    case IN_AMDGCN_S_WAIT_KMCNT:
    case IN_AMDGCN_S_PREFETCH_DATA:
    case IN_AMDGCN_S_BUFFER_PREFETCH_DATA:
    case IN_AMDGCN_S_TTRACEDATA:
    case IN_AMDGCN_S_TTRACEDATA_IMM:
    case IN_AMDGCN_S_SENDMSG_RTN:
    case IN_AMDGCN_S_GET_WAVEID_IN_WORKGROUP:
    case IN_AMDGCN_S_SLEEP_VAR:
    case IN_AMDGCN_S_SLEEP:
    case IN_AMDGCN_S_NOP:
    case IN_AMDGCN_S_SETPRIO:
    case IN_AMDGCN_S_INCPERFLEVEL:
    case IN_AMDGCN_S_DECPERFLEVEL:
    case IN_AMDGCN_S_GETREG:
    case IN_AMDGCN_S_MEMTIME:
    case IN_AMDGCN_S_MEMREALTIME:
    case IN_AMDGCN_S_GETPC:
    case IN_AMDGCN_GROUPSTATICSIZE:
    case IN_AMDGCN_LDS_KERNEL_ID:
    case IN_AMDGCN_DISPATCH_ID: *result = filled_cells(d, call->type, UNKNOWN(0)); return true;
    default: return decode_value(d, call, intrinsic, result);
    }
}
