/* Notes, and the metadata in them. Whether written as YAML or MessagePack, it is held as JSON. */
#ifndef ISA_OBJECT_METADATA_H
#define ISA_OBJECT_METADATA_H

#include "core/json.h"
#include "isa/object/object.h"

enum {
    NOTE_CODE_OBJECT_VERSION = 1, /* these belong to the owner "AMD" */
    NOTE_ISA_VERSION = 3,
    NOTE_YAML_METADATA = 10,
    NOTE_ISA_NAME = 11,
    NOTE_PAL_REGISTERS = 12,
    NOTE_METADATA = 32, /* and this to "AMDGPU" */
};

typedef struct {
    Bytes owner; /* with its NUL */
    uint32_t type;
    Bytes contents;
} Note;

/* Reads the note at `*offset` and steps over it; false at the end. */
bool note_next(const Section *section, size_t *offset, Note *note);
bool note_is(const Note *note, const char *owner, uint32_t type);
bool note_find(const Object *object, const char *owner, uint32_t type, Bytes *contents);
void note_append(Text *section, const char *owner, uint32_t type, Bytes contents);

typedef struct {
    size_t line, column; /* from 0 */
    const char *message;
} YamlError;

/* The readers return NULL for malformed input. An integer key becomes its decimal digits. */
json_t *metadata_from_yaml(Bytes text, YamlError *error);
json_t *metadata_from_msgpack(Bytes bytes);
void metadata_to_yaml(json_t *metadata, Text *out);
void metadata_to_msgpack(json_t *metadata, Text *out);

/* The metadata of all the object's notes as one map, empty if it has none; NULL after an error. */
json_t *object_metadata(const Object *object, Diag *diag);

#endif
