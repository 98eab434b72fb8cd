#include "api/clang/declarations.h"

#include "api/clang/headers.h"
#include "api/clang/types.h"
#include "core/kernel_name.h"

#include <ctype.h>
#include <string.h>

#define CONVERTED ".coerce" /* after the name of an argument, and before the number of a piece */
#define RESULT_ARGUMENT "agg.result"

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

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || (character && strchr("-$._", character));
}

static const char *with_value_renamed(Listing *listing, const char *line, const char *from,
                                      const char *to)
{
    Text text = {0};
    bool in_string = false;
    for (const char *at = line; *at;) {
        size_t length = 1;
        in_string = in_string != (*at == '"');
        while (*at == '%' && is_name_character(at[length]))
            length++;
        if (!in_string && *at == '%' && length == 1 + strlen(from) && starts_with(at + 1, from))
            text_printf(&text, "%%%s", to);
        else
            text_add_bytes(&text, at, length);
        at += length;
    }
    line = arena_string(&listing->arena, text_string(&text));
    text_free(&text);
    return line;
}

/* The source's name belongs to a local copy of the argument, which must give it up. */
static void rename_argument(Listing *listing, const char **line, const char *from, const char *to)
{
    const char *copy = arena_printf(&listing->arena, "%s.local.copy", to);
    for (; line < &VEC_LAST(&listing->lines) && **line != '}'; line++)
        if (strstr(*line, from) || strstr(*line, to))
            *line =
                with_value_renamed(listing, with_value_renamed(listing, *line, to, copy), from, to);
}

static bool is_later_piece(const char *argument)
{
    const char *converted = strstr(argument, CONVERTED);
    return converted && strtoul(converted + strlen(CONVERTED), NULL, 10) != 0;
}

/* The next parameter that is passed at all, as an empty struct is not. */
static DeclaredParam next_param(Listing *listing, const char *subprogram, size_t *position,
                                Arena *arena)
{
    const char *variable;
    while (*(variable = listing_parameter(listing, subprogram, (*position)++))) {
        const char *name = node_string(listing, variable, "name");
        const char *type = node_child(listing, variable, "type");
        DeclaredParam param = {.name = *name ? arena_string(arena, name) : NULL,
                               .type = type_element(listing, type),
                               .fields = type_fields(listing, type, arena),
                               .pieces = 1};
        if (param.fields.list.count || param.fields.size != 1)
            return param;
    }
    return (DeclaredParam){.pieces = 1};
}

static bool is_argument_of(const char *argument, const char *name)
{
    const char *converted = strstr(argument, CONVERTED);
    size_t length = converted ? (size_t)(converted - argument) : strlen(argument);
    return isdigit((unsigned char)*argument) || *argument == '"' ||
           (length == (name ? strlen(name) : 0) && starts_with(argument, name ? name : ""));
}

static void read_params(Listing *listing, const char **line, bool may_skip_numbers,
                        Declaration *declaration, Arena *arena)
{
    const char *subprogram = definition_subprogram(*line);
    WordList arguments = argument_names(listing, *line);
    size_t position = 0;
    FOR_EACH(argument, &arguments) {
        if (string_equal(*argument, RESULT_ARGUMENT))
            continue;
        if (is_later_piece(*argument) && declaration->params.count) {
            VEC_LAST(&declaration->params).pieces++;
            continue;
        }
        size_t before = position;
        DeclaredParam param = next_param(listing, subprogram, &position, arena);
        if (!is_argument_of(*argument, param.name)) {
            param = (DeclaredParam){.pieces = 1};
            position = before;
        }
        bool is_numbered = isdigit((unsigned char)**argument);
        if (param.name && !strchr(param.name, '\\') &&
            (is_numbered ? may_skip_numbers : ends_with(*argument, CONVERTED)))
            rename_argument(listing, line, *argument, param.name);
        VEC_PUSH_IN(arena, &declaration->params, param);
    }
}

static Declaration read_definition(Listing *listing, const char **line, bool may_skip_numbers,
                                   Arena *arena)
{
    const char *symbol = strchr(*line, '@') + 1;
    const char *type =
        node_child(listing, listing_node(listing, definition_subprogram(*line)), "type");
    const char *types = node_child(listing, type, "types");
    const char *result = listing_node(listing, *types ? types + strlen("!{") : "");
    Declaration declaration = {.symbol = arena_substring(arena, symbol, strcspn(symbol, "(")),
                               .is_kernel = strstr(*line, " amdgpu_kernel ") != NULL,
                               .result = type_fields(listing, result, arena)};
    read_params(listing, line, may_skip_numbers, &declaration, arena);
    return declaration;
}

static void name_declarations(Declarations *declarations)
{
    NameMap firsts = {0};
    FOR_EACH(declaration, &declarations->list) {
        const char *name = kernel_display_name(&declarations->arena, declaration->symbol);
        Declaration *first = name_map_get(&firsts, name, strlen(name));
        declaration->name = first ? declaration->symbol : name;
        if (first)
            first->name = first->symbol;
        else
            name_map_put(&firsts, name, strlen(name), declaration);
    }
    name_map_free(&firsts);
}

void declarations_read(Declarations *declarations, Listing *listing, bool may_skip_numbers)
{
    FOR_EACH(line, &listing->lines) {
        if (**line == '@' && strstr(*line, " externally_initialized "))
            VEC_PUSH_IN(&declarations->arena, &declarations->variables,
                        arena_substring(&declarations->arena, *line + 1, strcspn(*line + 1, " ")));
        if (!starts_with(*line, "define ") ||
            !(definition_is_authors(listing, *line) || strstr(*line, " amdgpu_kernel ")))
            continue;
        Declaration declaration =
            read_definition(listing, line, may_skip_numbers, &declarations->arena);
        VEC_PUSH_IN(&declarations->arena, &declarations->list, declaration);
    }
    name_declarations(declarations);
}

const Declaration *declarations_find(const Declarations *declarations, const char *symbol)
{
    FOR_EACH(declaration, &declarations->list)
        if (string_equal(declaration->symbol, symbol))
            return declaration;
    return NULL;
}

bool declarations_let_host_set(const Declarations *declarations, const char *variable)
{
    FOR_EACH(name, &declarations->variables)
        if (string_equal(*name, variable))
            return true;
    return false;
}

Signature declaration_apply(const Declaration *declaration, Signature signature, Arena *arena)
{
    Param *params = arena_copy(arena, signature.params, signature.param_count * sizeof(Param));
    for (size_t i = 0; i < MIN_OF(signature.param_count, declaration->params.count); i++) {
        const DeclaredParam *declared = &declaration->params.items[i];
        bool is_value = params[i].kind == PARAM_VALUE;
        params[i].name = declared->name ? declared->name : params[i].name;
        if (declared->type && (!is_value || params[i].size % scalar_size(declared->type) == 0))
            params[i].type = declared->type;
        if (is_value && declared->fields.list.count && declared->fields.size == params[i].size)
            params[i].fields = &declared->fields;
    }
    signature.name = declaration->name;
    signature.params = params;
    return signature;
}
