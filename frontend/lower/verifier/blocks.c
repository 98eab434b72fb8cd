/* Blocks: their edges, their branches, and where each kind of instruction may stand in them. */
#include "frontend/lower/verifier/rules.h"

#include "isa/effects.h"

static bool is_listed(const MFunction *function, const MBlock *block)
{
    return block && block->index < function->blocks.count &&
           function->blocks.items[block->index] == block;
}

static bool branches_on_scc(const MBlock *block)
{
    return block->branch == BRANCH_SCALAR && (isa_rows[block->branch_op].flags & READS_SCC);
}

static bool verify_branch(Verifier *v, const MBlock *block)
{
    static const uint32_t successors[] = {
        [BRANCH_NONE] = 0, [BRANCH_ALWAYS] = 1, [BRANCH_SCALAR] = 2, [BRANCH_LANES] = 2};
    if (block->succ_count != successors[block->branch])
        return block_fault(v, block, "its branch needs %u successors, and it has %u",
                           successors[block->branch], block->succ_count);
    for (uint32_t i = 0; i < block->succ_count; i++)
        if (!is_listed(v->function, block->succs[i]))
            return block_fault(v, block, "a successor is not a block of the function");
    if (block->branch == BRANCH_SCALAR) {
        Inst branch = isa_make(block->branch_op, FORM_PLAIN);
        if (isa_flow(&branch) != FLOW_CONDITIONAL)
            return block_fault(v, block, "%s is no conditional branch", isa_row(&branch)->name);
    }
    if (block->branch != BRANCH_LANES)
        return true;
    if (has_property(v, HAS_LINEAR_FLOW))
        return block_fault(v, block, "a divergent branch is left");
    bool is_pair = target_mask_dwords(v->function->target) == 2;
    Pair mask = block->branch_mask;
    return (mask.lo.kind == VAL_SGPR && mask.hi.kind == (is_pair ? VAL_SGPR : VAL_NONE)) ||
           block_fault(v, block, "its branch's mask is not %s",
                       is_pair ? "a pair of scalar temporaries" : "one scalar temporary");
}

static bool leads_to(const MBlock *from, const MBlock *to)
{
    return (from->succ_count > 0 && from->succs[0] == to) ||
           (from->succ_count > 1 && from->succs[1] == to);
}

static bool verify_predecessors(Verifier *v, const MBlock *block)
{
    MBlock *const *preds = block->preds.items;
    for (size_t i = 0; i < block->preds.count; i++) {
        if (!is_listed(v->function, preds[i]) || !leads_to(preds[i], block))
            return block_fault(v, block, "a predecessor does not lead to it");
        if (i && preds[i]->index <= preds[i - 1]->index)
            return block_fault(v, block, "its predecessors are out of order");
    }
    if (!block->index)
        return !block->preds.count || block_fault(v, block, "the entry has a predecessor");
    return (block->preds.count && preds[0]->index < block->index) ||
           block_fault(v, block, "no earlier block leads to it");
}

static bool verify_edge(Verifier *v, const MBlock *from, const MBlock *to)
{
    if (!to->preds.count || to->preds.items[pred_index(to, from)] != from)
        return block_fault(v, from, "it is not among the predecessors of bb%u", to->index);
    /* The allocator would have nowhere to put that edge's copies. */
    if (from->succ_count > 1 && to->preds.count > 1)
        return block_fault(v, from, "its edge to bb%u is critical", to->index);
    if (to->index > from->index || has_property(v, HAS_LINEAR_FLOW))
        return true;
    return (to->loop == to && from->index + 1 == to->region_end) ||
           block_fault(v, from, "it jumps back to bb%u, but does not end that loop", to->index);
}

static bool verify_links(Verifier *v, const MBlock *block)
{
    const MInst *previous = NULL;
    for (const MInst *inst = block->first; inst; previous = inst, inst = inst->next)
        if (inst->block != block || inst->previous != previous)
            return block_fault(v, block, "its list of instructions is broken");
    return block->last == previous || block_fault(v, block, "its list of instructions is broken");
}

static bool verify_position(Verifier *v, const MInst *inst)
{
    if (inst->kind == M_SPILL || inst->kind == M_RELOAD ||
        (inst->kind != M_REAL && has_property(v, HAS_ENCODINGS)))
        return inst_fault(v, inst, "a pseudo-instruction is left");
    if (inst->kind == M_PHI && inst->previous && inst->previous->kind != M_PHI)
        return inst_fault(v, inst, "a phi follows another kind of instruction");
    if (inst->kind == M_ENTRY && inst->block->index)
        return inst_fault(v, inst, "the entry is not in the first block");
    if (inst->kind == M_RETURN && (inst->next || inst->block->succ_count))
        return inst_fault(v, inst, "something follows the return");
    if (inst->kind == M_REAL && isa_row(&inst->inst)->immediate == IMM_BRANCH)
        return inst_fault(v, inst, "a branch stands among the instructions");
    return true;
}

static bool verify_contents(Verifier *v, const MBlock *block)
{
    bool scc_is_set = false;
    FOR_EACH_MINST(inst, block) {
        if (!verify_position(v, inst))
            return false;
        if (has_trait(inst, READS_SCC) && !scc_is_set)
            return inst_fault(v, inst, "SCC is read, but nothing in the block has set it");
        scc_is_set |= writes_scc(inst);
    }
    if (branches_on_scc(block) && !scc_is_set)
        return block_fault(v, block, "it branches on SCC, but nothing in it sets that");
    bool returns = block->last && block->last->kind == M_RETURN;
    return block->succ_count || returns || has_property(v, HAS_ENCODINGS) ||
           block_fault(v, block, "it neither branches nor returns");
}

bool verify_blocks(Verifier *v)
{
    for (size_t i = 0; i < v->function->blocks.count; i++) {
        const MBlock *block = v->function->blocks.items[i];
        if (block->index != i)
            return block_fault(v, block, "it stands in place %zu", i);
    }
    FOR_EACH_MBLOCK(block, v->function)
        if (!verify_branch(v, block) || !verify_links(v, block) || !verify_contents(v, block))
            return false;
    if (has_property(v, HAS_FINAL_BLOCKS))
        return true;
    FOR_EACH_MBLOCK(block, v->function)
        if (!verify_predecessors(v, block))
            return false;
    FOR_EACH_MBLOCK(block, v->function)
        for (uint32_t i = 0; i < block->succ_count; i++)
            if (!verify_edge(v, block, block->succs[i]))
                return false;
    return true;
}
