#include "api/debug/debugger.h"
#include "api/run/expect.h"
#include "isa/object/assumptions.h"

#include <inttypes.h>
#include <string.h>

static bool check_options(const Setup *setup, const ResultOptions *results, Diag *diag)
{
    if (results->json || results->dumps.count || results->trace_path)
        diag_note(diag, NO_LOC,
                  "--json, --dump and --trace do nothing here; use 'print', 'x' and 'step'");
    if (results->timing.profile.text || results->timing.timeline.text)
        diag_note(diag, NO_LOC, "only 'gcnsim run' writes --profile and --timeline");
    Arena arena = {0};
    bool ok = result_options_suit(results, diag) &&
              expected_prepare(&(Expected){0}, setup, results, &arena, diag);
    arena_free(&arena);
    return ok;
}

Debugger *debugger_open(const DebugOptions *options, Diag *diag)
{
    const ResultOptions *results = options->results;
    if (!check_options(options->setup, results, diag))
        return NULL;
    SourceFiles files = {.program_path = options->path};
    Machine *machine =
        results->interpret
            ? interpreter_machine(options->setup)
            : simulator_machine(options->setup, &files, results->checks, options->patient, diag);
    if (!machine) {
        source_files_free(&files);
        return NULL;
    }
    Debugger *debugger = HEAP_NEW(Debugger, 1);
    *debugger = (Debugger){.machine = machine,
                           .ops = machine->ops,
                           .path = options->path,
                           .files = files,
                           .results = results,
                           .console = options->console,
                           .interrupted = options->interrupted,
                           .reported_time = NO_TIME,
                           .why_time = NO_TIME};
    go_to_first_instruction(debugger);
    return debugger;
}

void debugger_close(Debugger *debugger)
{
    free_stops(debugger);
    source_files_free(&debugger->files);
    wave_clock_free(&debugger->clock);
    text_free(&debugger->repeat);
    arena_free(&debugger->scratch);
    arena_free(&debugger->arena);
    debugger->ops->free(debugger->machine);
    free(debugger);
}

void debugger_greet(Debugger *debugger)
{
    const Setup *setup = debugger->machine->setup;
    const Launch *launch = &setup->launch;
    uint64_t groups = launch_group_count(launch);
    Text engine = {0};
    setup_describe_engine(setup, "in the interpreter", &engine);
    console_printf(debugger->console,
                   "%s %s: %" PRIu64 " workgroup%s of %u. 'help' lists the commands.\n",
                   setup->entry->signature->name, engine.data, groups, plural(groups),
                   launch->group[0] * launch->group[1] * launch->group[2]);
    text_truncate(&engine, 0);
    if (setup->entry->kernel)
        kernel_describe_assumptions(setup->module->program, setup->entry->kernel, launch, &engine);
    if (engine.length)
        console_printf(debugger->console, "assumed: %s\n", engine.data);
    text_free(&engine);
    if (debugger->machine->kernel_scope)
        console_line(debugger->console, "'next-line' (nl) and 'step-line' (sl) go by lines of the "
                                        "source; 'info locals' shows its variables.");
    show_position(debugger);
}

bool debugger_execute_typed(Debugger *debugger, const char *line)
{
    if (!line[strspn(line, " \t\r\n")])
        return debugger_execute(debugger, text_string(&debugger->repeat));
    const DebugCommand *command = debugger_find_command(debug_commands, line);
    text_truncate(&debugger->repeat, 0);
    if (command && command->repeats != REPEAT_NEVER)
        text_add(&debugger->repeat, command->repeats == REPEAT_BARE ? command->name : line);
    return debugger_execute(debugger, line);
}

bool debugger_has_quit(const Debugger *debugger)
{
    return debugger->quitting;
}

gcnsim_status debugger_status(const Debugger *debugger)
{
    if (debugger->ops->state(debugger->machine) == MACHINE_FAULTED)
        return GCNSIM_FAULT;
    return debugger->saw_finding || debugger->saw_mismatch ? GCNSIM_FINDING : GCNSIM_OK;
}

static Completion completion_at(const char *line, size_t start)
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

bool debugger_complete(Debugger *debugger, const char *line, size_t start, Names *candidates)
{
    Arena *arena = &debugger->scratch;
    Completion completion = completion_at(line, start);
    *candidates = (Names){0};
    if (completion == COMPLETE_COMMAND || completion == COMPLETE_INFO)
        for (const DebugCommand *command = completion == COMPLETE_INFO ? info_commands
                                                                       : debug_commands;
             command->name; command++)
            VEC_PUSH_IN(arena, candidates, command->name);
    if (completion == COMPLETE_LABEL)
        debugger->ops->list_labels(debugger->machine, arena, candidates);
    if (completion == COMPLETE_VALUE)
        expression_names(debugger->machine, debugger->focus, arena, candidates);
    return completion != COMPLETE_FILE;
}
