/* A module's constructors have a run of their own, whose stores are the kernel's initial values. */
#include "frontend/interp/run/machine.h"

bool constructors_run(Interp *run)
{
    if (!run->program->constructors || run->options.constructed ||
        run->entry == run->program->constructors)
        return true;
    Launch *launch = &run->one_item;
    *launch = *run->launch;
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->grid[axis] = launch->group[axis] = 1;
        launch->offset[axis] = 0;
    }
    InterpOptions options = run->options;
    options.inactive_lanes = 0;
    options.poison = NULL;
    run->constructors =
        launch_routine(run->program, run->program->constructors, launch, run->memory, &options);
    const InterpResult *result = interp_run(run->constructors);
    text_add(&run->printed, text_string(interp_printed(run->constructors)));
    return result->outcome == INTERP_DONE;
}

static void mark_stores(InterpWorker *worker, Object *object, const Object *before)
{
    for (uint64_t offset = before->touched.begin; offset < before->touched.end;) {
        unsigned first, size = 1;
        const Stored *stored = shadow_find(before, offset, &first);
        while (stored && first + size < stored->size &&
               shadow_find(before, offset + size, &(unsigned){0}) == stored)
            size++;
        if (stored)
            shadow_preset(
                worker, object, offset, size,
                value_slice(&worker->pool, stored->value, 8 * stored->size, 8 * first, 8 * size));
        offset += size;
    }
}

void constructors_mark_stores(InterpWorker *worker)
{
    const Interp *run = worker->run;
    for (size_t i = 0; run->constructors && i < run->program->variables.count; i++)
        if (!run->program->variables.items[i].slot)
            mark_stores(worker, worker->variables[i], run->constructors->workers->variables[i]);
}
