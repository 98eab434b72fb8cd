/* Ways to walk a function while rewriting it, and pieces of IR that several passes build. */
#include "frontend/opt/pass.h"

enum { MAX_REWRITES = 16, MAX_SWEEPS = 3, MAX_CHUNK_BYTES = 16 };

void opt_expand_each(Pass *pass, Expander *expand)
{
    InstList insts = {0};
    VEC_RESERVE_IN(&pass->arena, &insts, pass->function->value_count);
    FOR_EACH_BLOCK(block, pass->function)
        FOR_EACH_INST(inst, block)
            VEC_PUSH_IN(&pass->arena, &insts, inst);
    while (insts.count && !opt_has_overgrown(pass)) {
        IrInst *inst = VEC_POP(&insts);
        IrBuilder b = ir_before(inst);
        ir_resolve_operands(inst);
        IrValue *result = expand(pass, &b, inst);
        if (result && inst->type->kind == IR_TYPE_VOID)
            ir_erase(inst);
        else if (result)
            ir_replace(inst, result);
    }
}

IrValue *opt_expand_elements(Pass *pass, IrBuilder *b, IrInst *inst, Expander *expand)
{
    if (!ir_is_vector(inst->type))
        return expand(pass, b, inst);
    IrValue *result = ir_poison(b->module, inst->type);
    IrValue **operands = ARENA_NEW(&pass->arena, IrValue *, inst->operand_count);
    for (uint32_t element = 0; element < inst->type->count; element++) {
        if (opt_has_overgrown(pass))
            return NULL;
        for (uint32_t i = 0; i < inst->operand_count; i++) {
            IrValue *whole = inst->operands[i];
            operands[i] = ir_const_member(b->module, whole, element);
            if (!operands[i])
                operands[i] = ir_extract_element(b, whole, element);
        }
        IrInst scalar = *inst;
        scalar.type = inst->type->element;
        scalar.operands = operands;
        result = ir_insert_element(b, result, expand(pass, b, &scalar), element);
    }
    return result;
}

/* Returns whether anything changed. `budget` keeps rules that undo each other from looping. */
static bool rewrite_block(Pass *pass, IrBlock *block, Expander *rewrite)
{
    bool changed = false;
    FOR_EACH_INST(original, block) {
        unsigned budget = MAX_REWRITES;
        for (IrInst *inst = original; inst != original_next;) {
            IrInst *before = inst->previous;
            IrBuilder b = ir_before(inst);
            ir_resolve_operands(inst);
            IrValue *better = budget ? rewrite(pass, &b, inst) : NULL;
            if (!better) {
                inst = inst->next;
                continue;
            }
            if (better != inst)
                ir_replace(inst, better);
            inst = before ? before->next : block->first;
            changed = true;
            budget--;
        }
    }
    return changed;
}

void opt_rewrite_each(Pass *pass, Expander *rewrite)
{
    IrOrder order = ir_reverse_post_order(&pass->arena, pass->function);
    bool again = true;
    for (unsigned sweep = 0; again && sweep < MAX_SWEEPS; sweep++) {
        again = false;
        for (uint32_t i = 0; i < order.count; i++)
            again |= rewrite_block(pass, order.blocks[i], rewrite);
        again &= order.count > 1; /* only a back edge shows a change to what came before */
    }
    ir_refresh(pass->function);
    opt_eliminate_dead(pass);
}

IrBlock *opt_open_gap(IrBuilder *b)
{
    IrBlock *rest = ir_split_block(b->before);
    ir_erase(b->block->last);
    b->before = NULL;
    return rest;
}

void opt_enter_block(IrBuilder *b, IrBlock *block)
{
    b->block = block;
    b->before = block->first;
}

void opt_make_jump(IrInst *terminator, IrBlock *target)
{
    IrBuilder b = ir_before(terminator);
    ir_br(&b, target);
    ir_erase(terminator);
}

IrValue *opt_negate_if(IrBuilder *b, IrValue *value, IrValue *sign)
{
    return ir_binary(b, IR_SUB, ir_binary(b, IR_XOR, value, sign), sign);
}

IrValue *opt_byte_offset(IrBuilder *b, IrValue *pointer, int64_t offset)
{
    const IrType *index = ir_int_type(b->module, ir_index_bits(pointer->type->space));
    if (!offset)
        return pointer;
    return ir_gep(b, ir_int_type(b->module, 8), pointer, ir_const_signed(b->module, index, offset));
}

IrValue *opt_reinterpret(IrBuilder *b, IrValue *value, const IrType *type)
{
    const IrType *from = ir_scalar(value->type), *to = ir_scalar(type);
    if (value->type == type)
        return value;
    if (ir_is_pointer(value->type) && ir_is_pointer(type) && from->space == to->space)
        return ir_cast(b, IR_BITCAST, value, type);
    if (ir_is_pointer(from))
        value = ir_cast(b, IR_PTRTOINT, value, opt_ints_like(b, value->type, from->bits));
    if (value->type->bits != type->bits) {
        value = ir_cast(b, IR_BITCAST, value, ir_int_type(b->module, value->type->bits));
        value = ir_resize(b, value, ir_int_type(b->module, type->bits), false);
    }
    if (!ir_is_pointer(to))
        return ir_cast(b, IR_BITCAST, value, type);
    value = ir_cast(b, IR_BITCAST, value, opt_ints_like(b, type, to->bits));
    return ir_cast(b, IR_INTTOPTR, value, type);
}

uint64_t opt_chunk_bytes(uint64_t remaining)
{
    if (remaining >= 4)
        return MIN_OF(remaining / 4 * 4, MAX_CHUNK_BYTES);
    return MIN_OF(remaining, 2);
}

const IrType *opt_chunk_type(IrModule *module, uint64_t bytes)
{
    if (bytes <= 4)
        return ir_int_type(module, 8 * (uint32_t)bytes);
    return ir_vector_type(module, ir_int_type(module, 32), bytes / 4);
}
