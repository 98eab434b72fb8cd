/* A growable string or byte buffer, and small string helpers. */
#ifndef CORE_TEXT_H
#define CORE_TEXT_H

#include "core/base.h"

#include <stdarg.h>

/* Ready when zeroed. Once anything was added, `data` ends with a NUL that `length` leaves out. */
typedef struct {
    char *data;
    size_t length, capacity;
} Text;

void text_add(Text *text, const char *string);
void text_add_char(Text *text, char character);
void text_add_bytes(Text *text, const void *bytes, size_t size);
void text_add_repeated(Text *text, char character, size_t count);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
const char *text_string(const Text *text); /* never NULL */
void text_truncate(Text *text, size_t length);
void text_free(Text *text);

bool string_equal(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
const char *plural(uint64_t count); /* "s" or "" */

/* Finds a likely spelling: set `typed`, offer each candidate, then read `best` (NULL if none). */
typedef struct {
    const char *typed, *best;
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

#endif
