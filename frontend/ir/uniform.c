/*
 * Divergence spreads along uses, and from a divergent branch to the phis where its paths meet.
 * Those places are found by sending a different label down each path, in an order in which every
 * loop is followed by a node that stands for its next iteration.
 */
#include "frontend/ir/uniform.h"

#define NO_NODE UINT32_MAX

/* Paths that meet late and often take quadratic time to follow, so past this the worst is assumed.
 */
enum { FREE_VISITS = 1 << 20, VISITS_PER_NODE = 64 };

typedef struct {
    uint32_t *items, count;
} MinHeap;

static void heap_push(MinHeap *heap, uint32_t item)
{
    uint32_t at = heap->count++;
    for (; at && heap->items[(at - 1) / 2] > item; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
}

static uint32_t heap_pop(MinHeap *heap)
{
    uint32_t least = heap->items[0], item = heap->items[--heap->count], at = 0;
    for (uint32_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && heap->items[child + 1] < heap->items[child];
        if (item <= heap->items[child])
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = item;
    return least;
}

typedef struct {
    const IrBlock *block;
    const IrLoop *loop; /* if it stands for the next iteration; `block` is then the header */
    uint64_t label;     /* 0 unless it is on the frontier */
    uint32_t meeting;   /* where the paths from this divergent node are one again, once known */
} Node;

typedef struct {
    const IrLoops *loops;
    IrUses uses;
    IrDivergence result;
    Arena arena;
    VEC(const IrValue *) values; /* divergent, but their users are not yet visited */
    Node *nodes;
    uint32_t node_count, *block_node, *loop_node;
    MinHeap splits; /* divergent nodes not yet followed, counted from the end */
    MinHeap frontier;
    uint64_t last_label, visits;
} Analysis;

static void add_split(Analysis *a, uint32_t node)
{
    heap_push(&a->splits, a->node_count - node);
}

static void mark(Analysis *a, const IrValue *value)
{
    if (a->result.value[value->id] || (ir_intrinsic_traits(ir_intrinsic_of(value)) & IR_UNIFORM))
        return;
    a->result.value[value->id] = true;
    VEC_PUSH_IN(&a->arena, &a->values, value);
    const IrBlock *block = value->parent;
    if (!block || value != block->last || value->block_count < 2)
        return;
    a->result.branch[block->id] = true;
    if (a->loops->order.position[block->id] != IR_UNREACHED)
        add_split(a, a->block_node[block->id]);
}

static void mark_join(Analysis *a, const IrBlock *block)
{
    if (a->result.join[block->id])
        return;
    a->result.join[block->id] = true;
    for (const IrInst *phi = block->first; phi->op == IR_PHI; phi = phi->next)
        mark(a, phi);
}

static void mark_loop(Analysis *a, const IrLoop *loop)
{
    if (a->result.loop[loop->id])
        return;
    a->result.loop[loop->id] = true;
    add_split(a, a->loop_node[loop->id]);
    for (uint32_t i = 0; i < loop->block_count; i++)
        FOR_EACH_INST(inst, loop->blocks[i])
            for (uint32_t u = a->uses.start[inst->id]; u < a->uses.start[inst->id + 1]; u++)
                if (!ir_loop_contains(a->loops, loop, a->uses.uses[u].user->parent))
                    mark(a, a->uses.uses[u].user);
}

static void arrive(Analysis *a, uint32_t index, uint64_t label)
{
    Node *node = &a->nodes[index];
    if (!node->label) {
        node->label = label;
        heap_push(&a->frontier, index);
    } else if (node->label != label) {
        node->label = ++a->last_label;
        mark_join(a, node->block);
    }
}

/* Going round a loop that the split is not in changes nothing: all its lanes have one label. */
static void take_edge(Analysis *a, uint32_t split, uint32_t from, const IrBlock *to, uint64_t label)
{
    uint32_t target = a->block_node[to->id];
    if (target > from)
        arrive(a, target, label);
    else if (target <= split)
        arrive(a, a->loop_node[a->loops->innermost[to->id]->id], label);
}

static void leave_split(Analysis *a, uint32_t split)
{
    const IrLoop *loop = a->nodes[split].loop;
    for (uint32_t i = 0; i < (loop ? loop->block_count : 1); i++) {
        const IrInst *branch = (loop ? loop->blocks[i] : a->nodes[split].block)->last;
        for (uint32_t edge = 0; edge < branch->block_count; edge++) {
            const IrBlock *to = branch->blocks[edge];
            if (!loop || !ir_loop_contains(a->loops, loop, to))
                take_edge(a, split, split, to, ++a->last_label);
        }
    }
}

static bool is_outside_inner_loops(const Analysis *a, uint32_t split, uint32_t node)
{
    return !a->nodes[node].loop || a->block_node[a->nodes[node].block->id] <= split;
}

static void follow_split(Analysis *a, uint32_t split)
{
    leave_split(a, split);
    while (a->frontier.count) {
        uint32_t index = heap_pop(&a->frontier);
        Node *node = &a->nodes[index];
        uint64_t label = node->label;
        node->label = 0;
        a->visits++;
        if (!a->frontier.count || node->loop) {
            /* If other lanes are past the loop, its own split takes over. */
            if (a->frontier.count)
                mark_loop(a, node->loop);
            a->nodes[split].meeting = index;
            break;
        }
        /* What no other path can enter was seen already, from its own split. */
        if (node->meeting <= a->frontier.items[0] &&
            is_outside_inner_loops(a, split, node->meeting)) {
            arrive(a, node->meeting, label);
            continue;
        }
        for (uint32_t i = 0; i < node->block->last->block_count; i++)
            take_edge(a, split, index, node->block->last->blocks[i], label);
    }
    while (a->frontier.count)
        a->nodes[heap_pop(&a->frontier)].label = 0;
}

/* With no order to follow, any merge may be a join and any loop may be left unevenly. */
static void assume_the_worst(Analysis *a)
{
    for (uint32_t i = 0; i < a->loops->order.count; i++)
        if (a->loops->order.blocks[i]->preds.count > 1)
            mark_join(a, a->loops->order.blocks[i]);
    for (uint32_t i = 0; i < a->loops->count; i++)
        mark_loop(a, &a->loops->loops[i]);
    a->splits.count = 0;
}

static void number_nodes(Analysis *a)
{
    const IrOrder *order = &a->loops->order;
    for (uint32_t i = 0; i < order->count; i++) {
        const IrBlock *block = order->blocks[i];
        a->block_node[block->id] = a->node_count;
        a->nodes[a->node_count++] = (Node){.block = block, .meeting = NO_NODE};
        const IrLoop *loop = a->loops->innermost[block->id];
        for (; loop && loop->blocks[loop->block_count - 1] == block; loop = loop->parent) {
            a->loop_node[loop->id] = a->node_count;
            a->nodes[a->node_count++] = (Node){loop->header, loop, 0, NO_NODE};
        }
    }
}

static bool is_source(const IrInst *inst)
{
    switch (inst->op) {
    case IR_LOAD: {
        uint32_t space = inst->operands[0]->type->space;
        return space == IR_SPACE_PRIVATE || space == IR_SPACE_FLAT;
    }
    case IR_ATOMICRMW:
    case IR_CMPXCHG:
    case IR_VA_ARG: return true;
    case IR_CALL: return ir_intrinsic_traits(ir_intrinsic_of(inst)) & IR_DIVERGENT;
    default: return false;
    }
}

IrDivergence ir_divergence(Arena *arena, const IrFunction *function, const IrLoops *loops)
{
    uint32_t blocks = function->block_count, nodes = blocks + loops->count;
    Analysis a = {.loops = loops,
                  .result = {ARENA_NEW(arena, bool, function->value_count),
                             ARENA_NEW(arena, bool, blocks), ARENA_NEW(arena, bool, blocks),
                             ARENA_NEW(arena, bool, loops->count)}};
    a.uses = ir_uses(&a.arena, function);
    a.nodes = ARENA_NEW(&a.arena, Node, nodes);
    a.block_node = ARENA_NEW(&a.arena, uint32_t, blocks);
    a.loop_node = ARENA_NEW(&a.arena, uint32_t, loops->count);
    a.splits.items = ARENA_NEW(&a.arena, uint32_t, nodes);
    a.frontier.items = ARENA_NEW(&a.arena, uint32_t, nodes);
    number_nodes(&a);
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (!ir_is_kernel(function) && !(function->argument_attrs[i].flags & IR_ATTR_INREG))
            mark(&a, function->arguments[i]);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            if (is_source(inst))
                mark(&a, inst);
    while (a.values.count || a.splits.count) {
        if (a.values.count) {
            uint32_t id = VEC_POP(&a.values)->id;
            for (uint32_t u = a.uses.start[id]; u < a.uses.start[id + 1]; u++)
                mark(&a, a.uses.uses[u].user);
        } else if (loops->irreducible ||
                   a.visits > FREE_VISITS + (uint64_t)VISITS_PER_NODE * nodes) {
            assume_the_worst(&a);
        } else {
            follow_split(&a, a.node_count - heap_pop(&a.splits));
        }
    }
    arena_free(&a.arena);
    return a.result;
}
