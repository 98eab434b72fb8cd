#include "api/clang/messages.h"

#include <ctype.h>
#include <string.h>

/* Takes `:NUMBER` off the end; 0 if it is not there. */
static uint32_t cut_number(char *place)
{
    char *colon = strrchr(place, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")])
        return 0;
    *colon = '\0';
    return (uint32_t)strtoul(colon + 1, NULL, 10);
}

static void read_place(char *place, Diagnostic *entry)
{
    uint32_t last = cut_number(place), before = last ? cut_number(place) : 0;
    if (!last)
        return;
    entry->file = place;
    entry->line = before ? before : last;
    entry->column = before ? last : 1;
}

/* "a.cl:3:5: error: ...", "clang: error: ..." or "error: ...". */
static bool read_heading(char *line, Diagnostic *entry)
{
    static const struct {
        const char *word;
        Severity severity;
    } kinds[] = {{"fatal error: ", SEVERITY_ERROR},
                 {"error: ", SEVERITY_ERROR},
                 {"warning: ", SEVERITY_WARNING},
                 {"note: ", SEVERITY_NOTE}};
    if (isspace((unsigned char)*line))
        return false;
    for (char *at = line; at; at = strstr(at, ": "), at = at ? at + strlen(": ") : NULL) {
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            if (!starts_with(at, kinds[i].word))
                continue;
            entry->severity = kinds[i].severity;
            entry->message = at + strlen(kinds[i].word);
            if (at != line) {
                at[-(int)strlen(": ")] = '\0';
                read_place(line, entry);
            }
            return true;
        }
    }
    return false;
}

/* The count of errors, and LLVM's answer to drop_debug_info, which no option silences. */
static bool is_noise(const char *line)
{
    return (isdigit((unsigned char)*line) && strstr(line, " generated")) ||
           strstr(line, "ignoring debug info with an invalid version (0)");
}

void diag_take_tool_log(Diag *diag, const char *log, const char *file, bool failed)
{
    size_t errors = diag->errors, first = diag->entries.count;
    for (char *rest = arena_string(&diag->arena, log), *line; (line = strsep(&rest, "\n"));) {
        Diagnostic entry = {.severity = SEVERITY_NOTE, .message = line};
        if (!*line || is_noise(line) || diag_is_full(diag))
            continue;
        if (starts_with(line, "In file included from ") && ends_with(line, ":")) {
            line[strlen(line) - 1] = '\0';
            read_place(line + strlen("In file included from "), &entry);
            entry.message = "in the file included here";
        } else if (!read_heading(line, &entry) && diag->entries.count > first) {
            Diagnostic *last = &VEC_LAST(&diag->entries);
            last->excerpt =
                last->excerpt ? arena_printf(&diag->arena, "%s\n%s", last->excerpt, line) : line;
            continue;
        }
        entry.file = entry.file ? entry.file : arena_string(&diag->arena, file);
        entry.severity = failed ? entry.severity : MIN_OF(entry.severity, SEVERITY_WARNING);
        diag->errors += entry.severity == SEVERITY_ERROR;
        VEC_PUSH(&diag->entries, entry);
    }
    if (failed && diag->errors == errors)
        diag_error_in(diag, file, "it could not be compiled");
}
