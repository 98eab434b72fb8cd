/* Turns what the checkers see into findings, each listed once. */
#include "core/random.h"
#include "sim/check/checker.h"

#include <inttypes.h>

static uint64_t cause_key(const char *kind, uint64_t cause)
{
    return mix_bits(hash_bytes(kind, strlen(kind)) ^ cause);
}

static void remove_withdrawn(const Reports *reports)
{
    Findings *findings = reports->findings;
    size_t kept = 0;
    FOR_EACH(finding, &findings->list)
        if (!int_map_find(&reports->withdrawn,
                          cause_key(finding->kind, ADDRESS_PROGRAM + finding->cause.pc)) ||
            !finding->cause.has_pc)
            findings->list.items[kept++] = *finding;
    findings->list.count = kept;
}

void reports_free(Reports *reports)
{
    if (reports->withdrawn.count)
        remove_withdrawn(reports);
    int_map_free(&reports->counted);
    int_map_free(&reports->withdrawn);
    arena_free(&reports->arena);
}

static IntValue *report_slot(Reports *reports, const Report *report)
{
    return int_map_at(&reports->counted,
                      mix_bits(cause_key(report->kind, report->cause) ^ report->address));
}

bool report_begin(const Watch *watch, const char *kind, uint64_t cause, int lane, Report *report)
{
    Reports *reports = checker_reports(watch->checker);
    *report = (Report){.kind = kind,
                       .address = watch->step->address,
                       .cause = cause,
                       .wave = watch->step->wave_index,
                       .lane = lane};
    if (int_map_find(&reports->withdrawn, cause_key(kind, cause)))
        return false;
    uint64_t number = report_slot(reports, report)->number;
    if (!number || number > reports->findings->list.count)
        return true;
    reports->findings->list.items[number - 1].count++;
    return false;
}

void report_withdraw(const Watch *watch, const char *kind, uint64_t cause)
{
    int_map_at(&checker_reports(watch->checker)->withdrawn, cause_key(kind, cause));
}

void report_finish(const Watch *watch, Report *report)
{
    Reports *reports = checker_reports(watch->checker);
    const uint32_t *id = watch->step->group->id;
    Finding finding = {
        .kind = report->kind,
        .severity = report->severity,
        .message = report->message.data,
        .place = program_place(reports->program, report->address, &reports->arena),
        .group = {id[0], id[1], id[2]},
        .wave = report->wave,
        .lane = report->lane,
        .fix = report->fix.data,
    };
    if (report->cause != NO_CAUSE && report->cause_message.data) {
        finding.cause = program_place(reports->program, report->cause, &reports->arena);
        finding.cause_message = report->cause_message.data;
    }
    report_slot(reports, report)->number = findings_add(reports->findings, &finding) + 1;
    text_free(&report->message);
    text_free(&report->cause_message);
    text_free(&report->fix);
}

void report_needs(const Watch *watch, Report *report, const char *format, ...)
{
    Reports *reports = checker_reports(watch->checker);
    va_list arguments;
    va_start(arguments, format);
    text_add(&report->fix, "needs `");
    text_vprintf(&report->fix, format, arguments);
    va_end(arguments);
    Place place = program_place(reports->program, report->address, &reports->arena);
    if (place.line)
        text_printf(&report->fix, "` before line %u", place.line);
    else
        text_printf(&report->fix, "` before 0x%" PRIx64, place.pc);
}

void report_register(const Watch *watch, unsigned code, Text *out)
{
    if (code == REG_SCC)
        text_add(out, "scc");
    else
        isa_print_register(checker_target(watch->checker), code, 1, out);
}
