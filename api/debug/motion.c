#include "api/debug/motion.h"

#include <inttypes.h>

WaveView focused_wave(Debugger *debugger)
{
    WaveView view = {0};
    debugger->ops->wave(debugger->machine, debugger->focus.wave, &view);
    return view;
}

void focus_on(Debugger *debugger, uint64_t wave)
{
    WaveView view;
    if (!debugger->ops->wave(debugger->machine, wave, &view))
        view = debugger->ops->current(debugger->machine);
    unsigned lane = debugger->focus.lane;
    bool one_lane = debugger->focus.one_lane;
    if (!one_lane && view.active && !(view.active >> lane & 1))
        lane = (unsigned)__builtin_ctzll(view.active);
    debugger->focus = (Focus){.wave = view.number, .lane = lane, .one_lane = one_lane};
}

void focus_on_current(Debugger *debugger)
{
    focus_on(debugger, debugger->ops->current(debugger->machine).number);
}

void go_to_first_instruction(Debugger *debugger)
{
    Machine *machine = debugger->machine;
    while (machine_has_added_caller(machine) && !debugger->ops->current(machine).depth &&
           debugger->ops->state(machine) == MACHINE_RUNNING)
        debugger->ops->step(machine);
    if (debugger->ops->state(machine) != MACHINE_RUNNING) /* it was inlined */
        debugger->ops->seek(machine, 0);
    debugger->start_time = debugger->ops->time(machine);
    focus_on_current(debugger);
}

static void show_printed(Debugger *debugger)
{
    const Text *printed = debugger->ops->printed(debugger->machine);
    if (printed->length <= debugger->printed_length)
        return;
    console_add(debugger->console, printed->data + debugger->printed_length);
    console_add(debugger->console, printed->data[printed->length - 1] == '\n' ? "" : "\n");
    debugger->printed_length = printed->length;
}

static void show_finding(Debugger *debugger, const Finding *finding)
{
    Text text = {0};
    finding_render(finding, debugger->console->colour[CHANNEL_OUTPUT], &text);
    console_add(debugger->console, text.data);
    text_free(&text);
    if (finding->lane != NO_LANE)
        debugger->focus.lane = (unsigned)finding->lane;
}

/* A finding is made while its instruction runs, so the run goes back to just before that. */
static bool stop_for_findings(Debugger *debugger, uint64_t time)
{
    Machine *machine = debugger->machine;
    if (time == debugger->reported_time || !debugger->ops->finding(machine, time, 0))
        return false;
    debugger->reported_time = time;
    debugger->ops->seek(machine, time);
    const Finding *finding;
    for (size_t i = 0; (finding = debugger->ops->finding(machine, time, i)); i++) {
        debugger->saw_finding |= finding->severity == FINDING_ERROR;
        show_finding(debugger, finding);
    }
    return true;
}

static bool lies_in(const SourceScope *scope, const SourceScope *outer)
{
    while (scope && scope != outer)
        scope = scope->parent;
    return scope != NULL;
}

static bool has_left_line(Debugger *debugger, const Goal *goal, const WaveView *view)
{
    const LineOrigin *origin = goal->origin;
    unsigned inlined;
    ProgramLine line = line_reached(debugger, origin, view, &inlined);
    bool is_in_same_frame =
        view->depth == origin->depth && line.file == origin->line.file &&
        (!origin->function ||
         lies_in(debugger->ops->scope(debugger->machine, view->pc), origin->function));
    if (!line.file || (is_in_same_frame && goal->later_line ? line.line <= origin->line.line
                                                            : is_same_line(line, origin->line)))
        return false;
    debugger->focus.inlined = inlined;
    return true;
}

static bool has_arrived(Debugger *debugger, const Goal *goal)
{
    WaveView view;
    if (!debugger->ops->wave(debugger->machine, goal->wave, &view) || view.ended)
        return true;
    if (view.steps < goal->steps || view.depth > goal->depth)
        return false;
    if (goal->pcs && view.depth >= goal->least_depth) {
        FOR_EACH(pc, goal->pcs)
            if (*pc == view.pc)
                return true;
        return false;
    }
    if (view.depth == goal->depth && goal->inlined)
        return !lies_in(debugger->ops->scope(debugger->machine, view.pc), goal->inlined);
    return goal->origin ? has_left_line(debugger, goal, &view)
                        : view.depth < goal->depth || view.pc > goal->after_pc;
}

static bool stop_for_breakpoint(Debugger *debugger, const Goal *goal, const WaveView *next)
{
    Stop *stop = goal->none || next->number == goal->wave ? breakpoint_at(debugger, next) : NULL;
    if (stop) {
        focus_on(debugger, next->number);
        announce_stop(debugger, stop);
    }
    return stop != NULL;
}

static void show_end(Debugger *debugger)
{
    uint64_t time = debugger->ops->time(debugger->machine);
    console_printf(debugger->console, "%s ended after %" PRIu64 " instruction%s.\n",
                   debugger->machine->setup->entry->signature->name, time, plural(time));
    show_cycle(debugger);
    show_returned(debugger);
    show_verdict(debugger);
}

/* After each step of the goal's wave, with `shows` set, prints what it changed. */
static void step_showing(Debugger *debugger, bool shows)
{
    StepRecord record = shows ? record_step(debugger) : (StepRecord){0};
    uint64_t time = debugger->ops->time(debugger->machine);
    debugger->ops->step(debugger->machine);
    bool is_undone =
        time != debugger->reported_time && debugger->ops->finding(debugger->machine, time, 0);
    if (shows && !is_undone && debugger->ops->state(debugger->machine) != MACHINE_FAULTED) {
        show_outputs(debugger, &record, true);
        show_touches(debugger, &record, true, NO_LANE);
    }
}

bool run_to_goal(Debugger *debugger, const Goal *goal, bool shows_first_step)
{
    Machine *machine = debugger->machine;
    const MachineOps *ops = debugger->ops;
    debugger->focus.frame = debugger->focus.inlined = 0;
    for (WaveView wave = ops->current(machine);;) {
        uint64_t time = ops->time(machine), stepped = wave.number;
        bool is_own = !goal->none && stepped == goal->wave;
        step_showing(debugger, is_own && shows_first_step);
        shows_first_step &= !is_own;
        if (stop_for_findings(debugger, time) || ops->state(machine) == MACHINE_FAULTED) {
            if (ops->fault(machine))
                show_finding(debugger, ops->fault(machine));
            focus_on_current(debugger);
            return false;
        }
        Stop *watch = triggered_watch(debugger, stepped);
        if (watch) {
            focus_on(debugger, stepped);
            announce_stop(debugger, watch);
            show_instruction(debugger, wave.pc, "by");
            return false;
        }
        if (ops->state(machine) == MACHINE_ENDED)
            return false;
        wave = ops->current(machine);
        if (stop_for_breakpoint(debugger, goal, &wave))
            return false;
        if (is_own && has_arrived(debugger, goal))
            return true;
        if (*debugger->interrupted) {
            console_line(debugger->console, "Interrupted.");
            focus_on_current(debugger);
            return false;
        }
    }
}

bool can_run(Debugger *debugger)
{
    MachineState state = debugger->ops->state(debugger->machine);
    if (state == MACHINE_ENDED)
        return debugger_error(
            debugger, "the kernel has ended; 'run' starts it again, and 'reverse-step' goes back");
    if (state == MACHINE_FAULTED)
        return debugger_error(
            debugger, "the kernel has faulted; repair a value with 'set', go back, or 'run' again");
    refresh_watches(debugger);
    return true;
}

void show_stop(Debugger *debugger)
{
    show_printed(debugger);
    unsigned inlined = debugger->focus.inlined; /* where a step over inlined calls has left it */
    focus_on(debugger, debugger->focus.wave);
    debugger->focus.inlined = inlined;
    if (debugger->ops->state(debugger->machine) == MACHINE_ENDED)
        show_end(debugger);
    else
        show_position(debugger);
}

bool command_continue(Debugger *debugger, const char *arguments)
{
    if (*arguments)
        return debugger_error(debugger, "'continue' takes nothing after it");
    if (!can_run(debugger))
        return false;
    run_to_goal(debugger, &(Goal){.none = true}, false);
    show_stop(debugger);
    return true;
}

static bool restart(Debugger *debugger, const char *arguments)
{
    if (*arguments)
        return debugger_error(debugger,
                              "the launch is set by the command line, so nothing may follow");
    /* What was set before the first step is part of the launch. */
    if (debugger->ops->time(debugger->machine) != debugger->start_time ||
        debugger->ops->state(debugger->machine) != MACHINE_RUNNING) {
        debugger->ops->restart(debugger->machine);
        debugger->assigned.count = 0;
    }
    debugger->reported_time = debugger->why_time = NO_TIME;
    debugger->printed_length = 0;
    debugger->saw_mismatch = false;
    go_to_first_instruction(debugger);
    return true;
}

bool command_start(Debugger *debugger, const char *arguments)
{
    if (!restart(debugger, arguments))
        return false;
    show_position(debugger);
    return true;
}

bool command_run(Debugger *debugger, const char *arguments)
{
    if (!restart(debugger, arguments))
        return false;
    WaveView first = debugger->ops->current(debugger->machine);
    if (!stop_for_breakpoint(debugger, &(Goal){.none = true}, &first))
        return command_continue(debugger, "");
    show_position(debugger);
    return true;
}
