/* The expression parser. Its operators bind as in LLVM, which is not as in C. */
#include "isa/asm/operators.h"
#include "isa/object/descriptor.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

typedef struct {
    Assembler *as;
    Cursor *cursor;
    unsigned depth;
} Parser;

typedef struct {
    const char *text;
    Operator op;
    unsigned precedence;
} Infix;

/* An operator comes before any that is a prefix of it. */
static const Infix infixes[] = {
    {"||", DO_EITHER, 1},   {"&&", DO_BOTH, 2},       {"==", DO_EQUAL, 3},
    {"!=", DO_UNEQUAL, 3},  {"<>", DO_UNEQUAL, 3},    {"<=", DO_AT_MOST, 3},
    {">=", DO_AT_LEAST, 3}, {"<<", DO_SHIFT_LEFT, 6}, {">>", DO_SHIFT_RIGHT, 6},
    {"<", DO_LESS, 3},      {">", DO_GREATER, 3},     {"+", DO_ADD, 4},
    {"-", DO_SUBTRACT, 4},  {"|", DO_OR, 5},          {"^", DO_XOR, 5},
    {"&", DO_AND, 5},       {"!", DO_OR_NOT, 5},      {"*", DO_MULTIPLY, 6},
    {"/", DO_DIVIDE, 6},    {"%", DO_REMAINDER, 6},
};

static bool parse_infix(Parser *parser, unsigned least_precedence, Value *value);
static bool parse_primary(Parser *parser, Value *value);

static bool apply(Parser *parser, Operator op, Value *left, Value right, const char *at)
{
    const char *error = value_apply(parser->as, op, left, &right, asm_loc(parser->as, at));
    return !error || cursor_fail(parser->cursor, at, "%s", error);
}

static Value constant(int64_t number)
{
    return (Value){.number = number};
}

static bool parse_numbered_label(Parser *parser, Lexeme token, Value *value)
{
    AsmSymbol *label = numbered_label(parser->as, strtoull(token.text, NULL, 10),
                                      token.text[token.length - 1] == 'f');
    if (!label)
        return cursor_fail(parser->cursor, token.text, "no label '%.*s:' comes before this",
                           (int)token.length - 1, token.text);
    *value = symbol_value(parser->as, label, asm_loc(parser->as, token.text));
    return true;
}

/* As in LLVM, a float in an expression is the bits of a double. */
static bool parse_float_bits(Cursor *cursor, Value *value)
{
    char *end;
    double number = strtod(cursor->at, &end);
    memcpy(&value->number, &number, sizeof number);
    cursor->at = end;
    return true;
}

static bool parse_number(Parser *parser, Value *value)
{
    Cursor *cursor = parser->cursor;
    const char *start = cursor->at, *end = start;
    size_t digits = strspn(start, "0123456789");
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    if (start[digits] == '.')
        return parse_float_bits(cursor, value);
    cursor->at = end;
    if (end == start + digits + 1 && (end[-1] == 'b' || end[-1] == 'f'))
        return parse_numbered_label(parser, (Lexeme){start, digits + 1}, value);
    bool hex_suffix = tolower((unsigned char)end[-1]) == 'h';
    bool binary = !hex_suffix && strncasecmp(start, "0b", 2) == 0;
    char *stop;
    errno = 0;
    value->number = (int64_t)strtoull(start + (binary ? 2 : 0), &stop,
                                      hex_suffix ? 16
                                      : binary   ? 2
                                                 : 0);
    if (stop + (hex_suffix ? 1 : strspn(stop, "uUlL")) != end)
        return cursor_fail(cursor, start, "'%.*s' is not a number", (int)(end - start), start);
    return !errno || cursor_fail(cursor, start, "this number does not fit in 64 bits");
}

static bool parse_character(Cursor *cursor, Value *value)
{
    const char *start = cursor->at++;
    char character = *cursor->at;
    cursor->at += character != 0;
    if (character == '\\' && !asm_take_escape(cursor, &character))
        return false;
    if (*cursor->at != '\'')
        return cursor_fail(cursor, start, "expected one character between the quotes");
    cursor->at++;
    value->number = (unsigned char)character;
    return true;
}

/* extrasgprs(vcc, flat_scratch, xnack_mask) is the largest reservation among those that are on. */
static bool weigh_reservation(Parser *parser, unsigned index, Value *value, const char *at)
{
    unsigned count =
        reserved_sgprs(&parser->as->object->target, index == 0, index == 1, index == 2);
    if (reserved_sgprs(&parser->as->object->target, false, false, false))
        *value = constant(1);
    return apply(parser, DO_UNEQUAL, value, constant(0), at) &&
           apply(parser, DO_AND, value, constant(count), at);
}

/* totalnumvgprs(agprs, vgprs) is the larger; but in a unified file any AGPRs follow the VGPRs. */
static bool place_agprs(Parser *parser, Value *agprs, Value vgprs, const char *at)
{
    Value end = vgprs;
    return !target_has(&parser->as->object->target, FEATURE_UNIFIED_VGPRS) ||
           (apply(parser, DO_ALIGN, &end, constant(ACCUM_OFFSET_UNIT), at) &&
            apply(parser, DO_ADD, &end, *agprs, at) &&
            apply(parser, DO_UNEQUAL, agprs, constant(0), at) &&
            apply(parser, DO_AND, agprs, end, at));
}

static bool parse_call(Parser *parser, Lexeme name, Value *value)
{
    static const struct {
        const char *name;
        Operator op;
        unsigned arguments; /* 0 for any number */
    } functions[] = {{"extrasgprs", DO_MAX, 3},
                     {"max", DO_MAX, 0},
                     {"or", DO_OR, 0},
                     {"totalnumvgprs", DO_MAX, 2},
                     {"alignto", DO_ALIGN, 2}};
    Cursor *cursor = parser->cursor;
    size_t which = 0;
    while (which < COUNT_OF(functions) && !word_is(name, functions[which].name))
        which++;
    if (which == COUNT_OF(functions))
        return cursor_fail(cursor, name.text, "unknown function '%.*s'", (int)name.length,
                           name.text);
    unsigned count = 0;
    do {
        Value argument;
        if (!parse_infix(parser, 0, &argument) ||
            (word_is(name, "extrasgprs") &&
             !weigh_reservation(parser, count, &argument, name.text)))
            return false;
        if (count == 1 && word_is(name, "totalnumvgprs") &&
            !place_agprs(parser, value, argument, name.text))
            return false;
        if (count++ == 0)
            *value = argument;
        else if (!apply(parser, functions[which].op, value, argument, name.text))
            return false;
    } while (cursor_accept(cursor, ','));
    if (functions[which].arguments && count != functions[which].arguments)
        return cursor_fail(cursor, name.text, "%s takes %u arguments", functions[which].name,
                           functions[which].arguments);
    return cursor_expect(cursor, ')');
}

static bool parse_name(Parser *parser, Value *value)
{
    Cursor *cursor = parser->cursor;
    const char *at = cursor->at;
    Lexeme name = asm_take_name(parser->as, cursor);
    if (!name.length)
        return cursor_fail(cursor, at, "expected an expression");
    if (*at != '"' && cursor_accept(cursor, '('))
        return parse_call(parser, name, value);
    if (word_is(name, ".") && !asm_may_defer(parser->as))
        return cursor_fail(cursor, at, TOO_MANY_DEFERRED);
    AsmSymbol *symbol =
        word_is(name, ".") ? symbol_here(parser->as) : symbol_named(parser->as, name);
    *value = symbol_value(parser->as, symbol, asm_loc(parser->as, at));
    return true;
}

static bool parse_specifier(Parser *parser, Value *value)
{
    Cursor *cursor = parser->cursor;
    const char *at = cursor->at++;
    Lexeme name = {cursor->at, 0};
    for (; isalnum((unsigned char)*cursor->at) || *cursor->at == '@'; cursor->at++)
        name.length++;
    for (RelocationType type = RELOC_NONE; type < RELOC_COUNT; type++)
        if (relocation_rows[type].specifier && word_is(name, relocation_rows[type].specifier))
            return apply(parser, DO_SPECIFY, value, constant(type), at);
    return cursor_fail(cursor, at, "unknown relocation '@%.*s'", (int)name.length, name.text);
}

static bool parse_prefixed(Parser *parser, Value *value)
{
    const char *at = parser->cursor->at++;
    Value operand;
    if (!parse_primary(parser, &operand))
        return false;
    *value = constant(*at == '~' ? -1 : 0);
    if (*at == '!')
        return apply(parser, DO_EQUAL, value, operand, at) &&
               apply(parser, DO_AND, value, constant(1), at);
    return apply(parser,
                 *at == '~'   ? DO_XOR
                 : *at == '-' ? DO_SUBTRACT
                              : DO_ADD,
                 value, operand, at);
}

static bool parse_primary(Parser *parser, Value *value)
{
    Cursor *cursor = parser->cursor;
    char first = cursor_peek(cursor);
    if (++parser->depth > LIMIT_NESTING)
        return cursor_fail(cursor, cursor->at, "this expression nests more than %d deep",
                           LIMIT_NESTING);
    *value = constant(0);
    bool parsed;
    if (isdigit((unsigned char)first))
        parsed = parse_number(parser, value);
    else if (first == '\'')
        parsed = parse_character(cursor, value);
    else if (first && strchr("+-~!", first))
        parsed = parse_prefixed(parser, value);
    else if (cursor_accept(cursor, '('))
        parsed = parse_infix(parser, 0, value) && cursor_expect(cursor, ')');
    else
        parsed = parse_name(parser, value);
    parser->depth--;
    return parsed && (*cursor->at != '@' || parse_specifier(parser, value));
}

static const Infix *peek_infix(Cursor *cursor)
{
    char first = cursor_peek(cursor);
    for (size_t i = 0; first && first != ',' && i < COUNT_OF(infixes); i++)
        if (first == infixes[i].text[0] && starts_with(cursor->at, infixes[i].text))
            return &infixes[i];
    return NULL;
}

static bool parse_infix(Parser *parser, unsigned least_precedence, Value *value)
{
    if (!parse_primary(parser, value))
        return false;
    for (const Infix *infix;
         (infix = peek_infix(parser->cursor)) && infix->precedence >= least_precedence;) {
        const char *at = parser->cursor->at;
        parser->cursor->at += strlen(infix->text);
        Value right;
        if (!parse_infix(parser, infix->precedence + 1, &right) ||
            !apply(parser, infix->op, value, right, at))
            return false;
    }
    return true;
}

bool asm_parse_value(Assembler *as, Cursor *cursor, bool primary, Value *value)
{
    Parser parser = {.as = as, .cursor = cursor};
    return primary ? parse_primary(&parser, value) : parse_infix(&parser, 0, value);
}

bool asm_parse_constant(Assembler *as, Cursor *cursor, int64_t *number)
{
    cursor_peek(cursor);
    const char *at = cursor->at;
    Value value;
    if (!asm_parse_value(as, cursor, false, &value))
        return false;
    value_refresh(as, &value);
    *number = value.number;
    const char *awaited = value_awaited_name(&value);
    if (awaited)
        return cursor_fail(cursor, at, "'%s' must be defined before this line", awaited);
    return value_is_constant(&value) || cursor_fail(cursor, at, "expected a constant");
}

bool asm_parse_bounded(Assembler *as, Cursor *cursor, const char *what, uint64_t most,
                       uint64_t *number)
{
    cursor_peek(cursor);
    const char *at = cursor->at;
    int64_t parsed;
    if (!asm_parse_constant(as, cursor, &parsed))
        return false;
    if ((uint64_t)parsed > most)
        return cursor_fail(cursor, at, "%s must be from 0 to %" PRIu64 ", not %" PRId64, what, most,
                           parsed);
    *number = (uint64_t)parsed;
    return true;
}
