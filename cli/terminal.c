#include "cli/terminal.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, LABEL_WIDTH = 36 };

static bool has_colour(FILE *stream)
{
    const char *kind = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    return isatty(fileno(stream)) && !(kind && string_equal(kind, "dumb")) &&
           !(no_colour && *no_colour);
}

static void write_text(void *self UNUSED, Channel channel, const char *text, size_t length)
{
    if (channel == CHANNEL_MESSAGES)
        fflush(stdout);
    fwrite(text, 1, length, channel == CHANNEL_MESSAGES ? stderr : stdout);
}

static void flush(void *self UNUSED)
{
    fflush(stdout);
}

static void show_progress(void *self UNUSED, uint64_t done, uint64_t total, const char *label)
{
    int filled = total ? (int)(MIN_OF(done, total) * BAR_WIDTH / total) : 0;
    if (label)
        fprintf(stderr, "\r[%-*.*s] %" PRIu64 "/%" PRIu64 " %.*s\033[K", BAR_WIDTH, filled,
                "########################", done, total, LABEL_WIDTH, label);
    else
        fputs("\r\033[K", stderr);
}

Console terminal_console(void)
{
    return (Console){
        .colour = {[CHANNEL_OUTPUT] = has_colour(stdout), [CHANNEL_MESSAGES] = has_colour(stderr)},
        .write = write_text,
        .flush = flush,
        .progress = has_colour(stderr) ? show_progress : NULL};
}
