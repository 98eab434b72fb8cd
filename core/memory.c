#include "core/memory.h"

#include "core/limits.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20, WIDELY_SPACED_REGIONS = 256 };

/* Scaled 32-bit indices cannot cross the wide gap. Later regions must share what is left. */
#define WIDE_GAP (UINT64_C(1) << 37)
#define NARROW_GAP (UINT64_C(1) << 30)

/* How many regions start at or below `address`. */
static size_t rank_of(const Memory *memory, uint64_t address)
{
    size_t low = 0, high = memory->by_address.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (memory->by_address.items[middle]->base <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool check_room(const Memory *memory, const char *name, uint64_t base, uint64_t size,
                       Diag *diag)
{
    if (size > LIMIT_BUFFER_BYTES)
        return diag_error(diag, NO_LOC, "%s needs %" PRIu64 " bytes; the limit is %" PRIu64 " GiB",
                          name, size, LIMIT_BUFFER_BYTES >> 30);
    if (memory->total_bytes + size > LIMIT_MEMORY_BYTES)
        return diag_error(diag, NO_LOC,
                          "with %s, the buffers are over the limit of %" PRIu64 " GiB in all", name,
                          LIMIT_MEMORY_BYTES >> 30);
    size_t rank = rank_of(memory, base);
    bool reaches_next =
        rank < memory->by_address.count && size > memory->by_address.items[rank]->base - base;
    if (reaches_next || memory_find(memory, base) || base + size < base)
        return diag_error(diag, NO_LOC, "%s at 0x%" PRIx64 " overlaps other memory", name, base);
    return true;
}

void region_prefer_huge_pages(const Region *region, uint64_t dense_bytes)
{
    uint8_t *bytes = region->bytes;
    uint64_t size = MIN_OF(region->size, dense_bytes);
    uint64_t skipped = -(uintptr_t)bytes % HUGE_PAGE_BYTES;
    if (size >= skipped + HUGE_PAGE_BYTES)
        madvise(bytes + skipped, (size - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES,
                MADV_HUGEPAGE);
}

Region *memory_add_at(Memory *memory, RegionKind kind, const char *name, uint64_t base,
                      uint64_t size, Diag *diag)
{
    if (!check_room(memory, name, base, size, diag))
        return NULL;
    uint8_t *allocation = calloc(1, size + REGION_PADDING + REGION_ALIGNMENT);
    if (!allocation) {
        diag_error(diag, NO_LOC,
                   "out of memory: this host has no room for the %" PRIu64 " bytes of %s", size,
                   name);
        return NULL;
    }
    Region *region = ARENA_NEW(&memory->arena, Region, 1);
    *region = (Region){.name = arena_string(&memory->arena, name),
                       .kind = kind,
                       .index = (uint32_t)memory->regions.count,
                       .base = base,
                       .size = size,
                       .bytes = allocation + -(uintptr_t)allocation % REGION_ALIGNMENT,
                       .allocation = allocation};
    memory->total_bytes += size;
    VEC_PUSH(&memory->regions, region);

    size_t rank = rank_of(memory, base), later = memory->by_address.count - rank;
    VEC_PUSH(&memory->by_address, region);
    Region **slot = memory->by_address.items + rank;
    memmove(slot + 1, slot, later * sizeof *slot);
    *slot = region;
    return region;
}

Region *memory_add(Memory *memory, RegionKind kind, const char *name, uint64_t size, Diag *diag)
{
    uint64_t slot = MAX_OF(memory->next_base, ADDRESS_BUFFERS);
    uint64_t gap =
        slot < ADDRESS_BUFFERS + WIDELY_SPACED_REGIONS * WIDE_GAP ? WIDE_GAP : NARROW_GAP;
    /* The low dwords differ too, so that code which mixes the halves of two pointers faults. */
    uint64_t base = slot + ((uint64_t)(memory->regions.count % 255 + 1) << 20);
    if (base + LIMIT_BUFFER_BYTES + gap > ADDRESS_PROGRAM) {
        diag_error(diag, NO_LOC, "too many buffers: no address is left for %s", name);
        return NULL;
    }
    Region *region = memory_add_at(memory, kind, name, base, size, diag);
    if (region)
        memory->next_base = align_up(base + size + gap / 2, gap);
    return region;
}

Region *memory_find(const Memory *memory, uint64_t address)
{
    size_t rank = rank_of(memory, address);
    Region *region = rank ? memory->by_address.items[rank - 1] : NULL;
    return region && address - region->base < region->size ? region : NULL;
}

Region *memory_named(const Memory *memory, const char *name)
{
    FOR_EACH(region, &memory->regions)
        if (string_equal((*region)->name, name))
            return *region;
    return NULL;
}

static uint64_t distance_to(const Region *region, uint64_t address)
{
    return address < region->base ? region->base - address
                                  : address - (region->base + region->size);
}

/* Of the launch's buffers, unless the address is plainly close to some other region. */
static const Region *nearest_region(const Memory *memory, uint64_t address)
{
    const Region *nearest = NULL, *nearest_buffer = NULL;
    FOR_EACH(region, &memory->regions) {
        uint64_t distance = distance_to(*region, address);
        if (!nearest || distance < distance_to(nearest, address))
            nearest = *region;
        if ((*region)->kind == REGION_BUFFER &&
            (!nearest_buffer || distance < distance_to(nearest_buffer, address)))
            nearest_buffer = *region;
    }
    return nearest_buffer && distance_to(nearest, address) > NARROW_GAP ? nearest_buffer : nearest;
}

void memory_describe(const Memory *memory, uint64_t address, Text *out)
{
    const Region *region = memory_find(memory, address);
    if (region) {
        text_printf(out, "%s+0x%" PRIx64, region->name, address - region->base);
        return;
    }
    region = nearest_region(memory, address);
    if (!region) {
        text_add(out, "not in any buffer (the launch has none)");
        return;
    }
    uint64_t distance = distance_to(region, address);
    if (distance > WIDE_GAP / 2)
        text_add(out, "far from every buffer; the nearest is");
    else if (distance == 0)
        text_add(out, "just past the end of");
    else
        text_printf(out, "%" PRIu64 " byte%s %s", distance, plural(distance),
                    address < region->base ? "before the start of" : "past the end of");
    text_printf(out, " %s%s (%" PRIu64 " byte%s at 0x%" PRIx64 ")",
                region->kind == REGION_BUFFER ? "buffer " : "", region->name, region->size,
                plural(region->size), region->base);
}

void memory_free(Memory *memory)
{
    FOR_EACH(region, &memory->regions)
        free((*region)->allocation);
    VEC_FREE(&memory->regions);
    VEC_FREE(&memory->by_address);
    arena_free(&memory->arena);
    *memory = (Memory){0};
}
