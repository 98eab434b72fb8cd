/* The named modifiers that follow an instruction's operands. */
#include "isa/syntax/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

typedef enum {
    KIND_FLAG,
    KIND_DECIMAL, /* a byte, printed unless 0 */
    KIND_TRUTH_TABLE,
    KIND_THREE_BITS,
    KIND_FOUR_BITS,
    KIND_BIT,
    KIND_MATRIX_NEG,
    KIND_DMASK,
    KIND_DPP_MASK,
    KIND_MEMORY, /* `value` is a MemoryModifier */
    KIND_LANE_CONTROLS,
    KIND_BYTE_SEL,
    KIND_INDEX_KEY,
    KIND_OP_SEL,
    KIND_OP_SEL_HI,
    KIND_NEG_LO,
    KIND_NEG_HI,
    KIND_MUL,
    KIND_DIV,
    KIND_SEL,
    KIND_UNUSED,
    KIND_QUAD_PERM,
    KIND_ROW_MOVE,  /* adds a count to `value` */
    KIND_ROW_LANE,  /* adds a lane */
    KIND_WAVE_MOVE, /* by 1 */
    KIND_DPP_PLAIN,
    KIND_BROADCAST,
    KIND_DPP8,
    KIND_BOUND_CTRL,
} Kind;

typedef struct {
    const char *name;
    Places places;
    Kind kind;
    unsigned value; /* the member's offset in Inst, or a DPP control */
} Modifier;

#define AT(member) offsetof(Inst, member)

/* In the order of printing. */
static const Modifier modifiers[] = {
#include "isa/syntax/memory_modifiers.def"
    {"high", F16_INTERP, KIND_FLAG, AT(high)},
    {"bitop3", TRUTH_TABLE, KIND_TRUTH_TABLE, AT(bitop3)},
    {"byte_sel", BYTE_SEL, KIND_BYTE_SEL, 0},
    {"index_key", INDEX_KEY, KIND_INDEX_KEY, AT(op_sel)},
    {"op_sel", PERMLANE, KIND_LANE_CONTROLS, 0},
    {"op_sel", IN(VOP3) | VOP3P, KIND_OP_SEL, 0},
    {"op_sel_hi", VOP3P, KIND_OP_SEL_HI, 0},
    {"cbsz", MATRIX, KIND_THREE_BITS, AT(cbsz)},
    {"abid", MATRIX_ABID, KIND_FOUR_BITS, AT(abid)},
    {"blgp", MATRIX_BLGP, KIND_THREE_BITS, AT(blgp)},
    {"neg", MATRIX_NEG, KIND_MATRIX_NEG, AT(blgp)},
    {"neg_lo", PACKED, KIND_NEG_LO, 0},
    {"neg_hi", PACKED, KIND_NEG_HI, 0},
    {"clamp", IN(VOP3) | IN(VOP3P) | SDWA, KIND_FLAG, AT(clamp)},
    {"mul", IN(VOP3) | SDWA, KIND_MUL, 0},
    {"div", IN(VOP3) | SDWA, KIND_DIV, 0},
    {"dst_sel", SDWA_DST, KIND_SEL, AT(sdwa.dst_sel)},
    {"dst_unused", SDWA_DST, KIND_UNUSED, AT(sdwa.dst_unused)},
    {"src0_sel", SDWA, KIND_SEL, AT(sdwa.src_sel[0])},
    {"src1_sel", SDWA_SRC1, KIND_SEL, AT(sdwa.src_sel[1])},
    {"quad_perm", DPP, KIND_QUAD_PERM, 0},
    {"row_shl", DPP, KIND_ROW_MOVE, DPP_ROW_SHL},
    {"row_shr", DPP, KIND_ROW_MOVE, DPP_ROW_SHR},
    {"row_ror", DPP, KIND_ROW_MOVE, DPP_ROW_ROR},
    {"wave_shl", DPP_WAVE, KIND_WAVE_MOVE, DPP_WAVE_SHL},
    {"wave_rol", DPP_WAVE, KIND_WAVE_MOVE, DPP_WAVE_ROL},
    {"wave_shr", DPP_WAVE, KIND_WAVE_MOVE, DPP_WAVE_SHR},
    {"wave_ror", DPP_WAVE, KIND_WAVE_MOVE, DPP_WAVE_ROR},
    {"row_mirror", DPP, KIND_DPP_PLAIN, DPP_ROW_MIRROR},
    {"row_half_mirror", DPP, KIND_DPP_PLAIN, DPP_ROW_HALF_MIRROR},
    {"row_bcast", DPP_WAVE, KIND_BROADCAST, DPP_ROW_BCAST15},
    {"row_newbcast", DPP_WAVE, KIND_ROW_LANE, DPP_ROW_NEWBCAST},
    {"row_share", DPP_ROWS, KIND_ROW_LANE, DPP_ROW_SHARE},
    {"row_xmask", DPP_ROWS, KIND_ROW_LANE, DPP_ROW_XMASK},
    {"dpp8", DPP_ROWS, KIND_DPP8, DPP_EIGHT},
    {"row_mask", DPP, KIND_DPP_MASK, AT(dpp.row_mask)},
    {"bank_mask", DPP, KIND_DPP_MASK, AT(dpp.bank_mask)},
    {"bound_ctrl", DPP | LANE_SWAP, KIND_BOUND_CTRL, AT(dpp.bound_ctrl)},
    {"fi", DPP_ROWS | LANE_SWAP, KIND_BIT, AT(fetch_inactive)},
};

static const char *const sel_names[] = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3",
                                        "WORD_0", "WORD_1", "DWORD"};
static const char *const unused_names[] = {"UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"};

static bool is_dpp_control(const Modifier *modifier)
{
    Kind kind = modifier->kind;
    return kind == KIND_QUAD_PERM || kind == KIND_ROW_MOVE || kind == KIND_WAVE_MOVE ||
           kind == KIND_DPP_PLAIN || kind == KIND_BROADCAST || kind == KIND_ROW_LANE ||
           kind == KIND_DPP8;
}

/* Lists such as op_sel:[0,1,0] have an entry for each source; VOP3's op_sel then has the result's.
 */

static unsigned listed_sources(const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    return row->variant == VARIANT_CONVERT_TO_BYTE ? 3 : MIN_OF(source_count(row), 3);
}

static unsigned list_length(const Inst *inst)
{
    Format format = isa_row(inst)->format;
    /* A compare's result has no bit, but LLVM lists one where there is neither DPP nor cmpx. */
    if (format == FORMAT_VOPC)
        return listed_sources(inst) + (inst->form == FORM_E64 && !isa_is(inst, WRITES_EXEC));
    return listed_sources(inst) + !format_is_in(format, VOP3P);
}

static unsigned list_get(const Inst *inst, Kind kind)
{
    unsigned sources = listed_sources(inst), bits = 0;
    if (kind == KIND_OP_SEL)
        return (inst->op_sel & low_bits(sources)) | (inst->op_sel & OP_SEL_DST ? 1u << sources : 0);
    if (kind == KIND_OP_SEL_HI)
        return inst->op_sel_hi & low_bits(sources);
    for (unsigned i = 0; i < sources; i++)
        bits |= (unsigned)(kind == KIND_NEG_LO ? inst->src[i].neg : inst->src[i].neg_hi) << i;
    return bits;
}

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

static void print_list(const char *name, unsigned packed, unsigned width, unsigned count, Text *out)
{
    text_printf(out, " %s:[", name);
    for (unsigned i = 0; i < count; i++)
        text_printf(out, "%u%c", packed >> width * i & (unsigned)low_bits(width),
                    i + 1 < count ? ',' : ']');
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
    case KIND_SEL: return parse_choice(p, "a selection", sel_names, COUNT_OF(sel_names), value);
    case KIND_UNUSED:
        return parse_choice(p, "a policy", unused_names, COUNT_OF(unused_names), value);
    case KIND_BOUND_CTRL:
        return syntax_parse_unsigned(p, modifier->name, 0, 1, value) &&
               (target_has(p->target, FEATURE_BOUND_CTRL_AS_WRITTEN) || (*value = 1));
    default: return syntax_parse_unsigned(p, modifier->name, 0, 15, value);
    }
}

/* Where in op_sel the number of the byte is. */
static unsigned byte_sel_at(const Inst *inst)
{
    return isa_row(inst)->variant == VARIANT_FROM_FP8 ? 0 : 2;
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
    for (const Modifier *m = modifiers; m < modifiers + COUNT_OF(modifiers); m++) {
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
    for (const Modifier *m = modifiers; m < modifiers + COUNT_OF(modifiers); m++)
        suggestion_offer(&suggestion, m->name);
    if (suggestion.best)
        return cursor_fail(p->cursor, word.text, "unknown modifier '%s'; did you mean '%s'?", typed,
                           suggestion.best);
    return cursor_fail(p->cursor, word.text, "unknown modifier '%s'", typed);
}

bool syntax_parse_modifiers(Parser *p)
{
    Places places = modifier_places(p->target, p->inst);
    bool seen[COUNT_OF(modifiers)] = {0}, any = false;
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
        if (seen[modifier - modifiers])
            return cursor_fail(p->cursor, word.text, "%s is given twice", modifier->name);
        any = seen[modifier - modifiers] = true;
        if (modifier->kind == KIND_FLAG)
            ((uint8_t *)p->inst)[modifier->value] = !negated;
        else if (!parse_value(p, modifier))
            return false;
    }
}

static void print_dpp_control(const Inst *inst, const Modifier *modifier, Text *out)
{
    unsigned control = inst->dpp.control, rest = control - modifier->value;
    if (modifier->kind == KIND_QUAD_PERM && control < DPP_ROW_SHL)
        print_list(modifier->name, control, 2, 4, out);
    else if ((modifier->kind == KIND_ROW_MOVE || modifier->kind == KIND_ROW_LANE) && rest < 16)
        text_printf(out, " %s:%u", modifier->name, rest);
    else if (modifier->kind == KIND_DPP8 && !rest)
        print_list(modifier->name, inst->dpp.selects, 3, 8, out);
    else if (modifier->kind == KIND_BROADCAST && rest < 2)
        text_printf(out, " %s:%u", modifier->name, rest ? 31 : 15);
    else if (!rest)
        text_printf(out, " %s%s", modifier->name, modifier->kind == KIND_WAVE_MOVE ? ":1" : "");
}

static bool shows_op_sel(const Target *target, const Inst *inst)
{
    if (inst->op != OP_v_cndmask_b16)
        return takes_op_sel(target, inst);
    /* LLVM never lists it there, but only a VGPR can show it otherwise. */
    for (int i = 0; i < 2; i++)
        if ((inst->op_sel & half_bit(SRC(i))) && !code_is_vgpr(inst->src[i].code))
            return true;
    return !inst->names_halves;
}

static void print_modifier(const Target *target, const Inst *inst, const Modifier *modifier,
                           Text *out)
{
    static const char *const omods[] = {"", " mul:2", " mul:4", " div:2"};
    const char *name = modifier->name;
    unsigned value = ((const uint8_t *)inst)[modifier->value];
    switch (modifier->kind) {
    case KIND_MEMORY: syntax_print_memory_modifier(target, inst, modifier->value, out); break;
    case KIND_MUL: text_add(out, omods[inst->omod]); break;
    case KIND_DIV: break;
    case KIND_TRUTH_TABLE:
        if (value)
            text_printf(out, value > 10 ? " %s:0x%x" : " %s:%u", name, value);
        break;
    case KIND_MATRIX_NEG:
        if (value)
            print_list(name, value, 1, 3, out);
        break;
    case KIND_SEL: text_printf(out, " %s:%s", name, sel_names[value]); break;
    case KIND_UNUSED: text_printf(out, " %s:%s", name, unused_names[value]); break;
    case KIND_DPP_MASK:
        if (inst->dpp.control != DPP_EIGHT)
            text_printf(out, " %s:0x%x", name, value);
        break;
    case KIND_BYTE_SEL:
        if (inst->op_sel)
            text_printf(out, " %s:%u", name, inst->op_sel >> byte_sel_at(inst));
        break;
    case KIND_LANE_CONTROLS:
        if (inst->fetch_inactive || inst->dpp.bound_ctrl)
            print_list(name, inst->fetch_inactive | inst->dpp.bound_ctrl << 1, 1, 2, out);
        break;
    case KIND_OP_SEL:
    case KIND_OP_SEL_HI:
    case KIND_NEG_LO:
    case KIND_NEG_HI: {
        if (modifier->kind == KIND_OP_SEL && !shows_op_sel(target, inst))
            break;
        Inst plain = isa_make(inst->op, inst->form);
        /* LLVM always prints it there. */
        bool always = modifier->kind == KIND_OP_SEL_HI && isa_row(inst)->format == FORMAT_VOP3PX2;
        if (always || list_get(inst, modifier->kind) != list_get(&plain, modifier->kind))
            print_list(name, list_get(inst, modifier->kind), 1, list_length(inst), out);
        break;
    }
    default:
        if (value)
            text_printf(out, " %s", name);
        if (value && modifier->kind != KIND_FLAG)
            text_printf(out, modifier->kind == KIND_DMASK ? ":0x%x" : ":%u", value);
    }
}

void syntax_print_modifiers(const Target *target, const Inst *inst, Text *out)
{
    Places places = modifier_places(target, inst);
    for (const Modifier *m = modifiers; m < modifiers + COUNT_OF(modifiers); m++) {
        if (!(m->places & places))
            continue;
        if (is_dpp_control(m))
            print_dpp_control(inst, m, out);
        else
            print_modifier(target, inst, m, out);
    }
}
