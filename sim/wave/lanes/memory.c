/* Chooses the handler of a memory instruction, and holds what the handlers share. */
#include "sim/wave/lanes/memory.h"

#include "sim/wave/lanes/chunk_move.h"
#include "sim/wave/semantics.h"

Op *HOSTED(run_general)(Wave *wave, Op *op)
{
    const MemoryPlan *plan = &((const FastPlan *)op->data)->plan;
    const WavePort *port = wave->port;
    if (!plan->execute(wave, plan))
        return op_fault(wave, op, port->fault_kind, port->fault_lane, "%s", port->fault_message);
    return op_next(wave, op);
}

static Op *run_cache_control(Wave *wave, Op *op)
{
    order_after_load();
    return op_next(wave, op);
}

/* Gives the one kind of hint that covers more lanes. */
static void find_hints(Access *access, const Vreg *offset, unsigned lanes)
{
    uint32_t before[1 + WAVE_LANES];
    before[0] = 0;
    memcpy(before + 1, offset, sizeof *offset);
    uint64_t following = 0, repeating = 0, after_active = access->lanes & access->lanes << 1;
    FOR_CHUNKS_OF(chunk, lanes) {
        unsigned first = chunk * CHUNK_LANES;
        U32 distance = ((const U32 *)offset)[chunk] - load_widened(before + first, 4);
        following |= (uint64_t)condition_bits((U32)(distance == access->bytes)) << first;
        repeating |= (uint64_t)condition_bits((U32)(distance == 0)) << first;
    }
    following &= after_active;
    repeating &= after_active;
    if (__builtin_popcountll(following) >= __builtin_popcountll(repeating))
        access->following = following;
    else
        access->repeating = repeating;
}

void HOSTED(observe)(const Wave *wave, const MemoryPlan *plan, Space space, uint64_t zero,
                     const Vreg *offset, unsigned part)
{
    U64 addr[2 * CHUNKS];
    for (unsigned half = 0; half < 2 * CHUNKS; half++)
        addr[half] = zero + spread(((const HalfI32 *)offset)[half]);
    Access access = {.space = space,
                     .kind = plan->kind,
                     .bytes = space == SPACE_SCRATCH ? MIN_OF(plan->bytes, 4) : plan->bytes,
                     .lanes = wave_exec(wave),
                     .part = part,
                     .addr = (const uint64_t *)addr,
                     .in_one_region = space == SPACE_GLOBAL};
    find_hints(&access, offset, wave_lanes(wave));
    step_notify(wave->port->step, &access);
}

void HOSTED(move_adjusted)(Wave *wave, const MemoryPlan *plan, Mover *mover, uintptr_t base,
                           const uint32_t *offset, Vreg *registers)
{
    U32 *staged = (U32 *)&wave->temporary[1], *data = (U32 *)registers;
    uint64_t exec = wave_exec(wave);
    const MemoryPlan form = *plan; /* which no store to a register can change */
    if (form.kind == ACCESS_STORE) {
        FOR_CHUNKS_OF(chunk, lanes_in_use(exec))
            staged[chunk] = data[chunk] >> form.shift;
        mover(wave, plan, base, offset, (Vreg *)staged);
        return;
    }
    mover(wave, plan, base, offset, (Vreg *)staged);
    FOR_CHUNKS_OF(chunk, lanes_in_use(exec)) {
        U32 merged = merge_narrow(&form, data[chunk], staged[chunk] << (32 - 8 * form.bytes));
        data[chunk] = blend_by_mask(exec, chunk, merged, data[chunk]);
    }
}

MOVER(update_lanes)
{
    const Inst *inst = plan->inst;
    bool in_lds = plan->execute == execute_ds;
    AtomicLanes lanes = {.update = {.op = plan->atomic, .bytes = plan->bytes},
                         .is_shared = !in_lds,
                         .active = wave_exec(wave),
                         .base = base,
                         .offset = offset,
                         .operand = registers->u32,
                         .second = registers->u32};
    if (atomic_is_float(plan->atomic))
        lanes.update.rules = plan_float_rules(plan, wave, in_lds);
    if (inst->dst[0].dwords)
        lanes.old = operand_vgprs(wave, inst->dst[0])->u32;
    if (in_lds && inst->src[SRC_DATA1].dwords)
        *(plan_has_new_value_last(plan) ? &lanes.operand : &lanes.second) =
            operand_vgprs(wave, inst->src[SRC_DATA1])->u32;
    else if (atomic_compares(plan->atomic))
        lanes.second = registers[plan->bytes / 4].u32;
    atomic_update_lanes(&lanes);
}

/* Choosing a handler */

static uint32_t vgpr_operand(Operand operand)
{
    return vgpr_offset(operand.dwords ? operand.code - REG_VGPR : 0);
}

/* Puts SRC_OFFSET in src[1] and SRC_BASE in src[2]. False if they are unusual. */
static bool resolve_scalars(Op *op)
{
    Operand base = op->inst->src[SRC_BASE], offset = op->inst->src[SRC_OFFSET];
    op->src[2].at = base.dwords ? base.code : SLOT_ZERO;
    op->src[1].at = SLOT_ZERO;
    if (base.code == REG_NULL || offset.code == REG_EXEC_HI)
        return false;
    if (!offset.dwords)
        return true;
    if (code_is_constant(offset.code))
        op->src[1].bits = (uint32_t)constant_bits(offset.code, TYPE_B32, op->inst->literal);
    else
        op->src[1].at = offset.code;
    return code_is_constant(offset.code) || code_is_scalar_register(offset.code);
}

static Handler *choose_scalar_handler(Op *op, const MemoryPlan *plan)
{
    if (plan->kind != ACCESS_LOAD || plan->bytes < 4 || op->inst->dst[0].code == REG_NULL ||
        op->inst->offset % 4 || !resolve_scalars(op))
        return HOSTED(run_general);
    op->dst = op->inst->dst[0].code;
    return HOSTED(scalar_load_handler)(plan->bytes / 4);
}

static Handler *choose_lds_handler(Op *op, FastPlan *fast)
{
    const MemoryPlan *plan = &fast->plan;
    const Inst *inst = plan->inst;
    fast->m0_limits_lds = target_has(plan->target, FEATURE_LDS_LIMIT_IN_M0);
    if (!target_has(plan->target, FEATURE_UNALIGNED_LDS) || plan->kind == ACCESS_ATOMIC)
        fast->misalignment = (plan->bytes == 12 ? 16 : plan->bytes) - 1;
    fast->offset = plan->offsets[0];
    op->aux = plan->offsets[1] - plan->offsets[0];
    fast->extent = MAX_OF(plan->offsets[0], plan->offsets[1]) + plan->bytes;
    op->src[1].at = plan->kind == ACCESS_LOAD ? op->dst + plan->bytes / 4 * (uint32_t)sizeof(Vreg)
                                              : vgpr_operand(inst->src[SRC_DATA1]);
    return inst->gds || plan->offsets[0] & fast->misalignment ? HOSTED(run_general)
                                                              : HOSTED(run_lds);
}

static bool choose_movers(FastPlan *fast)
{
    const MemoryPlan *plan = &fast->plan;
    bool is_atomic = plan->kind == ACCESS_ATOMIC;
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++) {
        fast->movers[shape] =
            is_atomic ? update_lanes : HOSTED(memory_mover)(plan->kind, plan->bytes, shape);
        fast->dword_movers[shape] = HOSTED(memory_mover)(plan->kind, MIN_OF(plan->bytes, 4), shape);
    }
    unsigned result_bytes = 4 * plan->inst->dst[0].dwords;
    return !is_atomic ||
           (!isa_is(plan->inst, TWO_OFFSETS) && (!result_bytes || result_bytes == plan->bytes));
}

static Handler *choose_vector_handler(Op *op, FastPlan *fast)
{
    const MemoryPlan *plan = &fast->plan;
    const Inst *inst = plan->inst;
    Operand data = plan->kind == ACCESS_LOAD ? inst->dst[0] : inst->src[SRC_DATA];
    if (!plan->bytes || !data.dwords || !code_is_vgpr(data.code) || plan->components || inst->lds ||
        inst->tfe || inst->idxen || plan->element_bits)
        return HOSTED(run_general);
    if (!choose_movers(fast))
        return HOSTED(run_general);
    fast->adjusts = plan->bytes < 4 && (plan->sign_extends || plan->shift ||
                                        (plan->kind == ACCESS_LOAD && plan->keep_mask));
    op->src[0].at = vgpr_operand(inst->src[SRC_ADDRESS]);
    op->dst = vgpr_operand(data);
    if (plan->execute == execute_ds)
        return choose_lds_handler(op, fast);
    if (plan->kind == ACCESS_ATOMIC)
        fast->misalignment = plan->bytes - 1;
    else if (!target_has(plan->target, FEATURE_UNALIGNED_GLOBAL))
        fast->misalignment = MIN_OF(plan->bytes, 4) - 1;
    if (!resolve_scalars(op) || (plan->bytes == 12 && !target_has(plan->target, FEATURE_DWORDX3)))
        return HOSTED(run_general);
    fast->checks_base =
        inst->offen && inst->offset && !target_has(plan->target, FEATURE_SCRATCH_OFFSET_WRAPS);
    if (plan->execute == execute_flat && inst->offset &&
        target_has(plan->target, FEATURE_FLAT_SEGMENT_OFFSET_BUG))
        return HOSTED(run_general);
    if (plan->execute == execute_global && inst->src[SRC_ADDRESS].dwords)
        return inst->src[SRC_BASE].dwords ? HOSTED(run_scalar_address) : HOSTED(run_vector_address);
    if (plan->execute == execute_buffer)
        return inst->addr64 ? HOSTED(run_buffer_addr64) : HOSTED(run_buffer);
    return plan->execute == execute_flat      ? HOSTED(run_flat)
           : plan->execute == execute_scratch ? HOSTED(run_scratch)
                                              : HOSTED(run_general);
}

bool HOSTED(memory_prepare)(Op *op, const Target *target, Arena *arena)
{
    FastPlan *fast = arena_lines(arena, sizeof *fast);
    const MemoryPlan *plan = &fast->plan;
    if (!plan_make(target, op->inst, &fast->plan))
        return false;
    op->data = fast;
    fast->turn_mask = (uint8_t)(STREAM_PERIOD_ITEMS / target_wave_lanes(target) - 1);
    fast->offset = (uint64_t)op->inst->offset;
    fast->polls = isa_is_coherent(op->inst) && plan->kind != ACCESS_STORE;
    if (plan->execute == execute_cache_control)
        fast->any_shape = run_cache_control;
    else if (fast->polls && plan->kind == ACCESS_LOAD) /* a flag is read whole, and in order */
        fast->any_shape = HOSTED(run_general);
    else if (plan->execute == execute_scalar)
        fast->any_shape = choose_scalar_handler(op, plan);
    else
        fast->any_shape = choose_vector_handler(op, fast);
    op->run = HOSTED(choose_quick_handler)(fast);
    return true;
}
