#include "sim/check/written.h"

bool written_is_tracked(const Memory *memory)
{
    FOR_EACH(region, &memory->regions)
        if ((*region)->written)
            return true;
    return memory->lender != NULL;
}

/* NULL if they are not tracked. A widened load may pass the end, so `*size` is cut down. */
static uint8_t *bits_at(const Watch *watch, const Region **recent, uint64_t address, uint64_t *size)
{
    if (!*recent || !region_holds(*recent, address, 1))
        *recent = memory_find(watch->step->wave->port->memory, address);
    const Region *region = *recent;
    if (!region || !region->written)
        return NULL;
    *size = MIN_OF(*size, region->base + region->size - address);
    return region->written + (address - region->base);
}

static bool is_filled_with(const uint8_t *bytes, uint64_t size, uint8_t value)
{
    return !size || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

bool written_covers(const Watch *watch, const Access *access)
{
    const Region *region = NULL;
    const Spans *spans = access_spans(watch, access);
    for (const struct Span *span = spans->items; span < spans->items + spans->count; span++) {
        uint64_t size = span->end - span->start;
        const uint8_t *bits = bits_at(watch, &region, span->start, &size);
        if (bits && !is_filled_with(bits, size, UINT8_MAX))
            return false;
    }
    return true;
}

bool written_undefined(const Watch *watch, uint64_t address, unsigned size, uint8_t *bits)
{
    uint64_t tracked = size;
    const uint8_t *written = bits_at(watch, &(const Region *){NULL}, address, &tracked);
    for (unsigned i = 0; i < size; i++)
        bits[i] = written && i < tracked ? (uint8_t)~written[i] : 0;
    return !is_filled_with(bits, size, 0);
}

void written_define(const Watch *watch, const Access *access)
{
    const Region *region = NULL;
    const Spans *spans = access_spans(watch, access);
    for (const struct Span *span = spans->items; span < spans->items + spans->count; span++) {
        uint64_t size = span->end - span->start;
        uint8_t *bits = bits_at(watch, &region, span->start, &size);
        if (bits)
            memset(bits, UINT8_MAX, size);
    }
}

void written_undefine(const Watch *watch, uint64_t address, unsigned size, const uint8_t *bits)
{
    uint64_t tracked = size;
    uint8_t *written = bits_at(watch, &(const Region *){NULL}, address, &tracked);
    for (unsigned i = 0; written && i < tracked; i++)
        written[i] = (uint8_t)~bits[i];
}

bool written_nowhere(const Region *region)
{
    return region->written && is_filled_with(region->written, region->size, 0);
}
