/*
 * The wave always runs the earliest block for which any lane waits. What waits for a later block is
 * a `Waiting`: a mask of lanes, and the values of that block's scalar phis. These are variables of
 * the wave, which get phis of their own where its paths meet. A block never runs with EXEC empty.
 */
#include "frontend/lower/machine/opcodes.h"
#include "frontend/lower/machine/passes.h"

enum { NO_BLOCK = UINT32_MAX };

typedef struct {
    uint32_t target;
    bool nonempty; /* some lane is sure to be in the mask */
    Val *values;   /* the mask, then the phis; shared, so never changed */
} Waiting;

/* By falling target, so that the next is the last. */
typedef VEC(Waiting) WaitList;

typedef enum {
    EXEC_HARMLESS, /* empty, or a part of the target's mask */
    EXEC_ARRIVING, /* lanes for the target that are not in its mask */
    EXEC_STALE,    /* lanes that have gone elsewhere */
} ExecState;

typedef struct {
    MBlock *from;
    WaitList wait_list;
    ExecState exec;
    bool nonempty;
} Arrival;

typedef struct {
    VEC(Arrival) arrivals;
    VEC(MInst *) phis; /* the scalar ones */
    uint32_t meeting;  /* the first block that all of its lanes pass */
    /* A jump pointer along the chain of meetings, which keeps searches short, and its length. */
    uint32_t far_meeting, meetings;
    uint32_t saved_end; /* edges from blocks before this one bring lanes that its mask holds */
    /* Of a loop's header: */
    VEC(uint32_t) exits;
    bool diverges;
    MBlock *head;
    WaitList carried; /* whose values are phis of `head` */
} BlockPlan;

typedef struct {
    MFunction *function;
    Arena *arena;
    MBlock **logical;
    uint32_t count;
    uint32_t mask_parts;
    Pair exec;
    BlockPlan *plans;
    const uint32_t *uses;
    uint32_t careless; /* the block that needs no lanes as it only ends the wave, or NO_BLOCK */
    MBlock *at;        /* the linear block that is being filled */
    const MBlock *source;
} Lineariser;

static bool removable(const MBlock *block)
{
    if (!block->splits_edge || block->first)
        return false;
    const MBlock *from = block->preds.items[0];
    bool back_edge = block->succs[0]->index <= from->index;
    const MBlock *other = from->succs[from->succs[0] == block];
    /* A loop must end with its back edge. */
    return !(back_edge && other->splits_edge && other->first);
}

/* Where an edge leads, once the blocks that split edges in vain are gone. */
static MBlock *destination(const MBlock *block, uint32_t edge)
{
    MBlock *to = block->succs[edge];
    return removable(to) ? to->succs[0] : to;
}

static uint32_t meetings_after(const Lineariser *l, uint32_t block)
{
    return block == NO_BLOCK ? 0 : l->plans[block].meetings;
}

static void set_meeting(Lineariser *l, BlockPlan *plan, uint32_t meeting)
{
    plan->meeting = plan->far_meeting = meeting;
    plan->meetings = meetings_after(l, meeting) + 1;
    uint32_t far = meeting == NO_BLOCK ? NO_BLOCK : l->plans[meeting].far_meeting;
    if (far == NO_BLOCK)
        return;
    uint32_t further = l->plans[far].far_meeting;
    if (meetings_after(l, meeting) - meetings_after(l, far) ==
        meetings_after(l, far) - meetings_after(l, further))
        plan->far_meeting = further;
}

/* It lies at or after both blocks, so the earlier may leap as far as the later. */
static uint32_t common_meeting(const Lineariser *l, uint32_t a, uint32_t b)
{
    while (a != b) {
        const BlockPlan *earlier = &l->plans[MIN_OF(a, b)];
        b = MAX_OF(a, b);
        a = earlier->far_meeting <= b ? earlier->far_meeting : earlier->meeting;
    }
    return a;
}

static uint32_t meeting_of_exits(const Lineariser *l, const MBlock *header)
{
    const BlockPlan *plan = &l->plans[header->index];
    uint32_t meeting = plan->exits.count ? plan->exits.items[0] : NO_BLOCK;
    FOR_EACH(exit, &plan->exits)
        meeting = common_meeting(l, meeting, *exit);
    return meeting;
}

static void survey_loops(Lineariser *l, const MBlock *block)
{
    for (MBlock *loop = block->loop; loop && block->branch == BRANCH_LANES; loop = loop->outer)
        l->plans[loop->index].diverges = true;
    for (uint32_t i = 0; i < block->succ_count; i++) {
        const MBlock *to = destination(block, i);
        for (MBlock *loop = block->loop; loop && !in_region(to, loop); loop = loop->outer)
            VEC_PUSH_IN(l->arena, &l->plans[loop->index].exits, to->index);
    }
}

static void survey(Lineariser *l)
{
    for (uint32_t b = 0; b < l->count; b++) {
        if (!removable(l->logical[b]))
            survey_loops(l, l->logical[b]);
        FOR_EACH_MINST(inst, l->logical[b])
            if (inst->kind == M_PHI)
                VEC_PUSH_IN(l->arena, &l->plans[b].phis, inst);
    }
    for (uint32_t b = l->count; b--;) {
        const MBlock *block = l->logical[b];
        uint32_t meeting = NO_BLOCK;
        for (uint32_t i = 0; i < block->succ_count && !removable(block); i++) {
            const MBlock *to = destination(block, i);
            uint32_t next = to->index <= b ? meeting_of_exits(l, to) : to->index;
            meeting = i ? common_meeting(l, meeting, next) : next;
        }
        set_meeting(l, &l->plans[b], meeting);
    }
    const MBlock *last = l->logical[l->count - 1];
    bool only_ends = last->first && last->first->kind == M_RETURN;
    l->careless = l->function->role == ROLE_KERNEL && only_ends ? last->index : NO_BLOCK;
    if (l->careless != NO_BLOCK)
        l->plans[l->careless].saved_end = l->count;
}

static uint32_t value_count(const Lineariser *l, uint32_t target)
{
    return l->mask_parts + (uint32_t)l->plans[target].phis.count;
}

static Val initial_value(const Lineariser *l, uint32_t index)
{
    return index < l->mask_parts ? constant(0) : (Val){VAL_UNDEFINED, 0};
}

static Pair mask_of(const Lineariser *l, const Waiting *waiting)
{
    return pair_of((Vals){waiting->values, l->mask_parts});
}

static int by_falling_target(const void *key, const void *waiting)
{
    uint32_t wanted = *(const uint32_t *)key, target = ((const Waiting *)waiting)->target;
    return (wanted < target) - (wanted > target);
}

static Waiting *find_waiting(const WaitList *wait_list, uint32_t target)
{
    if (!wait_list->count)
        return NULL;
    return bsearch(&target, wait_list->items, wait_list->count, sizeof(Waiting), by_falling_target);
}

/* The entry for `target`, made if need be, with values that are free to change. */
static Waiting *edit_waiting(Lineariser *l, WaitList *wait_list, uint32_t target)
{
    Waiting *waiting = find_waiting(wait_list, target);
    Val *values = ARENA_NEW(l->arena, Val, value_count(l, target));
    for (uint32_t i = 0; i < value_count(l, target); i++)
        values[i] = waiting ? waiting->values[i] : initial_value(l, i);
    if (!waiting) {
        VEC_PUSH_IN(l->arena, wait_list, (Waiting){0});
        for (waiting = &VEC_LAST(wait_list);
             waiting > wait_list->items && waiting[-1].target < target; waiting--)
            waiting[0] = waiting[-1];
        *waiting = (Waiting){.target = target};
    }
    waiting->values = values;
    return waiting;
}

static WaitList copy_wait_list(Lineariser *l, const WaitList *wait_list)
{
    WaitList copy = {0};
    FOR_EACH(waiting, wait_list)
        VEC_PUSH_IN(l->arena, &copy, *waiting);
    return copy;
}

static MBlock *start_block(Lineariser *l, MBlock *pred)
{
    l->at = new_block(l->function);
    l->at->depth = l->source->depth;
    l->at->branch_loc = l->source->branch_loc;
    if (pred)
        add_edge(l->function, pred, l->at);
    return l->at;
}

/* `op` is as in a wave64. Makes a new mask if `dst` is NO_PAIR. */
static Pair emit(Lineariser *l, Opcode op, Pair dst, Pair a, Pair b)
{
    if (dst.lo.kind == VAL_NONE)
        dst = pair_of(new_temps(l->function, VAL_SGPR, l->mask_parts));
    insert_inst(l->function, l->at, NULL,
                new_alu(l->function, mask_op(l->function->target, op), dst, a, b));
    return dst;
}

static void add_lanes(Lineariser *l, Waiting *waiting, Pair lanes)
{
    if (!equals(waiting->values[0], 0))
        lanes = emit(l, OP_s_or_b64, NO_PAIR, mask_of(l, waiting), lanes);
    else if (!is_temp(lanes.lo))
        lanes = emit(l, OP_s_mov_b64, NO_PAIR, lanes, NO_PAIR);
    waiting->values[0] = lanes.lo;
    if (l->mask_parts > 1)
        waiting->values[1] = lanes.hi;
}

static bool is_saved(const Lineariser *l, uint32_t target)
{
    return l->source->index < l->plans[target].saved_end;
}

/* Whether to put all active lanes in the mask of `target` now, so that no edge need add any. */
static bool worth_saving(const Lineariser *l, uint32_t target)
{
    return target != NO_BLOCK && l->logical[target]->loop == l->source->loop &&
           !is_saved(l, target);
}

static void save_lanes(Lineariser *l, WaitList *wait_list, uint32_t target, Pair lanes)
{
    Waiting *waiting = edit_waiting(l, wait_list, target);
    add_lanes(l, waiting, lanes);
    waiting->nonempty = true;
    l->plans[target].saved_end = l->source->region_end;
}

static Val phi_operand(const Lineariser *l, const MInst *phi, uint32_t edge)
{
    const MBlock *next = l->source->succs[edge];
    const MBlock *to = destination(l->source, edge);
    return phi->src[0].at[pred_index(to, next == to ? l->source : next)];
}

/* Notes that the edge's target is to be visited, with the edge's phi operands. */
static Waiting *note_edge(Lineariser *l, WaitList *wait_list, uint32_t edge)
{
    uint32_t target = destination(l->source, edge)->index;
    Waiting *waiting = edit_waiting(l, wait_list, target);
    for (size_t i = 0; i < l->plans[target].phis.count; i++) {
        Val operand = phi_operand(l, l->plans[target].phis.items[i], edge);
        if (operand.kind != VAL_UNDEFINED)
            waiting->values[l->mask_parts + i] = operand;
    }
    return waiting;
}

static void go_to_next(Lineariser *l, WaitList wait_list, ExecState exec, bool nonempty)
{
    const Waiting *next = &VEC_LAST(&wait_list);
    VEC_PUSH_IN(l->arena, &l->plans[next->target].arrivals,
                (Arrival){l->at, wait_list, exec, nonempty || next->nonempty});
}

static void close_loop(Lineariser *l, const WaitList *wait_list, uint32_t edge)
{
    const MBlock *header = destination(l->source, edge);
    const BlockPlan *plan = &l->plans[header->index];
    add_edge(l->function, l->at, plan->head);
    FOR_EACH(carried, &plan->carried) {
        const Waiting *now = find_waiting(wait_list, carried->target);
        for (uint32_t i = 0; i < value_count(l, carried->target); i++) {
            MInst *phi = def_of(l->function, carried->values[i]);
            if (phi && phi->block == plan->head)
                phi->src[0].at[1] = now->values[i];
        }
    }
    FOR_EACH(phi, &plan->phis) {
        Val operand = phi_operand(l, *phi, edge);
        (*phi)->src[0].at[1] = operand;
    }
}

/* Sends all active lanes along an edge. */
static void follow_edge(Lineariser *l, WaitList wait_list, uint32_t edge)
{
    const MBlock *to = destination(l->source, edge);
    if (to->index <= l->source->index) {
        close_loop(l, &wait_list, edge);
        return;
    }
    if (to->loop == to && l->plans[to->index].diverges) {
        uint32_t after = meeting_of_exits(l, to);
        if (worth_saving(l, after))
            save_lanes(l, &wait_list, after, l->exec);
    }
    Waiting *waiting = note_edge(l, &wait_list, edge);
    bool saved = is_saved(l, to->index);
    if (waiting == &VEC_LAST(&wait_list)) {
        go_to_next(l, wait_list, saved ? EXEC_HARMLESS : EXEC_ARRIVING, true);
        return;
    }
    if (!saved)
        add_lanes(l, waiting, l->exec);
    waiting->nonempty = true;
    go_to_next(l, wait_list, EXEC_STALE, false);
}

static MBlock *branch_on(Lineariser *l, Opcode op)
{
    l->at->branch = BRANCH_SCALAR;
    l->at->branch_op = op;
    return l->at;
}

static void follow_divergent_branch(Lineariser *l, WaitList wait_list)
{
    const MBlock *block = l->source;
    Pair mask = block->branch_mask;
    uint32_t near = destination(block, 1)->index < destination(block, 0)->index;
    uint32_t first = destination(block, near)->index, second = destination(block, !near)->index;
    bool loops = first <= block->index;
    bool goes_on = loops || !wait_list.count || first <= VEC_LAST(&wait_list).target;
    uint32_t meeting = l->plans[block->index].meeting;
    bool save = worth_saving(l, meeting);
    bool near_is_set = !near;
    if (near && l->uses[mask.lo.number] == 1 && invert_compare(def_of(l->function, mask.lo)))
        near_is_set = true;
    Opcode near_op = near_is_set ? OP_s_and_b64 : OP_s_andn2_b64;
    Opcode far_op = near_is_set ? OP_s_andn2_b64 : OP_s_and_b64;

    Waiting *far = note_edge(l, &wait_list, !near);
    if (!is_saved(l, second) && !(save && meeting == second))
        add_lanes(l, far, emit(l, far_op, NO_PAIR, l->exec, mask));
    if (save && goes_on && near_is_set) {
        save_lanes(l, &wait_list, meeting, emit(l, OP_s_and_saveexec_b64, NO_PAIR, mask, NO_PAIR));
    } else {
        if (save)
            save_lanes(l, &wait_list, meeting, l->exec);
        if (goes_on)
            emit(l, near_op, l->exec, l->exec, mask);
    }
    if (loops) {
        MBlock *latch = branch_on(l, OP_s_cbranch_execnz);
        start_block(l, latch);
        close_loop(l, &wait_list, near);
        start_block(l, latch);
        go_to_next(l, wait_list, EXEC_HARMLESS, false);
        return;
    }
    Waiting *waiting = note_edge(l, &wait_list, near);
    if (!goes_on && !is_saved(l, first))
        add_lanes(l, waiting, emit(l, near_op, NO_PAIR, l->exec, mask));
    go_to_next(l, wait_list, goes_on ? EXEC_ARRIVING : EXEC_STALE, false);
}

static Val arriving_value(const Lineariser *l, const Arrival *arrival, uint32_t target,
                          uint32_t index)
{
    const Waiting *waiting = find_waiting(&arrival->wait_list, target);
    return waiting ? waiting->values[index] : initial_value(l, index);
}

static void merge_waiting(Lineariser *l, const BlockPlan *plan, Waiting *merged)
{
    const Arrival *arrivals = plan->arrivals.items;
    uint32_t count = (uint32_t)plan->arrivals.count;
    merged->nonempty = true;
    FOR_EACH(arrival, &plan->arrivals) {
        const Waiting *waiting = find_waiting(&arrival->wait_list, merged->target);
        merged->nonempty &= waiting && waiting->nonempty;
    }
    for (uint32_t i = 0; i < value_count(l, merged->target); i++) {
        Val value = merged->values[i] = arriving_value(l, &arrivals[0], merged->target, i);
        bool differs = false;
        for (uint32_t k = 1; k < count && !differs; k++)
            differs = !same_val(value, arriving_value(l, &arrivals[k], merged->target, i));
        if (!differs)
            continue;
        merged->values[i] = new_temp(l->function, VAL_SGPR);
        MInst *phi = new_phi(l->function, merged->values[i], count);
        for (uint32_t k = 0; k < count; k++)
            phi->src[0].at[k] = arriving_value(l, &arrivals[k], merged->target, i);
        insert_inst(l->function, l->at, NULL, phi);
    }
}

static WaitList merge_arrivals(Lineariser *l, const BlockPlan *plan)
{
    if (plan->arrivals.count == 1)
        return plan->arrivals.items[0].wait_list;
    WaitList wait_list = {0};
    FOR_EACH(arrival, &plan->arrivals)
        FOR_EACH(waiting, &arrival->wait_list)
            if (!find_waiting(&wait_list, waiting->target))
                merge_waiting(l, plan, edit_waiting(l, &wait_list, waiting->target));
    return wait_list;
}

/* Gives phis to what the loop's exits may change while other lanes go round. */
static void open_loop(Lineariser *l, BlockPlan *plan, WaitList *wait_list, const Waiting *entry)
{
    plan->head = start_block(l, l->at);
    for (size_t i = 0; i < plan->phis.count; i++) {
        MInst *phi = plan->phis.items[i];
        remove_inst(phi);
        phi->src[0].at[0] = entry->values[l->mask_parts + i];
        insert_inst(l->function, l->at, NULL, phi);
    }
    FOR_EACH(exit, &plan->exits) {
        if (!plan->diverges || find_waiting(&plan->carried, *exit))
            continue;
        Waiting *waiting = edit_waiting(l, wait_list, *exit);
        for (uint32_t i = is_saved(l, *exit) ? l->mask_parts : 0; i < value_count(l, *exit); i++) {
            MInst *phi = new_phi(l->function, new_temp(l->function, VAL_SGPR), 2);
            phi->src[0].at[0] = waiting->values[i];
            waiting->values[i] = phi->dst[0].at[0];
            insert_inst(l->function, l->at, NULL, phi);
        }
        edit_waiting(l, &plan->carried, *exit)->values = waiting->values;
    }
}

/* Gathers the block's lanes in EXEC, skipping the block if there may be none. */
static WaitList enter_block(Lineariser *l, BlockPlan *plan)
{
    const Target *target = l->function->target;
    bool arriving = false, nonempty = true;
    start_block(l, NULL);
    FOR_EACH(arrival, &plan->arrivals) {
        add_edge(l->function, arrival->from, l->at);
        arriving |= arrival->exec == EXEC_ARRIVING;
        nonempty &= arrival->nonempty;
    }
    FOR_EACH(arrival, &plan->arrivals)
        if (arriving && arrival->exec == EXEC_STALE && l->source->index != l->careless)
            insert_inst(l->function, arrival->from, NULL,
                        new_alu(l->function, mask_op(target, OP_s_mov_b64), l->exec,
                                no_lanes(target), NO_PAIR));
    WaitList wait_list = merge_arrivals(l, plan);
    Waiting own = VEC_POP(&wait_list);
    if (!equals(own.values[0], 0) && arriving)
        emit(l, OP_s_or_b64, l->exec, l->exec, mask_of(l, &own));
    else if (!equals(own.values[0], 0))
        emit(l, OP_s_mov_b64, l->exec, mask_of(l, &own), NO_PAIR);
    if (wait_list.count && !nonempty) {
        MBlock *guard = branch_on(l, OP_s_cbranch_execz);
        start_block(l, guard);
        go_to_next(l, copy_wait_list(l, &wait_list), EXEC_HARMLESS, false);
        l->at = guard;
    }
    if (l->source->loop == l->source) {
        open_loop(l, plan, &wait_list, &own);
        return wait_list;
    }
    start_block(l, l->at);
    for (size_t i = 0; i < plan->phis.count; i++) {
        MInst *phi = new_phi(l->function, plan->phis.items[i]->dst[0].at[0], 1);
        remove_inst(plan->phis.items[i]);
        phi->src[0].at[0] = own.values[l->mask_parts + i];
        insert_inst(l->function, l->at, NULL, phi);
    }
    return wait_list;
}

static void place_block(Lineariser *l, MBlock *block)
{
    WaitList wait_list = {0};
    l->source = block;
    if (block->index)
        wait_list = enter_block(l, &l->plans[block->index]);
    else
        start_block(l, NULL);
    /* The logical block keeps its `first`, by which removable() knows that it was not empty. */
    FOR_EACH_MINST(inst, block)
        insert_inst(l->function, l->at, NULL, inst);

    if (block->branch == BRANCH_ALWAYS) {
        follow_edge(l, wait_list, 0);
    } else if (block->branch == BRANCH_LANES) {
        follow_divergent_branch(l, wait_list);
    } else if (block->branch == BRANCH_SCALAR) {
        MBlock *fork = branch_on(l, block->branch_op);
        for (uint32_t edge = 0; edge < 2; edge++) {
            start_block(l, fork);
            follow_edge(l, copy_wait_list(l, &wait_list), edge);
        }
    }
}

void linearise(MFunction *function)
{
    Arena scratch = {0};
    Lineariser l = {.function = function,
                    .arena = &scratch,
                    .logical = function->blocks.items,
                    .count = (uint32_t)function->blocks.count,
                    .mask_parts = target_mask_dwords(function->target),
                    .exec = exec_mask(function->target),
                    .uses = count_uses(function)};
    l.plans = ARENA_NEW(&scratch, BlockPlan, l.count);
    survey(&l);
    function->blocks.items = NULL;
    function->blocks.count = function->blocks.capacity = 0;
    for (uint32_t b = 0; b < l.count; b++)
        if (!removable(l.logical[b]))
            place_block(&l, l.logical[b]);
    arena_free(&scratch);
}
