/* The life of a workgroup, and running one of its waves. */
#include "core/parallel.h"
#include "sim/abi.h"
#include "sim/hostcall.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    WATCH_INTERVAL = 1 << 14, /* instructions between readings of the clock */
    EXACT_STEPS = 1 << 10,    /* this close to the step limit, a wave is stepped */
    TRACKED_STEPS = 1 << 14,  /* of a listing's first wave, to see which registers it writes */
    DEFAULT_PATIENCE = 20,    /* seconds */
    LONGEST_READING = 1, /* seconds; a longer gap is a debugger's prompt, or a stopped process */
};

/* Seats */

unsigned worker_dirty_vgprs(Worker *worker)
{
    unsigned touched = worker->engine ? engine_vgprs_touched(worker->engine) : 0;
    return worker->dirty_vgprs = MAX_OF(worker->dirty_vgprs, touched);
}

void worker_free(Worker *worker)
{
    FOR_EACH(seat, &worker->seats) {
        for (unsigned i = 0; i < MAX_GROUP_WAVES; i++) {
            free((*seat)->allocations[i]);
            free((*seat)->ports[i].scratch);
        }
        free((*seat)->lds_allocation);
        free(*seat);
    }
    VEC_FREE(&worker->seats);
    VEC_FREE(&worker->free_seats);
    if (worker->engine)
        engine_free(worker->engine);
    free(worker->item_ids);
    free(worker);
}

static Seat *take_seat(Worker *worker)
{
    if (worker->free_seats.count)
        return VEC_POP(&worker->free_seats);
    Seat *seat = HEAP_NEW(Seat, 1);
    seat->worker = worker;
    seat->group.seat = (uint32_t)worker->seats.count;
    VEC_PUSH(&worker->seats, seat);
    return seat;
}

/* Zeroed, and aligned for vectors. Not aligned_alloc, whose pages would all have to be touched. */
static void *renew_aligned(void **allocation, size_t size)
{
    free(*allocation);
    uint8_t *bytes = *allocation = heap_array(1, size + _Alignof(Vreg));
    return bytes + -(uintptr_t)bytes % _Alignof(Vreg);
}

static void seat_wave(Seat *seat, unsigned index, unsigned items)
{
    Group *group = &seat->group;
    Dispatch *dispatch = group->dispatch;
    Member *member = &group->members[index];
    WavePort *port = &seat->ports[index];
    if (!member->wave)
        member->wave = renew_aligned(&seat->allocations[index], sizeof(Wave));
    *member = (Member){member->wave, MEMBER_READY, low_bits(items - index * WAVE_LANES), 0};
    member->wave->index = index;
    member->wave->group = group;
    member->wave->port = port;

    bool knows_offset = dispatch->startup.scratch_offset_sgpr != NO_SGPR;
    port->device = &dispatch->device;
    port->memory = dispatch->job.memory;
    port->launch = dispatch->simulator->launches;
    port->lds = group->lds;
    port->lds_bytes = group->lds_bytes;
    port->scratch_address = ADDRESS_SCRATCH + (knows_offset ? index * group->scratch_bytes : 0);
    port->scratch_limit = group->scratch_bytes;
    port->scratch_ready = port->gws_round = 0;
    port->ticket = group->index * group->wave_count + index;
    port->polled = false;
}

Group *group_seat_in(Dispatch *dispatch, Worker *worker, uint64_t index)
{
    const Launch *launch = dispatch->job.launch;
    Seat *seat = take_seat(worker);
    Group *group = &seat->group;
    group->dispatch = dispatch;
    group->index = index;
    unsigned items = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t along = dispatch->groups_along[axis];
        group->id[axis] = (uint32_t)(index < along ? index : index % along);
        index = index < along ? 0 : index / along;
        group->size[axis] =
            MIN_OF(launch->group[axis], launch->grid[axis] - group->id[axis] * launch->group[axis]);
        items *= group->size[axis];
    }
    group->running = group->wave_count = (items + WAVE_LANES - 1) / WAVE_LANES;
    group->waiting = seat->next_wave = 0;
    group->scratch_bytes = dispatch->startup.scratch_bytes;
    group->lds_bytes = dispatch->startup.lds_bytes;
    if (group->lds_bytes >= seat->lds_capacity) {
        seat->lds_capacity = group->lds_bytes + 1;
        group->lds = renew_aligned(&seat->lds_allocation, seat->lds_capacity);
    }
    for (unsigned i = 0; i < group->wave_count; i++)
        seat_wave(seat, i, items);
    return group;
}

static void announce(const Group *group, GroupEvent event)
{
    const SimJob *job = &group->dispatch->job;
    for (size_t i = 0; i < job->observer_count; i++)
        if (job->observers[i].group)
            job->observers[i].group(job->observers[i].self, group, event);
}

/* Copies the first wave's registers; when it is done, whatever has changed counts as written. */
static void capture_registers(Group *group, bool done)
{
    Registers *registers = &group->dispatch->registers;
    const Wave *wave = group->members[0].wave;
    bool compares = done && group->dispatch->job.kernel->abi == ABI_LISTING;
    unsigned vgprs = worker_dirty_vgprs(group_seat(group)->worker);
    for (unsigned code = 0; compares && code < REG_VGPR + vgprs; code++)
        for (unsigned lane = 0; lane < (code_is_vgpr(code) ? WAVE_LANES : 1); lane++)
            registers->written[code] |=
                registers_read(registers, code, lane) != register_read(wave, code, lane);
    registers->lanes = group->members[0].lanes;
    memcpy(registers->scalar, wave->sgpr, REG_SCALAR_COUNT * sizeof wave->sgpr[0]);
    registers->scalar[REG_SCC] = wave->scc;
    registers->vector = heap_resize(registers->vector, vgprs + 1, sizeof *registers->vector);
    registers->vector_count = vgprs;
    memcpy(registers->vector, wave->vgpr, vgprs * sizeof(Vreg));
}

Group *group_start(Dispatch *dispatch, Worker *worker, uint64_t index)
{
    Group *group = group_seat_in(dispatch, worker, index);
    fill_unwritten(group->lds, group->lds_bytes, dispatch->job.garbage_seed * 3);
    FOR_EACH(image, &dispatch->startup.lds_images)
        memcpy(group->lds + image->address, image->initial, image->size);
    abi_start_waves(group);
    if (index == 0 && dispatch->job.kernel->abi == ABI_LISTING)
        capture_registers(group, false);
    announce(group, GROUP_BEGIN);
    return group;
}

Group *group_create(Dispatch *dispatch, uint64_t index)
{
    return group_start(dispatch, dispatch->simulator->workers.items[0], index);
}

void group_destroy(Group *group)
{
    if (group->index == 0)
        capture_registers(group, true);
    VEC_PUSH(&group_seat(group)->worker->free_seats, group_seat(group));
}

uint8_t *group_scratch(Group *group, unsigned wave, uint64_t position, unsigned size)
{
    WavePort *port = &group_seat(group)->ports[wave];
    bool inside = position < port->scratch_limit && port_prepare_scratch(port, position + size);
    return inside ? port->scratch + position : NULL;
}

bool group_release_barrier(Group *group)
{
    if (!group->waiting || group->waiting < group->running)
        return false;
    announce(group, GROUP_BARRIER);
    for (unsigned i = 0; i < group->wave_count; i++)
        if (group->members[i].state == MEMBER_AT_BARRIER)
            group->members[i].state = MEMBER_READY;
    group->waiting = 0;
    return true;
}

/* Hangs */

static double patience(const Dispatch *dispatch)
{
    return dispatch->job.patience_seconds > 0 ? dispatch->job.patience_seconds : DEFAULT_PATIENCE;
}

/* Whether no wave of the launch has ended for too long. */
static bool out_of_patience(Dispatch *dispatch, Worker *worker)
{
    Watchdog *watchdog = &worker->watchdog;
    if (watchdog->waves_seen != worker->waves)
        atomic_fetch_add(&dispatch->progress, 1);
    uint64_t progress = atomic_load(&dispatch->progress);
    double now = clock_seconds(), elapsed = MIN_OF(now - watchdog->last_reading, LONGEST_READING);
    bool idle = progress == watchdog->progress_seen && watchdog->last_reading > 0;
    *watchdog =
        (Watchdog){0, worker->waves, progress, now, idle ? watchdog->idle_seconds + elapsed : 0};
    return watchdog->idle_seconds >= patience(dispatch);
}

static void stop_wave(Group *group, unsigned index, WaveFault fault)
{
    group->members[index].state = MEMBER_FAULTED;
    dispatch_report(group->dispatch, group, index, fault);
}

static void stop_hung_wave(Group *group, unsigned index, const char *awaited)
{
    const Dispatch *dispatch = group->dispatch;
    uint64_t steps = group->members[index].steps;
    char message[400];
    if (awaited)
        snprintf(message, sizeof message, "the wave has waited %g s for %s, and no wave has ended",
                 patience(dispatch), awaited);
    else if (steps >= dispatch->step_limit)
        snprintf(message, sizeof message,
                 "the wave has not ended after %" PRIu64 " instructions; if this is not an endless "
                 "loop, raise --max-steps",
                 dispatch->step_limit);
    else
        snprintf(message, sizeof message,
                 "no wave has ended for %g s, and this one has run %" PRIu64
                 " instructions; if this "
                 "is not an endless loop, allow more with --max-steps N",
                 patience(dispatch), steps);
    stop_wave(group, index,
              (WaveFault){awaited ? FAULT_DEADLOCK : FAULT_STEP_LIMIT, message, NO_LANE});
}

/* Running */

static void end_wave(Group *group, Member *member)
{
    member->state = MEMBER_ENDED;
    group_seat(group)->worker->waves++;
    if (--group->running)
        return;
    if (group->index == 0)
        FOR_EACH(image, &group->dispatch->startup.lds_images)
            memcpy(image->region->bytes, group->lds + image->address, image->size);
    announce(group, GROUP_END);
}

/* Acts on how a run of the wave stopped. False if it is blocked, and must try again later. */
static bool settle(Group *group, unsigned index, WaveStatus status)
{
    Dispatch *dispatch = group->dispatch;
    Worker *worker = group_seat(group)->worker;
    Member *member = &group->members[index];
    uint64_t steps = member->wave->steps - member->steps;
    member->steps += steps;
    worker->instructions += steps;
    worker->watchdog.steps += steps + 1;
    if (status == WAVE_ENDED) {
        end_wave(group, member);
        return true;
    }
    const char *awaited = NULL;
    if (status == WAVE_FAULTED) {
        const WaveFault *fault = engine_fault(worker->engine);
        if (!string_equal(fault->kind, FAULT_BLOCKED)) {
            stop_wave(group, index, *fault);
            return true;
        }
        awaited = fault->message;
        member->wave->status = WAVE_READY;
        member->wave->port->polled = true;
    }
    if (dispatch->startup.hostcall_buffer && !hostcall_serve(dispatch->startup.hostcall_buffer)) {
        stop_wave(group, index,
                  (WaveFault){FAULT_UNSUPPORTED, "the only hostcall service is printf", NO_LANE});
        return true;
    }
    bool impatient = worker->watchdog.steps >= WATCH_INTERVAL && out_of_patience(dispatch, worker);
    if (member->steps >= dispatch->step_limit ||
        (impatient && (awaited || !dispatch->job.launch->max_steps))) {
        stop_hung_wave(group, index, awaited);
    } else if (status == WAVE_BARRIER) {
        member->state = MEMBER_AT_BARRIER;
        group->waiting++;
    }
    return !awaited;
}

static Site find_site(Simulator *simulator, const Worker *worker, uint64_t address)
{
    Site site = {address,
                 address == worker->engine_end ? NULL : engine_inst(worker->engine, address), 0};
    /* Other workers have no observers, and must leave the map alone. */
    if (site.inst && worker == simulator->workers.items[0]) {
        IntValue *number = int_map_at(&simulator->inst_indices, address);
        if (!number->number)
            number->number = simulator->inst_indices.count;
        site.inst_index = (uint32_t)number->number - 1;
    }
    return site;
}

Step group_peek(const Group *group, unsigned wave)
{
    const Wave *state = group->members[wave].wave;
    Worker *worker = group_seat(group)->worker;
    Site *site = &worker->sites[state->pc / 4 % RECENT_SITES];
    if (site->address != state->pc)
        *site = find_site(group->dispatch->simulator, worker, state->pc);
    return (Step){group, state, wave, site->inst, state->pc, site->inst_index, wave_exec(state)};
}

static bool tracks_writes(const Group *group, unsigned index)
{
    return group->index == 0 && index == 0 && group->dispatch->job.kernel->abi == ABI_LISTING &&
           group->members[0].steps < TRACKED_STEPS;
}

static void note_writes(Dispatch *dispatch, const Step *step)
{
    Effects effects;
    register_effects(dispatch->simulator->program->target, step->wave, step->inst, &effects);
    for (unsigned i = 0; i < effects.write_count; i++)
        memset(&dispatch->registers.written[effects.writes[i].first], true,
               effects.writes[i].count);
}

/* False if the wave asks that others run first. */
static bool step_wave(Group *group, unsigned index)
{
    const SimJob *job = &group->dispatch->job;
    Worker *worker = group_seat(group)->worker;
    Wave *wave = group->members[index].wave;
    Step step = group_peek(group, index);
    size_t observers = step.inst ? job->observer_count : 0;
    if (step.inst && tracks_writes(group, index))
        note_writes(group->dispatch, &step);
    for (size_t i = 0; i < observers; i++)
        if (job->observers[i].before)
            job->observers[i].before(job->observers[i].self, &step);
    wave->port->step = observers ? &step : NULL;
    WaveStatus status = wave_step(worker->engine, wave);
    wave->port->step = NULL;
    for (size_t i = 0; status != WAVE_FAULTED && i < observers; i++)
        if (job->observers[i].after)
            job->observers[i].after(job->observers[i].self, &step);
    if (status == WAVE_READY && wave->pc == worker->engine_end)
        status = wave_step(worker->engine, wave);
    bool sleeps = step.inst && step.inst->op == OP_s_sleep;
    return settle(group, index, status) && !sleeps;
}

MemberState group_step(Group *group, unsigned wave)
{
    step_wave(group, wave);
    return group->members[wave].state;
}

bool group_run(Group *group, unsigned wave, uint64_t budget, bool stepped)
{
    Member *member = &group->members[wave];
    uint64_t end = member->steps + budget, limit = group->dispatch->step_limit;
    bool goes_on = true;
    while (goes_on && member->state == MEMBER_READY && member->steps < end) {
        if (stepped || limit - member->steps <= EXACT_STEPS || tracks_writes(group, wave)) {
            goes_on = step_wave(group, wave);
            continue;
        }
        uint64_t until = MIN_OF(end, limit - EXACT_STEPS);
        WaveStatus status = wave_run(group_seat(group)->worker->engine, member->wave, until);
        goes_on = settle(group, wave, status) && (status != WAVE_READY || member->steps >= until);
    }
    member->wave->port->polled |= !goes_on;
    return !goes_on;
}
