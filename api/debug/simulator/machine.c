/* Time and waves, over a replay of the launch. */
#include "api/debug/simulator/machine.h"
#include "sim/memory/scratch.h"

#include <string.h>

static void record_access(void *self, const Step *step, const Access *access)
{
    Machine *machine = self;
    VEC_RESERVE(&machine->touches, machine->touches.count + 1);
    Touch *touch = &machine->touches.items[machine->touches.count];
    machine->touches.count += access->lanes != 0;
    touch->space = access->space;
    touch->stores = access->kind != ACCESS_LOAD;
    touch->scalar = access->scalar;
    touch->bytes = access->bytes;
    touch->lanes = access->lanes;
    memcpy(touch->address, access->addr, (access->scalar ? 1 : WAVE_LANES) * sizeof *access->addr);
    if (access->space == SPACE_SCRATCH)
        FOR_EACH_BIT(lane, access->lanes)
            touch->address[lane] = scratch_address_at(machine_lanes(machine), access->addr[lane]);
    if (access->space == SPACE_SCRATCH && touch->stores && machine->debug_info)
        past_note_store(&simulator_of(machine)->past,
                        replay_wave_number(replay_of(machine), step->group, step->wave_index),
                        touch);
}

static void record_step(void *self, const Step *step)
{
    uint64_t wave = replay_wave_number(replay_of(self), step->group, step->wave_index);
    const Call *call = replay_call(replay_of(self), wave, 0);
    past_note_step(&simulator_of(self)->past, step, wave, call ? call->depth : 0);
}

static void record_group(void *self, const Group *group, GroupEvent event)
{
    past_note_group(&simulator_of(self)->past, group, event);
}

static uint64_t lanes_that_set(Machine *machine, uint64_t wave, uint64_t address)
{
    return past_lanes_that_set(&simulator_of(machine)->past, wave, address);
}

static void forget_accesses(void *self, const Step *step UNUSED)
{
    ((Machine *)self)->touches.count = 0;
}

static void destroy(Machine *machine)
{
    if (replay_of(machine))
        replay_free(replay_of(machine));
    past_free(&simulator_of(machine)->past);
    int_map_free(&simulator_of(machine)->lds_offsets);
    debug_info_free(machine->debug_info);
    VEC_FREE(&machine->touches);
    free(machine);
}

static const Finding *fault(Machine *machine)
{
    return dispatch_fault(replay_dispatch(replay_of(machine)));
}

static MachineState state(Machine *machine)
{
    Group *group;
    unsigned wave;
    if (fault(machine))
        return MACHINE_FAULTED;
    return scheduler_current(replay_scheduler(replay_of(machine)), &group, &wave) ? MACHINE_RUNNING
                                                                                  : MACHINE_ENDED;
}

static uint64_t now(Machine *machine)
{
    return scheduler_time(replay_scheduler(replay_of(machine)));
}

static void step(Machine *machine)
{
    replay_step(replay_of(machine));
}

static void seek(Machine *machine, uint64_t time)
{
    replay_seek(replay_of(machine), time);
}

static void restart(Machine *machine)
{
    replay_restart(replay_of(machine));
}

static uint64_t checkpoint(Machine *machine, uint64_t time)
{
    return replay_checkpoint(replay_of(machine), time);
}

static const Finding *finding(Machine *machine, uint64_t time, size_t index)
{
    return replay_finding(replay_of(machine), time, index);
}

static const Text *printed(Machine *machine)
{
    return dispatch_printed(replay_dispatch(replay_of(machine)));
}

static WaveView view_of(Replay *replay, const Group *group, unsigned wave)
{
    const GroupWave *resident = &group->waves[wave];
    Step next = group_peek(group, wave);
    uint64_t number = replay_wave_number(replay, group, wave);
    const Call *call = replay_call(replay, number, 0);
    return (WaveView){.number = number,
                      .group = {group->id[0], group->id[1], group->id[2]},
                      .index = wave,
                      .at_barrier = resident->state == RUN_AT_BARRIER,
                      .ended = resident->state == RUN_ENDED,
                      .active = next.exec,
                      .steps = resident->steps,
                      .pc = next.address,
                      .depth = call ? call->depth : 0};
}

static WaveView current(Machine *machine)
{
    Group *group;
    unsigned wave;
    scheduler_current(replay_scheduler(replay_of(machine)), &group, &wave);
    return view_of(replay_of(machine), group, wave);
}

static bool find_wave(Machine *machine, uint64_t number, WaveView *view)
{
    Group *group;
    unsigned wave;
    if (!replay_find_wave(replay_of(machine), number, &group, &wave))
        return false;
    *view = view_of(replay_of(machine), group, wave);
    return true;
}

static void list_waves(Machine *machine, Arena *arena, Numbers *numbers)
{
    const Scheduler *scheduler = replay_scheduler(replay_of(machine));
    for (size_t i = 0; i < scheduler_group_count(scheduler); i++) {
        const Group *group = scheduler_group(scheduler, i);
        for (unsigned wave = 0; wave < group->wave_count; wave++)
            VEC_PUSH_IN(arena, numbers, replay_wave_number(replay_of(machine), group, wave));
    }
}

uint64_t simulator_frame_pc(Machine *machine, uint64_t wave, unsigned frame)
{
    WaveView view = {0};
    const Call *call = frame ? replay_call(replay_of(machine), wave, frame - 1) : NULL;
    find_wave(machine, wave, &view);
    return call ? call->address : view.pc;
}

static const MachineOps simulator_ops = {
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
    .current = current,
    .wave = find_wave,
    .list_waves = list_waves,
    .frame_pc = simulator_frame_pc,
    .site = simulator_site,
    .find_label = simulator_find_label,
    .find_line = simulator_find_line,
    .list_labels = simulator_list_labels,
    .list_variables = simulator_list_variables,
    .read = simulator_read_name,
    .read_memory = simulator_read_memory,
    .matrix = simulator_matrix,
    .write = simulator_write_home,
    .scope = simulator_scope,
    .locate = simulator_locate,
    .lanes_that_set = lanes_that_set,
    .operands = simulator_operands,
    .will_write = simulator_will_write,
};

Machine *simulator_machine(Setup *setup, SourceFiles *files, unsigned checks, bool patient,
                           Diag *diag)
{
    if (patient)
        setup->launch.work_limit = UINT64_MAX;
    SimulatorMachine *self = HEAP_NEW(SimulatorMachine, 1);
    self->machine = (Machine){.ops = &simulator_ops, .setup = setup, .has_addresses = true};
    Observer recorder = {.self = self, .before = forget_accesses, .access = record_access};
    self->machine.debug_info = debug_info_read(setup->module->program);
    if (self->machine.debug_info) {
        self->machine.kernel_scope = simulator_kernel_scope(&self->machine);
        simulator_place_lds_variables(&self->machine);
        simulator_drop_overwritten_locations(&self->machine, files);
        past_start(&self->past, &self->machine);
        recorder.after = record_step;
        recorder.group = record_group;
    }
    SimJob job = {.kernel = setup->entry->kernel,
                  .launch = &setup->launch,
                  .memory = &setup->device->memory,
                  .observers = &recorder,
                  .observer_count = 1};
    self->replay = replay_create(setup->module->simulator, setup->module->program, &job, checks,
                                 &self->past.notes, diag);
    if (self->replay)
        return &self->machine;
    destroy(&self->machine);
    return NULL;
}
