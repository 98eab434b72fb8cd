/* Turns what the checkers see into findings, one for each pair of source lines. */
#include "core/random.h"
#include "sim/check/checker.h"

#include <inttypes.h>

static uint64_t key_of(const char *kind, uint64_t number)
{
    return mix_bits(hash_bytes(kind, strlen(kind)) ^ number);
}

static bool is_withdrawn(const Reports *reports, const char *kind, uint64_t address, uint64_t cause)
{
    return reports->withdrawn.count && (int_map_find(&reports->withdrawn, key_of(kind, address)) ||
                                        int_map_find(&reports->withdrawn, key_of(kind, cause)));
}

bool reports_withdrew(const Reports *reports, size_t finding)
{
    const IntValue *last = int_map_find(&reports->by_finding, finding);
    for (size_t number = last ? last->number : 0; number;) {
        const Occurrence *occurrence = &reports->occurrences.items[number - 1];
        if (!is_withdrawn(reports, occurrence->kind, occurrence->address, occurrence->cause))
            return false;
        number = occurrence->previous;
    }
    return last != NULL;
}

static void remove_withdrawn(const Reports *reports)
{
    Findings *findings = reports->findings;
    size_t kept = 0;
    for (size_t i = 0; i < findings->list.count; i++)
        if (!reports_withdrew(reports, i))
            findings->list.items[kept++] = findings->list.items[i];
    findings->list.count = kept;
}

static void free_texts(Report *report)
{
    text_free(&report->message);
    text_free(&report->cause_message);
    text_free(&report->fix);
}

void reports_free(Reports *reports)
{
    if (reports->withdrawn.count && !reports->is_part)
        remove_withdrawn(reports);
    FOR_EACH(held, &reports->held)
        free_texts(&held->report);
    VEC_FREE(&reports->held);
    VEC_FREE(&reports->occurrences);
    int_map_free(&reports->by_addresses);
    int_map_free(&reports->by_lines);
    int_map_free(&reports->by_finding);
    int_map_free(&reports->withdrawn);
    arena_free(&reports->arena);
}

void report_withdraw(const Watch *watch, const char *kind, uint64_t instruction)
{
    int_map_at(&checker_reports(watch->checker)->withdrawn, key_of(kind, instruction));
}

static IntValue *address_slot(Reports *reports, const Report *report)
{
    return int_map_at(&reports->by_addresses,
                      mix_bits(key_of(report->kind, report->cause) ^ report->address));
}

/* Code without lines is known by its address. */
static uint64_t line_key(const Program *program, LineTable table, uint64_t address)
{
    ProgramLine line = program_line_at(program, table, address);
    if (line.file)
        return key_of(line.file, line.line);
    return table == LINES_SOURCE ? line_key(program, LINES_ASSEMBLY, address) : mix_bits(address);
}

/* The sum makes a pair the same whichever of the two ran first. */
static IntValue *line_slot(Reports *reports, const Report *report)
{
    uint64_t lines = line_key(reports->program, LINES_SOURCE, report->address) +
                     line_key(reports->program, LINES_SOURCE, report->cause);
    return int_map_at(&reports->by_lines, key_of(report->kind, lines + report->severity));
}

static void count_repeats(const Reports *reports, Occurrence *occurrence, uint64_t repeats)
{
    if (reports->is_part)
        occurrence->repeats += repeats;
    else
        reports->findings->list.items[occurrence->finding].count += repeats;
}

static bool open_in(Reports *reports, const Report *report)
{
    if (is_withdrawn(reports, report->kind, report->address, report->cause))
        return false;
    uint64_t number = address_slot(reports, report)->number;
    if (!number || report->demand > reports->occurrences.items[number - 1].demand)
        return true;
    count_repeats(reports, &reports->occurrences.items[number - 1], 1);
    return false;
}

bool report_open(const Watch *watch, Report *report)
{
    Reports *reports = checker_reports(watch->checker);
    report->wave = watch->step->wave_index;
    reports->attempts++;
    return open_in(reports, report);
}

bool report_begin(const Watch *watch, const char *kind, uint64_t cause, int lane, Report *report)
{
    *report = (Report){.kind = kind, .address = watch->step->address, .cause = cause, .lane = lane};
    return report_open(watch, report);
}

static size_t add_finding(Reports *reports, const Report *report, const uint32_t group[3])
{
    Finding finding = {
        .kind = report->kind,
        .severity = report->severity,
        .message = report->message.data,
        .place = program_place(reports->program, report->address, &reports->arena),
        .group = {group[0], group[1], group[2]},
        .wave = report->wave,
        .lane = report->lane,
        .fix = report->fix.data,
    };
    if (report->cause != NO_CAUSE && report->cause_message.data) {
        finding.cause = program_place(reports->program, report->cause, &reports->arena);
        finding.cause_message = report->cause_message.data;
    }
    return findings_add(reports->findings, &finding);
}

/* A finding keeps a fix only while that mends all of its occurrences. */
static void join_finding(Reports *reports, const Report *report, Occurrence *first)
{
    Finding *finding = &reports->findings->list.items[first->finding];
    finding->count++;
    if (!finding->fix || (report->fix.data && string_equal(finding->fix, report->fix.data)))
        return;
    if (!report->fix.data || line_key(reports->program, LINES_ASSEMBLY, report->address) !=
                                 line_key(reports->program, LINES_ASSEMBLY, first->address)) {
        finding->fix = NULL;
    } else if (report->demand > first->demand) {
        finding->fix = arena_string(&reports->findings->arena, report->fix.data);
        first->demand = report->demand;
    }
}

static void finish_in(Reports *reports, const Report *report, const uint32_t group[3])
{
    IntValue *by_lines = line_slot(reports, report), *by_addresses = address_slot(reports, report);
    Occurrence occurrence = {report->kind, report->address, report->cause,
                             .demand = report->demand};
    if (reports->is_part) {
        occurrence.finding = reports->occurrences.count;
    } else if (by_lines->number) {
        Occurrence *first = &reports->occurrences.items[by_lines->number - 1];
        join_finding(reports, report, first);
        occurrence.finding = first->finding;
    } else {
        occurrence.finding = add_finding(reports, report, group);
        by_lines->number = reports->occurrences.count + 1;
    }
    if (by_addresses->number) {
        reports->occurrences.items[by_addresses->number - 1].demand = report->demand;
    } else {
        IntValue *last = int_map_at(&reports->by_finding, occurrence.finding);
        occurrence.previous = last->number;
        VEC_PUSH(&reports->occurrences, occurrence);
        by_addresses->number = last->number = reports->occurrences.count;
    }
}

void report_finish(const Watch *watch, Report *report)
{
    Reports *reports = checker_reports(watch->checker);
    const Group *group = watch->step->group;
    finish_in(reports, report, group->id);
    if (reports->is_part)
        VEC_PUSH(&reports->held,
                 (HeldReport){*report, group->index, {group->id[0], group->id[1], group->id[2]}});
    else
        free_texts(report);
}

/* How often such a one was counted before it was withdrawn depends on the order of the groups. */
static bool has_withdrawn_report(const Reports *withdrawer, const Reports *reporter)
{
    FOR_EACH(seen, &reporter->occurrences)
        if (is_withdrawn(withdrawer, seen->kind, seen->address, seen->cause))
            return true;
    return false;
}

/* The first occurrence of all is the first in its own part too, so it is among those held. */
static void add_held_reports(Reports *reports, Reports *const *parts, size_t count)
{
    size_t *taken = HEAP_NEW(size_t, count);
    for (;;) {
        const HeldReport *first = NULL;
        size_t source = 0;
        for (size_t i = 0; i < count; i++) {
            if (taken[i] < parts[i]->held.count &&
                (!first || parts[i]->held.items[taken[i]].group_index < first->group_index)) {
                first = &parts[i]->held.items[taken[i]];
                source = i;
            }
        }
        if (!first)
            break;
        taken[source]++;
        if (open_in(reports, &first->report))
            finish_in(reports, &first->report, first->group);
    }
    free(taken);
}

static void add_repeats_and_withdrawals(Reports *reports, const Reports *part)
{
    FOR_EACH(seen, &part->occurrences) {
        Report report = {.kind = seen->kind, .address = seen->address, .cause = seen->cause};
        uint64_t number = address_slot(reports, &report)->number;
        count_repeats(reports, &reports->occurrences.items[number - 1], seen->repeats);
    }
    for (size_t i = 0; i < part->withdrawn.capacity; i++)
        if (part->withdrawn.slots[i].used)
            int_map_at(&reports->withdrawn, part->withdrawn.slots[i].key);
}

bool reports_merge(Reports *reports, Reports *const *parts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k <= count; k++)
            if (has_withdrawn_report(k < count ? parts[k] : reports, parts[i]))
                return false;
    add_held_reports(reports, parts, count);
    for (size_t i = 0; i < count; i++)
        add_repeats_and_withdrawals(reports, parts[i]);
    return true;
}

void report_needs(const Watch *watch, Report *report, const char *format, ...)
{
    Reports *reports = checker_reports(watch->checker);
    va_list arguments;
    va_start(arguments, format);
    text_add(&report->fix, "needs `");
    text_vprintf(&report->fix, format, arguments);
    va_end(arguments);
    /* An instruction cannot be put before a line of C or IR. */
    Place place = program_place(reports->program, report->address, &reports->arena);
    ProgramLine line = program_line_at(reports->program, LINES_ASSEMBLY, report->address);
    if (line.file && line.line == place.line && string_equal(line.file, place.file))
        text_printf(&report->fix, "` before line %u", place.line);
    else
        text_printf(&report->fix, "` before 0x%" PRIx64, place.pc);
}

void report_needs_code(const Watch *watch, Report *report, const Inst *insts, unsigned count)
{
    Text code = {0};
    for (unsigned i = 0; i < count; i++) {
        text_add(&code, i ? "` and `" : "");
        isa_print(checker_target(watch->checker), &insts[i], &code);
    }
    report_needs(watch, report, "%s", text_string(&code));
    text_free(&code);
}

void report_needs_wait(const Watch *watch, Report *report, Waitcnt wait)
{
    Inst insts[COUNTER_KINDS];
    report_needs_code(watch, report, insts,
                      wait_instructions(checker_target(watch->checker), wait, insts));
}

void report_register(const Watch *watch, unsigned code, Text *out)
{
    if (code == REG_SCC)
        text_add(out, "scc");
    else
        isa_print_register(checker_target(watch->checker), code, 1, out);
}
