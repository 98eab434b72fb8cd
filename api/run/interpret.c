#include "api/run/execute.h"
#include "core/fold.h"
#include "core/parallel.h"
#include "frontend/ir/ir.h"

#include <inttypes.h>

static void pass_on_stores(void *context, const InterpAccess *access)
{
    const StoreListener *listener = context;
    if (access->in_memory && access->kind != INTERP_LOAD)
        listener->stored(listener->self, access->address, access->size);
}

/* The value in each active lane, with equal neighbours joined. */
static void add_lane_values(const Interp *run, unsigned wave, uint64_t active, const IrInst *inst,
                            Text *line)
{
    Text values[WAVE_LANES] = {0}, folded = {0};
    const char *texts[WAVE_LANES];
    FOR_EACH_BIT(lane, active)
        interp_print_value(run, wave, 0, inst, (unsigned)lane, &values[lane]);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        texts[lane] = text_string(&values[lane]);
    fold_lane_texts(texts, UINT64_MAX, &folded);
    if (folded.length)
        text_printf(line, "  %s", folded.data);
    text_free(&folded);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        text_free(&values[lane]);
}

static void run_traced(Interp *run, unsigned lanes, FILE *trace)
{
    Text line = {0};
    for (bool running = interp_result(run)->outcome == INTERP_RUNNING; running;) {
        unsigned wave = interp_current_wave(run);
        InterpWave before = interp_wave(run, wave);
        const IrInst *inst = interp_frame_inst(run, wave, 0);
        running = interp_step(run);
        text_truncate(&line, 0);
        text_printf(&line,
                    "(%" PRIu32 ",%" PRIu32 ",%" PRIu32 ") wave %u  line %" PRIu32
                    "  exec %0*" PRIx64 "  ",
                    before.group[0], before.group[1], before.group[2], wave, loc_line(inst->loc),
                    (int)lanes / 4, before.active);
        ir_print_inst(&line, inst);
        if (running && inst->next && interp_wave(run, wave).depth == before.depth)
            add_lane_values(run, wave, before.active, inst, &line);
        fprintf(trace, "%s\n", line.data);
    }
    text_free(&line);
}

bool execute_interpreted(Setup *setup, FILE *trace, const StoreListener *listener,
                         SimResult *result, Diag *diag)
{
    InterpOptions options = {.before_access = listener ? pass_on_stores : NULL,
                             .context = (void *)listener};
    Interp *run =
        interp_start(setup->entry->interpreted, &setup->launch, &setup->device->memory, &options);
    double start = clock_seconds();
    if (trace)
        run_traced(run, target_wave_lanes(&setup->entry->target), trace);
    else
        interp_run(run);
    bool supported = entry_take_result(setup->entry, run, result, diag);
    result->seconds = clock_seconds() - start; /* which stepping does not count */
    interp_free(run);
    return supported;
}
