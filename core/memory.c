#include "core/memory.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

size_t regions_rank(Region *const *by_address, size_t count, uint64_t address)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (by_address[middle]->base <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t rank_of(const Memory *memory, uint64_t address)
{
    return regions_rank(memory->by_address.items, memory->by_address.count, address);
}

static bool check_size(const char *name, uint64_t size, Diag *diag)
{
    return size <= LIMIT_BUFFER_BYTES ||
           diag_error(diag, NO_LOC, "%s needs %" PRIu64 " bytes; the limit is %" PRIu64 " GiB",
                      name, size, LIMIT_BUFFER_BYTES >> 30);
}

static bool check_unused(const Memory *memory, const char *name, uint64_t base, uint64_t size,
                         Diag *diag)
{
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

void region_commit(const Region *region)
{
    enum { PAGE_BYTES = 4096, MOST_BYTES = 256 << 20 };
    volatile uint8_t *bytes = region->bytes;
    for (uint64_t at = 0; region->size <= MOST_BYTES && at < region->size; at += PAGE_BYTES)
        bytes[at] = 0;
}

static Region *insert(Memory *memory, Region made)
{
    size_t name_bytes = strlen(made.name) + 1;
    Region *region = heap_array(1, sizeof *region + name_bytes);
    *region = made;
    region->name = memcpy(region + 1, made.name, name_bytes);
    region->index = (uint32_t)memory->regions.count;
    region->owner = made.kind == REGION_BUFFER ? NULL : memory->scope;
    VEC_PUSH(&memory->regions, region);

    size_t rank = rank_of(memory, made.base);
    VEC_INSERT(&memory->by_address, rank, region);
    return region;
}

Region *memory_add_at(Memory *memory, RegionKind kind, const char *name, uint64_t base,
                      uint64_t size, Diag *diag)
{
    if (!check_size(name, size, diag))
        return NULL;
    if (memory->total_bytes + size > LIMIT_MEMORY_BYTES) {
        diag_error(diag, NO_LOC,
                   "with %s, the buffers are over the limit of %" PRIu64 " GiB in all", name,
                   LIMIT_MEMORY_BYTES >> 30);
        return NULL;
    }
    if (!check_unused(memory, name, base, size, diag))
        return NULL;
    uint8_t *allocation = calloc(1, size + REGION_ALIGNMENT);
    if (!allocation) {
        diag_error(diag, NO_LOC,
                   "out of memory: this host has no room for the %" PRIu64 " bytes of %s", size,
                   name);
        return NULL;
    }
    memory->total_bytes += size;
    return insert(memory,
                  (Region){.name = name,
                           .kind = kind,
                           .base = base,
                           .size = size,
                           .bytes = allocation + (base - (uintptr_t)allocation) % REGION_ALIGNMENT,
                           .allocation = allocation});
}

Region *memory_adopt(Memory *memory, const char *name, void *bytes, uint64_t size, Diag *diag)
{
    uint64_t base = (uintptr_t)bytes;
    if (!check_size(name, size, diag))
        return NULL;
    if (!bytes || !size) {
        diag_error(diag, NO_LOC, "%s has no bytes to adopt", name);
        return NULL;
    }
    if (address_is_reserved(base, size)) {
        diag_error(diag, NO_LOC, "%s is at 0x%" PRIx64 ", which the device keeps for itself", name,
                   base);
        return NULL;
    }
    if (!check_unused(memory, name, base, size, diag))
        return NULL;
    return insert(
        memory,
        (Region){.name = name, .kind = REGION_BUFFER, .base = base, .size = size, .bytes = bytes});
}

static uint64_t gap_at(uint64_t address)
{
    return address < ADDRESS_NARROW_BUFFERS  ? WIDE_GAP
           : address < ADDRESS_TIGHT_BUFFERS ? NARROW_GAP
                                             : TIGHT_GAP;
}

/* Where the room for the next region begins, after one that ends at `end`. */
static uint64_t room_after(uint64_t end)
{
    return align_up(end + gap_at(end) / 2, gap_at(end));
}

static bool region_touches(const Region *region, uint64_t begin, uint64_t end)
{
    return region->base < end && region->base + region->size >= begin;
}

/* A region between these addresses, present or remembered. */
static const Region *find_obstacle(const Memory *memory, uint64_t begin, uint64_t end)
{
    size_t rank = rank_of(memory, end - 1);
    if (rank && region_touches(memory->by_address.items[rank - 1], begin, end))
        return memory->by_address.items[rank - 1];
    FOR_EACH(region, &memory->removed)
        if (region_touches(*region, begin, end))
            return *region;
    return NULL;
}

/* The first base from `begin` up with free room around it; 0 if there is none. */
static uint64_t find_room(const Memory *memory, uint64_t begin, uint64_t size)
{
    /* The low dwords differ too, so that code which mixes the halves of two pointers faults. */
    uint64_t stagger = (uint64_t)(memory->regions.count % 255 + 1) << 20;
    for (;;) {
        uint64_t base = begin + stagger % gap_at(begin), end = room_after(base + size);
        if (end > ADDRESS_BUFFERS_END)
            return 0;
        const Region *obstacle = find_obstacle(memory, begin, end);
        if (!obstacle)
            return base;
        begin = room_after(obstacle->base + obstacle->size);
    }
}

/* Addresses are used in turn, and then from the start again, so that each rests for long. */
Region *memory_add(Memory *memory, RegionKind kind, const char *name, uint64_t size, Diag *diag)
{
    if (!check_size(name, size, diag))
        return NULL;
    uint64_t base = find_room(memory, MAX_OF(memory->next_base, ADDRESS_BUFFERS), size);
    if (!base)
        base = find_room(memory, ADDRESS_BUFFERS, size);
    if (!base) {
        diag_error(diag, NO_LOC, "too many buffers: no address is left for %s", name);
        return NULL;
    }
    Region *region = memory_add_at(memory, kind, name, base, size, diag);
    if (region)
        memory->next_base = room_after(base + size);
    return region;
}

void memory_remove(Memory *memory, Region *region)
{
    size_t position = rank_of(memory, region->base) - 1;
    while (memory->by_address.items[position] != region) /* empty regions may share a base */
        position--;
    VEC_REMOVE(&memory->by_address, position);
    Region *last = VEC_POP(&memory->regions);
    last->index = region->index;
    memory->regions.items[last->index] = last;

    memory->total_bytes -= region->allocation ? region->size : 0;
    free(region->allocation);
    region->allocation = region->bytes = NULL;
    if (region->kind == REGION_RUNTIME) {
        free(region);
        return;
    }
    if (memory->removed.count == REMEMBERED_REGIONS) {
        free(memory->removed.items[0]);
        VEC_REMOVE(&memory->removed, 0);
    }
    VEC_PUSH(&memory->removed, region);
}

void memory_remove_owned(Memory *memory, const void *owner)
{
    for (size_t i = memory->regions.count; i-- > 0;)
        if (memory->regions.items[i]->owner == owner)
            memory_remove(memory, memory->regions.items[i]);
}

static Region *find_own(const Memory *memory, uint64_t address)
{
    size_t rank = rank_of(memory, address);
    Region *region = rank ? memory->by_address.items[rank - 1] : NULL;
    return region && address - region->base < region->size ? region : NULL;
}

Region *memory_find(const Memory *memory, uint64_t address)
{
    Region *region = find_own(memory, address);
    return region || !memory->lender ? region : memory->lender->find(memory->lender->self, address);
}

static const Region *find_removed(const Memory *memory, uint64_t address)
{
    for (size_t i = memory->removed.count; i-- > 0;)
        if (region_holds(memory->removed.items[i], address, 1))
            return memory->removed.items[i];
    return NULL;
}

bool memory_was_removed(const Memory *memory, uint64_t address)
{
    return memory->lender ? memory->lender->was_removed(memory->lender->self, address)
                          : find_removed(memory, address) != NULL;
}

Region *memory_named(const Memory *memory, const char *name)
{
    FOR_EACH(region, &memory->regions)
        if ((!(*region)->owner || (*region)->owner == memory->scope) &&
            string_equal((*region)->name, name))
            return *region;
    return NULL;
}

static uint64_t distance_to(const Region *region, uint64_t address)
{
    return address < region->base ? region->base - address
                                  : address - (region->base + region->size);
}

const Region *regions_nearest(Region *const *regions, size_t count, uint64_t address)
{
    const Region *nearest = NULL, *nearest_buffer = NULL;
    for (size_t i = 0; i < count; i++) {
        Region *const *region = &regions[i];
        uint64_t distance = distance_to(*region, address);
        if (!nearest || distance < distance_to(nearest, address))
            nearest = *region;
        if ((*region)->kind == REGION_BUFFER &&
            (!nearest_buffer || distance < distance_to(nearest_buffer, address)))
            nearest_buffer = *region;
    }
    return nearest_buffer && distance_to(nearest, address) > NARROW_GAP ? nearest_buffer : nearest;
}

static void describe_region(const Region *region, Text *out)
{
    text_printf(out, " %s%s (%" PRIu64 " byte%s at 0x%" PRIx64 ")",
                region->kind == REGION_BUFFER ? "buffer " : "", region->name, region->size,
                plural(region->size), region->base);
}

void region_describe_address(const Region *region, bool removed, uint64_t address, Text *out)
{
    if (!region) {
        text_add(out, "not in any buffer (the launch has none)");
        return;
    }
    if (region_holds(region, address, 1)) {
        text_printf(out, "offset 0x%" PRIx64 " of", address - region->base);
        describe_region(region, out);
        text_add(out, removed ? ", which has been freed" : "");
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
    describe_region(region, out);
}

void memory_describe(const Memory *memory, uint64_t address, Text *out)
{
    const Region *region = find_own(memory, address);
    if (region)
        text_printf(out, "%s+0x%" PRIx64, region->name, address - region->base);
    else if (memory->lender)
        memory->lender->describe(memory->lender->self, address, out);
    else if ((region = find_removed(memory, address)))
        region_describe_address(region, true, address, out);
    else
        region_describe_address(
            regions_nearest(memory->regions.items, memory->regions.count, address), false, address,
            out);
}

void memory_free(Memory *memory)
{
    FOR_EACH(region, &memory->regions) {
        free((*region)->allocation);
        free(*region);
    }
    FOR_EACH(region, &memory->removed)
        free(*region);
    VEC_FREE(&memory->removed);
    VEC_FREE(&memory->regions);
    VEC_FREE(&memory->by_address);
    arena_free(&memory->arena);
    *memory = (Memory){0};
}
