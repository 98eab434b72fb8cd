/* Names and strings. */
#include "isa/asm/assembler.h"

#include <ctype.h>
#include <string.h>

bool asm_expect_end(Cursor *cursor)
{
    return !cursor_peek(cursor) || cursor_fail(cursor, cursor->at, "expected the end of the line");
}

static unsigned take_digits(Cursor *cursor, unsigned base, size_t most)
{
    unsigned value = 0;
    for (size_t i = 0; i < most && isxdigit((unsigned char)*cursor->at); i++) {
        char digit = (char)tolower((unsigned char)*cursor->at);
        unsigned worth = (unsigned)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
        if (worth >= base)
            break;
        value = value * base + worth;
        cursor->at++;
    }
    return value;
}

bool asm_take_escape(Cursor *cursor, char *character)
{
    static const char letters[] = "abfnrtv\\\"'", meanings[] = "\a\b\f\n\r\t\v\\\"'";
    char next = *cursor->at;
    const char *letter = next ? strchr(letters, next) : NULL;
    if (letter) {
        cursor->at++;
        *character = meanings[letter - letters];
    } else if (next >= '0' && next <= '7') {
        *character = (char)take_digits(cursor, 8, 3);
    } else if (tolower((unsigned char)next) == 'x' && isxdigit((unsigned char)cursor->at[1])) {
        cursor->at++;
        *character = (char)take_digits(cursor, 16, SIZE_MAX);
    } else {
        return cursor_fail(cursor, cursor->at - 1, "unknown escape sequence");
    }
    return true;
}

bool asm_take_string(Cursor *cursor, Text *out)
{
    if (cursor_peek(cursor) != '"')
        return cursor_fail(cursor, cursor->at, "expected a string in double quotes");
    const char *start = cursor->at++;
    while (*cursor->at != '"') {
        if (cursor->at == cursor->end)
            return cursor_fail(cursor, start, "this string has no closing quote");
        char character = *cursor->at++;
        if (character == '\\' && !asm_take_escape(cursor, &character))
            return false;
        text_add_char(out, character);
    }
    cursor->at++;
    return true;
}

const char *take_arena_string(Arena *arena, Cursor *cursor)
{
    Text text = {0};
    const char *string =
        asm_take_string(cursor, &text) ? arena_string(arena, text_string(&text)) : NULL;
    text_free(&text);
    return string;
}

Lexeme asm_take_name(Assembler *as, Cursor *cursor)
{
    if (cursor_peek(cursor) != '"')
        return cursor_word(cursor);
    const char *name = take_arena_string(&as->arena, cursor);
    return (Lexeme){name, name ? strlen(name) : 0};
}

Lexeme asm_take_until(Cursor *cursor, const char *stops)
{
    cursor_peek(cursor);
    Lexeme text = {cursor->at, strcspn(cursor->at, stops)};
    cursor->at += text.length;
    while (text.length && strchr(" \t", text.text[text.length - 1]))
        text.length--;
    return text;
}
