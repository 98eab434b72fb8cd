#include "frontend/lower/select/compilation.h"

#include <ctype.h>

enum { LEAST_STACK_ALIGN = 16 };

Role role_of(const IrFunction *function)
{
    return ir_is_kernel(function)   ? ROLE_KERNEL
           : ir_is_shader(function) ? ROLE_SHADER
                                    : ROLE_CALLEE;
}

Input input_of(IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IN_AMDGCN_DISPATCH_PTR: return INPUT_DISPATCH_PTR;
    case IN_AMDGCN_QUEUE_PTR: return INPUT_QUEUE_PTR;
    case IN_AMDGCN_IMPLICITARG_PTR: return INPUT_ARGUMENT_PTR;
    case IN_AMDGCN_DISPATCH_ID: return INPUT_DISPATCH_ID;
    case IN_AMDGCN_WORKGROUP_ID_X: return INPUT_GROUP_X;
    case IN_AMDGCN_WORKGROUP_ID_Y: return INPUT_GROUP_Y;
    case IN_AMDGCN_WORKGROUP_ID_Z: return INPUT_GROUP_Z;
    case IN_AMDGCN_WORKITEM_ID_X: return INPUT_ITEM_X;
    case IN_AMDGCN_WORKITEM_ID_Y: return INPUT_ITEM_Y;
    case IN_AMDGCN_WORKITEM_ID_Z: return INPUT_ITEM_Z;
    default: return INPUT_COUNT;
    }
}

static void place_in_lds(LdsLayout *layout, const IrValue *value)
{
    if (value->kind == IR_VALUE_AGGREGATE)
        for (uint32_t i = 0; i < value->operand_count; i++)
            place_in_lds(layout, value->operands[i]);
    if (value->kind != IR_VALUE_GLOBAL || value->global->kind != IR_GLOBAL_VARIABLE ||
        value->global->space != IR_SPACE_LOCAL || int_map_find(&layout->offsets, value->global->id))
        return;
    const IrGlobal *global = value->global;
    if (!global->type->size) {
        layout->open_align = MAX_OF(layout->open_align, ir_global_align(global));
        return;
    }
    layout->end = align_up(layout->end, ir_global_align(global));
    int_map_at(&layout->offsets, global->id)->number = layout->end;
    layout->end += global->type->size;
}

void lds_layout_add(LdsLayout *layout, const IrFunction *function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            for (uint32_t i = 0; i < inst->operand_count; i++)
                place_in_lds(layout, inst->operands[i]);
}

Input aperture_input(const Compilation *compilation)
{
    return compilation->code_object_version < 5 ? INPUT_QUEUE_PTR : INPUT_ARGUMENT_PTR;
}

static bool needs_apertures(const IrInst *inst)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(inst);
    return inst->op == IR_ADDRSPACECAST || intrinsic == IN_AMDGCN_ADDRSPACECAST_NONNULL ||
           intrinsic == IN_AMDGCN_IS_SHARED || intrinsic == IN_AMDGCN_IS_PRIVATE;
}

static void survey_callee(Compilation *compilation, const IrFunction *function)
{
    lds_layout_add(&compilation->shared_lds, function);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block) {
            Input input = input_of(ir_intrinsic_of(inst));
            if (input != INPUT_COUNT)
                compilation->callee_inputs |= 1u << input;
            if (inst->op == IR_ALLOCA)
                compilation->stack_align = (uint32_t)MAX_OF(compilation->stack_align, inst->align);
            if (!needs_apertures(inst))
                continue;
            compilation->callees_use_flat_scratch = true;
            if (!target_has(compilation->target, FEATURE_APERTURE_REGS))
                compilation->callee_inputs |= 1u << aperture_input(compilation);
        }
}

static const char *symbol_for(Arena *arena, const char *name)
{
    name += *name == '\1' && name[1];
    bool plain = *name && !isdigit((unsigned char)*name);
    for (const char *c = name; *c; c++)
        plain &= isalnum((unsigned char)*c) || *c == '_' || *c == '.' || *c == '$';
    if (plain)
        return name;
    Text quoted = {0};
    text_add_char(&quoted, '"');
    for (const char *c = name; *c; c++) {
        if (*c == '"' || *c == '\\' || *c == '\n')
            text_add_char(&quoted, '\\');
        text_add_char(&quoted, *c == '\n' ? 'n' : *c);
    }
    text_add_char(&quoted, '"');
    const char *symbol = arena_string(arena, quoted.data);
    text_free(&quoted);
    return symbol;
}

void compilation_survey(Compilation *compilation)
{
    const IrModule *module = compilation->module;
    compilation->stack_align = LEAST_STACK_ALIGN;
    compilation->code_object_version = code_object_version(module) < 5 ? 4 : 5;
    compilation->symbols = ARENA_NEW(&compilation->arena, const char *, module->globals.count + 1);
    FOR_EACH(global, &module->globals)
        compilation->symbols[(*global)->id] = symbol_for(&compilation->arena, (*global)->name);
    FOR_EACH(global, &compilation->reached)
        if ((*global)->function && role_of((*global)->function) == ROLE_CALLEE)
            survey_callee(compilation, (*global)->function);
}

void compilation_free(Compilation *compilation)
{
    int_map_free(&compilation->shared_lds.offsets);
    arena_free(&compilation->arena);
}
