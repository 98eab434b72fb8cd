#include "isa/syntax/cursor.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

char cursor_peek(Cursor *cursor)
{
    while (cursor->at < cursor->end && isspace((unsigned char)*cursor->at))
        cursor->at++;
    return cursor->at < cursor->end ? *cursor->at : '\0';
}

bool cursor_accept(Cursor *cursor, char character)
{
    if (cursor_peek(cursor) != character)
        return false;
    cursor->at++;
    return true;
}

bool cursor_expect(Cursor *cursor, char character)
{
    return cursor_accept(cursor, character) ||
           cursor_fail(cursor, cursor->at, "expected '%c'", character);
}

bool is_symbol_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '.' ||
           character == '$';
}

Lexeme cursor_word(Cursor *cursor)
{
    bool is_number = isdigit((unsigned char)cursor_peek(cursor));
    const char *start = cursor->at;
    while (!is_number && cursor->at < cursor->end && is_symbol_character(*cursor->at))
        cursor->at++;
    return (Lexeme){start, (size_t)(cursor->at - start)};
}

bool cursor_accept_word(Cursor *cursor, const char *word)
{
    Lexeme next = cursor_word(cursor);
    if (word_is(next, word))
        return true;
    cursor->at = next.text;
    return false;
}

bool word_is(Lexeme word, const char *text)
{
    return !strncasecmp(word.text, text, word.length) && !text[word.length];
}

bool cursor_fail(Cursor *cursor, const char *at, const char *format, ...)
{
    if (cursor->error_at)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cursor->error, sizeof cursor->error, format, arguments);
    va_end(arguments);
    cursor->error_at = at;
    return false;
}
