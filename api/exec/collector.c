#include "api/exec/collector.h"

#include "api/exec/times.h"
#include "api/host/protocol.h"
#include "core/file.h"
#include "core/kernel_name.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_STEM = 64, MOST_REPEATED_CASES = 16 };

struct Collector {
    const ExecOptions *options;
    const Console *console;
    Arena arena;
    int listener;
    Text name;

    gcnsim_status status;
    uint64_t launches, repeats;
    NameMap shown;     /* the keys of findings */
    NameMap asked;     /* the symbols of kernels that have been launched, under --capture */
    bool *kernel_seen; /* for each --kernel */
    IntMap failures;   /* from the hash of a kernel's symbol, to how many launches had findings */
    bool explained_lines;
    OutputFile report;
    KernelTimes times;
};

static void say(const Collector *collector, const char *format, ...) PRINTF_LIKE(2, 3);

static void say(const Collector *collector, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    console_take_text(collector->console, CHANNEL_MESSAGES, &text);
}

Collector *collector_open(const ExecOptions *options, const Console *console, Diag *diag)
{
    Collector *collector = HEAP_NEW(Collector, 1);
    *collector = (Collector){.options = options, .console = console};
    collector->kernel_seen = ARENA_NEW(&collector->arena, bool, options->kernels.count);
    collector->listener = protocol_listen(&collector->name);
    if (collector->listener < 0)
        diag_error(diag, NO_LOC, "cannot listen to the drivers: %s", strerror(errno));
    else if (!options->report || output_open(&collector->report, options->report, diag))
        return collector;
    collector_free(collector);
    return NULL;
}

const char *collector_name(const Collector *collector)
{
    return text_string(&collector->name);
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Adds it to the set. False if it was there. */
static bool is_new(Collector *collector, NameMap *set, const char *key)
{
    if (name_map_get(set, key, strlen(key)))
        return false;
    name_map_put(set, arena_string(&collector->arena, key), strlen(key), collector);
    return true;
}

static bool wants_kernel(Collector *collector, const char *symbol)
{
    bool wanted = false;
    for (size_t i = 0; i < collector->options->kernels.count; i++)
        if (kernel_is_named(symbol, collector->options->kernels.items[i]))
            wanted = collector->kernel_seen[i] = true;
    return is_new(collector, &collector->asked, symbol) && wanted;
}

/* Returns whether any had not been shown before. */
static bool show_findings(Collector *collector, const json_t *run, const json_t *findings)
{
    bool any = false, lacks_line = false;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (!is_new(collector, &collector->shown, text_of(finding, "key"))) {
            collector->repeats++;
            continue;
        }
        json_int_t number = json_integer_value(json_object_get(run, "launch"));
        const char *kernel = kernel_display_name(&collector->arena, text_of(run, "kernel"));
        if (!any && number)
            say(collector, "gcnsim: in kernel %s, launch %" JSON_INTEGER_FORMAT " of %s:\n", kernel,
                number, text_of(run, "program"));
        else if (!any)
            say(collector, "gcnsim: in the runtime's kernel %s, for %s:\n", kernel,
                text_of(run, "program"));
        say(collector, "%s", text_of(finding, "text"));
        any = true;
        lacks_line |= number && !json_is_true(json_object_get(finding, "has_line"));
    }
    if (lacks_line && !collector->explained_lines)
        say(collector, "gcnsim: note: for source lines, build HIP code with -g\n");
    collector->explained_lines |= lacks_line;
    return any;
}

/* Makes a folder for a case's data, under a name that no earlier case has. */
static void reserve_case(Collector *collector, const char *symbol, json_t *answer)
{
    Arena *arena = &collector->arena;
    const char *folder = collector->options->capture, *stem = NULL;
    char *name = arena_printf(arena, "%.*s", LONGEST_STEM, kernel_bare_name(arena, symbol));
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    Diag diag = {0};
    bool possible = folder_make(folder, &diag);
    for (unsigned number = 1; possible && !stem; number++) {
        const char *path = arena_printf(arena, "%s%s%s-%u", folder,
                                        ends_with(folder, "/") ? "" : "/", name, number);
        if (access(arena_printf(arena, "%s.case", path), F_OK) == 0)
            continue;
        if (mkdir(path, 0777) == 0)
            stem = path;
        else if (errno != EEXIST)
            possible = diag_error_in(&diag, path, "cannot write: %s", strerror(errno));
    }
    console_take_diag(collector->console, &diag);
    char *resolved = stem ? output_resolve(stem) : NULL;
    if (resolved)
        json_object_update_new(
            answer, json_pack("{so so}", "save", json_text(resolved), "shown", json_text(stem)));
    free(resolved);
}

/* A kernel that goes wrong in every launch must not fill the disk. */
static bool has_room_for_failure(Collector *collector, const char *symbol)
{
    uint64_t count = ++int_map_at(&collector->failures, hash_bytes(symbol, strlen(symbol)))->number;
    if (count == MOST_REPEATED_CASES + 1)
        say(collector, "gcnsim: note: further launches of %s are saved only for a new finding\n",
            kernel_display_name(&collector->arena, symbol));
    return count <= MOST_REPEATED_CASES;
}

static bool should_save(Collector *collector, const json_t *message, const char *symbol,
                        bool has_news)
{
    bool failed = json_array_size(json_object_get(message, "findings")) > 0;
    return (failed && has_room_for_failure(collector, symbol)) || has_news ||
           json_is_true(json_object_get(message, "wanted"));
}

static void take_launch(Collector *collector, const json_t *message, json_t *answer)
{
    const json_t *run = json_object_get(message, "launch");
    const char *status = text_of(run, "status");
    collector->launches++;
    if (string_equal(status, "fault"))
        collector->status = GCNSIM_FAULT;
    else if (string_equal(status, "finding") && collector->status == GCNSIM_OK)
        collector->status = GCNSIM_FINDING;
    bool has_news = show_findings(collector, run, json_object_get(message, "findings"));
    if (collector->options->capture &&
        should_save(collector, message, text_of(run, "kernel"), has_news))
        reserve_case(collector, text_of(run, "kernel"), answer);
    times_add(&collector->times, run, json_string_value(json_object_get(message, "page")));
    if (collector->report.stream) {
        char *line = json_line(run);
        fprintf(collector->report.stream, "%s\n", line);
        free(line);
    }
}

static void serve(Collector *collector, int connection)
{
    json_t *message = protocol_receive(connection), *answer = json_object();
    if (json_object_get(message, "say"))
        say(collector, "%s", text_of(message, "say"));
    json_int_t status = json_integer_value(json_object_get(message, "status"));
    if (status > collector->status && status <= GCNSIM_FAULT)
        collector->status = (gcnsim_status)status;
    if (json_object_get(message, "first"))
        json_object_set_new(answer, "wanted",
                            json_boolean(wants_kernel(collector, text_of(message, "first"))));
    if (json_object_get(message, "launch"))
        take_launch(collector, message, answer);
    if (message)
        protocol_send(connection, answer);
    json_decref(answer);
    json_decref(message);
    close(connection);
}

void collector_serve_until(Collector *collector, int wake)
{
    struct pollfd files[] = {{collector->listener, POLLIN, 0}, {wake, POLLIN, 0}};
    while (!files[1].revents && TEMP_FAILURE_RETRY(poll(files, COUNT_OF(files), -1)) > 0) {
        int connection = files[0].revents ? protocol_accept(collector->listener) : -1;
        if (connection >= 0)
            serve(collector, connection);
    }
}

static void note_what_is_missing(const Collector *collector, Diag *diag)
{
    const ExecOptions *options = collector->options;
    if (collector->repeats)
        diag_note(diag, NO_LOC, "these findings were repeated %" PRIu64 " time%s",
                  collector->repeats, plural(collector->repeats));
    if (!collector->launches && collector->status == GCNSIM_OK &&
        (options->checks || options->timed))
        diag_warning(diag, NO_LOC, "the program launched no kernel, so nothing was %s",
                     options->checks ? "checked" : "timed");
    for (size_t i = 0; i < options->kernels.count; i++)
        if (!collector->kernel_seen[i])
            diag_warning(diag, NO_LOC, "the program launched no kernel named '%s'",
                         options->kernels.items[i]);
}

gcnsim_status collector_conclude(Collector *collector, Diag *diag)
{
    const char *profile = collector->options->profile;
    Text table = {0};
    times_render(&collector->times, &table);
    console_take_text(collector->console, CHANNEL_MESSAGES, &table);
    note_what_is_missing(collector, diag);
    bool written = !collector->report.stream || output_commit(&collector->report, diag);
    written &= !profile || times_write_page(&collector->times, profile, diag);
    return written || collector->status != GCNSIM_OK ? collector->status : GCNSIM_ERROR;
}

void collector_free(Collector *collector)
{
    if (collector->listener >= 0)
        close(collector->listener);
    output_discard(&collector->report);
    times_free(&collector->times);
    name_map_free(&collector->shown);
    name_map_free(&collector->asked);
    int_map_free(&collector->failures);
    text_free(&collector->name);
    arena_free(&collector->arena);
    free(collector);
}
