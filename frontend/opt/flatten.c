/*
 * The wave keeps a mask for each block that some of its lanes wait for, and carrying very many of
 * them through as many blocks would take quadratic time to compile. Such a function becomes a row
 * of guarded blocks instead, and each lane holds the number of the block that it runs next.
 */
#include "frontend/ir/uniform.h"
#include "frontend/opt/pass.h"

enum { MOST_AWAITED_BLOCKS = 128 };

typedef struct {
    IrInst *phi;
    IrValue *value;
} Feed;

/* guard -> block -> merge, and guard -> merge for the lanes that skip the block. */
typedef struct {
    IrBlock *guard, *merge;
    VEC(Feed) feeds; /* what the block gives the phis of its successors */
    IrInst *next;    /* of a loop's header: the phi that numbers each lane's next block */
} Step;

typedef struct {
    Pass *pass;
    IrLoops loops;
    Step *steps;        /* by block id */
    IrValue **exported; /* by value id: an instruction's value after its block's merge */
    IrValue **gathered; /* by a phi's id: its value in the lanes that have taken an edge to it */
    IrInst **carried;   /* by the id of a header's phi: its value at the header's guard */
    IrValue *next;
    IrBlock *at; /* the end of the row, which has no terminator yet */
} Flattener;

static bool awaits_too_many_in(Pass *pass, const IrOrder *order, const IrDivergence *divergence)
{
    bool *awaited = ARENA_NEW(&pass->arena, bool, pass->function->block_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < order->count && count <= MOST_AWAITED_BLOCKS; i++) {
        const IrBlock *block = order->blocks[i];
        count -= awaited[block->id];
        /* While any lanes wait, those that take a uniform branch may have to as well. */
        bool parts = divergence->branch[block->id] || count;
        for (uint32_t k = 0; parts && k < block->last->block_count; k++) {
            uint32_t target = block->last->blocks[k]->id;
            if (order->position[target] > i && !awaited[target]) {
                awaited[target] = true;
                count++;
            }
        }
    }
    return count > MOST_AWAITED_BLOCKS;
}

/* `forwards`, rearranged so that each block is followed by those that it dominates. */
static IrOrder by_dominated_regions(Pass *pass, const IrOrder *forwards)
{
    IrDominators tree = ir_dominators(&pass->arena, pass->function);
    IrOrder order = {ARENA_NEW(&pass->arena, IrBlock *, forwards->count), forwards->count,
                     ARENA_NEW(&pass->arena, uint32_t, pass->function->block_count)};
    uint32_t *next_child = ARENA_NEW(&pass->arena, uint32_t, pass->function->block_count);
    for (uint32_t i = 0; i < forwards->count; i++) {
        IrBlock *block = forwards->blocks[i];
        const IrBlock *parent = tree.parent[block->id];
        uint32_t position = parent ? next_child[parent->id] : 0;
        if (parent)
            next_child[parent->id] += tree.leave[block->id] - tree.enter[block->id];
        order.blocks[position] = block;
        order.position[block->id] = position;
        next_child[block->id] = position + 1;
    }
    return order;
}

/* Machine blocks will keep both loops and dominated regions together. */
static bool awaits_too_many(Pass *pass, const IrLoops *loops)
{
    IrDivergence divergence = ir_divergence(&pass->arena, pass->function, loops);
    IrOrder regions = by_dominated_regions(pass, &loops->order);
    return awaits_too_many_in(pass, &loops->order, &divergence) ||
           awaits_too_many_in(pass, &regions, &divergence);
}

/* No phi can hold one. */
static bool has_tokens(const IrFunction *function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            if (inst->type->kind == IR_TYPE_TOKEN)
                return true;
    return false;
}

static IrValue *number_of(const Flattener *f, const IrBlock *block)
{
    return ir_const_int(f->pass->module, 32, block->id);
}

static IrValue *merge_values(const Flattener *f, IrBlock *block, IrValue *ran, IrValue *skipped)
{
    const Step *step = &f->steps[block->id];
    if (!step->guard)
        return ran;
    IrBuilder b = ir_at_end(step->merge);
    IrInst *phi = ir_phi(&b, ran->type);
    ir_add_incoming(phi, ran, block);
    ir_add_incoming(phi, skipped ? skipped : ir_poison(b.module, ran->type), step->guard);
    return phi;
}

static IrValue *seen_from(Flattener *f, const IrBlock *user, IrValue *value)
{
    if (value->kind != IR_VALUE_INST || value->op == IR_PHI || value->parent == user)
        return value;
    if (!f->exported[value->id])
        f->exported[value->id] = merge_values(f, value->parent, value, NULL);
    return f->exported[value->id];
}

static IrBlock *extend_row(Flattener *f, const char *name)
{
    return ir_add_block(f->pass->function, f->at, name);
}

static void open_loop(Flattener *f, IrBlock *header)
{
    Step *step = &f->steps[header->id];
    IrBuilder b = ir_at_end(step->guard);
    step->next = ir_phi(&b, f->next->type);
    ir_add_incoming(step->next, f->next, f->at);
    f->next = step->next;
    for (IrInst *phi = header->first; phi->op == IR_PHI; phi = phi->next) {
        f->carried[phi->id] = ir_phi(&b, phi->type);
        ir_add_incoming(f->carried[phi->id], f->gathered[phi->id], f->at);
        f->gathered[phi->id] = NULL;
    }
}

static void close_loop(Flattener *f, IrBlock *header)
{
    const Step *step = &f->steps[header->id];
    for (IrInst *phi = header->first; phi->op == IR_PHI; phi = phi->next)
        ir_add_incoming(f->carried[phi->id], f->gathered[phi->id], f->at);
    ir_add_incoming(step->next, f->next, f->at);
    IrBuilder b = ir_at_end(f->at);
    f->at = extend_row(f, "past");
    ir_cond_br(&b, ir_compare(&b, IR_EQ, f->next, number_of(f, header)), step->guard, f->at);
}

static void add_guard(Flattener *f, IrBlock *block, bool is_header)
{
    Step *step = &f->steps[block->id];
    step->guard = extend_row(f, "guard");
    IrBuilder b = ir_at_end(f->at);
    ir_br(&b, step->guard);
    if (is_header)
        open_loop(f, block);
    b = ir_at_end(step->guard);
    b.loc = block->loc;
    step->merge = ir_add_block(f->pass->function, step->guard, "merge");
    ir_cond_br(&b, ir_compare(&b, IR_EQ, f->next, number_of(f, block)), block, step->merge);
}

static void add_to_row(Flattener *f, IrBlock *block)
{
    const Step *step = &f->steps[block->id];
    FOR_EACH_INST(inst, block)
        for (uint32_t i = 0; inst->op != IR_PHI && i < inst->operand_count; i++)
            inst->operands[i] = seen_from(f, block, inst->operands[i]);
    FOR_EACH(feed, &step->feeds)
        f->gathered[feed->phi->id] =
            merge_values(f, block, seen_from(f, block, feed->value), f->gathered[feed->phi->id]);
    IrInst *branch = block->last;
    f->at = step->merge;
    if (!branch->block_count)
        return;
    IrBuilder b = ir_before(branch);
    IrValue *next = number_of(f, branch->blocks[0]);
    if (branch->block_count == 2)
        next = ir_select(&b, branch->operands[0], next, number_of(f, branch->blocks[1]));
    f->next = merge_values(f, block, next, f->next);
    opt_make_jump(branch, step->merge);
}

static InstList collect_feeds(Flattener *f)
{
    InstList phis = {0};
    FOR_EACH_BLOCK(block, f->pass->function) {
        for (IrInst *phi = block->first; phi->op == IR_PHI; phi = phi->next) {
            VEC_PUSH_IN(&f->pass->arena, &phis, phi);
            for (uint32_t i = 0; i < phi->block_count; i++)
                VEC_PUSH_IN(&f->pass->arena, &f->steps[phi->blocks[i]->id].feeds,
                            (Feed){phi, phi->operands[i]});
        }
    }
    return phis;
}

static void flatten(Flattener *f)
{
    InstList phis = collect_feeds(f);
    const IrOrder *order = &f->loops.order;
    f->steps[order->blocks[0]->id].merge = ir_add_block(f->pass->function, order->blocks[0], "row");
    for (uint32_t i = 0; i < order->count; i++) {
        IrBlock *block = order->blocks[i];
        const IrLoop *loop = f->loops.innermost[block->id];
        if (i)
            add_guard(f, block, loop && loop->header == block);
        add_to_row(f, block);
        for (; loop && loop->blocks[loop->block_count - 1] == block; loop = loop->parent)
            close_loop(f, loop->header);
    }
    IrBuilder b = ir_at_end(f->at);
    ir_emit(&b, IR_UNREACHABLE, ir_type(b.module, IR_TYPE_VOID), NULL, 0);
    FOR_EACH(phi, &phis)
        ir_replace(*phi, f->carried[(*phi)->id] ? f->carried[(*phi)->id] : f->gathered[(*phi)->id]);
}

static bool has_only_branches(const IrFunction *function)
{
    FOR_EACH_BLOCK(block, function)
        if (block->last->op == IR_SWITCH ||
            (block->last->block_count == 2 && block->last->blocks[0] == block->last->blocks[1]))
            return false;
    return true;
}

void opt_flatten(Pass *pass)
{
    IrFunction *function = pass->function;
    if (function->block_count <= MOST_AWAITED_BLOCKS || has_tokens(function) ||
        !has_only_branches(function))
        return;
    Flattener f = {.pass = pass, .loops = ir_loops(&pass->arena, function)};
    if (f.loops.irreducible || !awaits_too_many(pass, &f.loops))
        return;
    f.steps = ARENA_NEW(&pass->arena, Step, function->block_count);
    f.exported = ARENA_NEW(&pass->arena, IrValue *, function->value_count);
    f.gathered = ARENA_NEW(&pass->arena, IrValue *, function->value_count);
    f.carried = ARENA_NEW(&pass->arena, IrInst *, function->value_count);
    flatten(&f);
    ir_refresh(function);
    opt_unify_exits(pass);
}
