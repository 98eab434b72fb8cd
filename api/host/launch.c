/* Runs a session's launches. */
#include "api/host/state.h"
#include "sim/check/check.h"
#include "sim/memory/port.h"

#include <math.h>
#include <time.h>

/* After this long, a launch runs beside those that have not ended. */
enum { PATIENCE_NANOSECONDS = NANOSECONDS / 10 };

bool kernel_is_runtime_helper(const Kernel *kernel)
{
    return starts_with(kernel->signature.name, "__amd_rocclr_");
}

static void wait_for_turn(Session *session)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_nsec += PATIENCE_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / NANOSECONDS;
    deadline.tv_nsec %= NANOSECONDS;
    while (session->running &&
           pthread_cond_timedwait(&session->idle, &session->lock, &deadline) == 0)
        continue;
}

static Launcher *take_launcher(Session *session)
{
    if (session->spare_launchers.count)
        return VEC_POP(&session->spare_launchers);
    Launcher *launcher = HEAP_NEW(Launcher, 1);
    launcher->session = session;
    launcher->pool = pool_create();
    return launcher;
}

/* Returns whether the launch has the module's own Simulator, which serves one at a time. */
static bool begin(Session *session, const HostLaunch *launch, LaunchRecord *record)
{
    pthread_mutex_lock(&session->lock);
    wait_for_turn(session);
    session->running++;
    record->number = kernel_is_runtime_helper(launch->kernel) ? 0 : ++session->launches;
    record->module = session_module(session, launch->module);
    record->launcher = take_launcher(session);
    record->launcher->launch = launch;
    record->launcher->snapshots = session->captures ? snapshots_create() : NULL;
    launcher_borrow_regions(record->launcher);
    bool has_simulator = !record->module->running;
    record->module->running = true;
    pthread_mutex_unlock(&session->lock);
    return has_simulator;
}

static void end(Session *session, LaunchRecord *record, bool has_simulator)
{
    snapshots_free(record->launcher->snapshots);
    pthread_mutex_lock(&session->lock);
    if (has_simulator)
        record->module->running = false;
    VEC_PUSH(&session->spare_launchers, record->launcher);
    session->running--;
    pthread_cond_signal(&session->idle);
    pthread_mutex_unlock(&session->lock);
    buffers_release_retired(session);
    modules_release_retired(session);
    sim_result_free(&record->result);
    findings_free(&record->findings);
    timing_report_free(&record->timing);
    VEC_FREE(&record->launch.arguments);
    VEC_FREE(&record->gws);
}

static void bind(const Session *session, const HostLaunch *given, Launch *launch)
{
    const Kernel *kernel = given->kernel;
    launch->dimensions = given->dimensions;
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->grid[axis] = given->grid[axis];
        launch->group[axis] = given->group[axis];
        launch->offset[axis] = given->offset[axis];
    }
    launch->max_steps = session->max_steps;
    launch->threads = (unsigned)session->threads;
    if (given->kernarg) {
        launch->kernarg = given->kernarg;
        launch->kernarg_bytes = kernel->kernarg_bytes;
        launch->dynamic_lds_bytes =
            given->lds_bytes - MIN_OF(given->lds_bytes, kernel->descriptor.lds_bytes);
        return;
    }
    for (size_t i = 0; i < kernel->signature.param_count; i++) {
        const Param *param = &kernel->signature.params[i];
        VEC_PUSH(&launch->arguments,
                 param->kind == PARAM_LDS
                     ? (Argument){.param = *param, .lds_bytes = given->arguments[i].lds_bytes}
                     : (Argument){.param = *param, .value = given->arguments[i].value});
    }
}

static bool simulate(Session *session, Simulator *simulator, LaunchRecord *record, Diag *diag)
{
    const SessionSettings *settings = &session->settings;
    const HostLaunch *given = record->launcher->launch;
    /* A helper is watched only so that what is unwritten stays so when it is copied. */
    bool is_helper = kernel_is_runtime_helper(given->kernel);
    unsigned checks = settings->checks & (is_helper ? CHECK_UNINIT : ~0u);
    Checker *checker =
        checks ? checker_create(given->module->program, checks, &record->findings) : NULL;
    Observer observer = checker ? checker_observer(checker) : (Observer){0};
    record->launch.pool = record->launcher->pool;
    SimJob job = {.kernel = given->kernel,
                  .launch = &record->launch,
                  .memory = &record->launcher->memory,
                  .constructed = true,
                  .gds = session->gds,
                  .resident_waves = settings->board.compute_units * CU_SIMDS * SIMD_WAVES,
                  .may_be_answered = launch_may_be_answered,
                  .answer_context = record,
                  .observers = &observer,
                  .observer_count = checker != NULL};
    TimingOptions timing = {.board = &settings->board, .record_timeline = session->profiles};
    bool ran = settings->timed
                   ? timing_run(simulator, &job, &timing, &record->result, &record->timing, diag)
                   : sim_run(simulator, &job, &record->result, diag);
    checker_free(checker);
    if (is_helper)
        findings_free(&record->findings);
    return ran;
}

static void note_gws(const Session *session, LaunchRecord *record)
{
    for (uint32_t i = 0; session->captures && i < GWS_RESOURCES; i++)
        if (session->gds->resources[i].count > 0)
            VEC_PUSH(&record->gws, (GwsSetting){i, (uint32_t)session->gds->resources[i].count});
}

static void run(Session *session, Simulator *simulator, LaunchRecord *record, HostResult *outcome)
{
    Diag diag = {0};
    note_gws(session, record);
    outcome->start = session_clock(session);
    bool ran = simulate(session, simulator, record, &diag);
    if (session->settings.timed)
        session->modelled_clock += (uint64_t)ceil(record->timing.seconds * NANOSECONDS);
    outcome->end = session_clock(session);
    outcome->status = !ran ? LAUNCH_REFUSED : record->result.fault ? LAUNCH_FAULTED : LAUNCH_DONE;
    if (ran)
        launch_report(session, record);
    else
        session_say(session, "error: cannot launch %s: %s",
                    record->launcher->launch->kernel->signature.name,
                    diag_first_error(&diag)->message);
    outcome->printed = record->result.printed;
    record->result.printed = (Text){0};
    diag_free(&diag);
}

HostResult session_launch(Session *session, const HostLaunch *launch)
{
    HostResult outcome = {0};
    LaunchRecord record = {0};
    NumberGuard guard;
    number_guard_begin(&guard);
    bind(session, launch, &record.launch);
    record.wanted = session->captures && launch_is_wanted(session, launch->kernel);
    if (record.wanted)
        record.launch.threads = 1; /* so that its results can be expected of a replay */
    bool has_simulator = begin(session, launch, &record);
    Diag unused = {0}; /* the module's own Simulator was made in the same way */
    Simulator *spare = has_simulator ? NULL : sim_create(launch->module->program, NULL, &unused);
    run(session, spare ? spare : launch->module->simulator, &record, &outcome);
    sim_free(spare);
    end(session, &record, has_simulator);
    number_guard_end(&guard);
    return outcome;
}
