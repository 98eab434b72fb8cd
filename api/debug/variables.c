/* Listing and changing the variables of the source. */
#include "api/debug/debugger.h"
#include "api/debug/source_operators.h"

void note_assumption(Debugger *debugger, const Expression *expression)
{
    if (expression->assumed)
        console_printf(
            debugger->console,
            "(That is with %s as the launch passed it; the code does not keep it here.)\n",
            expression->assumed);
}

void note_optimisation(Debugger *debugger)
{
    const SourceScope *scope = focused_scope(debugger->machine, debugger->focus);
    if (!scope || !scope->is_optimised || debugger->has_noted_optimisation)
        return;
    debugger->has_noted_optimisation = true;
    console_line(debugger->console, "(This code is optimised, and LLVM's account of its variables "
                                    "is not always true; -O0 is exact.)");
}

static void show_variable(Debugger *debugger, const SourceVariable *variable)
{
    Expression expression = debugger_expression(debugger, debugger->focus, "");
    Datum datum = source_variable(&expression, variable), passed;
    print_datum(debugger, variable->name, &datum, 0);
    if (datum_is_absent(debugger->machine, &datum) &&
        source_launch_argument(&expression, variable, &passed))
        print_datum(debugger, "  at the launch", &passed, 0);
}

static size_t show_variables(Debugger *debugger, const SourceScope *scope, bool arguments)
{
    size_t count = 0;
    for (; scope; scope = scope->kind == SCOPE_BLOCK ? scope->parent : NULL) {
        FOR_EACH(variable, &scope->variables) {
            if ((*variable)->is_argument == arguments) {
                show_variable(debugger, *variable);
                count++;
            }
        }
    }
    note_optimisation(debugger);
    return count;
}

/* Code with lines alone has scopes, but no variables at all. */
static const SourceScope *scope_with_variables(Debugger *debugger)
{
    const SourceScope *scope = focused_scope(debugger->machine, debugger->focus);
    return scope && debugger->machine->debug_info->variable_count ? scope : NULL;
}

bool info_locals(Debugger *debugger, const char *arguments)
{
    const SourceScope *scope = scope_with_variables(debugger);
    if (debugger->machine->kernel_scope && focused_wave(debugger).ended && !*arguments)
        return debugger_error(debugger,
                              "this wave has ended; 'reverse-next-line' goes back into it");
    if (!scope || *arguments)
        return info_registers(debugger, arguments);
    if (!show_variables(debugger, scope, false))
        console_line(debugger->console, "No locals.");
    return true;
}

bool info_arguments(Debugger *debugger, const char *arguments)
{
    const SourceScope *scope = scope_with_variables(debugger);
    if (!scope)
        return info_launch_arguments(debugger, arguments);
    if (!show_variables(debugger, scope, true))
        console_line(debugger->console, "No arguments.");
    return true;
}

/* A register may hold several variables, or a copy that the code no longer reads. */
bool assign_variable(Debugger *debugger, const Datum *place, const Datum *value)
{
    const SourceValue *variable = place->source;
    if (!variable->type->scalar || variable->bit_size || value->text)
        return debugger_error(debugger,
                              "only a whole number or pointer can be set, and only to one");
    uint64_t lanes = source_value_lanes(debugger->machine, variable), bits[WAVE_LANES];
    FOR_EACH_BIT(lane, lanes) {
        if (variable->held || variable->absence[lane])
            return debugger_error(debugger,
                                  "this does not lie in memory; compile with -O0 to set it");
        if (!convert_for_place(debugger, place, value, (unsigned)lane, &bits[lane]))
            return false;
    }
    FOR_EACH_BIT(lane, lanes) {
        Home home = {HOME_MEMORY, variable->address[lane], variable->type->size, variable->space,
                     .lane = NO_LANE};
        resolve_aperture(&home.space, &home.at);
        if (!write_lane(debugger, &home, (unsigned)lane, bits[lane]))
            return false;
    }
    return true;
}
