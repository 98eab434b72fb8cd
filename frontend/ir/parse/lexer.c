/* Tokens, and the parser's smallest steps over them. */
#include "frontend/ir/parse/parser.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LONGEST_QUOTATION = 40 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_name_char(char c)
{
    return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || is_digit(c) || c == '.' || c == '_' ||
           c == '-' || c == '$';
}

static const char *skip_blanks(const char *c)
{
    for (;;) {
        if (*c == ' ' || (*c >= '\t' && *c <= '\r')) {
            c++;
        } else if (*c == ';') {
            c += strcspn(c, "\n");
        } else if (c[0] == '/' && c[1] == '*') {
            const char *end = strstr(c + 2, "*/");
            c = end ? end + 2 : c + strlen(c);
        } else {
            return c;
        }
    }
}

/* Both return the end, or NULL if there is no such thing at `c`. */
static const char *lex_quoted(Token *token, const char *c)
{
    const char *close = *c == '"' ? strchr(c + 1, '"') : NULL;
    if (!close)
        return NULL;
    token->text = c + 1;
    token->length = (uint32_t)(close - token->text);
    token->quoted = true;
    return close + 1;
}

static const char *lex_name(Token *token, const char *c, bool numeric)
{
    const char *end = c;
    while (is_name_char(*end) || (*end == '\\' && token->kind == TOKEN_META) ||
           (*end == '+' && numeric && (end == c || (end[-1] | ' ') == 'e')))
        end++;
    token->text = c;
    token->length = (uint32_t)(end - c);
    return end > c ? end : NULL;
}

static TokenKind kind_of_sigil(char c)
{
    switch (c) {
    case '%': return TOKEN_LOCAL;
    case '@': return TOKEN_GLOBAL;
    case '$': return TOKEN_COMDAT;
    case '!': return TOKEN_META;
    case '#': return TOKEN_HASH;
    default: return TOKEN_END;
    }
}

Token lex(const Source *source, uint32_t offset)
{
    const char *c = skip_blanks(source->text + offset), *end = NULL;
    Token token = {.kind = kind_of_sigil(*c), .start = (uint32_t)(c - source->text)};
    if (token.kind != TOKEN_END) {
        end = token.kind == TOKEN_META ? NULL : lex_quoted(&token, c + 1);
        end = end ? end : lex_name(&token, c + 1, false);
    } else if (*c) {
        bool numeric = is_digit(*c) || ((*c == '-' || *c == '+') && is_digit(c[1]));
        token.kind = *c == '"' ? TOKEN_STRING : numeric ? TOKEN_NUMBER : TOKEN_WORD;
        end = *c == '"' ? lex_quoted(&token, c) : lex_name(&token, c, numeric);
        if (end && *end == ':') {
            token.kind = TOKEN_LABEL;
            end++;
        } else if (*c == 'i' && is_digit(c[1])) { /* as in LLVM, i1addrspace is two words */
            token.length = 1 + (uint32_t)strspn(c + 1, "0123456789");
            end = c + token.length;
        } else if (is_digit(*c) && !starts_with(c, "0x") && c[strspn(c, "0123456789")] == 'x') {
            token.length = (uint32_t)strspn(c, "0123456789"); /* and so is the 4x of a vector */
            end = c + token.length;
        }
    }
    if (!end) {
        token.kind = *c ? TOKEN_MARK : TOKEN_END;
        token.text = c;
        token.length = *c != '\0';
        end = c + token.length;
    }
    token.end = (uint32_t)(end - source->text);
    return token;
}

void seek(Parser *p, uint32_t offset)
{
    p->previous_end = offset;
    p->token = lex(p->source, offset);
}

void advance(Parser *p)
{
    seek(p, p->token.end);
}

Token peek(const Parser *p)
{
    return lex(p->source, p->token.end);
}

Loc here(const Parser *p)
{
    return (Loc){p->source, p->token.start};
}

bool token_is_word(const Token *token, const char *word)
{
    return token->kind == TOKEN_WORD && token->text[0] == word[0] &&
           strncmp(token->text, word, token->length) == 0 && !word[token->length];
}

bool token_is_mark(const Token *token, char mark)
{
    return token->kind == TOKEN_MARK && token->text[0] == mark;
}

bool token_is_numbered(const Token *token)
{
    for (uint32_t i = 0; i < token->length; i++)
        if (!is_digit(token->text[i]))
            return false;
    return !token->quoted && token->length;
}

bool at_word(const Parser *p, const char *word)
{
    return token_is_word(&p->token, word);
}

bool at_mark(const Parser *p, char mark)
{
    return token_is_mark(&p->token, mark);
}

bool accept_word(Parser *p, const char *word)
{
    if (!at_word(p, word))
        return false;
    advance(p);
    return true;
}

bool accept_mark(Parser *p, char mark)
{
    if (!at_mark(p, mark))
        return false;
    advance(p);
    return true;
}

const char *accept_one_of(Parser *p, const char *const *words)
{
    while (*words && !accept_word(p, *words))
        words++;
    return *words;
}

void expect_word(Parser *p, const char *word)
{
    if (!accept_word(p, word))
        fail_expected(p, arena_printf(&p->scratch, "'%s'", word));
}

void expect_mark(Parser *p, char mark)
{
    if (!accept_mark(p, mark))
        fail_expected(p, (char[]){'\'', mark, '\'', '\0'});
}

uint64_t parse_unsigned(Parser *p, uint64_t limit)
{
    if (p->token.kind != TOKEN_NUMBER || !token_is_numbered(&p->token))
        fail_expected(p, "a whole number");
    uint64_t value = 0;
    for (uint32_t i = 0; i < p->token.length; i++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, p->token.text[i] - '0', &value) || value > limit)
            fail_at(p, here(p), "this number is over the limit of %" PRIu64, limit);
    advance(p);
    return value;
}

uint64_t parse_alignment(Parser *p)
{
    Loc loc = here(p);
    uint64_t align = parse_unsigned(p, UINT64_C(1) << 32);
    if (!align || (align & (align - 1)))
        fail_at(p, loc, "an alignment must be a power of two");
    return align;
}

char *token_string(Arena *arena, const Token *token, size_t *length)
{
    char *string = arena_substring(arena, token->text, token->length), *out = string;
    for (const char *in = string; *in; in++) {
        if (in[0] == '\\' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        } else {
            in += in[0] == '\\' && in[1] == '\\';
            *out++ = *in;
        }
    }
    *out = '\0';
    if (length)
        *length = (size_t)(out - string);
    return string;
}

const char *parse_string(Parser *p)
{
    if (p->token.kind != TOKEN_STRING)
        fail_expected(p, "a string");
    const char *string = token_string(&p->module->arena, &p->token, NULL);
    advance(p);
    return string;
}

void skip_parentheses(Parser *p)
{
    expect_mark(p, '(');
    for (size_t open = 1; open; advance(p)) {
        if (p->token.kind == TOKEN_END || at_word(p, "define") || at_mark(p, '='))
            fail_expected(p, "')'");
        open += at_mark(p, '(');
        open -= at_mark(p, ')');
    }
}

const char *text_since(Parser *p, uint32_t start)
{
    return arena_substring(&p->module->arena, p->source->text + start, p->previous_end - start);
}

void descend(Parser *p)
{
    if (++p->depth > IR_LIMIT_NESTING)
        fail_at(p, here(p), "this is nested deeper than the limit of %d", IR_LIMIT_NESTING);
}

void fail_at(Parser *p, Loc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_vreport(&p->error, SEVERITY_ERROR, loc, format, arguments);
    va_end(arguments);
    longjmp(p->escape, 1);
}

static void refuse_stray_byte(Parser *p, Token token, const char *what)
{
    const char *found = p->source->text + token.start;
    Loc loc = {p->source, token.start};
    if (token.kind != TOKEN_MARK || (*found >= ' ' && *found <= '~'))
        return;
    if (starts_with(found, "\xc2\xa0"))
        fail_at(p, loc, "this is a no-break space; type a plain one");
    fail_at(p, loc, "expected %s, not the byte 0x%02x", what, (unsigned char)*found);
}

void fail_expected(Parser *p, const char *what)
{
    const char *found = p->source->text + p->token.start;
    if (p->token.kind == TOKEN_END)
        fail_at(p, (Loc){p->source, p->previous_end}, "expected %s, but the file ends", what);
    if (at_mark(p, '"'))
        fail_at(p, here(p), "this string has no closing quote");
    refuse_stray_byte(p, p->token, what);
    /* One that follows a name hides the `=` or `:` by which the name is known. */
    refuse_stray_byte(p, lex(p->source, p->token.end), what);
    size_t length = MIN_OF(p->token.end - p->token.start, strcspn(found, "\n"));
    fail_at(p, here(p), "expected %s, not '%.*s'", what, (int)MIN_OF(length, LONGEST_QUOTATION),
            found);
}
