/* Integers and keywords inside an instruction. */
#include "isa/syntax/grammar.h"

#include <ctype.h>
#include <stdlib.h>

static bool parse_plain_integer(Cursor *cursor, ExprValue *value)
{
    bool negative = cursor_accept(cursor, '-');
    char digits[24] = {0}, *end;
    cursor_peek(cursor);
    for (size_t i = 0; i + 1 < sizeof digits && cursor->at + i < cursor->end; i++)
        digits[i] = cursor->at[i];
    if (!isdigit((unsigned char)digits[0]))
        return cursor_fail(cursor, cursor->at, "expected a number");
    uint64_t magnitude = strtoull(digits, &end, 0);
    cursor->at += end - digits;
    value->number = (int64_t)(negative ? -magnitude : magnitude);
    return true;
}

bool syntax_parse_expression(const Syntax *syntax, Cursor *cursor, bool primary, ExprValue *value)
{
    *value = (ExprValue){0};
    return syntax->expression ? syntax->expression(syntax->self, cursor, primary, value)
                              : parse_plain_integer(cursor, value);
}

bool syntax_parse_integer(const Parser *p, const char *what, int64_t low, int64_t high,
                          int64_t *value)
{
    cursor_peek(p->cursor);
    const char *at = p->cursor->at;
    ExprValue expression;
    if (!syntax_parse_expression(p->syntax, p->cursor, false, &expression))
        return false;
    if (expression.symbolic)
        return cursor_fail(p->cursor, at, "%s must be a constant that is known here", what);
    if (expression.number < low || expression.number > high)
        return cursor_fail(p->cursor, at, "%s must be from %lld to %lld", what, (long long)low,
                           (long long)high);
    *value = expression.number;
    return true;
}

bool syntax_parse_unsigned(const Parser *p, const char *what, unsigned low, unsigned high,
                           unsigned *value)
{
    int64_t number = 0;
    if (!syntax_parse_integer(p, what, low, high, &number))
        return false;
    *value = (unsigned)number;
    return true;
}

bool syntax_accept_call(Cursor *cursor, const char *name)
{
    const char *start = cursor->at;
    if (cursor_accept_word(cursor, name) && cursor_accept(cursor, '('))
        return true;
    cursor->at = start;
    return false;
}

bool syntax_accept_name(Cursor *cursor, const char *const *names, size_t count, unsigned *index)
{
    Lexeme word = cursor_word(cursor);
    for (unsigned i = 0; i < count; i++)
        if (names[i] && word_is(word, names[i])) {
            *index = i;
            return true;
        }
    cursor->at = word.text;
    return false;
}

bool syntax_expect_name(Cursor *cursor, const char *what, const char *const *names, size_t count,
                        unsigned *index)
{
    if (syntax_accept_name(cursor, names, count, index))
        return true;
    Text list = {0};
    for (size_t i = 0; i < count; i++)
        if (names[i])
            text_printf(&list, "%s%s", list.length ? ", " : "", names[i]);
    cursor_fail(cursor, cursor->at, "expected %s: %s", what, text_string(&list));
    text_free(&list);
    return false;
}
