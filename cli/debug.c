#include "api/run/invocation.h"
#include "cli/command.h"
#include "cli/prompt.h"
#include "core/file.h"

#include <unistd.h>

enum { OPTION_SCRIPT, OPTION_EVALUATE, OPTION_BATCH };

static const Option options[] = {
    {OPTION_SCRIPT, "command", 'x', "SCRIPT", "Run the commands in this file first"},
    {OPTION_EVALUATE, "ex", 0, "COMMAND", "Run this command first"},
    {OPTION_BATCH, "batch", 0, NULL, "Then exit, rather than prompt"},
};

typedef struct {
    Arena *arena;
    VEC(const char *) commands;
    bool batch;
} Script;

static volatile sig_atomic_t interrupted;

static void on_interrupt(int signal UNUSED)
{
    interrupted = true;
}

static bool apply_option(void *state, int id, const Word *value, Diag *diag UNUSED)
{
    Script *script = state;
    if (id == OPTION_BATCH)
        script->batch = true;
    else if (id == OPTION_SCRIPT)
        VEC_PUSH_IN(script->arena, &script->commands,
                    arena_printf(script->arena, "source %s", word_path(script->arena, value)));
    else
        VEC_PUSH_IN(script->arena, &script->commands, value->text);
    return true;
}

/* A person has seen what went wrong; a script is told through the exit status. */
static gcnsim_status converse(Debugger *debugger, const Script *script, bool interactive)
{
    bool ok = true;
    if (interactive) {
        sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
        debugger_greet(debugger);
    }
    FOR_EACH(command, &script->commands)
        if (!debugger_has_quit(debugger))
            ok &= debugger_execute(debugger, *command);
    if (!script->batch && !debugger_has_quit(debugger))
        ok &= prompt_run(debugger, &interrupted);
    if (interactive)
        return GCNSIM_OK;
    return ok ? debugger_status(debugger) : GCNSIM_ERROR;
}

static gcnsim_status debug(Invocation *invocation, const char *path, const Script *script,
                           const Console *console, Diag *diag)
{
    bool interactive = !script->batch && isatty(STDIN_FILENO);
    DebugOptions chosen = {.setup = &invocation->setup,
                           .path = path,
                           .results = &invocation->results,
                           .console = console,
                           .interrupted = &interrupted,
                           .patient = interactive};
    if (!invocation->request.source.level)
        invocation->request.source.level = '0'; /* optimised code keeps few of its variables */
    Debugger *debugger =
        setup_open(chosen.setup, path, &invocation->request, invocation->results.interpret, diag)
            ? debugger_open(&chosen, diag)
            : NULL;
    if (!debugger)
        return GCNSIM_ERROR;
    console_take_diag(console, diag);
    gcnsim_status status = converse(debugger, script, interactive);
    debugger_close(debugger);
    return status;
}

/* gdb's spellings, and a case file in place of the program. */
static bool expand_words(Words *words, Diag *diag)
{
    size_t count = words->list.count;
    const Word *given = arena_copy(&words->arena, words->list.items, count * sizeof *given);
    words->list.count = 0;
    for (size_t i = 0; i < count; i++) {
        Word word = given[i];
        if (string_equal(word.text, "-ex") || string_equal(word.text, "-batch"))
            word.text = arena_printf(&words->arena, "-%s", word.text);
        if (*word.text == '-' || !file_has_extension(word.text, ".case"))
            VEC_PUSH(&words->list, word);
        else if (!words_add_case(words, word_path(&words->arena, &word), diag))
            return false;
    }
    return true;
}

static gcnsim_status run_debug(Words *words, const Console *console, Diag *diag)
{
    Invocation invocation;
    Script script = {.arena = &words->arena};
    OptionGroup groups[1 + INVOCATION_GROUPS] = {
        {"Debugging", options, COUNT_OF(options), apply_option, &script}};
    invocation_options(&invocation, words, groups + 1);
    Operands operands;
    gcnsim_status status = GCNSIM_ERROR;
    if (expand_words(words, diag) &&
        command_parse(&debug_command, groups, COUNT_OF(groups), words, &operands, &status, diag)) {
        const char *path = command_one_file(&debug_command, words, operands, diag);
        status = path ? debug(&invocation, path, &script, console, diag) : GCNSIM_ERROR;
    }
    invocation_free(&invocation);
    return status;
}

const Command debug_command = {
    .name = "debug",
    .operands = "FILE",
    .summary = "Step through a launch, forwards and backwards",
    .examples = "gcnsim debug kernel.cl --grid 64\n"
                "gcnsim debug kernel.s --lanes 64\n"
                "gcnsim debug mismatch.case --check\n"
                "gcnsim debug kernel.ll --interp\n"
                "gcnsim debug kernel.s -x commands.txt --batch\n",
    .run = run_debug,
};
