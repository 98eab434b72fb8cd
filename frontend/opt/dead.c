/* Removes instructions that nothing needs, and blocks that nothing reaches. */
#include "frontend/opt/pass.h"

void opt_eliminate_dead(Pass *pass)
{
    bool *live = ARENA_NEW(&pass->arena, bool, pass->function->value_count);
    InstList work = {0};
    FOR_EACH_BLOCK(block, pass->function) {
        FOR_EACH_INST(inst, block) {
            live[inst->id] = inst == block->last || (ir_effects(inst) & IR_WRITES);
            if (live[inst->id])
                VEC_PUSH_IN(&pass->arena, &work, inst);
        }
    }
    while (work.count) {
        const IrInst *inst = VEC_POP(&work);
        for (uint32_t i = 0; i < inst->operand_count; i++) {
            IrValue *operand = inst->operands[i];
            if (operand->kind == IR_VALUE_INST && !live[operand->id]) {
                live[operand->id] = true;
                VEC_PUSH_IN(&pass->arena, &work, operand);
            }
        }
    }
    FOR_EACH_BLOCK(block, pass->function)
        FOR_EACH_INST(inst, block)
            if (!live[inst->id])
                ir_erase(inst);
}

static void drop_erased_entries(IrInst *phi)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < phi->block_count; i++) {
        if (phi->blocks[i]->parent) {
            phi->operands[kept] = phi->operands[i];
            phi->blocks[kept++] = phi->blocks[i];
        }
    }
    phi->operand_count = phi->block_count = kept;
}

void opt_remove_unreachable(Pass *pass)
{
    ir_refresh(pass->function);
    IrOrder order = ir_reverse_post_order(&pass->arena, pass->function);
    if (order.count == pass->function->block_count)
        return;
    FOR_EACH_BLOCK(block, pass->function)
        if (order.position[block->id] == IR_UNREACHED)
            ir_erase_block(block);
    FOR_EACH_BLOCK(block, pass->function)
        for (IrInst *phi = block->first; phi->op == IR_PHI; phi = phi->next)
            drop_erased_entries(phi);
    ir_refresh(pass->function);
}
