/* The fields of nodes, and the types that they describe. */
#include "api/debug/interpreter/metadata.h"

#include <ctype.h>
#include <dwarf.h>
#include <string.h>

static const IrMetadata *named_node(const Metadata *metadata, const char *reference)
{
    return reference && *reference == '!'
               ? name_map_get(&metadata->nodes, reference + 1, strlen(reference + 1))
               : NULL;
}

const char *di_text(const Metadata *metadata, const char *reference)
{
    if (reference && starts_with(reference, "!DI"))
        return reference;
    const IrMetadata *node = named_node(metadata, reference);
    return node && node->kind == IR_MD_SPECIAL ? node->text : NULL;
}

bool di_is(const char *node, const char *kind)
{
    return node && starts_with(node + 1, kind) && !isalpha((unsigned char)node[1 + strlen(kind)]);
}

/* Up to the comma or the bracket that ends an operand. */
static const char *operand_end(const char *at)
{
    for (int depth = 0; *at && (depth || !strchr(",)", *at)); at++) {
        if (*at == '"' && strchr(at + 1, '"'))
            at = strchr(at + 1, '"');
        depth += (strchr("([{<", *at) != NULL) - (depth && strchr(")]}>", *at));
    }
    return at;
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t\n");
}

static const char *copy_trimmed(Arena *arena, const char *start, const char *end)
{
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    return arena_substring(arena, start, (size_t)(end - start));
}

Texts split_operands(Arena *arena, const char *text)
{
    Texts words = {0};
    for (const char *at = strchr(text, '('); at && *at && *at != ')';) {
        const char *start = skip_blanks(at + 1);
        at = operand_end(start);
        if (at > start)
            VEC_PUSH_IN(arena, &words, copy_trimmed(arena, start, at));
    }
    return words;
}

const char *di_field(Metadata *metadata, const char *node, const char *name)
{
    for (const char *at = node ? strchr(node, '(') : NULL; at && *at && *at != ')';) {
        const char *start = skip_blanks(at + 1);
        at = operand_end(start);
        if (starts_with(start, name) && start[strlen(name)] == ':')
            return copy_trimmed(&metadata->info->arena, skip_blanks(start + strlen(name) + 1), at);
    }
    return NULL;
}

const char *di_child(Metadata *metadata, const char *node, const char *name)
{
    return di_text(metadata, di_field(metadata, node, name));
}

const char *di_string(Metadata *metadata, const char *node, const char *name)
{
    const char *at = di_field(metadata, node, name);
    if (!at || *at++ != '"' || *at == '"')
        return NULL;
    char *copy = arena_string(&metadata->info->arena, at), *to = copy;
    for (; *at && *at != '"'; at++) {
        bool is_code =
            *at == '\\' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *to++ = is_code ? (char)strtoul((char[]){at[1], at[2], 0}, NULL, 16) : *at;
        at += is_code ? 2 : *at == '\\' && at[1] == '\\';
    }
    *to = 0;
    return copy;
}

uint64_t di_number(Metadata *metadata, const char *node, const char *name)
{
    const char *text = di_field(metadata, node, name);
    return text ? strtoull(text, NULL, 10) : 0;
}

static bool field_has(Metadata *metadata, const char *node, const char *name, const char *word)
{
    const char *text = di_field(metadata, node, name);
    return text && strstr(text, word);
}

static Texts elements_of(Metadata *metadata, const char *node)
{
    const IrMetadata *tuple = named_node(metadata, di_field(metadata, node, "elements"));
    Texts elements = {0};
    for (size_t i = 0; tuple && i < tuple->count; i++)
        if (tuple->items[i] && tuple->items[i]->kind == IR_MD_SPECIAL)
            VEC_PUSH_IN(&metadata->info->arena, &elements, tuple->items[i]->text);
    return elements;
}

static unsigned encoding_of(Metadata *metadata, const char *node)
{
    static const struct {
        const char *name;
        unsigned encoding;
    } encodings[] = {{"DW_ATE_boolean", DW_ATE_boolean},         {"DW_ATE_float", DW_ATE_float},
                     {"DW_ATE_signed_char", DW_ATE_signed_char}, {"DW_ATE_signed", DW_ATE_signed},
                     {"DW_ATE_unsigned", DW_ATE_unsigned},       {"DW_ATE_UTF", DW_ATE_UTF}};
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (field_has(metadata, node, "encoding", encodings[i].name))
            return encodings[i].encoding;
    return 0;
}

static const SourceType *base_of(Metadata *metadata, const char *node)
{
    return di_type(metadata, di_child(metadata, node, "baseType"));
}

/* clang 22 numbered the spaces anew: the LDS was 2 and is 3, and scratch was 1 and is 5. */
static const SourceType *read_pointer(Metadata *metadata, const char *node)
{
    uint64_t number = di_number(metadata, node, "dwarfAddressSpace");
    PointerSpace space = di_number(metadata, node, "size") != 32 ? POINTS_FLAT
                         : number == 2 || number == 3            ? POINTS_INTO_LDS
                                                                 : POINTS_INTO_SCRATCH;
    SourceType *type = source_pointer_type(&metadata->info->arena, base_of(metadata, node), space);
    type->kind = field_has(metadata, node, "tag", "reference") ? SOURCE_REFERENCE : SOURCE_POINTER;
    return type;
}

static const SourceType *read_array(Metadata *metadata, const char *node)
{
    Texts ranges = elements_of(metadata, node);
    const SourceType *element = base_of(metadata, node);
    SourceType *type;
    unsigned depth = 0;
    do {
        uint64_t count = ranges.count ? di_number(metadata, VEC_POP(&ranges), "count") : 0;
        element = type =
            source_array_type(&metadata->info->arena, element, count > INT64_MAX ? 0 : count);
    } while (ranges.count && ++depth < LIMIT_METADATA_NESTING);
    type->is_vector = field_has(metadata, node, "flags", "DIFlagVector");
    type->size = MAX_OF(type->size, di_number(metadata, node, "size") / 8);
    return type;
}

static const SourceType *read_enumeration(Metadata *metadata, const char *node, uint64_t size)
{
    SourceType *type = source_enum_type(metadata->info, base_of(metadata, node), size);
    Texts elements = elements_of(metadata, node);
    FOR_EACH(element, &elements)
        source_add_enumerator(metadata->info, type, di_string(metadata, *element, "name"),
                              di_number(metadata, *element, "value"));
    return type;
}

static void read_members(Metadata *metadata, const char *node, SourceType *type)
{
    Texts elements = elements_of(metadata, node);
    FOR_EACH(element, &elements) {
        if (!di_is(*element, "DIDerivedType") || field_has(metadata, *element, "flags", "Static") ||
            field_has(metadata, *element, "flags", "Virtual"))
            continue;
        bool is_field = field_has(metadata, *element, "flags", "DIFlagBitField");
        SourceMember member = {
            di_string(metadata, *element, "name"), base_of(metadata, *element),
            di_number(metadata, *element, "offset"),
            is_field ? (unsigned)MIN_OF(di_number(metadata, *element, "size"), 64) : 0};
        VEC_PUSH_IN(&metadata->info->arena, &type->members, member);
    }
}

static const SourceType *read_type(Metadata *metadata, const char *node)
{
    Arena *arena = &metadata->info->arena;
    uint64_t size = di_number(metadata, node, "size") / 8;
    if (di_is(node, "DIBasicType"))
        return source_base_type(arena, di_string(metadata, node, "name"),
                                encoding_of(metadata, node), size);
    if (field_has(metadata, node, "tag", "pointer_type") ||
        field_has(metadata, node, "tag", "reference_type"))
        return read_pointer(metadata, node);
    if (di_is(node, "DIDerivedType") && !field_has(metadata, node, "tag", "ptr_to_member"))
        return base_of(metadata, node);
    if (field_has(metadata, node, "tag", "array_type"))
        return read_array(metadata, node);
    if (field_has(metadata, node, "tag", "enumeration_type"))
        return read_enumeration(metadata, node, size);
    SourceType *type = ARENA_NEW(arena, SourceType, 1);
    if (di_is(node, "DICompositeType") && !field_has(metadata, node, "flags", "DIFlagFwdDecl")) {
        *type = (SourceType){.kind = SOURCE_STRUCT, .size = size};
        int_map_at(&metadata->types, (uintptr_t)node)->pointer = type; /* members may name it */
        read_members(metadata, node, type);
    }
    return type;
}

const SourceType *di_type(Metadata *metadata, const char *node)
{
    const IntValue *known = int_map_find(&metadata->types, (uintptr_t)node);
    if (known)
        return known->pointer;
    metadata->depth++;
    const SourceType *type =
        read_type(metadata, metadata->depth < LIMIT_METADATA_NESTING ? node : NULL);
    metadata->depth--;
    int_map_at(&metadata->types, (uintptr_t)node)->pointer = (void *)type;
    return type;
}
