#include "api/clang/declarations.h"

#include "api/clang/headers.h"
#include "core/kernel_name.h"

#include <ctype.h>
#include <string.h>

enum { DEEPEST_TYPE = 24 };

#define CONVERTED ".coerce" /* after the name of an argument, and before the number of a piece */

static bool has_tag(const char *node, const char *tag)
{
    return starts_with(node_field(node, "tag"), tag);
}

static bool is_pointer(const char *type)
{
    return has_tag(type, "DW_TAG_pointer_type") || has_tag(type, "DW_TAG_reference_type") ||
           has_tag(type, "DW_TAG_rvalue_reference_type");
}

/* Past typedefs and qualifiers, and from a member to its type. */
static const char *plain_type(const Listing *listing, const char *type)
{
    while (starts_with(type, "!DIDerivedType(") && !is_pointer(type))
        type = node_child(listing, type, "baseType");
    return type;
}

/* The members and base classes that take room in a struct. */
static WordList members_of(Listing *listing, const char *type)
{
    WordList members = {0};
    const char *at = strchr(node_child(listing, type, "elements"), '{');
    while (at && (at = strchr(at + 1, '!'))) {
        const char *member = listing_node(listing, at);
        if ((has_tag(member, "DW_TAG_member") || has_tag(member, "DW_TAG_inheritance")) &&
            !strstr(member, "DIFlagStaticMember"))
            VEC_PUSH_IN(&listing->arena, &members, member);
    }
    return members;
}

static ScalarType basic_type(const char *type)
{
    const char *encoding = node_field(type, "encoding");
    if (starts_with(node_field(type, "name"), "\"__bf16\""))
        return SCALAR_BF16;
    return scalar_of(starts_with(encoding, "DW_ATE_float")    ? 'f'
                     : starts_with(encoding, "DW_ATE_signed") ? 'i'
                                                              : 'u',
                     strtoull(node_field(type, "size"), NULL, 10) / 8);
}

/* What the whole type is made of, if that is one thing. A union counts as its first member. */
static ScalarType element_type(Listing *listing, const char *type, unsigned depth)
{
    if (strstr(type, "DIFlagBitField") || depth > DEEPEST_TYPE)
        return SCALAR_UNKNOWN;
    type = plain_type(listing, type);
    if (starts_with(type, "!DIBasicType("))
        return basic_type(type);
    if (is_pointer(type))
        return scalar_unsigned((unsigned)strtoul(node_field(type, "size"), NULL, 10) / 8);
    if (*node_field(type, "baseType"))
        return element_type(listing, node_child(listing, type, "baseType"), depth + 1);
    WordList members = members_of(listing, type);
    ScalarType common = SCALAR_UNKNOWN;
    FOR_EACH(member, &members) {
        ScalarType own = element_type(listing, *member, depth + 1);
        if (!own || (common && own != common))
            return SCALAR_UNKNOWN;
        common = own;
        if (has_tag(type, "DW_TAG_union_type"))
            break;
    }
    return common;
}

static DeclaredParam describe(Listing *listing, const char *name, const char *type)
{
    const char *plain = plain_type(listing, type);
    return (DeclaredParam){
        *name ? name : NULL,
        element_type(listing, is_pointer(plain) ? node_child(listing, plain, "baseType") : type,
                     0)};
}

/* The names in a line that starts with `define`, without their `%`. */
static WordList argument_names(Listing *listing, const char *line)
{
    WordList names = {0};
    const char *name = NULL;
    unsigned depth = 0;
    for (const char *at = strchrnul(strchr(line, '@'), '('); *at; at++) {
        if (depth == 1 && name && (*at == ',' || *at == ')'))
            VEC_PUSH_IN(&listing->arena, &names,
                        arena_substring(&listing->arena, name, (size_t)(at - name)));
        name = *at == '%' ? at + 1 : strchr(",()", *at) ? NULL : name;
        depth += strchr("({<[", *at) != NULL;
        depth -= strchr(")}>]", *at) != NULL;
        if (!depth)
            break;
    }
    return names;
}

/* A struct may be passed as one argument for each of its members. */
static DeclaredParam describe_piece(Listing *listing, const char *name, const char *type,
                                    const WordList *arguments, size_t piece)
{
    const char *prefix = arena_printf(&listing->arena, "%s" CONVERTED, name);
    WordList members = members_of(listing, plain_type(listing, type));
    size_t pieces = 0;
    FOR_EACH(argument, arguments)
        pieces += starts_with(*argument, prefix);
    const char *member = pieces == members.count && piece < pieces ? members.items[piece] : "";
    const char *own = node_string(listing, member, "name");
    return describe(listing,
                    *own ? arena_printf(&listing->arena, "%s.%s", name, own)
                         : arena_printf(&listing->arena, "%s.%zu", name, piece),
                    *member ? member : type);
}

static DeclaredParam describe_argument(Listing *listing, const char *subprogram,
                                       const WordList *arguments, size_t position)
{
    const char *argument = arguments->items[position], *variable;
    const char *converted = strstr(argument, CONVERTED);
    size_t length = converted ? (size_t)(converted - argument) : strlen(argument), count = 0;
    for (; *(variable = listing_parameter(listing, subprogram, count)); count++) {
        const char *name = node_string(listing, variable, "name");
        if (strlen(name) != length || !starts_with(argument, name))
            continue;
        const char *type = node_child(listing, variable, "type");
        const char *piece = converted ? converted + strlen(CONVERTED) : "";
        return *piece ? describe_piece(listing, name, type, arguments, strtoul(piece, NULL, 10))
                      : describe(listing, name, type);
    }
    /* One that is passed by reference has only a number. */
    variable = count == arguments->count ? listing_parameter(listing, subprogram, position) : "";
    return describe(listing, node_string(listing, variable, "name"),
                    node_child(listing, variable, "type"));
}

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || (character && strchr("-$._", character));
}

/* The source's name belongs to a local copy of the argument, so the two trade names. */
static const char *with_names_traded(Listing *listing, const char *line, const char *one,
                                     const char *other)
{
    Text text = {0};
    for (const char *at = line; *at;) {
        size_t length = 1;
        while (*at == '%' && is_name_character(at[length]))
            length++;
        if (*at == '%' && length == 1 + strlen(one) && starts_with(at + 1, one))
            text_printf(&text, "%%%s", other);
        else if (*at == '%' && length == 1 + strlen(other) && starts_with(at + 1, other))
            text_printf(&text, "%%%s", one);
        else
            text_add_bytes(&text, at, length);
        at += length;
    }
    line = arena_string(&listing->arena, text_string(&text));
    text_free(&text);
    return line;
}

static void rename_argument(Listing *listing, const char **line, const char *from, const char *to)
{
    for (; line < &VEC_LAST(&listing->lines) && **line != '}'; line++)
        if (strstr(*line, from) || strstr(*line, to))
            *line = with_names_traded(listing, *line, from, to);
}

static Declaration read_definition(Listing *listing, const char **line, Arena *arena)
{
    const char *symbol = strchr(*line, '@') + 1, *subprogram = definition_subprogram(*line);
    const char *type = node_child(listing, listing_node(listing, subprogram), "type");
    const char *types = node_child(listing, type, "types");
    const char *result = listing_node(listing, *types ? types + strlen("!{") : "");
    Declaration declaration = {.symbol = arena_substring(arena, symbol, strcspn(symbol, "(")),
                               .is_kernel = strstr(*line, " amdgpu_kernel ") != NULL,
                               .result = element_type(listing, result, 0)};
    WordList arguments = argument_names(listing, *line);
    for (size_t i = 0; i < arguments.count; i++) {
        DeclaredParam param = describe_argument(listing, subprogram, &arguments, i);
        param.name = param.name ? arena_string(arena, param.name) : NULL;
        if (param.name && strstr(arguments.items[i], CONVERTED))
            rename_argument(listing, line, arguments.items[i], param.name);
        VEC_PUSH_IN(arena, &declaration.params, param);
    }
    return declaration;
}

void declarations_read(Declarations *declarations, Listing *listing)
{
    FOR_EACH(line, &listing->lines) {
        if (!starts_with(*line, "define ") ||
            !(definition_is_authors(listing, *line) || strstr(*line, " amdgpu_kernel ")))
            continue;
        Declaration declaration = read_definition(listing, line, &declarations->arena);
        VEC_PUSH_IN(&declarations->arena, &declarations->list, declaration);
    }
}

const Declaration *declarations_find(const Declarations *declarations, const char *symbol)
{
    FOR_EACH(declaration, &declarations->list)
        if (string_equal(declaration->symbol, symbol))
            return declaration;
    return NULL;
}

Signature declaration_apply(const Declaration *declaration, Signature signature, Arena *arena)
{
    Param *params = arena_copy(arena, signature.params, signature.param_count * sizeof(Param));
    for (size_t i = 0; i < MIN_OF(signature.param_count, declaration->params.count); i++) {
        const DeclaredParam *declared = &declaration->params.items[i];
        params[i].name = declared->name ? declared->name : params[i].name;
        if (declared->type &&
            (params[i].kind != PARAM_VALUE || params[i].size % scalar_size(declared->type) == 0))
            params[i].type = declared->type;
    }
    signature.name = kernel_display_name(arena, declaration->symbol);
    signature.params = params;
    return signature;
}
