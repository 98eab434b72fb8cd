#include "isa/object/metadata.h"

#include <inttypes.h>
#include <msgpack.h>
#include <string.h>

enum { NOTE_HEADER_BYTES = 12, NOTE_ALIGNMENT = 4 };

bool note_next(const Section *section, size_t *offset, Note *note)
{
    const uint8_t *bytes = (const uint8_t *)section->bytes.data;
    size_t size = section->bytes.length;
    if (section->type != SHT_NOTE || *offset + NOTE_HEADER_BYTES > size)
        return false;
    uint64_t owner_size = load_le(bytes + *offset, 4);
    uint64_t contents_size = load_le(bytes + *offset + 4, 4);
    uint64_t contents = *offset + NOTE_HEADER_BYTES + align_up(owner_size, NOTE_ALIGNMENT);
    if (contents + contents_size > size)
        return false;
    *note = (Note){.owner = {bytes + *offset + NOTE_HEADER_BYTES, owner_size},
                   .type = (uint32_t)load_le(bytes + *offset + 8, 4),
                   .contents = {bytes + contents, contents_size}};
    *offset = align_up(contents + contents_size, NOTE_ALIGNMENT);
    return true;
}

bool note_is(const Note *note, const char *owner, uint32_t type)
{
    return note->type == type && note->owner.size == strlen(owner) + 1 &&
           memcmp(note->owner.data, owner, note->owner.size) == 0;
}

bool note_find(const Object *object, const char *owner, uint32_t type, Bytes *contents)
{
    FOR_EACH(section, &object->sections) {
        Note note;
        for (size_t offset = 0; note_next(section, &offset, &note);) {
            if (note_is(&note, owner, type)) {
                *contents = note.contents;
                return true;
            }
        }
    }
    return false;
}

static void add_padded(Text *section, const void *bytes, size_t size)
{
    text_add_bytes(section, bytes, size);
    text_add_repeated(section, 0, align_up(size, NOTE_ALIGNMENT) - size);
}

void note_append(Text *section, const char *owner, uint32_t type, Bytes contents)
{
    text_add_le(section, 4, strlen(owner) + 1);
    text_add_le(section, 4, contents.size);
    text_add_le(section, 4, type);
    add_padded(section, owner, strlen(owner) + 1);
    add_padded(section, contents.data, contents.size);
}

static json_t *unpack(const msgpack_object *value);

static json_t *unpack_map(const msgpack_object_map *map)
{
    json_t *object = json_object();
    for (uint32_t i = 0; i < map->size; i++) {
        const msgpack_object *key = &map->ptr[i].key;
        Text name = {0};
        if (key->type == MSGPACK_OBJECT_STR)
            text_add_bytes(&name, key->via.str.ptr, key->via.str.size);
        else if (key->type == MSGPACK_OBJECT_POSITIVE_INTEGER)
            text_printf(&name, "%" PRIu64, key->via.u64);
        json_object_set_new_nocheck(object, text_string(&name), unpack(&map->ptr[i].val));
        text_free(&name);
    }
    return object;
}

/* The unpacker has already refused deep nesting. */
static json_t *unpack(const msgpack_object *value)
{
    switch (value->type) {
    case MSGPACK_OBJECT_BOOLEAN: return json_boolean(value->via.boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: return json_integer(value->via.i64);
    case MSGPACK_OBJECT_STR:
        return json_stringn_nocheck(value->via.str.size ? value->via.str.ptr : "",
                                    value->via.str.size);
    case MSGPACK_OBJECT_MAP: return unpack_map(&value->via.map);
    case MSGPACK_OBJECT_ARRAY: {
        json_t *array = json_array();
        for (uint32_t i = 0; i < value->via.array.size; i++)
            json_array_append_new(array, unpack(&value->via.array.ptr[i]));
        return array;
    }
    default: return json_null();
    }
}

json_t *metadata_from_msgpack(Bytes bytes)
{
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    json_t *metadata = NULL;
    if (msgpack_unpack_next(&unpacked, (const char *)bytes.data, bytes.size, NULL) ==
        MSGPACK_UNPACK_SUCCESS)
        metadata = unpack(&unpacked.data);
    msgpack_unpacked_destroy(&unpacked);
    return metadata;
}

static void pack_key(msgpack_packer *packer, const char *key)
{
    if (*key && !key[strspn(key, "0123456789")])
        msgpack_pack_uint64(packer, strtoull(key, NULL, 10));
    else
        msgpack_pack_str_with_body(packer, key, strlen(key));
}

static void pack(msgpack_packer *packer, json_t *value)
{
    if (json_is_object(value)) {
        msgpack_pack_map(packer, json_object_size(value));
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
            pack_key(packer, json_object_iter_key(at));
            pack(packer, json_object_iter_value(at));
        }
    } else if (json_is_array(value)) {
        msgpack_pack_array(packer, json_array_size(value));
        for (size_t i = 0; i < json_array_size(value); i++)
            pack(packer, json_array_get(value, i));
    } else if (json_is_string(value)) {
        msgpack_pack_str_with_body(packer, json_string_value(value), json_string_length(value));
    } else if (json_is_integer(value)) {
        msgpack_pack_uint64(packer, (uint64_t)json_integer_value(value));
    } else if (json_is_true(value)) {
        msgpack_pack_true(packer);
    } else if (json_is_false(value)) {
        msgpack_pack_false(packer);
    } else {
        msgpack_pack_nil(packer);
    }
}

static int append_packed(void *out, const char *bytes, size_t size)
{
    text_add_bytes(out, bytes, size);
    return 0;
}

void metadata_to_msgpack(json_t *metadata, Text *out)
{
    msgpack_packer packer;
    msgpack_packer_init(&packer, out, append_packed);
    pack(&packer, metadata);
}

/* Before PAL had metadata, a note listed register numbers and their values. */
static json_t *from_pal_registers(Bytes pairs)
{
    json_t *registers = json_object();
    for (size_t at = 0; at + 8 <= pairs.size; at += 8) {
        char key[16];
        snprintf(key, sizeof key, "%" PRIu64, load_le(pairs.data + at, 4));
        json_object_set_new(registers, key,
                            json_integer((json_int_t)load_le(pairs.data + at + 4, 4)));
    }
    return json_pack("{s:[{s:o}]}", "amdpal.pipelines", ".registers", registers);
}

/* A linker leaves one note for each of its inputs, whose lists belong together. */
static void merge(json_t *whole, json_t *part)
{
    for (void *at = json_object_iter(part); at; at = json_object_iter_next(part, at)) {
        const char *key = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        if (json_array_extend(json_object_get(whole, key), value) != 0)
            json_object_set_nocheck(whole, key, value);
    }
}

static json_t *note_metadata(const Note *note)
{
    if (note_is(note, "AMDGPU", NOTE_METADATA))
        return metadata_from_msgpack(note->contents);
    if (note_is(note, "AMD", NOTE_PAL_REGISTERS))
        return from_pal_registers(note->contents);
    if (!note_is(note, "AMD", NOTE_YAML_METADATA))
        return json_null();
    Bytes text = note->contents;
    text.size = strnlen((const char *)text.data, text.size);
    return metadata_from_yaml(text, &(YamlError){0});
}

json_t *object_metadata(const Object *object, Diag *diag)
{
    json_t *whole = json_object();
    FOR_EACH(section, &object->sections) {
        Note note;
        for (size_t offset = 0; note_next(section, &offset, &note);) {
            json_t *part = note_metadata(&note);
            if (!part) {
                json_decref(whole);
                diag_error_in(diag, object->name, "the metadata is malformed");
                return NULL;
            }
            merge(whole, part);
            json_decref(part);
        }
    }
    return whole;
}
