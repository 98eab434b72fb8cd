/* Dominators, by the semi-dominator method with path compression. */
#include "frontend/ir/cfg.h"

/* Nodes are blocks by id. */
typedef struct {
    const IrFunction *function;
    Arena *arena;
    IrBlock **blocks;
    uint32_t *number; /* by node: its place in depth-first order, or IR_UNREACHED */
    uint32_t count;
    /* By number: */
    uint32_t *node, *parent, *semi, *label, *ancestor, *dominator;
    uint32_t *stack, *next_edge;
} Search;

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
        if (s->next_edge[top] == block->last->block_count) {
            depth--;
            continue;
        }
        uint32_t target = block->last->blocks[s->next_edge[top]++]->id;
        if (s->number[target] == IR_UNREACHED)
            s->stack[depth++] = visit(s, target, top);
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
        uint32_t semi = s->parent[at];
        FOR_EACH(pred, &block->preds) {
            uint32_t from = s->number[(*pred)->id];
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
    uint32_t blocks = s->function->block_count;
    IrDominators tree = {.parent = ARENA_NEW(arena, IrBlock *, blocks),
                         .preorder = ARENA_NEW(arena, IrBlock *, blocks),
                         .count = s->count,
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
    for (uint32_t at = 0; at < s->count; at++) {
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

IrDominators ir_dominators(Arena *arena, const IrFunction *function)
{
    Arena scratch = {0};
    uint32_t nodes = function->block_count;
    Search s = {.function = function, .arena = &scratch};
    uint32_t **arrays[] = {&s.number,   &s.node,      &s.parent, &s.semi,     &s.label,
                           &s.ancestor, &s.dominator, &s.stack,  &s.next_edge};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = ARENA_NEW(&scratch, uint32_t, nodes);
    s.blocks = ARENA_NEW(&scratch, IrBlock *, nodes);
    for (uint32_t i = 0; i < nodes; i++)
        s.number[i] = IR_UNREACHED;
    FOR_EACH_BLOCK(block, function)
        s.blocks[block->id] = block;
    search_from(&s, function->first->id);
    find_dominators(&s);
    IrDominators tree = lay_out_tree(arena, &s);
    arena_free(&scratch);
    return tree;
}

bool ir_dominates(const IrDominators *tree, const IrBlock *a, const IrBlock *b)
{
    return tree->leave[b->id] && tree->enter[a->id] <= tree->enter[b->id] &&
           tree->leave[b->id] <= tree->leave[a->id];
}
