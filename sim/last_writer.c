#include "sim/last_writer.h"

#include "sim/dispatch.h"

static void record(LastWriter *writer, const Step *step, int lane)
{
    writer->found = true;
    writer->instruction = step->address;
    for (unsigned axis = 0; axis < 3; axis++)
        writer->group[axis] = step->group->id[axis];
    writer->wave = step->wave_index;
    writer->lane = lane;
}

static void watch_memory(void *self, const Step *step, const Access *access)
{
    LastWriter *writer = self;
    if (access->kind == ACCESS_LOAD || access->space != writer->space)
        return;
    bool is_shared = access->space == SPACE_GLOBAL || access->space == SPACE_GDS;
    if (!is_shared && (step->group->index || (access->space == SPACE_SCRATCH && step->wave_index)))
        return;
    FOR_EACH_BIT(lane, access->lanes) {
        uint64_t address = access->addr[lane];
        if (address < writer->address + writer->size && writer->address < address + access->bytes)
            record(writer, step, access->scalar ? NO_LANE : (int)lane);
    }
}

static void watch_register(void *self, const Step *step)
{
    LastWriter *writer = self;
    if (step->group->index || step->wave_index)
        return;
    bool vector = code_is_vgpr(writer->code);
    if (vector && !(register_lanes_written(step->wave, step->inst) >> writer->register_lane & 1))
        return;
    Effects effects;
    register_effects(writer->target, step->wave, step->inst, &effects);
    for (unsigned i = 0; i < effects.write_count; i++)
        if (ranges_overlap(effects.writes[i], (RegRange){(uint16_t)writer->code, 1, NO_OPERAND}))
            record(writer, step, vector ? (int)writer->register_lane : NO_LANE);
}

Observer last_writer_observer(LastWriter *writer)
{
    if (writer->size)
        return (Observer){.self = writer, .access = watch_memory};
    return (Observer){.self = writer, .before = watch_register};
}
