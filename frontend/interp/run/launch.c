/* Runs a launch: workgroups over threads, and the waves of each in turn. */
#include "core/parallel.h"
#include "frontend/interp/run/groups.h"
#include "frontend/interp/run/order.h"
#include "frontend/interp/run/work.h"

enum { MAX_REPEATS = 6 };

static void worker_create(InterpWorker *worker, Interp *run)
{
    *worker = (InterpWorker){.run = run};
    worker->spare_frames = HEAP_NEW(Frame *, run->program->routines.count);
    objects_create(worker);
    if (run->options.track && run->program->awaited_loads.count)
        worker->handovers = ARENA_NEW(&worker->pool.arena, Handovers, 1);
    if (run->options.track)
        constructors_mark_stores(worker);
}

static void worker_free(InterpWorker *worker)
{
    groups_free(worker);
    if (worker->handovers)
        handovers_free(worker->handovers);
    objects_free(worker);
    FOR_EACH(frame, &worker->frames) {
        free((*frame)->cells);
        free((*frame)->waiting);
        free(*frame);
    }
    VEC_FREE(&worker->frames);
    VEC_FREE(&worker->printouts);
    free(worker->spare_frames);
    text_free(&worker->printed);
    arena_free(&worker->pool.arena);
    arena_free(&worker->messages);
}

static void begin_wave(InterpWorker *worker, unsigned index, uint64_t lanes)
{
    const InterpOptions *options = &worker->run->options;
    IrWave *wave = &worker->waves[index];
    wave->worker = worker;
    wave->index = index;
    wave->lanes = worker->run->program->wave_lanes;
    wave->signalled_at = 0;
    wave->tracks = options->track;
    wave->hurries = !options->track && !options->before_access;
    wave->steps = 0;
    wave->yield_at = MIN_OF(TIME_SLICE, worker->run->max_steps);
    wave->live = lanes & ~options->inactive_lanes;
    wave->state = wave->live ? WAVE_YIELDED : WAVE_ENDED;
    worker->result.waves += wave->live != 0;
    wave_enter(wave, worker->run->entry, wave->live);
}

static bool begin_group(InterpWorker *worker)
{
    Interp *run = worker->run;
    printf_flush_records(worker);
    uint64_t number = run->stopping ? run->group_count : run->next_group++;
    if (number >= run->group_count)
        return false;
    for (unsigned i = 0; i < worker->wave_count; i++)
        wave_release_frames(&worker->waves[i]);
    worker->group_number = number;
    worker->slices = 0;
    uint32_t items = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t along = launch_groups_along(run->launch, axis), size = run->launch->group[axis];
        worker->group[axis] = (uint32_t)(number % along);
        worker->size[axis] = MIN_OF(size, run->launch->grid[axis] - worker->group[axis] * size);
        number /= along;
        items *= worker->size[axis];
    }
    objects_begin_group(worker);
    unsigned lanes = run->program->wave_lanes;
    worker->wave_count = (unsigned)divide_up(items, lanes);
    worker->current = worker->wave_count - 1;
    for (unsigned i = 0; i < worker->wave_count; i++)
        begin_wave(worker, i, low_bits(MIN_OF(items - i * lanes, lanes)));
    return true;
}

static IrWave *cancel(IrWave *wave)
{
    wave_fail(wave, wave->next, first_lane(wave->live), INTERP_STEP_LIMIT, FAULT_CANCELLED,
              CANCELLED_MESSAGE);
    wave->worker->run->stopping = true;
    printf_flush_records(wave->worker);
    return NULL;
}

/* The wave to run now; NULL when nothing is left, or after a failure. */
static IrWave *schedule(InterpWorker *worker)
{
    IrWave *wave = &worker->waves[worker->current];
    if (worker->result.outcome != INTERP_RUNNING) {
        worker->run->stopping = true;
        printf_flush_records(worker);
        return NULL;
    }
    if (worker->wave_count && wave->state == WAVE_RUNNING)
        return wave;
    if (wave->state == WAVE_ENDED)
        work_note_end(worker);
    if (worker->wave_count && wave->state == WAVE_YIELDED && worker->run->program->polls) {
        /* It may be waiting for a workgroup that has failed, or will not begin now. */
        if (worker->run->stopping) {
            worker->result.outcome = INTERP_DONE;
            return NULL;
        }
        group_end_slice(worker);
    }
    do {
        for (unsigned i = 1; i <= worker->wave_count; i++) {
            wave = &worker->waves[(worker->current + i) % worker->wave_count];
            if (wave->state == WAVE_YIELDED) {
                worker->current = wave->index;
                wave->state = WAVE_RUNNING;
                return launch_is_cancelled(worker->run->launch) ? cancel(wave) : wave;
            }
        }
    } while (barrier_release(worker) || begin_group(worker) || group_resume(worker));
    worker->result.outcome = INTERP_DONE;
    return NULL;
}

static inline void run_op(IrWave *wave)
{
    const InterpOp *op = wave->next++;
    wave->steps += op->begins;
    op->run(wave, op);
}

static void run_worker(void *context, unsigned index)
{
    InterpWorker *worker = &((Interp *)context)->workers[index];
    watchdog_start_thread(&worker->run->watchdog);
    for (IrWave *wave; (wave = schedule(worker));) {
        uint64_t before = wave->steps;
        for (bool weighs = ++worker->turns % TURNS_PER_SAMPLE == 0;
             weighs && wave->state == WAVE_RUNNING; run_op(wave))
            work_weigh(worker, wave->next, TURNS_PER_SAMPLE);
        while (wave->state == WAVE_RUNNING)
            run_op(wave);
        worker->result.instructions += wave->steps - before;
    }
    watchdog_finish_thread(&worker->run->watchdog, &worker->thread_work);
}

static int compare_printouts(const void *left, const void *right)
{
    const Printout *a = left, *b = right;
    return a->group != b->group ? (a->group > b->group) - (a->group < b->group)
                                : (a->begin > b->begin) - (a->begin < b->begin);
}

static void collect_printed(Interp *run)
{
    Text all = {0};
    VEC(Printout) printouts = {0};
    for (InterpWorker *worker = run->workers; worker < run->workers + run->worker_count; worker++) {
        FOR_EACH(printout, &worker->printouts)
            VEC_PUSH(&printouts, (Printout){printout->group, all.length + printout->begin,
                                            all.length + printout->end});
        text_add_bytes(&all, text_string(&worker->printed), worker->printed.length);
    }
    if (printouts.count)
        qsort(printouts.items, printouts.count, sizeof(Printout), compare_printouts);
    text_truncate(&run->printed, run->constructors ? run->constructors->printed.length : 0);
    FOR_EACH(printout, &printouts)
        text_add_bytes(&run->printed, all.data + printout->begin, printout->end - printout->begin);
    VEC_FREE(&printouts);
    text_free(&all);
}

/* Of several failures, that of the first workgroup is reported. */
static void collect_result(Interp *run)
{
    const InterpWorker *first = run->workers;
    uint64_t waves = 0, instructions = 0;
    bool printed = false;
    for (const InterpWorker *worker = first; worker < run->workers + run->worker_count; worker++) {
        waves += worker->result.waves;
        instructions += worker->result.instructions;
        printed |= worker->printouts.count != 0;
        if (worker->result.outcome > INTERP_DONE &&
            (first->result.outcome == INTERP_DONE || worker->group_number < first->group_number))
            first = worker;
    }
    run->result = first->result;
    run->result.waves = waves;
    run->result.instructions = instructions;
    if (printed)
        collect_printed(run);
}

/* Runs what precedes the next IR instruction, so that a stepped run always rests before one. */
static void settle(Interp *run)
{
    InterpWorker *worker = run->workers;
    for (IrWave *wave; (wave = schedule(worker)) && !wave->next->begins;)
        run_op(wave);
    collect_result(run);
}

static void refuse(Interp *run, const char *message)
{
    InterpWorker *worker = run->workers;
    worker->run = run;
    worker->result.outcome = INTERP_UNSUPPORTED;
    worker->result.finding = (Finding){.kind = "unsupported",
                                       .message = arena_string(&worker->messages, message),
                                       .lane = NO_LANE,
                                       .count = 1};
}

Interp *launch_routine(const InterpProgram *program, const Routine *entry, const Launch *launch,
                       Memory *memory, const InterpOptions *options)
{
    Interp *run = HEAP_NEW(Interp, 1);
    run->program = program;
    run->entry = entry;
    run->launch = launch;
    run->memory = memory;
    run->options = *options;
    run->max_steps = launch->max_steps ? launch->max_steps : UINT64_MAX;
    run->watchdog.limit = launch->work_limit ? launch->work_limit : DEFAULT_WORK_LIMIT;
    run->group_count = launch_group_count(launch);
    bool serial = options->track || options->before_access || run->group_count == 1;
    run->thread_count = serial ? 1 : parallel_width(launch->threads, run->group_count);
    run->workers = HEAP_NEW(InterpWorker, run->thread_count);
    run->worker_count = 1;

    Diag diag = {0};
    if ((uint64_t)launch->group[0] * launch->group[1] * launch->group[2] > LIMIT_GROUP_ITEMS)
        refuse(run, "the workgroup is too large");
    else if (!interp_add_globals(program, memory, &diag))
        refuse(run, diag_first_error(&diag)->message);
    else if (constructors_run(run))
        worker_create(run->workers, run);
    else
        *run->workers = (InterpWorker){.run = run, .result = run->constructors->result};
    diag_free(&diag);
    settle(run);
    return run;
}

Interp *interp_start(const InterpProgram *program, const Launch *launch, Memory *memory,
                     const InterpOptions *options)
{
    return launch_routine(program, program->routines.items[0], launch, memory, options);
}

static void undo_stores(Interp *run)
{
    InterpWorker *worker = run->workers;
    for (size_t i = 0; i < worker->region_count; i++)
        shadow_undo(&worker->regions[i]);
    FOR_EACH(object, &worker->lds)
        shadow_undo(object);
}

void interp_undo(Interp *run)
{
    for (; run; run = run->constructors)
        undo_stores(run);
}

/* Starts again, now knowing which loads race with later stores. */
static void repeat(Interp *run)
{
    InterpWorker *worker = run->workers;
    undo_stores(run);
    worker_free(worker);
    worker_create(worker, run);
    run->next_group = 0;
    run->stopping = run->found_race = false;
    run_worker(run, 0);
}

const InterpResult *interp_run(Interp *run)
{
    if (run->result.outcome != INTERP_RUNNING)
        return &run->result;
    double start = clock_seconds();
    while (run->worker_count < run->thread_count)
        worker_create(&run->workers[run->worker_count++], run);
    pool_run(run->launch->pool, run->worker_count, run_worker, run);
    for (unsigned i = 0; i < MAX_REPEATS && run->found_race; i++)
        repeat(run);
    collect_result(run);
    if (run->found_race && run->result.outcome == INTERP_DONE) {
        run->result.outcome = INTERP_INDETERMINATE;
        run->result.finding = (Finding){.kind = "indeterminate",
                                        .message = "work-items race in too many ways to follow",
                                        .lane = NO_LANE,
                                        .count = 1};
    }
    run->result.seconds = clock_seconds() - start;
    return &run->result;
}

bool interp_step(Interp *run)
{
    if (run->result.outcome != INTERP_RUNNING)
        return false;
    InterpWorker *worker = run->workers;
    IrWave *wave = &worker->waves[worker->current];
    do {
        work_weigh(worker, wave->next, STEPPING_SLOWDOWN);
        run_op(wave);
    } while (wave->state == WAVE_RUNNING && !wave->next->begins);
    worker->result.instructions++;
    settle(run);
    return run->result.outcome == INTERP_RUNNING;
}

const InterpResult *interp_result(const Interp *run)
{
    return &run->result;
}

const Text *interp_printed(const Interp *run)
{
    return &run->printed;
}

void interp_free(Interp *run)
{
    if (!run)
        return;
    for (unsigned i = 0; i < run->worker_count; i++)
        worker_free(&run->workers[i]);
    free(run->workers);
    interp_free(run->constructors);
    int_map_free(&run->racy);
    text_free(&run->printed);
    free(run);
}
