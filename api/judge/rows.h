/* Verdicts as the lines of `--json` hold them, and files of such lines. */
#ifndef API_JUDGE_ROWS_H
#define API_JUDGE_ROWS_H

#include "core/json.h"
#include "frontend/verify/verify.h"

/* Appends a file's rows to an array. Each has a file, a function, a chip and a verdict. */
bool rows_read(const char *path, json_t *rows, Diag *diag);

const char *row_text(const json_t *row, const char *field); /* NULL if it has none */
Verdict row_verdict(const json_t *row);
Verdict verdict_named(const char *name); /* in any case; VERDICT_COUNT if there is none */

/* Appends "gfx900", or "gfx1100, wave64". */
void row_add_chip(const json_t *row, Text *out);
/* Appends "a.ll @f (gfx900)". */
void row_add_title(const json_t *row, Text *out);
/* Appends what is the same for the rows of one file on one chip, however its path is spelt. */
void row_add_file_key(const json_t *row, Text *out);
/* The same for one function. */
void row_add_key(const json_t *row, Text *out);

#endif
