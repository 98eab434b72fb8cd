/* Watchpoints on the variables of the source, which come and go as the lanes and the code do. */
#include "api/debug/debugger.h"
#include "api/debug/source_operators.h"

#include <string.h>

/* `watch out` stops at stores into the buffer, as it does without debug information. */
static bool watch_buffer(Debugger *debugger, Stop *stop)
{
    Expression plain = debugger_expression(debugger, debugger->focus, stop->text);
    Datum datum;
    plain.hides_source = true;
    if (!expression_evaluate(&plain, &datum) || !datum.extent)
        return false;
    stop->kind = STOP_WATCH_STORES;
    stop->value.home =
        (Home){HOME_MEMORY, datum.bits[0], datum.extent, datum.space, .lane = NO_LANE};
    return true;
}

bool bind_source_watch(Debugger *debugger, Stop *stop, const Expression *expression,
                       const Datum *datum)
{
    if (!datum->source)
        return debugger_error(debugger, "%s",
                              *expression->error ? expression->error : "this cannot change");
    if (!expression->uses_locals && datum->is_pointer && watch_buffer(debugger, stop))
        return true;
    if (source_value_read(debugger->machine, datum->source, &debugger->scratch).size <
        datum->source->type->size)
        return debugger_error(debugger, "this is too large to watch; watch a part of it");
    note_assumption(debugger, expression);
    if (expression->uses_locals)
        note_optimisation(debugger);
    stop->uses_source = true;
    stop->uses_memory = expression->uses_memory;
    stop->focus.scope = focused_scope(debugger->machine, debugger->focus);
    stop->depth = focused_wave(debugger).depth - debugger->focus.frame;
    /* An element of a buffer is watched for all waves. */
    bool is_global = !datum->source->held && datum->home.kind == HOME_MEMORY &&
                     datum->home.space == SPACE_GLOBAL;
    stop->focus.launch_arguments = is_global && !expression->uses_locals;
    stop->is_shared = !expression->uses_locals && datum->home.kind == HOME_MEMORY &&
                      datum->home.space != SPACE_SCRATCH;
    stop->uses_wave = !stop->focus.launch_arguments;
    return true;
}

Focus watched_focus(Debugger *debugger, const Stop *stop)
{
    WaveView view = {0};
    Focus focus = stop->focus;
    debugger->ops->wave(debugger->machine, focus.wave, &view);
    focus.frame = view.depth - stop->depth; /* beyond any frame once the function has returned */
    return focus;
}

/* A lane that wakes up shows what it had all along, which is no change. */
static bool update_lane(const Contents *last, const Contents *now, unsigned lane)
{
    uint8_t *known = last->bytes + lane * last->stride, *was = last->absence + lane * last->stride;
    const uint8_t *bytes = now->bytes + lane * now->stride, *is = now->absence + lane * now->stride;
    bool changed = false;
    for (size_t i = 0; i < now->size; i++) {
        if (!is[i]) {
            changed |= was[i] ? was[i] != ABSENT_INACTIVE : known[i] != bytes[i];
            known[i] = bytes[i];
        }
        if (!is[i] || was[i] || is[i] == ABSENT_UNSET)
            was[i] = is[i];
    }
    return changed;
}

static void describe_change(Debugger *debugger, const Contents *contents, uint64_t lanes,
                            Text *text, Datum *datum)
{
    text_truncate(text, 0);
    contents_format(debugger->machine, contents, lanes, 0, text);
    *datum = (Datum){.text = text->data};
}

static void resize(Text *text, size_t size, Absence filling)
{
    text_truncate(text, 0);
    text_add_repeated(text, (char)filling, size + 1);
}

static Contents contents_of_lane(Contents contents, unsigned lane)
{
    contents.bytes += lane * contents.stride;
    contents.absence += lane * contents.stride;
    return contents;
}

/* Says only what the lanes that changed had and have. */
static bool compare(Debugger *debugger, Stop *stop, const SourceValue *value, Arena *arena)
{
    Contents now = source_value_read(debugger->machine, value, arena), last = now;
    bool is_one = value->lane != NO_LANE || now.size > LIMIT_LANE_VALUE_BYTES || stop->is_shared;
    unsigned lanes = is_one ? 1 : machine_lanes(debugger->machine);
    size_t total = now.size * lanes;
    if (!stop->has_value || stop->known.length != total + 1) {
        resize(&stop->known, total, PRESENT);
        resize(&stop->absence, total, ABSENT_INACTIVE);
    }
    if (stop->is_shared) /* any lane that has the address will do */
        now = contents_of_lane(
            now, (unsigned)__builtin_ctzll(source_value_lanes(debugger->machine, value)));
    last.stride = now.size;
    last.bytes = (uint8_t *)stop->known.data;
    last.absence = (uint8_t *)stop->absence.data;
    Contents old = last;
    old.bytes = arena_copy(arena, last.bytes, total);
    old.absence = arena_copy(arena, last.absence, total);
    uint64_t changed = 0;
    for (unsigned lane = 0; lane < lanes; lane++)
        changed |= (uint64_t)update_lane(&last, &now, lane) << lane;
    if (changed) {
        describe_change(debugger, &old, changed, &stop->old_text, &stop->old);
        describe_change(debugger, &now, changed, &stop->value_text, &stop->value);
        stop->changed_lanes = is_one || changed == low_bits(lanes) ? 0 : changed;
    }
    return changed != 0;
}

bool reread_source_watch(Debugger *debugger, Stop *stop)
{
    Arena arena = {0};
    Expression expression =
        debugger_expression(debugger, watched_focus(debugger, stop), stop->text);
    expression.arena = &arena;
    Datum datum;
    bool readable = expression_evaluate(&expression, &datum) && datum.source;
    /* An argument that the code has changed, and then dropped, does not change back. */
    readable = readable && !(expression.assumed && stop->has_kept_argument);
    stop->has_kept_argument |= readable && !expression.assumed;
    bool changed = readable && compare(debugger, stop, datum.source, &arena);
    stop->has_value |= readable;
    stop->read_time = debugger->ops->time(debugger->machine);
    arena_free(&arena);
    return changed;
}
