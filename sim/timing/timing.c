/* A timed run from start to end. */
#include "core/parallel.h"
#include "core/watchdog.h"
#include "sim/state.h"
#include "sim/timing/model.h"
#include "sim/timing/occupancy.h"

/*
 * Compute units take turns to run through a stretch of cycles, so that a unit's waves stay in the
 * host's caches. They meet only in the shared servers, whose delays can be wrong by the work that
 * those do in one stretch. The stretch therefore grows only while that work is small, and stays a
 * small share of the run.
 */
enum { SHORTEST_STRETCH = 128, LONGEST_STRETCH = 4096, TOLERATED_WORK = 512, SHARE_OF_RUN = 16 };

static void note_access(void *self, const Step *step, const Access *access)
{
    Model *model = self;
    if (access->space == SPACE_LDS || access->space == SPACE_GDS) {
        footprint_add_banks(&model->footprint, model->board, access);
        return;
    }
    const Group *group = step->group;
    uint64_t block =
        (uint64_t)group->slot * model->report->occupancy.group_waves + step->wave_index;
    /* An odd number of lines apart, so that the waves' first dwords spread over the sets. */
    uint64_t stride = align_up(group->scratch_bytes, 2 * LINE_BYTES) + 5 * LINE_BYTES;
    footprint_add_lines(&model->footprint, model->board, access,
                        access->space == SPACE_SCRATCH ? ADDRESS_SCRATCH + block * stride : 0);
}

static void fill_units(Model *model)
{
    unsigned count = model->board->compute_units;
    for (unsigned i = 0; i < count; i++) {
        model->units[i].index = i;
        for (unsigned simd = 0; simd < CU_SIMDS; simd++)
            model->units[i].simds[simd].next_slot = NEVER;
    }
    for (bool admitted = true; admitted;) {
        admitted = false;
        for (unsigned i = 0; i < count; i++)
            admitted |= unit_admit_group(model, &model->units[i], 0);
    }
}

static uint64_t next_stretch(const Model *model, uint64_t stretch)
{
    uint64_t backlog = hierarchy_backlog(&model->memory);
    if (backlog > 4 * stretch) /* a long queue is merely served in another order */
        return MIN_OF(stretch * 2, LONGEST_STRETCH);
    if (backlog > TOLERATED_WORK && backlog < 2 * stretch)
        return stretch / 2;
    return backlog < TOLERATED_WORK / 2 ? MIN_OF(stretch * 2, LONGEST_STRETCH) : stretch;
}

static void run_units(Model *model)
{
    unsigned count = (unsigned)MIN_OF(model->board->compute_units, model->group_count), first = 0;
    uint64_t stretch = SHORTEST_STRETCH;
    for (uint64_t start = 0; start != NEVER && !model->stopped; first = (first + 1) % count) {
        uint64_t end = start + stretch;
        model->memory.stretch_start = start;
        if (model->record_timeline)
            timeline_sample(model, start, false);
        start = NEVER;
        /* The first in a stretch is the first to be served, so that place goes round. */
        for (unsigned i = 0; i < count; i++) {
            uint64_t next = unit_run(model, &model->units[(first + i) % count], end);
            start = MIN_OF(start, next);
        }
        stretch =
            MAX_OF(MIN_OF(next_stretch(model, stretch), end / SHARE_OF_RUN), SHORTEST_STRETCH);
    }
    if (model->record_timeline)
        timeline_sample(model, model->report->cycles, true);
}

static void simulate(Model *model)
{
    hierarchy_init(&model->memory, model->board);
    model->units = HEAP_NEW(ComputeUnit, model->board->compute_units);
    fill_units(model);
    run_units(model);
    summarise_run(model);
    FOR_EACH(group, &model->groups)
        if (*group && (*group)->group)
            group_destroy((*group)->group);
    VEC_FREE(&model->groups);
    int_map_free(&model->costs);
    arena_free(&model->arena);
    free(model->units);
    hierarchy_free(&model->memory);
}

/* All resident waves share the host, so the first of them takes far longer to end than usual. */
static uint64_t work_limit_for(const Launch *launch)
{
    const uint64_t most_groups = 640;
    return DEFAULT_WORK_LIMIT / 64 * (64 + MIN_OF(launch_group_count(launch), most_groups));
}

static bool run_model(Model *model, Simulator *simulator, const SimJob *job, SimResult *result,
                      Diag *diag)
{
    VEC(Observer) observers = {0};
    for (size_t i = 0; i < job->observer_count; i++)
        VEC_PUSH(&observers, job->observers[i]);
    VEC_PUSH(&observers, (Observer){.self = model, .access = note_access});
    SimJob timed = *job;
    timed.observers = observers.items;
    timed.observer_count = observers.count;
    Launch launch = *job->launch;
    if (!launch.work_limit)
        launch.work_limit = work_limit_for(&launch);
    timed.launch = &launch;

    TimingReport *report = model->report;
    Dispatch *dispatch = model->dispatch = dispatch_create(simulator, &timed, diag);
    bool ok = dispatch != NULL;
    if (ok) {
        model->target = dispatch_program(dispatch)->target;
        report->board = model->board ? *model->board : board_for_target(model->target);
        model->board = &report->board;
        model->group_count = launch_group_count(job->launch);
        ok = occupancy_of(dispatch, model->board, &report->occupancy, diag);
        double start = clock_seconds();
        if (ok)
            simulate(model);
        dispatch_finish(dispatch, result);
        result->seconds = clock_seconds() - start;
    }
    VEC_FREE(&observers);
    return ok;
}

static bool run_with(Simulator *simulator, const SimJob *job, const TimingOptions *options,
                     Followed followed, SimResult *result, TimingReport *report, Diag *diag)
{
    *result = (SimResult){0};
    *report = (TimingReport){.detail_end = NEVER, .spans_end = NEVER};
    if (!board_check_target(simulator->program->target, diag))
        return false;
    Model *model = HEAP_NEW(Model, 1);
    model->board = options->board;
    model->record_timeline = options->record_timeline;
    model->followed = followed;
    model->report = report;
    bool ok = run_model(model, simulator, job, result, diag);
    free(model);
    return ok;
}

bool timing_run(Simulator *simulator, const SimJob *job, const TimingOptions *options,
                SimResult *result, TimingReport *report, Diag *diag)
{
    return run_with(simulator, job, options, (Followed){0}, result, report, diag);
}

bool timing_follow_wave(Simulator *simulator, const SimJob *job, const Board *board, uint64_t group,
                        unsigned wave, IssueCycles *cycles, Diag *diag)
{
    SimResult result;
    TimingReport report;
    bool ok = run_with(simulator, job, &(TimingOptions){.board = board},
                       (Followed){group, wave, cycles}, &result, &report, diag);
    sim_result_free(&result);
    timing_report_free(&report);
    return ok;
}

void timing_report_free(TimingReport *report)
{
    VEC_FREE(&report->instructions);
    VEC_FREE(&report->spans);
    VEC_FREE(&report->samples);
}
