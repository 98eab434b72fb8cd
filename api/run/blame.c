#include "api/run/blame.h"

#include "core/watchdog.h"
#include "frontend/ir/ir.h"
#include "sim/last_writer.h"

#include <string.h>

enum { WATCHING_SLOWDOWN = 128 };

typedef struct {
    uint64_t address, size;
    const IrInst *inst;
    uint64_t item;
} IrWriter;

typedef struct {
    IrWriter *items;
    size_t count;
} IrWriters;

static void note_ir_store(void *context, const InterpAccess *access)
{
    if (!access->in_memory || access->kind == INTERP_LOAD)
        return;
    FOR_EACH(writer, (IrWriters *)context) {
        if (access->address < writer->address + writer->size &&
            writer->address < access->address + access->size) {
            writer->inst = access->inst;
            writer->item = access->item;
        }
    }
}

static void blame_ir_writer(const Setup *setup, const IrWriter *writer, Blame *blame, Arena *arena)
{
    const Launch *launch = &setup->launch;
    uint64_t group_items = (uint64_t)launch->group[0] * launch->group[1] * launch->group[2];
    uint64_t group = writer->item / group_items;
    for (unsigned axis = 0; axis < 3; axis++) {
        blame->group[axis] = (uint32_t)(group % launch_groups_along(launch, axis));
        group /= launch_groups_along(launch, axis);
    }
    blame->wave = (uint32_t)(writer->item % group_items / WAVE_LANES);
    blame->lane = (int)(writer->item % group_items % WAVE_LANES);
    Text text = {0};
    ir_print_inst(&text, writer->inst);
    blame->place = (Place){.file = setup->source->name,
                           .line = loc_line(writer->inst->loc),
                           .column = loc_column(writer->inst->loc),
                           .text = arena_string(arena, text.data)};
    blame->found = true;
    text_free(&text);
}

static void blame_interpreted(Setup *setup, Blame *blames, size_t count, Arena *arena)
{
    IrWriters writers = {ARENA_NEW(arena, IrWriter, count), count};
    for (size_t i = 0; i < count; i++)
        writers.items[i] = (IrWriter){.address = blames[i].probe.address + blames[i].offset,
                                      .size = blames[i].size};
    InterpOptions options = {.before_access = note_ir_store, .context = &writers};
    Interp *run = interp_start(setup->interpreted, &setup->launch, &setup->memory, &options);
    interp_run(run);
    interp_free(run);
    for (size_t i = 0; i < count; i++)
        if (writers.items[i].inst)
            blame_ir_writer(setup, &writers.items[i], &blames[i], arena);
}

static LastWriter watch_for(const Setup *setup, const Blame *blame)
{
    LastWriter writer = {.target = &setup->target};
    RegRange range = blame->probe.registers;
    if (range.count) {
        unsigned dword = (unsigned)(blame->offset / sizeof(uint32_t));
        writer.code = range.first + dword % range.count;
        writer.register_lane = dword / range.count;
        return writer;
    }
    writer.address = blame->probe.address + blame->offset;
    writer.size = blame->size;
    const Region *region = memory_find(&setup->memory, blame->probe.address);
    for (size_t i = 0; i < setup->launch.arguments.count; i++) {
        const Argument *argument = &setup->launch.arguments.items[i];
        if (argument->param.kind == PARAM_LDS && argument->buffer &&
            string_equal(argument->buffer, region->name)) {
            writer.space = SPACE_LDS;
            writer.address = sim_lds_address(setup->kernel, &setup->launch, i) + blame->offset;
        }
    }
    return writer;
}

static bool blame_simulated(Setup *setup, Blame *blames, size_t count, Arena *arena, Diag *diag)
{
    LastWriter *writers = ARENA_NEW(arena, LastWriter, count);
    Observer *observers = ARENA_NEW(arena, Observer, count);
    for (size_t i = 0; i < count; i++) {
        writers[i] = watch_for(setup, &blames[i]);
        observers[i] = last_writer_observer(&writers[i]);
    }
    SimJob job = {.kernel = setup->kernel,
                  .launch = &setup->launch,
                  .memory = &setup->memory,
                  .observers = observers,
                  .observer_count = count};
    SimResult result = {0};
    bool ok = sim_run(setup->simulator, &job, &result, diag);
    sim_result_free(&result);
    for (size_t i = 0; i < count; i++) {
        if (!writers[i].found)
            continue;
        blames[i].found = true;
        blames[i].place = program_place(setup->program, writers[i].instruction, arena);
        memcpy(blames[i].group, writers[i].group, sizeof blames[i].group);
        blames[i].wave = writers[i].wave;
        blames[i].lane = writers[i].lane;
    }
    return ok;
}

bool blame_find(Setup *setup, Blame *blames, size_t count, Arena *arena, Diag *diag)
{
    if (!setup_reset(setup, diag))
        return false;
    setup->launch.work_limit = DEFAULT_WORK_LIMIT * WATCHING_SLOWDOWN; /* It ended once. */
    if (setup->program)
        return blame_simulated(setup, blames, count, arena, diag);
    blame_interpreted(setup, blames, count, arena);
    return true;
}
