/* The regions that a launch has touched, as they were before it did. */
#include "api/host/state.h"
#include "core/random.h"

#include <string.h>

Snapshots *snapshots_create(void)
{
    Snapshots *snapshots = HEAP_NEW(Snapshots, 1);
    pthread_mutex_init(&snapshots->lock, NULL);
    return snapshots;
}

static void add(Snapshots *snapshots, const Region *live, bool freed)
{
    Region copy = *live;
    copy.name = arena_string(&snapshots->arena, live->name);
    copy.allocation = NULL;
    if (!freed && !live->read_only) {
        copy.bytes = copy.allocation = malloc((live->written ? 2 : 1) * live->size + 1);
        snapshots->incomplete |= !copy.bytes;
        if (!copy.bytes)
            return;
        memcpy(copy.bytes, live->bytes, live->size);
        if (live->written)
            copy.written = memcpy(copy.bytes + live->size, live->written, live->size);
    }
    VEC_PUSH(&snapshots->list, (Snapshot){copy, freed ? NULL : live, freed});
}

void snapshots_take(Snapshots *snapshots, const Region *region, bool freed)
{
    _Atomic(const Region *) *recent =
        &snapshots->recent[mix_bits((uintptr_t)region) % RECENT_SNAPSHOTS];
    if (atomic_load(recent) == region || region->kind == REGION_RUNTIME)
        return;
    pthread_mutex_lock(&snapshots->lock);
    if (!int_map_at(&snapshots->taken, (uintptr_t)region)->number++)
        add(snapshots, region, freed);
    atomic_store(recent, region);
    pthread_mutex_unlock(&snapshots->lock);
}

void snapshots_free(Snapshots *snapshots)
{
    if (!snapshots)
        return;
    FOR_EACH(snapshot, &snapshots->list)
        free(snapshot->region.allocation);
    VEC_FREE(&snapshots->list);
    int_map_free(&snapshots->taken);
    arena_free(&snapshots->arena);
    pthread_mutex_destroy(&snapshots->lock);
    free(snapshots);
}
