/* Choosing a wave, a lane or a frame, and the lists that `info` shows. */
#include "api/debug/debugger.h"

#include <inttypes.h>
#include <string.h>

bool command_wave(Debugger *debugger, const char *arguments)
{
    const Launch *launch = &debugger->machine->setup->launch;
    uint64_t number, count = launch_group_count(launch) * machine_group_waves(debugger->machine);
    WaveView wave;
    if (!debugger_number(debugger, arguments, debugger->focus.wave, &number))
        return false;
    if (number >= count)
        return debugger_error(debugger, "the launch has %" PRIu64 " wave%s, numbered from 0", count,
                              plural(count));
    if (!debugger->ops->wave(debugger->machine, number, &wave))
        return debugger_error(
            debugger,
            "wave %" PRIu64
            " is not in progress; reach it with 'break LOCATION if $wave == %" PRIu64
            "', then '%s'",
            number, number, number < debugger->focus.wave ? "reverse-continue" : "continue");
    focus_on(debugger, number);
    Text text = {0};
    describe_wave(&wave, &text);
    console_printf(debugger->console, "Now in %s%s.\n", text.data,
                   wave.at_barrier ? ", which waits at a barrier" : "");
    text_free(&text);
    show_position(debugger);
    return true;
}

bool command_lane(Debugger *debugger, const char *arguments)
{
    uint64_t lane;
    if (string_equal(arguments, "all")) {
        debugger->focus.one_lane = false;
        console_line(debugger->console, "Variables are shown for all active lanes.");
        return true;
    }
    if (!debugger_number(debugger, arguments, debugger->focus.lane, &lane))
        return false;
    if (lane >= machine_lanes(debugger->machine))
        return debugger_error(debugger, "the lanes run from 0 to %u",
                              machine_lanes(debugger->machine) - 1);
    debugger->focus.lane = (unsigned)lane;
    debugger->focus.one_lane |= *arguments && debugger->machine->debug_info;
    console_printf(debugger->console, "Now in lane %" PRIu64 "%s.\n", lane,
                   focused_wave(debugger).active >> lane & 1 ? "" : ", which is inactive");
    return true;
}

bool info_registers(Debugger *debugger, const char *arguments)
{
    Names names = {0};
    char *rest = arena_string(&debugger->scratch, arguments);
    for (char *name; (name = strsep(&rest, " \t,"));)
        if (*name)
            VEC_PUSH_IN(&debugger->scratch, &names, name);
    bool is_all = !names.count;
    if (is_all)
        debugger->ops->list_variables(debugger->machine, debugger->focus, &debugger->scratch,
                                      &names);
    FOR_EACH(name, &names) {
        Datum datum;
        bool is_register = is_all && debugger->machine->has_addresses;
        if (!debugger_evaluate(
                debugger, arena_printf(&debugger->scratch, "%s%s", is_register ? "$" : "", *name),
                &datum))
            return false;
        print_datum(debugger, arena_printf(&debugger->scratch, "%-4s", *name), &datum, 0);
    }
    return true;
}

bool info_waves(Debugger *debugger, const char *arguments UNUSED)
{
    const Launch *launch = &debugger->machine->setup->launch;
    Numbers numbers = {0};
    debugger->ops->list_waves(debugger->machine, &debugger->scratch, &numbers);
    console_printf(debugger->console, "  %-6s %-12s %-8s %-18s %8s  %s\n", "Wave", "Workgroup",
                   "State", "Active lanes", "Steps", "Place");
    FOR_EACH(number, &numbers) {
        WaveView wave;
        debugger->ops->wave(debugger->machine, *number, &wave);
        Text place = {0};
        if (!wave.ended)
            describe_site(debugger, wave.pc, &place);
        bool faulted = debugger->ops->fault(debugger->machine) &&
                       debugger->ops->current(debugger->machine).number == *number;
        console_printf(debugger->console, "%c %-6" PRIu64 " %-12s %-8s 0x%-16s %8" PRIu64 "  %s\n",
                       *number == debugger->focus.wave ? '*' : ' ', *number,
                       arena_printf(&debugger->scratch, "(%u,%u,%u)", wave.group[0], wave.group[1],
                                    wave.group[2]),
                       faulted           ? "faulted"
                       : wave.ended      ? "ended"
                       : wave.at_barrier ? "barrier"
                                         : "ready",
                       arena_printf(&debugger->scratch, "%0*" PRIx64,
                                    (int)machine_lanes(debugger->machine) / 4, wave.active),
                       wave.steps, text_string(&place));
        text_free(&place);
    }
    uint64_t groups = launch_group_count(launch);
    if (groups > 1)
        console_printf(
            debugger->console,
            "The launch has %" PRIu64 " workgroups; only those in progress are listed.\n", groups);
    return true;
}

bool info_buffers(Debugger *debugger, const char *arguments UNUSED)
{
    static const char *const kinds[] = {
        [REGION_BUFFER] = "buffer", [REGION_PROGRAM] = "program", [REGION_RUNTIME] = "runtime"};
    console_printf(debugger->console, "%-18s %-16s %12s  %s\n", "Name", "Address", "Bytes",
                   "Holds");
    FOR_EACH(entry, &debugger->machine->setup->device->memory.regions) {
        const Region *region = *entry;
        console_printf(debugger->console, "%-18s 0x%-14" PRIx64 " %12" PRIu64 "  %s", region->name,
                       region->base, region->size, kinds[region->kind]);
        if (region->type)
            console_printf(debugger->console, " of %" PRIu64 " %s",
                           region->size / scalar_size(region->type), scalar_name(region->type));
        console_line(debugger->console, region->read_only ? ", read-only" : "");
    }
    return true;
}

bool info_launch_arguments(Debugger *debugger, const char *arguments UNUSED)
{
    const Launch *launch = &debugger->machine->setup->launch;
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const Argument *argument = &launch->arguments.items[i];
        const char *position = arena_printf(&debugger->scratch, "arg%zu", i);
        const char *name = argument->param.name ? argument->param.name : position;
        const char *label =
            arena_printf(&debugger->scratch, "%s%s", name, argument->defaulted ? " (default)" : "");
        Expression expression = debugger_expression(debugger, debugger->focus, position);
        Datum datum;
        if (expression_evaluate(&expression, &datum))
            print_datum(debugger, label, &datum, 0);
        else
            console_printf(debugger->console, "%s = (%u bytes)\n", label,
                           argument->lds_bytes ? argument->lds_bytes : argument->param.size);
    }
    return true;
}

bool info_display(Debugger *debugger, const char *arguments UNUSED)
{
    if (!debugger->displays.count)
        console_line(debugger->console, "No displays.");
    show_displays(debugger);
    return true;
}
