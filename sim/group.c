/* The life of a workgroup: its slot, its start, its barriers and its end. */
#include "sim/abi.h"

void worker_note_dirty(Worker *worker)
{
    if (!worker->engine)
        return;
    worker->dirty_vgprs = MAX_OF(worker->dirty_vgprs, engine_vgprs_touched(worker->engine));
    worker->dirty_agprs = MAX_OF(worker->dirty_agprs, engine_agprs_touched(worker->engine));
}

void worker_free(Worker *worker)
{
    FOR_EACH(slot, &worker->slots) {
        for (unsigned i = 0; i < MAX_GROUP_WAVES; i++) {
            free((*slot)->allocations[i]);
            free((*slot)->ports[i].scratch_allocation);
        }
        free((*slot)->lds_allocation);
        free(*slot);
    }
    VEC_FREE(&worker->slots);
    VEC_FREE(&worker->free_slots);
    if (worker->engine)
        engine_free(worker->engine);
    free(worker->item_ids);
    free(worker);
}

static GroupSlot *take_slot(Worker *worker)
{
    if (worker->free_slots.count)
        return VEC_POP(&worker->free_slots);
    GroupSlot *slot = HEAP_NEW(GroupSlot, 1);
    slot->worker = worker;
    slot->group.slot = (uint32_t)worker->slots.count;
    VEC_PUSH(&worker->slots, slot);
    return slot;
}

/*
 * Zeroed, and aligned for vectors. Not aligned_alloc, whose pages would all have to be touched.
 * Large blocks start alike in their pages, so it takes `skew` bytes to give them other cache sets.
 */
static void *renew_aligned(void **allocation, size_t size, size_t skew)
{
    free(*allocation);
    uint8_t *bytes = *allocation = heap_array(1, size + _Alignof(Vreg) + skew);
    return bytes + -(uintptr_t)bytes % _Alignof(Vreg) + skew;
}

static void connect_wave(GroupSlot *slot, unsigned index, unsigned items)
{
    enum { WAVE_SKEW = 5 * sizeof(Vreg), PAGE_BYTES = 4096 };
    Group *group = &slot->group;
    Dispatch *dispatch = group->dispatch;
    GroupWave *resident = &group->waves[index];
    WavePort *port = &slot->ports[index];
    if (!resident->wave)
        resident->wave =
            renew_aligned(&slot->allocations[index], sizeof(Wave), index * WAVE_SKEW % PAGE_BYTES);
    unsigned lanes = dispatch_wave_lanes(dispatch);
    resident->lanes = low_bits(MIN_OF(items - index * lanes, lanes));
    resident->wave->lane_count = lanes;
    resident->wave->index = index;
    resident->wave->group = group;
    resident->wave->port = port;
    resident->wave->barrier = &group->barrier;

    bool knows_offset = dispatch->startup.scratch_offset_sgpr != NO_SGPR;
    port->shared = &dispatch->shared;
    port->memory = dispatch->job.memory;
    port->launch = dispatch->simulator->launches;
    port->lds = group->lds;
    port->lds_bytes = group->lds_bytes;
    port->scratch_address = ADDRESS_SCRATCH + (knows_offset ? index * group->scratch_bytes : 0);
    port->scratch_limit = group->scratch_bytes;
}

/* What stays the same while the slot holds groups of one launch and of one size. */
static void furnish_slot(GroupSlot *slot, Dispatch *dispatch, unsigned items)
{
    Group *group = &slot->group;
    group->dispatch = dispatch;
    group->wave_count = (unsigned)divide_up(items, dispatch_wave_lanes(dispatch));
    group->scratch_bytes = dispatch->startup.scratch_bytes;
    group->lds_bytes = dispatch->startup.lds_bytes;
    if (group->lds_bytes >= slot->lds_capacity) {
        slot->lds_capacity = group->lds_bytes + 1;
        group->lds = renew_aligned(&slot->lds_allocation, slot->lds_capacity, 0);
    }
    for (unsigned i = 0; i < group->wave_count; i++)
        connect_wave(slot, i, items);
}

Group *group_allocate(Dispatch *dispatch, Worker *worker, uint64_t index)
{
    const Launch *launch = dispatch->job.launch;
    GroupSlot *slot = take_slot(worker);
    Group *group = &slot->group;
    group->index = index;
    unsigned items = 1, earlier_items = group->size[0] * group->size[1] * group->size[2];
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t along = dispatch->groups_along[axis];
        group->id[axis] = (uint32_t)(index < along ? index : index % along);
        index = index < along ? 0 : index / along;
        group->size[axis] =
            MIN_OF(launch->group[axis], launch->grid[axis] - group->id[axis] * launch->group[axis]);
        items *= group->size[axis];
    }
    if (items != earlier_items || group->dispatch != dispatch ||
        slot->ports[0].launch != dispatch->simulator->launches)
        furnish_slot(slot, dispatch, items);
    group->running = group->wave_count;
    group->waiting = slot->next_wave = 0;
    group->barrier = (BarrierCounts){.members = group->wave_count};
    slot->work = (GroupWork){0};
    uint64_t ticket = group->index * group->wave_count;
    for (unsigned i = 0; i < group->running; i++) {
        GroupWave *resident = &group->waves[i];
        WavePort *port = &slot->ports[i];
        *resident =
            (GroupWave){.wave = resident->wave, .state = RUN_READY, .lanes = resident->lanes};
        port->scratch_ready = port->gws_round = 0;
        port->ticket = ticket + i;
        port->polled = false;
    }
    return group;
}

/* Copies the first wave's registers; when it is done, whatever has changed counts as written. */
static void capture_registers(Group *group, bool done)
{
    Registers *registers = &group->dispatch->registers;
    const Wave *wave = group->waves[0].wave;
    bool compares = done && abi_reports_registers(group->dispatch->job.kernel);
    Worker *worker = group_slot(group)->worker;
    worker_note_dirty(worker);
    unsigned vgprs = worker->dirty_agprs ? MAX_VGPRS + worker->dirty_agprs : worker->dirty_vgprs;
    for (unsigned code = 0; compares && code < REG_VGPR + vgprs; code++)
        for (unsigned lane = 0; lane < (code_is_vgpr(code) ? wave_lanes(wave) : 1); lane++)
            registers->written[code] |=
                registers_read(registers, code, lane) != register_read(wave, code, lane);
    if (wave_slot_of(wave, REG_EXEC_HI) != REG_EXEC_HI)
        registers->written[SLOT_IDLE_EXEC_HI] = false; /* it has no name but exec_hi */
    registers->lanes = group->waves[0].lanes;
    memcpy(registers->scalar, wave->sgpr, REG_SCALAR_COUNT * sizeof wave->sgpr[0]);
    registers->scalar[REG_EXEC_HI] = register_read(wave, REG_EXEC_HI, 0);
    registers->scalar[REG_SCC] = wave->scc;
    registers->vector = heap_resize(registers->vector, vgprs + 1, sizeof *registers->vector);
    registers->vector_count = vgprs;
    memcpy(registers->vector, wave->vgpr, vgprs * sizeof(Vreg));
}

Group *group_start(Dispatch *dispatch, Worker *worker, uint64_t index)
{
    Group *group = group_allocate(dispatch, worker, index);
    if (group->lds_bytes)
        fill_unwritten(group->lds, group->lds_bytes, dispatch->job.launch->garbage_seed * 3);
    FOR_EACH(image, &dispatch->startup.lds_images)
        memcpy(group->lds + image->address, image->initial, image->size);
    abi_start_waves(group);
    if (index == 0 && abi_reports_registers(dispatch->job.kernel))
        capture_registers(group, false);
    group_announce(group, GROUP_BEGIN);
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
    VEC_PUSH(&group_slot(group)->worker->free_slots, group_slot(group));
}

uint8_t *group_scratch(Group *group, unsigned wave, uint64_t position, unsigned size)
{
    WavePort *port = &group_slot(group)->ports[wave];
    bool inside = position < port->scratch_limit && port_prepare_scratch(port, position + size);
    return inside ? port->scratch + position : NULL;
}

/* Acts on a change in the state of a split barrier, which wave `cause` has made. */
static void update_split_barrier(Group *group, unsigned cause)
{
    if (group->barrier.signals && group->barrier.signals >= group->barrier.members) {
        group_announce(group, GROUP_BARRIER);
        for (GroupWave *resident = group->waves; resident < group->waves + group->wave_count;
             resident++) {
            resident->signalled = 0;
            resident->may_pass = resident->state != RUN_AT_BARRIER;
            if (resident->state == RUN_AT_BARRIER)
                resident->state = RUN_READY;
        }
        group->barrier.signals = group->waiting = 0;
    }
    if (group->waiting < group->running)
        return;
    unsigned silent = 0;
    while (group->waves[silent].state == RUN_ENDED || group->waves[silent].signalled)
        silent++;
    /* The scheduler stops at the wave that it has just run. */
    group->waves[cause].state = RUN_FAULTED;
    group->waves[silent].wave->pc -= sizeof(uint32_t); /* back to its s_barrier_wait */
    dispatch_report(group->dispatch, group, silent,
                    (WaveFault){FAULT_DEADLOCK,
                                "the wave waits at a barrier that it has not signalled, and no "
                                "other wave is left to run",
                                NO_LANE});
}

void group_signal(Group *group, unsigned wave)
{
    group->waves[wave].signalled++;
    group->barrier.signals++;
    update_split_barrier(group, wave);
}

void group_wait(Group *group, unsigned wave)
{
    GroupWave *resident = &group->waves[wave];
    /* The hardware gives a workgroup of one wave no barrier. */
    if (resident->may_pass || group->wave_count == 1) {
        resident->may_pass = false;
        return;
    }
    resident->state = RUN_AT_BARRIER;
    group->waiting++;
    update_split_barrier(group, wave);
}

bool group_release_barrier(Group *group)
{
    if (!group->waiting || group->waiting < group->running)
        return false;
    group_announce(group, GROUP_BARRIER);
    for (unsigned i = 0; i < group->wave_count; i++)
        if (group->waves[i].state == RUN_AT_BARRIER)
            group->waves[i].state = RUN_READY;
    group->waiting = 0;
    return true;
}

void group_end_wave(Group *group, unsigned wave)
{
    Worker *worker = group_slot(group)->worker;
    group->waves[wave].state = RUN_ENDED;
    worker->waves++;
    watchdog_note_progress(&group->dispatch->watchdog, &worker->work);
    group_slot(group)->work = (GroupWork){0};
    group->barrier.members--;
    group->barrier.signals -= group->waves[wave].signalled;
    if (--group->running) {
        if (group->dispatch->splits_barriers)
            update_split_barrier(group, wave);
        return;
    }
    if (group->index == 0)
        FOR_EACH(image, &group->dispatch->startup.lds_images)
            memcpy(image->region->bytes, group->lds + image->address, image->size);
    group_announce(group, GROUP_END);
}
