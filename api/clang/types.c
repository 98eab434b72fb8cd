#include "api/clang/types.h"

#include <string.h>

enum { DEEPEST_TYPE = 24 };

static bool has_tag(const char *node, const char *tag)
{
    return starts_with(node_field(node, "tag"), tag);
}

static uint64_t number_field(const char *node, const char *field)
{
    return strtoull(node_field(node, field), NULL, 10);
}

static bool is_pointer(const char *type)
{
    return has_tag(type, "DW_TAG_pointer_type") || has_tag(type, "DW_TAG_reference_type") ||
           has_tag(type, "DW_TAG_rvalue_reference_type");
}

/* Past typedefs, qualifiers and enumerations, and from a member to its type. */
static const char *plain_type(const Listing *listing, const char *type)
{
    while ((starts_with(type, "!DIDerivedType(") && !is_pointer(type)) ||
           has_tag(type, "DW_TAG_enumeration_type"))
        type = node_child(listing, type, "baseType");
    return type;
}

static uint64_t size_of(const Listing *listing, const char *type)
{
    return number_field(plain_type(listing, type), "size") / 8;
}

static WordList elements_of(Listing *listing, const char *type)
{
    WordList elements = {0};
    const char *at = strchr(node_child(listing, type, "elements"), '{');
    while (at && (at = strchr(at + 1, '!')))
        VEC_PUSH_IN(&listing->arena, &elements, listing_node(listing, at));
    return elements;
}

/* The members and base classes that take room in a struct. Of a union, only the first. */
static WordList members_of(Listing *listing, const char *type)
{
    WordList elements = elements_of(listing, type), members = {0};
    FOR_EACH(member, &elements)
        if ((has_tag(*member, "DW_TAG_member") || has_tag(*member, "DW_TAG_inheritance")) &&
            !strstr(*member, "DIFlagStaticMember") &&
            !(members.count && has_tag(type, "DW_TAG_union_type")))
            VEC_PUSH_IN(&listing->arena, &members, *member);
    return members;
}

static ScalarType scalar_type(const char *type)
{
    const char *encoding = node_field(type, "encoding");
    if (starts_with(node_field(type, "name"), "\"__bf16\""))
        return SCALAR_BF16;
    return scalar_of(starts_with(encoding, "DW_ATE_float")    ? 'f'
                     : starts_with(encoding, "DW_ATE_signed") ? 'i'
                                                              : 'u',
                     number_field(type, "size") / 8);
}

static bool is_scalar(const char *type)
{
    return starts_with(type, "!DIBasicType(") || is_pointer(type);
}

static ScalarType element_type(Listing *listing, const char *type, unsigned depth)
{
    if (strstr(type, "DIFlagBitField") || depth > DEEPEST_TYPE)
        return SCALAR_UNKNOWN;
    type = plain_type(listing, type);
    if (is_scalar(type))
        return scalar_type(type);
    if (has_tag(type, "DW_TAG_array_type"))
        return element_type(listing, node_child(listing, type, "baseType"), depth + 1);
    WordList members = members_of(listing, type);
    ScalarType common = SCALAR_UNKNOWN;
    FOR_EACH(member, &members) {
        ScalarType own = element_type(listing, *member, depth + 1);
        if (!own || (common && own != common))
            return SCALAR_UNKNOWN;
        common = own;
    }
    return common;
}

ScalarType type_element(Listing *listing, const char *type)
{
    const char *plain = plain_type(listing, type);
    return element_type(listing, is_pointer(plain) ? node_child(listing, plain, "baseType") : type,
                        0);
}

typedef struct {
    Listing *listing;
    Arena *arena;
    Fields fields;
} Walk;

static void add_fields(Walk *walk, const char *type, const char *name, uint32_t offset,
                       unsigned depth);

static void add_elements(Walk *walk, const char *array, const char *name, uint32_t offset,
                         unsigned depth)
{
    const char *element = node_child(walk->listing, array, "baseType");
    uint64_t stride = size_of(walk->listing, element), count = 1;
    WordList ranges = elements_of(walk->listing, array);
    FOR_EACH(range, &ranges)
        count *= number_field(*range, "count");
    count = stride ? MIN_OF(count, size_of(walk->listing, array) / stride) : 0;
    bool is_list = !*name || is_scalar(plain_type(walk->listing, element));
    for (uint32_t i = 0; i < count; i++)
        add_fields(walk, element,
                   !is_list ? arena_printf(walk->arena, "%s[%u]", name, i)
                   : i      ? ""
                            : name,
                   offset + i * (uint32_t)stride, depth + 1);
}

/* Bit-fields, and a union that its first member does not fill, are left as words. */
static bool has_plain_members(const Listing *listing, const char *type, const WordList *members)
{
    FOR_EACH(member, members)
        if (strstr(*member, "DIFlagBitField") ||
            (has_tag(type, "DW_TAG_union_type") &&
             size_of(listing, *member) < size_of(listing, type)))
            return false;
    return starts_with(type, "!DICompositeType(");
}

static void add_members(Walk *walk, const char *type, const WordList *members, const char *name,
                        uint32_t offset, unsigned depth)
{
    /* What HIP's vectors are made of inside is not the user's concern. */
    bool is_vector = starts_with(node_field(type, "name"), "\"HIP_vector_base<");
    size_t first = walk->fields.list.count;
    FOR_EACH(member, members) {
        const char *own = node_string(walk->listing, *member, "name");
        add_fields(walk, *member,
                   arena_printf(walk->arena, "%s%s%s", name, *name && *own ? "." : "", own),
                   offset + (uint32_t)(number_field(*member, "offset") / 8), depth + 1);
    }
    for (size_t i = first; is_vector && i < walk->fields.list.count; i++)
        walk->fields.list.items[i].name = i == first ? name : "";
}

static void add_fields(Walk *walk, const char *type, const char *name, uint32_t offset,
                       unsigned depth)
{
    type = plain_type(walk->listing, type);
    uint64_t size = size_of(walk->listing, type);
    WordList members = members_of(walk->listing, type);
    if (offset + size > walk->fields.size)
        return;
    if (is_scalar(type) && scalar_type(type))
        VEC_PUSH_IN(walk->arena, &walk->fields.list,
                    (Field){.name = name,
                            .offset = offset,
                            .type = scalar_type(type),
                            .bits = starts_with(node_field(type, "encoding"), "DW_ATE_boolean"),
                            .is_address = is_pointer(type)});
    else if (depth > DEEPEST_TYPE || !has_plain_members(walk->listing, type, &members))
        fields_add_words(walk->arena, &walk->fields, name, offset, (uint32_t)size);
    else if (has_tag(type, "DW_TAG_array_type"))
        add_elements(walk, type, name, offset, depth);
    else
        add_members(walk, type, &members, name, offset, depth);
}

Fields type_fields(Listing *listing, const char *type, Arena *arena)
{
    uint64_t size = size_of(listing, type);
    Walk walk = {listing, arena, {.size = size <= LIMIT_FIELDS_BYTES ? (uint32_t)size : 0}};
    add_fields(&walk, type, "", 0, 0);
    return walk.fields;
}
