/* Edits that look at one instruction at a time. */
#include "frontend/verify/shrink/edits.h"

#include "frontend/ir/build.h"

typedef bool InstEdit(IrInst *inst, unsigned variant);

static bool erase_effect(IrInst *inst, unsigned variant UNUSED)
{
    if (inst->type->kind != IR_TYPE_VOID || !inst->next)
        return false;
    ir_erase(inst);
    return true;
}

static bool take_one_way(IrInst *branch, unsigned variant)
{
    if (branch->next || branch->block_count < 2)
        return false;
    for (uint32_t i = 0; i < branch->block_count; i++)
        if (i != variant)
            ir_remove_incoming(branch->blocks[i], branch->parent);
    IrBuilder b = ir_before(branch);
    ir_br(&b, branch->blocks[variant]);
    ir_erase(branch);
    return true;
}

/* The first, so that each in turn becomes the second way. */
static bool drop_case(IrInst *inst, unsigned variant UNUSED)
{
    if (inst->op != IR_SWITCH || inst->block_count <= 2)
        return false;
    ir_remove_incoming(inst->blocks[1], inst->parent);
    inst->operand_count--;
    inst->block_count--;
    for (uint32_t i = 1; i < inst->block_count; i++) {
        inst->operands[i] = inst->operands[i + 1];
        inst->blocks[i] = inst->blocks[i + 1];
    }
    return true;
}

static bool use_constant(IrInst *inst, unsigned value)
{
    const IrType *scalar = ir_scalar(inst->type);
    IrModule *module = inst->parent->parent->module;
    if (!inst->type->sized || ir_is_pointer(scalar) || (value && !ir_is_int(scalar)))
        return false;
    ir_replace(inst, value ? ir_const(module, inst->type, value) : ir_zero(module, inst->type));
    return true;
}

/* An operand, or an operand's first operand if only that has the type. */
static bool use_operand(IrInst *inst, unsigned index)
{
    if (index + (inst->op == IR_CALL) >= inst->operand_count || !inst->type->sized)
        return false;
    IrValue *value = ir_resolve(inst->operands[index]);
    if (value->type != inst->type && value->operand_count)
        value = ir_resolve(value->operands[0]);
    if (value->type != inst->type || value == inst)
        return false;
    ir_replace(inst, value);
    return true;
}

/* An argument, or something that the entry block loads: a value that varies at no cost. */
static bool use_input(IrInst *inst, unsigned skipped)
{
    const IrFunction *function = inst->parent->parent;
    IrValue *input = NULL;
    if (!inst->type->sized || ir_is_pointer(inst->type))
        return false;
    for (IrInst *load = function->first->first; !input && load && load != inst; load = load->next)
        if (load->op == IR_LOAD && load->type == inst->type && !skipped--)
            input = load;
    for (uint32_t i = 0; !input && i < function->argument_count; i++)
        if (function->arguments[i]->type == inst->type && !skipped--)
            input = function->arguments[i];
    if (input)
        ir_replace(inst, input);
    return input != NULL;
}

static bool edit_each(IrModule *module, Span span, InstEdit *edit, unsigned variant)
{
    size_t number = 0;
    bool changed = false;
    FOR_EACH(function, &module->functions)
        FOR_EACH_BLOCK(block, *function)
            FOR_EACH_INST(inst, block)
                if (span_holds(span, number++))
                    changed |= edit(inst, variant);
    return changed;
}

bool edit_instructions(IrFunction *root, Span span, EditKind kind)
{
    IrModule *module = root->module;
    switch (kind) {
    case EDIT_ERASE_EFFECTS: return edit_each(module, span, erase_effect, 0);
    case EDIT_EXCISE: return excise(root, span, true);
    case EDIT_SECOND_WAY: return edit_each(module, span, take_one_way, 1);
    case EDIT_FIRST_WAY: return edit_each(module, span, take_one_way, 0);
    case EDIT_DROP_CASE: return edit_each(module, span, drop_case, 0);
    case EDIT_FIRST_OPERAND: return edit_each(module, span, use_operand, 0);
    case EDIT_SECOND_OPERAND: return edit_each(module, span, use_operand, 1);
    case EDIT_FIRST_INPUT: return edit_each(module, span, use_input, 0);
    case EDIT_NEW_INPUT: return excise(root, span, false);
    case EDIT_ZERO: return edit_each(module, span, use_constant, 0);
    case EDIT_THIRD_OPERAND: return edit_each(module, span, use_operand, 2);
    case EDIT_SECOND_INPUT: return edit_each(module, span, use_input, 1);
    case EDIT_ONE: return edit_each(module, span, use_constant, 1);
    default: return false;
    }
}
