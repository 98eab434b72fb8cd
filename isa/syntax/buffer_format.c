/* The data and number formats of the typed buffer instructions. */
#include "isa/buffer_format.h"
#include "isa/syntax/grammar.h"

#include <stdio.h>
#include <string.h>

enum { DEFAULT_DATA_FORMAT = 1, DEFAULT_UNIFIED_FORMAT = 1, NAME_SIZE = 40 };

#define DATA(name) "BUF_DATA_FORMAT_" #name
#define NUMBER(name) "BUF_NUM_FORMAT_" #name
#define NUMBER_NAMES(sixth)                                                           \
    {                                                                                 \
        NUMBER(UNORM), NUMBER(SNORM), NUMBER(USCALED), NUMBER(SSCALED), NUMBER(UINT), \
            NUMBER(SINT), NUMBER(sixth), NUMBER(FLOAT)                                \
    }

static const char *const data_names[DATA_FORMATS] = {
    DATA(INVALID),     DATA(8),          DATA(16),          DATA(8_8),
    DATA(32),          DATA(16_16),      DATA(10_11_11),    DATA(11_11_10),
    DATA(10_10_10_2),  DATA(2_10_10_10), DATA(8_8_8_8),     DATA(32_32),
    DATA(16_16_16_16), DATA(32_32_32),   DATA(32_32_32_32), DATA(RESERVED_15),
};

static const char *const *number_names(const Target *target)
{
    static const char *const names[2][NUMBER_FORMATS] = {NUMBER_NAMES(SNORM_OGL),
                                                         NUMBER_NAMES(RESERVED_6)};
    return names[!target_has(target, FEATURE_SNORM_OGL)];
}

/* False if the value has no name. */
static bool name_unified_format(const Target *target, unsigned unified, char name[NAME_SIZE])
{
    SplitFormat split = unified_format_split(target, unified);
    snprintf(name, NAME_SIZE, "BUF_FMT_%s%s%s", data_names[split.data] + strlen(DATA()),
             split.data ? "_" : "",
             split.data ? number_names(target)[split.number] + strlen(NUMBER()) : "");
    return split.data || !unified;
}

static bool set_format(Parser *p, const char *at, unsigned data, unsigned number)
{
    unsigned unified;
    if (!target_has(p->target, FEATURE_UNIFIED_FORMATS)) {
        p->inst->data_format = (uint8_t)data;
        p->inst->number_format = (uint8_t)number;
    } else if (unified_format_find(p->target, (SplitFormat){data, number}, &unified)) {
        p->inst->unified_format = (uint8_t)unified;
    } else {
        return cursor_fail(p->cursor, at, "%s has no such format", p->target->name);
    }
    return true;
}

static bool parse_number(Parser *p)
{
    unsigned value = 0;
    if (!syntax_parse_unsigned(p, "the format", 0, UNIFIED_FORMATS - 1, &value))
        return false;
    if (!target_has(p->target, FEATURE_UNIFIED_FORMATS))
        return set_format(p, p->cursor->at, value % DATA_FORMATS, value / DATA_FORMATS);
    p->inst->unified_format = (uint8_t)value;
    return true;
}

static bool accept_unified_name(Parser *p)
{
    char name[NAME_SIZE];
    for (unsigned unified = 0; name_unified_format(p->target, unified, name); unified++)
        if (cursor_accept_word(p->cursor, name)) {
            p->inst->unified_format = (uint8_t)unified;
            return true;
        }
    return false;
}

bool syntax_parse_buffer_format(Parser *p)
{
    Cursor *cursor = p->cursor;
    unsigned data = DEFAULT_DATA_FORMAT, number = 0;
    bool has_data = false, has_number = false;
    if (p->has_format)
        return cursor_fail(cursor, cursor->at, "the format is given twice");
    p->has_format = true;
    if (!cursor_accept(cursor, '['))
        return parse_number(p);
    const char *at = cursor->at;
    bool is_unified = target_has(p->target, FEATURE_UNIFIED_FORMATS);
    if (is_unified && accept_unified_name(p))
        return cursor_expect(cursor, ']');
    do {
        if (!has_data && syntax_accept_name(cursor, data_names, DATA_FORMATS, &data))
            has_data = true;
        else if (!has_number &&
                 syntax_accept_name(cursor, number_names(p->target), NUMBER_FORMATS, &number))
            has_number = true;
        else
            return cursor_fail(cursor, cursor->at, "expected %s name of %s",
                               is_unified ? "a BUF_FMT_"
                                          : "one BUF_DATA_FORMAT_ name and one BUF_NUM_FORMAT_",
                               p->target->name);
    } while (cursor_accept(cursor, ','));
    return set_format(p, at, data, number) && cursor_expect(cursor, ']');
}

static bool accept_key(Cursor *cursor, const char *key)
{
    const char *start = cursor->at;
    if (cursor_accept_word(cursor, key) && cursor_accept(cursor, ':'))
        return true;
    cursor->at = start;
    return false;
}

/* Where GCN has dfmt and nfmt, RDNA may have the format's number. */
static bool parse_early_number(Parser *p)
{
    p->has_format = accept_key(p->cursor, "format");
    if (!p->has_format)
        return true;
    bool ok = parse_number(p);
    cursor_accept(p->cursor, ',');
    return ok;
}

bool syntax_parse_split_buffer_format(Parser *p)
{
    if (target_has(p->target, FEATURE_UNIFIED_FORMATS))
        return parse_early_number(p);
    unsigned data = DEFAULT_DATA_FORMAT, number = 0;
    bool has_data = false, has_number = false, ok = true;
    while (ok) {
        if (!has_data && accept_key(p->cursor, "dfmt"))
            ok = has_data = syntax_parse_unsigned(p, "dfmt", 0, DATA_FORMATS - 1, &data);
        else if (!has_number && accept_key(p->cursor, "nfmt"))
            ok = has_number = syntax_parse_unsigned(p, "nfmt", 0, NUMBER_FORMATS - 1, &number);
        else
            break;
        cursor_accept(p->cursor, ',');
    }
    p->has_format = has_data || has_number;
    return ok && set_format(p, p->cursor->at, data, number);
}

static void print_unified_format(const Target *target, unsigned unified, Text *out)
{
    char name[NAME_SIZE];
    if (!name_unified_format(target, unified, name))
        text_printf(out, " format:%u", unified);
    else if (unified != DEFAULT_UNIFIED_FORMAT)
        text_printf(out, " format:[%s]", name);
}

void syntax_print_buffer_format(const Target *target, const Inst *inst, Text *out)
{
    if (target_has(target, FEATURE_UNIFIED_FORMATS)) {
        print_unified_format(target, inst->unified_format, out);
        return;
    }
    const char *data =
        inst->data_format == DEFAULT_DATA_FORMAT ? "" : data_names[inst->data_format];
    const char *number = inst->number_format ? number_names(target)[inst->number_format] : "";
    if (*data || *number)
        text_printf(out, " format:[%s%s%s]", data, *data && *number ? "," : "", number);
}
