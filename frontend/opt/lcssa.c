/*
 * Passes each value that leaves a loop through a phi at the exit. The value becomes a variable that
 * those phis assign again, and building SSA form for it does the rest.
 */
#include "frontend/opt/pass.h"

typedef struct {
    IrInst *alloca;
    const IrLoop *open; /* the innermost loop around the value whose exits have no phi yet */
} Variable;

typedef struct {
    Pass *pass;
    IrLoops loops;
    IrDominators dominators;
    BlockList *exits;    /* by loop id */
    Variable *variables; /* by value id */
    InstList allocas;
    IntMap closed; /* by value and block: it has its phi */
} Closer;

static void find_exits(Closer *c)
{
    c->exits = ARENA_NEW(&c->pass->arena, BlockList, c->loops.count);
    FOR_EACH_BLOCK(block, c->pass->function) {
        FOR_EACH(pred, &block->preds) {
            for (const IrLoop *loop = c->loops.innermost[(*pred)->id];
                 loop && !ir_loop_contains(&c->loops, loop, block); loop = loop->parent) {
                BlockList *exits = &c->exits[loop->id];
                if (exits->count && VEC_LAST(exits) == block)
                    break;
                VEC_PUSH_IN(&c->pass->arena, exits, block);
            }
        }
    }
}

static IrValue *reload(IrInst *alloca, IrInst *before)
{
    IrBuilder b = ir_before(before);
    return ir_load(&b, alloca->subject_type, alloca, 0);
}

static void close_exit(Closer *c, IrInst *value, IrInst *alloca, IrBlock *exit)
{
    if (!ir_dominates(&c->dominators, value->parent, exit) ||
        int_map_at(&c->closed, (uint64_t)value->id << 32 | exit->id)->number++)
        return;
    IrBuilder b = ir_before(ir_first_non_phi(exit));
    b.loc = value->loc;
    IrInst *phi = ir_phi(&b, value->type);
    ir_store(&b, phi, alloca, 0);
    FOR_EACH(pred, &exit->preds)
        ir_add_incoming(phi, reload(alloca, (*pred)->last), *pred);
}

static void close_use(Closer *c, IrUse use)
{
    IrInst *user = use.user, *value = user->operands[use.operand];
    IrInst *at = user->op == IR_PHI ? user->blocks[use.operand]->last : user;
    Variable *v = &c->variables[value->id];
    if (!v->alloca) {
        IrBuilder b = ir_before(c->pass->function->first->first);
        *v = (Variable){ir_alloca(&b, value->type), c->loops.innermost[value->parent->id]};
        VEC_PUSH_IN(&c->pass->arena, &c->allocas, v->alloca);
        b = ir_before(value->op == IR_PHI ? ir_first_non_phi(value->parent) : value->next);
        ir_store(&b, value, v->alloca, 0);
    }
    for (; v->open && !ir_loop_contains(&c->loops, v->open, at->parent); v->open = v->open->parent)
        FOR_EACH(exit, &c->exits[v->open->id])
            close_exit(c, value, v->alloca, *exit);
    user->operands[use.operand] = reload(v->alloca, at);
}

/* Returns whether any value left a loop. The new phis may lie in other loops, and leave those. */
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
    c.variables = ARENA_NEW(&pass->arena, Variable, function->value_count);
    find_exits(&c);
    FOR_EACH(use, &escapes)
        close_use(&c, *use);
    int_map_free(&c.closed);
    opt_promote(pass, &c.allocas);
    return true;
}

void opt_close_loops(Pass *pass)
{
    while (close_round(pass))
        arena_free(&pass->arena);
}
