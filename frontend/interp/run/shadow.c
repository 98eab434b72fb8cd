/* The shadow of a tracked run's memory: the values that each byte may hold, and its last accesses.
 */
#include "frontend/interp/run/races.h"

enum { PAGE_BYTES = 32 };

uint64_t bytes_read(const uint8_t *bytes, unsigned size)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < size; i++)
        bits |= (uint64_t)bytes[i] << 8 * i;
    return bits;
}

void bytes_write(uint8_t *bytes, unsigned size, uint64_t bits)
{
    for (unsigned i = 0; i < size; i++)
        bytes[i] = (uint8_t)(bits >> 8 * i);
}

static Byte *find_byte(const Object *object, uint64_t offset)
{
    IntValue *page = int_map_find(&object->pages, offset / PAGE_BYTES);
    return page ? (Byte *)page->pointer + offset % PAGE_BYTES : NULL;
}

static void extend(InterpRange *range, uint64_t offset, unsigned size)
{
    range->begin = range->end ? MIN_OF(range->begin, offset) : offset;
    range->end = MAX_OF(range->end, offset + size);
}

static void open_bytes(Object *object, uint64_t offset, unsigned size, Byte **bytes)
{
    extend(&object->shadowed, offset, size);
    for (unsigned i = 0; i < size; i++, offset++) {
        if (i && offset % PAGE_BYTES) {
            bytes[i] = bytes[i - 1] + 1;
            continue;
        }
        IntValue *page = int_map_at(&object->pages, offset / PAGE_BYTES);
        if (!page->pointer)
            page->pointer = HEAP_NEW(Byte, PAGE_BYTES);
        bytes[i] = (Byte *)page->pointer + offset % PAGE_BYTES;
    }
}

const Stored *shadow_find(const Object *object, uint64_t offset, unsigned *index)
{
    const Byte *byte = find_byte(object, offset);
    if (byte)
        *index = byte->index;
    return byte ? byte->stored : NULL;
}

unsigned interp_byte_uses(const Interp *run, const Region *region, uint64_t offset)
{
    const Object *object = object_of_region(run->workers, region);
    const Byte *byte = object ? find_byte(object, offset) : NULL;
    return byte ? byte->uses : 0;
}

uint64_t shadow_unvisited(const Object *object, uint64_t offset, uint64_t limit)
{
    if (offset >= object->shadowed.end)
        return limit;
    uint64_t end = MAX_OF(offset, object->shadowed.begin);
    while (end - offset < limit && !find_byte(object, end))
        end = align_up(end + 1, PAGE_BYTES);
    return MIN_OF(end - offset, limit);
}

uint64_t interp_next_use(const Interp *run, const Region *region, uint64_t offset, unsigned uses)
{
    const Object *object = object_of_region(run->workers, region);
    while (object && offset < region->size) {
        const Byte *byte = find_byte(object, offset);
        if (byte && byte->uses & uses)
            return offset;
        offset += byte ? 1 : MAX_OF(shadow_unvisited(object, offset, region->size - offset), 1);
    }
    return region->size;
}

void shadow_forget(Object *object, uint64_t offset, uint64_t size)
{
    for (uint64_t i = 0; i < size && object->pages.count; i++) {
        Byte *byte = find_byte(object, offset + i);
        if (byte)
            byte->stored = NULL;
    }
}

void shadow_undo(Object *object)
{
    for (size_t i = 0; i < object->pages.capacity; i++) {
        const struct IntSlot *slot = &object->pages.slots[i];
        const Byte *page = slot->used ? slot->value.pointer : NULL;
        for (unsigned j = 0; page && j < PAGE_BYTES; j++)
            if (page[j].write.lanes)
                object->bytes[slot->key * PAGE_BYTES + j] = page[j].original;
    }
}

void shadow_clear(Object *object)
{
    for (size_t i = 0; i < object->pages.capacity; i++)
        if (object->pages.slots[i].used)
            free(object->pages.slots[i].value.pointer);
    int_map_free(&object->pages);
}

static Value contents(ValuePool *pool, const Touch *touch, Byte *const *bytes, unsigned first,
                      unsigned size)
{
    const Object *object = touch->object;
    Value value = EXACT(0);
    for (unsigned done = 0, count; done < size; done += count) {
        const Byte *start = bytes[first + done];
        const Stored *stored = start->stored;
        for (count = 1; done + count < size; count++) {
            const Byte *next = bytes[first + done + count];
            if (next->stored != stored || (stored && next->index != start->index + count))
                break;
        }
        Value part =
            stored
                ? value_slice(pool, stored->value, 8 * stored->size, 8U * start->index, 8 * count)
                : (Value){bytes_read(object->bytes + touch->offset + first + done, count),
                          object->initial};
        value = done ? value_join(pool, value, 8 * done, part, 8 * count) : part;
    }
    return value;
}

static void put(InterpWorker *worker, Byte *const *bytes, uint8_t *data, Stored stored)
{
    const Stored *kept = arena_copy(&worker->pool.arena, &stored, sizeof stored);
    worker->pool.bytes += sizeof stored;
    for (unsigned i = 0; i < stored.size; i++) {
        if (!bytes[i]->write.lanes)
            bytes[i]->original = data[i];
        bytes[i]->stored = kept;
        bytes[i]->index = (uint8_t)i;
    }
    bytes_write(data, stored.size, stored.value.bits);
}

void shadow_preset(InterpWorker *worker, Object *object, uint64_t offset, unsigned size,
                   Value value)
{
    Byte *bytes[sizeof(uint64_t)];
    open_bytes(object, offset, size, bytes);
    value.bits = bytes_read(object->bytes + offset, size);
    put(worker, bytes, object->bytes + offset, (Stored){.value = value, .size = size});
}

/* The timeline of an atomic access, before the access is recorded; 0 if none is kept. */
static uint32_t open_timeline(IrWave *wave, const Touch *touch, Byte *const *bytes)
{
    if (!wave->worker->handovers || touch->object->lane_stride ||
        scope_of(touch->op) == SCOPE_NOT_ATOMIC)
        return 0;
    uint32_t id = bytes[0]->timeline;
    bool fits = id && timeline_fits(wave, id, touch), one_origin = true;
    for (unsigned i = 0; i < touch->size; i++) {
        fits &= bytes[i]->timeline == id;
        one_origin &= !memcmp(&bytes[i]->write, &bytes[0]->write, sizeof(Visit));
    }
    if (fits)
        return id;
    Value value = contents(pool_of(wave), touch, bytes, 0, touch->size);
    id = timeline_begin(wave, touch, one_origin ? value : UNKNOWN(value.bits), &bytes[0]->write);
    for (unsigned i = 0; i < touch->size; i++) {
        if (bytes[i]->timeline && !order_precedes(wave, touch, &bytes[i]->read))
            timeline_disturb(wave, bytes[i]->timeline, touch);
        bytes[i]->timeline = id;
    }
    return id;
}

static bool is_awaited(const IrWave *wave, const InterpOp *load)
{
    return wave->worker->handovers &&
           int_map_find(&wave->worker->run->program->awaited_loads, (uintptr_t)load->inst);
}

static void open_touch(IrWave *wave, const Touch *touch, Byte **bytes)
{
    extend(&touch->object->touched, touch->offset, touch->size);
    size_t pages = touch->object->pages.count;
    open_bytes(touch->object, touch->offset, touch->size, bytes);
    if (touch->object->region)
        wave->worker->shadow_bytes +=
            (touch->object->pages.count - pages) * PAGE_BYTES * sizeof(Byte);
}

Value shadow_load(IrWave *wave, const Touch *touch)
{
    const Object *object = touch->object;
    if (object->read_only && !object->region && !object->pages.count)
        return (Value){bytes_read(object->bytes + touch->offset, touch->size), object->initial};
    Byte *bytes[sizeof(uint64_t)];
    open_touch(wave, touch, bytes);
    uint32_t timeline = is_awaited(wave, touch->op) ? open_timeline(wave, touch, bytes) : 0;
    bool racy = shadow_is_racy(wave, touch);
    for (unsigned i = 0; i < touch->size; i++) {
        racy |= byte_races_with_write(wave, touch, bytes[i], false);
        byte_record_read(wave, touch, bytes[i]);
        bytes[i]->uses |= INTERP_BYTE_LOADED;
        wave->worker->result.read_unset |= object->initial && !bytes[i]->stored;
    }
    Value value = contents(pool_of(wave), touch, bytes, 0, touch->size);
    uint64_t awaited;
    if (timeline && timeline_read(wave, timeline, touch, &awaited))
        return EXACT(awaited);
    wave->worker->result.raced |= racy;
    return racy ? UNKNOWN(value.bits) : value;
}

static void put_part(IrWave *wave, const Touch *touch, Byte *const *bytes, unsigned first,
                     unsigned size, Value value)
{
    uint64_t item = wave_item(wave, 63 - (unsigned)__builtin_clzll(touch->lanes));
    put(wave->worker, bytes + first, touch->object->bytes + touch->offset + first,
        (Stored){value, size, touch->op, item});
}

/* Leaves, in the `contested` bytes, the old value or the new. */
static void put_either(IrWave *wave, const Touch *touch, Byte *const *bytes, Value value,
                       unsigned contested)
{
    ValuePool *pool = pool_of(wave);
    bool whole = contested == low_bits(touch->size) && bytes[0]->stored->size == touch->size;
    for (unsigned i = 0; i < touch->size; i++)
        whole &= bytes[i]->stored == bytes[0]->stored;
    unsigned size = whole ? touch->size : 1;
    for (unsigned i = 0; i < touch->size; i += size) {
        Value part = value_slice(pool, value, 8 * touch->size, 8 * i, 8 * size);
        if (contested >> i & 1)
            part = value_union(pool, part, contents(pool, touch, bytes, i, size), 8 * size);
        put_part(wave, touch, bytes, i, size, part);
    }
}

static bool is_unchanged(const Touch *touch, const Byte *byte, Value value, unsigned index)
{
    return !value.allowed &&
           !(byte->stored ? byte->stored->value.allowed : touch->object->initial) &&
           touch->object->bytes[touch->offset + index] == (uint8_t)(value.bits >> 8 * index);
}

/* A compare-and-swap may fail, and code need not write what is undefined. */
static uint8_t volatile_use(const Touch *touch, Value value)
{
    const IrInst *inst = touch->op->inst;
    bool must_write = inst && (inst->op == IR_STORE || inst->op == IR_ATOMICRMW) &&
                      inst->flags & IR_VOLATILE && !(value_taint(value) & TAINT_UNDEFINED);
    return must_write ? INTERP_BYTE_STORED_VOLATILE : 0;
}

void shadow_store(IrWave *wave, const Touch *touch, Value value)
{
    Byte *bytes[sizeof(uint64_t)];
    open_touch(wave, touch, bytes);
    uint32_t timeline = open_timeline(wave, touch, bytes);
    unsigned contested = 0;
    for (unsigned i = 0; i < touch->size; i++) {
        contested |= (unsigned)byte_races_with_write(wave, touch, bytes[i], true) << i;
        byte_check_earlier_reads(wave, touch, bytes[i], i,
                                 !is_unchanged(touch, bytes[i], value, i));
    }
    /* A store that races with atomics may land before any number of them. */
    for (unsigned i = 0; i < touch->size; i++)
        if (contested >> i & 1 && bytes[i]->stored->op->run == run_atomic)
            value = UNKNOWN(value.bits);
    if (contested)
        put_either(wave, touch, bytes, value, contested);
    else
        put_part(wave, touch, bytes, 0, touch->size, value);
    for (unsigned i = 0; i < touch->size; i++) {
        byte_record_write(wave, touch, bytes[i], !(contested >> i & 1));
        bytes[i]->timeline = timeline;
        bytes[i]->atomic = NULL;
        bytes[i]->uses |= volatile_use(touch, value);
        if (touch->op->inst && touch->op->inst->ordering != IR_NOT_ATOMIC)
            bytes[i]->uses |= INTERP_BYTE_STORED_ATOMICALLY;
    }
    if (timeline)
        timeline_add(wave, timeline, touch, contents(pool_of(wave), touch, bytes, 0, touch->size));
}

Value shadow_begin_atomic(IrWave *wave, const Touch *touch, const Rule *kind, bool *contested,
                          bool *commutes)
{
    Byte *bytes[sizeof(uint64_t)];
    open_touch(wave, touch, bytes);
    open_timeline(wave, touch, bytes);
    if (touch->lanes & (touch->lanes - 1))
        shadow_note_race(wave, touch->op, scope_of(touch->op) < SCOPE_WAVE);
    *contested = false;
    *commutes = kind != NULL;
    for (unsigned i = 0; i < touch->size; i++) {
        const Byte *byte = bytes[i];
        if (byte_races_with_write(wave, touch, byte, true)) {
            *contested = true;
            *commutes &=
                byte->atomic == kind && byte->index == i && byte->stored->size == touch->size;
        }
        byte_check_earlier_reads(wave, touch, byte, i, true);
    }
    return contents(pool_of(wave), touch, bytes, 0, touch->size);
}

void shadow_end_atomic(IrWave *wave, const Touch *touch, const Rule *kind, Value value)
{
    Byte *bytes[sizeof(uint64_t)];
    open_touch(wave, touch, bytes);
    put_part(wave, touch, bytes, 0, touch->size, value);
    for (unsigned i = 0; i < touch->size; i++) {
        Byte *byte = bytes[i];
        byte->atomic =
            visit_is_past(wave, touch, &byte->write) || byte->atomic == kind ? kind : NULL;
        byte_record_write(wave, touch, byte, byte_follows_write(wave, touch, byte, true));
        byte->uses |= volatile_use(touch, value);
        if (!(touch->op->flags & OP_RESULT_UNUSED))
            byte_record_read(wave, touch, byte);
    }
    if (bytes[0]->timeline)
        timeline_add(wave, bytes[0]->timeline, touch, value);
}
