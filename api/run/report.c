#include "api/run/report.h"

#include "isa/object/assumptions.h"

#include <inttypes.h>

static void add_default(const Setup *setup, size_t position, Text *out)
{
    const Argument *argument = &setup->launch.arguments.items[position];
    const Param *param = &argument->param;
    if (param->name && *param->name)
        text_printf(out, "%s = ", param->name);
    else
        text_printf(out, "arg%zu = ", position);
    if (param->kind == PARAM_LDS) {
        text_printf(out, "%" PRIu32 " bytes of LDS", argument->lds_bytes);
    } else if (argument->buffer) {
        text_printf(out, "%" PRIu64 " KiB of zeros",
                    memory_named(&setup->device->memory, argument->buffer)->size >> 10);
    } else if (param->fields && !param->type) {
        fields_print(param->fields, argument->value, &setup->device->memory, out);
    } else if (param->size) {
        ScalarType type = scalar_fitting(param->type, param->size);
        scalar_print(type, scalar_load(type, argument->value), out);
        text_add(out, param->type && param->size > scalar_size(type) ? " throughout" : "");
    }
}

void report_note_defaults(Report *report)
{
    const Setup *setup = report->setup;
    const Kernel *kernel = setup->entry->kernel;
    const Program *program = setup->module->program;
    if (kernel)
        kernel_describe_assumptions(program, kernel, &setup->launch, &report->assumed);
    for (size_t i = 0; i < setup->launch.arguments.count; i++) {
        const Argument *argument = &setup->launch.arguments.items[i];
        if (!argument->defaulted)
            continue;
        if (setup->entry->signature->undescribed && i >= setup->entry->signature->param_count) {
            if (kernel && !kernel_may_read_argument(kernel, &setup->launch, argument->param.offset))
                return;
            text_printf(&report->defaults,
                        "%seach 8-byte argument that was not given, from arg%zu, points to %" PRIu64
                        " KiB of zeros",
                        report->defaults.length ? "; " : "", i,
                        memory_named(&setup->device->memory, argument->buffer)->size >> 10);
            return;
        }
        text_add(&report->defaults, report->defaults.length ? ", " : "");
        add_default(setup, i, &report->defaults);
    }
}

gcnsim_status report_status(const Report *report)
{
    if (report->execution.result.fault)
        return GCNSIM_FAULT;
    return findings_first_error(&report->execution.findings) ||
                   !expected_all_match(&report->expected)
               ? GCNSIM_FINDING
               : GCNSIM_OK;
}

static void show_findings(const Execution *execution, const Console *console, Channel channel)
{
    Text text = {0};
    FOR_EACH(finding, &execution->findings.list)
        finding_render(finding, console->colour[channel], &text);
    if (execution->result.fault)
        finding_render(execution->result.fault, console->colour[channel], &text);
    console_take_text(console, channel, &text);
    console_flush(console);
}

static void render_summary(const Report *report, bool colour, Text *out)
{
    const Setup *setup = report->setup;
    const SimResult *result = &report->execution.result;
    uint64_t items =
        (uint64_t)setup->launch.grid[0] * setup->launch.grid[1] * setup->launch.grid[2];
    text_printf(out, "%s%s ", style_code(colour, STYLE_DIM), setup->entry->signature->name);
    setup_describe_engine(setup, "interpreted", out);
    text_printf(
        out, ": %" PRIu64 " work-item%s, %" PRIu64 " wave%s, %" PRIu64 " instruction%s, %.1f ms\n",
        items, plural(items), result->waves, plural(result->waves), result->instructions,
        plural(result->instructions), result->seconds * 1e3);
    if (report->assumed.length)
        text_printf(out, "assumed: %s\n", report->assumed.data);
    if (report->defaults.length)
        text_printf(out, "defaults: %s\n", report->defaults.data);
    text_add(out, style_code(colour, STYLE_PLAIN));
}

void report_show(const Report *report, const Console *console)
{
    bool colour = console->colour[CHANNEL_OUTPUT];
    const SimResult *result = &report->execution.result;
    Text text = {0};
    text_add_bytes(&text, result->printed.data, result->printed.length);
    if (text.length && text.data[text.length - 1] != '\n')
        text_add_char(&text, '\n');
    render_summary(report, colour, &text);
    returned_render(&report->returned, report->setup, colour, &text);
    text_add(&text, text_string(&report->changes));
    FOR_EACH(dump, &report->dumps)
        text_printf(&text, "# %s\n%s", dump->key, dump->text);
    if (!result->fault)
        FOR_EACH(judged, &report->expected)
            judged_render(judged, colour, &text);
    approximations_render(&report->execution.approximations, &text);
    if (report->execution.timed && !result->fault)
        timing_render(&report->execution.timing, report->setup->module->program, &text);
    console_take_text(console, CHANNEL_OUTPUT, &text);
    show_findings(&report->execution, console, CHANNEL_MESSAGES);
}

void report_show_failures(const Report *report, const Console *console)
{
    Text text = {0};
    FOR_EACH(judged, &report->expected)
        if (judged->comparison.differing)
            judged_render(judged, console->colour[CHANNEL_OUTPUT], &text);
    console_take_text(console, CHANNEL_OUTPUT, &text);
    show_findings(&report->execution, console, CHANNEL_OUTPUT);
}

json_t *launch_json(const char *kernel, const Target *target, const SimResult *result,
                    const Findings *found)
{
    json_t *findings = json_array();
    if (result->fault)
        json_array_append_new(findings, finding_json(result->fault));
    FOR_EACH(finding, &found->list)
        json_array_append_new(findings, finding_json(finding));
    const char *status = result->fault ? "fault" : findings_first_error(found) ? "finding" : "ok";
    return json_pack("{so ss si ss sI sI sf so s[] s{} ss so}", "kernel", json_text(kernel), "mcpu",
                     target->name, "wave_size", (int)target_wave_lanes(target), "status", status,
                     "waves", (json_int_t)result->waves, "instructions",
                     (json_int_t)result->instructions, "seconds", result->seconds, "findings",
                     findings, "expectations", "dumps", "defaults", "", "printed",
                     json_text(text_string(&result->printed)));
}

json_t *report_json(const Report *report)
{
    const SimResult *result = &report->execution.result;
    json_t *object =
        launch_json(report->setup->entry->signature->name, &report->setup->entry->target, result,
                    &report->execution.findings);
    if (!result->fault) {
        FOR_EACH(judged, &report->expected)
            json_array_append_new(json_object_get(object, "expectations"), judged_json(judged));
        if (!expected_all_match(&report->expected))
            json_object_set_new(object, "status", json_string("mismatch"));
    }
    FOR_EACH(dump, &report->dumps)
        json_object_set_new(json_object_get(object, "dumps"), dump->key, json_string(dump->text));
    if (report->assumed.length)
        json_object_set_new(object, "assumed", json_text(report->assumed.data));
    json_object_set_new(object, "defaults", json_text(text_string(&report->defaults)));
    returned_add_json(&report->returned, report->setup, object);
    if (report->execution.timed && !result->fault)
        timing_add_json(&report->execution.timing, report->setup->module->program, object);
    if (report->execution.approximations.program)
        json_object_set_new(object, "approximate",
                            approximations_json(&report->execution.approximations));
    return object;
}

json_t *report_case_json(const char *path, const Report *report, const Diag *diag)
{
    json_t *object = report ? report_json(report) : json_pack("{ss}", "status", "error");
    json_object_set_new(object, "case", json_text(path));
    if (!report && diag->errors)
        json_object_set_new(object, "reason", json_text(diag_first_error(diag)->message));
    return object;
}

void report_free(Report *report)
{
    execution_free(&report->execution);
    text_free(&report->assumed);
    text_free(&report->defaults);
    text_free(&report->changes);
    FOR_EACH(dump, &report->dumps)
        free(dump->text);
    VEC_FREE(&report->dumps);
}
