/* Gives loops the form that later passes and instruction selection count on. */
#include "frontend/opt/pass.h"

typedef VEC(IrBlock *) BlockList;

/* The edges into a block of a loop that come from inside it, or those from outside. */
typedef struct {
    const IrLoops *loops;
    uint32_t known_blocks; /* those made since the loops were found have higher ids */
    const IrLoop *loop;
    bool inside;
} Side;

static bool is_on_side(const Side *side, const IrBlock *from)
{
    return from->id < side->known_blocks &&
           ir_loop_contains(side->loops, side->loop, from) == side->inside;
}

static BlockList edges_from(Pass *pass, const Side *side, const IrBlock *to)
{
    BlockList sources = {0};
    FOR_EACH(pred, &to->preds)
        if (is_on_side(side, *pred))
            VEC_PUSH_IN(&pass->arena, &sources, *pred);
    return sources;
}

static void split_phi(IrBuilder *b, const Side *side, IrInst *phi)
{
    IrInst *merged = ir_phi(b, phi->type);
    uint32_t kept = 0;
    bool all_alike = true;
    for (uint32_t i = 0; i < phi->block_count; i++) {
        if (is_on_side(side, phi->blocks[i])) {
            ir_add_incoming(merged, phi->operands[i], phi->blocks[i]);
            all_alike &= phi->operands[i] == merged->operands[0];
        } else {
            phi->operands[kept] = phi->operands[i];
            phi->blocks[kept++] = phi->blocks[i];
        }
    }
    phi->operand_count = phi->block_count = kept;
    ir_add_incoming(phi, all_alike ? merged->operands[0] : merged, b->block);
    if (all_alike)
        ir_erase(merged);
}

/* Leads those edges through one new block. */
static IrBlock *funnel(Pass *pass, const Side *side, const BlockList *sources, IrBlock *to)
{
    IrBlock *block = ir_add_block(pass->function, side->inside ? VEC_LAST(sources) : to->previous,
                                  side->inside ? "latch" : "preheader");
    IrBuilder b = ir_at_end(block);
    b.loc = block->loc = to->loc;
    for (IrInst *phi = to->first; phi->op == IR_PHI; phi = phi->next)
        split_phi(&b, side, phi);
    ir_br(&b, to);
    FOR_EACH(source, sources) {
        IrInst *branch = (*source)->last;
        for (uint32_t i = 0; i < branch->block_count; i++)
            if (branch->blocks[i] == to)
                branch->blocks[i] = block;
    }
    return block;
}

void opt_shape_loops(Pass *pass)
{
    IrLoops loops = ir_loops(&pass->arena, pass->function);
    Side side = {.loops = &loops, .known_blocks = pass->function->block_count};
    for (uint32_t i = 0; i < loops.count; i++) {
        side.loop = &loops.loops[i];
        for (int inside = 0; inside < 2 && !side.loop->irreducible; inside++) {
            side.inside = inside;
            BlockList sources = edges_from(pass, &side, side.loop->header);
            if (sources.count > 1 || (inside ? loops.innermost[sources.items[0]->id] != side.loop
                                             : sources.items[0]->last->block_count > 1))
                funnel(pass, &side, &sources, side.loop->header);
        }
    }
}

/* All edges into the cycle's entries go to one new header, which passes each on by a number. */
static void give_one_entry(Pass *pass, Side side)
{
    BlockList entries = {0}, funnels = {0};
    for (uint32_t i = 0; i < side.loop->block_count; i++) {
        IrBlock *block = side.loop->blocks[i];
        for (int inside = 0; inside < 2; inside++) {
            side.inside = inside;
            BlockList sources = edges_from(pass, &side, block);
            if (!sources.count)
                break;
            IrBlock *through = funnel(pass, &side, &sources, block);
            VEC_PUSH_IN(&pass->arena, &funnels, through);
            if (inside)
                VEC_PUSH_IN(&pass->arena, &entries, block);
        }
    }
    IrBlock *hub = ir_add_block(pass->function, side.loop->header->previous, "dispatch");
    IrBuilder b = ir_at_end(hub);
    IrInst *choice = ir_phi(&b, ir_int_type(pass->module, 32));
    for (size_t i = 0; i < funnels.count; i++) {
        ir_add_incoming(choice, ir_const(b.module, choice->type, i / 2), funnels.items[i]);
        funnels.items[i]->last->blocks[0] = hub;
    }
    for (size_t entry = 0; entry < entries.count; entry++) {
        for (IrInst *phi; (phi = entries.items[entry]->first)->op == IR_PHI;) {
            ir_move(phi, hub, hub->first);
            for (size_t i = 0; i < funnels.count; i++)
                if (i / 2 != entry)
                    ir_add_incoming(phi, ir_poison(b.module, phi->type), funnels.items[i]);
        }
    }
    for (size_t entry = 0; entry + 1 < entries.count; entry++) {
        IrBlock *otherwise = entry + 2 < entries.count ? ir_add_block(pass->function, b.block, NULL)
                                                       : VEC_LAST(&entries);
        ir_cond_br(&b, opt_test(&b, IR_EQ, choice, (int64_t)entry), entries.items[entry],
                   otherwise);
        b.block = otherwise;
    }
}

void opt_fix_irreducible(Pass *pass)
{
    for (bool again = true; again;) {
        IrLoops loops = ir_loops(&pass->arena, pass->function);
        Side side = {.loops = &loops, .known_blocks = pass->function->block_count};
        bool *changed = ARENA_NEW(&pass->arena, bool, loops.count);
        for (uint32_t i = 0; i < loops.count; i++) {
            side.loop = &loops.loops[i];
            changed[i] = side.loop->parent && changed[side.loop->parent->id];
            if (side.loop->irreducible && !changed[i]) {
                give_one_entry(pass, side);
                changed[i] = true;
            }
        }
        again = loops.irreducible;
        ir_refresh(pass->function);
        arena_free(&pass->arena);
    }
}

/* A value that leaves a loop is stored at the loop's exits, and loaded where it is used. */
typedef struct {
    Pass *pass;
    IrLoops loops;
    IrDominators dominators;
    BlockList *exits;   /* by loop id, once needed */
    IrInst **variables; /* by value id */
    InstList all_variables;
} Closer;

static const BlockList *exits_of(Closer *c, const IrLoop *loop)
{
    BlockList *exits = &c->exits[loop->id];
    if (exits->count)
        return exits;
    IntMap seen = {0};
    for (uint32_t i = 0; i < loop->block_count; i++) {
        const IrInst *branch = loop->blocks[i]->last;
        for (uint32_t edge = 0; edge < branch->block_count; edge++)
            if (!ir_loop_contains(&c->loops, loop, branch->blocks[edge]) &&
                !int_map_at(&seen, branch->blocks[edge]->id)->number++)
                VEC_PUSH_IN(&c->pass->arena, exits, branch->blocks[edge]);
    }
    int_map_free(&seen);
    return exits;
}

static IrValue *reload(IrInst *variable, IrInst *before)
{
    IrBuilder b = ir_before(before);
    return ir_load(&b, variable->subject_type, variable, 0);
}

static IrInst *variable_for(Closer *c, IrInst *value, const IrLoop *loop)
{
    if (c->variables[value->id])
        return c->variables[value->id];
    IrBuilder b = ir_before(c->pass->function->first->first);
    IrInst *variable = c->variables[value->id] = ir_alloca(&b, value->type);
    VEC_PUSH_IN(&c->pass->arena, &c->all_variables, variable);
    const BlockList *exits = exits_of(c, loop);
    FOR_EACH(exit, exits) {
        if (!ir_dominates(&c->dominators, value->parent, *exit))
            continue;
        b = ir_before(ir_first_non_phi(*exit));
        b.loc = value->loc;
        IrInst *phi = ir_phi(&b, value->type);
        ir_store(&b, phi, variable, 0);
        FOR_EACH(pred, &(*exit)->preds) {
            bool leaves = ir_loop_contains(&c->loops, loop, *pred);
            ir_add_incoming(phi, leaves ? value : reload(variable, (*pred)->last), *pred);
        }
    }
    return variable;
}

/* Closes the innermost loop of each value that leaves one; returns whether there was any. */
static bool close_round(Pass *pass)
{
    IrFunction *function = pass->function;
    Closer c = {.pass = pass, .loops = ir_loops(&pass->arena, function)};
    VEC(IrUse) escapes = {0};
    for (uint32_t i = 0; c.loops.count && i < c.loops.order.count; i++) {
        FOR_EACH_INST(inst, c.loops.order.blocks[i]) {
            for (uint32_t o = 0; o < inst->operand_count; o++) {
                const IrValue *value = inst->operands[o];
                const IrLoop *loop = value->parent ? c.loops.innermost[value->parent->id] : NULL;
                const IrBlock *at = inst->op == IR_PHI ? inst->blocks[o] : inst->parent;
                if (loop && value->type->sized && !ir_loop_contains(&c.loops, loop, at))
                    VEC_PUSH_IN(&pass->arena, &escapes, (IrUse){inst, o});
            }
        }
    }
    if (!escapes.count)
        return false;
    c.dominators = ir_dominators(&pass->arena, function);
    c.exits = ARENA_NEW(&pass->arena, BlockList, c.loops.count);
    c.variables = ARENA_NEW(&pass->arena, IrInst *, function->value_count);
    FOR_EACH(use, &escapes) {
        IrInst *user = use->user, *value = user->operands[use->operand];
        IrInst *variable = variable_for(&c, value, c.loops.innermost[value->parent->id]);
        user->operands[use->operand] =
            reload(variable, user->op == IR_PHI ? user->blocks[use->operand]->last : user);
    }
    opt_promote(pass, &c.all_variables);
    return true;
}

void opt_close_loops(Pass *pass)
{
    while (close_round(pass))
        arena_free(&pass->arena);
}
