/* A command line, with its case files expanded. */
#ifndef API_OPTIONS_WORDS_H
#define API_OPTIONS_WORDS_H

#include "core/diag.h"

typedef struct {
    const char *text;
    Loc loc; /* in a case file, or no place */
} Word;

/* Ready when zeroed. It owns the words and the case files that they point into. */
typedef struct {
    Arena arena;
    VEC(Word) list;
    VEC(Source *) cases;
} Words;

/* Appends a word; one of the form @NAME.case stands for that file's words. */
bool words_add(Words *words, const char *text, Diag *diag);
/* Appends the words of a case file. */
bool words_add_case(Words *words, const char *path, Diag *diag);
/* A path given in a case file is relative to that file. */
const char *word_path(Arena *arena, const Word *word);
void words_free(Words *words);

#endif
