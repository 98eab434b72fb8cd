/* The allocator's walk over the code. */
#include "frontend/lower/machine/allocator.h"
#include "frontend/lower/machine/passes.h"

#include <limits.h>

enum {
    /* What a register costs an operand that would take it. */
    COST_WISHED_FOR = 1,
    COST_COPY = 2,
    COST_OCCUPIED = 4,
    COST_OCCUPIED_BY_SOURCE = 6,
    /* Kept free: the spares, and a pair for long jumps or VGPRs whose lanes hold SGPRs. */
    SGPR_MARGIN = SPARE_REGISTERS + 3,
    VGPR_MARGIN = SPARE_REGISTERS + 1,
    VGPR_MARGIN_AT_FULL_BUDGET = SPARE_REGISTERS + 13,
};

static bool is_source(const Allocator *a, unsigned reg)
{
    return a->read_at[reg] == a->inst->position;
}

static bool is_result(const Allocator *a, unsigned reg)
{
    return a->written_at[reg] == a->inst->position;
}

/* A wave64 that runs as two halves may not write a mask over a scalar that the second half reads.
 */
static bool writes_early(const Allocator *a)
{
    const Target *target = a->function->target;
    return (a->inst->flags & M_EARLY_CLOBBER) ||
           (a->bank == VAL_SGPR && target_has(target, FEATURE_WAVE32) &&
            target_mask_dwords(target) == 2 && is_valu(a->inst));
}

static void occupy(Allocator *a, unsigned reg, uint32_t temp)
{
    a->owner[reg] = temp;
    a->temps[temp].home = (int16_t)reg;
    a->used = MAX_OF(a->used, reg + 1);
}

static void release(Allocator *a, uint32_t temp)
{
    TempState *state = &a->temps[temp];
    if (state->home >= 0)
        a->owner[state->home] = NO_TEMP;
    state->home = IN_MEMORY;
}

static void evict(Allocator *a, uint32_t temp)
{
    a->temps[temp].spilled = true;
    release(a, temp);
}

/* How little is lost by evicting `temp`. */
static uint64_t remoteness(Allocator *a, uint32_t temp)
{
    const Liveness *liveness = &a->liveness;
    uint32_t *cursor = &a->temps[temp].next_use, end = liveness->first_use[temp + 1];
    *cursor = MAX_OF(*cursor, liveness->first_use[temp]);
    while (*cursor < end && liveness->uses[*cursor].position < a->inst->position)
        ++*cursor;
    uint32_t next = *cursor < end ? liveness->uses[*cursor].position : liveness->last_live[temp];
    uint64_t distance = next - MIN_OF(next, a->inst->position);
    return a->temps[temp].spilled || is_rematerialised(a, temp) ? distance * 4 : distance;
}

/* The lowest free register that the current instruction does not read, or NOWHERE. */
static int free_register(const Allocator *a, bool may_be_source)
{
    int found = NOWHERE;
    for (unsigned reg = 0; reg < a->limit; reg++) {
        if (a->owner[reg] != NO_TEMP || a->reserved[reg] || is_result(a, reg) ||
            (!may_be_source && is_source(a, reg)))
            continue;
        if (a->wished_until[reg] < a->inst->position)
            return (int)reg;
        if (found == NOWHERE)
            found = (int)reg;
    }
    return found;
}

static unsigned free_or_evicted_register(Allocator *a, bool may_be_source)
{
    int best = free_register(a, may_be_source);
    if (best != NOWHERE)
        return (unsigned)best;
    uint64_t furthest = 0;
    for (unsigned reg = 0; reg < a->limit; reg++) {
        if (a->owner[reg] == NO_TEMP || is_source(a, reg) || is_result(a, reg))
            continue;
        uint64_t distance = remoteness(a, a->owner[reg]) + 1;
        if (distance > furthest) {
            furthest = distance;
            best = (int)reg;
        }
    }
    evict(a, a->owner[best]);
    return (unsigned)best;
}

static bool is_read_by(const Allocator *a, const MInst *inst, uint32_t temp)
{
    FOR_EACH_PART(part, inst->src)
        if (same_val(*part, (Val){a->bank, temp}))
            return true;
    return false;
}

/* Empties `reg`, which the caller has marked as a source or a result. */
static void displace(Allocator *a, unsigned reg)
{
    uint32_t temp = a->owner[reg];
    if (temp == NO_TEMP)
        return;
    int refuge = free_register(a, false);
    if (refuge == NOWHERE || (a->inst->kind == M_CALL && !is_read_by(a, a->inst, temp))) {
        evict(a, temp);
        return;
    }
    insert_fill(a, a->block, a->inst, (unsigned)refuge, (Val){a->bank, temp}, (int)reg);
    release(a, temp);
    occupy(a, (unsigned)refuge, temp);
}

static bool holds(const Allocator *a, unsigned reg, Val value)
{
    return value.kind == a->bank && a->owner[reg] == value.number;
}

/* Where `parts` can be read, or (if `result`) written, at the least cost. */
static unsigned cheapest_base(Allocator *a, Vals parts, bool result)
{
    unsigned best = 0, least = UINT_MAX;
    bool sources_allowed = result && !writes_early(a);
    for (unsigned base = 0; base + parts.count <= a->limit && least;
         base += tuple_alignment(a, parts.count)) {
        unsigned cost = 0;
        for (uint32_t i = 0; i < parts.count && cost < least; i++) {
            unsigned reg = base + i;
            if (!result && holds(a, reg, parts.at[i]) && !is_result(a, reg))
                continue;
            if (a->reserved[reg] || is_result(a, reg) || (is_source(a, reg) && !sources_allowed))
                cost = UINT_MAX;
            else if (a->owner[reg] != NO_TEMP)
                cost += is_source(a, reg) ? COST_OCCUPIED_BY_SOURCE : COST_OCCUPIED + COST_COPY;
            else
                cost += (result ? 0 : COST_COPY) +
                        (a->wished_until[reg] > a->inst->position ? COST_WISHED_FOR : 0);
        }
        if (cost < least) {
            least = cost;
            best = base;
        }
    }
    if (least == UINT_MAX)
        machine_fail(a->function, LOWER_INTERNAL_ERROR, a->inst->loc,
                     "no room for an operand of %u registers", parts.count);
    return best;
}

static unsigned part_register(const Allocator *a, const uint16_t *fixed, unsigned base, uint32_t i)
{
    return fixed ? fixed[i] - a->first_code : base + i;
}

static unsigned source_base(Allocator *a, Vals parts)
{
    int base = a->temps[parts.at[0].number].home;
    bool in_place = base >= 0 && base % tuple_alignment(a, parts.count) == 0;
    for (uint32_t i = 0; i < parts.count && in_place; i++)
        in_place =
            a->temps[parts.at[i].number].home == base + (int)i && !is_result(a, (unsigned)base + i);
    if (in_place)
        return (unsigned)base;
    return parts.count == 1 ? free_or_evicted_register(a, false) : cheapest_base(a, parts, false);
}

/* A tied source that is overwritten early is placed first, and no other may share its registers. */
static bool is_overwritten_early(const MInst *inst, unsigned source)
{
    return (inst->flags & M_TIED) && (inst->flags & M_EARLY_CLOBBER) && source == inst->tied;
}

static void place_source(Allocator *a, unsigned index)
{
    Vals parts = a->inst->src[index];
    const uint16_t *fixed = prescribed_source(a->inst, index);
    if (!parts.count ||
        (fixed ? code_is_vgpr(fixed[0]) != (a->bank == VAL_VGPR) : parts.at[0].kind != a->bank))
        return;
    /* Two copies of one operand would be two values on the constant bus. */
    for (unsigned i = 0; i < index && a->inst->kind == M_REAL; i++)
        if (same_vals(a->inst->src[i], parts) && !is_overwritten_early(a->inst, i) &&
            !is_overwritten_early(a->inst, index)) {
            a->inst->inst.src[index].code = a->inst->inst.src[i].code;
            return;
        }
    unsigned base = fixed ? 0 : source_base(a, parts);
    a->inst->inst.src[index].code = (uint16_t)(a->first_code + base);
    for (uint32_t i = 0; i < parts.count; i++)
        a->read_at[part_register(a, fixed, base, i)] = a->inst->position;
    for (uint32_t i = 0; i < parts.count && is_overwritten_early(a->inst, index); i++)
        a->written_at[base + i] = a->inst->position;
    for (uint32_t i = 0; i < parts.count; i++) {
        unsigned reg = part_register(a, fixed, base, i);
        Val value = parts.at[i];
        if (holds(a, reg, value))
            continue;
        displace(a, reg);
        int home = is_temp(value) ? a->temps[value.number].home : NOWHERE;
        insert_fill(a, a->block, a->inst, reg, value, home);
        a->used = MAX_OF(a->used, reg + 1);
        /* Its old register need not be saved from the parts still to be placed. */
        bool moves = fixed && home >= 0 && a->temps[value.number].last_use <= a->inst->position;
        if (moves)
            release(a, value.number);
        if (moves || home == IN_MEMORY)
            occupy(a, reg, value.number);
    }
}

static bool can_take(const Allocator *a, int base, uint32_t count)
{
    if (base < 0 || base + count > a->limit || base % tuple_alignment(a, count))
        return false;
    for (unsigned reg = (unsigned)base; reg < base + count; reg++)
        if (a->owner[reg] != NO_TEMP || a->reserved[reg] || is_result(a, reg) ||
            (is_source(a, reg) && writes_early(a)))
            return false;
    return true;
}

static bool outlives_call(const Allocator *a, uint32_t temp)
{
    return a->calls.count && a->liveness.last_live[temp] > VEC_LAST(&a->calls) &&
           !is_rematerialised(a, temp);
}

/* Free registers that calls leave alone, if some of `parts` need them; else NOWHERE. */
static int shelter_for(Allocator *a, Vals parts)
{
    bool needed = false;
    for (uint32_t i = 0; i < parts.count; i++)
        needed |= outlives_call(a, parts.at[i].number);
    if (!needed || a->preserved >= a->limit)
        return NOWHERE;
    int wish = wished_register(a, parts.at[0].number);
    if (wish >= (int)a->preserved && can_take(a, wish, parts.count))
        return wish;
    for (int base = (int)a->preserved; base < (int)a->limit; base++)
        if (can_take(a, base, parts.count))
            return base;
    return NOWHERE;
}

static unsigned result_base(Allocator *a, unsigned index)
{
    const MInst *inst = a->inst;
    Vals parts = inst->dst[index];
    if (index == 0 && (inst->flags & M_TIED))
        return inst->inst.src[inst->tied].code - a->first_code;
    int shelter = shelter_for(a, parts);
    if (shelter != NOWHERE)
        return (unsigned)shelter;
    for (uint32_t i = 0; i < parts.count; i++) {
        int wish = wished_register(a, parts.at[i].number);
        if (wish != NOWHERE && can_take(a, wish - (int)i, parts.count))
            return (unsigned)wish - i;
    }
    if (parts.count == 1)
        return free_or_evicted_register(a, !writes_early(a));
    return cheapest_base(a, parts, true);
}

static void define(Allocator *a, uint32_t temp, unsigned reg)
{
    occupy(a, reg, temp);
    a->temps[temp].first_home = (int16_t)reg;
    grant_register(a, temp, reg);
}

static void place_result(Allocator *a, unsigned index)
{
    Vals parts = a->inst->dst[index];
    if (!parts.count || parts.at[0].kind != a->bank)
        return;
    const uint16_t *fixed = a->inst->fixed_dst[index];
    unsigned base = fixed ? 0 : result_base(a, index);
    a->inst->inst.dst[index].code = (uint16_t)(a->first_code + base);
    for (uint32_t i = 0; i < parts.count; i++)
        a->written_at[part_register(a, fixed, base, i)] = a->inst->position;
    for (uint32_t i = 0; i < parts.count; i++) {
        unsigned reg = part_register(a, fixed, base, i);
        displace(a, reg);
        define(a, parts.at[i].number, reg);
    }
}

static void release_if_dead(Allocator *a, Val value)
{
    if (value.kind == a->bank && a->temps[value.number].last_use <= a->inst->position)
        release(a, value.number);
}

/* Results whose registers are prescribed are copied out of the way of the next call. */
static void shelter_results(Allocator *a)
{
    FOR_EACH_PART(part, a->inst->dst) {
        int reg = part->kind == a->bank ? shelter_for(a, (Vals){part, 1}) : NOWHERE;
        if (reg == NOWHERE || a->temps[part->number].home < 0)
            continue;
        insert_fill(a, a->block, a->inst->next, (unsigned)reg, *part, a->temps[part->number].home);
        release(a, part->number);
        occupy(a, (unsigned)reg, part->number);
        grant_register(a, part->number, (unsigned)reg);
    }
}

static void clobber(Allocator *a)
{
    a->calls.count--;
    for (unsigned reg = 0; reg < MIN_OF(a->preserved, MAX_VGPRS); reg++)
        if (a->owner[reg] != NO_TEMP)
            evict(a, a->owner[reg]);
}

static void allocate_inst(Allocator *a)
{
    MInst *inst = a->inst;
    if (is_overwritten_early(inst, inst->tied))
        place_source(a, inst->tied);
    for (unsigned i = 0; i < MAX_SRCS; i++)
        if ((inst->src[i].count > 1 || inst->kind != M_REAL) && !is_overwritten_early(inst, i))
            place_source(a, i);
    for (unsigned i = 0; i < MAX_SRCS; i++)
        if (inst->src[i].count == 1 && inst->kind == M_REAL && !is_overwritten_early(inst, i))
            place_source(a, i);
    FOR_EACH_PART(part, inst->src)
        release_if_dead(a, *part);
    if (inst->kind == M_CALL)
        clobber(a);
    for (unsigned i = 0; i < MAX_DSTS; i++)
        place_result(a, i);
    FOR_EACH_PART(part, inst->dst)
        release_if_dead(a, *part);
    if (inst->kind == M_CALL || inst->kind == M_ENTRY)
        shelter_results(a);
}

static bool is_own_phi(const Allocator *a, const MInst *inst)
{
    return inst->kind == M_PHI && inst->dst[0].at[0].kind == a->bank;
}

/* First the phis that can stay where their first operand is, or have their wish; then the rest. */
static void place_phis(Allocator *a, const int16_t *operand_homes)
{
    for (int round = 0; round < 2; round++) {
        const int16_t *operand_home = operand_homes;
        for (a->inst = a->block->first; a->inst && a->inst->kind == M_PHI;
             a->inst = a->inst->next) {
            if (!is_own_phi(a, a->inst))
                continue;
            uint32_t temp = a->inst->dst[0].at[0].number;
            int reg = *operand_home++;
            if (round == 0)
                a->temps[temp].home = a->temps[temp].first_home = IN_MEMORY;
            if (a->temps[temp].home != IN_MEMORY)
                continue;
            int shelter = shelter_for(a, a->inst->dst[0]);
            if (shelter != NOWHERE && (reg < (int)a->preserved || !can_take(a, reg, 1)))
                reg = round ? shelter : NOWHERE;
            if (!can_take(a, reg, 1))
                reg = round ? wished_register(a, temp) : NOWHERE;
            if (round && !can_take(a, reg, 1))
                reg = free_register(a, true);
            if (reg != NOWHERE)
                define(a, temp, (unsigned)reg);
            else if (round)
                a->temps[temp].spilled = true;
        }
    }
}

static void find_last_uses(Allocator *a)
{
    const MBlock *block = a->block;
    for (const MInst *inst = first_after_phis(block); inst; inst = inst->next)
        FOR_EACH_PART(part, inst->src)
            if (part->kind == a->bank)
                a->temps[part->number].last_use = inst->position;
    for (uint32_t i = 0; i < block->succ_count; i++) {
        const MBlock *next = block->succs[i];
        uint32_t index = pred_index(next, block);
        FOR_EACH(temp, &a->liveness.live_in[next->index])
            a->temps[*temp].last_use = UINT32_MAX;
        for (const MInst *phi = next->first; phi && phi->kind == M_PHI; phi = phi->next)
            if (phi->src[0].at[index].kind == a->bank)
                a->temps[phi->src[0].at[index].number].last_use = UINT32_MAX;
    }
}

static void record_edge(Allocator *a, const MBlock *next)
{
    const TempList *live = &a->liveness.live_in[next->index];
    uint32_t index = pred_index(next, a->block);
    size_t count = live->count;
    for (const MInst *phi = next->first; phi && phi->kind == M_PHI; phi = phi->next)
        count++;
    int16_t *home = a->edge_homes[next->index][index] = ARENA_NEW(a->arena, int16_t, count + 1);
    FOR_EACH(temp, live)
        *home++ = a->temps[*temp].home;
    for (const MInst *phi = next->first; phi && phi->kind == M_PHI; phi = phi->next) {
        Val operand = phi->src[0].at[index];
        if (is_own_phi(a, phi))
            *home++ = is_temp(operand) ? a->temps[operand.number].home : NOWHERE;
    }
}

static void allocate_block(Allocator *a, MBlock *block)
{
    a->block = block;
    for (unsigned reg = 0; reg < MAX_VGPRS; reg++)
        a->owner[reg] = NO_TEMP;
    find_last_uses(a);
    if (block->preds.count) {
        const int16_t *home = a->edge_homes[block->index][0];
        FOR_EACH(temp, &a->liveness.live_in[block->index]) {
            a->temps[*temp].home = *home;
            if (*home >= 0)
                occupy(a, (unsigned)*home, *temp);
            home++;
        }
        place_phis(a, home);
    }
    for (a->inst = block->first; a->inst && a->inst->kind == M_PHI; a->inst = a->inst->next)
        release_if_dead(a, a->inst->dst[0].at[0]);
    for (; a->inst; a->inst = a->inst->next)
        allocate_inst(a);
    for (uint32_t i = 0; i < block->succ_count; i++)
        record_edge(a, block->succs[i]);
}

static void list_calls(Allocator *a)
{
    for (size_t i = a->function->blocks.count; i--;)
        for (const MInst *inst = a->function->blocks.items[i]->last; inst; inst = inst->previous)
            if (inst->kind == M_CALL)
                VEC_PUSH_IN(a->arena, &a->calls, inst->position);
}

static void allocate(Allocator *a)
{
    MFunction *function = a->function;
    Arena scratch = {0};
    a->arena = &scratch;
    a->liveness = find_liveness(&scratch, function, a->bank);
    a->temps = ARENA_NEW(&scratch, TempState, function->temps.count + 1);
    a->edge_homes = ARENA_NEW(&scratch, int16_t **, function->blocks.count);
    FOR_EACH_MBLOCK(block, function)
        a->edge_homes[block->index] = ARENA_NEW(&scratch, int16_t *, block->preds.count + 1);
    list_calls(a);
    find_webs(a);
    FOR_EACH_MBLOCK(block, function)
        if (function->status == LOWER_OK)
            allocate_block(a, block);
    if (function->status == LOWER_OK)
        resolve_moves(a);
    arena_free(&scratch);
}

void allocate_vgprs(MFunction *function)
{
    unsigned margin = function->vgpr_budget == MAX_VGPRS ? VGPR_MARGIN_AT_FULL_BUDGET : VGPR_MARGIN;
    Allocator a = {.function = function,
                   .bank = VAL_VGPR,
                   .first_code = REG_VGPR,
                   .limit = function->vgpr_budget - margin - function->whole_wave_count,
                   .preserved = function->clobbered_vgprs};
    if (function->makes_calls && a.preserved <= a.limit)
        a.used = a.preserved; /* so that calls leave the whole-wave registers alone */
    allocate(&a);
    function->whole_wave_first =
        (unsigned)align_up(a.used, vgpr_alignment(function->target, function->whole_wave_count));
    function->vgprs = function->whole_wave_first + function->whole_wave_count;
    if (function->role == ROLE_SHADER && (function->uses_scratch || function->frame_bytes))
        machine_fail(function, LOWER_UNSUPPORTED, NO_LOC, "scratch memory in a shader");
}

void allocate_sgprs(MFunction *function)
{
    Allocator a = {.function = function,
                   .bank = VAL_SGPR,
                   .limit = function->sgpr_budget - SGPR_MARGIN,
                   .preserved = function->clobbered_sgprs};
    if ((function->uses_scratch || has_stack(function)) &&
        has_scratch_descriptor(function->target)) {
        for (a.used = 0; a.used < DESCRIPTOR_DWORDS; a.used++)
            a.reserved[REG_SCRATCH_DESCRIPTOR + a.used] = true;
    }
    if (has_stack(function)) {
        a.reserved[REG_STACK_POINTER] = a.reserved[REG_STACK_TOP] = true;
        a.used = REG_STACK_TOP + 1;
    }
    allocate(&a);
    function->sgprs = a.used;
    function->vgprs = function->whole_wave_first + function->whole_wave_count;
    if (function->vgprs > MAX_VGPRS)
        machine_fail(function, LOWER_UNSUPPORTED, NO_LOC,
                     "more live scalar values than the spare VGPRs can hold");
}
