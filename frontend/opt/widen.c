/*
 * The scalar unit has no 16-bit operations. Where the vector unit has them, and would be chosen
 * for them, this widens the uniform ones to 32 bits.
 */
#include "frontend/ir/uniform.h"
#include "frontend/opt/pass.h"

static bool is_narrow(const IrType *type)
{
    return ir_is_int(ir_scalar(type)) && ir_scalar(type)->bits > 1 && ir_scalar(type)->bits <= 16;
}

static IrValue *folded(Pass *pass, IrValue *value)
{
    IrValue *constant = opt_fold_constants(pass, value);
    if (constant)
        ir_erase(value);
    return constant ? constant : value;
}

static IrValue *widened(Pass *pass, IrBuilder *b, IrValue *value, bool is_signed)
{
    return folded(pass, ir_resize(b, value, opt_ints_like(b, value->type, 32), is_signed));
}

/* Two numbers of 16 bits leave little room for overflow in 32. */
static uint32_t wide_flags(const IrInst *inst)
{
    switch (inst->op) {
    case IR_ADD:
    case IR_SHL: return IR_NUW | IR_NSW;
    case IR_SUB: return IR_NSW | (inst->flags & IR_NUW);
    case IR_MUL: return IR_NUW | (inst->flags & IR_NUW ? IR_NSW : 0);
    default: return inst->flags & IR_EXACT;
    }
}

static bool is_signed_comparison(const IrValue *value)
{
    return value->op == IR_ICMP && value->predicate >= IR_SGT;
}

static IrValue *widen(Pass *pass, IrInst *inst)
{
    IrBuilder b = ir_before(inst);
    IrValue **operands = inst->operands, *wide;
    if (inst->op == IR_CALL) {
        IrValue *x = widened(pass, &b, operands[0], false);
        wide = ir_call_intrinsic(&b, IN_BITREVERSE, x->type, &x, 1);
        wide = opt_with(&b, IR_LSHR, wide, 32 - opt_width(inst));
    } else {
        bool selects = inst->op == IR_SELECT;
        bool is_signed = inst->op == IR_ASHR || inst->op == IR_SDIV || inst->op == IR_SREM ||
                         is_signed_comparison(selects ? operands[0] : inst);
        IrValue *x = widened(pass, &b, operands[selects], is_signed);
        IrValue *y = widened(pass, &b, operands[selects + 1], is_signed);
        if (inst->op == IR_ICMP)
            return folded(pass, ir_compare(&b, inst->predicate, x, y));
        wide = selects ? ir_select(&b, operands[0], x, y) : ir_binary(&b, inst->op, x, y);
        wide->flags = wide_flags(inst);
    }
    return folded(pass, ir_cast(&b, IR_TRUNC, folded(pass, wide), inst->type));
}

static bool can_widen(const IrInst *inst)
{
    if (inst->op == IR_ICMP)
        return is_narrow(inst->operands[0]->type);
    return is_narrow(inst->type) &&
           (ir_op_class(inst->op) == IR_CLASS_INT_BINARY || inst->op == IR_SELECT ||
            ir_intrinsic_of(inst) == IN_BITREVERSE);
}

void opt_widen_uniform(Pass *pass)
{
    if (!target_has(pass->options->target, FEATURE_16_BIT_INSTS))
        return;
    IrLoops loops = ir_loops(&pass->arena, pass->function);
    IrDivergence divergence = ir_divergence(&pass->arena, pass->function, &loops);
    FOR_EACH_BLOCK(block, pass->function) {
        FOR_EACH_INST(inst, block) {
            ir_resolve_operands(inst);
            if (can_widen(inst) && !ir_is_divergent(&divergence, inst))
                ir_replace(inst, widen(pass, inst));
        }
    }
}
