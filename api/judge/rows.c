#include "api/judge/rows.h"

#include <string.h>
#include <strings.h>

const char *row_text(const json_t *row, const char *field)
{
    return json_string_value(json_object_get(row, field));
}

Verdict verdict_named(const char *name)
{
    Verdict verdict = 0;
    while (verdict < VERDICT_COUNT && strcasecmp(name, verdict_name(verdict)) != 0)
        verdict++;
    return verdict;
}

Verdict row_verdict(const json_t *row)
{
    return verdict_named(row_text(row, "verdict"));
}

static bool check_row(const json_t *row, Loc loc, Diag *diag)
{
    static const char *const needed[] = {"verdict", "file", "function", "mcpu"};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (!row_text(row, needed[i]))
            return diag_error(diag, loc, "this is no line of 'diff --json': it has no \"%s\"",
                              needed[i]);
    return row_verdict(row) != VERDICT_COUNT ||
           diag_error(diag, loc, "'%s' is no verdict", row_text(row, "verdict"));
}

/* A row may take several lines, as after jq. */
static bool read_source(const Source *source, json_t *rows, Diag *diag)
{
    for (uint32_t at = 0; (at += (uint32_t)strspn(source->text + at, " \t\n")) < source->size;) {
        json_error_t error;
        json_t *row =
            json_loadb(source->text + at, source->size - at, JSON_DISABLE_EOF_CHECK, &error);
        uint32_t end = at + (uint32_t)error.position;
        if (!row)
            return diag_error(diag, (Loc){source, MAX_OF(end, at + 1) - 1},
                              "this is not the output of '--json': %s", error.text);
        json_array_append_new(rows, row);
        if (!check_row(row, (Loc){source, at}, diag))
            return false;
        at = end;
    }
    return true;
}

bool rows_read(const char *path, json_t *rows, Diag *diag)
{
    Source *source = source_load(path, diag);
    bool ok = source && read_source(source, rows, diag);
    source_free(source);
    return ok;
}

void row_add_chip(const json_t *row, Text *out)
{
    bool is_wide = json_integer_value(json_object_get(row, "wave_size")) == 64;
    text_printf(out, "%s%s", row_text(row, "mcpu"), is_wide ? ", wave64" : "");
}

void row_add_title(const json_t *row, Text *out)
{
    text_printf(out, "%s @%s (", row_text(row, "file"), row_text(row, "function"));
    row_add_chip(row, out);
    text_add_char(out, ')');
}

void row_add_file_key(const json_t *row, Text *out)
{
    const char *file = row_text(row, "file");
    char *resolved = realpath(file, NULL);
    text_add(out, resolved ? resolved : file);
    text_add_char(out, '\0');
    row_add_chip(row, out);
    free(resolved);
}

void row_add_key(const json_t *row, Text *out)
{
    row_add_file_key(row, out);
    text_add_char(out, '\0');
    text_add(out, row_text(row, "function"));
}
