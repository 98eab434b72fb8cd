#include "frontend/verify/steering/coverage.h"

typedef VEC(size_t) Positions;

static void add_function(Coverage *coverage, const IrFunction *function)
{
    int_map_at(&coverage->starts, (uintptr_t)function)->number = coverage->blocks.count + 1;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INST(inst, block) {
            const IrFunction *callee = inst->op == IR_CALL ? ir_callee(inst) : NULL;
            if (!callee || !callee->first)
                continue;
            IntValue *known = int_map_at(&coverage->calls, (uintptr_t)callee);
            if (!known->pointer)
                known->pointer = ARENA_NEW(&coverage->arena, Positions, 1);
            VEC_PUSH_IN(&coverage->arena, (Positions *)known->pointer, coverage->blocks.count);
        }
        VEC_PUSH_IN(&coverage->arena, &coverage->blocks, (BlockCount){.block = block});
    }
}

void coverage_create(Coverage *coverage, const Harness *harness)
{
    *coverage = (Coverage){0};
    /* The copy that the harness may call has the blocks of the function itself. */
    add_function(coverage, harness->callee);
    int_map_at(&coverage->starts, (uintptr_t)harness->function)->number = 1;
    FOR_EACH(function, &harness->summary.functions)
        if (*function != harness->function)
            add_function(coverage, *function);
}

void coverage_free(Coverage *coverage)
{
    int_map_free(&coverage->starts);
    int_map_free(&coverage->calls);
    arena_free(&coverage->arena);
}

size_t coverage_position(const Coverage *coverage, const IrBlock *block)
{
    const IntValue *start = int_map_find(&coverage->starts, (uintptr_t)block->parent);
    return start ? start->number - 1 + block->id : NO_BLOCK;
}

void coverage_begin_run(Coverage *coverage)
{
    FOR_EACH(position, &coverage->entered)
        coverage->blocks.items[*position].latest = 0;
    coverage->entered.count = 0;
}

void coverage_enter(Coverage *coverage, size_t position, unsigned lanes)
{
    BlockCount *count = &coverage->blocks.items[position];
    if (!count->latest)
        VEC_PUSH_IN(&coverage->arena, &coverage->entered, position);
    count->latest += lanes;
}

void coverage_keep_run(Coverage *coverage, unsigned most_lanes)
{
    FOR_EACH(position, &coverage->entered) {
        BlockCount *count = &coverage->blocks.items[*position];
        count->lanes += MIN_OF(count->latest, most_lanes);
    }
}

static void reach(Positions *queue, uint32_t *distances, size_t from, size_t position)
{
    if (distances[position] != UNREACHABLE)
        return;
    distances[position] = distances[from] + 1;
    VEC_PUSH(queue, position);
}

void coverage_distances(const Coverage *coverage, size_t goal, uint32_t *distances)
{
    for (size_t i = 0; i < coverage->blocks.count; i++)
        distances[i] = i == goal ? 0 : UNREACHABLE;
    Positions queue = {0};
    VEC_PUSH(&queue, goal);
    for (size_t next = 0; next < queue.count; next++) {
        size_t position = queue.items[next];
        const IrBlock *block = coverage->blocks.items[position].block;
        FOR_EACH(pred, &block->preds)
            reach(&queue, distances, position, coverage_position(coverage, *pred));
        const IntValue *calls =
            block->previous ? NULL : int_map_find(&coverage->calls, (uintptr_t)block->parent);
        if (calls)
            FOR_EACH(caller, (const Positions *)calls->pointer)
                reach(&queue, distances, position, *caller);
    }
    VEC_FREE(&queue);
}
