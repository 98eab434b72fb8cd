#include "isa/object/entry_values.h"

#include "isa/object/loader.h"

enum { ID_BITS = 10, MOST_LOADED_OFFSET = 1 << 16 };

static Held held_in(const Follower *follower, const Inst *inst, const Operand *operand,
                    unsigned dword)
{
    if (dword >= operand->dwords)
        return (Held){0};
    if (code_is_constant(operand->code)) {
        uint64_t bits = constant_bits(operand->code, operand->type, inst->literal);
        return (Held){.kind = HOLDS_CONSTANT,
                      .number = dword < 2 ? (uint32_t)(bits >> 32 * dword) : 0};
    }
    return operand->code + dword < REG_AGPR ? follower->now.held[operand->code + dword] : (Held){0};
}

static Held source(const Follower *follower, const Inst *inst, unsigned which)
{
    return held_in(follower, inst, &inst->src[which], 0);
}

static bool is_first_sgpr(Held held)
{
    return held.kind == HOLDS_ENTRY && held.code < ENTRY_SGPRS;
}

static void note_register(Follower *follower, unsigned code, unsigned uses)
{
    if (code < ENTRY_SGPRS)
        follower->reads->sgprs[code] |= (uint8_t)uses;
    else if (code - REG_VGPR < ENTRY_VGPRS)
        follower->reads->vgprs[code - REG_VGPR] |= (uint8_t)uses;
}

static void note(Follower *follower, Held held, unsigned uses)
{
    if (held.on_some_paths && uses & USE_SURELY)
        uses ^= USE_SURELY | USE_MAYBE;
    if (held.kind == HOLDS_LOADED)
        int_map_at(&follower->loads, (uint64_t)held.code << 32 | held.number)->number |= uses;
    if (held.kind == HOLDS_ENTRY || held.kind == HOLDS_SUM)
        note_register(follower, held.code, uses);
    if (held.kind == HOLDS_SUM)
        note_register(follower, held.number, uses);
}

/* Compilers leave the high half of a 64-bit operand unset where only the low one matters. */
static void note_operand(Follower *follower, const Inst *inst, const Operand *operand)
{
    for (unsigned i = 0; i < operand->dwords; i++)
        note(follower, held_in(follower, inst, operand, i),
             operand->dwords == 2 && i ? USE_MAYBE : USE_SURELY);
}

/* The address at which the flat scratch or the scratch descriptor starts, plus the wave's offset.
 */
static void note_scratch_base(Follower *follower, Held base, bool is_flat)
{
    EntryReads *reads = follower->reads;
    if (base.kind != HOLDS_SUM)
        return;
    reads->scratch_offset_sgpr = (uint8_t)MAX_OF(base.code, base.number);
    if (is_flat)
        reads->flat_scratch_sgpr = (uint8_t)MIN_OF(base.code, base.number);
    else
        reads->has_scratch_descriptor = true;
}

static void note_resource(Follower *follower, const Inst *inst)
{
    Held low = source(follower, inst, SRC_BASE), offset = source(follower, inst, SRC_OFFSET);
    Held high = held_in(follower, inst, &inst->src[SRC_BASE], 1);
    if (low.kind == HOLDS_SUM) {
        note_scratch_base(follower, low, false);
    } else if (is_first_sgpr(low) && high.kind < HOLDS_ENTRY &&
               low.number == (uint32_t)ADDRESS_SCRATCH) {
        follower->reads->scratch_offset_sgpr = (uint8_t)low.code; /* added to SCRATCH_RSRC_DWORD0 */
    } else {
        note(follower, low, low.kind == HOLDS_LOADED ? USE_ADDRESS : inst->idxen ? USE_INDEXED : 0);
        note_operand(follower, inst, &inst->src[SRC_BASE]);
    }
    note(follower, offset, USE_SURELY);
}

/* The first value that an operand holds as a pointer, if it does. */
static Held note_pointer(Follower *follower, const Inst *inst, const Operand *operand)
{
    Held low = held_in(follower, inst, operand, 0), high = held_in(follower, inst, operand, 1);
    if (low.kind == HOLDS_LOADED)
        note(follower, low, USE_ADDRESS);
    if (!is_first_sgpr(low) || low.code % 2 || !is_first_sgpr(high) || high.code != low.code + 1) {
        note_operand(follower, inst, operand);
        return (Held){0};
    }
    note(follower, low,
         low.on_some_paths ? USE_MAYBE
                           : USE_ADDRESS | (follower->now.has_branched ? 0 : USE_FIRST_ADDRESS));
    return low;
}

/* A call through the GOT loads its callee's address. */
static Held loaded_address(const Follower *follower, const Inst *inst)
{
    const Program *program = follower->program;
    Held slot = source(follower, inst, SRC_BASE);
    const uint8_t *bytes =
        slot.kind == HOLDS_PC && inst->dst[0].dwords == 2
            ? program_bytes(program, program->base + slot.number + (uint64_t)inst->offset,
                            sizeof(uint64_t))
            : NULL;
    uint64_t place = bytes ? load_le(bytes, sizeof(uint64_t)) - program->base : PROGRAM_SPAN;
    return place < PROGRAM_SPAN ? (Held){HOLDS_PC, .number = (uint32_t)place} : (Held){0};
}

static void follow_memory(Follower *follower, const Inst *inst, Held *results)
{
    const InstRow *row = isa_row(inst);
    const Operand *base = &inst->src[SRC_BASE], *address = &inst->src[SRC_ADDRESS];
    bool is_scalar = row->method == METHOD_SCALAR;
    note_operand(follower, inst, &inst->src[SRC_DATA]);
    if (row->method == METHOD_BUFFER || row->method == METHOD_SCALAR_BUFFER) {
        note_operand(follower, inst, address);
        note_resource(follower, inst);
        return;
    }
    const Operand *index = is_scalar ? &inst->src[SRC_OFFSET] : base->dwords ? address : NULL;
    Held pointer = note_pointer(follower, inst, base->dwords ? base : address);
    Held extra = index ? held_in(follower, inst, index, 0) : (Held){0};
    if (index)
        note_operand(follower, inst, index);
    if (is_scalar)
        *results = loaded_address(follower, inst);
    if (is_scalar && row->data >= DATA_B32 && inst->offset % 4 && !index->dwords)
        follower->reads->misaligns_scalar_load = true;
    uint32_t offset = pointer.number + (uint32_t)inst->offset + extra.number;
    if (!pointer.kind || (index && index->dwords && extra.kind != HOLDS_CONSTANT) ||
        offset >= MOST_LOADED_OFFSET || !isa_is(inst, LOADS))
        return;
    for (unsigned i = 0; i < inst->dst[0].dwords; i++) {
        results[i] =
            (Held){HOLDS_LOADED, pointer.on_some_paths, pointer.code, (offset & ~3u) + 4 * i};
        note(follower, results[i],
             row->data == DATA_U16 || row->data == DATA_U16_HI ? USE_HALVES
             : inst->dst[0].dwords == 1                        ? USE_ALONE
                                                               : USE_MOVED);
    }
    if (offset % 4 && row->data >= DATA_B32)
        note(follower,
             (Held){HOLDS_LOADED, false, pointer.code, (offset & ~3u) + 4u * inst->dst[0].dwords},
             USE_MAYBE);
}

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
        note(follower, a, USE_MOVED);
        *result = a;
        result->number += is_high ? 0 : b.number;
        return true;
    }
    if (is_high || !is_first_sgpr(a) || !is_first_sgpr(b))
        return false;
    *result = (Held){HOLDS_SUM, a.on_some_paths || b.on_some_paths, a.code, b.code};
    note(follower, *result, USE_MOVED);
    if (!a.code && b.code > 3)
        note_scratch_base(follower, *result, false);
    return true;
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
        note(follower, results[i], USE_MOVED);
    }
    return true;
}

/* True if the instruction only passes values on, as `results` then say. */
static bool follow_move(Follower *follower, const Inst *inst, uint64_t address, Held *results)
{
    Held a = source(follower, inst, 0), b = source(follower, inst, 1);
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
        note(follower, a, USE_MOVED);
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
        return follow_sum(follower, source(follower, inst, 2), (Held){0}, false, results);
    case OP_v_lshl_add_u64:
        a = b.kind == HOLDS_CONSTANT && !b.number ? a : (Held){0};
        b = source(follower, inst, 2);
        /* fall through */
    case OP_s_add_nc_u64: {
        bool is_known = follow_sum(follower, a, b, false, results);
        if (results->kind == HOLDS_ENTRY)
            results[1] =
                (Held){HOLDS_ENTRY, results->on_some_paths, (uint16_t)(results->code + 1), 0};
        return is_known;
    }
    default: return false;
    }
}

/* How `value`, a source, has a field cut out of it: from which bit, and under which mask. */
static bool cuts_field(const Follower *follower, const Inst *inst, unsigned which, unsigned *shift,
                       uint32_t *mask)
{
    Held other = source(follower, inst, !which), width = source(follower, inst, 2);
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
    Held value = source(follower, inst, which);
    unsigned shift;
    uint32_t mask;
    bool is_cut = cuts_field(follower, inst, which, &shift, &mask);
    bool selects_word =
        inst->form == FORM_SDWA && which < 2 &&
        (inst->sdwa.src_sel[which] == SEL_WORD_0 || inst->sdwa.src_sel[which] == SEL_WORD_1);
    if (value.kind == HOLDS_LOADED &&
        (selects_word || (is_cut && mask == UINT16_MAX && shift % 16 == 0)))
        note(follower, value, USE_HALVES);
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

static void follow_single(Follower *follower, const Inst *inst, uint64_t address, Held *results)
{
    Effects effects;
    isa_effects(follower->target, inst, &effects);
    unsigned method = isa_row(inst)->method;
    if (method && method <= METHOD_GLOBAL && method != METHOD_SCALAR_SCRATCH) {
        follow_memory(follower, inst, results);
        return;
    }
    bool passes_on = follow_move(follower, inst, address, results);
    if (writes_flat_scratch(&effects)) {
        note_scratch_base(follower, passes_on ? *results : source(follower, inst, 0), true);
        follower->reads->shifts_flat_scratch |= inst->op == OP_s_lshr_b32;
        return;
    }
    /* Masks that a loop gathers start as junk. */
    for (unsigned i = 0; i < MAX_SRCS && !passes_on && !combines_with_exec(inst); i++) {
        if (!inst->src[i].dwords || inst->src[i].type == TYPE_MASK ||
            isa_flow(inst) == FLOW_INDIRECT)
            continue;
        note_operand(follower, inst, &inst->src[i]);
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
