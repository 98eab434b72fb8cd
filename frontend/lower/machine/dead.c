/* Keeps what effects and branches depend on, and removes the rest. */
#include "frontend/lower/machine/passes.h"

typedef VEC(MInst *) Worklist;

/* `position` says whether an instruction is needed. */
static void need(Worklist *work, MInst *inst)
{
    if (inst && !inst->position) {
        inst->position = 1;
        VEC_PUSH(work, inst);
    }
}

static MInst *scc_writer(MInst *from)
{
    while (from && !writes_scc(from))
        from = from->previous;
    return from;
}

static bool has_effect(const MInst *inst)
{
    FOR_EACH_PART(part, inst->dst)
        if (!is_temp(*part))
            return true;
    return (inst->flags & M_EFFECT) || has_trait(inst, STORES | WRITES_EXEC) ||
           inst->kind == M_ENTRY || inst->kind == M_CALL || inst->kind == M_RETURN;
}

void remove_dead_code(MFunction *function)
{
    Worklist work = {0};
    FOR_EACH_MBLOCK(block, function)
        FOR_EACH_MINST(inst, block)
            inst->position = 0;
    FOR_EACH_MBLOCK(block, function) {
        FOR_EACH_MINST(inst, block)
            if (has_effect(inst))
                need(&work, inst);
        if (block->branch == BRANCH_SCALAR)
            need(&work, scc_writer(block->last));
        if (block->branch == BRANCH_LANES)
            need(&work, def_of(function, block->branch_mask.lo));
    }
    while (work.count) {
        MInst *inst = VEC_POP(&work);
        FOR_EACH_PART(part, inst->src)
            need(&work, def_of(function, *part));
        if (has_trait(inst, READS_SCC))
            need(&work, scc_writer(inst->previous));
    }
    FOR_EACH_MBLOCK(block, function)
        FOR_EACH_MINST(inst, block)
            if (!inst->position)
                remove_inst(inst);
    VEC_FREE(&work);
}
