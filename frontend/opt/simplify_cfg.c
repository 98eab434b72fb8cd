/*
 * Tidies control flow, from the last block to the first, and keeps `preds` true as it goes. No
 * rule changes which lanes run a convergent operation together.
 */
#include "frontend/opt/pass.h"

enum { MAX_ROUNDS = 4, MAX_SPECULATED_COST = 8, COSTLY = 100 };

static void replace_pred(IrBlock *block, const IrBlock *old, IrBlock *new_pred)
{
    FOR_EACH(pred, &block->preds) {
        if (*pred == old) {
            IrBlock *kept = new_pred ? new_pred : VEC_LAST(&block->preds);
            *pred = kept;
            block->preds.count -= !new_pred;
            return;
        }
    }
}

static void remove_edge(const IrBlock *from, IrBlock *to)
{
    ir_remove_incoming(to, from);
    replace_pred(to, from, NULL);
}

/* The index of the edge that is always taken, or -1. */
static int64_t certain_edge(const IrInst *branch)
{
    const IrValue *condition = ir_resolve(branch->operands[0]);
    bool all_alike = true;
    for (uint32_t i = 1; i < branch->block_count; i++)
        all_alike &= branch->blocks[i] == branch->blocks[0];
    if (all_alike)
        return 0;
    if (ir_is_undefined(condition))
        return branch->op == IR_BR;
    if (condition->kind != IR_VALUE_INT)
        return -1;
    if (branch->op == IR_BR)
        return !condition->words[0];
    for (uint32_t i = 1; i < branch->operand_count; i++)
        if (branch->operands[i] == condition)
            return i;
    return 0;
}

static bool fold_branch(IrBlock *block)
{
    IrInst *branch = block->last;
    int64_t taken = branch->block_count && branch->operand_count ? certain_edge(branch) : -1;
    if (taken < 0)
        return false;
    for (uint32_t i = 0; i < branch->block_count; i++)
        if (i != taken)
            remove_edge(block, branch->blocks[i]);
    opt_make_jump(branch, branch->blocks[taken]);
    return true;
}

static IrBlock *jump_target(const IrBlock *block)
{
    return block->last->op == IR_BR && block->last->block_count == 1 ? block->last->blocks[0]
                                                                     : NULL;
}

static void dissolve_phis(IrBlock *block)
{
    while (block->first->op == IR_PHI)
        ir_replace(block->first, block->first->operands[0]);
}

static void merge_successors(IrBlock *block)
{
    for (IrBlock *next; (next = jump_target(block)) && next != block && next->preds.count == 1;) {
        dissolve_phis(next);
        ir_erase(block->last);
        FOR_EACH_INST(inst, next)
            ir_move(inst, block, NULL);
        for (uint32_t i = 0; i < block->last->block_count; i++) {
            ir_rename_incoming(block->last->blocks[i], next, block);
            replace_pred(block->last->blocks[i], next, block);
        }
        ir_erase_block(next);
    }
}

/* Where an edge out of `head` leads, past a block that is only there for that edge. */
static IrBlock *past_arm(const IrBlock *head, IrBlock *arm)
{
    return arm != head && arm->preds.count == 1 && jump_target(arm) ? jump_target(arm) : arm;
}

static unsigned cost_of(const IrInst *inst)
{
    if (!opt_can_speculate(inst))
        return COSTLY;
    switch (inst->op) {
    case IR_BITCAST:
    case IR_TRUNC:
    case IR_FNEG:
    case IR_FREEZE:
    case IR_EXTRACTVALUE:
    case IR_INSERTVALUE: return 0;
    case IR_FDIV:
    case IR_FREM:
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM: return COSTLY;
    case IR_CALL: {
        IrIntrinsic intrinsic = ir_intrinsic_of(inst);
        bool cheap = intrinsic == IN_ABS || intrinsic == IN_SMAX || intrinsic == IN_SMIN ||
                     intrinsic == IN_UMAX || intrinsic == IN_UMIN || intrinsic == IN_FABS ||
                     intrinsic == IN_FMA || intrinsic == IN_FMULADD || intrinsic == IN_MINNUM ||
                     intrinsic == IN_MAXNUM;
        return cheap ? (unsigned)divide_up(inst->type->bits, 32) : COSTLY;
    }
    default: return (unsigned)divide_up(inst->type->bits, 32);
    }
}

static bool is_cheap(IrBlock *const sources[2], const IrBlock *head, const IrBlock *join)
{
    unsigned cost = 0;
    for (size_t side = 0; side < 2; side++)
        for (const IrInst *inst = sources[side]->first;
             sources[side] != head && inst->next && cost <= MAX_SPECULATED_COST; inst = inst->next)
            cost += cost_of(inst);
    for (const IrInst *phi = join->first; phi->op == IR_PHI && cost <= MAX_SPECULATED_COST;
         phi = phi->next)
        if (ir_resolve(ir_phi_value(phi, sources[0])) != ir_resolve(ir_phi_value(phi, sources[1])))
            cost += phi->type->bits ? (unsigned)divide_up(phi->type->bits, 32) : COSTLY;
    return cost <= MAX_SPECULATED_COST;
}

/* Runs both arms of a small `if`, and selects between their results. */
static bool flatten(IrBlock *head)
{
    IrInst *branch = head->last;
    if (branch->op != IR_BR || branch->block_count != 2)
        return false;
    IrBlock *join = past_arm(head, branch->blocks[0]), *sources[2];
    if (join != past_arm(head, branch->blocks[1])) {
        /* An arm may be missing, and the join look like one. */
        bool first_is_join = branch->blocks[0] == past_arm(head, branch->blocks[1]);
        if (!first_is_join && join != branch->blocks[1])
            return false;
        join = branch->blocks[!first_is_join];
    }
    for (size_t side = 0; side < 2; side++)
        sources[side] = branch->blocks[side] == join ? head : branch->blocks[side];
    if (join == head || !is_cheap(sources, head, join))
        return false;
    IrBuilder b = ir_before(branch);
    for (size_t side = 0; side < 2; side++)
        while (sources[side] != head && sources[side]->first->next)
            ir_move(sources[side]->first, head, branch);
    for (IrInst *phi = join->first; phi->op == IR_PHI; phi = phi->next) {
        IrValue *x = ir_resolve(ir_phi_value(phi, sources[0]));
        IrValue *y = ir_resolve(ir_phi_value(phi, sources[1]));
        ir_add_incoming(phi, x == y ? x : ir_select(&b, branch->operands[0], x, y), NULL);
    }
    remove_edge(sources[0], join);
    ir_remove_incoming(join, sources[1]);
    ir_rename_incoming(join, NULL, head);
    replace_pred(join, sources[1], head);
    for (size_t side = 0; side < 2; side++)
        if (sources[side] != head)
            ir_erase_block(sources[side]);
    opt_make_jump(branch, join);
    return true;
}

/* Leads each edge of a br past an empty block, where that keeps the edges apart. */
static bool skip_empty_arms(IrBlock *head)
{
    IrInst *branch = head->last;
    bool changed = false;
    for (size_t side = 0; branch->op == IR_BR && branch->block_count == 2 && side < 2; side++) {
        IrBlock *arm = branch->blocks[side], *target = past_arm(head, arm);
        if (target == arm || arm->first != arm->last || target == branch->blocks[!side])
            continue;
        branch->blocks[side] = target;
        ir_rename_incoming(target, arm, head);
        replace_pred(target, arm, head);
        ir_erase_block(arm);
        changed = true;
    }
    return changed;
}

static bool starts_chain(const IrBlock *block)
{
    return block->preds.count != 1 || !jump_target(block->preds.items[0]);
}

static bool simplify_round(Pass *pass)
{
    bool changed = false;
    FOR_EACH_BLOCK(block, pass->function)
        changed |= fold_branch(block);
    if (changed)
        opt_remove_unreachable(pass);
    IrOrder order = ir_reverse_post_order(&pass->arena, pass->function);
    /* A chain is merged once, from its start, so that no instruction is moved again and again. */
    for (uint32_t i = order.count; i--;) {
        IrBlock *block = order.blocks[i];
        if (!block->parent)
            continue;
        changed |= flatten(block) || skip_empty_arms(block);
        if (block->last->block_count == 1 && starts_chain(block) && block->preds.count == 1)
            merge_successors(block);
    }
    for (uint32_t i = 0; i < order.count; i++)
        if (order.blocks[i]->parent)
            merge_successors(order.blocks[i]);
    ir_refresh(pass->function);
    return changed || pass->function->block_count != order.count;
}

void opt_simplify_cfg(Pass *pass)
{
    for (unsigned round = 0; round < MAX_ROUNDS && simplify_round(pass); round++)
        continue;
}
