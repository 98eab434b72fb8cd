/* Saves and restores a Scheduler. */
#include "sim/schedule.h"

typedef struct {
    GroupWave resident;
    void *wave;
    unsigned vgprs;
    uint8_t *scratch;
    uint64_t scratch_ready, gws_round;
    bool polled;
} SavedWave;

typedef struct {
    uint64_t index;
    uint32_t slot;
    unsigned running, waiting, next_wave;
    BarrierCounts barrier;
    uint8_t *lds;
    SavedWave *waves;
} SavedGroup;

struct SchedulerSnapshot {
    Arena arena;
    size_t bytes;
    Schedule at;
    uint64_t next_group, faulted_group, waves, instructions;
    Findings faults;
    Gds *gds;
    SavedGroup *groups;
    size_t group_count;
};

static void *keep(SchedulerSnapshot *snapshot, const void *bytes, size_t size)
{
    snapshot->bytes += size;
    return size ? arena_copy(&snapshot->arena, bytes, size) : NULL;
}

static unsigned vector_registers(const Group *group)
{
    return MAX_VGPRS + target_agprs(dispatch_target(group->dispatch));
}

static unsigned vgprs_in_use(const Wave *wave)
{
    static const Vreg zeros;
    unsigned count = vector_registers(wave->group);
    while (count && memcmp(wave->vgpr[count - 1].u32, zeros.u32, sizeof zeros) == 0)
        count--;
    return count;
}

static void save_group(SchedulerSnapshot *snapshot, const Group *group, SavedGroup *saved)
{
    *saved = (SavedGroup){.index = group->index,
                          .slot = group->slot,
                          .running = group->running,
                          .waiting = group->waiting,
                          .barrier = group->barrier,
                          .waves = ARENA_NEW(&snapshot->arena, SavedWave, group->wave_count),
                          .next_wave = group_slot(group)->next_wave,
                          .lds = keep(snapshot, group->lds, group->lds_bytes)};
    snapshot->bytes += group->wave_count * sizeof(SavedWave);
    for (unsigned i = 0; i < group->wave_count; i++) {
        const Wave *wave = group->waves[i].wave;
        const WavePort *port = wave->port;
        unsigned vgprs = vgprs_in_use(wave);
        saved->waves[i] = (SavedWave){group->waves[i],
                                      keep(snapshot, wave, wave_bytes(vgprs)),
                                      vgprs,
                                      keep(snapshot, port->scratch, port->scratch_ready),
                                      port->scratch_ready,
                                      port->gws_round,
                                      port->polled};
    }
}

static void copy_fault(Findings *to, const Findings *from)
{
    findings_free(to);
    if (from->list.count)
        findings_add(to, &VEC_LAST(&from->list));
}

SchedulerSnapshot *scheduler_snapshot(const Scheduler *scheduler)
{
    Dispatch *dispatch = scheduler->dispatch;
    const Worker *worker = scheduler->worker;
    SchedulerSnapshot *snapshot = HEAP_NEW(SchedulerSnapshot, 1);
    snapshot->at = scheduler->at;
    snapshot->next_group = atomic_load(&dispatch->next_group);
    snapshot->faulted_group = atomic_load(&dispatch->faulted_group);
    snapshot->waves = worker->waves;
    snapshot->instructions = worker->instructions;
    copy_fault(&snapshot->faults, &dispatch->faults);
    const Gds *gds = atomic_load(&dispatch->shared.gds);
    snapshot->gds = keep(snapshot, gds, gds ? sizeof *gds : 0);

    snapshot->group_count = scheduler->residents.count;
    snapshot->groups = ARENA_NEW(&snapshot->arena, SavedGroup, snapshot->group_count);
    snapshot->bytes += sizeof *snapshot + snapshot->group_count * sizeof(SavedGroup);
    for (size_t i = 0; i < snapshot->group_count; i++)
        save_group(snapshot, scheduler->residents.items[i], &snapshot->groups[i]);
    return snapshot;
}

/* Makes a free slot the next that is taken. */
static void offer_slot(Worker *worker, uint32_t number)
{
    FOR_EACH(slot, &worker->free_slots) {
        if ((*slot)->group.slot == number) {
            GroupSlot *chosen = *slot;
            *slot = VEC_LAST(&worker->free_slots);
            VEC_LAST(&worker->free_slots) = chosen;
        }
    }
}

/* A group returns to its own slot, so the pointers in its waves hold good. */
static Group *restore_group(Scheduler *scheduler, const SavedGroup *saved)
{
    offer_slot(scheduler->worker, saved->slot);
    Group *group = group_allocate(scheduler->dispatch, scheduler->worker, saved->index);
    group->running = saved->running;
    group->waiting = saved->waiting;
    group->barrier = saved->barrier;
    group_slot(group)->next_wave = saved->next_wave;
    if (saved->lds)
        memcpy(group->lds, saved->lds, group->lds_bytes);
    for (unsigned i = 0; i < group->wave_count; i++) {
        const SavedWave *from = &saved->waves[i];
        group->waves[i] = from->resident;
        Wave *wave = from->resident.wave;
        memcpy(wave, from->wave, wave_bytes(from->vgprs));
        memset(wave->vgpr + from->vgprs, 0, (vector_registers(group) - from->vgprs) * sizeof(Vreg));
        if (from->scratch && port_prepare_scratch(wave->port, from->scratch_ready))
            memcpy(wave->port->scratch, from->scratch, from->scratch_ready);
        wave->port->gws_round = from->gws_round;
        wave->port->polled = from->polled;
    }
    return group;
}

void scheduler_restore(Scheduler *scheduler, const SchedulerSnapshot *snapshot)
{
    Dispatch *dispatch = scheduler->dispatch;
    Worker *worker = scheduler->worker;
    while (scheduler->residents.count)
        VEC_PUSH(&worker->free_slots, group_slot(VEC_POP(&scheduler->residents)));
    for (size_t i = 0; i < snapshot->group_count; i++)
        VEC_PUSH(&scheduler->residents, restore_group(scheduler, &snapshot->groups[i]));

    scheduler->at = snapshot->at;
    atomic_store(&dispatch->next_group, snapshot->next_group);
    atomic_store(&dispatch->faulted_group, snapshot->faulted_group);
    worker->waves = snapshot->waves;
    worker->instructions = snapshot->instructions;
    watchdog_note_progress(&scheduler->dispatch->watchdog, &worker->work);
    copy_fault(&dispatch->faults, &snapshot->faults);
    free(atomic_exchange(&dispatch->shared.gds, NULL));
    if (snapshot->gds)
        *shared_gds(&dispatch->shared) = *snapshot->gds;
}

size_t scheduler_snapshot_bytes(const SchedulerSnapshot *snapshot)
{
    return snapshot->bytes;
}

void scheduler_snapshot_free(SchedulerSnapshot *snapshot)
{
    if (!snapshot)
        return;
    arena_free(&snapshot->arena);
    findings_free(&snapshot->faults);
    free(snapshot);
}
