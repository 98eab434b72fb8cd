#include "core/text.h"

#include "core/vec.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_SUGGESTED_WORD = 96 };

static char *extend(Text *text, size_t size)
{
    if (text->length + size >= text->capacity)
        text->data = vec_grow(NULL, text->data, &text->capacity, text->length + size + 64, 1);
    char *start = text->data + text->length;
    text->length += size;
    text->data[text->length] = '\0';
    return start;
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(Text *text, char character)
{
    *extend(text, 1) = character;
}

void text_add_bytes(Text *text, const void *bytes, size_t size)
{
    char *start = extend(text, size);
    if (size)
        memcpy(start, bytes, size);
}

void text_add_repeated(Text *text, char character, size_t count)
{
    memset(extend(text, count), character, count);
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_vprintf(Text *text, const char *format, va_list arguments)
{
    char short_result[256];
    va_list again;
    va_copy(again, arguments);
    int printed = vsnprintf(short_result, sizeof short_result, format, arguments);
    size_t size = printed < 0 ? 0 : (size_t)printed;
    if (size < sizeof short_result)
        text_add_bytes(text, short_result, size);
    else
        vsnprintf(extend(text, size), size + 1, format, again);
    va_end(again);
}

const char *text_string(const Text *text)
{
    return text->data ? text->data : "";
}

void text_truncate(Text *text, size_t length)
{
    if (length < text->length) {
        text->length = length;
        text->data[length] = '\0';
    }
}

void text_free(Text *text)
{
    free(text->data);
    *text = (Text){0};
}

bool string_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && string_equal(string + length - suffix_length, suffix);
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t row[LONGEST_SUGGESTED_WORD + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            size_t replaced = diagonal + differ, shifted = MIN_OF(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN_OF(replaced, shifted);
        }
    }
    return row[b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    size_t typed_length = strlen(suggestion->typed), length = strlen(candidate);
    size_t allowed = typed_length < 3 ? 1 : typed_length < 12 ? 2 : 3;
    if (length > LONGEST_SUGGESTED_WORD || length > typed_length + allowed ||
        typed_length > length + allowed)
        return;
    size_t distance = edit_distance(suggestion->typed, typed_length, candidate, length);
    if (distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
