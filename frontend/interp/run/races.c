/*
 * Two accesses are ordered by a barrier or an acquire between them, or because each work-item that
 * matters made both: only then must a compiler keep them in order. Unordered stores leave either
 * value, and a load that is unordered with a store gives an unknown one.
 */
#include "frontend/interp/run/races.h"

/* `strangers` are the lanes that make only one of the two accesses, and must not. */
static bool is_ordered(const IrWave *wave, const Touch *touch, const Visit *earlier,
                       bool synchronous, uint64_t strangers)
{
    if (is_settled(wave, earlier) || touch->object->lane_stride)
        return true;
    if (synchronous && touch->op->flags & OP_SYNCHRONOUS && !(earlier->lanes & ~wave->active))
        strangers = 0;
    return (same_wave(wave, earlier) && !strangers) ||
           (wave->worker->handovers && order_is_acquired(wave, touch, earlier));
}

bool byte_follows_write(const IrWave *wave, const Touch *touch, const Byte *byte, bool writes)
{
    uint64_t writers = byte->write.lanes;
    return is_ordered(wave, touch, &byte->write, byte->write_is_synchronous,
                      writes ? writers & ~touch->lanes : touch->lanes & ~writers);
}

static void record(const IrWave *wave, const Touch *touch, Visit *visit, bool *synchronous,
                   bool replaces)
{
    Visit now = visit_now(wave, touch->lanes);
    *synchronous = touch->op->flags & OP_SYNCHRONOUS && (replaces || *synchronous);
    if (!replaces) {
        now.lanes |= visit->lanes;
        now.wave = same_wave(wave, visit) ? now.wave : SEVERAL;
        now.group = same_group(wave, visit) ? now.group : SEVERAL;
    }
    *visit = now;
}

bool visit_is_past(const IrWave *wave, const Touch *touch, const Visit *visit)
{
    const InterpWorker *worker = wave->worker;
    bool one_group = worker->run->group_count == 1 || !touch->object->region;
    return !visit->lanes || (one_group && visit->time < worker->barrier_at);
}

static uint8_t least_scope(const IrWave *wave, const Touch *touch, const Visit *visit, Scope scope)
{
    Scope own = scope_of(touch->op);
    return (uint8_t)(visit_is_past(wave, touch, visit) ? own : MIN_OF(own, scope));
}

/* Operations that share a number are taken for one, which only drops more. */
static uint32_t reader_of(const Touch *touch)
{
    return (uint32_t)(uintptr_t)touch->op;
}

void byte_record_read(const IrWave *wave, const Touch *touch, Byte *byte)
{
    bool replaces = is_settled(wave, &byte->read);
    bool alone = visit_is_past(wave, touch, &byte->read) || byte->reader == reader_of(touch);
    byte->reader = alone ? reader_of(touch) : SEVERAL;
    byte->read_scope = least_scope(wave, touch, &byte->read, byte->read_scope);
    record(wave, touch, &byte->read, &byte->read_is_synchronous, replaces);
}

void byte_record_write(const IrWave *wave, const Touch *touch, Byte *byte, bool replaces)
{
    byte->write_scope = least_scope(wave, touch, &byte->write, byte->write_scope);
    record(wave, touch, &byte->write, &byte->write_is_synchronous, replaces);
}

void shadow_note_race(IrWave *wave, const InterpOp *op, bool is_data_race)
{
    InterpResult *result = &wave->worker->result;
    if (is_data_race && !result->data_race)
        result->race_inst = op->inst;
    result->data_race |= is_data_race;
    result->raced = true;
}

static void note_conflict(IrWave *wave, const Touch *touch, const Visit *other, Scope scope)
{
    Scope own = scope_of(touch->op);
    shadow_note_race(wave, touch->op, MIN_OF(own, scope) < scope_between(wave, other));
}

bool byte_races_with_write(IrWave *wave, const Touch *touch, const Byte *byte, bool writes)
{
    bool races = !byte_follows_write(wave, touch, byte, writes);
    if (races)
        note_conflict(wave, touch, &byte->write, byte->write_scope);
    return races;
}

void byte_check_earlier_reads(IrWave *wave, const Touch *touch, const Byte *byte, unsigned index,
                              bool changes)
{
    if (is_ordered(wave, touch, &byte->read, byte->read_is_synchronous,
                   byte->read.lanes & ~touch->lanes))
        return;
    note_conflict(wave, touch, &byte->read, byte->read_scope);
    if (byte->timeline && scope_of(touch->op) == SCOPE_NOT_ATOMIC)
        timeline_disturb(wave, byte->timeline, touch);
    if (!changes)
        return;
    Interp *run = wave->worker->run;
    IntValue *known = int_map_at(&run->racy, touch->object->base + touch->offset + index);
    uint64_t readers = !known->number || known->number == byte->reader + UINT64_C(1)
                           ? byte->reader + UINT64_C(1)
                           : SEVERAL + UINT64_C(1);
    run->found_race |= known->number != readers;
    known->number = readers;
}

bool shadow_is_racy(const IrWave *wave, const Touch *touch)
{
    const IntMap *racy = &wave->worker->run->racy;
    for (unsigned i = 0; i < touch->size && racy->count && !touch->object->lane_stride; i++) {
        const IntValue *known = int_map_find(racy, touch->object->base + touch->offset + i);
        if (known && (known->number - 1 == SEVERAL || known->number - 1 == reader_of(touch)))
            return true;
    }
    return false;
}
