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
    return inst->op == IR_FENCE || intrinsic == IN_AMDGCN_S_SLEEP || intrinsic == IN_AMDGCN_S_NOP ||
           intrinsic == IN_AMDGCN_READFIRSTLANE ||
           (inst->op != IR_PHI && inst->op != IR_ALLOCA && !ir_effects(inst));
}

static bool is_used_outside(const Decoder *d, const IrLoop *loop, const IrInst *inst)
{
    for (uint32_t i = d->uses.start[inst->id]; i < d->uses.start[inst->id + 1]; i++)
        if (!ir_loop_contains(&d->loops, loop, d->uses.uses[i].user->parent))
            return true;
    return false;
}

/* The loop's one atomic load, if it has no effect, carries nothing round, and has no branch but
 * `exit`, which comes after that load. Otherwise NULL. */
static const IrInst *awaited_load(const Decoder *d, const IrLoop *loop, const IrInst *exit,
                                  bool *value_is_used)
{
    const IrInst *load = NULL;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        FOR_EACH_INST(inst, loop->blocks[i]) {
            if (!load && inst->op == IR_LOAD && inst->ordering >= IR_MONOTONIC &&
                !ir_is_vector(inst->type) && inst->type->bits <= CELL_BITS)
                load = inst;
            else if (inst == exit ? !load : inst->block_count > 1 || !is_idle(inst))
                return NULL;
            *value_is_used |= load && is_used_outside(d, loop, inst);
        }
    }
    return load;
}

void decode_waiting(Decoder *d, const IrInst *inst)
{
    const IrLoop *loop = d->loops.innermost[d->block->id];
    d->program->polls |= (loop || d->function != d->program->function) && polls(d, inst);
    if (!loop || loop->irreducible || inst->op != IR_BR || inst->block_count != 2)
        return;
    bool ends_if_true = !ir_loop_contains(&d->loops, loop, inst->blocks[0]), value_is_used = false;
    if (ends_if_true != ir_loop_contains(&d->loops, loop, inst->blocks[1]))
        return;
    const IrInst *load = awaited_load(d, loop, inst, &value_is_used);
    if (!load)
        return;
    int_map_at(&d->program->awaited_loads, (uintptr_t)load);
    add_op(d, run_end_wait, 0, scalar_operand(d, inst, 0).cells.ids[0], NO_CELL, NO_CELL)->number =
        (ends_if_true ? WAIT_ENDS_IF_TRUE : 0) | (value_is_used ? WAIT_VALUE_IS_USED : 0);
}
