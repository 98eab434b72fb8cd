/* Going backwards. Each command replays stretches of the run, latest first, to find its moment. */
#include "api/debug/debugger.h"

#include <inttypes.h>
#include <limits.h>

typedef struct Search Search;

struct Search {
    /* Takes one step, and says whether the moment before it is one that is looked for. */
    bool (*step)(Debugger *debugger, Search *search);
    bool exhausted; /* nothing earlier can match */
    uint64_t wave, steps;
    Home home;
    int lane;
    Stop *stop;
    unsigned depth; /* at most */
    const LineOrigin *origin;
    ProgramLine line, found_line; /* that is passed over, and that was last met */
};

/* The last matching time before `end`, or NO_TIME. It leaves the machine at any time. */
static uint64_t search_back(Debugger *debugger, Search *search, uint64_t end)
{
    Machine *machine = debugger->machine;
    uint64_t found = NO_TIME;
    while (end && found == NO_TIME && !search->exhausted) {
        uint64_t start = debugger->ops->checkpoint(machine, end - 1);
        debugger->ops->seek(machine, start);
        refresh_watches(debugger);
        for (uint64_t time = start; time < end; time++) {
            if (*debugger->interrupted)
                return NO_TIME;
            if (search->step(debugger, search))
                found = time;
        }
        end = start;
    }
    return found;
}

static bool is_wave_step(Debugger *debugger, Search *search)
{
    WaveView wave = debugger->ops->current(debugger->machine);
    debugger->ops->step(debugger->machine);
    return wave.number == search->wave && wave.steps == search->steps;
}

static void arrive(Debugger *debugger, uint64_t time)
{
    debugger->ops->seek(debugger->machine, time);
    debugger->reported_time = NO_TIME;
    focus_on_current(debugger);
}

bool command_reverse_step(Debugger *debugger, const char *arguments)
{
    uint64_t count, now = debugger->ops->time(debugger->machine);
    if (!debugger_number(debugger, arguments, 1, &count))
        return false;
    debugger->ops->seek(debugger->machine, now);
    WaveView wave = focused_wave(debugger);
    if (count && !wave.steps)
        console_printf(debugger->console, "Wave %" PRIu64 " is at its first instruction.\n",
                       wave.number);
    Search search = {
        .step = is_wave_step, .wave = wave.number, .steps = wave.steps - MIN_OF(count, wave.steps)};
    uint64_t time = search.steps < wave.steps ? search_back(debugger, &search, now) : NO_TIME;
    arrive(debugger, time == NO_TIME ? now : time);
    focus_on(debugger, wave.number);
    if (time != NO_TIME && count == 1 && debugger->machine->has_addresses) {
        StepRecord record = record_step(debugger);
        show_outputs(debugger, &record, false);
    }
    show_position(debugger);
    return true;
}

static bool is_step_outside_calls(Debugger *debugger, Search *search)
{
    WaveView wave = debugger->ops->current(debugger->machine);
    debugger->ops->step(debugger->machine);
    search->exhausted |= wave.number == search->wave && !wave.steps;
    return wave.number == search->wave && wave.depth <= search->depth;
}

static bool is_step_of_other_line(Debugger *debugger, Search *search)
{
    WaveView wave = debugger->ops->current(debugger->machine);
    unsigned inlined;
    ProgramLine line = wave.number == search->wave
                           ? line_reached(debugger, search->origin, &wave, &inlined)
                           : (ProgramLine){0};
    if (!is_step_outside_calls(debugger, search) || !line.file || is_same_line(line, search->line))
        return false;
    search->found_line = line;
    return true;
}

/* The start of the line that the wave last ran any of, or NO_TIME. */
static uint64_t find_line_start(Debugger *debugger, Search search, uint64_t now)
{
    uint64_t last = search_back(debugger, &search, now);
    if (last == NO_TIME)
        return NO_TIME;
    search.line = search.found_line;
    search.exhausted = false;
    uint64_t before = search_back(debugger, &search, last),
             time = before == NO_TIME ? 0 : before + 1;
    search.line = (ProgramLine){0};
    debugger->ops->seek(debugger->machine, time);
    while (time < last && !*debugger->interrupted && !is_step_of_other_line(debugger, &search))
        time++;
    return *debugger->interrupted ? NO_TIME : time;
}

static bool go_back(Debugger *debugger, const char *arguments, bool by_line, bool enters_calls)
{
    uint64_t count, time = 0;
    if (!debugger_number(debugger, arguments, 1, &count))
        return false;
    for (uint64_t i = 0; i < count && time != NO_TIME; i++) {
        uint64_t now = debugger->ops->time(debugger->machine);
        debugger->ops->seek(debugger->machine, now);
        LineOrigin origin = line_origin(debugger, enters_calls);
        Search search = {.step = by_line ? is_step_of_other_line : is_step_outside_calls,
                         .wave = debugger->focus.wave,
                         .depth = by_line && origin.enters_calls ? UINT_MAX : origin.depth,
                         .origin = &origin};
        time =
            by_line ? find_line_start(debugger, search, now) : search_back(debugger, &search, now);
        arrive(debugger, time == NO_TIME ? now : time);
        focus_on(debugger, search.wave);
        WaveView wave = focused_wave(debugger);
        if (by_line && time != NO_TIME)
            line_reached(debugger, &origin, &wave, &debugger->focus.inlined);
    }
    if (time == NO_TIME)
        console_line(debugger->console,
                     *debugger->interrupted ? "Interrupted." : "This wave can go no further back.");
    show_position(debugger);
    return true;
}

bool command_reverse_next(Debugger *debugger, const char *arguments)
{
    return go_back(debugger, arguments, false, false);
}

bool command_reverse_step_line(Debugger *debugger, const char *arguments)
{
    return go_back(debugger, arguments, true, true);
}

bool command_reverse_next_line(Debugger *debugger, const char *arguments)
{
    return go_back(debugger, arguments, true, false);
}

static bool is_stop(Debugger *debugger, Search *search)
{
    WaveView wave = debugger->ops->current(debugger->machine);
    Stop *breakpoint = breakpoint_at(debugger, &wave);
    debugger->ops->step(debugger->machine);
    Stop *watch = triggered_watch(debugger, wave.number);
    if (watch || breakpoint)
        search->stop = watch ? watch : breakpoint;
    return watch || breakpoint;
}

bool command_reverse_continue(Debugger *debugger, const char *arguments)
{
    if (*arguments)
        return debugger_error(debugger, "'reverse-continue' takes nothing after it");
    uint64_t now = debugger->ops->time(debugger->machine);
    Search search = {.step = is_stop, .exhausted = !debugger->stops.count};
    uint64_t time = search_back(debugger, &search, now);
    if (*debugger->interrupted) {
        console_line(debugger->console, "Interrupted.");
        focus_on_current(debugger);
    } else if (time == NO_TIME) {
        console_line(debugger->console, "Back at the start of the launch.");
        arrive(debugger, debugger->start_time);
    } else {
        /* Once more, so that a watch holds the two values of this change. */
        arrive(debugger, time);
        refresh_watches(debugger);
        is_stop(debugger, &search);
        arrive(debugger, time);
        announce_stop(debugger, search.stop);
    }
    show_position(debugger);
    return true;
}

bool command_goto(Debugger *debugger, const char *arguments)
{
    Machine *machine = debugger->machine;
    uint64_t time;
    if (!*arguments && debugger->why_time == NO_TIME)
        return debugger_error(debugger, "'goto' needs a step number, unless 'why' has found one");
    if (!debugger_number(debugger, arguments, debugger->why_time, &time))
        return false;
    arrive(debugger, MIN_OF(time, debugger->ops->time(machine)));
    while (debugger->ops->time(machine) < time &&
           debugger->ops->state(machine) == MACHINE_RUNNING && !*debugger->interrupted)
        debugger->ops->step(machine);
    if (debugger->ops->time(machine) < time)
        console_printf(debugger->console, "The run stopped at step %" PRIu64 ".\n",
                       debugger->ops->time(machine));
    focus_on_current(debugger);
    show_position(debugger);
    return true;
}

static bool is_write(Debugger *debugger, Search *search)
{
    Machine *machine = debugger->machine;
    const Home *home = &search->home;
    WaveView wave = debugger->ops->current(machine);
    bool is_own = wave.number == search->wave;
    if (home->kind == HOME_VARIABLE) {
        search->exhausted |= is_own && !wave.steps;
        bool writes = is_own && debugger->ops->will_write(machine, home);
        debugger->ops->step(machine);
        return writes;
    }
    debugger->ops->step(machine);
    int lane = lane_that_stored(machine, home, search->wave, wave.number);
    search->lane = lane == NO_LANE ? search->lane : lane;
    return lane != NO_LANE;
}

/* A number or a pointer that is held nowhere stands for the memory at that address. */
static bool find_home(Debugger *debugger, const char *text, Datum *datum)
{
    Expression expression = debugger_expression(debugger, debugger->focus, text);
    if (!*text)
        return debugger_error(debugger, "'why' needs a register or an address, as in 'why v1[5]'");
    if (!expression_evaluate(&expression, datum))
        return debugger_error(debugger, "%s", expression.error);
    if (datum->source && datum->home.kind == HOME_NONE)
        return debugger_error(
            debugger, "this lies in no one register or piece of memory; pick a lane or a member");
    if (datum->home.kind == HOME_NONE) {
        if (!expression_load(&expression, datum, 0))
            return debugger_error(debugger, "%s", expression.error);
        text = arena_printf(&debugger->scratch, "*(%s)", text);
    }
    if (datum->home.kind == HOME_NONE)
        return debugger_error(debugger,
                              "each lane has its own address here; pick one, as in *v[2:3][5]");
    print_datum(debugger, text, datum, 0);
    return true;
}

static void explain(Debugger *debugger, const Search *search, uint64_t time)
{
    Machine *machine = debugger->machine;
    debugger->ops->seek(machine, time);
    WaveView wave = debugger->ops->current(machine);
    debugger->focus = (Focus){.wave = wave.number};
    Text text = {0};
    if (search->lane != NO_LANE)
        text_printf(&text, "lane %d of ", search->lane);
    describe_wave(&wave, &text);
    text_add_char(&text, ' ');
    describe_site(debugger, wave.pc, &text);
    console_printf(debugger->console, "Last written at step %" PRIu64 " by %s:\n", time, text.data);
    text_free(&text);
    show_instruction(debugger, wave.pc, "");
    StepRecord record = record_step(debugger);
    show_inputs(debugger, &record, record.crosses_lanes ? NO_LANE : search->lane);
    debugger->ops->step(machine);
    show_touches(debugger, &record, false, search->lane);
    debugger->why_time = time;
}

static bool overlap(const Home *a, const Home *b)
{
    uint64_t unit =
        a->kind == HOME_VARIABLE ? sizeof(uint32_t) : 1; /* a register's key counts dwords */
    return a->kind == b->kind && a->space == b->space && a->at * unit < b->at * unit + b->size &&
           b->at * unit < a->at * unit + a->size &&
           (a->lane == b->lane || a->lane == NO_LANE || b->lane == NO_LANE);
}

static void note_assignments(Debugger *debugger, const Search *search, uint64_t written,
                             uint64_t now)
{
    bool is_shared = search->home.kind == HOME_MEMORY && search->home.space != SPACE_SCRATCH;
    FOR_EACH(assigned, &debugger->assigned)
        if ((written == NO_TIME || assigned->time > written) && assigned->time <= now &&
            (is_shared || assigned->wave == search->wave) &&
            overlap(&assigned->home, &search->home))
            console_printf(debugger->console, "It was changed with 'set' at step %" PRIu64 ".\n",
                           assigned->time);
}

bool command_why(Debugger *debugger, const char *arguments)
{
    Machine *machine = debugger->machine;
    Datum datum;
    if (!find_home(debugger, arguments, &datum))
        return false;
    Focus focus = debugger->focus;
    uint64_t now = debugger->ops->time(machine);
    bool faulted = debugger->ops->state(machine) == MACHINE_FAULTED;
    Search search = {
        .step = is_write, .wave = focus.wave, .home = datum.home, .lane = datum.home.lane};
    uint64_t time = search_back(debugger, &search, now);
    if (time != NO_TIME)
        explain(debugger, &search, time);
    else
        console_line(debugger->console,
                     *debugger->interrupted
                         ? "Interrupted."
                         : "No instruction has written it since the launch began.");
    note_assignments(debugger, &search, time, now);
    debugger->ops->seek(machine, now);
    if (faulted)
        debugger->ops->step(machine);
    debugger->focus = focus;
    return true;
}
