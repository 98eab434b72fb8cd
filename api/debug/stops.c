/* Breakpoints and watchpoints. */
#include "api/debug/debugger.h"
#include "api/debug/source_operators.h"
#include "sim/replay/replay.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* Keeps a condition, and tries it, so that a slip shows now. */
static bool read_condition(Debugger *debugger, const Stop *stop, const char *text,
                           const char **condition)
{
    Focus focus = debugger->focus;
    if (stop->pcs.count)
        focus.scope = site_in_frame(debugger, stop->pcs.items[0], 0, &debugger->scratch).scope;
    *condition = arena_string(&debugger->arena, text);
    Expression expression = debugger_expression(debugger, focus, *condition);
    Datum datum;
    return expression_evaluate(&expression, &datum) || expression.unavailable ||
           debugger_error(debugger, "%s", expression.error);
}

/* Splits "WHAT if CONDITION" into the stop's two texts, and finds where a breakpoint is. */
static bool read_texts(Debugger *debugger, const char *arguments, Stop *stop)
{
    const char *word = arguments;
    while ((word = strstr(word, "if")) &&
           ((word > arguments && !isblank((unsigned char)word[-1])) ||
            (word[2] && !strchr(" \t(", word[2]))))
        word += 2;
    size_t length = word ? (size_t)(word - arguments) : strlen(arguments);
    while (length && isblank((unsigned char)arguments[length - 1]))
        length--;
    stop->text = arena_substring(&debugger->arena, arguments, length);
    if (stop->kind == STOP_BREAK &&
        !find_location(debugger, stop->text, &debugger->arena, &stop->pcs))
        return false;
    return !word ||
           read_condition(debugger, stop, word + 2 + strspn(word + 2, " \t"), &stop->condition);
}

static Stop *add_stop(Debugger *debugger, Stop stop)
{
    stop.number = ++debugger->stops_made;
    VEC_PUSH(&debugger->stops, stop);
    return &VEC_LAST(&debugger->stops);
}

static void describe_stop(Debugger *debugger, const Stop *stop, Text *out)
{
    if (stop->kind == STOP_BREAK)
        describe_site(debugger, stop->pcs.items[0], out);
    else
        text_printf(out, "on %s%s", stop->kind == STOP_WATCH_STORES ? "stores to " : "",
                    stop->text);
    if (stop->pcs.count > 1)
        text_printf(out, " (%zu places)", stop->pcs.count);
    if (stop->uses_wave)
        text_printf(out, " in wave %" PRIu64, stop->focus.wave);
    if (stop->condition)
        text_printf(out, " if %s", stop->condition);
}

static const char *kind_name(const Stop *stop)
{
    return stop->kind != STOP_BREAK ? "Watchpoint"
           : stop->temporary        ? "Temporary breakpoint"
                                    : "Breakpoint";
}

static bool confirm(Debugger *debugger, const Stop *stop)
{
    Text text = {0};
    describe_stop(debugger, stop, &text);
    console_printf(debugger->console, "%s %u %s\n", kind_name(stop), stop->number, text.data);
    text_free(&text);
    return true;
}

static bool add_breakpoint(Debugger *debugger, const char *arguments, bool temporary)
{
    Stop stop = {.kind = STOP_BREAK, .temporary = temporary};
    return read_texts(debugger, arguments, &stop) && confirm(debugger, add_stop(debugger, stop));
}

bool command_break(Debugger *debugger, const char *arguments)
{
    return add_breakpoint(debugger, arguments, false);
}

bool command_tbreak(Debugger *debugger, const char *arguments)
{
    return add_breakpoint(debugger, arguments, true);
}

bool command_watch(Debugger *debugger, const char *arguments)
{
    Stop stop = {.kind = STOP_WATCH_VALUE, .focus = debugger->focus};
    if (!read_texts(debugger, arguments, &stop))
        return false;
    Expression expression = debugger_expression(debugger, debugger->focus, stop.text);
    Datum datum = {0};
    if (!expression_evaluate(&expression, &datum) && !expression.unavailable)
        return debugger_error(debugger, "%s", expression.error);
    if (expression.uses_source)
        return bind_source_watch(debugger, &stop, &expression, &datum) &&
               confirm(debugger, add_stop(debugger, stop));
    /* What cannot change is an address: of a whole object, or of the element there. */
    if (!expression.uses_wave && !expression.uses_memory && !expression.unavailable) {
        Datum pointer = datum;
        if (!expression_load(&expression, &datum, 0))
            return debugger_error(debugger, "%s", expression.error);
        if (pointer.extent) {
            stop.kind = STOP_WATCH_STORES;
            stop.value.home = (Home){HOME_MEMORY, pointer.bits[0], pointer.extent, pointer.space,
                                     .lane = NO_LANE};
        } else {
            stop.text = arena_printf(&debugger->arena, "*(%s)", stop.text);
        }
    }
    stop.uses_wave = expression.uses_wave || *stop.text == '%';
    stop.uses_memory = expression.uses_memory;
    return confirm(debugger, add_stop(debugger, stop));
}

/* A condition that is per lane holds if it does in any active lane. One that is optimised out may
 * hold, and stops too. */
static bool condition_holds(Debugger *debugger, Stop *stop, uint64_t wave)
{
    stop->is_undecided = false;
    if (!stop->condition)
        return true;
    Arena arena = {0};
    WaveView view = {0};
    debugger->ops->wave(debugger->machine, wave, &view);
    Focus focus = stop->uses_source && stop->uses_wave ? watched_focus(debugger, stop)
                                                       : (Focus){.wave = wave};
    Expression expression = debugger_expression(debugger, focus, stop->condition);
    expression.arena = &arena;
    Datum datum;
    bool evaluated = expression_evaluate(&expression, &datum);
    uint64_t lanes = evaluated && (datum.per_lane || datum.source) ? view.active : 1;
    bool holds = evaluated && !datum.text && (datum_truth(&datum) & lanes);
    FOR_EACH_BIT(lane, evaluated && !holds ? lanes : 0)
        stop->is_undecided |= datum_absence(&datum, (unsigned)lane) == ABSENT_OPTIMISED_OUT;
    arena_free(&arena);
    return holds || stop->is_undecided;
}

Stop *breakpoint_at(Debugger *debugger, const WaveView *wave)
{
    FOR_EACH(stop, &debugger->stops)
        FOR_EACH(pc, &stop->pcs)
            if (*pc == wave->pc && !stop->disabled && condition_holds(debugger, stop, wave->number))
                return stop;
    return NULL;
}

int lane_that_stored(const Machine *machine, const Home *home, uint64_t owner, uint64_t stepped)
{
    uint64_t per_group = machine_group_waves(machine);
    if ((home->space == SPACE_LDS && owner / per_group != stepped / per_group) ||
        (home->space == SPACE_SCRATCH && owner != stepped))
        return NO_LANE;
    Destination bytes = home_destination(home);
    int found = NO_LANE;
    FOR_EACH(touch, &machine->touches) {
        Access access = {.space = touch->space,
                         .kind = touch->stores ? ACCESS_STORE : ACCESS_LOAD,
                         .bytes = touch->bytes,
                         .lanes = touch->lanes,
                         .addr = touch->address};
        int lane = access_last_lane_into(&access, &bytes);
        found = lane == NO_LANE ? found : lane;
    }
    return found;
}

static void keep(Datum *kept, Text *storage, const Datum *datum)
{
    *kept = *datum;
    if (datum->text) {
        text_truncate(storage, 0);
        text_add(storage, datum->text);
        kept->text = storage->data;
    }
}

/* True if the value has changed. One that cannot be read for now keeps what it last was. */
static bool reread(Debugger *debugger, Stop *stop)
{
    if (stop->uses_source)
        return reread_source_watch(debugger, stop);
    Arena arena = {0};
    Expression expression = debugger_expression(debugger, stop->focus, stop->text);
    expression.arena = &arena;
    expression.hides_source = true;
    Datum datum;
    bool readable = expression_evaluate(&expression, &datum);
    bool changed = readable && stop->has_value && !datum_equal(&datum, &stop->value);
    if (changed)
        keep(&stop->old, &stop->old_text, &stop->value);
    if (readable)
        keep(&stop->value, &stop->value_text, &datum);
    stop->has_value |= readable;
    arena_free(&arena);
    return changed;
}

static bool is_readable(Debugger *debugger, const Stop *stop)
{
    WaveView view;
    return !stop->uses_wave || debugger->ops->wave(debugger->machine, stop->focus.wave, &view);
}

void refresh_watches(Debugger *debugger)
{
    FOR_EACH(stop, &debugger->stops) {
        /* What a variable last was outlives the stretches where it is optimised out. */
        stop->has_value &=
            stop->uses_source && stop->read_time == debugger->ops->time(debugger->machine);
        if (stop->kind == STOP_WATCH_VALUE && is_readable(debugger, stop))
            reread(debugger, stop);
    }
}

static bool has_triggered(Debugger *debugger, Stop *stop, uint64_t stepped)
{
    if (stop->kind == STOP_WATCH_STORES)
        return lane_that_stored(debugger->machine, &stop->value.home, stop->focus.wave, stepped) !=
               NO_LANE;
    stop->read_time = debugger->ops->time(debugger->machine);
    bool may_differ = !stop->has_value || (stop->uses_wave && stepped == stop->focus.wave);
    FOR_EACH(touch, &debugger->machine->touches)
        may_differ |= touch->stores && stop->uses_memory;
    return may_differ && is_readable(debugger, stop) && reread(debugger, stop);
}

Stop *triggered_watch(Debugger *debugger, uint64_t stepped_wave)
{
    Stop *first = NULL;
    FOR_EACH(stop, &debugger->stops)
        if (stop->kind != STOP_BREAK && !stop->disabled &&
            has_triggered(debugger, stop, stepped_wave) && !first &&
            condition_holds(debugger, stop, stepped_wave))
            first = stop;
    return first;
}

static void remove_stop(Debugger *debugger, Stop *stop)
{
    text_free(&stop->value_text);
    text_free(&stop->old_text);
    text_free(&stop->known);
    text_free(&stop->absence);
    Stop *end = debugger->stops.items + debugger->stops.count--;
    memmove(stop, stop + 1, (size_t)(end - stop - 1) * sizeof *stop);
}

static void describe_lanes(uint64_t lanes, Text *out)
{
    unsigned count = (unsigned)__builtin_popcountll(lanes);
    if (count == 1)
        text_printf(out, " in lane %d", __builtin_ctzll(lanes));
    else if (count)
        text_printf(out, " in %u lanes (0x%" PRIx64 ")", count, lanes);
}

void announce_stop(Debugger *debugger, Stop *stop)
{
    WaveView wave = focused_wave(debugger);
    Text text = {0};
    describe_wave(&wave, &text);
    if (stop->kind == STOP_BREAK) {
        text_add(&text, " ");
        describe_site(debugger, wave.pc, &text);
    } else {
        text_printf(&text, ": %s", stop->text);
        describe_lanes(stop->changed_lanes, &text);
    }
    console_printf(debugger->console, "%s %u, %s\n", kind_name(stop), stop->number, text.data);
    text_free(&text);
    if (stop->kind == STOP_WATCH_VALUE) {
        print_datum(debugger, "Old value", &stop->old, 0);
        print_datum(debugger, "New value", &stop->value, 0);
    }
    if (stop->is_undecided)
        console_line(debugger->console, "Its condition is optimised out here, so it may not hold.");
    stop->hits++;
    if (stop->temporary)
        remove_stop(debugger, stop);
}

typedef enum { DO_DELETE, DO_ENABLE, DO_DISABLE } Action;

static void act(Debugger *debugger, Stop *stop, Action action)
{
    if (action == DO_DELETE)
        remove_stop(debugger, stop);
    else
        stop->disabled = action == DO_DISABLE;
}

typedef struct {
    unsigned long first, last;
} NumberRange;

/* Takes "N" or "N-M", of which some stop must have a number. */
static bool take_range(Debugger *debugger, const char **text, NumberRange *range)
{
    int length = (int)strcspn(*text, " \t,");
    char *end;
    range->first = range->last = strtoul(*text, &end, 10);
    if (*end == '-')
        range->last = strtoul(end + 1, &end, 10);
    FOR_EACH(stop, &debugger->stops) {
        if (end == *text + length && stop->number >= range->first && stop->number <= range->last) {
            *text = end + strspn(end, " \t,");
            return true;
        }
    }
    return debugger_error(debugger, "no breakpoint or watchpoint has the number '%.*s'", length,
                          *text);
}

/* Acts on none unless all the numbers are right. */
static bool act_on_numbers(Debugger *debugger, const char *arguments, Action action)
{
    const DebugCommand *noun = debugger_find_command(info_commands, arguments);
    if (noun && noun->run == info_breakpoints) { /* gdb's "delete breakpoints" */
        arguments += strcspn(arguments, " \t");
        arguments += strspn(arguments, " \t");
    }
    VEC(NumberRange) ranges = {0};
    for (NumberRange range; *arguments;) {
        if (!take_range(debugger, &arguments, &range))
            return false;
        VEC_PUSH_IN(&debugger->scratch, &ranges, range);
    }
    for (size_t i = debugger->stops.count; i-- > 0;) {
        Stop *stop = &debugger->stops.items[i];
        bool named = !ranges.count;
        FOR_EACH(range, &ranges)
            named |= stop->number >= range->first && stop->number <= range->last;
        if (named)
            act(debugger, stop, action);
    }
    return true;
}

static bool share_a_pc(const Numbers *some, const Numbers *others)
{
    FOR_EACH(pc, some)
        FOR_EACH(other, others)
            if (*pc == *other)
                return true;
    return false;
}

bool command_clear(Debugger *debugger, const char *arguments)
{
    Numbers pcs = {0};
    if (!find_location(debugger, arguments, &debugger->scratch, &pcs))
        return false;
    size_t before = debugger->stops.count;
    for (size_t i = before; i-- > 0;)
        if (share_a_pc(&debugger->stops.items[i].pcs, &pcs))
            remove_stop(debugger, &debugger->stops.items[i]);
    return debugger->stops.count < before || debugger_error(debugger, "no breakpoint is there");
}

bool command_condition(Debugger *debugger, const char *arguments)
{
    NumberRange range;
    const char *condition = NULL;
    if (!*arguments)
        return debugger_error(debugger, "'condition' needs the number of a breakpoint");
    if (!take_range(debugger, &arguments, &range))
        return false;
    FOR_EACH(stop, &debugger->stops) {
        if (stop->number >= range.first && stop->number <= range.last) {
            if (*arguments && !read_condition(debugger, stop, arguments, &condition))
                return false;
            stop->condition = condition;
            confirm(debugger, stop);
        }
    }
    return true;
}

bool command_delete(Debugger *debugger, const char *arguments)
{
    return act_on_numbers(debugger, arguments, DO_DELETE);
}

bool command_enable(Debugger *debugger, const char *arguments)
{
    return act_on_numbers(debugger, arguments, DO_ENABLE);
}

bool command_disable(Debugger *debugger, const char *arguments)
{
    return act_on_numbers(debugger, arguments, DO_DISABLE);
}

bool info_breakpoints(Debugger *debugger, const char *arguments UNUSED)
{
    if (!debugger->stops.count)
        console_line(debugger->console, "No breakpoints or watchpoints.");
    FOR_EACH(stop, &debugger->stops) {
        Text text = {0};
        describe_stop(debugger, stop, &text);
        console_printf(debugger->console, "%-3u %s %s; hit %" PRIu64 " time%s%s\n", stop->number,
                       kind_name(stop), text.data, stop->hits, plural(stop->hits),
                       stop->disabled ? "; disabled" : "");
        text_free(&text);
    }
    return true;
}

void free_stops(Debugger *debugger)
{
    command_delete(debugger, "");
    VEC_FREE(&debugger->stops);
}
