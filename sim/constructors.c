#include "sim/constructors.h"

#include "isa/object/constructors.h"
#include "sim/state.h"

/* The memory that holds this region has been initialised. */
#define GUARD_REGION "constructor guard"

/* A launch's limit is chosen for its kernel, which may do far less than the constructors. */
enum { LEAST_STEP_LIMIT = 1 << 24 };

static bool run_init_kernel(Simulator *simulator, const SimJob *job, const Kernel *kernel,
                            SimResult *result, Diag *diag)
{
    uint64_t limit = job->launch->max_steps;
    Launch launch = {.grid = {1, 1, 1},
                     .group = {1, 1, 1},
                     .dimensions = 1,
                     .cancelled = job->launch->cancelled,
                     .garbage_seed = job->launch->garbage_seed,
                     .max_steps = limit ? MAX_OF(limit, LEAST_STEP_LIMIT) : 0};
    SimJob init = {.kernel = kernel, .launch = &launch, .memory = job->memory};
    SimResult own;
    bool ok = sim_run(simulator, &init, &own, diag);
    text_add(&result->printed, text_string(&own.printed));
    if (own.fault) {
        findings_add(&result->storage, own.fault);
        result->fault = &VEC_LAST(&result->storage.list);
    }
    sim_result_free(&own);
    return ok;
}

bool constructors_run_once(Simulator *simulator, const SimJob *job, SimResult *result, Diag *diag)
{
    const Program *program = simulator->program;
    *result = (SimResult){0};
    if (job->constructed || !program_has_init_kernel(program) ||
        (job->kernel && program_kernel_kind(program, job->kernel) == KERNEL_INIT) ||
        memory_named(job->memory, GUARD_REGION))
        return true;
    FOR_EACH(kernel, &program->kernels) {
        if (program_kernel_kind(program, kernel) != KERNEL_INIT)
            continue;
        if (!run_init_kernel(simulator, job, kernel, result, diag))
            return false;
        if (result->fault)
            return true;
    }
    return constructors_mark_run(job->memory, diag);
}

bool constructors_mark_run(Memory *memory, Diag *diag)
{
    return memory_add(memory, REGION_RUNTIME, GUARD_REGION, 1, diag) != NULL;
}
