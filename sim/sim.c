#include "core/parallel.h"
#include "sim/hostcall.h"
#include "sim/state.h"

#include <fenv.h>

static bool choose_host(const char *name, HostPath *path, Diag *diag)
{
    *path = best_host_path();
    if (name && !host_path_parse(name, "the host path", path, NO_LOC, diag))
        return false;
    return host_path_available(*path) ||
           diag_error(diag, NO_LOC, "this host or this build has no %s path", name);
}

/* Instructions are fetched from a copy, so that what is decoded holds for every launch. */
static bool copy_code(Simulator *simulator, Diag *diag)
{
    FOR_EACH(segment, &simulator->program->segments) {
        if (!segment->executable || !segment->size)
            continue;
        Region *region = memory_add_at(&simulator->code, REGION_PROGRAM, segment->name,
                                       segment->address, segment->size, diag);
        if (!region)
            return false;
        if (segment->bytes)
            memcpy(region->bytes, segment->bytes, segment->size);
        region->read_only = true;
    }
    return true;
}

Simulator *sim_create(const Program *program, const char *host, Diag *diag)
{
    Simulator *simulator = HEAP_NEW(Simulator, 1);
    simulator->program = program;
    simulator->calls_host = hostcall_is_used(program);
    if (choose_host(host, &simulator->host, diag) && copy_code(simulator, diag))
        return simulator;
    sim_free(simulator);
    return NULL;
}

void sim_free(Simulator *simulator)
{
    if (!simulator)
        return;
    FOR_EACH(worker, &simulator->workers) {
        int_map_free(&(*worker)->inst_indices);
        worker_free(*worker);
    }
    VEC_FREE(&simulator->workers);
    memory_free(&simulator->code);
    free(simulator);
}

static void work(void *context, unsigned worker)
{
    Dispatch *dispatch = context;
    /* A program that embeds us may have changed the rounding mode, or flush denormals. */
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    if (dispatch->is_split)
        pthread_rwlock_rdlock(&dispatch->running);
    scheduler_run_all(dispatch, dispatch->simulator->workers.items[worker]);
    if (dispatch->is_split)
        pthread_rwlock_unlock(&dispatch->running);
    fesetenv(&callers);
}

/* One thread keeps the order of printed lines the same on every run. */
static bool needs_one_thread(const Dispatch *dispatch)
{
    return dispatch->startup.hostcall_buffer ||
           dispatch->simulator->program->printf_formats.count || dispatch->group_count == 1;
}

/* False, with the launch as it was, if its observers must see it in order. */
static bool run_split(Dispatch *dispatch, unsigned width)
{
    const Observer *whole = dispatch->job.observers;
    /* Observers do not see the first group's LDS copied back. */
    if (dispatch->job.observer_count > 1 || !whole->split || needs_one_thread(dispatch) ||
        dispatch->startup.lds_images.count || dispatch_fault(dispatch))
        return false;
    Observer *parts = HEAP_NEW(Observer, width);
    SplitOutcome outcome = SPLIT_AGAIN;
    pthread_rwlock_init(&dispatch->running, NULL);
    dispatch->is_split = true;
    while (outcome == SPLIT_AGAIN && whole->split(whole->self, dispatch, width, parts)) {
        dispatch_prepare_workers(dispatch, width);
        for (unsigned i = 0; i < width; i++)
            dispatch->simulator->workers.items[i]->observers = &parts[i];
        pool_run(dispatch->job.launch->pool, width, work, dispatch);
        outcome = whole->join(whole->self, dispatch);
        if (outcome != SPLIT_DONE)
            dispatch_restart(dispatch);
    }
    dispatch->is_split = false;
    pthread_rwlock_destroy(&dispatch->running);
    free(parts);
    return outcome == SPLIT_DONE;
}

bool sim_run(Simulator *simulator, const SimJob *job, SimResult *result, Diag *diag)
{
    *result = (SimResult){0};
    Dispatch *dispatch = dispatch_create(simulator, job, diag);
    if (!dispatch)
        return false;
    unsigned width = needs_one_thread(dispatch)
                         ? 1
                         : parallel_width(job->launch->threads, dispatch->group_count);
    double start = clock_seconds();
    if (!job->observer_count || !run_split(dispatch, width)) {
        width = job->observer_count ? 1 : width;
        dispatch_prepare_workers(dispatch, width);
        pool_run(job->launch->pool, width, work, dispatch);
    }
    double seconds = clock_seconds() - start;
    dispatch_finish(dispatch, result);
    result->seconds = seconds;
    return true;
}

void sim_result_free(SimResult *result)
{
    text_free(&result->printed);
    free(result->registers.vector);
    findings_free(&result->storage);
    *result = (SimResult){0};
}
