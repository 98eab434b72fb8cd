/* DPP and v_permlane*, which give each lane the value of another. */
#include "sim/wave/translate.h"

/* DPP */

enum { ROW_LANES = 16, BANK_LANES = 4, NO_SOURCE = -1 };

typedef struct {
    int8_t source[WAVE_LANES];
    uint64_t writable;
    uint64_t always_readable; /* every lane, if it fetches inactive ones */
    bool supplies_zero;
} Permutation;

static int within(int lane, int first, int count)
{
    return lane >= first && lane < first + count ? lane : NO_SOURCE;
}

static int dpp_source(const Inst *inst, int lane)
{
    unsigned control = inst->dpp.control;
    if (control == DPP_EIGHT)
        return lane - lane % 8 + (int)(inst->dpp.selects >> lane % 8 * 3 & 7);
    int row = lane - lane % ROW_LANES, count = (int)control % ROW_LANES;
    if (control < DPP_ROW_SHL)
        return lane - lane % 4 + (int)(control >> lane % 4 * 2 & 3);
    if (control < DPP_ROW_SHR)
        return within(lane + count, row, ROW_LANES);
    if (control < DPP_ROW_ROR)
        return within(lane - count, row, ROW_LANES);
    if (control < DPP_WAVE_SHL)
        return row + (lane + ROW_LANES - count) % ROW_LANES;
    if (control >= DPP_ROW_XMASK)
        return lane ^ count;
    if (control >= DPP_ROW_SHARE)
        return row + count;
    switch (control) {
    case DPP_WAVE_SHL: return within(lane + 1, 0, WAVE_LANES);
    case DPP_WAVE_ROL: return (lane + 1) % WAVE_LANES;
    case DPP_WAVE_SHR: return within(lane - 1, 0, WAVE_LANES);
    case DPP_WAVE_ROR: return (lane + WAVE_LANES - 1) % WAVE_LANES;
    case DPP_ROW_MIRROR: return lane ^ (ROW_LANES - 1);
    case DPP_ROW_HALF_MIRROR: return lane ^ (ROW_LANES / 2 - 1);
    case DPP_ROW_BCAST15: return within(row - 1, 0, WAVE_LANES);
    case DPP_ROW_BCAST31: return lane >= 32 ? 31 : NO_SOURCE;
    default: return NO_SOURCE;
    }
}

/* Returns the lanes whose source is readable. The others get 0. */
static uint64_t permute(const Permutation *permutation, Vreg *to, const Vreg *source_register,
                        uint64_t exec)
{
    uint64_t readable = exec | permutation->always_readable;
    const Vreg from = *source_register;
    uint64_t supplied = 0;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        unsigned source = (uint8_t)permutation->source[lane];
        uint64_t valid = (source < WAVE_LANES) & readable >> source % WAVE_LANES;
        to->u32[lane] = from.u32[source % WAVE_LANES] & -(uint32_t)valid;
        supplied |= valid << lane;
    }
    return supplied;
}

static Op *run_dpp(Wave *wave, Op *op)
{
    const Permutation *permutation = op->table;
    uint64_t exec = wave_exec(wave), supplied = 0;
    for (unsigned i = 0; i < op->aux; i++)
        supplied = permute(permutation, vreg_at(wave, op->dst) + i,
                           vreg_at(wave, op->src[0].at) + i, exec);
    wave_set_pair(wave, SLOT_SAVED_EXEC, exec);
    exec &= permutation->writable;
    wave_set_pair(wave, SLOT_EXEC, permutation->supplies_zero ? exec : exec & supplied);
    return op_next(wave, op);
}

void emit_dpp(Translator *t, uint32_t to, uint32_t at, unsigned dwords)
{
    const Inst *inst = t->inst;
    Permutation *permutation = ARENA_NEW(&t->engine->arena, Permutation, 1);
    permutation->supplies_zero = inst->dpp.bound_ctrl || inst->dpp.control == DPP_EIGHT;
    permutation->always_readable = inst->fetch_inactive ? UINT64_MAX : 0;
    for (int lane = 0; lane < WAVE_LANES; lane++) {
        permutation->source[lane] = (int8_t)dpp_source(inst, lane);
        uint64_t enabled = inst->dpp.row_mask >> lane / ROW_LANES &
                           inst->dpp.bank_mask >> lane % ROW_LANES / BANK_LANES & 1;
        permutation->writable |= enabled << lane;
    }
    Op *op = emit(t, run_dpp);
    op->src[0].at = at;
    op->dst = to;
    op->aux = dwords;
    op->table = permutation;
}

/* v_permlane*. op->aux is XORed with a lane's number to find the row that it reads. */

static Op *gather_rows(Wave *wave, Op *op, const Vreg *selects)
{
    const Inst *inst = op->inst;
    Permutation permutation = {.always_readable = inst->fetch_inactive ? UINT64_MAX : 0};
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        permutation.source[lane] =
            (int8_t)(((lane ^ op->aux) & -(unsigned)ROW_LANES) | selects->u32[lane] % ROW_LANES);
    Vreg gathered, *to = vreg_at(wave, op->dst);
    uint64_t exec = wave_exec(wave);
    uint64_t supplied = permute(&permutation, &gathered, vreg_at(wave, op->src[0].at), exec);
    FOR_EACH_BIT(lane, inst->dpp.bound_ctrl ? exec : exec & supplied)
        to->u32[lane] = gathered.u32[lane];
    return op_next(wave, op);
}

static Op *run_uniform_selects(Wave *wave, Op *op)
{
    uint64_t nibbles = source_scalar(wave, &op->src[1]) | (uint64_t)source_scalar(wave, &op->src[2])
                                                              << 32;
    Vreg selects;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        selects.u32[lane] = (uint32_t)(nibbles >> lane % ROW_LANES * 4);
    return gather_rows(wave, op, &selects);
}

static Op *run_varying_selects(Wave *wave, Op *op)
{
    return gather_rows(wave, op, vreg_at(wave, op->src[1].at));
}

/* It reads inactive lanes too. */
static Op *run_other_half(Wave *wave, Op *op)
{
    const Vreg from = *vreg_at(wave, op->src[0].at);
    FOR_EACH_BIT(lane, wave_exec(wave))
        vreg_at(wave, op->dst)->u32[lane] = from.u32[lane ^ WAVE_LANES / 2];
    return op_next(wave, op);
}

static void emit_permlane(Translator *t, Handler *handler, unsigned row_distance)
{
    OpSource sources[OP_SOURCES];
    for (unsigned i = 0; i < OP_SOURCES; i++) {
        unsigned code = t->inst->src[i].code;
        sources[i] = code_is_vgpr(code) ? (OpSource){.at = vgpr_offset(code - REG_VGPR)}
                                        : scalar_source(t, i);
    }
    Op *op = emit(t, handler);
    memcpy(op->src, sources, sizeof sources);
    op->dst = vgpr_offset(t->inst->dst[0].code - REG_VGPR);
    op->aux = row_distance;
}

bool translate_permlane(Translator *t)
{
    switch (t->inst->op) {
    case OP_v_permlane16_b32: emit_permlane(t, run_uniform_selects, 0); return true;
    case OP_v_permlanex16_b32: emit_permlane(t, run_uniform_selects, ROW_LANES); return true;
    case OP_v_permlane16_var_b32: emit_permlane(t, run_varying_selects, 0); return true;
    case OP_v_permlanex16_var_b32: emit_permlane(t, run_varying_selects, ROW_LANES); return true;
    case OP_v_permlane64_b32:
        if (!is_wave32(t))
            emit_permlane(t, run_other_half, 0);
        return true;
    default: return false;
    }
}
