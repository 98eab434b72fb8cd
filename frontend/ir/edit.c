/* Changes to the lists of blocks and instructions. */
#include "frontend/ir/internal.h"

#include <string.h>

IrBlock *ir_new_block(IrFunction *function)
{
    IrBlock *block = ARENA_NEW(&function->module->arena, IrBlock, 1);
    block->parent = function;
    block->id = function->block_count++;
    return block;
}

void ir_link_block(IrBlock *block, IrBlock *after)
{
    IrFunction *function = block->parent;
    block->previous = after ? after : function->last;
    block->next = after ? after->next : NULL;
    *(block->previous ? &block->previous->next : &function->first) = block;
    *(block->next ? &block->next->previous : &function->last) = block;
}

static void unlink_block(IrBlock *block)
{
    *(block->previous ? &block->previous->next : &block->parent->first) = block->next;
    *(block->next ? &block->next->previous : &block->parent->last) = block->previous;
}

IrBlock *ir_add_block(IrFunction *function, IrBlock *after, const char *name)
{
    IrBlock *block = ir_new_block(function);
    block->name = name ? arena_string(&function->module->arena, name) : NULL;
    block->loc = after ? after->loc : function->global->loc;
    ir_link_block(block, after);
    return block;
}

void ir_erase_block(IrBlock *block)
{
    FOR_EACH_INST(inst, block)
        inst->parent = NULL;
    unlink_block(block);
    block->parent = NULL;
}

IrBlock *ir_split_block(IrInst *at)
{
    IrBlock *head = at->parent, *tail = ir_add_block(head->parent, head, NULL);
    tail->loc = at->loc;
    for (IrInst *inst = at, *next; inst; inst = next) {
        next = inst->next;
        ir_move(inst, tail, NULL);
    }
    for (uint32_t i = 0; i < tail->last->block_count; i++)
        ir_rename_incoming(tail->last->blocks[i], head, tail);
    IrBuilder b = ir_at_end(head);
    b.loc = at->loc;
    ir_br(&b, tail);
    return tail;
}

static uint32_t incoming_index(const IrInst *phi, const IrBlock *from)
{
    uint32_t index = 0;
    while (index < phi->block_count && phi->blocks[index] != from)
        index++;
    return index;
}

IrInst *ir_first_non_phi(const IrBlock *block)
{
    IrInst *inst = block->first;
    while (inst && inst->op == IR_PHI)
        inst = inst->next;
    return inst;
}

void ir_erase(IrInst *inst)
{
    *(inst->previous ? &inst->previous->next : &inst->parent->first) = inst->next;
    *(inst->next ? &inst->next->previous : &inst->parent->last) = inst->previous;
    inst->parent = NULL;
}

void ir_move(IrInst *inst, IrBlock *block, IrInst *before)
{
    if (inst->parent)
        ir_erase(inst);
    inst->parent = block;
    inst->next = before;
    inst->previous = before ? before->previous : block->last;
    *(inst->previous ? &inst->previous->next : &block->first) = inst;
    *(before ? &before->previous : &block->last) = inst;
}

void ir_replace(IrInst *inst, IrValue *value)
{
    value = ir_resolve(value);
    /* Only in unreachable code can a value be nothing but itself. */
    inst->replacement = value != inst ? value : ir_poison(inst->parent->parent->module, inst->type);
    ir_erase(inst);
}

IrValue *ir_resolve(IrValue *value)
{
    IrValue *last = value;
    while (last->replacement)
        last = last->replacement;
    while (value != last) {
        IrValue *next = value->replacement;
        value->replacement = last;
        value = next;
    }
    return last;
}

void ir_resolve_operands(IrInst *inst)
{
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (inst->operands[i]->replacement)
            inst->operands[i] = ir_resolve(inst->operands[i]);
}

void ir_refresh(IrFunction *function)
{
    function->value_count = function->argument_count;
    function->block_count = 0;
    FOR_EACH_BLOCK(block, function) {
        block->id = function->block_count++;
        block->preds.count = 0;
        FOR_EACH_INST(inst, block) {
            inst->id = function->value_count++;
            ir_resolve_operands(inst);
        }
    }
    FOR_EACH_BLOCK(block, function)
        for (uint32_t i = 0; block->last && i < block->last->block_count; i++)
            VEC_PUSH_IN(&function->module->arena, &block->last->blocks[i]->preds, block);
}

void ir_add_incoming(IrInst *phi, IrValue *value, IrBlock *from)
{
    uint32_t count = phi->operand_count;
    if (count >= phi->phi_capacity) {
        Arena *arena = &phi->parent->parent->module->arena;
        phi->phi_capacity = MAX_OF(2 * count, 2);
        IrValue **operands = ARENA_NEW(arena, IrValue *, phi->phi_capacity);
        IrBlock **blocks = ARENA_NEW(arena, IrBlock *, phi->phi_capacity);
        for (uint32_t i = 0; i < count; i++) {
            operands[i] = phi->operands[i];
            blocks[i] = phi->blocks[i];
        }
        phi->operands = operands;
        phi->blocks = blocks;
    }
    phi->operands[count] = value;
    phi->blocks[count] = from;
    phi->operand_count = phi->block_count = count + 1;
}

void ir_remove_incoming(IrBlock *block, const IrBlock *from)
{
    for (IrInst *phi = block->first; phi && phi->op == IR_PHI; phi = phi->next) {
        uint32_t index = incoming_index(phi, from);
        if (index == phi->block_count)
            continue;
        uint32_t last = phi->operand_count = --phi->block_count;
        phi->operands[index] = phi->operands[last];
        phi->blocks[index] = phi->blocks[last];
    }
}

void ir_rename_incoming(IrBlock *block, const IrBlock *from, IrBlock *to)
{
    for (IrInst *phi = block->first; phi && phi->op == IR_PHI; phi = phi->next)
        for (uint32_t i = 0; i < phi->block_count; i++)
            if (phi->blocks[i] == from)
                phi->blocks[i] = to;
}
