/* Moves out of loops what selection made there: constants, copies and parts of addresses. */
#include "frontend/lower/machine/passes.h"

/* Each costs a register throughout the loop. */
enum { MAX_HOISTED_DWORDS = 24 };

static bool is_invariant(const MFunction *function, const MInst *inst, const MBlock *loop)
{
    FOR_EACH_PART(part, inst->src)
        if (is_temp(*part) && in_region(def_of(function, *part)->block, loop))
            return false;
    return true;
}

static bool scc_is_read(const MInst *writer)
{
    for (const MInst *inst = writer->next; inst; inst = inst->next)
        if (has_trait(inst, READS_SCC) || writes_scc(inst))
            return has_trait(inst, READS_SCC);
    return writer->block->branch == BRANCH_SCALAR;
}

/* These would only be copied again where they were. */
static bool *find_phi_operands(MFunction *function)
{
    bool *feeds_phi = ARENA_NEW(&function->arena, bool, function->temps.count + 1);
    FOR_EACH_MBLOCK(block, function)
        for (const MInst *phi = block->first; phi && phi->kind == M_PHI; phi = phi->next)
            FOR_EACH_PART(part, phi->src)
                if (is_temp(*part))
                    feeds_phi[part->number] = true;
    return feeds_phi;
}

void hoist_invariants(MFunction *function)
{
    const bool *feeds_phi = find_phi_operands(function);
    unsigned(*hoisted)[2] = arena_array(&function->arena, function->blocks.count, sizeof *hoisted);
    FOR_EACH_MBLOCK(block, function)
        FOR_EACH_MINST(inst, block) {
            if (!block->loop || !is_pure(inst) || feeds_phi[inst->dst[0].at[0].number] ||
                (writes_scc(inst) && scc_is_read(inst)))
                continue;
            unsigned bank = is_vector(inst->dst[0].at[0]);
            MBlock *preheader = NULL;
            for (MBlock *loop = block->loop; loop && is_invariant(function, inst, loop) &&
                                             hoisted[loop->index][bank] < MAX_HOISTED_DWORDS;
                 loop = loop->outer) {
                hoisted[loop->index][bank] += inst->dst[0].count;
                preheader = loop->preds.items[0];
            }
            if (preheader) {
                remove_inst(inst);
                insert_inst(function, preheader, NULL, inst);
            }
        }
}
