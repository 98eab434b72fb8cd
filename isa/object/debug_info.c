#include "isa/object/debug_info.h"

#include <dwarf.h>
#include <string.h>

void debug_info_free(DebugInfo *info)
{
    if (info)
        arena_free(&info->arena);
    free(info);
}

SourceType *source_base_type(Arena *arena, const char *name, unsigned encoding, uint64_t size)
{
    SourceType *type = ARENA_NEW(arena, SourceType, 1);
    type->size = size;
    switch (encoding) {
    case DW_ATE_float:
        type->scalar =
            name && string_equal(name, "__bf16") && size == 2 ? SCALAR_BF16 : scalar_of('f', size);
        break;
    case DW_ATE_signed:
    case DW_ATE_signed_char: type->scalar = scalar_of('i', size); break;
    case DW_ATE_boolean:
    case DW_ATE_UTF:
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char: type->scalar = scalar_of('u', size); break;
    default: break;
    }
    type->kind = !type->scalar                    ? SOURCE_OPAQUE
                 : encoding == DW_ATE_boolean     ? SOURCE_BOOL
                 : encoding == DW_ATE_signed_char ? SOURCE_CHAR
                                                  : SOURCE_NUMBER;
    return type;
}

SourceType *source_enum_type(DebugInfo *info, const SourceType *base, uint64_t size)
{
    SourceType *type = source_base_type(
        &info->arena, NULL, scalar_is_signed(base->scalar) ? DW_ATE_signed : DW_ATE_unsigned, size);
    if (type->scalar) {
        type->kind = SOURCE_ENUM;
        VEC_PUSH_IN(&info->arena, &info->enumerations, type);
    }
    return type;
}

void source_add_enumerator(DebugInfo *info, SourceType *type, const char *name, uint64_t value)
{
    if (name && type->scalar)
        VEC_PUSH_IN(&info->arena, &type->enumerators,
                    (Enumerator){name, value & low_bits(8 * scalar_size(type->scalar))});
}

void scope_set_names(SourceScope *function, const char *name, const char *symbol)
{
    function->name = name ? name : symbol ? symbol : "(unnamed)";
    function->is_kernel_body = symbol && starts_with(symbol, "__clang_ocl_kern_imp_");
}

SourceType *source_pointer_type(Arena *arena, const SourceType *target, PointerSpace space)
{
    SourceType *type = ARENA_NEW(arena, SourceType, 1);
    ScalarType scalar = space == POINTS_FLAT ? SCALAR_U64 : SCALAR_U32;
    *type = (SourceType){.kind = SOURCE_POINTER,
                         .size = scalar_size(scalar),
                         .scalar = scalar,
                         .target = target,
                         .space = space};
    return type;
}

SourceType *source_array_type(Arena *arena, const SourceType *element, uint64_t count)
{
    SourceType *type = ARENA_NEW(arena, SourceType, 1);
    *type = (SourceType){.kind = SOURCE_ARRAY, .target = element, .count = count};
    if (__builtin_mul_overflow(count, element->size, &type->size))
        type->count = type->size = 0;
    return type;
}

bool scope_is_named(const SourceScope *scope, const char *name)
{
    for (const char *at; (at = strstr(name, "::")) && at < name + strcspn(name, "<");)
        name = at + strlen("::");
    return scope->name && starts_with(scope->name, name) &&
           (!scope->name[strlen(name)] || scope->name[strlen(name)] == '<');
}

static bool range_holds(PcRange range, uint64_t pc)
{
    return pc >= range.low && pc < range.high;
}

bool scope_holds(const SourceScope *scope, uint64_t pc)
{
    FOR_EACH(range, &scope->ranges)
        if (range_holds(*range, pc))
            return true;
    return false;
}

uint64_t scope_first_pc(const SourceScope *scope)
{
    return scope->ranges.items[0].low;
}

static const SourceScope *innermost_at(SourceScope *const *scopes, size_t count, uint64_t pc)
{
    for (size_t i = 0; i < count; i++) {
        if (!scope_holds(scopes[i], pc))
            continue;
        const SourceScope *inner =
            innermost_at(scopes[i]->children.items, scopes[i]->children.count, pc);
        return inner ? inner : scopes[i];
    }
    return NULL;
}

const SourceScope *debug_info_scope_at(const DebugInfo *info, uint64_t pc)
{
    return innermost_at(info->functions.items, info->functions.count, pc);
}

const SourceScope *scope_function(const SourceScope *scope)
{
    while (scope && scope->kind == SCOPE_BLOCK)
        scope = scope->parent;
    return scope;
}

const SourceScope *scope_outermost(const SourceScope *scope)
{
    while (scope && scope->parent)
        scope = scope->parent;
    return scope;
}

unsigned scope_inlined_depth(const SourceScope *scope)
{
    unsigned depth = 0;
    for (; scope; scope = scope->parent)
        depth += scope->kind == SCOPE_INLINED;
    return depth;
}

const SourceScope *scope_caller(const SourceScope *scope, unsigned levels)
{
    for (; scope && levels; scope = scope->parent)
        levels -= scope->kind == SCOPE_INLINED;
    return scope;
}

const VariableLocation *variable_location_at(const SourceVariable *variable, uint64_t pc)
{
    if (variable->is_throughout)
        return variable->is_static || scope_holds(variable->scope, pc) ? variable->locations.items
                                                                       : NULL;
    FOR_EACH(location, &variable->locations)
        if (range_holds(location->range, pc))
            return location;
    return NULL;
}
