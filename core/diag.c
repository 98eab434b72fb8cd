#include "core/diag.h"

#include <inttypes.h>

enum { EXCERPT_REACH = 100 }; /* characters shown on each side of the caret */

static const char *make_excerpt(Arena *arena, Loc loc)
{
    size_t length = 0;
    const char *line = source_line(loc.file, loc_line(loc), &length);
    size_t caret = MIN_OF((size_t)loc_column(loc) - 1, length);
    size_t start = caret > EXCERPT_REACH ? caret - EXCERPT_REACH : 0;
    size_t end = MIN_OF(length, caret + EXCERPT_REACH);
    Text text = {0};
    for (size_t i = start; i < end; i++)
        text_add_char(&text, (unsigned char)line[i] < ' ' && line[i] != '\t' ? '?' : line[i]);
    text_add_char(&text, '\n');
    for (size_t i = start; i < caret; i++)
        text_add_char(&text, line[i] == '\t' ? '\t' : ' ');
    text_add_char(&text, '^');
    const char *excerpt = arena_string(arena, text.data);
    text_free(&text);
    return excerpt;
}

void diag_vreport(Diag *diag, Severity severity, Loc loc, const char *format, va_list arguments)
{
    diag->errors += severity == SEVERITY_ERROR;
    if (diag_is_full(diag))
        return;
    Text message = {0};
    text_vprintf(&message, format, arguments);
    Diagnostic entry = {.severity = severity, .message = arena_string(&diag->arena, message.data)};
    text_free(&message);
    if (loc.file) {
        entry.file = arena_string(&diag->arena, loc.file->name);
        entry.line = loc_line(loc);
        entry.column = loc_column(loc);
        entry.excerpt = make_excerpt(&diag->arena, loc);
    }
    VEC_PUSH(&diag->entries, entry);
}

#define REPORT_VARIADIC(diag, severity, loc, format)          \
    do {                                                      \
        va_list arguments;                                    \
        va_start(arguments, format);                          \
        diag_vreport(diag, severity, loc, format, arguments); \
        va_end(arguments);                                    \
    } while (0)

bool diag_error(Diag *diag, Loc loc, const char *format, ...)
{
    REPORT_VARIADIC(diag, SEVERITY_ERROR, loc, format);
    return false;
}

bool diag_error_in(Diag *diag, const char *file, const char *format, ...)
{
    REPORT_VARIADIC(diag, SEVERITY_ERROR, NO_LOC, format);
    if (!diag_is_full(diag))
        VEC_LAST(&diag->entries).file = arena_string(&diag->arena, file);
    return false;
}

void diag_warning(Diag *diag, Loc loc, const char *format, ...)
{
    REPORT_VARIADIC(diag, SEVERITY_WARNING, loc, format);
}

void diag_note(Diag *diag, Loc loc, const char *format, ...)
{
    REPORT_VARIADIC(diag, SEVERITY_NOTE, loc, format);
}

const Diagnostic *diag_first_error(const Diag *diag)
{
    FOR_EACH(entry, &diag->entries)
        if (entry->severity == SEVERITY_ERROR)
            return entry;
    return NULL;
}

void diag_render(const Diag *diag, bool colour, Text *out)
{
    static const char *const names[] = {"note", "warning", "error"};
    static const char *const colours[] = {"\033[1;36m", "\033[1;35m", "\033[1;31m"};
    FOR_EACH(entry, &diag->entries) {
        text_add(out, entry->file ? entry->file : "gcnsim");
        if (entry->line)
            text_printf(out, ":%" PRIu32 ":%" PRIu32, entry->line, entry->column);
        text_printf(out, ": %s%s:%s %s\n", colour ? colours[entry->severity] : "",
                    names[entry->severity], colour ? "\033[0m" : "", entry->message);
        if (entry->excerpt)
            text_printf(out, "%s\n", entry->excerpt);
    }
    if (diag_is_full(diag))
        text_printf(out, "gcnsim: note: stopping after %d errors\n", DIAG_MOST_ERRORS);
}

void diag_free(Diag *diag)
{
    arena_free(&diag->arena);
    VEC_FREE(&diag->entries);
    diag->errors = 0;
}
