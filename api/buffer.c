#include "api/buffer.h"

#include <stdio.h>

typedef char SpareName[32];

static const char *choose_name(const Device *device, const char *name, SpareName spare)
{
    if (name)
        return name;
    snprintf(spare, sizeof(SpareName), "buffer%zu", device->memory.regions.count);
    return spare;
}

static Buffer *wrap(Device *device, Region *region)
{
    if (device_conclude(device, region != NULL) != GCNSIM_OK)
        return NULL;
    Buffer *buffer = HEAP_NEW(Buffer, 1);
    *buffer = (Buffer){device, region, device->buffers.count};
    region->owner = buffer; /* so that its name hides no variable of a module */
    VEC_PUSH(&device->buffers, buffer);
    return buffer;
}

gcnsim_buffer *gcnsim_buffer_create(gcnsim_device *device, const char *name, uint64_t size)
{
    SpareName spare;
    Region *region = memory_add(&device->memory, REGION_BUFFER, choose_name(device, name, spare),
                                size, &device->diag);
    if (region)
        region_prefer_huge_pages(region, DENSE_BUFFER_BYTES);
    return wrap(device, region);
}

gcnsim_buffer *gcnsim_buffer_adopt(gcnsim_device *device, const char *name, void *bytes,
                                   uint64_t size)
{
    SpareName spare;
    return wrap(device, memory_adopt(&device->memory, choose_name(device, name, spare), bytes, size,
                                     &device->diag));
}

void gcnsim_buffer_free(gcnsim_buffer *buffer)
{
    if (!buffer)
        return;
    Device *device = buffer->device;
    Buffer *last = VEC_POP(&device->buffers);
    last->index = buffer->index;
    device->buffers.items[last->index] = last;
    memory_remove(&device->memory, buffer->region);
    free(buffer);
}

void *gcnsim_buffer_data(gcnsim_buffer *buffer)
{
    return buffer->region->bytes;
}

uint64_t gcnsim_buffer_size(const gcnsim_buffer *buffer)
{
    return buffer->region->size;
}

uint64_t gcnsim_buffer_address(const gcnsim_buffer *buffer)
{
    return buffer->region->base;
}
