/* A place in one statement of assembly, from which comments are already gone. */
#ifndef ISA_SYNTAX_CURSOR_H
#define ISA_SYNTAX_CURSOR_H

#include "core/base.h"

typedef struct {
    const char *at, *end;
    const char *error_at; /* where the caret goes; NULL until something fails */
    char error[256];
} Cursor;

typedef struct {
    const char *text;
    size_t length;
} Lexeme;

/* Each of these first skips blanks. */
char cursor_peek(Cursor *cursor); /* 0 at the end */
bool cursor_accept(Cursor *cursor, char character);
bool cursor_expect(Cursor *cursor, char character); /* fails if it is not next */
/* Takes a name: [A-Za-z_.$][A-Za-z0-9_.$]*. Its length is 0 if none is next. */
Lexeme cursor_word(Cursor *cursor);
bool cursor_accept_word(Cursor *cursor, const char *word); /* in any case */

bool is_symbol_character(char character);
bool word_is(Lexeme word, const char *text); /* in any case */

/* Keeps the first error, and returns false. */
bool cursor_fail(Cursor *cursor, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
