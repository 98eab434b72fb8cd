/* Questions about functions and instructions. */
#include "frontend/ir/internal.h"

#include <string.h>

bool ir_is_kernel(const IrFunction *function)
{
    return function->convention == IR_CC_KERNEL || function->convention == IR_CC_SPIR_KERNEL;
}

bool ir_is_callable(const IrFunction *function)
{
    switch (function->convention) {
    case IR_CC_C:
    case IR_CC_FAST:
    case IR_CC_COLD:
    case IR_CC_GFX:
    case IR_CC_SPIR_FUNC: return true;
    default: return false;
    }
}

bool ir_is_shader(const IrFunction *function)
{
    return function->convention >= IR_CC_VS && function->convention <= IR_CC_ES;
}

uint64_t ir_global_align(const IrGlobal *global)
{
    return global->align ? global->align : MAX_OF(global->type->align, 1);
}

const IrValue *ir_metadata_value(const IrMetadata *tuple, size_t index)
{
    return tuple && index < tuple->count && tuple->items[index] ? tuple->items[index]->value : NULL;
}

float ir_fpmath_ulps(const IrInst *inst)
{
    const IrValue *ulps = ir_metadata_value(ir_attachment(inst->attachments, "fpmath"), 0);
    return ulps && ulps->kind == IR_VALUE_FLOAT ? (float)ir_real_value(ulps->type, ulps->words[0])
                                                : 0;
}

bool ir_required_group_size(const IrFunction *function, uint32_t size[3])
{
    const IrMetadata *node = ir_attachment(function->global->attachments, "reqd_work_group_size");
    for (size_t i = 0; i < 3; i++) {
        const IrValue *value = ir_metadata_value(node, i);
        if (!value || value->kind != IR_VALUE_INT)
            return false;
    }
    for (size_t i = 0; i < 3; i++)
        size[i] = (uint32_t)ir_metadata_value(node, i)->words[0];
    return true;
}

static IrDenormal denormal_named(const char *text)
{
    if (starts_with(text, "preserve-sign"))
        return IR_DENORMAL_PRESERVE_SIGN;
    if (starts_with(text, "positive-zero"))
        return IR_DENORMAL_POSITIVE_ZERO;
    return starts_with(text, "dynamic") ? IR_DENORMAL_DYNAMIC : IR_DENORMAL_IEEE;
}

IrDenormalMode ir_denormal_mode(const IrFunction *function, IrTypeKind float_kind)
{
    const char *text = NULL;
    if (float_kind == IR_TYPE_FLOAT)
        text = ir_attr_value(&function->attrs, "denormal-fp-math-f32");
    if (!text || !*text)
        text = ir_attr_value(&function->attrs, "denormal-fp-math");
    if (!text)
        return (IrDenormalMode){IR_DENORMAL_IEEE, IR_DENORMAL_IEEE};
    const char *comma = strchr(text, ',');
    return (IrDenormalMode){denormal_named(text), denormal_named(comma ? comma + 1 : text)};
}

bool ir_is_local(const IrGlobal *global)
{
    return global->linkage &&
           (string_equal(global->linkage, "internal") || string_equal(global->linkage, "private"));
}

IrFunction *ir_function_at(const IrValue *callee)
{
    for (;;) {
        if (callee->kind == IR_VALUE_EXPR &&
            (callee->op == IR_BITCAST || callee->op == IR_ADDRSPACECAST))
            callee = callee->operands[0];
        else if (callee->kind != IR_VALUE_GLOBAL)
            return NULL;
        else if (callee->global->kind == IR_GLOBAL_ALIAS && callee->global->initializer)
            callee = callee->global->initializer;
        else
            return callee->global->function;
    }
}

IrFunction *ir_callee(const IrInst *call)
{
    return ir_function_at(ir_resolve(ir_called_value(call)));
}

IrIntrinsic ir_intrinsic_of(const IrValue *value)
{
    const IrFunction *callee = value->op == IR_CALL ? ir_callee(value) : NULL;
    return callee ? callee->intrinsic : IR_NOT_INTRINSIC;
}

uint32_t ir_argument_flags(const IrInst *call, uint32_t index)
{
    const IrFunction *callee = ir_callee(call);
    return (call->call->arguments ? call->call->arguments[index].flags : 0) |
           (callee && index < callee->argument_count ? callee->argument_attrs[index].flags : 0);
}

IrValue *ir_address_of(const IrInst *inst)
{
    switch (inst->op) {
    case IR_LOAD:
    case IR_ATOMICRMW:
    case IR_CMPXCHG: return inst->operands[0];
    case IR_STORE: return inst->operands[1];
    default: return NULL;
    }
}

unsigned ir_effects(const IrInst *inst)
{
    if (inst->op == IR_CALL)
        return ir_intrinsic_traits(ir_intrinsic_of(inst)) & (IR_READS | IR_WRITES | IR_CONVERGENT);
    if (ir_op_class(inst->op) != IR_CLASS_MEMORY)
        return 0;
    bool plain = !(inst->flags & IR_VOLATILE) && inst->ordering == IR_NOT_ATOMIC;
    if (plain && (inst->op == IR_LOAD || inst->op == IR_STORE))
        return inst->op == IR_LOAD ? IR_READS : IR_WRITES;
    return IR_READS | IR_WRITES;
}

IrPredicate ir_swapped_predicate(IrPredicate predicate)
{
    static const IrPredicate integers[] = {IR_EQ,  IR_NE,  IR_ULT, IR_ULE, IR_UGT,
                                           IR_UGE, IR_SLT, IR_SLE, IR_SGT, IR_SGE};
    if (predicate >= IR_EQ)
        return integers[predicate - IR_EQ];
    bool one_sided = !(predicate & IR_FCMP_OGT) != !(predicate & IR_FCMP_OLT);
    return one_sided ? predicate ^ IR_FCMP_ONE : predicate;
}

IrPredicate ir_inverse_predicate(IrPredicate predicate)
{
    static const IrPredicate integers[] = {IR_NE,  IR_EQ,  IR_ULE, IR_ULT, IR_UGE,
                                           IR_UGT, IR_SLE, IR_SLT, IR_SGE, IR_SGT};
    return predicate >= IR_EQ ? integers[predicate - IR_EQ] : predicate ^ IR_FCMP_TRUE;
}

bool ir_is_commutative(IrOp op)
{
    return op == IR_ADD || op == IR_MUL || op == IR_AND || op == IR_OR || op == IR_XOR ||
           op == IR_FADD || op == IR_FMUL;
}

IrValue *ir_phi_value(const IrInst *phi, const IrBlock *from)
{
    for (uint32_t i = 0; i < phi->block_count; i++)
        if (phi->blocks[i] == from)
            return phi->operands[i];
    return NULL;
}
