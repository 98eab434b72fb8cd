#include "cli/terminal.h"

#include <inttypes.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, LABEL_WIDTH = 36 };

bool terminal_has_colour(FILE *stream)
{
    const char *kind = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    return isatty(fileno(stream)) && !(kind && string_equal(kind, "dumb")) &&
           !(no_colour && *no_colour);
}

const char *terminal_style(FILE *stream, Style style)
{
    static const char *const codes[] = {
        [STYLE_PLAIN] = "\033[0m", [STYLE_BOLD] = "\033[1m",   [STYLE_DIM] = "\033[2m",
        [STYLE_GOOD] = "\033[32m", [STYLE_BAD] = "\033[1;31m", [STYLE_WARNING] = "\033[33m",
    };
    return terminal_has_colour(stream) ? codes[style] : "";
}

void terminal_progress(uint64_t done, uint64_t total, const char *label)
{
    if (!terminal_has_colour(stderr))
        return;
    int filled = total ? (int)(MIN_OF(done, total) * BAR_WIDTH / total) : 0;
    fprintf(stderr, "\r[%-*.*s] %" PRIu64 "/%" PRIu64 " %.*s\033[K", BAR_WIDTH, filled,
            "########################", done, total, LABEL_WIDTH, label);
}

void terminal_clear_progress(void)
{
    if (terminal_has_colour(stderr))
        fputs("\r\033[K", stderr);
}

void terminal_print_diag(Diag *diag)
{
    Text text = {0};
    diag_render(diag, terminal_has_colour(stderr), &text);
    if (text.length) {
        fflush(stdout);
        fputs(text.data, stderr);
    }
    text_free(&text);
    diag_free(diag);
}

void terminal_print_json(json_t *value)
{
    json_dumpf(value, stdout, JSON_REAL_PRECISION(9));
    putchar('\n');
    fflush(stdout);
    json_decref(value);
}
