#include "isa/object/metadata.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <yaml.h>

enum { LIMIT_YAML_NESTING = 30 };

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    YamlError *error;
} YamlReader;

static bool fail(YamlReader *reader, yaml_mark_t mark, const char *message)
{
    *reader->error = (YamlError){mark.line, mark.column, message ? message : "malformed YAML"};
    return false;
}

static bool advance(YamlReader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) ||
           fail(reader, reader->parser.problem_mark, reader->parser.problem);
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

static json_t *read_scalar(const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value;
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag ? ends_with(tag, "str") : event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return json_stringn_nocheck(text, event->data.scalar.length);
    return plain_scalar(text);
}

static json_t *read_node(YamlReader *reader, unsigned depth);

static bool read_entry(YamlReader *reader, json_t *map, unsigned depth)
{
    if (reader->event.type != YAML_SCALAR_EVENT)
        return fail(reader, reader->event.start_mark, "a key must be a string or a number");
    const char *text = (const char *)reader->event.data.scalar.value;
    /* PAL's registers are written as "0x2e12 (COMPUTE_PGM_RSRC1)". */
    uint64_t number;
    const char *end = read_integer(text, &number);
    Text key = {0};
    if (end && (!*end || *end == ' '))
        text_printf(&key, "%" PRIu64, number);
    else
        text_add(&key, text);
    json_t *value = advance(reader) ? read_node(reader, depth) : NULL;
    json_object_set_new_nocheck(map, text_string(&key), value);
    text_free(&key);
    return value != NULL;
}

static json_t *read_collection(YamlReader *reader, json_t *collection, yaml_event_type_t end,
                               unsigned depth)
{
    bool ok = depth <= LIMIT_YAML_NESTING ||
              fail(reader, reader->event.start_mark, "it is nested too deeply");
    while (ok && advance(reader)) {
        if (reader->event.type == end)
            return collection;
        ok = json_is_object(collection)
                 ? read_entry(reader, collection, depth)
                 : json_array_append_new(collection, read_node(reader, depth)) == 0;
    }
    json_decref(collection);
    return NULL;
}

static json_t *read_node(YamlReader *reader, unsigned depth)
{
    switch (reader->event.type) {
    case YAML_SCALAR_EVENT: return read_scalar(&reader->event);
    case YAML_SEQUENCE_START_EVENT:
        return read_collection(reader, json_array(), YAML_SEQUENCE_END_EVENT, depth + 1);
    case YAML_MAPPING_START_EVENT:
        return read_collection(reader, json_object(), YAML_MAPPING_END_EVENT, depth + 1);
    default: fail(reader, reader->event.start_mark, "aliases are not supported"); return NULL;
    }
}

static json_t *read_document(YamlReader *reader)
{
    do {
        if (!advance(reader))
            return NULL;
    } while (reader->event.type == YAML_STREAM_START_EVENT ||
             reader->event.type == YAML_DOCUMENT_START_EVENT);
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return json_object();
    if (reader->event.type != YAML_MAPPING_START_EVENT) {
        fail(reader, reader->event.start_mark, "it must be a map of keys and values");
        return NULL;
    }
    json_t *document = read_node(reader, 0);
    if (document && !advance(reader)) {
        json_decref(document);
        return NULL;
    }
    return document;
}

json_t *metadata_from_yaml(Bytes text, YamlError *error)
{
    YamlReader reader = {.error = error};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, text.data, text.size);
    json_t *metadata = read_document(&reader);
    yaml_event_delete(&reader.event);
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
