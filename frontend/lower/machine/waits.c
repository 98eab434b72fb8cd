/* Inserts a wait before an instruction touches a register that memory still has in hand. */
#include "frontend/lower/machine/waits.h"

/* A wait also serves the instructions this far ahead. */
enum { LOOKAHEAD = 16 };

typedef struct {
    RegRange range;
    uint8_t counter;
    uint8_t queue;   /* QUEUE_NONE if it may finish out of order, so that only 0 covers it */
    uint8_t younger; /* operations that can only finish after it */
} Pending;

typedef struct {
    VEC(Pending) pending;
    unsigned counters; /* a bit for each that may not be 0 */
    bool stale;        /* it changed since the block was last walked */
} State;

/* The queue in which an instruction keeps its order, as `counter` sees it. */
static Queue ordered_queue(const MInst *inst, Counter counter)
{
    Queue queue = isa_queue(&inst->inst);
    if (queue == QUEUE_FLAT)
        return counter == COUNTER_VM && (inst->flags & M_GLOBAL_ONLY) ? QUEUE_VMEM : QUEUE_NONE;
    return queue == QUEUE_VMEM || queue == QUEUE_LDS ? queue : QUEUE_NONE;
}

/* Whether the instruction's result is certain to land after that of `pending`. */
static bool lands_later(const Target *target, const MInst *inst, const Pending *pending)
{
    if (pending->queue == QUEUE_VMEM && target_has(target, FEATURE_LOADS_WRITE_OUT_OF_ORDER))
        return false;
    return pending->counter != COUNTER_EXP && pending->queue != QUEUE_NONE &&
           pending->queue == ordered_queue(inst, pending->counter);
}

static bool touches(const RegRange *ranges, unsigned count, RegRange range)
{
    for (unsigned i = 0; i < count; i++)
        if (ranges_overlap(ranges[i], range))
            return true;
    return false;
}

static bool add_needs(const Target *target, const State *state, const MInst *inst, Waitcnt *wait)
{
    if (!state->pending.count)
        return false;
    Effects effects;
    isa_effects(target, &inst->inst, &effects);
    if (inst->span && (inst->flags & M_TIED))
        effects.writes[effects.write_count++] = (RegRange){inst->inst.dst[0].code, inst->span, 0};
    else if (inst->span)
        effects.reads[effects.read_count++] = (RegRange){inst->inst.src[0].code, inst->span, 0};
    bool needed = false;
    FOR_EACH(pending, &state->pending) {
        bool is_result = pending->counter != COUNTER_EXP;
        if ((is_result && touches(effects.reads, effects.read_count, pending->range)) ||
            (!lands_later(target, inst, pending) &&
             touches(effects.writes, effects.write_count, pending->range))) {
            wait->count[pending->counter] = MIN_OF(wait->count[pending->counter], pending->younger);
            needed = true;
        }
    }
    return needed;
}

static void apply_wait(State *state, Waitcnt wait)
{
    size_t kept = 0;
    FOR_EACH(pending, &state->pending)
        if (pending->younger < wait.count[pending->counter])
            state->pending.items[kept++] = *pending;
    state->pending.count = kept;
    for (unsigned counter = 0; counter < COUNTER_KINDS; counter++)
        if (!wait.count[counter])
            state->counters &= ~(1u << counter);
}

/* True if the state changed. */
static bool add_pending(Arena *arena, State *state, Pending added)
{
    FOR_EACH(pending, &state->pending)
        if (pending->range.first == added.range.first &&
            pending->range.count == added.range.count && pending->counter == added.counter &&
            pending->queue == added.queue) {
            bool sooner = added.younger < pending->younger;
            pending->younger = MIN_OF(pending->younger, added.younger);
            return sooner;
        }
    VEC_PUSH_IN(arena, &state->pending, added);
    return true;
}

static void issue(MFunction *function, State *state, const MInst *inst)
{
    unsigned counters = isa_counters(function->target, &inst->inst);
    if (inst->flags & M_GLOBAL_ONLY)
        counters &= ~(1u << COUNTER_LGKM);
    state->counters |= counters;
    FOR_EACH_BIT(counter, counters) {
        Queue queue = ordered_queue(inst, counter);
        unsigned oldest = counter_limit(function->target, counter) - 1;
        FOR_EACH(pending, &state->pending)
            if (pending->counter == counter && pending->queue == queue && queue != QUEUE_NONE &&
                pending->younger < oldest)
                pending->younger++;
        const Operand *held =
            counter == COUNTER_EXP ? &inst->inst.src[SRC_DATA] : &inst->inst.dst[0];
        if (inst->inst.op == OP_s_barrier_signal_isfirst)
            held = &(const Operand){.code = REG_SCC, .dwords = 1};
        if (held->dwords && held->code != REG_NULL)
            add_pending(&function->arena, state,
                        (Pending){{held->code, held->dwords, 0}, counter, queue, 0});
    }
}

/* LLVM lets nothing be outstanding on gfx12 when a store of the system's scope issues. */
static bool drains_counters(const Target *target, const MInst *inst)
{
    return inst->flags & M_SOFT_WAIT ||
           (target_has(target, FEATURE_SYSTEM_STORE_WAITS) && inst->inst.scope == SCOPE_SYS &&
            has_trait(inst, STORES) && !has_trait(inst, LOADS));
}

static Waitcnt wait_before(const Target *target, const State *state, const MInst *inst)
{
    Waitcnt wait = WAIT_FOR_NOTHING;
    if (drains_counters(target, inst)) {
        FOR_EACH_BIT(counter, state->counters)
            wait.count[counter] = 0;
    } else if (add_needs(target, state, inst, &wait)) {
        for (unsigned ahead = 0; ahead < LOOKAHEAD && inst->next && !has_trait(inst, LOADS);
             ahead++)
            add_needs(target, state, inst = inst->next, &wait);
    }
    return wait;
}

void insert_finished(MFunction *function, MBlock *block, MInst *before, const Inst *inst)
{
    Pair dst = inst->dst[0].dwords ? single(physical(inst->dst[0].code)) : NO_PAIR;
    Pair source = inst->src[0].dwords ? single(physical(inst->src[0].code)) : NO_PAIR;
    MInst *added = new_alu(function, inst->op, dst, source, NO_PAIR);
    added->inst = *inst;
    added->flags = M_EFFECT;
    insert_inst(function, block, before, added);
}

static void walk_block(MFunction *function, MBlock *block, State *state, bool edit)
{
    const Target *target = function->target;
    FOR_EACH_MINST(inst, block) {
        Waitcnt wait = wait_before(target, state, inst);
        apply_wait(state, wait);
        Inst waits[COUNTER_KINDS];
        for (unsigned i = 0, count = edit ? wait_instructions(target, wait, waits) : 0; i < count;
             i++)
            insert_finished(function, block, inst, &waits[i]);
        if (!(inst->flags & M_SOFT_WAIT))
            issue(function, state, inst);
        else if (edit)
            remove_inst(inst);
    }
}

static void merge_state(Arena *arena, State *into, const State *from)
{
    into->stale |= (from->counters & ~into->counters) != 0;
    into->counters |= from->counters;
    FOR_EACH(pending, &from->pending)
        into->stale |= add_pending(arena, into, *pending);
}

static void start_from(Arena *arena, State *state, const State *entry)
{
    state->pending.count = 0;
    state->counters = entry->counters;
    FOR_EACH(pending, &entry->pending)
        VEC_PUSH_IN(arena, &state->pending, *pending);
}

void insert_waits(MFunction *function)
{
    Arena *arena = &function->arena;
    State *entries = ARENA_NEW(arena, State, function->blocks.count), state = {0};
    FOR_EACH_MBLOCK(block, function)
        entries[block->index].stale = true;
    for (uint32_t b = 0; b < function->blocks.count;) {
        MBlock *block = function->blocks.items[b++];
        if (!entries[block->index].stale)
            continue;
        entries[block->index].stale = false;
        start_from(arena, &state, &entries[block->index]);
        walk_block(function, block, &state, false);
        for (uint32_t i = 0; i < block->succ_count; i++) {
            uint32_t next = block->succs[i]->index;
            merge_state(arena, &entries[next], &state);
            if (entries[next].stale)
                b = MIN_OF(b, next);
        }
    }
    FOR_EACH_MBLOCK(block, function) {
        start_from(arena, &state, &entries[block->index]);
        walk_block(function, block, &state, true);
    }
}
