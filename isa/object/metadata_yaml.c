/*
 * LLVM's reader of YAML allows more than the standard does, and hand-written kernels rely on it:
 * inside braces, a list may be written with dashes, and a comma may be left out after a bracket.
 * So libyaml only scans the text, and the grammar is here.
 */
#include "isa/object/metadata.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <yaml.h>

enum { LIMIT_YAML_NESTING = 30 };

typedef struct {
    yaml_parser_t parser;
    yaml_token_t token;
    YamlError *error;
} YamlReader;

static bool fail(YamlReader *reader, yaml_mark_t mark, const char *message)
{
    if (!reader->error->message)
        *reader->error = (YamlError){mark.line, mark.column, message ? message : "malformed YAML"};
    return false;
}

static bool fail_here(YamlReader *reader, const char *message)
{
    return fail(reader, reader->token.start_mark, message);
}

/* After an error the token is YAML_NO_TOKEN, which nothing accepts. */
static void advance(YamlReader *reader)
{
    yaml_token_delete(&reader->token);
    if (!yaml_parser_scan(&reader->parser, &reader->token))
        fail(reader, reader->parser.problem_mark, reader->parser.problem);
}

static bool accept(YamlReader *reader, yaml_token_type_t type)
{
    if (reader->token.type != type)
        return false;
    advance(reader);
    return true;
}

/* Returns what follows the number, or NULL if the text starts with none. */
static const char *read_integer(const char *text, uint64_t *number)
{
    if (!isdigit((unsigned char)text[*text == '-']))
        return NULL;
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 0);
    return errno ? NULL : end;
}

static json_t *plain_scalar(const char *text)
{
    uint64_t number;
    const char *end = read_integer(text, &number);
    if (end && !*end)
        return json_integer((json_int_t)number);
    if (string_equal(text, "true") || string_equal(text, "false"))
        return json_boolean(*text == 't');
    return json_string_nocheck(text);
}

typedef enum { TAG_NONE, TAG_STRING, TAG_OTHER } Tag;

/* The anchor and the tag that may come before a node. */
static Tag read_properties(YamlReader *reader)
{
    Tag tag = TAG_NONE;
    do {
        if (reader->token.type == YAML_TAG_TOKEN)
            tag = ends_with((const char *)reader->token.data.tag.suffix, "str") ? TAG_STRING
                                                                                : TAG_OTHER;
    } while (accept(reader, YAML_TAG_TOKEN) || accept(reader, YAML_ANCHOR_TOKEN));
    return tag;
}

static json_t *read_scalar(YamlReader *reader, Tag tag)
{
    const yaml_token_t *token = &reader->token;
    const char *text = (const char *)token->data.scalar.value;
    bool is_string = tag ? tag == TAG_STRING : token->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    json_t *value =
        is_string ? json_stringn_nocheck(text, token->data.scalar.length) : plain_scalar(text);
    advance(reader);
    return value;
}

static json_t *read_node(YamlReader *reader, bool is_value, unsigned depth);

static bool read_entry(YamlReader *reader, json_t *map, unsigned depth)
{
    read_properties(reader);
    if (reader->token.type != YAML_SCALAR_TOKEN)
        return fail_here(reader, "expected a key, which must be a string or a number");
    const char *text = (const char *)reader->token.data.scalar.value;
    /* PAL's registers are written as "0x2e12 (COMPUTE_PGM_RSRC1)". */
    uint64_t number;
    const char *end = read_integer(text, &number);
    Text key = {0};
    if (end && (!*end || *end == ' '))
        text_printf(&key, "%" PRIu64, number);
    else
        text_add(&key, text);
    advance(reader);
    json_t *value =
        accept(reader, YAML_VALUE_TOKEN) ? read_node(reader, true, depth) : json_string("");
    json_object_set_new_nocheck(map, text_string(&key), value);
    text_free(&key);
    return value != NULL;
}

static bool read_block_map(YamlReader *reader, json_t *map, unsigned depth)
{
    while (accept(reader, YAML_KEY_TOKEN))
        if (!read_entry(reader, map, depth))
            return false;
    return accept(reader, YAML_BLOCK_END_TOKEN) ||
           fail_here(reader, "expected a key, indented as the others are");
}

static bool read_flow_map(YamlReader *reader, json_t *map, unsigned depth)
{
    while (!accept(reader, YAML_FLOW_MAPPING_END_TOKEN)) {
        if (!accept(reader, YAML_KEY_TOKEN) && reader->token.type != YAML_SCALAR_TOKEN)
            return fail_here(reader, "expected ',' or '}'");
        if (!read_entry(reader, map, depth))
            return false;
        accept(reader, YAML_FLOW_ENTRY_TOKEN);
    }
    return true;
}

static bool read_dashed_items(YamlReader *reader, json_t *list, unsigned depth)
{
    while (accept(reader, YAML_BLOCK_ENTRY_TOKEN))
        if (json_array_append_new(list, read_node(reader, false, depth)) != 0)
            return false;
    return true;
}

static bool read_block_list(YamlReader *reader, json_t *list, unsigned depth)
{
    return read_dashed_items(reader, list, depth) &&
           (accept(reader, YAML_BLOCK_END_TOKEN) ||
            fail_here(reader, "expected '-', indented as the others are"));
}

static bool read_flow_list(YamlReader *reader, json_t *list, unsigned depth)
{
    while (!accept(reader, YAML_FLOW_SEQUENCE_END_TOKEN)) {
        if (reader->token.type == YAML_FLOW_ENTRY_TOKEN)
            return fail_here(reader, "expected a value before this ','");
        if (json_array_append_new(list, read_node(reader, false, depth)) != 0)
            return false;
        if (!accept(reader, YAML_FLOW_ENTRY_TOKEN) &&
            reader->token.type != YAML_FLOW_SEQUENCE_END_TOKEN)
            return fail_here(reader, "expected ',' or ']'");
    }
    return true;
}

/* Only the value of a key may be a list whose dashes are not indented. */
static json_t *read_node(YamlReader *reader, bool is_value, unsigned depth)
{
    Tag tag = read_properties(reader);
    if (reader->token.type == YAML_SCALAR_TOKEN)
        return read_scalar(reader, tag);
    json_t *node = NULL;
    bool ok;
    if (reader->token.type == YAML_ALIAS_TOKEN)
        ok = fail_here(reader, "aliases are not supported");
    else if (++depth > LIMIT_YAML_NESTING)
        ok = fail_here(reader, "it is nested too deeply");
    else if (accept(reader, YAML_BLOCK_MAPPING_START_TOKEN))
        ok = read_block_map(reader, node = json_object(), depth);
    else if (accept(reader, YAML_FLOW_MAPPING_START_TOKEN))
        ok = read_flow_map(reader, node = json_object(), depth);
    else if (accept(reader, YAML_BLOCK_SEQUENCE_START_TOKEN))
        ok = read_block_list(reader, node = json_array(), depth);
    else if (accept(reader, YAML_FLOW_SEQUENCE_START_TOKEN))
        ok = read_flow_list(reader, node = json_array(), depth);
    else if (is_value && reader->token.type == YAML_BLOCK_ENTRY_TOKEN)
        ok = read_dashed_items(reader, node = json_array(), depth);
    else
        return json_string("");
    if (ok)
        return node;
    json_decref(node);
    return NULL;
}

static bool is_at_document_end(const YamlReader *reader)
{
    yaml_token_type_t type = reader->token.type;
    return type == YAML_STREAM_END_TOKEN || type == YAML_DOCUMENT_END_TOKEN ||
           type == YAML_DOCUMENT_START_TOKEN;
}

static json_t *read_document(YamlReader *reader)
{
    advance(reader);
    while (accept(reader, YAML_STREAM_START_TOKEN) ||
           accept(reader, YAML_VERSION_DIRECTIVE_TOKEN) ||
           accept(reader, YAML_TAG_DIRECTIVE_TOKEN) || accept(reader, YAML_DOCUMENT_START_TOKEN))
        continue;
    if (reader->token.type == YAML_STREAM_END_TOKEN)
        return json_object();
    yaml_mark_t start = reader->token.start_mark;
    json_t *document = read_node(reader, false, 0);
    if (json_is_object(document) && is_at_document_end(reader))
        return document;
    if (json_is_object(document))
        fail_here(reader, "this lies outside the map of keys and values");
    else
        fail(reader, start, "it must be a map of keys and values");
    json_decref(document);
    return NULL;
}

json_t *metadata_from_yaml(Bytes text, YamlError *error)
{
    *error = (YamlError){0};
    YamlReader reader = {.error = error};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, text.data, text.size);
    json_t *metadata = read_document(&reader);
    yaml_token_delete(&reader.token);
    yaml_parser_delete(&reader.parser);
    return metadata;
}

/* Whether both YAML and the assembler, which strips comments, would leave the text as it is. */
static bool is_plain(const char *text, size_t length)
{
    if (!length || isdigit((unsigned char)*text) || *text == '-' || string_equal(text, "true") ||
        string_equal(text, "false"))
        return false;
    for (size_t i = 0; i < length; i++)
        if (!isalnum((unsigned char)text[i]) && (!text[i] || !strchr("_.-", text[i])))
            return false;
    return true;
}

static void write_string(const char *text, size_t length, Text *out)
{
    if (is_plain(text, length)) {
        text_add(out, text);
        return;
    }
    text_add_char(out, '"');
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '"' || text[i] == '\\')
            text_printf(out, "\\%c", text[i]);
        else if (iscntrl((unsigned char)text[i]))
            text_printf(out, "\\x%02x", text[i]);
        else
            text_add_char(out, text[i]);
    }
    text_add_char(out, '"');
}

static void write_scalar(json_t *value, Text *out)
{
    if (json_is_string(value))
        write_string(json_string_value(value), json_string_length(value), out);
    else if (json_is_integer(value))
        text_printf(out, "%" PRIu64, (uint64_t)json_integer_value(value));
    else if (json_is_boolean(value))
        text_add(out, json_is_true(value) ? "true" : "false");
    else
        text_add(out, json_is_array(value) ? "[]" : json_is_object(value) ? "{}" : "''");
    text_add_char(out, '\n');
}

static bool has_members(const json_t *value)
{
    return json_object_size(value) || json_array_size(value);
}

/* The first line is already indented. */
static void write_node(json_t *node, size_t indent, Text *out)
{
    if (!has_members(node))
        write_scalar(node, out);
    for (size_t i = 0; i < json_array_size(node); i++) {
        text_add_repeated(out, ' ', i ? indent : 0);
        text_add(out, "- ");
        write_node(json_array_get(node, i), indent + 2, out);
    }
    for (void *at = json_object_iter(node); at; at = json_object_iter_next(node, at)) {
        const char *key = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        text_add_repeated(out, ' ', at == json_object_iter(node) ? 0 : indent);
        if (*key && !key[strspn(key, "0123456789")])
            text_add(out, key);
        else
            write_string(key, strlen(key), out);
        text_add(out, has_members(value) ? ":\n" : ": ");
        text_add_repeated(out, ' ', has_members(value) ? indent + 2 : 0);
        write_node(value, indent + 2, out);
    }
}

void metadata_to_yaml(json_t *metadata, Text *out)
{
    text_add(out, "---\n");
    write_node(metadata, 0, out);
    text_add(out, "...\n");
}
