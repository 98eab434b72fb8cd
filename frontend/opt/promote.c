/* Builds SSA form for variables in memory: phis at iterated dominance frontiers, then renaming. */
#include "frontend/opt/pass.h"

typedef struct {
    IrInst *alloca;
    BlockList stored_in;
    BlockList needed_in; /* where a load is not preceded by a store */
    IrValue *current;
} Variable;

typedef struct {
    Variable *variable;
    IrInst *phi;
} Merge;

typedef struct {
    Variable *variable;
    IrValue *old;
    const IrBlock *block;
} Undo;

typedef struct {
    Pass *pass;
    IrDominators dominators;
    uint32_t value_count;
    Variable **variables; /* by the id of the alloca */
    /* By block id: */
    BlockList *frontiers;
    VEC(Merge) *merges;
    const Variable **merged, **stored, **live_in;
    VEC(Undo) undo;
} Promoter;

static Variable *variable_of(const Promoter *p, const IrInst *inst)
{
    const IrValue *address = ir_address_of(inst);
    return address && address->kind == IR_VALUE_INST && address->id < p->value_count
               ? p->variables[address->id]
               : NULL;
}

static void find_frontiers(Promoter *p)
{
    FOR_EACH_BLOCK(block, p->pass->function) {
        FOR_EACH(pred, &block->preds) {
            for (IrBlock *at = *pred; at != p->dominators.parent[block->id];
                 at = p->dominators.parent[at->id]) {
                BlockList *frontier = &p->frontiers[at->id];
                if (frontier->count && VEC_LAST(frontier) == block)
                    break;
                VEC_PUSH_IN(&p->pass->arena, frontier, block);
            }
        }
    }
}

static void find_accesses(Promoter *p)
{
    FOR_EACH_BLOCK(block, p->pass->function) {
        FOR_EACH_INST(inst, block) {
            Variable *v = variable_of(p, inst);
            if (!v || (v->stored_in.count && VEC_LAST(&v->stored_in) == block))
                continue;
            if (inst->op == IR_STORE)
                VEC_PUSH_IN(&p->pass->arena, &v->stored_in, block);
            else
                VEC_PUSH_IN(&p->pass->arena, &v->needed_in, block);
        }
    }
}

static void find_live_range(Promoter *p, Variable *v)
{
    FOR_EACH(block, &v->stored_in)
        p->stored[(*block)->id] = v;
    while (v->needed_in.count) {
        IrBlock *block = VEC_POP(&v->needed_in);
        if (p->live_in[block->id] == v)
            continue;
        p->live_in[block->id] = v;
        FOR_EACH(pred, &block->preds)
            if (p->stored[(*pred)->id] != v && p->live_in[(*pred)->id] != v)
                VEC_PUSH_IN(&p->pass->arena, &v->needed_in, *pred);
    }
}

/* Only where the variable is live: dead phis can outnumber the instructions many times over. */
static void place_phis(Promoter *p, Variable *v)
{
    find_live_range(p, v);
    BlockList *work = &v->stored_in;
    while (work->count) {
        const BlockList *frontier = &p->frontiers[VEC_POP(work)->id];
        FOR_EACH(block, frontier) {
            if (p->merged[(*block)->id] == v || p->live_in[(*block)->id] != v)
                continue;
            p->merged[(*block)->id] = v;
            IrBuilder b = ir_at_end(*block);
            Merge merge = {v, ir_phi(&b, v->alloca->subject_type)};
            merge.phi->name = v->alloca->name;
            VEC_PUSH_IN(&p->pass->arena, &p->merges[(*block)->id], merge);
            VEC_PUSH_IN(&p->pass->arena, work, *block);
        }
    }
}

static void assign(Promoter *p, Variable *v, IrValue *value, const IrBlock *block)
{
    VEC_PUSH_IN(&p->pass->arena, &p->undo, (Undo){v, v->current, block});
    v->current = value;
}

static void rename_in(Promoter *p, IrBlock *block)
{
    while (p->undo.count && !ir_dominates(&p->dominators, VEC_LAST(&p->undo).block, block)) {
        Undo undo = VEC_POP(&p->undo);
        undo.variable->current = undo.old;
    }
    FOR_EACH(merge, &p->merges[block->id])
        assign(p, merge->variable, merge->phi, block);
    FOR_EACH_INST(inst, block) {
        Variable *v = variable_of(p, inst);
        if (v && inst->op == IR_LOAD) {
            ir_replace(inst, v->current);
        } else if (v) {
            assign(p, v, inst->operands[0], block);
            ir_erase(inst);
        }
    }
    for (uint32_t i = 0; i < block->last->block_count; i++)
        FOR_EACH(merge, &p->merges[block->last->blocks[i]->id])
            ir_add_incoming(merge->phi, merge->variable->current, block);
}

void opt_promote(Pass *pass, const InstList *allocas)
{
    IrFunction *function = pass->function;
    Arena *arena = &pass->arena;
    ir_refresh(function);
    Promoter p = {.pass = pass,
                  .dominators = ir_dominators(arena, function),
                  .value_count = function->value_count,
                  .variables = ARENA_NEW(arena, Variable *, function->value_count),
                  .frontiers = ARENA_NEW(arena, BlockList, function->block_count),
                  .merges = arena_array(arena, function->block_count, sizeof *p.merges),
                  .stored = ARENA_NEW(arena, const Variable *, function->block_count),
                  .live_in = ARENA_NEW(arena, const Variable *, function->block_count),
                  .merged = ARENA_NEW(arena, const Variable *, function->block_count)};
    FOR_EACH(alloca, allocas) {
        Variable *v = p.variables[(*alloca)->id] = ARENA_NEW(arena, Variable, 1);
        v->alloca = *alloca;
        v->current = ir_undef(pass->module, v->alloca->subject_type);
    }
    find_frontiers(&p);
    find_accesses(&p);
    FOR_EACH(alloca, allocas)
        place_phis(&p, p.variables[(*alloca)->id]);
    for (uint32_t i = 0; i < p.dominators.count; i++)
        rename_in(&p, p.dominators.preorder[i]);
    FOR_EACH(alloca, allocas)
        ir_erase(*alloca);
    ir_refresh(function);
    opt_eliminate_dead(pass);
    ir_refresh(function);
}
