/* A session's buffers, and which of their bytes have been written. */
#include "api/host/state.h"
#include "sim/check/check.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096, NUMBERED_NAME_BYTES = 24 };
/* Each buffer that lies alone takes one of the process's limited number of mappings. */
enum { MOST_LONE_BUFFERS = 4096 };
/* No multiple of 4 GiB, so that an index that has wrapped round lands in no other buffer. */
#define BUFFER_GAP ((UINT64_C(1) << 32) + (UINT64_C(67) << 21))
/* Views take no memory of the host's, and lie below the buffers. */
#define VIEWS_BEGIN (ADDRESS_BUFFERS + 128 * WIDE_GAP)
#define VIEWS_END (ADDRESS_NARROW_BUFFERS - 2 * LIMIT_BUFFER_BYTES)
#define VIEW_GAP (UINT64_C(67) << 18)

static uint8_t *map_zeros(uint64_t preferred_address, uint64_t size)
{
    void *bytes = mmap((void *)(uintptr_t)preferred_address, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

/* Addresses are used in turn, so that a pointer to a freed buffer does not soon reach another. */
static uint64_t prefer_address(Session *session, uint64_t size)
{
    pthread_mutex_lock(&session->lock);
    if (!session->next_address || session->next_address + size > ADDRESS_BUFFERS_END)
        session->next_address = ADDRESS_NARROW_BUFFERS;
    uint64_t address = session->table.own.count < MOST_LONE_BUFFERS ? session->next_address : 0;
    session->next_address += align_up(size, UINT64_C(1) << 21) + BUFFER_GAP;
    pthread_mutex_unlock(&session->lock);
    return address;
}

static SessionBuffer *new_record(const char *name, Region region)
{
    size_t room = name ? strlen(name) + 1 : NUMBERED_NAME_BYTES;
    SessionBuffer *buffer = heap_array(1, sizeof *buffer + room);
    buffer->region = region;
    buffer->region.name = name ? memcpy(buffer->name, name, room) : buffer->name;
    buffer->region.owner = buffer;
    return buffer;
}

/* Hold the lock. */
static uint64_t choose_view_address(Session *session, uint64_t size)
{
    const RegionTable *table = &session->table;
    for (;;) {
        if (!session->next_view_address || session->next_view_address >= VIEWS_END)
            session->next_view_address = VIEWS_BEGIN;
        uint64_t address = session->next_view_address;
        session->next_view_address += align_up(size, PAGE_BYTES) + VIEW_GAP;
        if (!table_find(table, address - 1) &&
            regions_rank(table->own.items, table->own.count, address - 1) ==
                regions_rank(table->own.items, table->own.count, address + size))
            return address;
    }
}

/* `made` has no address if it is a view. */
static HostBuffer *add(Session *session, const char *name, const SessionBuffer *made)
{
    SessionBuffer *buffer = new_record(name, made->region);
    Region *region = &buffer->region;
    region->kind = made->visible.flags & HOST_BUFFER_RUNTIME ? REGION_RUNTIME : REGION_BUFFER;
    buffer->adopted = made->adopted;
    buffer->mapped_bytes = made->mapped_bytes;
    pthread_mutex_lock(&session->lock);
    if (!region->base)
        region->base = choose_view_address(session, region->size) +
                       (uintptr_t)region->bytes % REGION_ALIGNMENT;
    buffer->visible = (HostBuffer){.bytes = region->bytes,
                                   .address = region->base,
                                   .size = region->size,
                                   .flags = made->visible.flags};
    if (!name)
        snprintf(buffer->name, NUMBERED_NAME_BYTES, "#%" PRIu64, ++session->buffers_made);
    table_add(&session->table, region, buffer->adopted);
    pthread_mutex_unlock(&session->lock);
    return &buffer->visible;
}

static bool tracks_writes(const Session *session)
{
    return session->settings.checks & CHECK_UNINIT;
}

HostBuffer *session_allocate(Session *session, const char *name, uint64_t size, unsigned flags)
{
    if (size > LIMIT_BUFFER_BYTES)
        return NULL;
    /* The spare page keeps it apart from its neighbours, wherever it comes to lie. */
    uint64_t span = align_up(size, PAGE_BYTES) + PAGE_BYTES;
    bool tracked = tracks_writes(session) && !(flags & (HOST_BUFFER_SHARED | HOST_BUFFER_RUNTIME));
    uint64_t mapped_bytes = tracked ? 2 * span : span;
    uint8_t *bytes = map_zeros(prefer_address(session, mapped_bytes), mapped_bytes);
    if (!bytes)
        return NULL;
    Region region = {.base = (uintptr_t)bytes,
                     .size = size,
                     .bytes = bytes,
                     .written = tracked ? bytes + span : NULL};
    region_prefer_huge_pages(&region, DENSE_BUFFER_BYTES);
    return add(
        session, name,
        &(SessionBuffer){.visible.flags = flags, .region = region, .mapped_bytes = mapped_bytes});
}

HostBuffer *session_adopt(Session *session, const char *name, void *bytes, uint64_t size,
                          unsigned flags)
{
    if (!bytes || address_is_reserved((uintptr_t)bytes, size))
        return NULL;
    return add(session, name,
               &(SessionBuffer){.visible.flags = flags | HOST_BUFFER_SHARED,
                                .region = {.base = (uintptr_t)bytes, .size = size, .bytes = bytes},
                                .adopted = true});
}

HostBuffer *session_view(Session *session, const char *name, const HostBuffer *whole,
                         uint64_t offset, uint64_t size)
{
    uint8_t *written = ((const SessionBuffer *)whole)->region.written;
    if (offset > whole->size || size > whole->size - offset)
        return NULL;
    Region region = {
        .size = size, .bytes = whole->bytes + offset, .written = written ? written + offset : NULL};
    return add(session, name, &(SessionBuffer){.visible.flags = whole->flags, .region = region});
}

static void remember_freed(Session *session, const Region *region)
{
    if (session->freed.count == REMEMBERED_REGIONS) {
        free(session->freed.items[0]);
        VEC_REMOVE(&session->freed, 0);
    }
    VEC_PUSH(&session->freed, new_record(region->name, (Region){.kind = region->kind,
                                                                .base = region->base,
                                                                .size = region->size}));
}

void session_free(Session *session, HostBuffer *buffer)
{
    SessionBuffer *record = (SessionBuffer *)buffer;
    if (!buffer)
        return;
    pthread_mutex_lock(&session->lock);
    table_remove(&session->table, &record->region, record->adopted);
    remember_freed(session, &record->region);
    VEC_PUSH(&session->retired_buffers, record);
    pthread_mutex_unlock(&session->lock);
    buffers_release_retired(session);
}

/* Where the host chose the address, it would hand that out again at once, so it is held a while. */
static void unmap(Session *session, Mapping mapping)
{
    uintptr_t address = (uintptr_t)mapping.bytes;
    bool rests = address >= ADDRESS_NARROW_BUFFERS && address < ADDRESS_BUFFERS_END;
    if (rests ||
        mmap(mapping.bytes, mapping.size, PROT_NONE,
             MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == MAP_FAILED) {
        munmap(mapping.bytes, mapping.size);
        return;
    }
    if (session->held.count == REMEMBERED_REGIONS) {
        munmap(session->held.items[0].bytes, session->held.items[0].size);
        VEC_REMOVE(&session->held, 0);
    }
    VEC_PUSH(&session->held, mapping);
}

void buffers_release_retired(Session *session)
{
    pthread_mutex_lock(&session->lock);
    while (!session->running && session->retired_buffers.count) {
        SessionBuffer *buffer = VEC_POP(&session->retired_buffers);
        if (buffer->mapped_bytes)
            unmap(session, (Mapping){buffer->region.bytes, buffer->mapped_bytes});
        free(buffer);
    }
    pthread_mutex_unlock(&session->lock);
}

/* A copy, since another thread may free it. Its size is 0 if there is none. */
static Region region_at(Session *session, uint64_t address)
{
    pthread_mutex_lock(&session->lock);
    const Region *found = table_find(&session->table, address);
    Region region = found ? *found : (Region){0};
    pthread_mutex_unlock(&session->lock);
    return region;
}

HostBuffer *session_find(Session *session, uint64_t address)
{
    Region region = region_at(session, address);
    return region.kind == REGION_PROGRAM ? NULL : (HostBuffer *)region.owner;
}

void *session_bytes(Session *session, uint64_t address, uint64_t size)
{
    Region region = region_at(session, address);
    return region_holds(&region, address, size) ? region.bytes + (address - region.base) : NULL;
}

/* NULL if they are not tracked. Cuts `*size` down to what the buffer holds. */
static uint8_t *written_bits(Session *session, uint64_t address, uint64_t *size)
{
    Region region = tracks_writes(session) ? region_at(session, address) : (Region){0};
    if (!region.written)
        return NULL;
    *size = MIN_OF(*size, region.base + region.size - address);
    return region.written + (address - region.base);
}

void session_note_write(Session *session, uint64_t address, uint64_t size)
{
    uint8_t *bits = written_bits(session, address, &size);
    if (bits)
        memset(bits, 0xff, size);
}

void session_note_copy(Session *session, uint64_t to, uint64_t from, uint64_t size)
{
    uint8_t *bits = written_bits(session, to, &size);
    const uint8_t *source = bits ? written_bits(session, from, &size) : NULL;
    if (source)
        memmove(bits, source, size);
    else if (bits)
        memset(bits, 0xff, size);
}
