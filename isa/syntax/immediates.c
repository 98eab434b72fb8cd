/* Immediates of every kind, and the syntax of the simpler ones. */
#include "isa/syntax/immediates.h"

#include <stdio.h>

bool syntax_parse_raw(const Parser *p, int64_t low, unsigned *imm)
{
    int64_t value = 0;
    bool ok = syntax_parse_integer(p, "the immediate", low, UINT16_MAX, &value);
    *imm = (uint16_t)value;
    return ok;
}

/* gpr_idx(SRC0,DST) */

static const char *const indexed_names[] = {"SRC0", "SRC1", "SRC2", "DST"};

static bool parse_gpr_idx(const Parser *p, unsigned *imm)
{
    if (!syntax_accept_call(p->cursor, "gpr_idx"))
        return syntax_parse_unsigned(p, "the mode", 0, 15, imm);
    if (cursor_accept(p->cursor, ')'))
        return true;
    do {
        const char *at = p->cursor->at;
        unsigned bit;
        if (!syntax_expect_name(p->cursor, "an operand", indexed_names, COUNT_OF(indexed_names),
                                &bit))
            return false;
        if (*imm >> bit & 1)
            return cursor_fail(p->cursor, at, "%s is given twice", indexed_names[bit]);
        *imm |= 1u << bit;
    } while (cursor_accept(p->cursor, ','));
    return cursor_expect(p->cursor, ')');
}

static void print_gpr_idx(unsigned imm, Text *out)
{
    if (imm >> COUNT_OF(indexed_names)) {
        text_printf(out, "0x%x", imm);
        return;
    }
    text_add(out, "gpr_idx(");
    FOR_EACH_BIT(bit, imm)
        text_printf(out, "%s%s", imm & low_bits((unsigned)bit) ? "," : "", indexed_names[bit]);
    text_add_char(out, ')');
}

/* UC_VERSION_GFX11|UC_VERSION_W32_BIT */

enum { VERSION_NUMBER = 0xff, VERSION_FLAGS = 0xe000 };

static const struct {
    const char *name;
    unsigned value;
} version_parts[] = {
    {"UC_VERSION_GFX10", 4},        {"UC_VERSION_GFX11", 6},        {"UC_VERSION_GFX12", 9},
    {"UC_VERSION_W64_BIT", 0x2000}, {"UC_VERSION_W32_BIT", 0x4000}, {"UC_VERSION_MDP_BIT", 0x8000},
};

static bool accept_version_part(Cursor *cursor, unsigned *imm)
{
    for (size_t i = 0; i < COUNT_OF(version_parts); i++)
        if (cursor_accept_word(cursor, version_parts[i].name)) {
            *imm |= version_parts[i].value;
            return true;
        }
    return false;
}

/* Names and numbers with | between them, so that parentheses change nothing. */
static bool parse_version_parts(const Parser *p, unsigned *imm)
{
    unsigned depth = 0;
    do {
        ExprValue value = {0};
        while (cursor_accept(p->cursor, '('))
            depth++;
        const char *at = p->cursor->at;
        if (!accept_version_part(p->cursor, imm) &&
            !syntax_parse_expression(p->syntax, p->cursor, true, &value))
            return false;
        if (value.symbolic || value.number < 0 || value.number > UINT16_MAX)
            return cursor_fail(p->cursor, at, "expected a UC_VERSION_ name or a number of 16 bits");
        *imm |= (unsigned)value.number;
        while (depth && cursor_accept(p->cursor, ')'))
            depth--;
    } while (cursor_accept(p->cursor, '|'));
    return !depth || cursor_expect(p->cursor, ')');
}

static bool parse_version(const Parser *p, unsigned *imm)
{
    unsigned ignored = 0;
    for (const char *at = p->cursor->at; at < p->cursor->end; at++)
        if (accept_version_part(&(Cursor){.at = at, .end = p->cursor->end}, &ignored))
            return parse_version_parts(p, imm);
    return syntax_parse_raw(p, INT16_MIN, imm);
}

static void print_version(unsigned imm, Text *out)
{
    if (imm & ~(VERSION_NUMBER | VERSION_FLAGS)) {
        text_printf(out, "0x%x", imm);
        return;
    }
    int flags = __builtin_popcount(imm & VERSION_FLAGS);
    text_printf(out, "%.*s", MAX_OF(flags - 1, 0), "((");
    size_t start = out->length;
    for (size_t i = 0; i < COUNT_OF(version_parts); i++)
        if (version_parts[i].value == (imm & VERSION_NUMBER))
            text_add(out, version_parts[i].name);
    if (out->length == start)
        text_printf(out, "%u", imm & VERSION_NUMBER);
    for (size_t i = 0; i < COUNT_OF(version_parts); i++)
        if (version_parts[i].value & imm & VERSION_FLAGS)
            text_printf(out, "|%s%s", version_parts[i].name, --flags ? ")" : "");
}

/* attr3.x and the export targets, each read by finding the value that prints so. */

enum { NAME_SIZE = 32, EXPORT_TARGETS = 64 };

static void name_attribute(unsigned imm, char name[NAME_SIZE])
{
    snprintf(name, NAME_SIZE, "attr%u.%c", imm / 4, "xyzw"[imm % 4]);
}

static void name_export_target(unsigned imm, char name[NAME_SIZE])
{
    enum { MRTZ = 8, NOWHERE = 9, POSITION = 12, POSITION_END = 16, PARAMETER = 32 };
    if (imm < MRTZ)
        snprintf(name, NAME_SIZE, "mrt%u", imm);
    else if (imm <= NOWHERE)
        snprintf(name, NAME_SIZE, "%s", imm == MRTZ ? "mrtz" : "null");
    else if (imm >= POSITION && imm < POSITION_END)
        snprintf(name, NAME_SIZE, "pos%u", imm - POSITION);
    else if (imm >= PARAMETER)
        snprintf(name, NAME_SIZE, "param%u", imm - PARAMETER);
    else
        snprintf(name, NAME_SIZE, "invalid_target_%u", imm);
}

static bool parse_by_name(Cursor *cursor, void (*name_of)(unsigned, char[NAME_SIZE]),
                          unsigned count, const char *what, unsigned *imm)
{
    Lexeme word = cursor_word(cursor);
    for (*imm = 0; *imm < count; ++*imm) {
        char name[NAME_SIZE];
        name_of(*imm, name);
        if (word_is(word, name) && !starts_with(name, "invalid"))
            return true;
    }
    return cursor_fail(cursor, word.text, "expected %s", what);
}

static const char *const parameter_names[] = {"p10", "p20", "p0"};

bool syntax_parse_parameter(Parser *p, Operand *operand)
{
    unsigned index = 0;
    bool ok = syntax_expect_name(p->cursor, "a parameter", parameter_names,
                                 COUNT_OF(parameter_names), &index);
    operand->code = (uint16_t)(CODE_INT_ZERO + index);
    return ok;
}

void syntax_print_parameter(const Operand *operand, Text *out)
{
    text_add(out, parameter_names[operand->code - CODE_INT_ZERO]);
}

static bool parse_branch(Parser *p, unsigned *imm)
{
    Cursor ahead = {.at = p->cursor->at, .end = p->cursor->end};
    Operand ignored;
    const char *at = p->cursor->at;
    ExprValue value;
    if (*at >= 'a' && isa_parse_register(p->syntax, &ahead, &ignored) == REGISTER_FOUND)
        return cursor_fail(p->cursor, at, "expected a label; s_setpc_b64 jumps through registers");
    if (!syntax_parse_expression(p->syntax, p->cursor, false, &value))
        return false;
    if (value.symbolic) {
        p->parsed->fixup = FIXUP_BRANCH;
        p->parsed->symbolic = value.symbolic;
        p->parsed->symbolic_at = at;
        return true;
    }
    *imm = (uint16_t)value.number;
    return (value.number >= INT16_MIN && value.number <= UINT16_MAX) ||
           cursor_fail(p->cursor, at, "a branch offset has only 16 bits");
}

static bool parse_bits(Parser *p, unsigned *imm)
{
    const InstRow *row = isa_row(p->inst);
    switch (row->immediate) {
    case IMM_BRANCH: return parse_branch(p, imm);
    case IMM_WAITCNT: return syntax_parse_waitcnt(p, imm);
    case IMM_HWREG: return syntax_parse_hwreg(p, imm);
    case IMM_SENDMSG: return syntax_parse_message(p, imm);
    case IMM_GPR_IDX: return parse_gpr_idx(p, imm);
    case IMM_DEPCTR: return syntax_parse_depctr(p, imm);
    case IMM_DELAY_ALU: return syntax_parse_delay(p, imm);
    case IMM_VERSION: return parse_version(p, imm);
    case IMM_PROBE:
        return syntax_parse_unsigned(p, "the probe", 0,
                                     target_has(p->target, FEATURE_TH_SCOPE) ? 31 : 127, imm);
    case IMM_PREFETCH: return syntax_parse_unsigned(p, "the length", 0, 31, imm);
    case IMM_ATTRIBUTE:
        return parse_by_name(p->cursor, name_attribute, 4 * ATTRIBUTE_COUNT,
                             "an attribute from attr0.x to attr32.w", imm);
    case IMM_EXPORT:
        return parse_by_name(p->cursor, name_export_target, EXPORT_TARGETS,
                             "mrt0 to mrt7, mrtz, null, pos0 to pos3, or param0 to param31", imm);
    case IMM_OPTIONAL: return syntax_parse_raw(p, 0, imm);
    case IMM_UNSIGNED: return syntax_parse_raw(p, row->format == FORMAT_SOPK ? 0 : INT16_MIN, imm);
    default: return syntax_parse_raw(p, INT16_MIN, imm);
    }
}

bool syntax_parse_immediate(Parser *p)
{
    Immediate kind = isa_row(p->inst)->immediate;
    unsigned imm = 0;
    bool ok = parse_bits(p, &imm);
    p->inst->imm = kind == IMM_SIGNED || kind == IMM_BRANCH ? (int16_t)imm : (int32_t)imm;
    return ok;
}

void syntax_print_immediate(const Target *target, const Inst *inst, Text *out)
{
    enum { LARGEST_DECIMAL = 64 };
    const InstRow *row = isa_row(inst);
    unsigned imm = (uint16_t)inst->imm;
    char name[NAME_SIZE];
    switch (row->immediate) {
    case IMM_WAITCNT: syntax_print_waitcnt(target, imm, out); break;
    case IMM_HWREG: syntax_print_hwreg(target, imm, out); break;
    case IMM_SENDMSG: syntax_print_message(target, imm, out); break;
    case IMM_GPR_IDX: print_gpr_idx(imm, out); break;
    case IMM_DEPCTR: syntax_print_depctr(target, imm, out); break;
    case IMM_DELAY_ALU: syntax_print_delay(imm, out); break;
    case IMM_VERSION: print_version(imm, out); break;
    case IMM_HEX: text_printf(out, "0x%x", imm); break;
    case IMM_BRANCH:
    case IMM_OPTIONAL: text_printf(out, "%u", imm); break;
    case IMM_ATTRIBUTE:
    case IMM_EXPORT:
        (row->immediate == IMM_EXPORT ? name_export_target : name_attribute)(imm, name);
        text_add(out, name);
        break;
    default:
        text_printf(out, row->format == FORMAT_SOPK || imm > LARGEST_DECIMAL ? "0x%x" : "%u", imm);
    }
}
