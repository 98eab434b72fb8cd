/* The names that the source has in a scope. */
#include "api/debug/source_operators.h"

#include <string.h>

const SourceScope *focused_scope(Machine *machine, Focus focus)
{
    WaveView view;
    if (focus.scope || !machine->debug_info || !machine->ops->wave(machine, focus.wave, &view) ||
        view.ended || focus.frame > view.depth)
        return focus.scope;
    uint64_t pc = machine->ops->frame_pc(machine, focus.wave, focus.frame);
    return scope_caller(machine->ops->scope(machine, pc), focus.inlined);
}

/* Innermost first. The kernel's static variables, such as those in the LDS, are known anywhere. */
static SourceVariables visible_variables(Machine *machine, Focus focus, Arena *arena)
{
    SourceVariables visible = {0};
    for (const SourceScope *scope = focused_scope(machine, focus); scope;
         scope = scope->kind == SCOPE_BLOCK ? scope->parent : NULL)
        FOR_EACH(variable, &scope->variables)
            VEC_PUSH_IN(arena, &visible, *variable);
    FOR_EACH(variable, &machine->debug_info->globals)
        if ((*variable)->locations.count || !machine->has_addresses)
            VEC_PUSH_IN(arena, &visible, *variable);
    if (machine->kernel_scope)
        FOR_EACH(variable, &machine->kernel_scope->variables)
            if ((*variable)->is_static)
                VEC_PUSH_IN(arena, &visible, *variable);
    FOR_EACH(variable, &machine->debug_info->globals)
        VEC_PUSH_IN(arena, &visible, *variable);
    return visible;
}

static const SourceVariable *variable_named(const SourceVariables *variables, const char *name)
{
    FOR_EACH(variable, variables)
        if (string_equal((*variable)->name, name))
            return *variable;
    return NULL;
}

Datum source_variable(Expression *expression, const SourceVariable *variable)
{
    Machine *machine = expression->machine;
    Focus frame = {.wave = expression->focus.wave, .frame = expression->focus.frame};
    SourceValue *value = source_value_new(expression->arena, variable->type, expression->focus);
    if (variable->is_static ||
        scope_outermost(focused_scope(machine, frame)) == scope_outermost(variable->scope))
        machine->ops->locate(machine, variable, expression->arena, value);
    expression->uses_memory |= variable->is_static;
    expression->uses_wave |= !variable->is_static || value->space != SPACE_GLOBAL;
    return source_datum(expression, value);
}

/* Its place among the launch's arguments, or SIZE_MAX. */
static size_t argument_index(const Machine *machine, const SourceVariable *variable)
{
    const SourceScope *scope = variable->scope;
    if (!variable->is_argument || machine->setup->call || !machine->kernel_scope || !scope->name ||
        !string_equal(scope->name, machine->kernel_scope->name))
        return SIZE_MAX;
    size_t index = SIZE_MAX, count = 0;
    FOR_EACH(other, &scope->variables) {
        index = *other == variable ? count : index;
        count += (*other)->is_argument;
    }
    return count == machine->setup->launch.arguments.count ? index : SIZE_MAX;
}

bool source_launch_argument(Expression *expression, const SourceVariable *variable, Datum *datum)
{
    const Setup *setup = expression->machine->setup;
    size_t index = argument_index(expression->machine, variable);
    if (index == SIZE_MAX)
        return false;
    const Argument *argument = &setup->launch.arguments.items[index];
    uint64_t size = variable->type->size;
    SourceValue *value = source_value_new(expression->arena, variable->type, expression->focus);
    Datum passed = {0};
    bool is_lds = argument->param.kind == PARAM_LDS;
    if (size != argument->param.size || !source_value_hold(expression->arena, value) ||
        (is_lds ? !launch_argument_datum(setup, index, &passed) || !passed.is_pointer
                : !argument->value))
        return false;
    memcpy(value->held, is_lds ? (const uint8_t *)passed.bits : argument->value, size);
    memset(value->held_absence, PRESENT, size);
    memset(value->address, 0, sizeof value->address);
    *datum = source_datum(expression, value);
    return true;
}

bool datum_is_absent(Machine *machine, const Datum *datum)
{
    Arena arena = {0};
    Contents contents = source_value_read(machine, datum->source, &arena);
    bool is_absent = true;
    FOR_EACH_BIT(lane, source_value_lanes(machine, datum->source))
        is_absent &= !memchr(contents.absence + lane * contents.stride, PRESENT, contents.size);
    arena_free(&arena);
    return is_absent;
}

/* Optimised code seldom keeps the kernel's arguments, but what was passed is known. */
static Datum read_variable(Expression *expression, const SourceVariable *variable)
{
    Machine *machine = expression->machine;
    Datum passed;
    bool is_passed = source_launch_argument(expression, variable, &passed);
    if (is_passed && expression->focus.launch_arguments)
        return passed;
    Datum datum = source_variable(expression, variable);
    if (is_passed && datum_is_absent(machine, &datum)) {
        expression->assumed = variable->name;
        return passed;
    }
    Datum settled = datum;
    source_settle(expression, &settled);
    bool is_as_passed =
        is_passed && !settled.text && !settled.per_lane && settled.bits[0] == passed.bits[0];
    expression->uses_locals |= !variable->is_static && !is_as_passed;
    return datum;
}

static const char *const launch_names[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};

/* HIP's are objects without bytes, whose members call functions. */
static bool read_launch_name(Expression *expression, const char *name, Datum *datum)
{
    static const SourceType number = {.kind = SOURCE_NUMBER, .size = 4, .scalar = SCALAR_U32};
    static const SourceType triple = {
        .kind = SOURCE_ARRAY, .size = 12, .target = &number, .count = 3, .is_vector = true};
    size_t which = 0;
    while (which < COUNT_OF(launch_names) && !string_equal(name, launch_names[which]))
        which++;
    WaveView view;
    if (which == COUNT_OF(launch_names) ||
        !expression->machine->ops->wave(expression->machine, expression->focus.wave, &view))
        return false;
    const Launch *launch = &expression->machine->setup->launch;
    SourceValue *value = source_value_new(expression->arena, &triple, expression->focus);
    source_value_hold(expression->arena, value);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        uint64_t item = (uint64_t)view.index * machine_lanes(expression->machine) + lane;
        for (unsigned axis = 0; axis < 3; axis++) {
            uint64_t whole = launch->group[axis];
            uint64_t size = MIN_OF(whole, launch->grid[axis] - view.group[axis] * whole);
            const uint64_t numbers[] = {item % size, view.group[axis], size,
                                        launch_groups_along(launch, axis)};
            source_value_put(value, lane, axis * number.size, number.size, numbers[which]);
            item /= size;
        }
    }
    expression->uses_wave = expression->uses_locals = true;
    *datum = source_datum(expression, value);
    return true;
}

static bool read_enumerator(Expression *expression, const char *name, Datum *datum)
{
    FOR_EACH(type, &expression->machine->debug_info->enumerations) {
        FOR_EACH(enumerator, &(*type)->enumerators) {
            if (string_equal(enumerator->name, name)) {
                *datum = (Datum){.type = (*type)->scalar, .bits = {enumerator->value}};
                return true;
            }
        }
    }
    return false;
}

bool source_lookup(Expression *expression, const char *name, Datum *datum)
{
    if (!expression->machine->debug_info)
        return false;
    SourceVariables visible =
        visible_variables(expression->machine, expression->focus, expression->arena);
    const SourceVariable *variable = variable_named(&visible, name);
    const SourceVariable *self = variable_named(&visible, "this");
    bool is_local = variable && variable->scope && !variable->is_static;
    if (!is_local && self && self->type->kind == SOURCE_POINTER &&
        source_has_member(self->type->target, name)) {
        *datum = read_variable(expression, self);
        return source_member(expression, datum, name);
    }
    if (!is_local && read_launch_name(expression, name, datum))
        return true;
    if (variable)
        *datum = read_variable(expression, variable);
    return variable || read_enumerator(expression, name, datum);
}

void source_list_names(Machine *machine, Focus focus, Arena *arena, Names *names)
{
    if (!machine->debug_info)
        return;
    SourceVariables visible = visible_variables(machine, focus, arena);
    FOR_EACH(variable, &visible)
        VEC_PUSH_IN(arena, names, (*variable)->name);
    for (size_t i = 0; i < COUNT_OF(launch_names); i++)
        VEC_PUSH_IN(arena, names, launch_names[i]);
}
