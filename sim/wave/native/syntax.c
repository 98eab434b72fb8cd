#include "sim/wave/native/syntax.h"

#include <ctype.h>
#include <math.h>

typedef struct {
    Arena *arena;
    Token token;
    bool failed;
} Parser;

static const struct {
    const char *name;
    CType type;
} types[] = {
    {"U32", {32, false, false, true}},
    {"Bits", {32, false, false, true}},
    {"I32", {32, true, false, true}},
    {"Signed", {32, true, false, true}},
    {"F32", {32, true, true, true}},
    {"Real", {32, true, true, true}},
    {"U64", {64, false, false, true}},
    {"I64", {64, true, false, true}},
    {"RealLane", {32, true, true, false}},
    {"BitsLane", {32, false, false, false}},
    {"_Bool", {1, false, false, false}},
    {"int8_t", {8, true, false, false}},
    {"int16_t", {16, true, false, false}},
    {"int", {32, true, false, false}},
    {"int32_t", {32, true, false, false}},
    {"unsigned", {32, false, false, false}},
    {"uint32_t", {32, false, false, false}},
    {"int64_t", {64, true, false, false}},
    {"uint64_t", {64, false, false, false}},
    {"Parameters", {0}},
    {"Wave", {0}},
};

static const struct {
    const char *text;
    int symbol, precedence;
} binaries[] = {
    {"||", OR_ELSE, 1},     {"&&", AND_THEN, 2}, {"|", '|', 3},       {"^", '^', 4},
    {"&", '&', 5},          {"==", EQUALS, 6},   {"!=", DIFFERS, 6},  {"<", '<', 7},
    {">", '>', 7},          {"<=", AT_MOST, 7},  {">=", AT_LEAST, 7}, {"<<", SHIFT_LEFT, 8},
    {">>", SHIFT_RIGHT, 8}, {"+", '+', 9},       {"-", '-', 9},       {"*", '*', 10},
    {"/", '/', 10},
};

/* Tokens */

static size_t word_length(const char *text)
{
    bool is_number = isdigit((unsigned char)*text);
    for (const char *at = text;; at++) {
        if (!is_number && at > text && at[0] == '-' && at[1] == '>')
            at++;
        else if (!isalnum((unsigned char)*at) && *at != '_' && *at != '.' &&
                 !(is_number && *at == '-' && at[-1] == 'p'))
            return (size_t)(at - text);
    }
}

static void advance(Parser *p)
{
    const char *at = p->token.text + p->token.length;
    at += strspn(at, " ");
    size_t length = word_length(at);
    if (!length && *at) {
        length = 1 + (at[1] == *at && strchr("<>&|+-", *at));
        length += at[length] == '=' && strchr("<>&|^+-*/=!", *at);
    }
    p->token = (Token){at, length};
}

static bool take(Parser *p, const char *text)
{
    if (p->failed || !token_is(p->token, text))
        return false;
    advance(p);
    return true;
}

static void expect(Parser *p, const char *text)
{
    if (!take(p, text))
        p->failed = true;
}

static bool take_type(Parser *p, CType *type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (take(p, types[i].name)) {
            *type = take(p, "*") ? (CType){0} : types[i].type;
            return true;
        }
    return false;
}

static Token take_name(Parser *p)
{
    Token name = p->token;
    p->failed |= !isalpha((unsigned char)*name.text) && *name.text != '_';
    advance(p);
    return name;
}

static Term *make(Parser *p, Term term)
{
    return arena_copy(p->arena, &term, sizeof term);
}

/* Expressions */

static Term *expression(Parser *p);

/* Only hexadecimal, as the C library reads a decimal point by the program's locale. */
static const char *read_real(const char *at, Term *term)
{
    int exponent = 0;
    bool in_fraction = false;
    for (at += strlen("0x"); isxdigit((unsigned char)*at) || *at == '.'; at++) {
        if (*at != '.')
            term->real = 16 * term->real + (double)strtol((char[]){*at, 0}, NULL, 16);
        exponent -= 4 * in_fraction;
        in_fraction |= *at == '.';
    }
    char *end;
    term->real = ldexp(term->real, exponent + (int)strtol(at + 1, &end, 10));
    term->type = (CType){32, true, true, false};
    return end + (*end == 'f');
}

static Term *number(Parser *p)
{
    Term term = {.kind = TERM_NUMBER};
    const char *text = p->token.text, *end = text + p->token.length;
    char *suffix;
    term.integer = strtoull(text, &suffix, 0);
    const char *at = suffix;
    bool is_decimal = *text != '0', is_unsigned = false, is_long = term.integer > UINT32_MAX;
    for (; at < end && strchr("uUlL", *at); at++)
        *(tolower(*at) == 'u' ? &is_unsigned : &is_long) = true;
    is_long |= is_decimal && !is_unsigned && term.integer > INT32_MAX;
    is_unsigned |= term.integer > (is_long ? INT64_MAX : INT32_MAX);
    term.type = (CType){is_long ? 64 : 32, !is_unsigned, false, false};
    if (memchr(text, 'p', p->token.length))
        at = read_real(text, &term);
    p->failed |= at != end;
    advance(p);
    return make(p, term);
}

static Term *name_or_call(Parser *p)
{
    Term *term = make(p, (Term){.kind = TERM_NAME, .name = take_name(p)});
    if (!take(p, "("))
        return term;
    term->kind = TERM_CALL;
    for (Term **last = &term->part[0]; !p->failed && !take(p, ")"); last = &(*last)->next) {
        if (term->part[0])
            expect(p, ",");
        CType type;
        *last = take_type(p, &type) ? make(p, (Term){TERM_ZERO, .type = type}) : expression(p);
    }
    return term;
}

/* What follows the brace of {0}. */
static Term *zeros(Parser *p, CType type)
{
    expect(p, "0");
    expect(p, "}");
    return make(p, (Term){TERM_ZERO, .type = type});
}

static Term *unary(Parser *p)
{
    int symbol = (unsigned char)*p->token.text;
    if (isdigit(symbol))
        return number(p);
    if (take(p, "-") || take(p, "~") || take(p, "!"))
        return make(p, (Term){TERM_UNARY, symbol, .part = {unary(p)}});
    if (take(p, "*")) {
        take_name(p);
        return make(p, (Term){TERM_NAME, .name = {"*", 1}});
    }
    if (!take(p, "("))
        return name_or_call(p);
    CType type;
    Term *inner = take_type(p, &type) ? NULL : expression(p);
    expect(p, ")");
    if (inner)
        return inner;
    return take(p, "{") ? zeros(p, type)
                        : make(p, (Term){TERM_CAST, .type = type, .part = {unary(p)}});
}

static Term *binary(Parser *p, int least_precedence)
{
    Term *left = unary(p);
    for (size_t i = 0; i < COUNT_OF(binaries);) {
        if (binaries[i].precedence < least_precedence || !take(p, binaries[i].text)) {
            i++;
            continue;
        }
        Term *right = binary(p, binaries[i].precedence + 1);
        left = make(p, (Term){TERM_BINARY, binaries[i].symbol, .part = {left, right}});
        i = 0;
    }
    return left;
}

static Term *expression(Parser *p)
{
    Term *first = binary(p, 0);
    if (!take(p, "?"))
        return first;
    Term *yes = expression(p);
    expect(p, ":");
    return make(p, (Term){TERM_CONDITIONAL, .part = {first, yes, expression(p)}});
}

/* Statements */

static Term *statement(Parser *p);

/* Or an expression that stands alone. */
static Term *assignment(Parser *p)
{
    Term *left = expression(p);
    Token sign = p->token;
    if (left->kind != TERM_NAME || !sign.length || sign.text[sign.length - 1] != '=')
        return left;
    advance(p);
    Term *value = expression(p);
    p->failed |= sign.length > 2;
    if (sign.length == 2)
        value = make(p, (Term){TERM_BINARY, *sign.text, .part = {left, value}});
    return make(p, (Term){TERM_ASSIGN, .name = left->name, .part = {value}});
}

static Term *declarations(Parser *p, CType type)
{
    Term *term = make(p, (Term){TERM_DECLARE, .type = type, .name = take_name(p)});
    expect(p, "=");
    term->part[0] = take(p, "{") ? zeros(p, type) : expression(p);
    if (take(p, ","))
        term->next = declarations(p, type);
    return term;
}

static Term *loop(Parser *p)
{
    expect(p, "(");
    Term *start = statement(p), *repeat = make(p, (Term){TERM_WHILE, .part = {expression(p)}});
    expect(p, ";");
    repeat->part[2] = assignment(p);
    expect(p, ")");
    repeat->part[1] = statement(p);
    p->failed |= start->next != NULL;
    start->next = repeat;
    return make(p, (Term){TERM_BLOCK, .part = {start}});
}

/* What comes before a statement that fails may still be of use, if it returns. */
static Term *block(Parser *p)
{
    Term *term = make(p, (Term){.kind = TERM_BLOCK}), **last = &term->part[0];
    while (!p->failed && !take(p, "}")) {
        *last = statement(p);
        if (p->failed)
            *last = make(p, (Term){.kind = TERM_UNKNOWN});
        while (*last)
            last = &(*last)->next;
    }
    return term;
}

static Term *statement(Parser *p)
{
    Term *term;
    CType type;
    if (take(p, "{"))
        return block(p);
    if (take(p, "for"))
        return loop(p);
    if (take(p, "if")) {
        term = make(p, (Term){TERM_IF, .part = {unary(p)}});
        term->part[1] = statement(p);
        p->failed |= token_is(p->token, "else");
        return term;
    }
    if (take(p, "enum")) {
        expect(p, "{");
        term = declarations(p, (CType){32, true, false, false});
        expect(p, "}");
    } else if (take(p, "return")) {
        term = make(p, (Term){TERM_RETURN, .part = {expression(p)}});
    } else if (token_is(p->token, ";")) {
        term = make(p, (Term){.kind = TERM_BLOCK});
    } else {
        term = take_type(p, &type) ? declarations(p, type) : assignment(p);
    }
    expect(p, ";");
    return term;
}

const Term *parse_formula(Arena *arena, const char *text)
{
    Parser p = {arena, {text, 0}, false};
    advance(&p);
    Term *term = expression(&p);
    return p.failed || p.token.length ? make(&p, (Term){.kind = TERM_UNKNOWN}) : term;
}

const Term *parse_function(Arena *arena, const char *text)
{
    Parser p = {arena, {text, 0}, false};
    advance(&p);
    Term *term = make(&p, (Term){.kind = TERM_FUNCTION}), **last = &term->part[0];
    p.failed = !take_type(&p, &term->type);
    term->name = take_name(&p);
    expect(&p, "(");
    for (CType type; take_type(&p, &type); last = &(*last)->next) {
        *last = make(&p, (Term){TERM_DECLARE, .type = type, .name = take_name(&p)});
        take(&p, ",");
    }
    take(&p, "void");
    expect(&p, ")");
    expect(&p, "{");
    if (p.failed)
        term->kind = TERM_UNKNOWN;
    term->part[1] = block(&p);
    return term;
}
