#include "api/debug/simulator/past.h"

#include "sim/registers.h"

#include <dwarf.h>

typedef enum {
    NOTE_GROUPS,     /* how many are in progress */
    NOTE_SET,        /* lanes, by the address of a byte */
    NOTE_SET_END,    /* past the highest of those */
    NOTE_DEPTH,      /* of calls */
    NOTE_PLACE,      /* by depth and variable */
    NOTE_LANE_PLACE, /* and by lane */
    NOTE_REGISTER,   /* by depth, code and lane */
    NOTE_EXEC,       /* by depth */
    NOTE_ENTRY_STACK_POINTER,
} NoteKind;

/* Waves and depths that are this far apart share their notes. */
enum { KIND_BITS = 4, WAVE_BITS = 20, DEPTH_BITS = 14, LANE_BITS = 6 };

static uint64_t key_of(NoteKind kind, uint64_t wave, uint64_t index)
{
    return (index << WAVE_BITS | (wave & low_bits(WAVE_BITS))) << KIND_BITS | kind;
}

static uint64_t in_frame(unsigned depth, uint64_t number, unsigned lane)
{
    return (number << LANE_BITS | lane) << DEPTH_BITS | (depth & low_bits(DEPTH_BITS));
}

static uint64_t *note(Past *past, NoteKind kind, uint64_t wave, uint64_t index)
{
    return &int_map_at(&past->notes, key_of(kind, wave, index))->number;
}

static uint64_t noted(const Past *past, NoteKind kind, uint64_t wave, uint64_t index)
{
    const IntValue *value = int_map_find(&past->notes, key_of(kind, wave, index));
    return value ? value->number : 0;
}

uint64_t private_address(const Machine *machine, uint32_t stack_register)
{
    const Kernel *kernel = machine->setup->entry->kernel;
    bool is_flat =
        target_has(kernel->target, FEATURE_ARCHITECTED_SCRATCH) ||
        (kernel->abi == ABI_HSA && !(kernel->descriptor.user_sgprs & USER_SGPR_SCRATCH_DESCRIPTOR));
    return is_flat ? stack_register : stack_register / machine_lanes(machine);
}

static void note_changes(Past *past, PcRange range)
{
    int_map_at(&past->changes, range.low);
    int_map_at(&past->changes, range.high);
}

static void follow_scope(Past *past, const SourceScope *scope, SourceVariables *followed)
{
    FOR_EACH(range, &scope->ranges)
        note_changes(past, *range);
    FOR_EACH(entry, &scope->variables) {
        SourceVariable *variable = *entry;
        if (variable->is_static || !variable->locations.count ||
            (variable->is_throughout && variable->locations.items[0].ops[0].code == DW_OP_fbreg))
            continue;
        VEC_PUSH_IN(&past->machine->debug_info->arena, followed, variable);
        FOR_EACH(location, &variable->locations)
            note_changes(past, location->range);
    }
    FOR_EACH(child, &scope->children)
        follow_scope(past, *child, followed);
}

void past_start(Past *past, Machine *machine)
{
    past->machine = machine;
    FOR_EACH(function, &machine->debug_info->functions) {
        SourceVariables *followed = ARENA_NEW(&machine->debug_info->arena, SourceVariables, 1);
        follow_scope(past, *function, followed);
        int_map_at(&past->followed, (uintptr_t)*function)->pointer = followed;
    }
}

void past_free(Past *past)
{
    int_map_free(&past->notes);
    int_map_free(&past->changes);
    int_map_free(&past->followed);
}

static const SourceScope *function_at(const Past *past, uint64_t pc)
{
    FOR_EACH(function, &past->machine->debug_info->functions)
        if (scope_holds(*function, pc))
            return *function;
    return NULL;
}

static const SourceVariables *followed_in(const Past *past, const SourceScope *function)
{
    return int_map_find(&past->followed, (uintptr_t)function)->pointer;
}

static void arrive(Past *past, uint64_t number, unsigned depth, const Wave *wave, uint64_t pc)
{
    const SourceScope *function = function_at(past, pc);
    if (!function)
        return;
    bool is_entry = pc == scope_first_pc(function);
    if (is_entry)
        *note(past, NOTE_ENTRY_STACK_POINTER, number, depth) =
            register_read(wave, STACK_POINTER, 0);
    FOR_EACH(variable, followed_in(past, function)) {
        const VariableLocation *location = variable_location_at(*variable, pc);
        uint64_t place = location ? location->place : 0, exec = wave_exec(wave);
        uint64_t *current = note(past, NOTE_PLACE, number, in_frame(depth, (*variable)->number, 0));
        uint64_t before = *current;
        *current = place;
        bool forgets = is_entry && depth; /* the places of an earlier call */
        FOR_EACH_BIT(lane, forgets ? low_bits(wave_lanes(wave)) : before != place ? exec : 0)
            *note(past, NOTE_LANE_PLACE, number,
                  in_frame(depth, (*variable)->number, (unsigned)lane)) =
                exec >> lane & 1 ? place : 0;
    }
}

void past_note_group(Past *past, const Group *group, GroupEvent event)
{
    if (event == GROUP_END)
        --*note(past, NOTE_GROUPS, 0, 0);
    if (event != GROUP_BEGIN)
        return;
    if (!noted(past, NOTE_GROUPS, 0, 0))
        int_map_free(&past->notes);
    ++*note(past, NOTE_GROUPS, 0, 0);
    for (unsigned i = 0; i < group->wave_count; i++)
        arrive(past, group->index * machine_group_waves(past->machine) + i, 0, group->waves[i].wave,
               past->machine->setup->entry->kernel->entry);
}

void past_note_store(Past *past, uint64_t wave, const Touch *touch)
{
    for (uint64_t left = touch->lanes; left;) {
        uint64_t address = touch->address[__builtin_ctzll(left)], lanes = 0;
        FOR_EACH_BIT(lane, left)
            lanes |= (uint64_t)(touch->address[lane] == address) << lane;
        left &= ~lanes;
        for (unsigned i = 0; i < touch->bytes; i++)
            *note(past, NOTE_SET, wave, address + i) |= lanes;
        uint64_t *end = note(past, NOTE_SET_END, wave, 0);
        *end = MAX_OF(*end, address + touch->bytes);
    }
}

static void save_register(Past *past, const Step *step, uint64_t wave, unsigned depth,
                          unsigned code)
{
    for (unsigned lane = 0; lane < (code >= REG_VGPR ? wave_lanes(step->wave) : 1); lane++)
        *note(past, NOTE_REGISTER, wave, in_frame(depth, code, lane)) =
            register_read(step->wave, code, lane);
}

/* LLVM does not say where a function saves its caller's registers. */
static void note_call(Past *past, const Step *step, uint64_t wave, unsigned depth)
{
    const SourceScope *function = function_at(past, step->address);
    *note(past, NOTE_EXEC, wave, depth) = step->exec;
    if (!function)
        return;
    if (function->frame_register != NO_FRAME_REGISTER)
        save_register(past, step, wave, depth, function->frame_register);
    FOR_EACH(variable, followed_in(past, function)) {
        const VariableLocation *location = variable_location_at(*variable, step->address);
        for (size_t i = 0; location && i < location->count; i++)
            if (location->ops[i].code == DW_OP_regx || location->ops[i].code == DW_OP_bregx)
                save_register(past, step, wave, depth, (unsigned)location->ops[i].first);
    }
}

static void note_return(Past *past, const Step *step, uint64_t wave)
{
    uint64_t top = private_address(past->machine, register_read(step->wave, STACK_POINTER, 0));
    uint64_t end = noted(past, NOTE_SET_END, wave, 0);
    for (uint64_t address = top; address < end; address++)
        if (noted(past, NOTE_SET, wave, address))
            *note(past, NOTE_SET, wave, address) = 0;
    *note(past, NOTE_SET_END, wave, 0) = MIN_OF(top, end);
}

void past_note_step(Past *past, const Step *step, uint64_t wave, unsigned depth)
{
    Flow flow = isa_flow(step->inst);
    if (flow == FLOW_END ||
        (flow == FLOW_NEXT && !int_map_find(&past->changes, step->address + step->inst->size)))
        return;
    uint64_t before = noted(past, NOTE_DEPTH, wave, 0);
    if (depth > before)
        note_call(past, step, wave, depth - 1);
    else if (depth < before)
        note_return(past, step, wave);
    *note(past, NOTE_DEPTH, wave, 0) = depth;
    arrive(past, wave, depth, step->wave, group_peek(step->group, step->wave_index).address);
}

uint64_t past_lanes_that_set(const Past *past, uint64_t wave, uint64_t address)
{
    return noted(past, NOTE_SET, wave, address);
}

uint64_t past_lanes_at(const Past *past, uint64_t wave, unsigned depth,
                       const SourceVariable *variable, uint32_t place)
{
    uint64_t lanes = 0;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        if (noted(past, NOTE_LANE_PLACE, wave, in_frame(depth, variable->number, lane)) == place)
            lanes |= UINT64_C(1) << lane;
    return lanes;
}

uint32_t past_register(const Past *past, uint64_t wave, unsigned depth, unsigned code,
                       unsigned lane)
{
    return (uint32_t)noted(past, NOTE_REGISTER, wave,
                           in_frame(depth, code, code >= REG_VGPR ? lane : 0));
}

uint64_t past_exec(const Past *past, uint64_t wave, unsigned depth)
{
    return noted(past, NOTE_EXEC, wave, depth);
}

uint32_t past_entry_stack_pointer(const Past *past, uint64_t wave, unsigned depth)
{
    return (uint32_t)noted(past, NOTE_ENTRY_STACK_POINTER, wave, depth);
}
