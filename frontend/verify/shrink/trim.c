/* Details are numbered in the order in which they are visited, and those in a span are removed. */
#include "frontend/ir/build.h"
#include "frontend/verify/shrink/edits.h"

#include <string.h>

/* Without these, what is left would be wrong IR in a way that no run of it shows. */
enum {
    PASSING_FLAGS = IR_ATTR_INREG | IR_ATTR_ZEROEXT | IR_ATTR_SIGNEXT | IR_ATTR_BYVAL |
                    IR_ATTR_BYREF | IR_ATTR_SRET,
    BINDING_FLAGS = IR_ATTR_CONVERGENT | IR_ATTR_STRICTFP,
};

typedef struct {
    IrModule *module;
    Span span;
    size_t number;
    NameMap keys; /* of function attributes: to &goes or &stays */
    char goes, stays;
} Trimmer;

static bool takes(Trimmer *t, bool is_there)
{
    return is_there && span_holds(t->span, t->number++);
}

static void trim_text(Trimmer *t, const char **text)
{
    if (takes(t, *text && **text))
        *text = NULL;
}

/* A function's attribute goes from all functions at once, as a callee must agree with its caller
 * on such things as the denormal mode. */
static bool takes_everywhere(Trimmer *t, const char *key)
{
    char *fate = name_map_get(&t->keys, key, strlen(key));
    if (!fate)
        name_map_put(&t->keys, key, strlen(key), fate = takes(t, true) ? &t->goes : &t->stays);
    return fate == &t->goes;
}

static void trim_attrs(Trimmer *t, IrAttrs *attrs, uint32_t kept_flags, bool of_function)
{
    const IrAttrs before = *attrs;
    for (size_t i = 0; i < before.count; i++) {
        const char *key = before.items[i].key;
        IrAttrs fewer = *attrs;
        ir_remove_attr(t->module, &fewer, key);
        if (!((fewer.flags ^ attrs->flags) & kept_flags) &&
            (of_function ? takes_everywhere(t, key) : takes(t, true)))
            *attrs = fewer;
    }
}

static void trim_attachments(Trimmer *t, const IrAttachment **list)
{
    for (const IrAttachment *item = *list; item; item = item->next)
        if (string_equal(item->name, "dbg") ? takes_everywhere(t, "!dbg") : takes(t, true))
            *list = ir_attach(t->module, *list, item->name, NULL);
}

static void trim_call(Trimmer *t, IrInst *call)
{
    Arena *arena = &t->module->arena;
    bool is_intrinsic = ir_intrinsic_of(call);
    IrCallSite *site = arena_copy(arena, call->call, sizeof *site);
    trim_attrs(t, &site->attrs, is_intrinsic ? IR_ATTR_STRICTFP : BINDING_FLAGS, true);
    trim_attrs(t, &site->result, PASSING_FLAGS, false);
    if (site->arguments) {
        IrAttrs *arguments =
            arena_copy(arena, site->arguments, ir_argument_count(call) * sizeof *arguments);
        for (uint32_t i = 0; i < ir_argument_count(call); i++)
            trim_attrs(t, &arguments[i], PASSING_FLAGS, false);
        site->arguments = arguments;
    }
    call->call = site;
}

static void trim_instruction(Trimmer *t, IrInst *inst)
{
    const uint32_t in_bounds = IR_INBOUNDS | IR_NUSW;
    FOR_EACH_BIT(bit, inst->flags & ~in_bounds)
        if (takes(t, true))
            inst->flags &= ~(1U << bit);
    if (takes(t, inst->flags & in_bounds))
        inst->flags &= ~in_bounds;
    trim_attachments(t, &inst->attachments);
    if (inst->op == IR_CALL)
        trim_call(t, inst);
}

static void trim_function(Trimmer *t, IrFunction *function, bool is_entry)
{
    uint32_t passing = is_entry ? 0 : PASSING_FLAGS;
    bool is_implied = function->intrinsic || ir_is_kernel(function);
    trim_attrs(t, &function->attrs, is_implied ? IR_ATTR_STRICTFP : BINDING_FLAGS, true);
    trim_attrs(t, &function->result_attrs, passing, false);
    for (uint32_t i = 0; i < function->argument_count; i++)
        trim_attrs(t, &function->argument_attrs[i],
                   passing | (function->argument_attrs[i].type ? PASSING_FLAGS : 0), false);
    if (function->block_count == 1)
        trim_text(t, &function->first->name);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            trim_instruction(t, inst);
}

static void trim_global(Trimmer *t, IrGlobal *global)
{
    if (global->initializer || (global->function && global->function->first))
        trim_text(t, &global->linkage);
    trim_text(t, &global->qualifiers);
    trim_text(t, &global->unnamed_addr);
    trim_text(t, &global->section);
    trim_text(t, &global->comdat);
    trim_text(t, &global->properties);
    if (takes(t, global->function && global->align))
        global->align = 0;
    trim_attrs(t, &global->attrs, 0, false);
    trim_attachments(t, &global->attachments);
}

static void trim_module(Trimmer *t)
{
    IrModule *module = t->module;
    trim_text(t, &module->source_filename);
    trim_text(t, &module->data_layout);
    trim_text(t, &module->triple);
    for (size_t i = module->directives.count; i-- > 0;)
        if (*module->directives.items[i] != '$' && takes(t, true))
            VEC_REMOVE(&module->directives, i);
    for (size_t i = module->metadata.count; i-- > 0;) {
        const char *name = module->metadata.items[i]->name;
        bool is_numbered = !name[strspn(name, "0123456789")];
        if (string_equal(name, "llvm.dbg.cu") ? takes_everywhere(t, "!dbg")
                                              : takes(t, !is_numbered))
            VEC_REMOVE(&module->metadata, i);
    }
}

static bool refers_to(const IrValue *value, const IrGlobal *global)
{
    if (!value || !ir_is_constant(value))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (refers_to(value->operands[i], global))
            return true;
    return value == global->address;
}

bool is_unreferenced(const IrFunction *function)
{
    FOR_EACH(global, &function->module->globals)
        if (refers_to((*global)->initializer, function->global))
            return false;
    FOR_EACH(user, &function->module->functions)
        FOR_EACH_BLOCK(block, *user)
            FOR_EACH_INST(inst, block)
                for (uint32_t i = 0; i < inst->operand_count; i++)
                    if (refers_to(inst->operands[i], function->global))
                        return false;
    return true;
}

/* Those from `first` on. Without a trimmer, all of them go. */
static void drop_parameters(IrFunction *function, uint32_t first, Trimmer *t)
{
    if (function->type->variadic || !is_unreferenced(function))
        return;
    IrModule *module = function->module;
    bool *is_used = ARENA_NEW(&module->arena, bool, function->argument_count);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            for (uint32_t i = 0; i < inst->operand_count; i++)
                if (inst->operands[i]->kind == IR_VALUE_ARGUMENT)
                    is_used[inst->operands[i]->id] = true;
    const IrType **types = ARENA_NEW(&module->arena, const IrType *, function->argument_count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        if (i >= first && !is_used[i] && (!t || takes(t, true)))
            continue;
        types[kept] = function->arguments[i]->type;
        function->argument_attrs[kept] = function->argument_attrs[i];
        function->arguments[kept] = function->arguments[i];
        function->arguments[kept]->id = kept;
        kept++;
    }
    function->argument_count = kept;
    function->global->type = function->type =
        ir_function_type(module, function->type->element, types, kept, false);
    function->global->address->type =
        ir_pointer_type(module, function->global->space, function->type);
    ir_refresh(function);
}

void drop_unused_parameters(IrFunction *root, uint32_t first)
{
    drop_parameters(root, first, NULL);
}

size_t trim_details(IrFunction *root, Span span)
{
    Trimmer t = {.module = root->module, .span = span};
    trim_module(&t);
    FOR_EACH(global, &t.module->globals)
        trim_global(&t, *global);
    FOR_EACH(function, &t.module->functions)
        trim_function(&t, *function, *function == root && is_unreferenced(root));
    drop_parameters(root, 0, &t);
    name_map_free(&t.keys);
    return t.number;
}
