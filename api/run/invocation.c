#include "api/run/invocation.h"

#include "api/options/assembly.h"
#include "api/options/launch.h"
#include "api/options/source.h"
#include "api/options/state.h"
#include "api/run/outputs.h"
#include "core/dump.h"

void invocation_options(Invocation *invocation, Words *words, OptionGroup groups[INVOCATION_GROUPS])
{
    *invocation = (Invocation){.words = words, .report.setup = &invocation->setup};
    groups[0] = launch_options(&invocation->request);
    groups[1] = assembly_options(&invocation->request);
    groups[2] = source_options(&invocation->request, OWN_INCLUDE);
    groups[3] = result_options(&invocation->results);
    groups[4] = timing_options(&invocation->results.timing);
    groups[5] = state_options(&invocation->request);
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
    const uint8_t *bytes = probe_bytes(&probe, &invocation->setup.device->memory,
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

static bool run_and_watch(Invocation *invocation, bool show_changes, bool colour, Diag *diag)
{
    Report *report = &invocation->report;
    Changes changes = {0};
    const StoreListener *listener =
        show_changes ? changes_begin(&changes, &invocation->setup) : NULL;
    bool ok = execute(&invocation->setup, &invocation->results, listener, &report->execution, diag);
    if (ok && show_changes && !report->execution.result.fault)
        changes_render(&changes, &report->execution.result, colour, &report->changes);
    changes_free(&changes);
    return ok;
}

static bool run(Invocation *invocation, const char *path, bool show_changes, bool colour,
                Diag *diag)
{
    Setup *setup = &invocation->setup;
    Report *report = &invocation->report;
    const ResultOptions *results = &invocation->results;
    if (!invocation->request.source.level && results->checks && !results->timing.enabled)
        invocation->request.source.level = 'g';
    if (!setup_open_bytes(setup, path, invocation->program_bytes, &invocation->request,
                          results->interpret, diag) ||
        !outputs_check(invocation, path, diag) ||
        !expected_prepare(&report->expected, setup, results, &invocation->arena, diag))
        return false;
    report_note_defaults(report);
    if (!run_and_watch(invocation, show_changes, colour, diag))
        return false;
    if (report->execution.result.fault)
        return true;
    report->returned = returned_take(setup, &report->execution.result, &invocation->arena);
    FOR_EACH(dump, &results->dumps)
        if (!make_dump(invocation, dump, diag))
            return false;
    return expected_judge(&report->expected, setup, &report->execution.result.registers,
                          &invocation->arena, diag);
}

bool invocation_run(Invocation *invocation, const char *path, Diag *diag)
{
    return run(invocation, path, false, false, diag);
}

gcnsim_status invocation_run_and_show(Invocation *invocation, const char *path,
                                      const Console *console, Diag *diag)
{
    const ResultOptions *results = &invocation->results;
    bool show_changes = !results->json && !results->timing.enabled && !results->dumps.count &&
                        !results->expectations.count;
    bool ran = run(invocation, path, show_changes, console->colour[CHANNEL_OUTPUT], diag);
    console_take_diag(console, diag);
    if (!ran)
        return GCNSIM_ERROR;
    if (results->json)
        console_json(console, report_json(&invocation->report));
    else
        report_show(&invocation->report, console);
    return report_status(&invocation->report);
}

void invocation_free(Invocation *invocation)
{
    report_free(&invocation->report);
    setup_close(&invocation->setup);
    arena_free(&invocation->results.arena);
    request_free(&invocation->request);
    arena_free(&invocation->arena);
}
