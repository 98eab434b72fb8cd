#include "api/clang/listing.h"

#include <ctype.h>
#include <string.h>

static bool is_reference(const char *text, char sigil)
{
    return text[0] == sigil && isdigit((unsigned char)text[1]);
}

static uint64_t number_of(const char *reference)
{
    return strtoull(reference + 1, NULL, 10);
}

static uint64_t parameter_key(const char *subprogram, uint64_t position)
{
    return number_of(subprogram) << 32 | position;
}

static const char *look_up(const IntMap *map, uint64_t key)
{
    const IntValue *found = int_map_find(map, key);
    return found ? found->pointer : "";
}

static void index_line(Listing *listing, char *line)
{
    char *value = strstr(line, " = ");
    if (!value)
        return;
    value += strlen(" = ");
    if (starts_with(line, "attributes #"))
        int_map_at(&listing->groups, number_of(strchr(line, '#')))->pointer = value;
    if (!is_reference(line, '!'))
        return;
    value += starts_with(value, "distinct ") ? strlen("distinct ") : 0;
    int_map_at(&listing->nodes, number_of(line))->pointer = value;
    if (!starts_with(value, "!DILocalVariable("))
        return;
    const char *scope = node_field(value, "scope");
    uint64_t ordinal = strtoull(node_field(value, "arg"), NULL, 10);
    if (ordinal && is_reference(scope, '!'))
        int_map_at(&listing->parameters, parameter_key(scope, ordinal - 1))->pointer = value;
}

void listing_read(Listing *listing, const char *ir)
{
    for (char *rest = arena_string(&listing->arena, ir), *line; (line = strsep(&rest, "\n"));) {
        VEC_PUSH_IN(&listing->arena, &listing->lines, line);
        index_line(listing, line);
    }
}

void listing_write(const Listing *listing, Text *out)
{
    FOR_EACH(line, &listing->lines) {
        text_add(out, *line);
        text_add_char(out, '\n');
    }
}

void listing_free(Listing *listing)
{
    int_map_free(&listing->nodes);
    int_map_free(&listing->groups);
    int_map_free(&listing->parameters);
    arena_free(&listing->arena);
}

const char *listing_node(const Listing *listing, const char *reference)
{
    return is_reference(reference, '!') ? look_up(&listing->nodes, number_of(reference)) : "";
}

const char *listing_group(const Listing *listing, const char *reference)
{
    return is_reference(reference, '#') ? look_up(&listing->groups, number_of(reference)) : "";
}

const char *node_field(const char *node, const char *field)
{
    size_t length = strlen(field);
    for (bool in_string = false; *node; node++) {
        in_string = in_string != (*node == '"');
        if (!in_string && (*node == '(' || *node == ' ') && starts_with(node + 1, field) &&
            starts_with(node + 1 + length, ": "))
            return node + 1 + length + strlen(": ");
    }
    return "";
}

const char *node_string(Listing *listing, const char *node, const char *field)
{
    const char *value = node_field(node, field);
    return *value == '"' ? arena_substring(&listing->arena, value + 1, strcspn(value + 1, "\""))
                         : "";
}

const char *node_child(const Listing *listing, const char *node, const char *field)
{
    return listing_node(listing, node_field(node, field));
}

const char *definition_subprogram(const char *line)
{
    const char *attachment = strstr(line, " !dbg !");
    return attachment ? attachment + strlen(" !dbg ") : "";
}

const char *listing_parameter(const Listing *listing, const char *subprogram, size_t position)
{
    return is_reference(subprogram, '!')
               ? look_up(&listing->parameters, parameter_key(subprogram, position))
               : "";
}
