/* Modules, globals, attributes and attachments. */
#include "frontend/ir/internal.h"

#include <string.h>

IrModule *ir_module_new(void)
{
    return HEAP_NEW(IrModule, 1);
}

void ir_module_free(IrModule *module)
{
    if (!module)
        return;
    VEC_FREE(&module->globals);
    VEC_FREE(&module->functions);
    VEC_FREE(&module->metadata);
    VEC_FREE(&module->directives);
    VEC_FREE(&module->types);
    VEC_FREE(&module->constants);
    name_map_free(&module->global_names);
    name_map_free(&module->type_keys);
    name_map_free(&module->constant_keys);
    arena_free(&module->arena);
    free(module);
}

IrGlobal *ir_find_global(const IrModule *module, const char *name)
{
    return name_map_get(&module->global_names, name, strlen(name));
}

IrFunction *ir_find_function(const IrModule *module, const char *name)
{
    IrGlobal *global = ir_find_global(module, name);
    return global ? global->function : NULL;
}

static void enter_global(IrModule *module, IrGlobal *global)
{
    global->id = (uint32_t)module->globals.count;
    VEC_PUSH(&module->globals, global);
    if (!ir_find_global(module, global->name))
        name_map_put(&module->global_names, global->name, strlen(global->name), global);
}

IrGlobal *ir_new_global(IrModule *module, IrGlobalKind kind, const char *name, const IrType *type,
                        uint32_t space)
{
    IrGlobal *global = ARENA_NEW(&module->arena, IrGlobal, 1);
    *global = (IrGlobal){.kind = kind,
                         .name = arena_string(&module->arena, name),
                         .type = type,
                         .space = space,
                         .qualifiers = ""};
    global->address =
        ir_new_constant(module, IR_VALUE_GLOBAL, ir_pointer_type(module, space, type));
    global->address->global = global;
    enter_global(module, global);
    return global;
}

IrFunction *ir_new_function(IrModule *module, const char *name, const IrType *type, uint32_t space)
{
    IrFunction *function = ARENA_NEW(&module->arena, IrFunction, 1);
    function->module = module;
    function->global = ir_new_global(module, IR_GLOBAL_FUNCTION, name, type, space);
    function->global->function = function;
    function->name = function->global->name;
    function->type = type;
    function->intrinsic = ir_intrinsic_named(name);
    if (function->intrinsic && !ir_intrinsic_accepts(function->intrinsic, type))
        function->intrinsic = IR_UNKNOWN_INTRINSIC;
    function->value_count = function->argument_count = (uint32_t)type->count;
    function->arguments = ARENA_NEW(&module->arena, IrValue *, type->count);
    function->argument_attrs = ARENA_NEW(&module->arena, IrAttrs, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        function->arguments[i] = ir_new_value(module, IR_VALUE_ARGUMENT, type->fields[i]);
        function->arguments[i]->id = i;
    }
    VEC_PUSH(&module->functions, function);
    return function;
}

static const char *unused_name(IrModule *module, const char *wanted)
{
    const char *name = wanted;
    for (size_t suffix = module->globals.count; ir_find_global(module, name); suffix++)
        name = arena_printf(&module->arena, "%s.%zu", wanted, suffix);
    return name;
}

IrGlobal *ir_add_variable(IrModule *module, const char *name, const IrType *type, uint32_t space)
{
    return ir_new_global(module, IR_GLOBAL_VARIABLE, unused_name(module, name), type, space);
}

IrFunction *ir_add_function(IrModule *module, const char *name, const IrType *type)
{
    return ir_new_function(module, unused_name(module, name), type, IR_SPACE_FLAT);
}

void ir_remove_body(IrFunction *function)
{
    IrGlobal *global = function->global;
    function->first = function->last = NULL;
    function->block_count = 0;
    function->value_count = function->argument_count;
    global->linkage = global->comdat = NULL;
    global->attachments = ir_attach(function->module, global->attachments, "dbg", NULL);
}

static uint32_t memory_flags(const char *text)
{
    bool reads = strstr(text, "read"), writes = strstr(text, "write");
    if (reads == writes)
        return reads ? 0 : IR_ATTR_READNONE;
    return reads ? IR_ATTR_READONLY : IR_ATTR_WRITEONLY;
}

uint32_t ir_attr_flags(const IrAttr *attr)
{
    static const IrFlagWord words[] = {
        {"noundef", IR_ATTR_NOUNDEF},
        {"nonnull", IR_ATTR_NONNULL},
        {"inreg", IR_ATTR_INREG},
        {"zeroext", IR_ATTR_ZEROEXT},
        {"signext", IR_ATTR_SIGNEXT},
        {"byval", IR_ATTR_BYVAL},
        {"byref", IR_ATTR_BYREF},
        {"sret", IR_ATTR_SRET},
        {"noalias", IR_ATTR_NOALIAS},
        {"readonly", IR_ATTR_READONLY},
        {"readnone", IR_ATTR_READNONE},
        {"writeonly", IR_ATTR_WRITEONLY},
        {"returned", IR_ATTR_RETURNED},
        {"immarg", IR_ATTR_IMMARG},
        {"noinline", IR_ATTR_NOINLINE},
        {"alwaysinline", IR_ATTR_ALWAYSINLINE},
        {"convergent", IR_ATTR_CONVERGENT},
        {"noreturn", IR_ATTR_NORETURN},
        {"strictfp", IR_ATTR_STRICTFP},
        {"optnone", IR_ATTR_OPTNONE},
        {"null_pointer_is_valid", IR_ATTR_NULL_IS_VALID},
    };
    if (attr->value)
        return 0;
    if (string_equal(attr->key, "memory"))
        return memory_flags(attr->text);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (string_equal(attr->key, words[i].word))
            return words[i].flags;
    return 0;
}

const char *ir_attr_text(Arena *arena, const char *key, const char *value)
{
    Text text = {0};
    ir_print_string(&text, key, strlen(key));
    if (*value) {
        text_add_char(&text, '=');
        ir_print_string(&text, value, strlen(value));
    }
    const char *kept = arena_string(arena, text.data);
    text_free(&text);
    return kept;
}

/* Gives `attrs` a copy of its items without `key`, with room for one more. */
static IrAttr *items_without(IrModule *module, IrAttrs *attrs, const char *key)
{
    IrAttr *items = ARENA_NEW(&module->arena, IrAttr, attrs->count + 1);
    size_t kept = 0;
    for (size_t i = 0; i < attrs->count; i++) {
        if (string_equal(attrs->items[i].key, key))
            attrs->flags &= ~ir_attr_flags(&attrs->items[i]);
        else
            items[kept++] = attrs->items[i];
    }
    attrs->items = items;
    attrs->count = kept;
    return items;
}

void ir_set_attr(IrModule *module, IrAttrs *attrs, const char *key, const char *value)
{
    IrAttr *items = items_without(module, attrs, key), *attr = &items[attrs->count++];
    attr->text = attr->key = arena_string(&module->arena, key);
    if (value) {
        attr->value = arena_string(&module->arena, value);
        attr->text = ir_attr_text(&module->arena, key, value);
    }
    attrs->flags |= ir_attr_flags(attr);
}

void ir_remove_attr(IrModule *module, IrAttrs *attrs, const char *key)
{
    if (!ir_find_attr(attrs, key))
        return;
    items_without(module, attrs, key);
    if (string_equal(key, "range"))
        attrs->range[0] = attrs->range[1] = NULL;
    else if (string_equal(key, "nofpclass"))
        attrs->nofpclass = 0;
    else if (string_equal(key, "align"))
        attrs->align = 0;
    else if (string_equal(key, "dereferenceable"))
        attrs->dereferenceable = 0;
}

const IrAttr *ir_find_attr(const IrAttrs *attrs, const char *key)
{
    for (size_t i = attrs->count; i--;)
        if (string_equal(attrs->items[i].key, key))
            return &attrs->items[i];
    return NULL;
}

const char *ir_attr_value(const IrAttrs *attrs, const char *key)
{
    const IrAttr *attr = ir_find_attr(attrs, key);
    return attr ? attr->value : NULL;
}

const IrMetadata *ir_attachment(const IrAttachment *list, const char *name)
{
    for (; list; list = list->next)
        if (string_equal(list->name, name))
            return list->node;
    return NULL;
}

const IrAttachment *ir_attach(IrModule *module, const IrAttachment *list, const char *name,
                              IrMetadata *node)
{
    if (!node && !ir_attachment(list, name))
        return list;
    const IrAttachment *head = NULL, **tail = &head;
    for (; list; list = list->next) {
        if (string_equal(list->name, name))
            continue;
        IrAttachment *copy = arena_copy(&module->arena, list, sizeof *list);
        *tail = copy;
        tail = &copy->next;
    }
    IrAttachment added = {.name = arena_string(&module->arena, name), .node = node};
    *tail = node ? arena_copy(&module->arena, &added, sizeof added) : NULL;
    return head;
}
