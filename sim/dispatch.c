#include "core/limits.h"
#include "sim/abi.h"
#include "sim/constructors.h"
#include "sim/hostcall.h"
#include "sim/printf.h"

#include <inttypes.h>

#define NO_END UINT64_MAX

static bool check_shape(const Launch *launch, Diag *diag)
{
    uint64_t group_items = 1, grid_items = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!launch->grid[axis] || !launch->group[axis])
            return diag_error(diag, NO_LOC, "the grid and the workgroup must not be empty");
        group_items *= MIN_OF(launch->group[axis], LIMIT_GROUP_ITEMS + 1);
        if (__builtin_mul_overflow(grid_items, launch->grid[axis], &grid_items) ||
            grid_items > LIMIT_GRID_ITEMS)
            return diag_error(diag, NO_LOC, "a grid has at most %" PRIu64 " work-items",
                              LIMIT_GRID_ITEMS);
    }
    return group_items <= LIMIT_GROUP_ITEMS ||
           diag_error(diag, NO_LOC, "a workgroup has at most %d work-items", LIMIT_GROUP_ITEMS);
}

/* Two ids share a trap temporary. */
static bool check_group_ids(const SimJob *job, Diag *diag)
{
    enum { MOST_GROUPS = 1 << 16 };
    const Target *target = job->kernel->target;
    return !target_has(target, FEATURE_GROUP_IDS_IN_TTMPS) ||
           MAX_OF(launch_groups_along(job->launch, 1), launch_groups_along(job->launch, 2)) <=
               MOST_GROUPS ||
           diag_error(diag, NO_LOC, "a grid on %s has at most %d workgroups along y or z",
                      target->name, MOST_GROUPS);
}

static bool map_program(const Program *program, Memory *memory, Diag *diag)
{
    FOR_EACH(segment, &program->segments)
        if (segment->size)
            return memory_find(memory, segment->address) || program_map(program, memory, diag);
    return true;
}

void dispatch_prepare_workers(Dispatch *dispatch, unsigned count)
{
    Simulator *simulator = dispatch->simulator;
    const Kernel *kernel = dispatch->job.kernel;
    uint64_t end = kernel->abi == ABI_LISTING || kernel->abi == ABI_SHADER ? kernel->end : NO_END;
    while (simulator->workers.count < count)
        VEC_PUSH(&simulator->workers, HEAP_NEW(Worker, 1));
    for (; dispatch->worker_count < count; dispatch->worker_count++) {
        Worker *worker = simulator->workers.items[dispatch->worker_count];
        worker_note_dirty(worker);
        worker->dirty_vgprs = MAX_OF(worker->dirty_vgprs, dispatch->startup.vgprs);
        worker->dirty_agprs = MAX_OF(worker->dirty_agprs, dispatch->startup.agprs);
        worker->waves = worker->instructions = 0;
        worker->work = (ThreadWork){0};
        worker->observers = dispatch->job.observers;
        worker->runs_alone = false;
        if (worker->engine && worker->engine_end == end && worker->engine_target == kernel->target)
            continue;
        if (worker->engine)
            engine_free(worker->engine);
        worker->engine = engine_new(kernel->target, &simulator->code, simulator->host);
        worker->engine_end = end;
        worker->engine_target = kernel->target;
        memset(worker->item_id_size, 0, sizeof worker->item_id_size);
        memset(worker->fetches, 0, sizeof worker->fetches);
        if (end != NO_END)
            engine_end_at(worker->engine, end);
    }
}

/* A fault of theirs is the launch's, and comes before any of its own. */
static bool run_constructors(Dispatch *dispatch, Diag *diag)
{
    SimResult result;
    bool ok = constructors_run_once(dispatch->simulator, &dispatch->job, &result, diag);
    if (result.printed.length)
        dispatch->printed_by_constructors = arena_string(&dispatch->arena, result.printed.data);
    if (result.fault) {
        findings_add(&dispatch->faults, result.fault);
        atomic_store(&dispatch->faulted_group, 0);
    }
    sim_result_free(&result);
    return ok;
}

Dispatch *dispatch_create(Simulator *simulator, const SimJob *job, Diag *diag)
{
    const Launch *launch = job->launch;
    if (!check_shape(launch, diag) || !check_group_ids(job, diag) ||
        !map_program(simulator->program, job->memory, diag))
        return NULL;
    Dispatch *dispatch = HEAP_NEW(Dispatch, 1);
    dispatch->simulator = simulator;
    dispatch->job = *job;
    dispatch->splits_barriers = target_has(job->kernel->target, FEATURE_SPLIT_BARRIERS);
    dispatch->passes = job->observer_count && job->observers[0].pass;
    for (size_t i = 1; i < job->observer_count; i++)
        dispatch->passes &= !job->observers[i].before && !job->observers[i].after;
    dispatch->shared.garbage_seed = job->launch->garbage_seed;
    atomic_init(&dispatch->shared.gds, job->gds);
    pthread_mutex_init(&dispatch->shared.lock, NULL);
    FOR_EACH(setting, &launch->gws)
        shared_gds(&dispatch->shared)->resources[setting->resource].count = setting->count;
    for (unsigned axis = 0; axis < 3; axis++)
        dispatch->groups_along[axis] = launch_groups_along(launch, axis);
    dispatch->group_count = launch_group_count(launch);
    dispatch->step_limit = launch->max_steps ? launch->max_steps : UINT64_MAX;
    dispatch->watchdog.limit = launch->work_limit ? launch->work_limit : DEFAULT_WORK_LIMIT;
    atomic_store(&dispatch->faulted_group, NO_GROUP);

    RuntimeAddresses addresses;
    if (!run_constructors(dispatch, diag) || !abi_lay_out_memory(dispatch, &addresses, diag) ||
        !abi_plan_registers(dispatch, &addresses, diag)) {
        dispatch_finish(dispatch, NULL);
        return NULL;
    }
    simulator->launches++;
    dispatch_prepare_workers(dispatch, 1);
    return dispatch;
}

void dispatch_finish(Dispatch *dispatch, SimResult *result)
{
    SimResult outcome = {.fault = dispatch_fault(dispatch),
                         .printed = *dispatch_printed(dispatch),
                         .registers = dispatch->registers,
                         .storage = dispatch->faults};
    for (unsigned i = 0; i < dispatch->worker_count; i++) {
        outcome.waves += dispatch->simulator->workers.items[i]->waves;
        outcome.instructions += dispatch->simulator->workers.items[i]->instructions;
    }
    if (result)
        *result = outcome;
    else
        sim_result_free(&outcome);
    if (!dispatch->job.gds)
        free(atomic_load(&dispatch->shared.gds));
    pthread_mutex_destroy(&dispatch->shared.lock);
    arena_free(&dispatch->arena);
    free(dispatch);
}

void dispatch_report(Dispatch *dispatch, const Group *group, unsigned wave, WaveFault fault)
{
    /* What has been written and found when a fault stops the launch depends on the order. */
    if (dispatch->is_split) {
        dispatch_abandon(group, SPLIT_IN_ORDER);
        return;
    }
    pthread_mutex_lock(&dispatch->shared.lock);
    if (group->index < atomic_load(&dispatch->faulted_group)) {
        Finding finding = {
            .kind = fault.kind,
            .message = fault.message,
            .place = program_place(dispatch_program(dispatch), group->waves[wave].wave->pc,
                                   &dispatch->arena),
            .group = {group->id[0], group->id[1], group->id[2]},
            .wave = wave,
            .lane = fault.lane,
        };
        findings_add(&dispatch->faults, &finding);
        atomic_store(&dispatch->faulted_group, group->index);
    }
    pthread_mutex_unlock(&dispatch->shared.lock);
}

void dispatch_abandon(const Group *group, SplitOutcome reason)
{
    _Atomic(SplitOutcome) *outcome = &group->dispatch->split_outcome;
    SplitOutcome present = atomic_load(outcome);
    while (present < reason && !atomic_compare_exchange_weak(outcome, &present, reason))
        continue;
}

void dispatch_run_alone(const Group *group, SplitOutcome reason)
{
    Worker *worker = group_slot(group)->worker;
    dispatch_abandon(group, reason);
    if (worker->runs_alone)
        return;
    worker->runs_alone = true;
    pthread_rwlock_unlock(&group->dispatch->running);
    pthread_rwlock_wrlock(&group->dispatch->running);
}

void dispatch_restart(Dispatch *dispatch)
{
    dispatch->worker_count = 0;
    dispatch->watchdog = (Watchdog){.limit = dispatch->watchdog.limit};
    dispatch->hung = false;
    atomic_store(&dispatch->split_outcome, SPLIT_DONE);
    atomic_store(&dispatch->next_group, 0);
    memset(dispatch->registers.written, 0, sizeof dispatch->registers.written);
}

const SimJob *dispatch_job(const Dispatch *dispatch)
{
    return &dispatch->job;
}

const Program *dispatch_program(const Dispatch *dispatch)
{
    return dispatch->simulator->program;
}

const Target *dispatch_target(const Dispatch *dispatch)
{
    return dispatch->job.kernel->target;
}

unsigned dispatch_wave_lanes(const Dispatch *dispatch)
{
    return target_wave_lanes(dispatch_target(dispatch));
}

uint32_t dispatch_lds_bytes(const Dispatch *dispatch)
{
    return dispatch->startup.lds_bytes;
}

const Finding *dispatch_fault(const Dispatch *dispatch)
{
    return dispatch->faults.list.count ? &VEC_LAST(&dispatch->faults.list) : NULL;
}

const Text *dispatch_printed(Dispatch *dispatch)
{
    text_truncate(&dispatch->printed, 0);
    if (dispatch->printed_by_constructors)
        text_add(&dispatch->printed, dispatch->printed_by_constructors);
    if (dispatch->startup.printf_buffer)
        printf_render(dispatch_program(dispatch), dispatch->startup.printf_buffer,
                      &dispatch->printed);
    if (dispatch->startup.hostcall_buffer)
        hostcall_render(dispatch->startup.hostcall_buffer, &dispatch->printed);
    return &dispatch->printed;
}
