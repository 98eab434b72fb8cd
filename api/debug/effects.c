/* What one instruction takes and gives. */
#include "api/debug/debugger.h"

#include <string.h>

static bool read_operand(Debugger *debugger, Focus focus, const NamedOperand *operand, int lane,
                         Datum *datum)
{
    if (!debugger->ops->read(debugger->machine, focus, operand->name, lane, &debugger->scratch,
                             datum))
        return false;
    datum->is_mask |= operand->is_mask;
    if (operand->type && scalar_size(operand->type) == scalar_size(datum->type)) {
        datum->type = operand->type;
        datum->untyped = false;
    }
    return true;
}

static void print_operand(Debugger *debugger, const char *name, Datum *datum, uint64_t active,
                          int lane)
{
    Text text = {0};
    text_printf(&text, "     %s", name);
    if (datum->per_lane && lane != NO_LANE) {
        text_printf(&text, "[%d]", lane);
        datum_select_lane(datum, (unsigned)lane);
    }
    text_add(&text, " = ");
    datum_format(debugger->machine, datum, 0, active, &text);
    print_wrapped(debugger->console, text.data);
    text_free(&text);
}

StepRecord record_step(Debugger *debugger)
{
    WaveView wave = debugger->ops->current(debugger->machine);
    StepRecord record = {.focus.wave = wave.number, .depth = wave.depth, .active = wave.active};
    record.crosses_lanes =
        debugger->ops->operands(debugger->machine, &debugger->scratch, &record.operands);
    record.before = ARENA_NEW(&debugger->scratch, Datum, record.operands.writes.count);
    for (size_t i = 0; i < record.operands.writes.count; i++)
        read_operand(debugger, record.focus, &record.operands.writes.items[i], NO_LANE,
                     &record.before[i]);
    return record;
}

void show_inputs(Debugger *debugger, const StepRecord *record, int lane)
{
    FOR_EACH(operand, &record->operands.reads) {
        bool repeated = false;
        for (const NamedOperand *earlier = record->operands.reads.items; earlier < operand;
             earlier++)
            repeated |= string_equal(earlier->name, operand->name);
        Datum datum;
        if (!repeated && read_operand(debugger, record->focus, operand, lane, &datum))
            print_operand(debugger, operand->name, &datum, record->active, lane);
    }
}

void show_outputs(Debugger *debugger, const StepRecord *record, bool only_changes)
{
    /* A %value is new each time, and a call's is not there until it returns. */
    WaveView wave;
    bool is_ir = !debugger->machine->has_addresses;
    if (!debugger->ops->wave(debugger->machine, record->focus.wave, &wave) ||
        (is_ir && wave.depth != record->depth))
        return;
    for (size_t i = 0; i < record->operands.writes.count; i++) {
        const NamedOperand *operand = &record->operands.writes.items[i];
        Datum datum;
        if (read_operand(debugger, record->focus, operand, NO_LANE, &datum) &&
            ((is_ir && !operand->is_uncertain) || !only_changes ||
             !datum_equal(&datum, &record->before[i])))
            print_operand(debugger, operand->name, &datum, record->active, NO_LANE);
    }
}

static void add_addresses(Debugger *debugger, const Touch *touch, uint64_t lanes, Text *out)
{
    uint64_t lowest = UINT64_MAX, highest = 0;
    FOR_EACH_BIT(lane, lanes) {
        lowest = MIN_OF(lowest, touch->address[lane]);
        highest = MAX_OF(highest, touch->address[lane]);
    }
    format_address(debugger->machine, touch->space, lowest, out);
    if (highest != lowest) {
        text_add(out, " .. ");
        format_address(debugger->machine, touch->space, highest, out);
    }
}

/* One line for each dword, or for the whole if it is less or its buffer has wider elements. */
static void show_touch(Debugger *debugger, const Touch *touch, Focus focus, int only_lane)
{
    uint64_t lanes =
        touch->lanes &
        (only_lane == NO_LANE || touch->scalar ? UINT64_MAX : UINT64_C(1) << only_lane);
    if (!lanes)
        return;
    unsigned first = (unsigned)__builtin_ctzll(lanes);
    const Region *region =
        touch->space == SPACE_GLOBAL
            ? memory_find(&debugger->machine->setup->device->memory, touch->address[first])
            : NULL;
    bool is_typed = region && region->type && touch->bytes % scalar_size(region->type) == 0 &&
                    scalar_size(region->type) >= MIN_OF(touch->bytes, 4);
    ScalarType type = is_typed           ? region->type
                      : touch->bytes % 4 ? scalar_unsigned(2 - touch->bytes % 2)
                                         : SCALAR_UNKNOWN;
    unsigned size = scalar_size(type);
    for (Touch part = *touch; part.bytes; part.bytes -= size) {
        Datum datum = {.type = type, .untyped = !type, .per_lane = true};
        Text name = {0};
        add_addresses(debugger, &part, lanes, &name);
        FOR_EACH_BIT(lane, lanes) {
            uint64_t bytes = 0;
            focus.lane = (unsigned)lane;
            debugger->ops->read_memory(debugger->machine, focus, part.space, part.address[lane],
                                       &bytes, size);
            datum.bits[lane] = scalar_load(type, &bytes);
            part.address[lane] += size;
        }
        if (!(lanes & (lanes - 1)))
            datum_select_lane(&datum, first);
        print_operand(debugger, name.data, &datum, lanes, NO_LANE);
        text_free(&name);
    }
}

void show_touches(Debugger *debugger, const StepRecord *record, bool stores, int lane)
{
    enum { MOST_SHOWN = 8 };
    size_t shown = 0;
    FOR_EACH(touch, &debugger->machine->touches)
        if (touch->stores == stores && shown++ < MOST_SHOWN)
            show_touch(debugger, touch, record->focus, lane);
}
