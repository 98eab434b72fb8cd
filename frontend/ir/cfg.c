/* Block orders, loops and uses. */
#include "frontend/ir/cfg.h"

/* A depth-first search from the entry. Arrays other than the two lists are by block id. */
typedef struct {
    IrBlock **preorder, **postorder;
    uint32_t count;
    uint32_t *enter,
        *leave; /* descendants are numbered from `enter` up to `leave`, counting from 1 */
} Search;

/* Takes the last successor first, so that reverse post-order has them as they are written. */
static Search search(Arena *arena, const IrFunction *function)
{
    uint32_t blocks = function->block_count, depth = 0, finished = 0;
    Search s = {ARENA_NEW(arena, IrBlock *, blocks), ARENA_NEW(arena, IrBlock *, blocks), 0,
                ARENA_NEW(arena, uint32_t, blocks), ARENA_NEW(arena, uint32_t, blocks)};
    IrBlock **stack = ARENA_NEW(arena, IrBlock *, blocks);
    uint32_t *taken = ARENA_NEW(arena, uint32_t, blocks);
    for (IrBlock *next = function->first; next || depth;) {
        if (next && !s.enter[next->id]) {
            stack[depth++] = s.preorder[s.count++] = next;
            s.enter[next->id] = s.count;
        }
        IrBlock *top = stack[depth - 1];
        uint32_t edges = top->last->block_count;
        next = taken[top->id] < edges ? top->last->blocks[edges - ++taken[top->id]] : NULL;
        if (!next) {
            s.leave[top->id] = s.count + 1;
            s.postorder[finished++] = top;
            depth--;
        }
    }
    return s;
}

static IrOrder empty_order(Arena *arena, const IrFunction *function, uint32_t count)
{
    IrOrder order = {ARENA_NEW(arena, IrBlock *, count), count,
                     ARENA_NEW(arena, uint32_t, function->block_count)};
    for (uint32_t i = 0; i < function->block_count; i++)
        order.position[i] = IR_UNREACHED;
    return order;
}

static void place(IrOrder *order, IrBlock *block, uint32_t position)
{
    order->blocks[position] = block;
    order->position[block->id] = position;
}

IrOrder ir_reverse_post_order(Arena *arena, const IrFunction *function)
{
    Arena scratch = {0};
    Search s = search(&scratch, function);
    IrOrder order = empty_order(arena, function, s.count);
    for (uint32_t i = 0; i < s.count; i++)
        place(&order, s.postorder[s.count - 1 - i], i);
    arena_free(&scratch);
    return order;
}

/* Havlak's method: inner loops are found first, and each is then merged into its header. */
typedef struct {
    Arena *arena;
    Search search;
    /* By block id: */
    IrBlock **merged;    /* union-find */
    IrBlock **enclosing; /* the header of the innermost loop around it, its own aside */
    bool *is_header;
    uint32_t *size;
    VEC(IrBlock *) *side_entries; /* of a header: blocks that enter its loop elsewhere */
    VEC(IrBlock *) work;
} LoopFinder;

static IrBlock *representative(LoopFinder *f, IrBlock *block)
{
    while (f->merged[block->id]) {
        IrBlock *above = f->merged[block->id];
        if (f->merged[above->id])
            f->merged[block->id] = f->merged[above->id];
        block = above;
    }
    return block;
}

static bool descends_from(const Search *s, const IrBlock *block, const IrBlock *ancestor)
{
    return s->enter[ancestor->id] <= s->enter[block->id] &&
           s->enter[block->id] < s->leave[ancestor->id];
}

static void pull_in(LoopFinder *f, IrBlock *header, IrBlock *pred)
{
    if (!f->search.enter[pred->id])
        return;
    if (!descends_from(&f->search, pred, header)) {
        VEC_PUSH_IN(f->arena, &f->side_entries[header->id], pred);
        return;
    }
    IrBlock *member = representative(f, pred);
    if (member == header)
        return;
    f->merged[member->id] = f->enclosing[member->id] = header;
    f->size[header->id] += f->size[member->id];
    VEC_PUSH_IN(f->arena, &f->work, member);
}

static void find_loop(LoopFinder *f, IrBlock *header)
{
    f->size[header->id] = 1;
    FOR_EACH(pred, &header->preds) {
        if (descends_from(&f->search, *pred, header)) {
            f->is_header[header->id] = true;
            pull_in(f, header, *pred);
        }
    }
    while (f->work.count) {
        IrBlock *member = VEC_POP(&f->work);
        FOR_EACH(pred, &member->preds)
            pull_in(f, header, *pred);
        FOR_EACH(pred, &f->side_entries[member->id])
            pull_in(f, header, *pred);
    }
}

/* In reverse post-order, a header comes before its loop and claims room for all of it. */
static void lay_out_loops(const LoopFinder *f, IrLoops *loops)
{
    uint32_t *free_slot = ARENA_NEW(f->arena, uint32_t, f->search.count), outermost_slot = 0;
    for (uint32_t i = f->search.count; i--;) {
        IrBlock *block = f->search.postorder[i], *header = f->enclosing[block->id];
        IrLoop *outer = header ? loops->innermost[header->id] : NULL;
        uint32_t *slot = outer ? &free_slot[outer->id] : &outermost_slot, position = *slot;
        *slot += f->size[block->id];
        place(&loops->order, block, position);
        loops->innermost[block->id] = outer;
        if (!f->is_header[block->id])
            continue;
        IrLoop *loop = loops->innermost[block->id] = &loops->loops[loops->count];
        *loop = (IrLoop){.id = loops->count++,
                         .header = block,
                         .parent = outer,
                         .depth = outer ? outer->depth + 1 : 1,
                         .irreducible = f->side_entries[block->id].count != 0,
                         .blocks = loops->order.blocks + position,
                         .block_count = f->size[block->id]};
        free_slot[loop->id] = position + 1;
        loops->irreducible |= loop->irreducible;
    }
}

IrLoops ir_loops(Arena *arena, const IrFunction *function)
{
    Arena scratch = {0};
    uint32_t blocks = function->block_count, headers = 0;
    LoopFinder f = {.arena = &scratch,
                    .search = search(&scratch, function),
                    .merged = ARENA_NEW(&scratch, IrBlock *, blocks),
                    .enclosing = ARENA_NEW(&scratch, IrBlock *, blocks),
                    .is_header = ARENA_NEW(&scratch, bool, blocks),
                    .size = ARENA_NEW(&scratch, uint32_t, blocks),
                    .side_entries = arena_array(&scratch, blocks, sizeof *f.side_entries)};
    for (uint32_t i = f.search.count; i--;) {
        find_loop(&f, f.search.preorder[i]);
        headers += f.is_header[f.search.preorder[i]->id];
    }
    IrLoops loops = {.loops = ARENA_NEW(arena, IrLoop, headers),
                     .innermost = ARENA_NEW(arena, IrLoop *, blocks),
                     .order = empty_order(arena, function, f.search.count)};
    lay_out_loops(&f, &loops);
    arena_free(&scratch);
    return loops;
}

bool ir_loop_contains(const IrLoops *loops, const IrLoop *loop, const IrBlock *block)
{
    uint32_t position = loops->order.position[block->id];
    return position != IR_UNREACHED &&
           position - loops->order.position[loop->header->id] < loop->block_count;
}

IrUses ir_uses(Arena *arena, const IrFunction *function)
{
    uint32_t values = function->value_count;
    uint32_t *start = ARENA_NEW(arena, uint32_t, values + 2);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            for (uint32_t i = 0; i < inst->operand_count; i++)
                if (!ir_is_constant(inst->operands[i]))
                    start[inst->operands[i]->id + 2]++;
    for (uint32_t i = 0; i < values; i++)
        start[i + 2] += start[i + 1];
    IrUse *uses = ARENA_NEW(arena, IrUse, start[values + 1]);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            for (uint32_t i = 0; i < inst->operand_count; i++)
                if (!ir_is_constant(inst->operands[i]))
                    uses[start[inst->operands[i]->id + 1]++] = (IrUse){inst, i};
    return (IrUses){uses, start};
}
