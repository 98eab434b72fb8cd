/* Makes the machine blocks, in the order that machine.h describes, with critical edges split. */
#include "frontend/lower/select/selector.h"

typedef struct Node {
    IrBlock *block;
    struct Node *parent, *first_child, *sibling;
    MBlock *splits[2]; /* by successor */
} Node;

static const IrLoop *loop_of(const Selector *s, const IrBlock *block)
{
    return s->loops.innermost[block->id];
}

/* The dominator tree, except that a loop's exits hang from its preheader. */
static Node *build_tree(Selector *s)
{
    IrDominators dominators = ir_dominators(s->arena, s->function);
    Node *nodes = ARENA_NEW(s->arena, Node, s->function->block_count);
    for (uint32_t i = s->loops.order.count; i--;) {
        IrBlock *block = s->loops.order.blocks[i], *parent = dominators.parent[block->id];
        Node *node = &nodes[block->id];
        node->block = block;
        if (!parent)
            continue;
        while (loop_of(s, parent) && !ir_loop_contains(&s->loops, loop_of(s, parent), block))
            parent = dominators.parent[loop_of(s, parent)->header->id];
        node->parent = &nodes[parent->id];
        node->sibling = node->parent->first_child;
        node->parent->first_child = node;
    }
    return nodes;
}

static MBlock *add_block(Selector *s, IrBlock *source, const IrBlock *beside)
{
    const IrLoop *loop = loop_of(s, beside);
    MBlock *block = new_block(s->machine);
    s->sources[block->index] = source;
    if (source)
        s->blocks[source->id] = block;
    block->splits_edge = !source;
    block->branch_loc = beside->last->loc;
    block->loop = loop ? s->blocks[loop->header->id] : NULL;
    block->depth = loop ? loop->depth : 0;
    if (block->loop == block && loop->parent)
        block->outer = s->blocks[loop->parent->header->id];
    return block;
}

static void place(Selector *s, Node *node)
{
    const IrInst *branch = node->block->last;
    add_block(s, node->block, node->block);
    if (branch->block_count != 2)
        return;
    /* A back edge, whose target is placed already, comes last. */
    uint32_t first = s->blocks[branch->blocks[0]->id] != NULL;
    for (uint32_t i = 0; i < 2; i++)
        if (branch->blocks[first ^ i]->preds.count > 1)
            node->splits[first ^ i] = add_block(s, NULL, node->block);
}

static void link_blocks(Selector *s, const Node *nodes)
{
    FOR_EACH_MBLOCK(block, s->machine) {
        const IrBlock *source = s->sources[block->index];
        if (!source) {
            const MBlock *from = block->preds.items[0];
            const IrInst *branch = s->sources[from->index]->last;
            add_edge(s->machine, block, s->blocks[branch->blocks[from->succs[1] == block]->id]);
            continue;
        }
        for (uint32_t i = 0; i < source->last->block_count; i++) {
            MBlock *split = nodes[source->id].splits[i];
            add_edge(s->machine, block, split ? split : s->blocks[source->last->blocks[i]->id]);
        }
    }
}

void lay_out_blocks(Selector *s)
{
    s->blocks = ARENA_NEW(s->arena, MBlock *, s->function->block_count);
    s->sources = ARENA_NEW(s->arena, IrBlock *, 3 * (size_t)s->function->block_count);
    Node *nodes = build_tree(s), *node = &nodes[s->function->first->id];
    while (node) {
        place(s, node);
        Node *next = node->first_child;
        for (; node && !next; node = node->parent) {
            s->blocks[node->block->id]->region_end = (uint32_t)s->machine->blocks.count;
            next = node->sibling;
        }
        node = next;
    }
    link_blocks(s, nodes);
}
