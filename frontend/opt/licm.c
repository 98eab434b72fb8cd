/* Moves what a loop does not change to the block before it. */
#include "frontend/opt/pass.h"

typedef struct {
    IrLoops loops;
    IrBlock **preheaders; /* by loop id; NULL if it has none */
    unsigned *written;    /* by loop id: the kinds of memory */
} Hoister;

static IrBlock *find_preheader(const IrLoops *loops, const IrLoop *loop)
{
    IrBlock *found = NULL;
    FOR_EACH(pred, &loop->header->preds) {
        if (ir_loop_contains(loops, loop, *pred))
            continue;
        if (found || (*pred)->last->block_count != 1 || loop->irreducible)
            return NULL;
        found = *pred;
    }
    return found;
}

static bool is_invariant(const Hoister *h, const IrLoop *loop, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const IrBlock *home = inst->operands[i]->parent;
        if (home && ir_loop_contains(&h->loops, loop, home))
            return false;
    }
    return h->preheaders[loop->id] != NULL;
}

/* A load must be sure to run, as it is in the header while nothing there can end the wave. */
static void hoist_from(const Hoister *h, IrBlock *block)
{
    const IrLoop *innermost = h->loops.innermost[block->id];
    bool sure_to_run = block == innermost->header;
    FOR_EACH_INST(inst, block) {
        const IrLoop *leaves = NULL;
        if (opt_can_speculate(inst)) {
            for (const IrLoop *loop = innermost; loop && is_invariant(h, loop, inst);
                 loop = loop->parent)
                leaves = loop;
        } else if (sure_to_run && inst->op == IR_LOAD && ir_effects(inst) == IR_READS &&
                   is_invariant(h, innermost, inst) &&
                   (opt_is_invariant_load(inst) ||
                    !(h->written[innermost->id] & opt_memory_of(inst->operands[0]->type)))) {
            leaves = innermost;
        }
        if (leaves)
            ir_move(inst, h->preheaders[leaves->id], h->preheaders[leaves->id]->last);
        sure_to_run &= inst->op != IR_CALL || !(ir_effects(inst) & IR_WRITES);
    }
}

void opt_hoist_invariants(Pass *pass)
{
    Hoister h = {.loops = ir_loops(&pass->arena, pass->function)};
    h.preheaders = ARENA_NEW(&pass->arena, IrBlock *, h.loops.count);
    h.written = ARENA_NEW(&pass->arena, unsigned, h.loops.count);
    FOR_EACH_BLOCK(block, pass->function)
        if (h.loops.innermost[block->id])
            FOR_EACH_INST(inst, block)
                h.written[h.loops.innermost[block->id]->id] |= opt_memory_written(inst);
    for (uint32_t i = h.loops.count; i--;) {
        const IrLoop *loop = &h.loops.loops[i];
        h.preheaders[i] = find_preheader(&h.loops, loop);
        if (loop->parent)
            h.written[loop->parent->id] |= h.written[i];
    }
    for (uint32_t i = 0; i < h.loops.order.count; i++)
        if (h.loops.innermost[h.loops.order.blocks[i]->id])
            hoist_from(&h, h.loops.order.blocks[i]);
}
