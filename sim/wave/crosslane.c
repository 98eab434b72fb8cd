/* Vector instructions that move data between registers, or to and from single lanes. */
#include "sim/machine/fault.h"
#include "sim/wave/translate.h"

/* Indexed registers. A source out of range is v0, and such a destination is not written. */

enum { INDEXED_BY_M0 = INDEXED_DST + 1, INDEXED_BY_M0_LOW, INDEXED_BY_M0_HIGH };
enum { GPR_INDEX_ENABLE_SHIFT = 12, ROW_LANES = 16 };

/* op->number is the VGPR that is named, op->sdst how many, and op->aux what indexes it. */
static Vreg *indexed_vgprs(Wave *wave, const Op *op)
{
    uint32_t index = wave->sgpr[SLOT_M0];
    if (op->aux > INDEXED_BY_M0)
        index = split_index(wave, op->aux == INDEXED_BY_M0_HIGH);
    else if (op->aux != INDEXED_BY_M0)
        index = index >> (GPR_INDEX_ENABLE_SHIFT + op->aux) & 1 ? index & 0xff : 0;
    uint32_t first = (uint32_t)op->number + index; /* compilers rely on negative indices */
    bool in_range = !index || (uint64_t)first + op->sdst <= wave_vgprs(wave);
    return in_range ? &wave->vgpr[first] : NULL;
}

static Op *run_indexed_read(Wave *wave, Op *op)
{
    const Vreg *from = indexed_vgprs(wave, op);
    memcpy(vreg_at(wave, op->dst), from ? from : wave->vgpr, op->sdst * sizeof(Vreg));
    return op_next(wave, op);
}

static Vreg *indexed_destination(Wave *wave, const Op *op)
{
    Vreg *to = indexed_vgprs(wave, op);
    unsigned *touched = &wave->engine->vgprs_touched;
    if (to)
        *touched = MAX_OF(*touched, (unsigned)(to - wave->vgpr) + op->sdst);
    return to;
}

static Op *run_indexed_write(Wave *wave, Op *op)
{
    const Vreg *from = vreg_at(wave, op->src[0].at);
    Vreg *to = indexed_destination(wave, op);
    for (unsigned i = 0; to && i < op->sdst; i++)
        FOR_EACH_BIT(lane, wave_exec(wave))
            to[i].u32[lane] = from[i].u32[lane];
    return op_next(wave, op);
}

static Op *emit_indexed(Translator *t, Handler *handler, const Operand *operand, unsigned i)
{
    Op *op = emit(t, handler);
    op->number = operand->code - REG_VGPR;
    op->sdst = operand->dwords;
    if (t->inst->op == OP_v_movrelsd_2_b32 || t->inst->op == OP_v_swaprel_b32)
        op->aux = i == INDEXED_DST ? INDEXED_BY_M0_HIGH : INDEXED_BY_M0_LOW;
    else
        op->aux = isa_is(t->inst, READS_M0) ? INDEXED_BY_M0 : i;
    return op;
}

bool is_indexed(const Translator *t, unsigned i)
{
    switch (t->inst->op) {
    case OP_v_movrels_b32: return i != INDEXED_DST;
    case OP_v_movreld_b32: return i == INDEXED_DST;
    case OP_v_movrelsd_b32:
    case OP_v_movrelsd_2_b32: return true;
    default: return t->mode & MODE_GPR_INDEX;
    }
}

bool can_be_indexed(const Inst *inst)
{
    enum { MOST_INDEXED_DWORDS = 4 };
    for (int i = 0; i < MAX_OPERANDS; i++) {
        const Operand *operand = isa_operand(inst, i);
        if (operand->dwords > MOST_INDEXED_DWORDS ||
            (operand->dwords && code_is_agpr(operand->code)))
            return false;
    }
    return !isa_is_matrix(inst);
}

void emit_indexed_read(Translator *t, uint32_t to, const Operand *operand, unsigned i)
{
    emit_indexed(t, run_indexed_read, operand, i)->dst = to;
}

void emit_indexed_write(Translator *t, const Operand *operand, uint32_t at)
{
    emit_indexed(t, run_indexed_write, operand, INDEXED_DST)->src[0].at = at;
}

/* Single lanes */

static Op *run_readlane(Wave *wave, Op *op)
{
    unsigned lane = wave_lane_at(wave, source_scalar(wave, &op->src[1]));
    wave->sgpr[op->dst] = vreg_at(wave, op->src[0].at)->u32[lane];
    return op_next(wave, op);
}

static Op *run_readfirstlane(Wave *wave, Op *op)
{
    uint64_t exec = wave_exec(wave);
    wave->sgpr[op->dst] = vreg_at(wave, op->src[0].at)->u32[exec ? __builtin_ctzll(exec) : 0];
    return op_next(wave, op);
}

/* For LDS_DIRECT, which is the same in every lane. */
static Op *run_read_uniform(Wave *wave, Op *op)
{
    wave->sgpr[op->dst] = source_scalar(wave, &op->src[0]);
    return op_next(wave, op);
}

static Op *run_writelane(Wave *wave, Op *op)
{
    unsigned lane = wave_lane_at(wave, source_scalar(wave, &op->src[1]));
    vreg_at(wave, op->dst)->u32[lane] = source_scalar(wave, &op->src[0]);
    return op_next(wave, op);
}

static Op *run_indexed_writelane(Wave *wave, Op *op)
{
    Vreg *to = indexed_destination(wave, op);
    if (to)
        to->u32[wave_lane_at(wave, source_scalar(wave, &op->src[1]))] =
            source_scalar(wave, &op->src[0]);
    return op_next(wave, op);
}

static void swap_lanes(Vreg *a, Vreg *b, uint64_t exec)
{
    FOR_EACH_BIT(lane, exec) {
        uint32_t old = a->u32[lane];
        a->u32[lane] = b->u32[lane];
        b->u32[lane] = old;
    }
}

static Op *run_swap(Wave *wave, Op *op)
{
    swap_lanes(vreg_at(wave, op->dst), vreg_at(wave, op->src[0].at), wave_exec(wave));
    return op_next(wave, op);
}

/* The next operation only describes the other register. Both must be in range. */
static Op *run_relative_swap(Wave *wave, Op *op)
{
    Vreg *a = indexed_destination(wave, op), *b = indexed_destination(wave, op + 1);
    if (a && b)
        swap_lanes(a, b, wave_exec(wave));
    return op_next(wave, op + 1);
}

static Op *run_swap_halves(Wave *wave, Op *op)
{
    Vreg *a = vreg_at(wave, op->dst), *b = vreg_at(wave, op->src[0].at);
    unsigned a_shift = op->inst->op_sel & OP_SEL_DST ? 16 : 0,
             b_shift = op->inst->op_sel & 1 ? 16 : 0;
    FOR_EACH_BIT(lane, wave_exec(wave)) {
        uint32_t difference = (a->u32[lane] >> a_shift ^ b->u32[lane] >> b_shift) & 0xffff;
        a->u32[lane] ^= difference << a_shift;
        b->u32[lane] ^= difference << b_shift;
    }
    return op_next(wave, op);
}

/* In each run of 2 * op->aux lanes, the destination's upper half swaps with the source's lower. */
static Op *run_lane_swap(Wave *wave, Op *op)
{
    Vreg *upper = vreg_at(wave, op->dst), *lower = vreg_at(wave, op->src[0].at);
    const Vreg old_upper = *upper, old_lower = *lower;
    uint64_t readable = op->inst->fetch_inactive ? UINT64_MAX : wave_exec(wave);
    FOR_EACH_BIT(lane, wave_exec(wave)) {
        uint64_t other = lane ^ op->aux;
        uint32_t *to = &(lane & op->aux ? upper : lower)->u32[lane];
        if (readable >> other & 1)
            *to = (lane & op->aux ? &old_lower : &old_upper)->u32[other];
        else if (op->inst->dpp.bound_ctrl)
            *to = 0;
    }
    return op_next(wave, op);
}

static Op *run_clear_exceptions(Wave *wave, Op *op)
{
    enum { TRAPSTS_EXCEPTIONS = 0x1ff };
    wave->trap_status &= ~(uint32_t)TRAPSTS_EXCEPTIONS;
    return op_next(wave, op);
}

/* The register that src[0] reaches, as OpSource.at. */
static uint32_t first_source_at(Translator *t)
{
    const Operand *source = &t->inst->src[0];
    if (!is_indexed(t, 0))
        return vgpr_offset(source->code - REG_VGPR);
    emit_indexed_read(t, temporary(0), source, 0);
    return temporary(0);
}

static void translate_lane_read(Translator *t, Handler *handler)
{
    bool of_vgpr = code_is_vgpr(t->inst->src[0].code);
    OpSource from = of_vgpr ? (OpSource){.at = first_source_at(t)} : scalar_source(t, 0);
    OpSource lane = scalar_source(t, 1);
    Op *op = emit(t, of_vgpr ? handler : run_read_uniform);
    op->src[0] = from;
    op->src[1] = lane;
    op->dst = scalar_destination(t, &t->inst->dst[0]);
}

static void translate_lane_write(Translator *t)
{
    const Operand *dst = &t->inst->dst[0];
    OpSource value = scalar_source(t, 0), lane = scalar_source(t, 1);
    Op *op = is_indexed(t, INDEXED_DST) ? emit_indexed(t, run_indexed_writelane, dst, INDEXED_DST)
                                        : emit(t, run_writelane);
    op->src[0] = value;
    op->src[1] = lane;
    op->dst = vgpr_offset(dst->code - REG_VGPR);
}

static void translate_swap(Translator *t, Handler *handler, unsigned distance)
{
    const Operand *dst = &t->inst->dst[0], *source = &t->inst->src[0];
    bool indexed = is_indexed(t, INDEXED_DST);
    uint32_t source_at = first_source_at(t);
    if (indexed)
        emit_indexed_read(t, temporary(1), dst, INDEXED_DST);
    Op *op = emit(t, handler);
    op->aux = distance;
    op->src[0].at = source_at;
    op->dst = indexed ? temporary(1) : vgpr_offset(dst->code - REG_VGPR);
    if (!indexed)
        return;
    emit_indexed_write(t, dst, temporary(1));
    emit_indexed(t, run_indexed_write, source, 0)->src[0].at = source_at;
}

bool translate_crosslane(Translator *t)
{
    switch (t->inst->op) {
    case OP_v_nop:
    case OP_v_pipeflush: return true;
    case OP_v_illegal:
        emit_fault(t, FAULT_ILLEGAL, "the wave reached v_illegal, which is a word of zeros");
        return true;
    case OP_v_clrexcp: emit(t, run_clear_exceptions); return true;
    case OP_v_readlane_b32: translate_lane_read(t, run_readlane); return true;
    case OP_v_readfirstlane_b32: translate_lane_read(t, run_readfirstlane); return true;
    case OP_v_writelane_b32: translate_lane_write(t); return true;
    case OP_v_swap_b32: translate_swap(t, run_swap, 0); return true;
    case OP_v_swap_b16: translate_swap(t, run_swap_halves, 0); return true;
    case OP_v_swaprel_b32:
        emit_indexed(t, run_relative_swap, &t->inst->dst[0], INDEXED_DST);
        emit_indexed(t, NULL, &t->inst->src[0], 0);
        return true;
    case OP_v_permlane16_swap_b32: translate_swap(t, run_lane_swap, ROW_LANES); return true;
    case OP_v_permlane32_swap_b32: translate_swap(t, run_lane_swap, 2 * ROW_LANES); return true;
    default: return false;
    }
}
