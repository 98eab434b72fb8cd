#include "cli/assembly_options.h"
#include "cli/debug/debugger.h"
#include "cli/launch/expect.h"
#include "cli/launch_options.h"
#include "cli/terminal.h"
#include "core/file.h"

#include <inttypes.h>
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

static void greet(Debugger *debugger)
{
    const Setup *setup = debugger->machine->setup;
    const Launch *launch = &setup->launch;
    uint64_t groups = launch_group_count(launch);
    printf("%s %s%s: %" PRIu64 " workgroup%s of %u. 'help' lists the commands.\n",
           setup->signature->name, setup->program ? "on " : "in the interpreter",
           setup->program ? setup->target.name : "", groups, plural(groups),
           launch->group[0] * launch->group[1] * launch->group[2]);
    show_position(debugger);
}

/* A person has seen what went wrong; a script is told through the exit status. */
static ExitStatus converse(Debugger *debugger, const Script *script, bool interactive)
{
    bool ok = true;
    if (interactive) {
        sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
        greet(debugger);
    }
    FOR_EACH(command, &script->commands)
        if (!debugger->quitting)
            ok &= debugger_execute(debugger, *command);
    if (!script->batch && !debugger->quitting)
        ok &= debugger_prompt(debugger);
    if (interactive)
        return EXIT_OK;
    if (!ok)
        return EXIT_BAD_INPUT;
    if (debugger->ops->state(debugger->machine) == MACHINE_FAULTED)
        return EXIT_FAULT;
    return debugger->saw_finding || debugger->saw_mismatch ? EXIT_MISMATCH : EXIT_OK;
}

static ExitStatus debug(Setup *setup, const char *path, const ResultOptions *results,
                        const Script *script, Diag *diag)
{
    bool interactive = !script->batch && isatty(STDIN_FILENO);
    if (results->json || results->dumps.count || results->trace_path)
        diag_note(diag, NO_LOC,
                  "--json, --dump and --trace do nothing here; use 'print', 'x' and 'step'");
    if (results->timing.profile.text || results->timing.timeline.text)
        diag_note(diag, NO_LOC, "only 'gcnsim run' writes --profile and --timeline");
    if (!result_options_suit(results, diag) ||
        !expected_prepare(&(Expected){0}, setup, results, script->arena, diag))
        return EXIT_BAD_INPUT;
    Machine *machine = results->interpret
                           ? interpreter_machine(setup)
                           : simulator_machine(setup, results->checks, interactive, diag);
    if (!machine)
        return EXIT_BAD_INPUT;
    terminal_print_diag(diag);
    Debugger debugger = debugger_open(machine, path, results, &interrupted);
    ExitStatus status = converse(&debugger, script, interactive);
    debugger_close(&debugger);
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

static ExitStatus run_debug(Words *words, Diag *diag)
{
    LaunchRequest request;
    ResultOptions results;
    Script script = {.arena = &words->arena};
    OptionGroup groups[] = {{"Debugging", options, COUNT_OF(options), apply_option, &script},
                            launch_options(&request),
                            assembly_options(&request),
                            result_options(&results),
                            timing_options(&results.timing)};
    Operands operands;
    ExitStatus status = EXIT_BAD_INPUT;
    Setup setup = {0};
    if (expand_words(words, diag) &&
        options_parse(&debug_command, groups, COUNT_OF(groups), words, &operands, &status, diag)) {
        const char *path = options_one_file(&debug_command, words, operands, diag);
        bool opened = path && setup_open(&setup, path, &request, results.interpret, diag);
        status = opened ? debug(&setup, path, &results, &script, diag) : EXIT_BAD_INPUT;
    }
    setup_close(&setup);
    arena_free(&results.arena);
    request_free(&request);
    return status;
}

const Command debug_command = {
    .name = "debug",
    .operands = "FILE",
    .summary = "Step through a launch, forwards and backwards",
    .examples = "gcnsim debug kernel.s --lanes 64\n"
                "gcnsim debug mismatch.case --check\n"
                "gcnsim debug kernel.ll --interp\n"
                "gcnsim debug kernel.s -x commands.txt --batch\n",
    .run = run_debug,
};
