/* Colour and progress, on a terminal only. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "core/diag.h"
#include "core/json.h"

#include <stdio.h>

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GOOD, STYLE_BAD, STYLE_WARNING } Style;

bool terminal_has_colour(FILE *stream);
const char *terminal_style(FILE *stream, Style style); /* "" without colour */
/* A bar on standard error; clear it before printing anything else. */
void terminal_progress(uint64_t done, uint64_t total, const char *label);
void terminal_clear_progress(void);
/* Prints the entries to standard error, and empties `diag`. */
void terminal_print_diag(Diag *diag);
/* Prints one line to standard output, and releases `value`. */
void terminal_print_json(json_t *value);

#endif
