#include "frontend/verify/steering/steering.h"

#include "frontend/ir/cfg.h"
#include "frontend/verify/inputs/placement.h"
#include "frontend/verify/steering/solver.h"

enum {
    MOST_ROUNDS = 12, /* of solving and running again, in one trial */
    MOST_FAILURES = 4,
    MOST_TRIALS_FOR_GOAL = 200,
    ENOUGH_LANES = 640,
    RARE_ONE_IN = 8,
    SOLVER_STEPS = 200,
    SOLVER_WORK = 100,
    MOST_TRIES_IN_RUN = 4 * WAVE_LANES,
    STEPS_PER_TURN_AT_LEAST = 32,
    MOST_STEPS = 1 << 21,
};

typedef struct {
    uint32_t trials, failures;
} Effort;

struct Steering {
    InputPlan *plan;
    Arena arena;
    Coverage coverage;
    Effort *efforts;     /* by block */
    uint32_t *distances; /* by block */
    IntMap loops;        /* by function */
    size_t goal;

    /* Of the trial that is being steered. */
    bool is_solving;
    const IrLoop *loop; /* that has to turn more often, or NULL */
    uint64_t turns;
    bool loop_is_new; /* the run at hand has asked for it */

    /* Of the run at hand. */
    Accesses accesses;
    IntMap settled; /* the work-items that need no further change */
    IntMap bytes;   /* by slot and offset: new bits, with their mask in the next byte */
    unsigned tries;
    uint32_t least_group[3], least_groups[3];
};

static uint64_t byte_key(uint32_t slot, int64_t offset)
{
    return (uint64_t)slot << 40 ^ (uint64_t)offset;
}

static void begin_run(void *self)
{
    Steering *steering = self;
    coverage_begin_run(&steering->coverage);
    accesses_free(&steering->accesses);
    int_map_free(&steering->settled);
    int_map_free(&steering->bytes);
    steering->settled = steering->bytes = (IntMap){0};
    steering->tries = 0;
    for (unsigned axis = 0; axis < 3; axis++)
        steering->least_group[axis] = steering->least_groups[axis] = 0;
}

static void note_access(void *self, const InterpAccess *access)
{
    Steering *steering = self;
    if (steering->is_solving)
        accesses_note(&steering->accesses, access);
}

static const IrLoops *loops_of(Steering *steering, const IrFunction *function)
{
    IntValue *known = int_map_at(&steering->loops, (uintptr_t)function);
    if (!known->pointer) {
        IrLoops loops = ir_loops(&steering->arena, function);
        known->pointer = arena_copy(&steering->arena, &loops, sizeof loops);
    }
    return known->pointer;
}

static void ask_for_turns(Steering *steering, const Change *change)
{
    const IrLoop *loop = loops_of(steering, change->header->parent)->innermost[change->header->id];
    if (!loop || loop->header != change->header || steering->loop)
        return;
    steering->loop = loop;
    steering->turns = change->bits + 1;
    steering->loop_is_new = true;
}

/* Where lanes share an input, the first to want it changed has its way. */
static bool is_contested(const Steering *steering, const Solver *solver)
{
    FOR_EACH(change, &solver->changes)
        for (unsigned i = 0; change->kind == CHANGE_BITS && i < sizeof change->mask; i++)
            if ((uint8_t)(change->mask >> 8 * i) &&
                int_map_find(&steering->bytes, byte_key(change->slot, change->offset + i)))
                return true;
    return false;
}

static void take_change(Steering *steering, const Change *change)
{
    uint32_t *least =
        change->kind == CHANGE_GROUP_SIZE ? steering->least_group : steering->least_groups;
    if (change->kind == CHANGE_TURNS)
        ask_for_turns(steering, change);
    else if (change->kind != CHANGE_BITS)
        least[change->slot] = MAX_OF(least[change->slot], (uint32_t)change->bits);
    for (unsigned i = 0; change->kind == CHANGE_BITS && i < sizeof change->mask; i++) {
        uint64_t mask = (uint8_t)(change->mask >> 8 * i), bits = change->bits >> 8 * i & mask;
        if (!mask)
            continue;
        IntValue *byte = int_map_at(&steering->bytes, byte_key(change->slot, change->offset + i));
        byte->number = (byte->number & ~mask) | bits | mask << 8;
    }
}

static const IrBlock *best_successor(const Steering *steering, const IrInst *branch, size_t taken)
{
    const IrBlock *best = NULL;
    uint32_t least = steering->distances[taken];
    for (uint32_t i = 0; i < branch->block_count; i++) {
        uint32_t distance =
            steering->distances[coverage_position(&steering->coverage, branch->blocks[i])];
        if (distance < least) {
            least = distance;
            best = branch->blocks[i];
        }
    }
    return best;
}

static bool leaves_loop(Steering *steering, const InterpArrival *arrival)
{
    const IrFunction *function = arrival->block->parent;
    if (!steering->loop || steering->loop_is_new || steering->loop->header->parent != function)
        return false;
    const IrLoops *loops = loops_of(steering, function);
    return ir_loop_contains(loops, steering->loop, arrival->branch->parent) &&
           !ir_loop_contains(loops, steering->loop, arrival->block);
}

static void redirect(Steering *steering, const InputGenerator *generator,
                     const InterpArrival *arrival, size_t taken)
{
    const IrInst *branch = arrival->branch;
    bool prolongs = steering->turns && leaves_loop(steering, arrival);
    const IrBlock *target = best_successor(steering, branch, taken);
    if (!prolongs && (!target || steering->tries > MOST_TRIES_IN_RUN))
        return;
    Solver solver = {generator, &steering->accesses, arrival->run, .wave = arrival->wave};
    FOR_EACH_BIT(lane, arrival->lanes) {
        solver.lane = (unsigned)lane;
        solver.item = arrival->first_item + lane;
        solver.steps_left = SOLVER_STEPS;
        solver.changes.count = 0;
        if (int_map_find(&steering->settled, solver.item))
            continue;
        steering->tries++;
        steering->plan->work += SOLVER_WORK;
        bool solved =
            prolongs ? solve_more_turns(&solver, (Term){branch->operands[0], 0, 0}, steering->turns)
                     : solve_branch(&solver, branch, target);
        if (!solved || is_contested(steering, &solver))
            continue;
        FOR_EACH(change, &solver.changes) {
            take_change(steering, change);
            if (change->kind != CHANGE_TURNS)
                int_map_at(&steering->settled, solver.item);
        }
    }
    VEC_FREE(&solver.changes);
}

static void note_arrival(void *self, const InputGenerator *generator, const InterpArrival *arrival)
{
    Steering *steering = self;
    size_t position = coverage_position(&steering->coverage, arrival->block);
    if (position == NO_BLOCK)
        return;
    coverage_enter(&steering->coverage, position, (unsigned)__builtin_popcountll(arrival->lanes));
    if (!steering->is_solving)
        return;
    FOR_EACH_BIT(lane, position == steering->goal ? arrival->lanes : 0)
        int_map_at(&steering->settled, arrival->first_item + lane);
    if (arrival->branch && arrival->branch->block_count > 1)
        redirect(steering, generator, arrival, position);
}

Steering *steering_create(InputPlan *plan)
{
    Steering *steering = HEAP_NEW(Steering, 1);
    steering->plan = plan;
    coverage_create(&steering->coverage, plan->harness);
    steering->efforts = ARENA_NEW(&steering->arena, Effort, steering->coverage.blocks.count);
    steering->distances = ARENA_NEW(&steering->arena, uint32_t, steering->coverage.blocks.count);
    plan->listener = (RunListener){steering, begin_run, note_access, note_arrival};
    return steering;
}

void steering_free(Steering *steering)
{
    begin_run(steering);
    coverage_free(&steering->coverage);
    int_map_free(&steering->loops);
    arena_free(&steering->arena);
    free(steering);
}

const Coverage *steering_coverage(const Steering *steering)
{
    return &steering->coverage;
}

void steering_count_run(Steering *steering)
{
    coverage_keep_run(&steering->coverage,
                      plan_lanes_differ(steering->plan) ? steering->plan->wave_lanes : 1);
}

/* Whether some branch that has run chooses between this block and another. */
static bool is_within_reach(const Coverage *coverage, const IrBlock *block)
{
    if (block->first->op == IR_UNREACHABLE)
        return false;
    FOR_EACH(pred, &block->preds)
        if ((*pred)->last->block_count > 1 && !ir_is_constant((*pred)->last->operands[0]) &&
            coverage->blocks.items[coverage_position(coverage, *pred)].lanes)
            return true;
    return false;
}

bool steering_choose_goal(Steering *steering)
{
    const Coverage *coverage = &steering->coverage;
    uint64_t all = coverage->blocks.items[0].lanes;
    steering->goal = NO_BLOCK;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < coverage->blocks.count; i++) {
        const BlockCount *count = &coverage->blocks.items[i];
        const Effort *effort = &steering->efforts[i];
        uint64_t rank = (uint64_t)effort->trials * ENOUGH_LANES + count->lanes;
        /* A block that has needed steering goes on needing it. */
        bool is_rare =
            count->lanes < ENOUGH_LANES && count->lanes * (effort->trials ? 2 : RARE_ONE_IN) < all;
        if (!is_rare || rank >= least || effort->failures >= MOST_FAILURES ||
            effort->trials >= MOST_TRIALS_FOR_GOAL || !is_within_reach(coverage, count->block))
            continue;
        least = rank;
        steering->goal = i;
    }
    steering->plan->work += coverage->blocks.count;
    return steering->goal != NO_BLOCK;
}

static bool change_cells(const Steering *steering, Trial *trial)
{
    bool changed = false;
    FOR_EACH(cell, &trial->cells) {
        for (unsigned i = 0; i < cell->size && steering->bytes.count && !cell->is_address; i++) {
            const IntValue *byte =
                int_map_find(&steering->bytes, byte_key(cell->slot, cell->offset + i));
            uint64_t mask = byte ? byte->number >> 8 << 8 * i : 0, old = cell->bits;
            if (byte)
                cell->bits = (old & ~mask) | (byte->number << 8 * i & mask);
            changed |= cell->bits != old;
        }
    }
    return changed;
}

static void allow_turns(const Steering *steering, Trial *trial)
{
    uint64_t steps = 0;
    for (uint32_t i = 0; i < steering->loop->block_count; i++)
        FOR_EACH_INST(inst, steering->loop->blocks[i])
            steps++;
    if (!steering->plan->request->max_steps)
        trial->max_steps +=
            MIN_OF(MAX_OF(steps, STEPS_PER_TURN_AT_LEAST) * steering->turns, MOST_STEPS);
    trial->is_enlarged = true;
}

/* Returns whether there is a reason to run again. */
static bool apply_changes(Steering *steering, Trial *trial)
{
    bool changed = change_cells(steering, trial);
    changed |= trial_enlarge(steering->plan, trial, steering->least_group, steering->least_groups);
    if (steering->loop_is_new) {
        steering->loop_is_new = false;
        allow_turns(steering, trial);
        return true;
    }
    steering->turns = 0;
    return changed;
}

bool steering_run(Steering *steering, Trial *trial, Reference *reference)
{
    InputPlan *plan = steering->plan;
    const BlockCount *goal = &steering->coverage.blocks.items[steering->goal];
    Effort *effort = &steering->efforts[steering->goal];
    coverage_distances(&steering->coverage, steering->goal, steering->distances);
    if (plan_lanes_differ(plan) && !(plan->races && effort->trials % 2) &&
        trial_items(trial) == 1 && !pointers_overlap(plan, trial) &&
        plan->most_items >= plan->wave_lanes)
        trial_set_items(plan, trial, plan->wave_lanes);
    steering->is_solving = true;
    steering->loop = NULL;
    steering->loop_is_new = false;
    bool defined = reference_run(plan, trial, NULL, true, reference);
    for (unsigned round = 1; defined && round < MOST_ROUNDS; round++) {
        if (goal->latest >= MIN_OF(divide_up(trial_items(trial), 2), plan->wave_lanes) ||
            (goal->latest && round > MOST_ROUNDS / 2) || !apply_changes(steering, trial))
            break;
        reference_free(reference);
        defined = reference_run(plan, trial, NULL, true, reference);
    }
    steering->is_solving = false;
    effort->trials++;
    effort->failures = defined && goal->latest ? 0 : effort->failures + 1;
    return defined;
}
