/* Dominators and post-dominators, by the semi-dominator method with path compression. */
#include "frontend/ir/cfg.h"

/* Nodes are blocks by id; a reversed graph has one more, the virtual exit, as its root. */
typedef struct {
    const IrFunction *function;
    Arena *arena;
    bool reversed;
    IrBlock **blocks;
    bool *follows_root;
    uint32_t *number; /* by node: its place in depth-first order, or IR_UNREACHED */
    uint32_t count;
    /* By number: */
    uint32_t *node, *parent, *semi, *label, *ancestor, *dominator;
    uint32_t *stack, *next_edge;
} Search;

static uint32_t edge_count(const IrBlock *block, bool backwards)
{
    return backwards ? (uint32_t)block->preds.count : block->last->block_count;
}

static uint32_t edge_target(const IrBlock *block, bool backwards, uint32_t index)
{
    return (backwards ? block->preds.items[index] : block->last->blocks[index])->id;
}

static uint32_t visit(Search *s, uint32_t node, uint32_t parent)
{
    uint32_t number = s->number[node] = s->count++;
    s->node[number] = node;
    s->parent[number] = s->ancestor[number] = parent;
    s->semi[number] = s->label[number] = number;
    return number;
}

static void search_from(Search *s, uint32_t node)
{
    uint32_t depth = 0;
    s->stack[depth++] = visit(s, node, 0);
    while (depth) {
        uint32_t top = s->stack[depth - 1];
        const IrBlock *block = s->blocks[s->node[top]];
        if (s->next_edge[top] == edge_count(block, s->reversed)) {
            depth--;
            continue;
        }
        uint32_t target = edge_target(block, s->reversed, s->next_edge[top]++);
        if (s->number[target] == IR_UNREACHED)
            s->stack[depth++] = visit(s, target, top);
    }
}

static void search_from_exits(Search *s)
{
    visit(s, s->function->block_count, 0);
    FOR_EACH_BLOCK(block, s->function) {
        s->follows_root[block->id] = !block->last->block_count;
        if (s->follows_root[block->id])
            search_from(s, block->id);
    }
    /* What is left never ends. The last block in order lies in an endless loop, not before it. */
    IrOrder order = ir_reverse_post_order(s->arena, s->function);
    for (uint32_t i = order.count; i--;) {
        uint32_t node = order.blocks[i]->id;
        if (s->number[node] == IR_UNREACHED) {
            s->follows_root[node] = true;
            search_from(s, node);
        }
    }
}

/* The node of least semi-dominator on the tree path above `number`, among those past `linked`. */
static uint32_t evaluate(Search *s, uint32_t number, uint32_t linked)
{
    uint32_t depth = 0;
    for (uint32_t at = number; at > linked && s->ancestor[at] > linked; at = s->ancestor[at])
        s->stack[depth++] = at;
    while (depth) {
        uint32_t at = s->stack[--depth], above = s->ancestor[at];
        if (s->semi[s->label[above]] < s->semi[s->label[at]])
            s->label[at] = s->label[above];
        s->ancestor[at] = s->ancestor[above];
    }
    return s->label[number];
}

static void find_dominators(Search *s)
{
    for (uint32_t at = s->count; --at;) {
        const IrBlock *block = s->blocks[s->node[at]];
        uint32_t semi = s->follows_root[block->id] ? 0 : s->parent[at];
        for (uint32_t i = 0; i < edge_count(block, !s->reversed); i++) {
            uint32_t from = s->number[edge_target(block, !s->reversed, i)];
            if (from != IR_UNREACHED) {
                uint32_t candidate = s->semi[evaluate(s, from, at)];
                semi = MIN_OF(semi, candidate);
            }
        }
        s->semi[at] = semi;
    }
    for (uint32_t at = 1; at < s->count; at++) {
        uint32_t dominator = s->parent[at];
        while (dominator > s->semi[at])
            dominator = s->dominator[dominator];
        s->dominator[at] = dominator;
    }
}

static IrDominators lay_out_tree(Arena *arena, Search *s)
{
    uint32_t blocks = s->function->block_count, first = s->reversed;
    IrDominators tree = {.parent = ARENA_NEW(arena, IrBlock *, blocks),
                         .preorder = ARENA_NEW(arena, IrBlock *, blocks),
                         .count = s->count - first,
                         .enter = ARENA_NEW(arena, uint32_t, blocks),
                         .leave = ARENA_NEW(arena, uint32_t, blocks),
                         .depth = ARENA_NEW(arena, uint32_t, blocks)};
    uint32_t *size = ARENA_NEW(s->arena, uint32_t, s->count);
    uint32_t *free_slot = ARENA_NEW(s->arena, uint32_t, s->count);
    for (uint32_t at = s->count; at--;) {
        size[at]++;
        if (at)
            size[s->dominator[at]] += size[at];
    }
    for (uint32_t at = first; at < s->count; at++) {
        uint32_t id = s->node[at], above = s->dominator[at];
        tree.enter[id] = free_slot[above];
        tree.leave[id] = free_slot[above] += size[at];
        free_slot[at] = tree.enter[id] + 1;
        tree.preorder[tree.enter[id]] = s->blocks[id];
        tree.parent[id] = at ? s->blocks[s->node[above]] : NULL;
        tree.depth[id] = tree.parent[id] ? tree.depth[s->node[above]] + 1 : 0;
    }
    return tree;
}

static IrDominators dominators(Arena *arena, const IrFunction *function, bool reversed)
{
    Arena scratch = {0};
    uint32_t nodes = function->block_count + 1;
    Search s = {.function = function, .arena = &scratch, .reversed = reversed};
    uint32_t **arrays[] = {&s.number,   &s.node,      &s.parent, &s.semi,     &s.label,
                           &s.ancestor, &s.dominator, &s.stack,  &s.next_edge};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = ARENA_NEW(&scratch, uint32_t, nodes);
    s.blocks = ARENA_NEW(&scratch, IrBlock *, nodes);
    s.follows_root = ARENA_NEW(&scratch, bool, nodes);
    for (uint32_t i = 0; i < nodes; i++)
        s.number[i] = IR_UNREACHED;
    FOR_EACH_BLOCK(block, function)
        s.blocks[block->id] = block;
    if (reversed)
        search_from_exits(&s);
    else
        search_from(&s, function->first->id);
    find_dominators(&s);
    IrDominators tree = lay_out_tree(arena, &s);
    arena_free(&scratch);
    return tree;
}

IrDominators ir_dominators(Arena *arena, const IrFunction *function)
{
    return dominators(arena, function, false);
}

IrDominators ir_post_dominators(Arena *arena, const IrFunction *function)
{
    return dominators(arena, function, true);
}

bool ir_dominates(const IrDominators *tree, const IrBlock *a, const IrBlock *b)
{
    return tree->leave[b->id] && tree->enter[a->id] <= tree->enter[b->id] &&
           tree->leave[b->id] <= tree->leave[a->id];
}
