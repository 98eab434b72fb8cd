#include "sim/replay/checkpoints.h"

#include <string.h>

enum {
    BLOCK_BYTES = 256,
    MOST_CHECKPOINTS = 48,
    SHORTEST_INTERVAL = 1 << 13,
    SNAPSHOT_BYTES_PER_STEP = 16, /* keeps the copying cheap beside the stepping */
    BUDGET_BYTES = 256 << 20,
};

typedef struct {
    uint8_t *home;
    size_t size; /* the last block of a region may be short */
    uint8_t bytes[BLOCK_BYTES];
} Block;

static void release_blocks(Checkpoint *checkpoint, bool write_back)
{
    for (size_t i = 0; i < checkpoint->blocks.capacity; i++) {
        Block *block =
            checkpoint->blocks.slots[i].used ? checkpoint->blocks.slots[i].value.pointer : NULL;
        if (block && write_back)
            memcpy(block->home, block->bytes, block->size);
        free(block);
    }
    int_map_free(&checkpoint->blocks);
}

static void discard(Checkpoint *checkpoint, bool write_back)
{
    release_blocks(checkpoint, write_back);
    scheduler_snapshot_free(checkpoint->snapshot);
    VEC_FREE(&checkpoint->calls);
    int_map_free(&checkpoint->notes);
}

/* A block that the earlier checkpoint lacks did not change between the two. */
static void merge_into_previous(Checkpoints *checkpoints, size_t index)
{
    Checkpoint *dropped = &checkpoints->list.items[index];
    for (size_t i = 0; i < dropped->blocks.capacity; i++) {
        struct IntSlot *slot = &dropped->blocks.slots[i];
        IntValue *kept = slot->used ? int_map_at(&dropped[-1].blocks, slot->key) : NULL;
        if (kept && !kept->pointer) {
            *kept = slot->value;
            slot->value.pointer = NULL;
        }
    }
    discard(dropped, false);
    memmove(dropped, dropped + 1, (--checkpoints->list.count - index) * sizeof *dropped);
}

/* The one whose loss leaves the smallest gap for its age. */
static size_t least_missed(const Checkpoints *checkpoints)
{
    const Checkpoint *list = checkpoints->list.items;
    uint64_t now = VEC_LAST(&checkpoints->list).time;
    size_t best = 0;
    double least = 0;
    for (size_t i = 1; i + 1 < checkpoints->list.count; i++) {
        double loss = (double)(list[i + 1].time - list[i - 1].time) / (double)(now - list[i].time);
        if (!best || loss < least) {
            best = i;
            least = loss;
        }
    }
    return best;
}

size_t checkpoints_bytes(const Checkpoints *checkpoints)
{
    size_t bytes = 0;
    FOR_EACH(checkpoint, &checkpoints->list)
        bytes += scheduler_snapshot_bytes(checkpoint->snapshot) +
                 checkpoint->blocks.count * sizeof(Block) +
                 checkpoint->notes.capacity * sizeof(struct IntSlot);
    return bytes;
}

/* The first checkpoint must keep whatever was written since, so its size is not held against it. */
static bool is_over_budget(const Checkpoints *checkpoints)
{
    size_t unavoidable = checkpoints->list.items[0].blocks.count * sizeof(Block);
    return checkpoints->list.count > MOST_CHECKPOINTS ||
           (checkpoints->list.count > 2 &&
            checkpoints_bytes(checkpoints) - unavoidable > BUDGET_BYTES);
}

static void schedule_next(Checkpoints *checkpoints)
{
    const Checkpoint *last = &VEC_LAST(&checkpoints->list);
    checkpoints->due = last->time + SHORTEST_INTERVAL +
                       scheduler_snapshot_bytes(last->snapshot) / SNAPSHOT_BYTES_PER_STEP;
}

static void copy_calls(Calls *to, const Calls *from)
{
    to->count = 0;
    FOR_EACH(call, from)
        VEC_PUSH(to, *call);
}

static void copy_notes(IntMap *to, const IntMap *from)
{
    int_map_free(to);
    if (!from->capacity)
        return;
    *to = *from;
    to->slots = memcpy(HEAP_NEW(struct IntSlot, from->capacity), from->slots,
                       from->capacity * sizeof *from->slots);
}

void checkpoints_add(Checkpoints *checkpoints, const Scheduler *scheduler, const Observations *seen)
{
    Checkpoint checkpoint = {.time = scheduler_time(scheduler),
                             .snapshot = scheduler_snapshot(scheduler)};
    copy_calls(&checkpoint.calls, &seen->calls);
    if (seen->notes)
        copy_notes(&checkpoint.notes, seen->notes);
    VEC_PUSH(&checkpoints->list, checkpoint);
    while (is_over_budget(checkpoints))
        merge_into_previous(checkpoints, least_missed(checkpoints));
    schedule_next(checkpoints);
}

void checkpoints_preserve(Checkpoints *checkpoints, const Region *region, uint64_t address,
                          uint64_t size)
{
    uint64_t offset = address - region->base;
    for (uint64_t index = offset / BLOCK_BYTES;
         index * BLOCK_BYTES < MIN_OF(offset + size, region->size); index++) {
        uint8_t *home = region->bytes + index * BLOCK_BYTES;
        IntValue *slot = int_map_at(&VEC_LAST(&checkpoints->list).blocks, (uintptr_t)home);
        if (slot->pointer)
            continue;
        Block *block = slot->pointer = HEAP_NEW(Block, 1);
        block->home = home;
        block->size = MIN_OF(region->size - index * BLOCK_BYTES, BLOCK_BYTES);
        memcpy(block->bytes, home, block->size);
    }
}

uint64_t checkpoints_latest(const Checkpoints *checkpoints, uint64_t time)
{
    const Checkpoint *checkpoint = &VEC_LAST(&checkpoints->list);
    while (checkpoint->time > time)
        checkpoint--;
    return checkpoint->time;
}

void checkpoints_restore(Checkpoints *checkpoints, uint64_t time, Scheduler *scheduler,
                         Observations *seen)
{
    while (VEC_LAST(&checkpoints->list).time > time)
        discard(&VEC_POP(&checkpoints->list), true);
    Checkpoint *checkpoint = &VEC_LAST(&checkpoints->list);
    release_blocks(checkpoint, true);
    scheduler_restore(scheduler, checkpoint->snapshot);
    copy_calls(&seen->calls, &checkpoint->calls);
    if (seen->notes)
        copy_notes(seen->notes, &checkpoint->notes);
    schedule_next(checkpoints);
}

void checkpoints_free(Checkpoints *checkpoints)
{
    FOR_EACH(checkpoint, &checkpoints->list)
        discard(checkpoint, false);
    VEC_FREE(&checkpoints->list);
}
