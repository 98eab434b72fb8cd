/* The prompt, on GNU readline. */
#include "cli/debug/debugger.h"

#include <readline/history.h>
#include <readline/readline.h>
#include <string.h>
#include <unistd.h>

enum { HISTORY_LINES = 1000 };

/* readline's callbacks take no context. */
static Debugger *prompting;
static Names candidates;

static char *next_candidate(const char *typed, int state)
{
    static size_t next;
    for (next = state ? next : 0; next < candidates.count;)
        if (starts_with(candidates.items[next++], typed))
            return heap_string(candidates.items[next - 1]);
    return NULL;
}

/* What the word that begins at `start` can be. */
static Completion completion_at(const char *line, int start)
{
    const char *first = line + strspn(line, " \t");
    if (first >= line + start)
        return COMPLETE_COMMAND;
    const DebugCommand *command = debugger_find_command(debug_commands, first);
    const char *condition = strstr(first, " if "), *second = first + strcspn(first, " \t");
    if (condition && condition < line + start)
        return COMPLETE_VALUE;
    if (command && command->completion == COMPLETE_INFO &&
        second + strspn(second, " \t") < line + start)
        command = debugger_find_command(info_commands, second);
    return command ? command->completion : COMPLETE_NOTHING;
}

static char **complete(const char *typed, int start, int end UNUSED)
{
    Arena *arena = &prompting->scratch;
    Completion completion = completion_at(rl_line_buffer, start);
    rl_attempted_completion_over = completion != COMPLETE_FILE;
    candidates = (Names){0};
    if (completion == COMPLETE_COMMAND || completion == COMPLETE_INFO)
        for (const DebugCommand *command = completion == COMPLETE_INFO ? info_commands
                                                                       : debug_commands;
             command->name; command++)
            VEC_PUSH_IN(arena, &candidates, command->name);
    if (completion == COMPLETE_LABEL)
        prompting->ops->list_labels(prompting->machine, arena, &candidates);
    if (completion == COMPLETE_VALUE)
        expression_names(prompting->machine, prompting->focus, arena, &candidates);
    return rl_completion_matches(typed, next_candidate);
}

/* Ctrl-C at the prompt drops what was typed. */
static int on_signal(void)
{
    if (*prompting->interrupted) {
        *prompting->interrupted = false;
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

static void remember(const char *line, bool interactive, Text *repeat)
{
    const DebugCommand *command = debugger_find_command(debug_commands, line);
    text_truncate(repeat, 0);
    if (command && command->repeats != REPEAT_NEVER)
        text_add(repeat, command->repeats == REPEAT_BARE ? command->name : line);
    HIST_ENTRY *last = interactive ? history_get(history_base + history_length - 1) : NULL;
    if (interactive && (!last || !string_equal(last->line, line)))
        add_history(line);
}

bool debugger_prompt(Debugger *debugger)
{
    bool interactive = isatty(STDIN_FILENO), ok = true;
    const char *history_file = interactive ? getenv("GCNSIM_HISTORY") : NULL;
    prompting = debugger;
    rl_readline_name = "gcnsim";
    rl_attempted_completion_function = complete;
    rl_completer_word_break_characters = " \t()[]+*&|=<>!,";
    rl_signal_event_hook = on_signal;
    stifle_history(HISTORY_LINES);
    if (history_file)
        read_history(history_file);
    Text repeat = {0};
    char *line = NULL;
    while (!debugger->quitting && (*debugger->interrupted = false, line = read_line(interactive))) {
        bool is_empty = !line[strspn(line, " \t\r\n")];
        if (!is_empty)
            remember(line, interactive, &repeat);
        ok &= debugger_execute(debugger, is_empty ? text_string(&repeat) : line);
        free(line);
    }
    if (interactive && !debugger->quitting)
        puts("quit");
    if (history_file)
        write_history(history_file);
    clear_history();
    text_free(&repeat);
    return ok;
}
