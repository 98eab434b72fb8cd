/* The numbers inside a vector or a struct, so that it can be typed and shown as a list of them. */
#ifndef CORE_FIELDS_H
#define CORE_FIELDS_H

#include "core/memory.h"

enum { LIMIT_FIELDS_BYTES = 1 << 14 };

typedef struct {
    const char *name; /* "" if it has none, or continues an array */
    uint32_t offset;
    ScalarType type;
    unsigned bits; /* if it is narrower than its type, as a bool is; else 0 */
    bool is_address;
} Field;

/* Ready when zeroed. */
typedef struct Fields {
    VEC(Field) list;
    uint32_t size; /* with padding */
} Fields;

/* Covers bytes whose types are not known with unsigned integers. */
void fields_add_words(Arena *arena, Fields *fields, const char *name, uint32_t offset,
                      uint32_t size);
/* SCALAR_UNKNOWN if they differ. */
ScalarType fields_common_type(const Fields *fields);

/* How many values the text gives: "1,2.5" or "{1, 2.5}". */
size_t fields_count_values(const char *text);
/* Whether one of them is `&NAME`. */
bool fields_take_address(const char *text, const char *name);
/* Appends `size` bytes for each whole set of values. `&NAME` is the address of that region of
 * `memory`, or 0 if that is NULL. */
bool fields_parse(const Fields *fields, const char *text, const Memory *memory, Loc loc,
                  Text *bytes, Diag *diag);
/* "25", "{1, 2}" or "{a = 1, b = 2.5}". An address is told by the region that holds it. */
void fields_print(const Fields *fields, const uint8_t *bytes, const Memory *memory, Text *out);
/* "i32", "4 x f32" or "{a: i32, b: f32}". */
void fields_print_types(const Fields *fields, Text *out);

#endif
