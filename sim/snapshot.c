/* Saves and restores a Cursor. */
#include "sim/schedule.h"

typedef struct {
    Member member;
    void *wave;
    unsigned vgprs;
    uint8_t *scratch;
    uint64_t scratch_ready, gws_round;
    bool polled;
} SavedWave;

typedef struct {
    uint64_t index;
    uint32_t seat;
    unsigned running, waiting, next_wave;
    uint8_t *lds;
    SavedWave waves[MAX_GROUP_WAVES];
} SavedGroup;

struct CursorSnapshot {
    Arena arena;
    size_t bytes;
    Schedule at;
    uint64_t next_group, faulted_group, waves, instructions;
    Findings faults;
    Gds *gds;
    SavedGroup *groups;
    size_t group_count;
};

static void *keep(CursorSnapshot *snapshot, const void *bytes, size_t size)
{
    snapshot->bytes += size;
    return size ? arena_copy(&snapshot->arena, bytes, size) : NULL;
}

static unsigned vgprs_in_use(const Wave *wave)
{
    static const Vreg zeros;
    unsigned count = WAVE_VGPRS;
    while (count && memcmp(wave->vgpr[count - 1].u32, zeros.u32, sizeof zeros) == 0)
        count--;
    return count;
}

static void save_group(CursorSnapshot *snapshot, const Group *group, SavedGroup *saved)
{
    *saved = (SavedGroup){.index = group->index,
                          .seat = group->seat,
                          .running = group->running,
                          .waiting = group->waiting,
                          .next_wave = group_seat(group)->next_wave,
                          .lds = keep(snapshot, group->lds, group->lds_bytes)};
    for (unsigned i = 0; i < group->wave_count; i++) {
        const Wave *wave = group->members[i].wave;
        const WavePort *port = wave->port;
        unsigned vgprs = vgprs_in_use(wave);
        saved->waves[i] = (SavedWave){group->members[i],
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

CursorSnapshot *cursor_snapshot(const Cursor *cursor)
{
    Dispatch *dispatch = cursor->dispatch;
    const Worker *worker = cursor->worker;
    CursorSnapshot *snapshot = HEAP_NEW(CursorSnapshot, 1);
    snapshot->at = cursor->at;
    snapshot->next_group = atomic_load(&dispatch->next_group);
    snapshot->faulted_group = atomic_load(&dispatch->faulted_group);
    snapshot->waves = worker->waves;
    snapshot->instructions = worker->instructions;
    copy_fault(&snapshot->faults, &dispatch->faults);
    const Gds *gds = atomic_load(&dispatch->device.gds);
    snapshot->gds = keep(snapshot, gds, gds ? sizeof *gds : 0);

    snapshot->group_count = cursor->residents.count;
    snapshot->groups = ARENA_NEW(&snapshot->arena, SavedGroup, snapshot->group_count);
    snapshot->bytes += sizeof *snapshot + snapshot->group_count * sizeof(SavedGroup);
    for (size_t i = 0; i < snapshot->group_count; i++)
        save_group(snapshot, cursor->residents.items[i], &snapshot->groups[i]);
    return snapshot;
}

/* Makes a free seat the next that is taken. */
static void offer_seat(Worker *worker, uint32_t number)
{
    FOR_EACH(seat, &worker->free_seats) {
        if ((*seat)->group.seat == number) {
            Seat *chosen = *seat;
            *seat = VEC_LAST(&worker->free_seats);
            VEC_LAST(&worker->free_seats) = chosen;
        }
    }
}

/* A group returns to its own seat, so the pointers in its waves hold good. */
static Group *restore_group(Cursor *cursor, const SavedGroup *saved)
{
    offer_seat(cursor->worker, saved->seat);
    Group *group = group_seat_in(cursor->dispatch, cursor->worker, saved->index);
    group->running = saved->running;
    group->waiting = saved->waiting;
    group_seat(group)->next_wave = saved->next_wave;
    if (saved->lds)
        memcpy(group->lds, saved->lds, group->lds_bytes);
    for (unsigned i = 0; i < group->wave_count; i++) {
        const SavedWave *from = &saved->waves[i];
        group->members[i] = from->member;
        Wave *wave = from->member.wave;
        memcpy(wave, from->wave, wave_bytes(from->vgprs));
        memset(wave->vgpr + from->vgprs, 0, (WAVE_VGPRS - from->vgprs) * sizeof(Vreg));
        if (from->scratch && port_prepare_scratch(wave->port, from->scratch_ready))
            memcpy(wave->port->scratch, from->scratch, from->scratch_ready);
        wave->port->gws_round = from->gws_round;
        wave->port->polled = from->polled;
    }
    return group;
}

void cursor_restore(Cursor *cursor, const CursorSnapshot *snapshot)
{
    Dispatch *dispatch = cursor->dispatch;
    Worker *worker = cursor->worker;
    while (cursor->residents.count)
        VEC_PUSH(&worker->free_seats, group_seat(VEC_POP(&cursor->residents)));
    for (size_t i = 0; i < snapshot->group_count; i++)
        VEC_PUSH(&cursor->residents, restore_group(cursor, &snapshot->groups[i]));

    cursor->at = snapshot->at;
    atomic_store(&dispatch->next_group, snapshot->next_group);
    atomic_store(&dispatch->faulted_group, snapshot->faulted_group);
    worker->waves = snapshot->waves;
    worker->instructions = snapshot->instructions;
    watchdog_note_progress(&cursor->dispatch->watchdog, &worker->work);
    copy_fault(&dispatch->faults, &snapshot->faults);
    free(atomic_exchange(&dispatch->device.gds, NULL));
    if (snapshot->gds)
        *device_gds(&dispatch->device) = *snapshot->gds;
}

size_t cursor_snapshot_bytes(const CursorSnapshot *snapshot)
{
    return snapshot->bytes;
}

void cursor_snapshot_free(CursorSnapshot *snapshot)
{
    if (!snapshot)
        return;
    arena_free(&snapshot->arena);
    findings_free(&snapshot->faults);
    free(snapshot);
}
