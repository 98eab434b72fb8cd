#include "core/console.h"

#include <string.h>

size_t console_printf(const Console *console, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    size_t length = text.length;
    console_take_text(console, CHANNEL_OUTPUT, &text);
    return length;
}

void console_add(const Console *console, const char *text)
{
    console->write(console->self, CHANNEL_OUTPUT, text, strlen(text));
}

void console_line(const Console *console, const char *text)
{
    console_add(console, text);
    console_add(console, "\n");
}

char *json_line(const json_t *value)
{
    char *line = json_dumps(value, JSON_REAL_PRECISION(9));
    if (!line)
        out_of_memory();
    return line;
}

void console_json(const Console *console, json_t *value)
{
    char *line = json_line(value);
    console_line(console, line);
    console_flush(console);
    free(line);
    json_decref(value);
}

void console_take_text(const Console *console, Channel channel, Text *text)
{
    if (text->length)
        console->write(console->self, channel, text->data, text->length);
    text_free(text);
}

void console_take_diag(const Console *console, Diag *diag)
{
    Text text = {0};
    diag_render(diag, console->colour[CHANNEL_MESSAGES], &text);
    console_take_text(console, CHANNEL_MESSAGES, &text);
    diag_free(diag);
}

void console_flush(const Console *console)
{
    if (console->flush)
        console->flush(console->self);
}

void console_progress(const Console *console, uint64_t done, uint64_t total, const char *label)
{
    if (console->progress)
        console->progress(console->self, done, total, label);
}

void console_clear_progress(const Console *console)
{
    console_progress(console, 0, 0, NULL);
}

const char *style_code(bool colour, Style style)
{
    static const char *const codes[] = {
        [STYLE_PLAIN] = "\033[0m", [STYLE_BOLD] = "\033[1m",   [STYLE_DIM] = "\033[2m",
        [STYLE_GOOD] = "\033[32m", [STYLE_BAD] = "\033[1;31m", [STYLE_WARNING] = "\033[33m",
    };
    return colour ? codes[style] : "";
}

const char *console_style(const Console *console, Style style)
{
    return style_code(console->colour[CHANNEL_OUTPUT], style);
}
