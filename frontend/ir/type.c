/* Interning, layout and spelling of types. */
#include "frontend/ir/internal.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_INT_ALIGN = 8 };

uint32_t ir_pointer_bits(uint32_t space)
{
    static const uint8_t bits[] = {64, 64, 32, 32, 64, 32, 32, 160, 128, 192};
    return space < COUNT_OF(bits) ? bits[space] : 64;
}

uint32_t ir_index_bits(uint32_t space)
{
    switch (space) {
    case IR_SPACE_BUFFER_FAT:
    case IR_SPACE_BUFFER_STRIDED: return 32;
    case IR_SPACE_BUFFER_RESOURCE: return 48;
    default: return ir_pointer_bits(space);
    }
}

static void lay_out_bits(IrType *type)
{
    type->store_size = divide_up(type->bits, 8);
    type->align = 1;
    while (type->align < type->store_size)
        type->align *= 2;
    if (ir_is_int(type))
        type->align = MIN_OF(type->align, MAX_INT_ALIGN);
    type->size = align_up(type->store_size, type->align);
    type->sized = type->bits != 0;
}

static void lay_out_array(IrType *type)
{
    const IrType *element = type->element;
    type->align = element->align;
    type->sized =
        element->sized && (!element->size || type->count <= IR_LIMIT_TYPE_BYTES / element->size);
    type->size = type->store_size = type->sized ? type->count * element->size : 0;
}

static void lay_out_struct(IrModule *module, IrType *type)
{
    uint64_t *offsets = ARENA_NEW(&module->arena, uint64_t, type->count), end = 0;
    type->offsets = offsets;
    type->align = 1;
    for (size_t i = 0; i < type->count; i++) {
        const IrType *field = type->fields[i];
        if (!field->sized || end > IR_LIMIT_TYPE_BYTES)
            return;
        uint32_t align = type->packed ? 1 : field->align;
        offsets[i] = align_up(end, align);
        end = offsets[i] + field->size;
        type->align = MAX_OF(type->align, align);
    }
    type->size = type->store_size = align_up(end, type->align);
    type->sized = !type->opaque;
}

static void inherit(IrType *type, const IrType *part)
{
    type->depth = MAX_OF(type->depth, part->depth + 1);
    type->has_foreign |= part->has_foreign;
    type->scalable |= part->scalable;
}

static void lay_out(IrModule *module, IrType *type)
{
    if (type->element && !ir_is_pointer(type))
        inherit(type, type->element);
    for (size_t i = 0; type->fields && i < type->count; i++)
        inherit(type, type->fields[i]);
    if (type->kind == IR_TYPE_ARRAY)
        lay_out_array(type);
    else if (type->kind == IR_TYPE_STRUCT)
        lay_out_struct(module, type);
    else
        lay_out_bits(type);
    if (type->depth > IR_LIMIT_NESTING)
        type->sized = false;
}

static void complete(IrModule *module, const IrType *part, bool *visited, unsigned depth)
{
    if (part->sized || !ir_is_aggregate(part) || visited[part->id] || depth > IR_LIMIT_NESTING)
        return;
    visited[part->id] = true;
    size_t members = part->kind == IR_TYPE_STRUCT ? part->count : 1;
    for (size_t i = 0; i < members; i++)
        complete(module, ir_member_type(part, i), visited, depth + 1);
    lay_out(module, module->types.items[part->id]);
}

void ir_complete_types(IrModule *module)
{
    bool *visited = HEAP_NEW(bool, module->types.count + 1);
    FOR_EACH(type, &module->types)
        complete(module, *type, visited, 0);
    free(visited);
}

static const IrType **copy_fields(IrModule *module, const IrType *const *fields, size_t count)
{
    return count ? arena_copy(&module->arena, fields, count * sizeof *fields) : NULL;
}

static IrType *intern(IrModule *module, IrType model)
{
    struct {
        uint64_t shape, count, element;
    } head = {model.kind | model.packed << 4 | model.variadic << 5 | model.scalable << 6 |
                  (uint64_t)model.space << 8 | (uint64_t)model.bits << 32,
              model.count, model.element ? model.element->id + 1 : 0};
    Text tail = {0};
    const char *key = (const char *)&head;
    size_t length = sizeof head;
    if (model.fields || model.name) {
        text_add_bytes(&tail, &head, sizeof head);
        for (size_t i = 0; model.fields && i < model.count; i++)
            text_add_bytes(&tail, &model.fields[i]->id, sizeof(uint32_t));
        if (model.name)
            text_printf(&tail, "%%%s", model.name);
        key = tail.data;
        length = tail.length;
    }
    IrType *type = name_map_get(&module->type_keys, key, length);
    if (!type) {
        type = arena_copy(&module->arena, &model, sizeof model);
        type->id = (uint32_t)module->types.count;
        type->fields = model.fields ? copy_fields(module, model.fields, model.count) : NULL;
        type->name = model.name ? arena_string(&module->arena, model.name) : NULL;
        lay_out(module, type);
        VEC_PUSH(&module->types, type);
        name_map_put(&module->type_keys, arena_copy(&module->arena, key, length), length, type);
    }
    text_free(&tail);
    return type;
}

const IrType *ir_type(IrModule *module, IrTypeKind kind)
{
    static const uint8_t bits[IR_TYPE_FOREIGN] = {
        [IR_TYPE_HALF] = 16, [IR_TYPE_BFLOAT] = 16, [IR_TYPE_FLOAT] = 32, [IR_TYPE_DOUBLE] = 64};
    return intern(module, (IrType){.kind = kind, .bits = bits[kind]});
}

const IrType *ir_int_type(IrModule *module, uint32_t bits)
{
    return intern(module, (IrType){.kind = IR_TYPE_INT, .bits = bits});
}

const IrType *ir_pointer_type(IrModule *module, uint32_t space, const IrType *pointee)
{
    IrType model = {.kind = IR_TYPE_POINTER, .bits = ir_pointer_bits(space), .space = space};
    if (module->typed_pointers)
        model.element = pointee ? pointee : ir_int_type(module, 8);
    return intern(module, model);
}

const IrType *ir_vector_like(IrModule *module, const IrType *model, const IrType *element,
                             uint64_t count)
{
    return intern(module, (IrType){.kind = IR_TYPE_VECTOR,
                                   .scalable = model->scalable,
                                   .bits = (uint32_t)(element->bits * count),
                                   .count = count,
                                   .element = element});
}

const IrType *ir_vector_type(IrModule *module, const IrType *element, uint64_t count)
{
    return ir_vector_like(module, &(IrType){.scalable = false}, element, count);
}

const IrType *ir_array_type(IrModule *module, const IrType *element, uint64_t count)
{
    return intern(module, (IrType){.kind = IR_TYPE_ARRAY, .count = count, .element = element});
}

const IrType *ir_struct_type(IrModule *module, const IrType *const *fields, size_t count,
                             bool packed)
{
    return intern(module, (IrType){.kind = IR_TYPE_STRUCT,
                                   .count = count,
                                   .fields = (const IrType **)fields,
                                   .packed = packed});
}

const IrType *ir_function_type(IrModule *module, const IrType *result,
                               const IrType *const *parameters, size_t count, bool variadic)
{
    return intern(module, (IrType){.kind = IR_TYPE_FUNCTION,
                                   .count = count,
                                   .element = result,
                                   .fields = (const IrType **)parameters,
                                   .variadic = variadic});
}

const IrType *ir_foreign_type(IrModule *module, const char *spelling, uint32_t bits)
{
    return intern(
        module,
        (IrType){.kind = IR_TYPE_FOREIGN, .bits = bits, .has_foreign = true, .name = spelling});
}

IrType *ir_named_type(IrModule *module, const char *name)
{
    return intern(module, (IrType){.kind = IR_TYPE_STRUCT, .opaque = true, .name = name});
}

void ir_set_struct_body(IrModule *module, IrType *named, const IrType *const *fields, size_t count,
                        bool packed)
{
    named->fields = copy_fields(module, fields, count);
    named->count = count;
    named->packed = packed;
    named->opaque = false;
    lay_out(module, named);
}

const IrType *ir_type_like(IrModule *module, const IrType *shape, const IrType *scalar)
{
    return ir_is_vector(shape) ? ir_vector_like(module, shape, scalar, shape->count) : scalar;
}

static void print_fields(Text *out, const IrType *type)
{
    for (size_t i = 0; i < type->count; i++) {
        text_add(out, i ? ", " : "");
        ir_print_type(out, type->fields[i]);
    }
}

static void print_pointer(Text *out, const IrType *type)
{
    if (type->element)
        ir_print_type(out, type->element);
    else
        text_add(out, "ptr");
    if (type->space)
        text_printf(out, " addrspace(%u)", type->space);
    if (type->element)
        text_add_char(out, '*');
}

void ir_print_type(Text *out, const IrType *type)
{
    static const char *const words[] = {
        [IR_TYPE_VOID] = "void",         [IR_TYPE_HALF] = "half",     [IR_TYPE_BFLOAT] = "bfloat",
        [IR_TYPE_FLOAT] = "float",       [IR_TYPE_DOUBLE] = "double", [IR_TYPE_LABEL] = "label",
        [IR_TYPE_METADATA] = "metadata", [IR_TYPE_TOKEN] = "token"};
    switch (type->kind) {
    case IR_TYPE_INT: text_printf(out, "i%u", type->bits); break;
    case IR_TYPE_POINTER: print_pointer(out, type); break;
    case IR_TYPE_VECTOR:
    case IR_TYPE_ARRAY:
        if (ir_is_vector(type) && type->scalable)
            text_printf(out, "<vscale x %" PRIu64 " x ", type->count / IR_VSCALE);
        else
            text_printf(out, "%c%" PRIu64 " x ", ir_is_vector(type) ? '<' : '[', type->count);
        ir_print_type(out, type->element);
        text_add_char(out, ir_is_vector(type) ? '>' : ']');
        break;
    case IR_TYPE_STRUCT:
        if (type->name) {
            ir_print_name(out, "%", type->name);
            break;
        }
        text_printf(out, "%s{%s", type->packed ? "<" : "", type->count ? " " : "");
        print_fields(out, type);
        text_printf(out, "%s}%s", type->count ? " " : "", type->packed ? ">" : "");
        break;
    case IR_TYPE_FUNCTION:
        ir_print_type(out, type->element);
        text_add(out, " (");
        print_fields(out, type);
        text_add(out, !type->variadic ? ")" : type->count ? ", ...)" : "...)");
        break;
    case IR_TYPE_FOREIGN: text_add(out, type->name); break;
    default: text_add(out, words[type->kind]);
    }
}

void ir_mangle_type(Text *out, const IrType *type)
{
    switch (type->kind) {
    case IR_TYPE_BFLOAT: text_add(out, "bf16"); return;
    case IR_TYPE_HALF:
    case IR_TYPE_FLOAT:
    case IR_TYPE_DOUBLE: text_printf(out, "f%u", type->bits); return;
    case IR_TYPE_POINTER: text_printf(out, "p%u", type->space); break;
    case IR_TYPE_VECTOR:
        text_printf(out, "%sv%" PRIu64, type->scalable ? "nx" : "",
                    type->count / (type->scalable ? IR_VSCALE : 1));
        break;
    case IR_TYPE_ARRAY: text_printf(out, "a%" PRIu64, type->count); break;
    case IR_TYPE_STRUCT:
        text_printf(out, "s%s_%s", type->name ? "" : "l", type->name ? type->name : "");
        for (size_t i = 0; !type->name && i < type->count; i++)
            ir_mangle_type(out, type->fields[i]);
        text_add(out, "s");
        return;
    default: ir_print_type(out, type); return;
    }
    if (type->element)
        ir_mangle_type(out, type->element);
}
