/* hwreg(HW_REG_MODE, 4, 2), or {id: 1, offset: 4, size: 2} */
#include "isa/hwreg.h"

#include "isa/syntax/immediates.h"

enum { HWREG_FIELD_ID, HWREG_FIELD_OFFSET, HWREG_FIELD_SIZE };

static bool parse_hwreg_id(const Parser *p, unsigned *id)
{
    Cursor ahead = {.at = p->cursor->at, .end = p->cursor->end};
    Lexeme word = cursor_word(&ahead);
    const char *elsewhere = NULL;
    for (const HwregName *row = hwreg_names; row->name; row++) {
        if (!word_is(word, row->name))
            continue;
        if (hwreg_name_applies(p->target, row)) {
            *id = row->id;
            p->cursor->at = ahead.at;
            return true;
        }
        elsewhere = row->name;
    }
    return elsewhere ? cursor_fail(p->cursor, word.text, "%s has no %s", p->target->name, elsewhere)
                     : syntax_parse_unsigned(p, "a hardware register", 0, 63, id);
}

static bool parse_hwreg_field(const Parser *p, unsigned field, Hwreg *hwreg)
{
    if (field == HWREG_FIELD_OFFSET)
        return syntax_parse_unsigned(p, "the bit offset", 0, 31, &hwreg->offset);
    if (field == HWREG_FIELD_SIZE)
        return syntax_parse_unsigned(p, "the width", 1, 32, &hwreg->width);
    return parse_hwreg_id(p, &hwreg->id);
}

static bool parse_hwreg_by_names(const Parser *p, Hwreg *hwreg)
{
    static const char *const fields[] = {"id", "offset", "size"};
    unsigned seen = 0, field;
    do {
        const char *at = p->cursor->at;
        if (!syntax_expect_name(p->cursor, "a field", fields, COUNT_OF(fields), &field) ||
            !cursor_expect(p->cursor, ':') || !parse_hwreg_field(p, field, hwreg))
            return false;
        if (seen >> field & 1)
            return cursor_fail(p->cursor, at, "%s is given twice", fields[field]);
        seen |= 1u << field;
    } while (cursor_accept(p->cursor, ','));
    return cursor_expect(p->cursor, '}');
}

static bool parse_hwreg_by_order(const Parser *p, Hwreg *hwreg)
{
    if (!parse_hwreg_field(p, HWREG_FIELD_ID, hwreg))
        return false;
    if (cursor_accept(p->cursor, ',') &&
        !(parse_hwreg_field(p, HWREG_FIELD_OFFSET, hwreg) && cursor_expect(p->cursor, ',') &&
          parse_hwreg_field(p, HWREG_FIELD_SIZE, hwreg)))
        return false;
    return cursor_expect(p->cursor, ')');
}

bool syntax_parse_hwreg(const Parser *p, unsigned *imm)
{
    Hwreg hwreg = {.width = 32};
    bool by_names = cursor_accept(p->cursor, '{');
    if (!by_names && !syntax_accept_call(p->cursor, "hwreg"))
        return syntax_parse_raw(p, 0, imm);
    bool ok = by_names ? parse_hwreg_by_names(p, &hwreg) : parse_hwreg_by_order(p, &hwreg);
    *imm = hwreg_pack(hwreg);
    return ok;
}

void syntax_print_hwreg(const Target *target, unsigned imm, Text *out)
{
    Hwreg hwreg = hwreg_unpack(imm);
    const char *name = hwreg_name(target, hwreg.id);
    if (name)
        text_printf(out, "hwreg(%s", name);
    else
        text_printf(out, "hwreg(%u", hwreg.id);
    if (hwreg.offset || hwreg.width != 32)
        text_printf(out, ", %u, %u", hwreg.offset, hwreg.width);
    text_add_char(out, ')');
}
