/* Finds where work-items may wait for each other, and the loops that do nothing else. */
#include "frontend/interp/decode/decoder.h"

static bool polls(const Decoder *d, const IrInst *inst)
{
    bool synchronous = inst->flags & IR_VOLATILE || inst->ordering != IR_NOT_ATOMIC;
    /* A buffer load has its own ways to bypass the cache. */
    bool may_see_others = inst->op == IR_CALL ? ir_intrinsic_of(inst) > IR_UNKNOWN_INTRINSIC &&
                                                    ir_effects(inst) & IR_READS
                                              : synchronous;
    return may_see_others && ir_use_count(&d->uses, inst);
}

static bool is_idle(const IrInst *inst)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(inst);
    if (inst->op == IR_LOAD)
        return !(inst->flags & IR_VOLATILE) && inst->ordering == IR_NOT_ATOMIC;
    return inst->op == IR_FENCE || intrinsic == IN_AMDGCN_S_SLEEP ||
           intrinsic == IN_AMDGCN_S_SLEEP_VAR || intrinsic == IN_AMDGCN_S_NOP ||
           intrinsic == IN_AMDGCN_READFIRSTLANE ||
           (inst->op != IR_PHI && inst->op != IR_ALLOCA && !ir_effects(inst));
}

/* Outside the loop or, without one, outside its own block. */
static bool is_used_outside(const Decoder *d, const IrLoop *loop, const IrInst *inst)
{
    for (uint32_t i = d->uses.start[inst->id]; i < d->uses.start[inst->id + 1]; i++) {
        const IrBlock *block = d->uses.uses[i].user->parent;
        if (loop ? !ir_loop_contains(&d->loops, loop, block) : block != inst->parent)
            return true;
    }
    return false;
}

/* A test of an atomic, which is repeated until it passes. */
typedef struct {
    const IrInst *load, *branch;
    bool ends_if_true, value_is_used, has_fence;
} Wait;

/* The loop must have one atomic load and, after it, one branch. It has no effect, and carries
 * nothing round. */
static bool find_waiting_loop(const Decoder *d, const IrLoop *loop, Wait *wait)
{
    *wait = (Wait){0};
    if (!loop || loop->irreducible)
        return false;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        FOR_EACH_INST(inst, loop->blocks[i]) {
            if (!wait->load && inst->op == IR_LOAD && inst->ordering >= IR_MONOTONIC &&
                !ir_is_vector(inst->type) && inst->type->bits <= CELL_BITS)
                wait->load = inst;
            else if (wait->load && !wait->branch && inst->op == IR_BR && inst->block_count == 2)
                wait->branch = inst;
            else if (inst->block_count > 1 || !is_idle(inst))
                return false;
            wait->value_is_used |= wait->load && is_used_outside(d, loop, inst);
            wait->has_fence |= inst->op == IR_FENCE;
        }
    }
    if (!wait->branch)
        return false;
    wait->ends_if_true = !ir_loop_contains(&d->loops, loop, wait->branch->blocks[0]);
    return wait->ends_if_true == ir_loop_contains(&d->loops, loop, wait->branch->blocks[1]);
}

/* Whether `ours` is to the first wait's load as `theirs` is to the second's. */
static bool computes_alike(const IrValue *ours, const IrValue *theirs, const Wait *first,
                           const Wait *second, unsigned depth)
{
    enum { MAX_DEPTH = 4 };
    uint64_t our_bits, their_bits;
    if (ours == first->load || ours == theirs)
        return theirs == (ours == first->load ? second->load : ours);
    if (ours->type != theirs->type)
        return false;
    if (ir_constant_bits(ours, &our_bits))
        return ir_constant_bits(theirs, &their_bits) && our_bits == their_bits;
    bool alike = depth < MAX_DEPTH && ours->kind == IR_VALUE_INST &&
                 theirs->kind == IR_VALUE_INST && ours->op == theirs->op &&
                 ours->predicate == theirs->predicate &&
                 (ours->op == IR_ICMP || ours->op == IR_AND || ours->op == IR_TRUNC);
    for (uint32_t i = 0; alike && i < ours->operand_count; i++)
        alike = computes_alike(ours->operands[i], theirs->operands[i], first, second, depth + 1);
    return alike;
}

/* The block where an edge leads, past one that only jumps. `*from` becomes the one before it. */
static const IrBlock *edge_end(const IrInst *branch, bool taken, const IrBlock **from)
{
    const IrBlock *target = branch->blocks[!taken];
    bool only_jumps = target->first->op == IR_BR && target->first->block_count == 1;
    *from = only_jumps ? target : branch->parent;
    return only_jumps ? target->first->blocks[0] : target;
}

static bool repeats_test(const Wait *first, const Wait *loop)
{
    const IrInst *ours = first->load, *theirs = loop->load;
    const IrBlock *our_block, *their_block;
    const IrBlock *end = edge_end(first->branch, first->ends_if_true, &our_block);
    bool same =
        !loop->has_fence && first->ends_if_true == loop->ends_if_true &&
        end == edge_end(loop->branch, loop->ends_if_true, &their_block) &&
        ours->operands[0] == theirs->operands[0] && ours->type == theirs->type &&
        ours->ordering == theirs->ordering &&
        string_equal(ours->scope ? ours->scope : "", theirs->scope ? theirs->scope : "") &&
        computes_alike(first->branch->operands[0], loop->branch->operands[0], first, loop, 0);
    for (const IrInst *phi = end->first; same && phi->op == IR_PHI; phi = phi->next)
        same = computes_alike(ir_phi_value(phi, our_block), ir_phi_value(phi, their_block), first,
                              loop, 0);
    return same;
}

/* Compilers copy a loop's test to before it, and enter the loop only if that fails. */
static bool find_first_test(const Decoder *d, const IrInst *branch, Wait *wait)
{
    *wait = (Wait){.branch = branch};
    for (const IrInst *inst = branch->previous; inst && !wait->load; inst = inst->previous) {
        if (inst->op == IR_LOAD && inst->ordering >= IR_MONOTONIC)
            wait->load = inst;
        else if (!is_idle(inst))
            return false;
        wait->value_is_used |= is_used_outside(d, NULL, inst);
    }
    for (unsigned side = 0; side < 2 && wait->load; side++) {
        const IrBlock *header = edge_end(branch, !side, &(const IrBlock *){NULL});
        const IrLoop *loop = d->loops.innermost[header->id];
        Wait repeated;
        wait->ends_if_true = side;
        if (find_waiting_loop(d, loop, &repeated) && loop->header == header &&
            repeats_test(wait, &repeated))
            return true;
    }
    return false;
}

void decode_waiting(Decoder *d, const IrInst *inst)
{
    const IrLoop *loop = d->loops.innermost[d->block->id];
    d->program->polls |= (loop || d->function != d->program->function) && polls(d, inst);
    Wait wait;
    if (inst->op != IR_BR || inst->block_count != 2 ||
        !(find_waiting_loop(d, loop, &wait) || find_first_test(d, inst, &wait)))
        return;
    int_map_at(&d->program->awaited_loads, (uintptr_t)wait.load);
    add_op(d, run_end_wait, 0, scalar_operand(d, inst, 0).cells.ids[0], NO_CELL, NO_CELL)->number =
        (wait.ends_if_true ? WAIT_ENDS_IF_TRUE : 0) | (wait.value_is_used ? WAIT_VALUE_IS_USED : 0);
}
