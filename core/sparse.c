/* Linux's page map tells which pages are in memory or in swap. Any other heap page reads as zeros.
 */
#include "core/sparse.h"

#include "core/alloc.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { SMALLEST_SPARSE_BYTES = 1 << 20, PAGES_PER_READ = 4096 };
#define PAGE_PRESENT_OR_SWAPPED (UINT64_C(3) << 62)

BlockSet block_set_empty(uint64_t size)
{
    return (BlockSet){size, HEAP_NEW(bool, divide_up(size, BLOCK_BYTES))};
}

static void add_range(BlockSet *set, uint64_t start, uint64_t end)
{
    uint64_t first = start / BLOCK_BYTES;
    memset(set->blocks + first, true, divide_up(MIN_OF(end, set->size), BLOCK_BYTES) - first);
}

static bool read_entries(int map, uint64_t page, uint64_t count, uint64_t *entries)
{
    size_t size = count * sizeof *entries;
    return pread(map, entries, size, (off_t)(page * sizeof *entries)) == (ssize_t)size;
}

static bool add_mapped_pages(BlockSet *set, uint64_t address, int map)
{
    uint64_t page_bytes = (uint64_t)sysconf(_SC_PAGESIZE), entries[PAGES_PER_READ] = {0};
    /* Under an emulator the map may be of other addresses; this page is surely in use. */
    if (!read_entries(map, (uintptr_t)entries / page_bytes, 1, entries) ||
        !(entries[0] & PAGE_PRESENT_OR_SWAPPED))
        return false;
    uint64_t end = divide_up(address + set->size, page_bytes);
    for (uint64_t page = address / page_bytes; page < end; page += PAGES_PER_READ) {
        uint64_t count = MIN_OF(end - page, (uint64_t)PAGES_PER_READ);
        if (!read_entries(map, page, count, entries))
            return false;
        for (uint64_t i = 0, start = page * page_bytes; i < count; i++, start += page_bytes)
            if (entries[i] & PAGE_PRESENT_OR_SWAPPED)
                add_range(set, MAX_OF(start, address) - address, start + page_bytes - address);
    }
    return true;
}

void block_set_add_touched(BlockSet *set, const uint8_t *bytes)
{
    int map =
        set->size < SMALLEST_SPARSE_BYTES ? -1 : open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (map < 0 || !add_mapped_pages(set, (uintptr_t)bytes, map))
        add_range(set, 0, set->size);
    if (map >= 0)
        close(map);
}

uint64_t block_set_next(const BlockSet *set, uint64_t offset)
{
    if (offset >= set->size)
        return set->size;
    uint64_t first = offset / BLOCK_BYTES;
    const bool *found =
        memchr(set->blocks + first, true, divide_up(set->size, BLOCK_BYTES) - first);
    return found ? MAX_OF((uint64_t)(found - set->blocks) * BLOCK_BYTES, offset) : set->size;
}

void block_set_free(BlockSet *set)
{
    free(set->blocks);
    *set = (BlockSet){0};
}
