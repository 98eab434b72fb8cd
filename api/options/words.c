#include "api/options/words.h"

#include "core/file.h"
#include "core/limits.h"

#include <ctype.h>
#include <string.h>

static bool add_case(Words *words, const char *path, Loc named_at, unsigned depth, Diag *diag);

static bool add_word(Words *words, Word word, unsigned depth, Diag *diag)
{
    if (word.text[0] == '@' && file_has_extension(word.text, ".case")) {
        word.text++;
        return add_case(words, word_path(&words->arena, &word), word.loc, depth + 1, diag);
    }
    VEC_PUSH(&words->list, word);
    return true;
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        if (*at == '#')
            at += strcspn(at, "\n");
        else if (isspace((unsigned char)*at) ||
                 (at[0] == '\\' && (!at[1] || isspace((unsigned char)at[1]))))
            at++;
        else
            return at;
    }
}

/* Reads one word with the shell's quoting, and none of its expansions. NULL if a quote is open. */
static const char *read_word(const char *at, Text *word)
{
    char quote = 0;
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
        bool escapes =
            *at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`\n", at[1])));
        if (escapes) {
            if (*++at != '\n')
                text_add_char(word, *at);
        } else if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = quote ? 0 : *at;
        } else {
            text_add_char(word, *at);
        }
    }
    return quote ? NULL : at;
}

static bool add_source(Words *words, Source *source, unsigned depth, Diag *diag)
{
    VEC_PUSH(&words->cases, source);
    Text text = {0};
    bool ok = true;
    for (const char *at = source->text; ok && *(at = skip_blanks(at));) {
        Loc loc = {source, (uint32_t)(at - source->text)};
        text_truncate(&text, 0);
        at = read_word(at, &text);
        ok = at ? add_word(words, (Word){arena_string(&words->arena, text_string(&text)), loc},
                           depth, diag)
                : diag_error(diag, loc, "this word's quote is never closed");
    }
    text_free(&text);
    return ok;
}

static bool add_case(Words *words, const char *path, Loc named_at, unsigned depth, Diag *diag)
{
    if (depth > LIMIT_CASE_NESTING)
        return diag_error(diag, named_at,
                          "case files nest more than %d deep; does one name itself?",
                          LIMIT_CASE_NESTING);
    if (words->cases.count >= LIMIT_CASE_FILES)
        return diag_error(diag, named_at, "one launch may name at most %d case files",
                          LIMIT_CASE_FILES);
    Source *source = source_load(path, diag);
    if (!source && named_at.file)
        diag_note(diag, named_at, "named here");
    return source && add_source(words, source, depth, diag);
}

bool words_add(Words *words, const char *text, Diag *diag)
{
    return add_word(words, (Word){.text = arena_string(&words->arena, text)}, 0, diag);
}

bool words_add_case(Words *words, const char *path, Diag *diag)
{
    return add_case(words, path, NO_LOC, 1, diag);
}

const char *word_path(Arena *arena, const Word *word)
{
    return file_beside(arena, word->loc.file ? word->loc.file->name : NULL, word->text);
}

void words_free(Words *words)
{
    FOR_EACH(source, &words->cases)
        source_free(*source);
    VEC_FREE(&words->cases);
    VEC_FREE(&words->list);
    arena_free(&words->arena);
}
