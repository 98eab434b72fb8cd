#include "isa/object/entry_values.h"

enum { ID_BITS = 10, F32_DENORMALS_BIT = 4 };

/* False if nothing is known of the sum. The carry into a high half changes nothing that matters. */
static bool follow_sum(Follower *follower, Held a, Held b, bool is_high, Held *result)
{
    if (a.kind < b.kind ||
        (a.kind == HOLDS_LOADED && b.kind == HOLDS_LOADED && b.number < a.number)) {
        Held swapped = a;
        a = b;
        b = swapped;
    }
    if (a.kind == HOLDS_LOADED) {
        *result = a; /* a pointer comes before the hidden arguments that may be added to it */
        return false;
    }
    if (b.kind == HOLDS_CONSTANT && a.kind != HOLDS_SUM && !(is_high && a.kind != HOLDS_ENTRY)) {
        note_held(follower, a, USE_MOVED);
        *result = a;
        result->number += is_high ? 0 : b.number;
        return true;
    }
    if (is_high || !held_is_first_sgpr(a) || !held_is_first_sgpr(b))
        return false;
    *result = (Held){HOLDS_SUM, a.on_some_paths || b.on_some_paths, a.code, b.code};
    note_held(follower, *result, USE_MOVED);
    if (!a.code && b.code > 3)
        note_scratch_base(follower, *result, false);
    return true;
}

static bool follow_wide_sum(Follower *follower, const Inst *inst, const Operand *a,
                            const Operand *b, Held *results)
{
    bool is_known = follow_sum(follower, held_in(follower, inst, a, 0),
                               held_in(follower, inst, b, 0), false, results);
    follow_sum(follower, held_in(follower, inst, a, 1), held_in(follower, inst, b, 1), true,
               results + 1);
    return is_known;
}

static Held *spill_slot(Follower *follower, unsigned vgpr, Held lane)
{
    /* Two VGPRs of spills are told apart; more than that may lose a value. */
    return &follower->now.held[FIRST_SPILL_SLOT + (vgpr * WAVE_LANES + lane.number) % SPILL_SLOTS];
}

static bool follow_copy(Follower *follower, const Inst *inst, Held *results)
{
    for (unsigned i = 0; i < inst->dst[0].dwords; i++) {
        results[i] = inst->op == OP_v_pk_mov_b32
                         ? held_in(follower, inst, &inst->src[i], inst->op_sel >> i & 1)
                         : held_in(follower, inst, &inst->src[0], i);
        note_held(follower, results[i], USE_MOVED);
    }
    return true;
}

/* True if the instruction only passes values on, as `results` then say. */
static bool follow_move(Follower *follower, const Inst *inst, uint64_t address, Held *results)
{
    Held a = held_source(follower, inst, 0), b = held_source(follower, inst, 1);
    if (inst->form == FORM_SDWA || inst->form == FORM_DPP)
        return false;
    switch (inst->op) {
    case OP_s_mov_b32:
    case OP_s_mov_b64:
    case OP_v_mov_b32:
    case OP_v_mov_b64:
    case OP_v_pk_mov_b32:
    case OP_v_readfirstlane_b32: return follow_copy(follower, inst, results);
    case OP_s_movk_i32:
        *results = (Held){HOLDS_CONSTANT, .number = (uint32_t)inst->imm};
        return true;
    case OP_s_getpc_b64:
        *results =
            (Held){HOLDS_PC, .number = (uint32_t)(address + inst->size - follower->program->base)};
        return true;
    case OP_v_writelane_b32:
        note_held(follower, a, USE_MOVED);
        *spill_slot(follower, inst->dst[0].code, b) = a;
        return true;
    case OP_v_readlane_b32:
        if (b.kind != HOLDS_CONSTANT || a.kind >= HOLDS_ENTRY)
            return false;
        *results = *spill_slot(follower, inst->src[0].code, b);
        return true;
    case OP_s_cselect_b32:
    case OP_s_cselect_b64:
    case OP_v_cndmask_b32:
        /* The device library picks the size of a whole workgroup, or the remainder after it. */
        if (a.kind == HOLDS_CONSTANT && b.kind == HOLDS_CONSTANT)
            *results = a.number < b.number ? a : b;
        return false;
    case OP_s_add_u32:
    case OP_s_add_i32:
    case OP_v_add_co_u32: return follow_sum(follower, a, b, false, results);
    case OP_s_addc_u32:
    case OP_v_addc_co_u32: return follow_sum(follower, a, b, true, results);
    case OP_v_mad_u64_u32:
    case OP_v_mad_i64_i32:
        return follow_wide_sum(follower, inst, &(Operand){0}, &inst->src[2], results);
    case OP_v_lshl_add_u64: {
        bool is_shifted = b.kind != HOLDS_CONSTANT || b.number;
        return follow_wide_sum(follower, inst, is_shifted ? &(Operand){0} : &inst->src[0],
                               &inst->src[2], results);
    }
    case OP_s_add_nc_u64:
        return follow_wide_sum(follower, inst, &inst->src[0], &inst->src[1], results);
    default: return false;
    }
}

/* How `value`, a source, has a field cut out of it: from which bit, and under which mask. */
static bool cuts_field(const Follower *follower, const Inst *inst, unsigned which, unsigned *shift,
                       uint32_t *mask)
{
    Held other = held_source(follower, inst, !which), width = held_source(follower, inst, 2);
    *shift = 0;
    *mask = other.number;
    switch (inst->op) {
    case OP_s_and_b32:
    case OP_v_and_b32:
    case OP_v_and_or_b32: return which < 2;
    case OP_s_lshr_b32:
    case OP_v_lshr_b32:
    case OP_v_lshrrev_b32: width.number = 32; break;
    case OP_s_bfe_u32: width.number = other.number >> 16; break;
    case OP_v_bfe_u32: break;
    default: return false;
    }
    *shift = other.number % 32;
    *mask = (uint32_t)low_bits(MIN_OF(width.number, 32 - *shift));
    return which == (inst->op == OP_v_lshrrev_b32);
}

static void note_fields(Follower *follower, const Inst *inst, unsigned which)
{
    EntryReads *reads = follower->reads;
    Held value = held_source(follower, inst, which);
    unsigned shift;
    uint32_t mask;
    bool is_cut = cuts_field(follower, inst, which, &shift, &mask);
    bool selects_word =
        inst->form == FORM_SDWA && which < 2 &&
        (inst->sdwa.src_sel[which] == SEL_WORD_0 || inst->sdwa.src_sel[which] == SEL_WORD_1);
    if (value.kind == HOLDS_LOADED &&
        (selects_word || (is_cut && mask == UINT16_MAX && shift % 16 == 0)))
        note_held(follower, value, USE_HALVES);
    if (value.kind != HOLDS_ENTRY || value.code != REG_VGPR || value.on_some_paths)
        return;
    reads->uses_whole_v0 |= !is_cut && !follower->now.in_callee;
    reads->masks_v0 |= is_cut && !shift && mask == low_bits(ID_BITS) && !follower->now.in_callee;
    reads->extracts_from_v0 |= is_cut && shift >= ID_BITS;
}

static bool combines_with_exec(const Inst *inst)
{
    return isa_unit(inst) == UNIT_SALU && inst->src[1].dwords &&
           (inst->src[0].code == REG_EXEC || inst->src[1].code == REG_EXEC);
}

static bool writes_flat_scratch(const Effects *effects)
{
    for (unsigned i = 0; i < effects->write_count; i++)
        if (ranges_overlap(effects->writes[i], (RegRange){.first = REG_FLAT_SCRATCH, .count = 2}))
            return true;
    return false;
}

/*
 * Only where f32 denormals are flushed does LLVM turn them on round a division, or use v_mad_f32
 * for anything but the division of integers.
 */
static void note_arithmetic(EntryReads *reads, const Inst *inst)
{
    switch (inst->op) {
    case OP_v_mad_f32:
    case OP_v_mac_f32:
    case OP_v_madak_f32:
    case OP_v_madmk_f32: reads->uses_mad = true; break;
    case OP_s_denorm_mode: reads->switches_denormals = true; break;
    case OP_s_setreg_b32:
    case OP_s_setreg_imm32_b32:
        reads->switches_denormals |=
            (unsigned)inst->imm == hwreg_pack((Hwreg){HWREG_MODE, F32_DENORMALS_BIT, 2});
        break;
    case OP_v_rcp_iflag_f32:
    case OP_v_trunc_f32: reads->may_divide_integers = true; break;
    default: break;
    }
    reads->computes_floats |= inst->src[0].type == TYPE_F32 && inst->dst[0].type == TYPE_F32;
}

static void follow_single(Follower *follower, const Inst *inst, uint64_t address, Held *results)
{
    Effects effects;
    isa_effects(follower->target, inst, &effects);
    unsigned method = isa_row(inst)->method;
    if (method && method <= METHOD_GLOBAL && method != METHOD_SCALAR_SCRATCH) {
        follow_memory_access(follower, inst, results);
        return;
    }
    note_arithmetic(follower->reads, inst);
    bool passes_on = follow_move(follower, inst, address, results);
    if (writes_flat_scratch(&effects)) {
        note_scratch_base(follower, passes_on ? *results : held_source(follower, inst, 0), true);
        follower->reads->shifts_flat_scratch |= inst->op == OP_s_lshr_b32;
        return;
    }
    /* Masks that a loop gathers start as junk. */
    for (unsigned i = 0; i < MAX_SRCS && !passes_on && !combines_with_exec(inst); i++) {
        if (!inst->src[i].dwords || inst->src[i].type == TYPE_MASK ||
            isa_flow(inst) == FLOW_INDIRECT)
            continue;
        note_held_operand(follower, inst, &inst->src[i]);
        note_fields(follower, inst, i);
    }
}

static void write_results(Follower *follower, const Inst *inst, const Held *results)
{
    for (unsigned which = 0; which < MAX_DSTS; which++) {
        const Operand *dst = &inst->dst[which];
        for (unsigned i = 0; i < dst->dwords && dst->code + i < REG_AGPR && dst->code != REG_NULL;
             i++)
            follower->now.held[dst->code + i] = which ? (Held){0} : results[i];
    }
}

void follow_instruction(Follower *follower, const Inst *inst, uint64_t address)
{
    enum { MOST_DWORDS = 32 };
    unsigned count = inst->op == OP_v_dual ? 2 : 1;
    Inst parts[2];
    Held results[2][MOST_DWORDS] = {0};
    for (unsigned i = 0; i < count; i++) {
        parts[i] = count == 2 ? isa_dual_part(inst, i) : *inst;
        follow_single(follower, &parts[i], address, results[i]);
    }
    for (unsigned i = 0; i < count; i++)
        write_results(follower, &parts[i], results[i]);
}
