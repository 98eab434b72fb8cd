#include "sim/last_writer.h"

int access_last_lane_into(const Access *access, const Destination *destination)
{
    int last = NO_LANE;
    if (access->kind != ACCESS_LOAD && access->space == destination->space)
        FOR_EACH_BIT(lane, access->lanes & ~destination->ignored_lanes)
            if (access->addr[lane] < destination->address + destination->size &&
                destination->address < access->addr[lane] + access->bytes)
                last = (int)lane;
    return last;
}

/* A scalar register is written for every lane. */
static uint64_t lanes_written(const Step *step, RegRange range)
{
    return code_is_vgpr(range.first) ? register_lanes_written(step->wave, step->inst) : UINT64_MAX;
}

bool step_writes_into(const Target *target, const Step *step, const Destination *destination)
{
    Effects effects;
    register_effects(target, step->wave, step->inst, &effects);
    for (unsigned i = 0; i < effects.write_count; i++)
        if (ranges_overlap(effects.writes[i], destination->registers))
            return lanes_written(step, destination->registers) & ~destination->ignored_lanes;
    return false;
}

static void record(LastWriter *writer, const Step *step, int lane)
{
    writer->found = true;
    writer->instruction = step->address;
    for (unsigned axis = 0; axis < 3; axis++)
        writer->group[axis] = step->group->id[axis];
    writer->wave = step->wave_index;
    writer->lane = lane;
}

static bool can_reach(const LastWriter *writer, const Step *step)
{
    Space space = writer->watched.space;
    bool is_memory = writer->watched.size != 0;
    if (is_memory && (space == SPACE_GLOBAL || space == SPACE_GDS))
        return true;
    return (writer->any_group || !step->group->index) &&
           (!step->wave_index || (is_memory && space == SPACE_LDS));
}

static void watch_memory(void *self, const Step *step, const Access *access)
{
    LastWriter *writer = self;
    if (writer->finds_producer)
        producers_note_access(&writer->producers, step, access);
    int lane = writer->watched.size && can_reach(writer, step)
                   ? access_last_lane_into(access, &writer->watched)
                   : NO_LANE;
    if (lane == NO_LANE)
        return;
    record(writer, step, access->scalar ? NO_LANE : lane);
    if (!writer->finds_producer)
        return;
    uint64_t position = MAX_OF(writer->watched.address, access->addr[lane]) - access->addr[lane];
    writer->producer = producer_of_data(&writer->producers, step, access->part + (unsigned)position,
                                        (unsigned)lane);
}

static void watch_registers(void *self, const Step *step)
{
    LastWriter *writer = self;
    const Destination *watched = &writer->watched;
    if (writer->finds_producer)
        producers_note_step(&writer->producers, writer->target, step);
    if (watched->size || !can_reach(writer, step) ||
        !step_writes_into(writer->target, step, watched))
        return;
    unsigned code = watched->registers.first;
    int lane = __builtin_ctzll(lanes_written(step, watched->registers) & ~watched->ignored_lanes);
    record(writer, step, code_is_vgpr(code) ? lane : NO_LANE);
    if (writer->finds_producer)
        writer->producer = producer_of_register(&writer->producers, step, code, (unsigned)lane);
}

static void forget_producers(void *self, const Group *group UNUSED, GroupEvent event)
{
    if (event == GROUP_BEGIN)
        last_writer_free(self);
}

Observer last_writer_observer(LastWriter *writer)
{
    bool is_memory = writer->watched.size != 0;
    return (Observer){.self = writer,
                      .before = !is_memory || writer->finds_producer ? watch_registers : NULL,
                      .access = is_memory || writer->finds_producer ? watch_memory : NULL,
                      .group = writer->finds_producer ? forget_producers : NULL};
}

void last_writer_free(LastWriter *writer)
{
    producers_free(&writer->producers);
}
