#include "frontend/verify/harness/call_types.h"

#include "frontend/ir/build.h"

static bool needs_own_declaration(const IrInst *inst)
{
    const IrFunction *callee = inst->op == IR_CALL ? ir_callee(inst) : NULL;
    return callee && (callee->type->variadic || callee->type != inst->subject_type) &&
           !callee->module->typed_pointers && !callee->first && !callee->intrinsic &&
           !callee->global->broken && !callee->global->linkage && !(inst->flags & IR_MUSTTAIL);
}

static IrFunction *fixed_form(IrModule *module, const IrInst *call)
{
    const IrFunction *callee = ir_callee(call);
    uint32_t count = ir_argument_count(call);
    const IrType **types = ARENA_NEW(&module->arena, const IrType *, count + 1);
    Text name = {0};
    text_printf(&name, "%s%s", callee->name, count ? "" : ".void");
    for (uint32_t i = 0; i < count; i++) {
        types[i] = call->operands[i]->type;
        text_add_char(&name, '.');
        ir_mangle_type(&name, types[i]);
    }
    bool is_mistyped = callee->type != call->subject_type;
    if (is_mistyped) {
        text_add_char(&name, '.');
        ir_mangle_type(&name, call->type);
        text_add(&name, MISTYPED_SUFFIX);
    }
    const IrType *type = ir_function_type(module, call->type, types, count, false);
    IrFunction *fixed = ir_find_function(module, name.data);
    if (!fixed || fixed->type != type) {
        fixed = ir_add_function(module, name.data, type);
        fixed->convention = callee->convention;
        fixed->attrs = callee->attrs;
        fixed->result_attrs = is_mistyped ? (IrAttrs){0} : callee->result_attrs;
        for (uint32_t i = 0; !is_mistyped && i < MIN_OF(callee->argument_count, count); i++)
            fixed->argument_attrs[i] = callee->argument_attrs[i];
    }
    text_free(&name);
    return fixed;
}

void separate_call_types(IrModule *module)
{
    /* The list grows on the way. */
    for (size_t i = 0; i < module->functions.count; i++) {
        FOR_EACH_BLOCK(block, module->functions.items[i]) {
            FOR_EACH_INST(inst, block) {
                if (!needs_own_declaration(inst))
                    continue;
                const IrFunction *fixed = fixed_form(module, inst);
                inst->operands[inst->operand_count - 1] = fixed->global->address;
                inst->subject_type = fixed->type;
            }
        }
    }
}
