#include "frontend/interp/run/groups.h"

enum {
    MAX_RESIDENT_WAVES = 64 * 40, /* as on the largest chip */
    SLICES_PER_WAVE = 2,          /* in a turn */
    /* A workgroup may be busy rather than waiting, so more memory is spent only slowly. */
    FREELY_SPENT_CELLS = 1 << 18,
    SLOW_TURN_FACTOR = 64,
    MAX_RESIDENT_CELLS = 1 << 20,
};

/* The part of a InterpWorker that belongs to its workgroup. */
struct SuspendedGroup {
    uint64_t group_number, barrier_at;
    uint32_t group[3], size[3];
    IrWave waves[MOST_IR_WAVES];
    unsigned wave_count, current;
    Object printf_records, *lds;
};

/* The same place in memory, with no bytes of its own yet. */
static Object blank_twin(const Object *object)
{
    return (Object){.base = object->base,
                    .size = object->size,
                    .name = object->name,
                    .initial = object->initial,
                    .address = object->address,
                    .fixed_size = object->fixed_size,
                    .align = object->align,
                    .read_only = object->read_only};
}

static void swap_bytes(void *a, void *b, size_t size)
{
    for (uint8_t *left = a, *right = b; size-- > 0; left++, right++) {
        uint8_t kept = *left;
        *left = *right;
        *right = kept;
    }
}

#define SWAP_FIELD(name) swap_bytes(&worker->name, &other->name, sizeof worker->name)

static void swap_group(InterpWorker *worker, SuspendedGroup *other)
{
    SWAP_FIELD(group_number);
    SWAP_FIELD(barrier_at);
    SWAP_FIELD(group);
    SWAP_FIELD(size);
    SWAP_FIELD(waves);
    SWAP_FIELD(wave_count);
    SWAP_FIELD(current);
    swap_bytes(&worker->runtime[RUNTIME_PRINTF], &other->printf_records, sizeof(Object));
    for (size_t i = 0; i < worker->lds.count; i++)
        if (!worker->lds.items[i].region)
            swap_bytes(&worker->lds.items[i], &other->lds[i], sizeof(Object));
    worker->slices = 0;
}

static SuspendedGroup *blank_group(const InterpWorker *worker)
{
    SuspendedGroup *group = HEAP_NEW(SuspendedGroup, 1);
    group->printf_records = blank_twin(&worker->runtime[RUNTIME_PRINTF]);
    group->printf_records.size = 0;
    group->lds = HEAP_NEW(Object, worker->lds.count);
    for (size_t i = 0; i < worker->lds.count; i++)
        group->lds[i] = blank_twin(&worker->lds.items[i]);
    return group;
}

static void group_free(const InterpWorker *worker, SuspendedGroup *group)
{
    object_release(&group->printf_records);
    for (size_t i = 0; i < worker->lds.count; i++)
        object_release(&group->lds[i]);
    for (size_t i = 0; i < COUNT_OF(group->waves); i++)
        wave_free_allocas(&group->waves[i]);
    free(group->lds);
    free(group);
}

static SuspendedGroup *take_oldest(InterpWorker *worker)
{
    SuspendedGroup **groups = worker->suspended.items, *oldest = groups[0];
    memmove(groups, groups + 1, --worker->suspended.count * sizeof(SuspendedGroup *));
    return oldest;
}

static bool is_first_begun(const InterpWorker *worker)
{
    FOR_EACH(group, &worker->suspended)
        if ((*group)->group_number < worker->group_number)
            return false;
    return true;
}

void group_end_slice(InterpWorker *worker)
{
    const Interp *run = worker->run;
    bool has_room = run->next_group < run->group_count && worker->cell_count < MAX_RESIDENT_CELLS &&
                    (worker->suspended.count + 2) * worker->wave_count <= MAX_RESIDENT_WAVES;
    unsigned turn = SLICES_PER_WAVE * worker->wave_count;
    if (has_room && worker->cell_count > FREELY_SPENT_CELLS)
        turn *= SLOW_TURN_FACTOR;
    /* It gets half of the time, so that a busy launch ends some wave before it counts as hung. */
    if (run->max_steps == UINT64_MAX && is_first_begun(worker))
        turn *= (unsigned)worker->suspended.count + 1;
    if (++worker->slices < turn || (!has_room && !worker->suspended.count))
        return;
    SuspendedGroup *other = has_room ? blank_group(worker) : take_oldest(worker);
    swap_group(worker, other);
    VEC_PUSH(&worker->suspended, other);
}

bool group_resume(InterpWorker *worker)
{
    if (!worker->suspended.count)
        return false;
    for (unsigned i = 0; i < worker->wave_count; i++)
        wave_release_frames(&worker->waves[i]);
    SuspendedGroup *other = take_oldest(worker);
    swap_group(worker, other);
    group_free(worker, other);
    return true;
}

void groups_free(InterpWorker *worker)
{
    FOR_EACH(group, &worker->suspended)
        group_free(worker, *group);
    VEC_FREE(&worker->suspended);
}
