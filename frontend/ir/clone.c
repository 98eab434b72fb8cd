/* Copies functions and modules. */
#include "frontend/ir/internal.h"

#include <string.h>

/* With `from` and `to` the same, all that belongs to the module is shared. */
typedef struct {
    const IrModule *from;
    IrModule *to;
    Arena scratch;
    const IrType **types;
    IrValue **constants;
    IntMap nodes;
    VEC(const IrGlobal *) pending; /* reached, but not yet looked into */
    bool *reached;
} Cloner;

static bool shares(const Cloner *c)
{
    return c->from == c->to;
}

static const char *map_string(Cloner *c, const char *text)
{
    return text && !shares(c) ? arena_string(&c->to->arena, text) : text;
}

static void *map_array(Cloner *c, const void *items, size_t count, size_t size)
{
    return items && count ? arena_copy(&c->to->arena, items, count * size) : NULL;
}

static const IrType *map_type(Cloner *c, const IrType *type)
{
    return type && !shares(c) ? c->types[type->id] : type;
}

static const IrType **map_fields(Cloner *c, const IrType *type)
{
    const IrType **fields = ARENA_NEW(&c->scratch, const IrType *, type->count);
    for (size_t i = 0; i < type->count; i++)
        fields[i] = map_type(c, type->fields[i]);
    return fields;
}

static const IrType *copy_type(Cloner *c, const IrType *type)
{
    const IrType *element = map_type(c, type->element);
    switch (type->kind) {
    case IR_TYPE_INT: return ir_int_type(c->to, type->bits);
    case IR_TYPE_POINTER: return ir_pointer_type(c->to, type->space, element);
    case IR_TYPE_VECTOR: return ir_vector_like(c->to, type, element, type->count);
    case IR_TYPE_ARRAY: return ir_array_type(c->to, element, type->count);
    case IR_TYPE_STRUCT:
        return type->name ? ir_named_type(c->to, type->name)
                          : ir_struct_type(c->to, map_fields(c, type), type->count, type->packed);
    case IR_TYPE_FUNCTION:
        return ir_function_type(c->to, element, map_fields(c, type), type->count, type->variadic);
    case IR_TYPE_FOREIGN: return ir_foreign_type(c->to, type->name, type->bits);
    default: return ir_type(c->to, type->kind);
    }
}

/* A type's parts are older than it is, but for the fields of a named struct. */
static void copy_types(Cloner *c)
{
    FOR_EACH(type, &c->from->types)
        c->types[(*type)->id] = copy_type(c, *type);
    FOR_EACH(item, &c->from->types) {
        const IrType *type = *item;
        if (type->kind == IR_TYPE_STRUCT && type->name && !type->opaque)
            ir_set_struct_body(c->to, ir_named_type(c->to, type->name), map_fields(c, type),
                               type->count, type->packed);
    }
    ir_complete_types(c->to);
}

static IrMetadata *map_node(Cloner *c, IrMetadata *node);
static IrValue *map_constant(Cloner *c, IrValue *value);

static IrValue *copy_composite(Cloner *c, const IrValue *value)
{
    IrValue model = *value;
    model.type = map_type(c, value->type);
    model.subject_type = map_type(c, value->subject_type);
    model.operands = ARENA_NEW(&c->scratch, IrValue *, value->operand_count);
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!(model.operands[i] = map_constant(c, value->operands[i])))
            return NULL;
    return value->kind == IR_VALUE_EXPR ? ir_const_expr(c->to, &model)
                                        : ir_const_aggregate(c->to, model.type, model.operands);
}

static IrValue *copy_constant(Cloner *c, const IrValue *value)
{
    const IrType *type = map_type(c, value->type);
    switch (value->kind) {
    case IR_VALUE_INT:
    case IR_VALUE_FLOAT: return ir_const_words(c->to, type, value->words);
    case IR_VALUE_ZERO: return ir_zero(c->to, type);
    case IR_VALUE_UNDEF: return ir_undef(c->to, type);
    case IR_VALUE_POISON: return ir_poison(c->to, type);
    case IR_VALUE_GLOBAL: return NULL;
    case IR_VALUE_ASM: {
        IrValue *copy = ir_new_constant(c->to, value->kind, type);
        IrAsm *assembly = map_array(c, value->assembly, 1, sizeof *assembly);
        assembly->text = map_string(c, assembly->text);
        assembly->constraints = map_string(c, assembly->constraints);
        copy->assembly = assembly;
        return copy;
    }
    case IR_VALUE_METADATA: {
        IrValue *copy = ir_new_constant(c->to, value->kind, type);
        copy->metadata = map_node(c, value->metadata);
        return copy;
    }
    default: return copy_composite(c, value);
    }
}

/* NULL if it refers to a global that is left behind. */
static IrValue *map_constant(Cloner *c, IrValue *value)
{
    if (!value || shares(c))
        return value;
    if (!c->constants[value->id])
        c->constants[value->id] = copy_constant(c, value);
    return c->constants[value->id];
}

static void fill_node(Cloner *c, IrMetadata *copy, const IrMetadata *node)
{
    *copy = *node;
    copy->name = map_string(c, node->name);
    copy->text = map_string(c, node->text);
    copy->value = map_constant(c, node->value);
    copy->items = ARENA_NEW(&c->to->arena, IrMetadata *, node->count);
    for (size_t i = 0; i < node->count; i++)
        copy->items[i] = map_node(c, node->items[i]);
}

/* Named nodes may form cycles and long chains, so copy_metadata fills them in. */
static IrMetadata *map_node(Cloner *c, IrMetadata *node)
{
    if (!node || shares(c))
        return node;
    IntValue *known = int_map_find(&c->nodes, (uintptr_t)node);
    if (known)
        return known->pointer;
    IrMetadata *copy = ARENA_NEW(&c->to->arena, IrMetadata, 1);
    int_map_at(&c->nodes, (uintptr_t)node)->pointer = copy;
    if (!node->name)
        fill_node(c, copy, node);
    return copy;
}

static void copy_metadata(Cloner *c)
{
    FOR_EACH(node, &c->from->metadata) {
        IrMetadata *copy = map_node(c, *node);
        fill_node(c, copy, *node);
        VEC_PUSH(&c->to->metadata, copy);
    }
}

static const IrAttachment *map_attachments(Cloner *c, const IrAttachment *list)
{
    if (shares(c))
        return list;
    const IrAttachment *head = NULL, **tail = &head;
    for (; list; list = list->next) {
        IrAttachment *copy = ARENA_NEW(&c->to->arena, IrAttachment, 1);
        copy->name = map_string(c, list->name);
        copy->node = map_node(c, list->node);
        *tail = copy;
        tail = &copy->next;
    }
    return head;
}

static IrAttrs map_attrs(Cloner *c, IrAttrs attrs)
{
    if (shares(c))
        return attrs;
    IrAttr *items = map_array(c, attrs.items, attrs.count, sizeof *items);
    for (size_t i = 0; i < attrs.count; i++)
        items[i] = (IrAttr){map_string(c, items[i].key), map_string(c, items[i].value),
                            map_string(c, items[i].text)};
    attrs.items = items;
    attrs.type = map_type(c, attrs.type);
    for (size_t i = 0; i < COUNT_OF(attrs.range); i++)
        attrs.range[i] = map_constant(c, attrs.range[i]);
    return attrs;
}

static const IrCallSite *map_call_site(Cloner *c, const IrInst *call)
{
    IrCallSite *site = map_array(c, call->call, 1, sizeof *site);
    site->attrs = map_attrs(c, site->attrs);
    site->result = map_attrs(c, site->result);
    IrAttrs *arguments = map_array(c, site->arguments, ir_argument_count(call), sizeof *arguments);
    for (uint32_t i = 0; arguments && i < ir_argument_count(call); i++)
        arguments[i] = map_attrs(c, arguments[i]);
    site->arguments = arguments;
    IrBundle *bundles = map_array(c, site->bundles, site->bundle_count, sizeof *bundles);
    for (uint32_t i = 0; i < site->bundle_count; i++)
        bundles[i].tag = map_string(c, bundles[i].tag);
    site->bundles = bundles;
    return site;
}

static IrInst *copy_inst(Cloner *c, IrBuilder *b, const IrInst *inst)
{
    IrInst *copy = ir_emit_copy(b, inst);
    copy->type = map_type(c, inst->type);
    copy->subject_type = map_type(c, inst->subject_type);
    copy->name = map_string(c, inst->name);
    copy->scope = map_string(c, inst->scope);
    copy->indices = map_array(c, inst->indices, inst->index_count, sizeof *inst->indices);
    copy->attachments = map_attachments(c, inst->attachments);
    if (inst->op == IR_CALL)
        copy->call = map_call_site(c, inst);
    return copy;
}

static void copy_function(Cloner *c, IrFunction *copy, const IrFunction *function)
{
    IrValue **values = ARENA_NEW(&c->scratch, IrValue *, function->value_count);
    IrBlock **blocks = ARENA_NEW(&c->scratch, IrBlock *, function->block_count);
    copy->convention = function->convention;
    copy->intrinsic = function->intrinsic;
    copy->implicit = function->implicit;
    copy->attrs = map_attrs(c, function->attrs);
    copy->result_attrs = map_attrs(c, function->result_attrs);
    for (uint32_t i = 0; i < function->argument_count; i++) {
        values[i] = copy->arguments[i];
        values[i]->name = map_string(c, function->arguments[i]->name);
        values[i]->loc = function->arguments[i]->loc;
        copy->argument_attrs[i] = map_attrs(c, function->argument_attrs[i]);
    }
    FOR_EACH_BLOCK(block, function) {
        blocks[block->id] = ir_add_block(copy, NULL, block->name);
        blocks[block->id]->loc = block->loc;
        IrBuilder b = ir_at_end(blocks[block->id]);
        FOR_EACH_INST(inst, block)
            values[inst->id] = copy_inst(c, &b, inst);
    }
    FOR_EACH_BLOCK(block, copy) {
        FOR_EACH_INST(inst, block) {
            for (uint32_t i = 0; i < inst->operand_count; i++) {
                IrValue *old = ir_resolve(inst->operands[i]);
                inst->operands[i] = ir_is_constant(old) ? map_constant(c, old) : values[old->id];
            }
            for (uint32_t i = 0; i < inst->block_count; i++)
                inst->blocks[i] = blocks[inst->blocks[i]->id];
        }
    }
    ir_refresh(copy);
}

static void copy_global(Cloner *c, IrGlobal *copy, const IrGlobal *global)
{
    copy->loc = global->loc;
    copy->align = global->align;
    copy->initializer = map_constant(c, global->initializer);
    copy->is_constant = global->is_constant;
    copy->externally_initialized = global->externally_initialized;
    copy->linkage = map_string(c, global->linkage);
    copy->qualifiers = map_string(c, global->qualifiers);
    copy->unnamed_addr = map_string(c, global->unnamed_addr);
    copy->section = map_string(c, global->section);
    copy->comdat = map_string(c, global->comdat);
    copy->properties = map_string(c, global->properties);
    copy->attrs = map_attrs(c, global->attrs);
    copy->broken = map_string(c, global->broken);
    copy->attachments = map_attachments(c, global->attachments);
    if (global->function)
        copy_function(c, copy->function, global->function);
}

IrFunction *ir_clone_function(const IrFunction *function, const char *name)
{
    Cloner c = {.from = function->module, .to = function->module};
    IrFunction *copy = ir_add_function(c.to, name, function->type);
    copy_global(&c, copy->global, function->global);
    arena_free(&c.scratch);
    return copy;
}

static void reach(Cloner *c, const IrValue *value)
{
    if (!value || !ir_is_constant(value) || c->reached[value->id])
        return;
    c->reached[value->id] = true;
    if (value->kind == IR_VALUE_GLOBAL)
        VEC_PUSH_IN(&c->scratch, &c->pending, value->global);
    for (uint32_t i = 0; i < value->operand_count; i++)
        reach(c, value->operands[i]);
}

static void reach_from(Cloner *c, const IrGlobal *const *roots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        reach(c, roots[i]->address);
    while (c->pending.count) {
        const IrGlobal *global = VEC_POP(&c->pending);
        reach(c, global->initializer);
        if (!global->function)
            continue;
        FOR_EACH_BLOCK(block, global->function)
            FOR_EACH_INST(inst, block)
                for (uint32_t i = 0; i < inst->operand_count; i++)
                    reach(c, ir_resolve(inst->operands[i]));
    }
}

static IrGlobal *declare_global(Cloner *c, const IrGlobal *global)
{
    const IrType *type = map_type(c, global->type);
    return global->function ? ir_new_function(c->to, global->name, type, global->space)->global
                            : ir_new_global(c->to, global->kind, global->name, type, global->space);
}

IrModule *ir_extract_module(const IrModule *module, const IrGlobal *const *roots, size_t count)
{
    Cloner c = {.from = module, .to = ir_module_new()};
    c.types = ARENA_NEW(&c.scratch, const IrType *, module->types.count);
    c.constants = ARENA_NEW(&c.scratch, IrValue *, module->constants.count);
    c.reached = ARENA_NEW(&c.scratch, bool, module->constants.count);
    c.to->source = module->source;
    c.to->typed_pointers = module->typed_pointers;
    c.to->source_filename = map_string(&c, module->source_filename);
    c.to->triple = map_string(&c, module->triple);
    c.to->data_layout = map_string(&c, module->data_layout);
    FOR_EACH(directive, &module->directives)
        VEC_PUSH(&c.to->directives, map_string(&c, *directive));
    copy_types(&c);
    reach_from(&c, roots, count);
    FOR_EACH(global, &module->globals)
        if (c.reached[(*global)->address->id])
            c.constants[(*global)->address->id] = declare_global(&c, *global)->address;
    copy_metadata(&c);
    FOR_EACH(global, &module->globals)
        if (c.reached[(*global)->address->id])
            copy_global(&c, c.constants[(*global)->address->id]->global, *global);
    int_map_free(&c.nodes);
    arena_free(&c.scratch);
    return c.to;
}

IrModule *ir_clone_module(const IrModule *module)
{
    return ir_extract_module(module, (const IrGlobal *const *)module->globals.items,
                             module->globals.count);
}
