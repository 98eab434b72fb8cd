/* Reads the named modifiers. */
#include "isa/syntax/modifiers.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

static void list_set(Inst *inst, Kind kind, unsigned bits)
{
    unsigned sources = listed_sources(inst), all = (unsigned)low_bits(sources);
    bits &= low_bits(isa_row(inst)->format == FORMAT_VOP3PX2 ? 2 : list_length(inst));
    if (kind == KIND_OP_SEL)
        inst->op_sel = (uint8_t)((bits & all) | (bits >> sources ? OP_SEL_DST : 0));
    else if (kind == KIND_OP_SEL_HI)
        inst->op_sel_hi = (uint8_t)((inst->op_sel_hi & ~all) | bits);
    else
        for (unsigned i = 0; i < sources; i++)
            *(kind == KIND_NEG_LO ? &inst->src[i].neg : &inst->src[i].neg_hi) = bits >> i & 1;
}

/* Reads from `least` to four numbers, or to eight for dpp8, of `width` bits each, and packs them
 * from the low end. */
static bool parse_list(Parser *p, unsigned width, unsigned least, unsigned *packed)
{
    unsigned count = 0, entry;
    if (!cursor_expect(p->cursor, '['))
        return false;
    do {
        if (!syntax_parse_unsigned(p, "an entry", 0, (unsigned)low_bits(width), &entry))
            return false;
        *packed |= entry << width * count++;
    } while (count < MAX_OF(least, 4) && cursor_accept(p->cursor, ','));
    return cursor_expect(p->cursor, count < least ? ',' : ']');
}

static bool parse_dpp_control(Parser *p, const Modifier *modifier)
{
    const char *at = p->cursor->at;
    unsigned value = 0;
    bool ok = true;
    if (p->names_form)
        return cursor_fail(p->cursor, at, "an instruction can have only one DPP control");
    if (modifier->kind == KIND_QUAD_PERM) {
        ok = parse_list(p, 2, 4, &value);
    } else if (modifier->kind == KIND_DPP8) {
        ok = parse_list(p, 3, 8, &p->inst->dpp.selects);
    } else if (modifier->kind == KIND_ROW_MOVE) {
        ok = syntax_parse_unsigned(p, modifier->name, 1, 15, &value);
    } else if (modifier->kind == KIND_ROW_LANE) {
        ok = syntax_parse_unsigned(p, modifier->name, 0, 15, &value);
    } else if (modifier->kind == KIND_WAVE_MOVE) {
        ok = syntax_parse_unsigned(p, modifier->name, 1, 1, &value);
        value = 0;
    } else if (modifier->kind == KIND_BROADCAST) {
        ok = syntax_parse_unsigned(p, modifier->name, 15, 31, &value) &&
             (value == 15 || value == 31 ||
              cursor_fail(p->cursor, at, "row_bcast must be 15 or 31"));
        value = value == 31;
    }
    p->inst->dpp.control = (uint16_t)(modifier->value + value);
    p->names_form = true;
    return ok;
}

static bool parse_omod(Parser *p, const Modifier *modifier)
{
    const char *at = p->cursor->at;
    unsigned factor;
    if (!syntax_parse_unsigned(p, modifier->name, 1, modifier->kind == KIND_MUL ? 4 : 2, &factor))
        return false;
    if (factor == 3 || p->inst->omod)
        return cursor_fail(p->cursor, at, "write one of mul:2, mul:4 and div:2");
    p->inst->omod = factor == 1                  ? OMOD_NONE
                    : modifier->kind == KIND_DIV ? OMOD_DIV2
                    : factor == 2                ? OMOD_MUL2
                                                 : OMOD_MUL4;
    return true;
}

static bool parse_choice(Parser *p, const char *what, const char *const *names, unsigned count,
                         unsigned *value)
{
    return isdigit((unsigned char)cursor_peek(p->cursor))
               ? syntax_parse_unsigned(p, what, 0, count - 1, value)
               : syntax_expect_name(p->cursor, what, names, count, value);
}

static bool parse_byte(Parser *p, const Modifier *modifier, unsigned *value)
{
    switch (modifier->kind) {
    case KIND_BIT: return syntax_parse_unsigned(p, modifier->name, 0, 1, value);
    case KIND_INDEX_KEY:
        return syntax_parse_unsigned(p, modifier->name, 0, index_key_count(p->target, p->inst) - 1,
                                     value);
    case KIND_THREE_BITS: return syntax_parse_unsigned(p, modifier->name, 0, 7, value);
    case KIND_MATRIX_NEG: return parse_list(p, 1, 1, value) && (*value &= 7, true);
    case KIND_TRUTH_TABLE:
    case KIND_DECIMAL: return syntax_parse_unsigned(p, modifier->name, 0, UINT8_MAX, value);
    case KIND_SEL:
        return parse_choice(p, "a selection", sdwa_sel_names, COUNT_OF(sdwa_sel_names), value);
    case KIND_UNUSED:
        return parse_choice(p, "a policy", sdwa_unused_names, COUNT_OF(sdwa_unused_names), value);
    case KIND_BOUND_CTRL:
        return syntax_parse_unsigned(p, modifier->name, 0, 1, value) &&
               (target_has(p->target, FEATURE_BOUND_CTRL_AS_WRITTEN) || (*value = 1));
    default: return syntax_parse_unsigned(p, modifier->name, 0, 15, value);
    }
}

static bool parse_value(Parser *p, const Modifier *modifier)
{
    unsigned value = 0;
    if (modifier->kind != KIND_DPP_PLAIN && !cursor_expect(p->cursor, ':'))
        return false;
    if (is_dpp_control(modifier))
        return parse_dpp_control(p, modifier);
    switch (modifier->kind) {
    case KIND_MEMORY: return syntax_parse_memory_modifier(p, modifier->value);
    case KIND_MUL:
    case KIND_DIV: return parse_omod(p, modifier);
    case KIND_BYTE_SEL:
        if (!syntax_parse_unsigned(p, modifier->name, 0, 3, &value))
            return false;
        p->inst->op_sel = (uint8_t)(value << byte_sel_at(p->inst));
        return true;
    case KIND_LANE_CONTROLS:
        if (!parse_list(p, 1, 1, &value))
            return false;
        p->inst->fetch_inactive = value & 1;
        p->inst->dpp.bound_ctrl = value & 2;
        return value < 4 || cursor_fail(p->cursor, p->modifiers_at, "op_sel has two entries here");
    case KIND_OP_SEL:
    case KIND_OP_SEL_HI:
    case KIND_NEG_LO:
    case KIND_NEG_HI:
        if (modifier->places != PACKED && !takes_op_sel(p->target, p->inst))
            return cursor_fail(p->cursor, p->cursor->at, "%s cannot have op_sel on %s",
                               isa_mnemonic(p->target, p->inst->op), p->target->name);
        if (!parse_list(p, 1, 1, &value))
            return false;
        list_set(p->inst, modifier->kind, value);
        return true;
    default:
        p->names_form |= modifier->kind == KIND_SEL || modifier->kind == KIND_UNUSED;
        if (!parse_byte(p, modifier, &value))
            return false;
        ((uint8_t *)p->inst)[modifier->value] = (uint8_t)value;
        return true;
    }
}

/* A flag may be turned off by name, as in noglc. */
static const Modifier *find_modifier(Lexeme word, Places places, bool *negated)
{
    bool has_no = word.length > 2 && !strncasecmp(word.text, "no", 2);
    for (const Modifier *m = syntax_modifiers; m->name; m++) {
        if (!(m->places & places))
            continue;
        *negated = has_no && m->kind == KIND_FLAG &&
                   word_is((Lexeme){word.text + 2, word.length - 2}, m->name);
        if (*negated || word_is(word, m->name))
            return m;
    }
    return NULL;
}

static bool refuse_modifier(Parser *p, Lexeme word)
{
    const char *name = isa_mnemonic(p->target, p->inst->op);
    Cursor ahead = {.at = word.text, .end = p->cursor->end};
    Operand ignored;
    bool negated;
    char typed[32];
    snprintf(typed, sizeof typed, "%.*s", (int)MIN_OF(word.length, sizeof typed), word.text);
    if (!word.length || isa_parse_register(p->syntax, &ahead, &ignored) != REGISTER_ABSENT)
        return cursor_fail(p->cursor, word.text, "%s takes no further operand", name);
    if (find_modifier(word, UINT64_MAX, &negated))
        return cursor_fail(p->cursor, word.text, "%s cannot have %s here on %s", name, typed,
                           p->target->name);
    Suggestion suggestion = {.typed = typed};
    for (const Modifier *m = syntax_modifiers; m->name; m++)
        suggestion_offer(&suggestion, m->name);
    if (suggestion.best)
        return cursor_fail(p->cursor, word.text, "unknown modifier '%s'; did you mean '%s'?", typed,
                           suggestion.best);
    return cursor_fail(p->cursor, word.text, "unknown modifier '%s'", typed);
}

bool syntax_parse_modifiers(Parser *p)
{
    Places places = modifier_places(p->target, p->inst);
    bool seen[MAX_MODIFIERS] = {0}, any = false;
    for (;;) {
        cursor_accept(p->cursor, ',');
        if (!cursor_peek(p->cursor))
            return true;
        Lexeme word = cursor_word(p->cursor);
        bool negated;
        const Modifier *modifier = find_modifier(word, places, &negated);
        if (!modifier)
            return refuse_modifier(p, word);
        if (!any)
            p->modifiers_at = word.text;
        if (seen[modifier - syntax_modifiers])
            return cursor_fail(p->cursor, word.text, "%s is given twice", modifier->name);
        any = seen[modifier - syntax_modifiers] = true;
        if (modifier->kind == KIND_FLAG)
            ((uint8_t *)p->inst)[modifier->value] = !negated;
        else if (!parse_value(p, modifier))
            return false;
    }
}
