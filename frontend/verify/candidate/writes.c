#include "frontend/verify/candidate/writes.h"

enum { BLOCK_BYTES = 64 };

static void note_access(void *self, const Step *step UNUSED, const Access *access)
{
    Writes *writes = self;
    if (access->kind == ACCESS_LOAD ||
        (access->space != SPACE_GLOBAL && access->space != SPACE_LDS))
        return;
    IntMap *blocks = access->space == SPACE_LDS ? &writes->lds : &writes->global;
    FOR_EACH_BIT(lane, access->lanes) {
        uint64_t at = access->addr[lane], end = at + access->bytes;
        for (unsigned count; at < end; at += count) {
            count = (unsigned)MIN_OF(end - at, BLOCK_BYTES - at % BLOCK_BYTES);
            int_map_at(blocks, at / BLOCK_BYTES)->number |= low_bits(count) << at % BLOCK_BYTES;
        }
    }
}

Observer writes_observer(Writes *writes)
{
    return (Observer){.self = writes, .access = note_access};
}

void writes_free(Writes *writes)
{
    int_map_free(&writes->global);
    int_map_free(&writes->lds);
}

static bool was_written(const Writes *writes, Space space, uint64_t address)
{
    const IntValue *block =
        int_map_find(space == SPACE_LDS ? &writes->lds : &writes->global, address / BLOCK_BYTES);
    return block && block->number >> address % BLOCK_BYTES & 1;
}

bool writes_cover_volatile(const Writes *writes, const Interp *run, const Region *region,
                           Space space, uint64_t base)
{
    for (uint64_t offset = 0;; offset++) {
        offset = interp_next_use(run, region, offset, INTERP_BYTE_STORED_VOLATILE);
        if (offset == region->size)
            return true;
        if (!was_written(writes, space, base + offset))
            return false;
    }
}
