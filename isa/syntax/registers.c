/* The names of registers. */
#include "isa/syntax/grammar.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MAX_GROUP = 32 };

/* A pair also has names for its halves, with _lo and _hi. The first name of a code is printed. */
static const struct Named {
    const char *name;
    unsigned code, dwords;
    Feature needs;
} named[] = {
    {"vcc", REG_VCC, 2, FEATURE_NONE},
    {"exec", REG_EXEC, 2, FEATURE_NONE},
    {"m0", REG_M0, 1, FEATURE_NONE},
    {"flat_scratch", REG_FLAT_SCRATCH, 2, FEATURE_FLAT},
    {"xnack_mask", REG_XNACK_MASK, 2, FEATURE_XNACK},
    {"tba", REG_TBA, 2, FEATURE_TRAP_BASE_REGS},
    {"tma", REG_TMA, 2, FEATURE_TRAP_BASE_REGS},
    {"null", REG_NULL, 1, FEATURE_NULL_REG},
    {"src_vccz", REG_VCCZ, 1, FEATURE_NONE},
    {"src_execz", REG_EXECZ, 1, FEATURE_NONE},
    {"src_scc", REG_SCC, 1, FEATURE_NONE},
    {"src_lds_direct", REG_LDS_DIRECT, 1, FEATURE_LDS_DIRECT},
    {"src_shared_base", REG_SHARED_BASE, 1, FEATURE_APERTURE_REGS},
    {"src_shared_limit", REG_SHARED_LIMIT, 1, FEATURE_APERTURE_REGS},
    {"src_private_base", REG_PRIVATE_BASE, 1, FEATURE_APERTURE_REGS},
    {"src_private_limit", REG_PRIVATE_LIMIT, 1, FEATURE_APERTURE_REGS},
    {"src_pops_exiting_wave_id", REG_POPS_EXITING_WAVE_ID, 1, FEATURE_APERTURE_REGS},
};

typedef struct {
    const char *prefix;
    unsigned code, count;
} Bank;

enum { BANKS = 5 };

static Bank bank_at(const Target *target, unsigned index)
{
    const Bank banks[BANKS] = {{"v", REG_VGPR, MAX_VGPRS},
                               {"s", 0, target_sgprs(target)},
                               {"ttmp", REG_TTMP, target->family->ttmps},
                               {"a", REG_AGPR, target_agprs(target)},
                               {"acc", REG_AGPR, target_agprs(target)}};
    return banks[index];
}

void isa_print_register(const Target *target, unsigned code, unsigned dwords, Text *out)
{
    for (unsigned i = 0; i < BANKS; i++) {
        Bank bank = bank_at(target, i);
        unsigned number = code - bank.code;
        if (number >= bank.count)
            continue;
        if (dwords > 1)
            text_printf(out, "%s[%u:%u]", bank.prefix, number, number + dwords - 1);
        else
            text_printf(out, "%s%u", bank.prefix, number);
        return;
    }
    for (const struct Named *entry = named; entry < named + COUNT_OF(named); entry++) {
        unsigned half = code - entry->code;
        if (half < entry->dwords && target_meets(target, entry->needs)) {
            text_add(out, entry->name);
            text_add(out, dwords >= entry->dwords ? "" : half ? "_hi" : "_lo");
            return;
        }
    }
    text_printf(out, "<register %u>", code);
}

static bool strip_suffix(Lexeme *word, const char *suffix)
{
    size_t length = strlen(suffix);
    if (word->length <= length ||
        strncasecmp(word->text + word->length - length, suffix, length) != 0)
        return false;
    word->length -= length;
    return true;
}

static RegisterMatch bad(bool reported UNUSED)
{
    return REGISTER_BAD;
}

static RegisterMatch parse_named(const Target *target, Cursor *cursor, Lexeme word,
                                 Operand *operand)
{
    Lexeme stem = word;
    bool high = strip_suffix(&stem, "_hi"), half = high || strip_suffix(&stem, "_lo");
    for (const struct Named *entry = named; entry < named + COUNT_OF(named); entry++) {
        bool short_name =
            starts_with(entry->name, "src_") && word_is(stem, entry->name + strlen("src_"));
        if ((!short_name && !word_is(stem, entry->name)) || (half && entry->dwords != 2))
            continue;
        if (!target_meets(target, entry->needs) || !has_operand_code(target, entry->code))
            return bad(cursor_fail(cursor, word.text, "%s has no %s", target->name, entry->name));
        operand->code = (uint16_t)(entry->code + high);
        operand->dwords = (uint8_t)(half ? 1 : entry->dwords);
        return REGISTER_FOUND;
    }
    return REGISTER_ABSENT;
}

static bool parse_index_range(const Syntax *syntax, Cursor *cursor, unsigned *first, unsigned *last)
{
    Parser p = {.syntax = syntax, .cursor = cursor};
    if (!syntax_parse_unsigned(&p, "a register's number", 0, UINT16_MAX, first))
        return false;
    *last = *first;
    if (cursor_accept(cursor, ':') &&
        !syntax_parse_unsigned(&p, "a register's number", *first, UINT16_MAX, last))
        return false;
    return cursor_expect(cursor, ']');
}

static RegisterMatch parse_numbered(const Syntax *syntax, Cursor *cursor, Lexeme word, Bank bank,
                                    Operand *operand)
{
    size_t length = strlen(bank.prefix);
    unsigned first = 0;
    if (!bank.count || word.length < length || strncasecmp(word.text, bank.prefix, length) != 0)
        return REGISTER_ABSENT;
    for (size_t i = length; i < word.length; i++) {
        if (!isdigit((unsigned char)word.text[i]))
            return REGISTER_ABSENT;
        first = MIN_OF(first * 10 + (unsigned)(word.text[i] - '0'), UINT16_MAX);
    }
    unsigned last = first;
    if (word.length == length) {
        if (!cursor_accept(cursor, '['))
            return REGISTER_ABSENT;
        if (!parse_index_range(syntax, cursor, &first, &last))
            return REGISTER_BAD;
    }
    if (last >= bank.count)
        return bad(cursor_fail(cursor, word.text, "the last such register on %s is %s%u",
                               syntax->target->name, bank.prefix, bank.count - 1));
    if (last - first >= MAX_GROUP)
        return bad(cursor_fail(cursor, word.text, "a group holds at most %d registers", MAX_GROUP));
    operand->code = (uint16_t)(bank.code + first);
    operand->dwords = (uint8_t)(last - first + 1);
    return REGISTER_FOUND;
}

static RegisterMatch parse_single(const Syntax *syntax, Cursor *cursor, Operand *operand)
{
    Lexeme word = cursor_word(cursor);
    RegisterMatch match = REGISTER_ABSENT;
    /* In s1@rel32@lo, s1 is a symbol. */
    bool may_be_register = word.length && (cursor->at == cursor->end || *cursor->at != '@');
    for (unsigned i = 0; may_be_register && match == REGISTER_ABSENT && i < BANKS; i++)
        match = parse_numbered(syntax, cursor, word, bank_at(syntax->target, i), operand);
    if (may_be_register && match == REGISTER_ABSENT)
        match = parse_named(syntax->target, cursor, word, operand);
    if (match == REGISTER_ABSENT)
        cursor->at = word.text;
    return match;
}

/* After the bracket of [s0, s1]. */
static RegisterMatch parse_list(const Syntax *syntax, Cursor *cursor, Operand *operand)
{
    unsigned count = 0;
    do {
        Operand next = {0};
        cursor_peek(cursor);
        const char *at = cursor->at;
        RegisterMatch match = parse_single(syntax, cursor, &next);
        if (match == REGISTER_BAD || (match == REGISTER_ABSENT && !count))
            return match;
        if (!count)
            operand->code = next.code;
        if (next.dwords != 1 || next.code != operand->code + count || count == MAX_GROUP)
            return bad(cursor_fail(cursor, at, "a list holds single, consecutive registers"));
        count++;
    } while (cursor_accept(cursor, ','));
    operand->dwords = (uint8_t)count;
    return cursor_expect(cursor, ']') ? REGISTER_FOUND : REGISTER_BAD;
}

RegisterMatch isa_parse_register(const Syntax *syntax, Cursor *cursor, Operand *operand)
{
    const char *start = cursor->at;
    RegisterMatch match = cursor_accept(cursor, '[') ? parse_list(syntax, cursor, operand)
                                                     : parse_single(syntax, cursor, operand);
    if (match == REGISTER_ABSENT)
        cursor->at = start;
    return match;
}

static Half half_suffix(const char *at, const char *end)
{
    if (end - at != 2 || at[0] != '.')
        return HALF_NONE;
    int letter = tolower((unsigned char)at[1]);
    return letter == 'l' ? HALF_LOW : letter == 'h' ? HALF_HIGH : HALF_NONE;
}

RegisterMatch syntax_parse_register_or_half(const Syntax *syntax, Cursor *cursor, Operand *operand,
                                            Half *half)
{
    const char *start = cursor->at, *end = cursor->end;
    bool has_halves = target_has(syntax->target, FEATURE_16_BIT_KEEPS_HALF);
    *half = HALF_NONE;
    if (has_halves) {
        /* The suffix of v0.l would count as part of the name. */
        Lexeme word = cursor_word(cursor);
        if (word.length > 2 && half_suffix(cursor->at - 2, cursor->at))
            cursor->end = cursor->at - 2;
        cursor->at = start;
    }
    RegisterMatch match = isa_parse_register(syntax, cursor, operand);
    cursor->end = end;
    if (match == REGISTER_FOUND && has_halves && cursor->at < end && *cursor->at == '.') {
        Lexeme suffix = cursor_word(cursor);
        *half = half_suffix(suffix.text, cursor->at);
        if (!*half || !code_is_vgpr(operand->code) || operand->dwords != 1)
            return bad(
                cursor_fail(cursor, suffix.text, "only a single VGPR has halves, .l and .h"));
    }
    return match;
}
