#include "api/debug/source_value.h"

#include "isa/object/object.h"

#include <string.h>

SourceValue *source_value_new(Arena *arena, const SourceType *type, Focus focus)
{
    SourceValue *value = ARENA_NEW(arena, SourceValue, 1);
    value->type = type;
    value->focus = focus;
    value->lane = focus.one_lane ? (int)focus.lane : NO_LANE;
    memset(value->absence, ABSENT_OPTIMISED_OUT, sizeof value->absence);
    return value;
}

bool source_value_hold(Arena *arena, SourceValue *value)
{
    size_t size = value->type->size;
    if (size > LIMIT_LANE_VALUE_BYTES)
        return false;
    value->held = ARENA_NEW(arena, uint8_t, size * WAVE_LANES + 1);
    value->held_absence = ARENA_NEW(arena, uint8_t, size * WAVE_LANES + 1);
    memset(value->held_absence, ABSENT_OPTIMISED_OUT, size * WAVE_LANES);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        value->address[lane] = lane * size;
        value->absence[lane] = PRESENT;
    }
    return true;
}

void source_value_put(SourceValue *value, unsigned lane, uint64_t offset, uint64_t size,
                      uint64_t bits)
{
    for (uint64_t i = 0; i < MIN_OF(size, sizeof bits) && offset < value->type->size;
         i++, offset++) {
        value->held[value->address[lane] + offset] = (uint8_t)(bits >> 8 * i);
        value->held_absence[value->address[lane] + offset] = PRESENT;
    }
}

void source_value_place(SourceValue *value, Space space, uint64_t address)
{
    value->space = space;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        value->address[lane] = address;
        value->absence[lane] = PRESENT;
    }
}

uint64_t source_value_lanes(Machine *machine, const SourceValue *value)
{
    WaveView view = {0};
    if (value->lane != NO_LANE)
        return UINT64_C(1) << value->lane;
    machine->ops->wave(machine, value->focus.wave, &view);
    return view.active ? view.active : low_bits(machine_lanes(machine));
}

static void read_lane(Machine *machine, const SourceValue *value, unsigned lane, size_t size,
                      uint8_t *bytes, uint8_t *absence)
{
    Focus focus = {.wave = value->focus.wave, .lane = lane};
    Space space = value->space;
    uint64_t address = value->address[lane];
    resolve_aperture(&space, &address);
    if (value->absence[lane]) {
        memset(absence, value->absence[lane], size);
    } else if (value->held) {
        memcpy(bytes, value->held + address, size);
        memcpy(absence, value->held_absence + address, size);
    } else if (!machine->ops->read_memory(machine, focus, space, address, bytes, size)) {
        memset(absence, ABSENT_UNREADABLE, size);
    } else if (space == SPACE_SCRATCH) {
        for (size_t i = 0; i < size; i++)
            if (!(machine->ops->lanes_that_set(machine, focus.wave, address + i) >> lane & 1))
                absence[i] = ABSENT_UNSET;
    }
}

static bool is_shared(Machine *machine, const SourceValue *value)
{
    Space space = value->space;
    uint64_t address = value->address[0];
    resolve_aperture(&space, &address);
    for (unsigned lane = 1; lane < machine_lanes(machine); lane++)
        if (value->address[lane] != value->address[0] || value->absence[lane] != value->absence[0])
            return false;
    return space != SPACE_SCRATCH;
}

static Contents read_bytes(Machine *machine, const SourceValue *value, uint64_t size, Arena *arena)
{
    bool is_one = value->lane != NO_LANE || is_shared(machine, value);
    Contents contents = {
        .type = value->type,
        .size = MIN_OF(size, is_one ? LIMIT_SHARED_VALUE_BYTES : LIMIT_LANE_VALUE_BYTES)};
    unsigned lanes = is_one ? 1 : machine_lanes(machine);
    contents.stride = is_one ? 0 : contents.size;
    contents.bytes = ARENA_NEW(arena, uint8_t, contents.size * lanes + 1);
    contents.absence = ARENA_NEW(arena, uint8_t, contents.size * lanes + 1);
    for (unsigned i = 0; i < lanes; i++)
        read_lane(machine, value, value->lane == NO_LANE ? i : (unsigned)value->lane, contents.size,
                  contents.bytes + i * contents.stride, contents.absence + i * contents.stride);
    return contents;
}

Contents source_value_read(Machine *machine, const SourceValue *value, Arena *arena)
{
    if (!value->bit_size)
        return read_bytes(machine, value, value->type->size, arena);
    Contents field =
        read_bytes(machine, value, divide_up(value->bit_offset + value->bit_size, 8), arena);
    SourceValue whole = *value;
    source_value_hold(arena, &whole);
    for (unsigned lane = 0; lane < machine_lanes(machine); lane++) {
        uint64_t bits;
        whole.absence[lane] = (uint8_t)contents_number(&field, lane, value->type, value->bit_offset,
                                                       value->bit_size, &bits);
        source_value_put(&whole, lane, 0, value->type->size, bits);
    }
    return read_bytes(machine, &whole, value->type->size, arena);
}

Absence contents_number(const Contents *contents, unsigned lane, const SourceType *type,
                        uint64_t bit_offset, unsigned bit_size, uint64_t *bits)
{
    unsigned whole = 8 * scalar_size(type->scalar), count = bit_size ? bit_size : whole;
    uint64_t first = bit_offset / 8, size = divide_up(bit_offset % 8 + count, 8);
    *bits = 0;
    if (first + size > contents->size || size > sizeof *bits)
        return ABSENT_UNREADABLE;
    first += lane * contents->stride;
    Absence absence = PRESENT;
    for (uint64_t i = 0; i < size; i++)
        absence = MAX_OF(absence, (Absence)contents->absence[first + i]);
    if (absence)
        return absence;
    *bits = load_le(contents->bytes + first, (unsigned)size) >> bit_offset % 8 & low_bits(count);
    if (scalar_is_signed(type->scalar) && *bits >> (count - 1))
        *bits |= ~low_bits(count);
    *bits &= low_bits(whole);
    return PRESENT;
}
