/* Tells `gcnsim exec` of each launch that it has a use for. */
#include "api/run/report.h"
#include "api/host/source_lines.h"
#include "api/host/state.h"
#include "api/timing/outputs.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

bool session_raise_for(Session *session, IntMap *map, const char *name, uint64_t number)
{
    pthread_mutex_lock(&session->lock);
    IntValue *known = int_map_at(map, hash_bytes(name, strlen(name)));
    bool lower = known->number < number;
    known->number = MAX_OF(known->number, number);
    pthread_mutex_unlock(&session->lock);
    return lower;
}

bool launch_is_wanted(Session *session, const Kernel *kernel)
{
    const char *name = kernel->signature.name;
    if (!session_raise_for(session, &session->launched, name, 1))
        return false;
    json_t *answer = session_ask(session, json_pack("{so}", "first", json_text(name)));
    bool wanted = json_is_true(json_object_get(answer, "wanted"));
    json_decref(answer);
    return wanted;
}

static void add_place(const Place *place, Text *key)
{
    if (place->line)
        text_printf(key, " %s:%" PRIu32, place->file, place->line);
    else
        text_printf(key, " %" PRIx64, place->pc);
}

/* The key is the same for the same mistake in any launch, by any process. */
static json_t *finding_message(const Session *session, const LaunchRecord *record,
                               const Finding *finding)
{
    Text key = {0}, text = {0};
    text_printf(&key, "%" PRIx64 " %s %s %s", record->module->hash,
                record->launcher->launch->kernel->signature.name, finding->kind,
                finding_severity_name(finding));
    add_place(&finding->place, &key);
    if (finding->cause.file)
        add_place(&finding->cause, &key);
    Arena arena = {0};
    Finding quoted = *finding;
    place_quote_source(&quoted.place, record->module->module->program, &arena);
    place_quote_source(&quoted.cause, record->module->module->program, &arena);
    finding_render(&quoted, session->colour, &text);
    arena_free(&arena);
    json_t *message = json_pack("{so so sb}", "key", json_text(key.data), "text",
                                json_text(text.data), "has_line", finding->place.line != 0);
    text_free(&key);
    text_free(&text);
    return message;
}

static json_t *extents_json(const uint32_t extents[3])
{
    return json_pack("[III]", (json_int_t)extents[0], (json_int_t)extents[1],
                     (json_int_t)extents[2]);
}

static json_t *run_json(const Session *session, const LaunchRecord *record)
{
    const HostLaunch *launch = record->launcher->launch;
    json_t *run = launch_json(launch->kernel->signature.name, launch->kernel->target,
                              &record->result, &record->findings);
    json_object_update_new(
        run, json_pack("{so si sI so so}", "program", json_text(program_invocation_short_name),
                       "process", getpid(), "launch", (json_int_t)record->number, "grid",
                       extents_json(launch->grid), "group", extents_json(launch->group)));
    if (session->settings.timed && !record->result.fault)
        timing_add_json(&record->timing, launch->module->program, run);
    return run;
}

/* Only the longest launch of each kernel is profiled. */
static void add_page(Session *session, const LaunchRecord *record, json_t *message)
{
    const HostLaunch *launch = record->launcher->launch;
    if (!session->profiles || record->result.fault || kernel_is_runtime_helper(launch->kernel) ||
        !session_raise_for(session, &session->longest_cycles, launch->kernel->signature.name,
                           record->timing.cycles))
        return;
    Text page = {0};
    render_profile_page(&record->timing, launch->module->program, launch->kernel, &record->result,
                        &page);
    json_object_set_new(message, "page", json_text(page.data));
    text_free(&page);
}

static void print_unaided(Session *session, const LaunchRecord *record, const json_t *findings)
{
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        const char *text = json_string_value(json_object_get(finding, "text"));
        if (session_raise_for(session, &session->printed,
                              json_string_value(json_object_get(finding, "key")), 1))
            session_say(session, "in kernel %s:\n%.*s",
                        record->launcher->launch->kernel->signature.name, (int)strlen(text) - 1,
                        text);
    }
}

static void save(Session *session, const LaunchRecord *record, const json_t *answer)
{
    const char *stem = json_string_value(json_object_get(answer, "save"));
    if (!stem || !record->launcher->snapshots)
        return;
    Diag diag = {0};
    if (capture_launch(session, record, stem, &diag)) {
        session_say(session, "saved the launch as %s.case",
                    json_string_value(json_object_get(answer, "shown")));
    } else {
        session_say(session, "error: cannot save the launch: %s", diag_first_error(&diag)->message);
        rmdir(stem);
    }
    diag_free(&diag);
}

static bool is_of_interest(const Session *session, const LaunchRecord *record)
{
    if (record->result.fault || record->findings.list.count || record->wanted)
        return true;
    bool shows_life = session->settings.checks && record->number == 1;
    return record->number && (session->reports || session->settings.timed || shows_life);
}

static void leave_headers(SessionModule *module, Findings *findings)
{
    const Program *program = module->module->program;
    FOR_EACH(finding, &findings->list) {
        place_leave_headers(&finding->place, program, &module->image, &findings->arena);
        place_leave_headers(&finding->cause, program, &module->image, &findings->arena);
    }
}

void launch_report(Session *session, LaunchRecord *record)
{
    if (!is_of_interest(session, record))
        return;
    leave_headers(record->module, &record->findings);
    leave_headers(record->module, &record->result.storage);
    json_t *findings = json_array();
    FOR_EACH(finding, &record->findings.list)
        json_array_append_new(findings, finding_message(session, record, finding));
    if (record->result.fault)
        json_array_append_new(findings, finding_message(session, record, record->result.fault));
    json_t *message = json_pack("{so sO sb}", "launch", run_json(session, record), "findings",
                                findings, "wanted", record->wanted);
    add_page(session, record, message);
    json_t *answer = session_ask(session, message);
    if (answer)
        save(session, record, answer);
    else
        print_unaided(session, record, findings);
    json_decref(answer);
    json_decref(findings);
}
