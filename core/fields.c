#include "core/fields.h"

#include <inttypes.h>
#include <string.h>

#define BRACKETS_AND_BLANKS "{}()<>[] \t"

enum { MOST_TYPES_SHOWN = 16 };

void fields_add_words(Arena *arena, Fields *fields, const char *name, uint32_t offset,
                      uint32_t size)
{
    ScalarType type = scalar_fitting(SCALAR_U32, size);
    for (uint32_t at = 0; at < size; at += scalar_size(type))
        VEC_PUSH_IN(arena, &fields->list,
                    (Field){.name = at ? "" : name, .offset = offset + at, .type = type});
}

ScalarType fields_common_type(const Fields *fields)
{
    FOR_EACH(field, &fields->list)
        if (field->type != fields->list.items[0].type)
            return SCALAR_UNKNOWN;
    return fields->list.count ? fields->list.items[0].type : SCALAR_UNKNOWN;
}

size_t fields_count_values(const char *text)
{
    size_t count = 1;
    for (; *text; text++)
        count += *text == ',';
    return count;
}

/* Moves `*text` past the value and its comma, or to NULL after the last. */
static const char *next_value(Arena *arena, const char **text)
{
    const char *start = *text + strspn(*text, BRACKETS_AND_BLANKS), *end = strchrnul(start, ',');
    *text = *end ? end + 1 : NULL;
    while (end > start && strchr(BRACKETS_AND_BLANKS, end[-1]))
        end--;
    return arena_substring(arena, start, (size_t)(end - start));
}

bool fields_take_address(const char *text, const char *name)
{
    Arena arena = {0};
    bool found = false;
    while (text && !found) {
        const char *value = next_value(&arena, &text);
        found = *value == '&' && string_equal(value + 1, name);
    }
    arena_free(&arena);
    return found;
}

/* An integer may be written signed or unsigned. */
static bool parse_number(const Field *field, const char *value, uint64_t *bits)
{
    if (field->bits == 1 && (string_equal(value, "true") || string_equal(value, "false")))
        value = *value == 't' ? "1" : "0";
    if (scalar_is_float(field->type))
        return scalar_parse(field->type, value, strlen(value), bits);
    ScalarType type = scalar_of(*value == '-' ? 'i' : 'u', scalar_size(field->type));
    if (!scalar_parse(type, value, strlen(value), bits))
        return false;
    if (!field->bits)
        return true;
    uint64_t limit = UINT64_C(1) << field->bits;
    bool fits =
        *value == '-' ? scalar_to_signed(type, *bits) >= -(int64_t)(limit / 2) : *bits < limit;
    *bits &= limit - 1;
    return fits;
}

static bool parse_field(const Field *field, const char *value, const Memory *memory, Loc loc,
                        uint64_t *bits, Diag *diag)
{
    if (*value == '&' && scalar_size(field->type) == sizeof(uint64_t) &&
        !scalar_is_float(field->type)) {
        const Region *region = memory ? memory_named(memory, value + 1) : NULL;
        *bits = region ? region->base : 0;
        return region || !memory ||
               diag_error(diag, loc, "there is no buffer '%s'; give it with --buf", value + 1);
    }
    if (parse_number(field, value, bits))
        return true;
    return field->bits
               ? diag_error(diag, loc, "'%s' is not a value of type i%u", value, field->bits)
               : diag_error(diag, loc, "'%s' is not a value of type %s", value,
                            scalar_name(field->type));
}

static bool report_count(const Fields *fields, const char *text, Loc loc, Diag *diag)
{
    Text types = {0};
    fields_print_types(fields, &types);
    diag_error(diag, loc, "%s takes %zu values, but '%s' gives %zu", types.data, fields->list.count,
               text, fields_count_values(text));
    text_free(&types);
    return false;
}

bool fields_parse(const Fields *fields, const char *text, const Memory *memory, Loc loc,
                  Text *bytes, Diag *diag)
{
    size_t count = fields->list.count;
    if (!count || fields_count_values(text) % count)
        return report_count(fields, text, loc, diag);
    Arena arena = {0};
    uint8_t *whole = ARENA_NEW(&arena, uint8_t, fields->size);
    bool ok = true;
    for (size_t i = 0; ok && text; i = (i + 1) % count) {
        const Field *field = &fields->list.items[i];
        uint64_t bits = 0;
        ok = parse_field(field, next_value(&arena, &text), memory, loc, &bits, diag);
        scalar_store(field->type, whole + field->offset, bits);
        if (i + 1 == count)
            text_add_bytes(bytes, whole, fields->size);
    }
    arena_free(&arena);
    return ok;
}

static void print_address(uint64_t address, const Memory *memory, Text *out)
{
    const Region *region = memory_find(memory, address);
    text_printf(out, "0x%" PRIx64, address);
    if (region && address == region->base)
        text_printf(out, " (%s)", region->name);
    else if (region)
        text_printf(out, " (%s + %" PRIu64 ")", region->name, address - region->base);
}

void fields_print(const Fields *fields, const uint8_t *bytes, const Memory *memory, Text *out)
{
    bool is_list = fields->list.count != 1 || *fields->list.items[0].name;
    text_add(out, is_list ? "{" : "");
    FOR_EACH(field, &fields->list) {
        uint64_t bits = scalar_load(field->type, bytes + field->offset);
        text_printf(out, "%s%s%s", field == fields->list.items ? "" : ", ", field->name,
                    *field->name ? " = " : "");
        if (field->is_address)
            print_address(bits, memory, out);
        else
            scalar_print(field->type, bits, out);
    }
    text_add(out, is_list ? "}" : "");
}

static void print_type(const Field *field, Text *out)
{
    if (field->is_address)
        text_add(out, "pointer");
    else if (field->bits)
        text_printf(out, "i%u", field->bits);
    else
        text_add(out, scalar_name(field->type));
}

void fields_print_types(const Fields *fields, Text *out)
{
    const Field *first = fields->list.items;
    size_t count = fields->list.count;
    bool is_plain = count != 0;
    FOR_EACH(field, &fields->list)
        is_plain &= !*field->name && field->type == first->type && field->bits == first->bits &&
                    field->is_address == first->is_address;
    if (is_plain) {
        if (count > 1)
            text_printf(out, "%zu x ", count);
        print_type(first, out);
        return;
    }
    text_add_char(out, '{');
    for (size_t i = 0; i < MIN_OF(count, MOST_TYPES_SHOWN); i++) {
        text_printf(out, "%s%s%s", i ? ", " : "", first[i].name, *first[i].name ? ": " : "");
        print_type(&first[i], out);
    }
    text_add(out, count > MOST_TYPES_SHOWN ? ", ...}" : "}");
}
