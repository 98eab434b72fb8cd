/* The session itself: its settings, its messages and its clock. */
#include "api/host/bundled_chip.h"
#include "api/host/environment.h"
#include "api/host/protocol.h"
#include "api/host/state.h"
#include "isa/object/wave_size.h"
#include "sim/check/check.h"
#include "sim/memory/port.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static Session the_session;

/* NULL if it is unset or empty. The program may change its environment, so this is a copy. */
static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? arena_string(&the_session.arena, value) : NULL;
}

static bool read_number(const char *name, uint64_t most, uint64_t *number, Diag *diag)
{
    const char *text = setting(name);
    return !text || (scalar_parse(SCALAR_U64, text, strlen(text), number) && *number <= most) ||
           diag_error(diag, NO_LOC, "%s cannot be '%s'", name, text);
}

static bool read_chip(SessionSettings *settings, const char *board, Diag *diag)
{
    const char *chip = setting(ENVIRONMENT_MCPU);
    if (board && !board_load(board, board, &settings->board, NO_LOC, diag))
        return false;
    if (!chip && board)
        chip = settings->board.target.name;
    if (!chip)
        settings->target = bundled_chip(diag);
    else if (!target_parse(chip, &settings->target, NO_LOC, diag))
        return false;
    if (!board)
        settings->board = board_for_target(&settings->target);
    settings->timed = board || setting(ENVIRONMENT_TIMING);
    /* A chip that has no board cannot be timed, but programs still ask how large it is. */
    if (!settings->board.compute_units && !settings->timed) {
        settings->board = board_for_target(default_target());
        snprintf(settings->board.name, sizeof settings->board.name, "%s", settings->target.name);
    }
    return true;
}

static bool read_settings(Session *session, Diag *diag)
{
    SessionSettings *settings = &session->settings;
    const char *checks = setting(ENVIRONMENT_CHECK);
    session->listener = setting(ENVIRONMENT_LISTENER);
    session->colour = setting(ENVIRONMENT_COLOUR);
    session->reports = setting(ENVIRONMENT_REPORT);
    session->profiles = setting(ENVIRONMENT_PROFILE);
    session->captures = setting(ENVIRONMENT_CAPTURE);
    settings->verbose = setting(ENVIRONMENT_VERBOSE);
    settings->clang = setting(ENVIRONMENT_CLANG);
    session->board_name = setting(ENVIRONMENT_DEVICE);
    uint64_t lanes = 0;
    return read_chip(settings, session->board_name, diag) &&
           read_number(ENVIRONMENT_WAVE, WAVE_LANES, &lanes, diag) &&
           target_choose_wave(&settings->target, (unsigned)lanes, diag) &&
           (!settings->timed || board_check_target(&settings->target, diag)) &&
           (!checks || check_parse_kinds(checks, NO_LOC, &settings->checks, diag)) &&
           read_number(ENVIRONMENT_MAX_STEPS, UINT64_MAX, &session->max_steps, diag) &&
           read_number(ENVIRONMENT_THREADS, LIMIT_THREADS, &session->threads, diag);
}

static uint64_t real_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS + (uint64_t)now.tv_nsec;
}

static void make_condition(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

static void lock_for_fork(void)
{
    pthread_mutex_lock(&the_session.loading);
    pthread_mutex_lock(&the_session.lock);
}

static void unlock_after_fork(void)
{
    pthread_mutex_unlock(&the_session.lock);
    pthread_mutex_unlock(&the_session.loading);
}

/* The threads of the pools and of running launches are gone, so what they held is abandoned. */
static void carry_on_in_child(void)
{
    FOR_EACH(launcher, &the_session.spare_launchers)
        (*launcher)->pool = pool_create();
    the_session.running = 0;
    make_condition(&the_session.idle);
    unlock_after_fork();
}

static void note_status(const Session *session, gcnsim_status status)
{
    json_decref(session_ask(session, json_pack("{si}", "status", status)));
}

static void open_session(void)
{
    Session *session = &the_session;
    Diag diag = {0};
    NumberGuard guard;
    number_guard_begin(&guard);
    if (read_settings(session, &diag)) {
        pthread_mutex_init(&session->loading, NULL);
        pthread_mutex_init(&session->lock, NULL);
        make_condition(&session->idle);
        session->gds = HEAP_NEW(Gds, 1);
        atomic_init(&session->modelled_clock, real_nanoseconds());
        session->device = gcnsim_open();
        pthread_atfork(lock_for_fork, unlock_after_fork, carry_on_in_child);
    }
    FOR_EACH(entry, &diag.entries)
        session_say(session, "%s: %s", entry->severity == SEVERITY_ERROR ? "error" : "warning",
                    entry->message);
    if (!session->device)
        note_status(session, GCNSIM_ERROR);
    if (session->device && session->settings.verbose)
        session_say(session, "%s runs on a simulated %s", program_invocation_short_name,
                    session->settings.target.name);
    diag_free(&diag);
    number_guard_end(&guard);
}

Session *session_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_session);
    return the_session.device ? &the_session : NULL;
}

const SessionSettings *session_settings(const Session *session)
{
    return &session->settings;
}

json_t *session_ask(const Session *session, json_t *message)
{
    json_t *answer = session->listener ? protocol_ask(session->listener, message) : NULL;
    json_decref(message);
    return answer;
}

void session_say(Session *session, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add(&text, "gcnsim: ");
    text_vprintf(&text, format, arguments);
    text_add_char(&text, '\n');
    va_end(arguments);
    json_t *answer = session_ask(session, json_pack("{so}", "say", json_text(text.data)));
    if (!answer)
        fputs(text.data, stderr);
    json_decref(answer);
    text_free(&text);
}

void session_note_fault(Session *session)
{
    note_status(session, GCNSIM_FAULT);
}

uint64_t session_clock(Session *session)
{
    return session->settings.timed ? atomic_load(&session->modelled_clock) : real_nanoseconds();
}

void session_spend_transfer(Session *session, uint64_t bytes)
{
    double bytes_per_nanosecond = session->settings.board.dram_gbps;
    if (session->settings.timed)
        session->modelled_clock += (uint64_t)((double)bytes / bytes_per_nanosecond) + 1;
}
