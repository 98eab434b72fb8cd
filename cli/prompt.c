#include "cli/prompt.h"

#include <readline/history.h>
#include <readline/readline.h>
#include <string.h>
#include <unistd.h>

enum { HISTORY_LINES = 1000 };

/* readline's callbacks take no context. */
static Debugger *prompting;
static volatile sig_atomic_t *interruption;
static Names candidates;

static char *next_candidate(const char *typed, int state)
{
    static size_t next;
    for (next = state ? next : 0; next < candidates.count;)
        if (starts_with(candidates.items[next++], typed))
            return heap_string(candidates.items[next - 1]);
    return NULL;
}

static char **complete(const char *typed, int start, int end UNUSED)
{
    rl_attempted_completion_over =
        debugger_complete(prompting, rl_line_buffer, (size_t)start, &candidates);
    return rl_completion_matches(typed, next_candidate);
}

/* Ctrl-C at the prompt drops what was typed. */
static int on_signal(void)
{
    if (*interruption) {
        *interruption = false;
        rl_crlf();
        rl_replace_line("", 0);
        rl_on_new_line();
        rl_redisplay();
    }
    return 0;
}

/* NULL at the end of the input. */
static char *read_line(bool interactive)
{
    if (interactive)
        return readline("(gcnsim) ");
    char *line = NULL;
    size_t capacity = 0;
    if (getline(&line, &capacity, stdin) >= 0)
        return line;
    free(line);
    return NULL;
}

static void remember(const char *line)
{
    HIST_ENTRY *last = history_get(history_base + history_length - 1);
    if (line[strspn(line, " \t\r\n")] && (!last || !string_equal(last->line, line)))
        add_history(line);
}

bool prompt_run(Debugger *debugger, volatile sig_atomic_t *interrupted)
{
    bool interactive = isatty(STDIN_FILENO), ok = true;
    const char *history_file = interactive ? getenv("GCNSIM_HISTORY") : NULL;
    prompting = debugger;
    interruption = interrupted;
    rl_readline_name = "gcnsim";
    rl_attempted_completion_function = complete;
    rl_completer_word_break_characters = " \t()[]+*&|=<>!,";
    rl_signal_event_hook = on_signal;
    stifle_history(HISTORY_LINES);
    if (history_file)
        read_history(history_file);
    char *line = NULL;
    while (!debugger_has_quit(debugger) && (*interrupted = false, line = read_line(interactive))) {
        if (interactive)
            remember(line);
        ok &= debugger_execute_typed(debugger, line);
        free(line);
    }
    if (interactive && !debugger_has_quit(debugger))
        puts("quit");
    if (history_file)
        write_history(history_file);
    clear_history();
    return ok;
}
