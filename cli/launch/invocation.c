#include "cli/launch/invocation.h"

#include "cli/assembly_options.h"
#include "cli/launch/outputs.h"
#include "cli/launch_options.h"
#include "cli/terminal.h"
#include "core/dump.h"

bool invocation_parse(Invocation *invocation, const Command *command, Words *words,
                      ExitStatus *status, Diag *diag)
{
    *invocation = (Invocation){.words = words, .report.setup = &invocation->setup};
    OptionGroup groups[] = {
        launch_options(&invocation->request), assembly_options(&invocation->request),
        result_options(&invocation->results), timing_options(&invocation->results.timing)};
    return options_parse(command, groups, COUNT_OF(groups), words, &invocation->operands, status,
                         diag);
}

static bool make_dump(Invocation *invocation, const DumpRequest *dump, Diag *diag)
{
    Report *report = &invocation->report;
    Probe probe;
    if (!probe_find(&invocation->setup, &invocation->arena, dump->key, dump->loc, &probe, diag))
        return false;
    FOR_EACH(judged, &report->expected)
        if (!probe.type && probe_is_same(&probe, &judged->probe))
            probe.type = judged->type;
    const uint8_t *bytes = probe_bytes(&probe, &invocation->setup.memory,
                                       &report->execution.result.registers, &invocation->arena);
    if (dump->path)
        return data_save(dump->path, probe.type, bytes, probe.size, diag);
    PrintedDump printed = {.key = dump->key};
    size_t length;
    FILE *stream = open_memstream(&printed.text, &length);
    if (stream)
        dump_write(stream, scalar_fitting(probe.type, probe.size), bytes, NULL, probe.size);
    if (stream && (ferror(stream) | fclose(stream)) == 0) {
        VEC_PUSH(&report->dumps, printed);
        return true;
    }
    free(printed.text);
    return diag_error(diag, dump->loc,
                      "out of memory: %s is too large to print; write it to a file", dump->key);
}

static bool run_and_watch(Invocation *invocation, bool show_changes, Diag *diag)
{
    Report *report = &invocation->report;
    Changes changes = {0};
    const StoreListener *listener =
        show_changes ? changes_begin(&changes, &invocation->setup) : NULL;
    bool ok = execute(&invocation->setup, &invocation->results, listener, &report->execution, diag);
    if (ok && show_changes && !report->execution.result.fault)
        changes_render(&changes, &report->execution.result, &report->changes);
    changes_free(&changes);
    return ok;
}

bool invocation_run(Invocation *invocation, const Command *command, bool show_changes, Diag *diag)
{
    Setup *setup = &invocation->setup;
    Report *report = &invocation->report;
    const ResultOptions *results = &invocation->results;
    const char *path = options_one_file(command, invocation->words, invocation->operands, diag);
    if (!path || !setup_open(setup, path, &invocation->request, results->interpret, diag) ||
        !outputs_check(invocation, path, diag) ||
        !expected_prepare(&report->expected, setup, results, &invocation->arena, diag))
        return false;
    report_note_defaults(report);
    if (!run_and_watch(invocation, show_changes, diag))
        return false;
    if (report->execution.result.fault)
        return true;
    FOR_EACH(dump, &results->dumps)
        if (!make_dump(invocation, dump, diag))
            return false;
    return expected_judge(&report->expected, setup, &report->execution.result.registers,
                          &invocation->arena, diag);
}

void invocation_free(Invocation *invocation)
{
    report_free(&invocation->report);
    setup_close(&invocation->setup);
    arena_free(&invocation->results.arena);
    request_free(&invocation->request);
    arena_free(&invocation->arena);
}

ExitStatus invoke(const Command *command, bool interpret, Words *words, Diag *diag)
{
    Invocation invocation;
    ResultOptions *results = &invocation.results;
    ExitStatus status;
    if (invocation_parse(&invocation, command, words, &status, diag)) {
        results->interpret |= interpret;
        bool show_changes = !results->json && !results->timing.enabled && !results->dumps.count &&
                            !results->expectations.count;
        bool ran = invocation_run(&invocation, command, show_changes, diag);
        status = ran ? report_status(&invocation.report) : EXIT_BAD_INPUT;
        terminal_print_diag(diag);
        if (ran && results->json)
            terminal_print_json(report_json(&invocation.report));
        else if (ran)
            report_print(&invocation.report);
    }
    invocation_free(&invocation);
    return status;
}
