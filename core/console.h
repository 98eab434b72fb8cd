/* Where reports go as they are made. Its owner decides: a terminal, or memory. */
#ifndef CORE_CONSOLE_H
#define CORE_CONSOLE_H

#include "core/diag.h"
#include "core/json.h"

typedef enum { CHANNEL_OUTPUT, CHANNEL_MESSAGES, CHANNEL_COUNT } Channel;
typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GOOD, STYLE_BAD, STYLE_WARNING } Style;

/* It serves one thread at a time. Every hook but `write` may be NULL. */
typedef struct {
    void *self;
    bool colour[CHANNEL_COUNT];
    void (*write)(void *self, Channel channel, const char *text, size_t length);
    void (*flush)(void *self);
    /* A NULL `label` withdraws the last report, as must be done before anything is written. */
    void (*progress)(void *self, uint64_t done, uint64_t total, const char *label);
} Console;

/* These write to the output. */
size_t console_printf(const Console *console, const char *format, ...) PRINTF_LIKE(2, 3);
void console_add(const Console *console, const char *text);
void console_line(const Console *console, const char *text);
/* One line; releases `value`. */
void console_json(const Console *console, json_t *value);

/* Both leave their last argument empty. */
void console_take_text(const Console *console, Channel channel, Text *text);
void console_take_diag(const Console *console, Diag *diag);

void console_flush(const Console *console);
void console_progress(const Console *console, uint64_t done, uint64_t total, const char *label);
void console_clear_progress(const Console *console);

const char *style_code(bool colour, Style style);               /* "" without colour */
const char *console_style(const Console *console, Style style); /* for the output */

/* `value` on one line, as every report writes it. The caller frees it. */
char *json_line(const json_t *value);

#endif
