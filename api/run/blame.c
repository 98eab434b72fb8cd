#include "api/run/blame.h"

#include "core/watchdog.h"
#include "frontend/ir/ir.h"

enum { WATCHING_SLOWDOWN = 128 };

typedef struct {
    const Launch *launch;
    LastWriter *items;
    size_t count;
} Writers;

static Destination destination_of(const Setup *setup, const Blame *blame)
{
    RegRange range = blame->probe.registers;
    if (range.count) {
        unsigned dword = (unsigned)(blame->offset / sizeof(uint32_t));
        return (Destination){
            .registers = {.first = (uint16_t)(range.first + dword % range.count), .count = 1},
            .ignored_lanes = ~(UINT64_C(1) << dword / range.count)};
    }
    Destination bytes = {.address = blame->probe.address + blame->offset, .size = blame->size};
    const Region *region = memory_find(&setup->device->memory, blame->probe.address);
    /* The interpreter keeps such LDS in the buffer itself. */
    for (size_t i = 0; setup->module->program && i < setup->launch.arguments.count; i++) {
        const Argument *argument = &setup->launch.arguments.items[i];
        if (argument->param.kind == PARAM_LDS && argument->buffer &&
            string_equal(argument->buffer, region->name)) {
            bytes.space = SPACE_LDS;
            bytes.address =
                sim_lds_address(setup->entry->kernel, &setup->launch, i) + blame->offset;
        }
    }
    return bytes;
}

/* The writer's `instruction` is the address of the IrInst. */
static void record_ir_store(const Launch *launch, const InterpAccess *store, LastWriter *writer)
{
    uint64_t group_items = (uint64_t)launch->group[0] * launch->group[1] * launch->group[2];
    uint64_t group = store->item / group_items;
    for (unsigned axis = 0; axis < 3; axis++) {
        writer->group[axis] = (uint32_t)(group % launch_groups_along(launch, axis));
        group /= launch_groups_along(launch, axis);
    }
    writer->wave = (uint32_t)(store->item % group_items / target_wave_lanes(writer->target));
    writer->lane = (int)(store->item % group_items % target_wave_lanes(writer->target));
    writer->instruction = (uintptr_t)store->inst;
    writer->found = true;
}

static void watch_ir_access(void *context, const InterpAccess *made)
{
    const Writers *writers = context;
    if (!made->in_memory || made->kind == INTERP_LOAD)
        return;
    Access store = {.kind = ACCESS_STORE, .bytes = made->size, .lanes = 1, .addr = &made->address};
    FOR_EACH(writer, writers)
        if (access_last_lane_into(&store, &writer->watched) != NO_LANE)
            record_ir_store(writers->launch, made, writer);
}

static void interpret_again(Setup *setup, Writers *writers)
{
    InterpOptions options = {.before_access = watch_ir_access, .context = writers};
    Interp *run =
        interp_start(setup->entry->interpreted, &setup->launch, &setup->device->memory, &options);
    interp_run(run);
    interp_free(run);
}

static bool simulate_again(Setup *setup, Writers *writers, Arena *arena, Diag *diag)
{
    Observer *observers = ARENA_NEW(arena, Observer, writers->count);
    for (size_t i = 0; i < writers->count; i++)
        observers[i] = last_writer_observer(&writers->items[i]);
    SimResult result;
    bool ok = entry_run(setup->entry, &setup->launch, observers, writers->count, &result, diag);
    sim_result_free(&result);
    return ok;
}

static Place place_of(const Setup *setup, uint64_t instruction, Arena *arena)
{
    if (setup->module->program)
        return program_place(setup->module->program, instruction, arena);
    const IrInst *inst = (const IrInst *)(uintptr_t)instruction;
    Text text = {0};
    ir_print_inst(&text, inst);
    Place place = {.file = setup->module->source->name,
                   .line = loc_line(inst->loc),
                   .column = loc_column(inst->loc),
                   .text = arena_string(arena, text.data)};
    text_free(&text);
    return place;
}

bool blame_find(Setup *setup, Blame *blames, size_t count, Arena *arena, Diag *diag)
{
    if (!setup_reset(setup, diag))
        return false;
    setup->launch.work_limit = DEFAULT_WORK_LIMIT * WATCHING_SLOWDOWN; /* It ended once. */
    Writers writers = {&setup->launch, ARENA_NEW(arena, LastWriter, count), count};
    for (size_t i = 0; i < count; i++)
        writers.items[i] = (LastWriter){.target = &setup->entry->target,
                                        .watched = destination_of(setup, &blames[i])};
    if (!setup->module->program)
        interpret_again(setup, &writers);
    else if (!simulate_again(setup, &writers, arena, diag))
        return false;
    for (size_t i = 0; i < count; i++) {
        blames[i].writer = writers.items[i];
        if (blames[i].writer.found)
            blames[i].place = place_of(setup, blames[i].writer.instruction, arena);
    }
    return true;
}
