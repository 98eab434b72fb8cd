/* Turns constant expressions into instructions, and calls of aliases into calls of their targets.
 */
#include "frontend/opt/pass.h"

static bool has_expression(const IrValue *value)
{
    if (value->kind == IR_VALUE_GLOBAL)
        return value->global->kind == IR_GLOBAL_ALIAS && value->global->initializer;
    for (uint32_t i = 0; value->kind == IR_VALUE_AGGREGATE && i < value->operand_count; i++)
        if (has_expression(value->operands[i]))
            return true;
    return value->kind == IR_VALUE_EXPR;
}

static IrValue *materialize(IrBuilder *b, IrValue *value)
{
    if (!has_expression(value))
        return value;
    if (value->kind == IR_VALUE_GLOBAL)
        return ir_cast(b, IR_BITCAST, materialize(b, value->global->initializer), value->type);
    if (value->kind == IR_VALUE_EXPR) {
        IrInst *inst = ir_emit_copy(b, value);
        IrBuilder before = ir_before(inst);
        for (uint32_t i = 0; i < inst->operand_count; i++)
            inst->operands[i] = materialize(&before, inst->operands[i]);
        return inst;
    }
    IrValue *whole = ir_poison(b->module, value->type);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        IrValue *member = materialize(b, value->operands[i]);
        whole = ir_is_vector(value->type) ? ir_insert_element(b, whole, member, i)
                                          : ir_insert_value(b, whole, member, i);
    }
    return whole;
}

static void expand_in_phi(IrInst *phi)
{
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        if (!has_expression(phi->operands[i]))
            continue;
        IrBuilder b = ir_before(phi->blocks[i]->last);
        IrValue *value = materialize(&b, phi->operands[i]);
        for (uint32_t same = i; same < phi->operand_count; same++)
            if (phi->blocks[same] == phi->blocks[i])
                phi->operands[same] = value;
    }
}

static IrValue *expand(Pass *pass UNUSED, IrBuilder *b, IrInst *inst)
{
    const IrFunction *callee = inst->op == IR_CALL ? ir_callee(inst) : NULL;
    if (callee && (callee->type == inst->subject_type || !b->module->typed_pointers))
        inst->operands[inst->operand_count - 1] = callee->global->address;
    if (inst->op == IR_PHI)
        expand_in_phi(inst);
    for (uint32_t i = 0; i < inst->operand_count - (callee != NULL); i++)
        inst->operands[i] = materialize(b, inst->operands[i]);
    return NULL;
}

void opt_expand_constants(Pass *pass)
{
    opt_expand_each(pass, expand);
}
