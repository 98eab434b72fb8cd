/* The data and number formats of the typed buffer instructions. */
#include "isa/syntax/grammar.h"

enum { DATA_FORMATS = 16, NUMBER_FORMATS = 8, DEFAULT_DATA_FORMAT = 1 };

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

static void set_format(Parser *p, unsigned data, unsigned number)
{
    p->inst->data_format = (uint8_t)data;
    p->inst->number_format = (uint8_t)number;
}

bool syntax_parse_buffer_format(Parser *p)
{
    Cursor *cursor = p->cursor;
    unsigned data = DEFAULT_DATA_FORMAT, number = 0;
    bool has_data = false, has_number = false;
    if (p->has_format)
        return cursor_fail(cursor, cursor->at, "the format is given twice");
    p->has_format = true;
    if (!cursor_accept(cursor, '[')) {
        bool ok =
            syntax_parse_unsigned(p, "the format", 0, DATA_FORMATS * NUMBER_FORMATS - 1, &data);
        set_format(p, data % DATA_FORMATS, data / DATA_FORMATS);
        return ok;
    }
    do {
        if (!has_data && syntax_accept_name(cursor, data_names, DATA_FORMATS, &data))
            has_data = true;
        else if (!has_number &&
                 syntax_accept_name(cursor, number_names(p->target), NUMBER_FORMATS, &number))
            has_number = true;
        else
            return cursor_fail(
                cursor, cursor->at,
                "expected one BUF_DATA_FORMAT_ name and one BUF_NUM_FORMAT_ name of %s",
                p->target->name);
    } while (cursor_accept(cursor, ','));
    set_format(p, data, number);
    return cursor_expect(cursor, ']');
}

static bool accept_key(Cursor *cursor, const char *key)
{
    const char *start = cursor->at;
    if (cursor_accept_word(cursor, key) && cursor_accept(cursor, ':'))
        return true;
    cursor->at = start;
    return false;
}

bool syntax_parse_split_buffer_format(Parser *p)
{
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
    set_format(p, data, number);
    return ok;
}

void syntax_print_buffer_format(const Target *target, const Inst *inst, Text *out)
{
    const char *data =
        inst->data_format == DEFAULT_DATA_FORMAT ? "" : data_names[inst->data_format];
    const char *number = inst->number_format ? number_names(target)[inst->number_format] : "";
    if (*data || *number)
        text_printf(out, " format:[%s%s%s]", data, *data && *number ? "," : "", number);
}
