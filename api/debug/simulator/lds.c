/*
 * LLVM packs a kernel's LDS variables into one struct, and leaves the debug information without
 * their addresses. So the packing is done again here, and is believed only if it gives the size
 * that the kernel has.
 */
#include "api/debug/simulator/machine.h"

#include <dwarf.h>
#include <string.h>

/* Earlier releases do not order variables of one size by name. */
enum { FIRST_CLANG_WITH_THIS_ORDER = 17 };
/* With earlier ones, api/clang cannot stop the splitting even at -O0. */
enum { FIRST_CLANG_TO_KEEP_VARIABLES = 22 };
enum { MOST_RAISED_ALIGNMENT = 16, MOST_PARTS_SPLIT = 16, DEEPEST_TYPE = 8 };

typedef struct {
    const SourceVariable *variable;
    const char *symbol; /* the part that orders it */
    uint64_t size, alignment, offset;
    bool is_placed;
} LdsField;

typedef VEC(LdsField) LdsFields;

static uint64_t natural_alignment(const SourceType *type, unsigned depth)
{
    if (type->scalar || type->is_vector || depth == DEEPEST_TYPE)
        return MAX_OF(type->size & -type->size, 1);
    uint64_t alignment =
        type->kind == SOURCE_ARRAY ? natural_alignment(type->target, depth + 1) : 1;
    FOR_EACH(member, &type->members)
        if (member->type->size > MOST_RAISED_ALIGNMENT)
            alignment = MAX_OF(alignment, natural_alignment(member->type, depth + 1));
    return alignment;
}

static LdsFields list_fields(Machine *machine, const SourceScope *kernel, Arena *arena)
{
    LdsFields fields = {0};
    FOR_EACH(entry, &kernel->variables) {
        const SourceVariable *variable = *entry;
        const VariableLocation *location = variable->locations.items;
        if (!variable->is_static || variable_global_address(machine, variable) ||
            (location && location->ops->code != DW_OP_addr) ||
            variable->type->size > LIMIT_LDS_BYTES)
            continue;
        LdsField field = {
            .variable = variable,
            .symbol = kernel->is_cpp
                          ? arena_printf(arena, "%zu%s", strlen(variable->name), variable->name)
                          : variable->name,
            .size = variable->type->size,
            .alignment = MAX_OF(variable->alignment, natural_alignment(variable->type, 0))};
        while (field.alignment < MIN_OF(field.size, MOST_RAISED_ALIGNMENT))
            field.alignment *= 2;
        VEC_PUSH_IN(arena, &fields, field);
    }
    return fields;
}

static bool comes_before(const LdsField *a, const LdsField *b, uint64_t end)
{
    if (align_up(end, a->alignment) != align_up(end, b->alignment))
        return align_up(end, a->alignment) < align_up(end, b->alignment);
    if (a->alignment != b->alignment)
        return a->alignment > b->alignment;
    return a->size != b->size ? a->size > b->size : strcmp(a->symbol, b->symbol) < 0;
}

static uint64_t pack(LdsFields *fields)
{
    uint64_t end = 0;
    for (;;) {
        LdsField *next = NULL;
        FOR_EACH(field, fields)
            if (!field->is_placed && (!next || comes_before(field, next, end)))
                next = field;
        if (!next)
            return end;
        next->is_placed = true;
        next->offset = align_up(end, next->alignment);
        end = next->offset + next->size;
    }
}

/* The optimiser may split a small array or struct into variables of other names. */
static bool may_be_split(const SourceType *type)
{
    const SourceType *element = type;
    while (element->kind == SOURCE_ARRAY && !element->is_vector)
        element = element->target;
    return type->size <= MOST_PARTS_SPLIT * element->size;
}

/* That would move what has its size or less, but nothing larger. */
static bool is_certain(const SourceScope *kernel, const LdsFields *fields, const LdsField *field)
{
    if (fields->count == 1 && field->variable->type->scalar)
        return true;
    bool is_exposed = kernel->is_optimised || kernel->clang_version < FIRST_CLANG_TO_KEEP_VARIABLES;
    FOR_EACH(other, fields) {
        bool may_precede = other->size >= field->size || other->offset <= field->offset;
        if ((is_exposed && may_precede && may_be_split(other->variable->type)) ||
            (other != field && string_equal(other->symbol, field->symbol)))
            return false;
    }
    return fields->count == 1 || kernel->clang_version >= FIRST_CLANG_WITH_THIS_ORDER;
}

void simulator_place_lds_variables(Machine *machine)
{
    const SourceScope *kernel = machine->kernel_scope;
    if (!kernel)
        return;
    Arena arena = {0};
    LdsFields fields = list_fields(machine, kernel, &arena);
    uint64_t end = pack(&fields), size = machine->setup->entry->kernel->descriptor.lds_bytes;
    FOR_EACH(field, &fields)
        if (end <= size && size <= align_up(end, MOST_RAISED_ALIGNMENT) &&
            is_certain(kernel, &fields, field))
            int_map_at(&simulator_of(machine)->lds_offsets, field->variable->number)->number =
                field->offset;
    arena_free(&arena);
}
