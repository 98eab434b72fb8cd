#include "sim/last_writer.h"

enum { DWORD = 4 };

/* For each register and lane of a wave, the instruction that computed its value. */
typedef struct Producers {
    uint64_t of[REG_CODE_COUNT][WAVE_LANES];
} Producers;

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

static Producers *producers_of(LastWriter *writer, const Step *step)
{
    if (!writer->producers[step->wave_index])
        writer->producers[step->wave_index] = HEAP_NEW(Producers, 1);
    return writer->producers[step->wave_index];
}

static bool copies_register(const Inst *inst)
{
    unsigned source = inst->src[0].code;
    return (inst->op == OP_v_mov_b32 || inst->op == OP_v_mov_b64 || inst->op == OP_s_mov_b32 ||
            inst->op == OP_s_mov_b64 || isa_row(inst)->variant == VARIANT_ACCVGPR) &&
           (inst->form == FORM_PLAIN || inst->form == FORM_E64) &&
           (code_is_vgpr(source) || code_is_scalar_register(source));
}

static void note_producers(LastWriter *writer, const Step *step)
{
    Producers *producers = producers_of(writer, step);
    Effects effects;
    register_effects(writer->target, step->wave, step->inst, &effects);
    for (unsigned w = 0; w < effects.write_count; w++) {
        RegRange range = effects.writes[w];
        Inst part = step->inst->op == OP_v_dual && range.operand != NO_OPERAND
                        ? isa_dual_part(step->inst, (unsigned)range.operand)
                        : *step->inst;
        for (unsigned i = 0; i < range.count && range.first + i < REG_CODE_COUNT; i++) {
            FOR_EACH_BIT(lane, lanes_written(step, range)) {
                uint64_t earlier =
                    copies_register(&part) ? producers->of[part.src[0].code + i][lane] : 0;
                producers->of[range.first + i][lane] = earlier ? earlier : step->address;
            }
        }
    }
}

/* The register that holds byte `position` of what a store writes; 0 if that is not known. */
static unsigned data_register(const Inst *inst, unsigned position)
{
    const Operand *data = &inst->src[SRC_DATA];
    unsigned dword = position / DWORD;
    if (isa_is(inst, TWO_OFFSETS) && dword >= data->dwords) {
        dword -= data->dwords;
        data = &inst->src[SRC_DATA1];
    }
    return dword < data->dwords && !isa_is(inst, ATOMIC) ? data->code + dword : 0;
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
    int lane = can_reach(writer, step) ? access_last_lane_into(access, &writer->watched) : NO_LANE;
    if (lane == NO_LANE)
        return;
    record(writer, step, access->scalar ? NO_LANE : lane);
    if (!writer->finds_producer)
        return;
    uint64_t position = MAX_OF(writer->watched.address, access->addr[lane]) - access->addr[lane];
    unsigned code = data_register(step->inst, access->part + (unsigned)position);
    writer->producer = code ? producers_of(writer, step)->of[code][lane] : 0;
}

static void watch_registers(void *self, const Step *step)
{
    LastWriter *writer = self;
    const Destination *watched = &writer->watched;
    if (writer->finds_producer)
        note_producers(writer, step);
    if (watched->size || !can_reach(writer, step) ||
        !step_writes_into(writer->target, step, watched))
        return;
    unsigned code = watched->registers.first;
    int lane = __builtin_ctzll(lanes_written(step, watched->registers) & ~watched->ignored_lanes);
    record(writer, step, code_is_vgpr(code) ? lane : NO_LANE);
    if (writer->finds_producer)
        writer->producer = producers_of(writer, step)->of[code][lane];
}

Observer last_writer_observer(LastWriter *writer)
{
    bool is_memory = writer->watched.size != 0;
    return (Observer){.self = writer,
                      .before = !is_memory || writer->finds_producer ? watch_registers : NULL,
                      .access = is_memory ? watch_memory : NULL};
}

void last_writer_free(LastWriter *writer)
{
    for (size_t i = 0; i < COUNT_OF(writer->producers); i++)
        free(writer->producers[i]);
}
