/* The commands that move one wave on: by instructions, by lines, or out of a call. */
#include "api/debug/motion.h"

#include <inttypes.h>
#include <limits.h>

typedef enum {
    BY_INSTRUCTION,
    OVER_CALLS,
    BY_LINE,
    BY_LINE_OVER_CALLS,
    ONWARDS,
    OUT_OF_CALL
} Stride;

static bool take_stride(Debugger *debugger, Stride stride, const Numbers *pcs, bool shows)
{
    if (focused_wave(debugger).ended)
        focus_on_current(debugger);
    WaveView view = focused_wave(debugger);
    LineOrigin origin = line_origin(debugger, stride == BY_LINE);
    Goal goal = {.wave = view.number,
                 .steps = view.steps + 1,
                 .least_depth = origin.depth,
                 .depth = origin.depth,
                 .pcs = pcs};
    switch (stride) {
    case BY_INSTRUCTION: goal.depth = UINT_MAX; break;
    case OVER_CALLS: goal.depth = view.depth; break;
    case BY_LINE:
    case BY_LINE_OVER_CALLS: goal.origin = &origin; break;
    case ONWARDS:
        goal.origin = origin.line.file && !pcs ? &origin : NULL;
        goal.later_line = true;
        goal.after_pc = debugger->machine->has_addresses ? focused_pc(debugger) : 0;
        break;
    case OUT_OF_CALL:
        goal.inlined = focused_inlined_call(debugger, debugger->focus);
        goal.depth -= !goal.inlined;
        break;
    }
    /* From a kernel's stub, its body is no call. */
    if (stride >= BY_LINE && stride <= ONWARDS && origin.enters_calls)
        goal.depth = pcs ? debugger->machine->kernel_scope->kind == SCOPE_FUNCTION : UINT_MAX;
    if (!run_to_goal(debugger, &goal, shows && stride <= OVER_CALLS))
        return false;
    if (debugger->ops->wave(debugger->machine, goal.wave, &view) && !view.ended)
        return true;
    focus_on_current(debugger);
    console_printf(debugger->console, "Wave %" PRIu64 " ended; now in wave %" PRIu64 ".\n",
                   goal.wave, debugger->focus.wave);
    return false;
}

static bool take_strides(Debugger *debugger, const char *arguments, Stride stride)
{
    enum { MOST_SHOWN = 64 };
    uint64_t count;
    if (!debugger_number(debugger, arguments, 1, &count) || !can_run(debugger))
        return false;
    bool shows = count <= MOST_SHOWN;
    for (uint64_t i = 0; i < count && !*debugger->interrupted; i++) {
        if (i && shows)
            show_instruction(debugger, focused_wave(debugger).pc, "");
        if (!take_stride(debugger, stride, NULL, shows))
            break;
    }
    show_stop(debugger);
    return true;
}

bool command_step(Debugger *debugger, const char *arguments)
{
    return take_strides(debugger, arguments, BY_INSTRUCTION);
}

bool command_next(Debugger *debugger, const char *arguments)
{
    return take_strides(debugger, arguments, OVER_CALLS);
}

bool command_step_line(Debugger *debugger, const char *arguments)
{
    return take_strides(debugger, arguments, BY_LINE);
}

bool command_next_line(Debugger *debugger, const char *arguments)
{
    return take_strides(debugger, arguments, BY_LINE_OVER_CALLS);
}

bool command_until(Debugger *debugger, const char *arguments)
{
    Numbers pcs = {0};
    if ((*arguments && !find_location(debugger, arguments, &debugger->scratch, &pcs)) ||
        !can_run(debugger))
        return false;
    take_stride(debugger, ONWARDS, *arguments ? &pcs : NULL, false);
    show_stop(debugger);
    return true;
}

/* In the kernel itself there is no caller, so the wave runs to its end. */
bool command_finish(Debugger *debugger, const char *arguments)
{
    if (*arguments)
        return debugger_error(debugger, "'finish' takes nothing after it");
    WaveView view = focused_wave(debugger);
    if (has_caller(debugger, debugger->focus))
        return take_strides(debugger, "", OUT_OF_CALL);
    if (!can_run(debugger))
        return false;
    if (view.ended)
        return debugger_error(debugger, "wave %" PRIu64 " has ended", view.number);
    if (run_to_goal(debugger, &(Goal){.wave = view.number, .steps = UINT64_MAX}, false))
        console_printf(debugger->console, "Wave %" PRIu64 " ended.\n", view.number);
    show_stop(debugger);
    return true;
}
