/* The interpreter keeps no checkpoints: it goes back by starting again. */
#include "api/debug/interpreter/machine.h"
#include "core/sparse.h"

#include <string.h>

static void record_access(void *context, const InterpAccess *access)
{
    Machine *machine = context;
    const uint32_t *group = machine->setup->launch.group;
    uint64_t lane =
        access->item % ((uint64_t)group[0] * group[1] * group[2]) % machine_lanes(machine);
    Touch wanted = {
        .space = SPACE_GLOBAL, .stores = access->kind != INTERP_LOAD, .bytes = access->size};
    uint64_t address = access->address;
    resolve_aperture(&wanted.space, &address);
    if (wanted.space == SPACE_SCRATCH && wanted.stores)
        bindings_note_store(&self_of(machine)->bindings, interp_current_wave(self_of(machine)->run),
                            (unsigned)lane, address, access->size);
    Touch *found = NULL;
    FOR_EACH(touch, &machine->touches)
        if (!found && touch->space == wanted.space && touch->stores == wanted.stores &&
            touch->bytes == wanted.bytes && !(touch->lanes >> lane & 1))
            found = touch;
    enum { MOST_TOUCHES = 256 }; /* of one llvm.memcpy, say */
    if (!found && machine->touches.count == MOST_TOUCHES)
        return;
    if (!found) {
        VEC_PUSH(&machine->touches, wanted);
        found = &VEC_LAST(&machine->touches);
    }
    found->lanes |= UINT64_C(1) << lane;
    found->address[lane] = address;
}

static WaveView view_of(Machine *machine, unsigned index);

/* A wave has records before its first instruction too. */
static void bind_new_waves(InterpreterMachine *self)
{
    for (unsigned i = 0; self->machine.debug_info && i < interp_wave_count(self->run); i++) {
        WaveView wave = view_of(&self->machine, i);
        if (!wave.steps)
            bindings_arrive(&self->bindings, self->run, &wave);
    }
}

static void start(InterpreterMachine *self)
{
    Setup *setup = self->machine.setup;
    InterpOptions options = {.before_access = record_access, .context = self};
    self->run =
        interp_start(setup->entry->interpreted, &setup->launch, &setup->device->memory, &options);
    self->time = 0;
    bindings_forget(&self->bindings);
    bind_new_waves(self);
}

/* With `keep`, notes what the memory holds; without, clears it. Untouched blocks cost nothing. */
static void visit_touched_blocks(InterpreterMachine *self, bool keep)
{
    FOR_EACH(region, &self->machine.setup->device->memory.regions) {
        BlockSet touched = block_set_empty((*region)->size);
        block_set_add_touched(&touched, (*region)->bytes);
        FOR_EACH_BLOCK_IN(offset, &touched) {
            uint8_t *home = (*region)->bytes + offset;
            size_t size = block_length((*region)->size, offset);
            if (keep)
                VEC_PUSH_IN(&self->saved, &self->first_contents,
                            (SavedBlock){home, arena_copy(&self->saved, home, size), size});
            else
                memset(home, 0, size);
        }
        block_set_free(&touched);
    }
}

static void restart(Machine *machine)
{
    InterpreterMachine *self = self_of(machine);
    interp_free(self->run);
    visit_touched_blocks(self, false);
    FOR_EACH(block, &self->first_contents)
        memcpy(block->home, block->bytes, block->size);
    start(self);
}

static void destroy(Machine *machine)
{
    InterpreterMachine *self = self_of(machine);
    interp_free(self->run);
    name_map_free(&self->values);
    bindings_free(&self->bindings);
    debug_info_free(machine->debug_info);
    arena_free(&self->arena);
    arena_free(&self->saved);
    VEC_FREE(&machine->touches);
    free(self);
}

static MachineState state(Machine *machine)
{
    InterpOutcome outcome = interp_result(self_of(machine)->run)->outcome;
    return outcome == INTERP_RUNNING ? MACHINE_RUNNING
           : outcome == INTERP_DONE  ? MACHINE_ENDED
                                     : MACHINE_FAULTED;
}

static uint64_t now(Machine *machine)
{
    return self_of(machine)->time;
}

static void step(Machine *machine)
{
    InterpreterMachine *self = self_of(machine);
    if (state(machine) != MACHINE_RUNNING)
        return;
    machine->touches.count = 0;
    WaveView before = interpreter_current(machine), after;
    bindings_arrive(&self->bindings, self->run, &before);
    interp_step(self->run);
    if (state(machine) == MACHINE_FAULTED)
        return;
    self->time++;
    if (!machine->debug_info)
        return;
    if (interpreter_find_wave(machine, before.number, &after)) {
        bindings_note_step(&self->bindings, self->run, &before);
        bindings_arrive(&self->bindings, self->run, &after);
    } else {
        bind_new_waves(self);
    }
}

static void seek(Machine *machine, uint64_t time)
{
    if (time < now(machine) || state(machine) == MACHINE_FAULTED)
        restart(machine);
    while (now(machine) < time && state(machine) == MACHINE_RUNNING)
        step(machine);
}

static uint64_t checkpoint(Machine *machine UNUSED, uint64_t time UNUSED)
{
    return 0;
}

static const Finding *fault(Machine *machine)
{
    return state(machine) == MACHINE_FAULTED ? &interp_result(self_of(machine)->run)->finding
                                             : NULL;
}

static const Finding *finding(Machine *machine UNUSED, uint64_t time UNUSED, size_t index UNUSED)
{
    return NULL;
}

static const Text *printed(Machine *machine)
{
    return interp_printed(self_of(machine)->run);
}

static WaveView view_of(Machine *machine, unsigned index)
{
    const Interp *run = self_of(machine)->run;
    const Launch *launch = &machine->setup->launch;
    InterpWave wave = interp_wave(run, index);
    uint64_t group = 0;
    for (unsigned axis = 3; axis-- > 0;)
        group = group * launch_groups_along(launch, axis) + wave.group[axis];
    return (WaveView){.number = group * machine_group_waves(machine) + index,
                      .group = {wave.group[0], wave.group[1], wave.group[2]},
                      .index = index,
                      .at_barrier = wave.at_barrier,
                      .ended = !wave.depth,
                      .active = wave.active,
                      .steps = wave.steps,
                      .pc = wave.depth ? (uintptr_t)interp_frame_inst(run, index, 0) : 0,
                      .depth = wave.depth ? wave.depth - 1 : 0};
}

WaveView interpreter_current(Machine *machine)
{
    return view_of(machine, interp_current_wave(self_of(machine)->run));
}

bool interpreter_find_wave(Machine *machine, uint64_t number, WaveView *view)
{
    if (index_of(machine, number) >= interp_wave_count(self_of(machine)->run))
        return false;
    *view = view_of(machine, index_of(machine, number));
    return view->number == number;
}

static void list_waves(Machine *machine, Arena *arena, Numbers *numbers)
{
    for (unsigned i = 0; i < interp_wave_count(self_of(machine)->run); i++)
        VEC_PUSH_IN(arena, numbers, view_of(machine, i).number);
}

static uint64_t frame_pc(Machine *machine, uint64_t wave, unsigned frame)
{
    return (uintptr_t)interp_frame_inst(self_of(machine)->run, index_of(machine, wave), frame);
}

static void locate(Machine *machine, const SourceVariable *variable, Arena *arena,
                   SourceValue *value)
{
    bindings_locate(&self_of(machine)->bindings, self_of(machine)->run, variable, arena, value);
}

static uint64_t lanes_that_set(Machine *machine, uint64_t wave, uint64_t address)
{
    return bindings_lanes_that_set(&self_of(machine)->bindings, index_of(machine, wave), address);
}

static const MachineOps interpreter_ops = {
    .free = destroy,
    .state = state,
    .time = now,
    .step = step,
    .seek = seek,
    .restart = restart,
    .checkpoint = checkpoint,
    .fault = fault,
    .finding = finding,
    .printed = printed,
    .current = interpreter_current,
    .wave = interpreter_find_wave,
    .list_waves = list_waves,
    .frame_pc = frame_pc,
    .site = interpreter_site,
    .find_label = interpreter_find_label,
    .find_line = interpreter_find_line,
    .list_labels = interpreter_list_labels,
    .list_variables = interpreter_list_variables,
    .read = interpreter_read_name,
    .read_memory = interpreter_read_memory,
    .scope = interpreter_scope,
    .locate = locate,
    .lanes_that_set = lanes_that_set,
    .operands = interpreter_operands,
    .will_write = interpreter_will_write,
};

Machine *interpreter_machine(Setup *setup)
{
    InterpreterMachine *self = HEAP_NEW(InterpreterMachine, 1);
    self->machine = (Machine){.ops = &interpreter_ops, .setup = setup};
    self->bindings.machine = &self->machine;
    metadata_open(&self->bindings.metadata, setup->module->ir);
    self->machine.debug_info = self->bindings.metadata.info;
    self->machine.kernel_scope = interpreter_kernel_scope(&self->machine);
    visit_touched_blocks(self, true);
    start(self);
    return &self->machine;
}
