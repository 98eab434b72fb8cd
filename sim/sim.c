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
    FOR_EACH(worker, &simulator->workers)
        worker_free(*worker);
    VEC_FREE(&simulator->workers);
    int_map_free(&simulator->inst_indices);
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
    scheduler_run_all(dispatch, dispatch->simulator->workers.items[worker]);
    fesetenv(&callers);
}

bool sim_run(Simulator *simulator, const SimJob *job, SimResult *result, Diag *diag)
{
    *result = (SimResult){0};
    Dispatch *dispatch = dispatch_create(simulator, job, diag);
    if (!dispatch)
        return false;
    /* One thread keeps the order of printed lines the same on every run. */
    bool serial = job->observer_count || dispatch->startup.hostcall_buffer ||
                  simulator->program->printf_formats.count || dispatch->group_count == 1;
    unsigned width = serial ? 1 : parallel_width(job->launch->threads, dispatch->group_count);
    dispatch_prepare_workers(dispatch, width);
    double start = clock_seconds();
    pool_run(job->launch->pool, width, work, dispatch);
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
