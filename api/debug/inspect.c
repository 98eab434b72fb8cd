/* print, display and set. */
#include "api/debug/debugger.h"
#include "api/debug/source_operators.h"
#include "core/fold.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

Expression debugger_expression(Debugger *debugger, Focus focus, const char *text)
{
    return (Expression){
        .machine = debugger->machine, .focus = focus, .arena = &debugger->scratch, .at = text};
}

bool debugger_evaluate(Debugger *debugger, const char *text, Datum *datum)
{
    Expression expression = debugger_expression(debugger, debugger->focus, text);
    return expression_evaluate(&expression, datum) ||
           debugger_error(debugger, "%s", expression.error);
}

void print_datum(Debugger *debugger, const char *label, const Datum *datum, char letter)
{
    WaveView wave = focused_wave(debugger);
    Text text = {0};
    text_printf(&text, "%s = ", label);
    if (datum->source) {
        Contents contents = source_value_read(debugger->machine, datum->source, &debugger->scratch);
        contents_format(debugger->machine, &contents,
                        source_value_lanes(debugger->machine, datum->source), letter, &text);
    } else {
        datum_format(debugger->machine, datum, letter,
                     wave.active || !wave.ended ? wave.active : UINT64_MAX, &text);
    }
    print_wrapped(debugger->console, text.data);
    text_free(&text);
}

static bool take_letter(Debugger *debugger, const char **arguments, char *letter)
{
    *letter = 0;
    if (**arguments != '/')
        return true;
    *letter = (*arguments)[1];
    if (!*letter || !strchr("xudftcm", *letter) || isalnum((unsigned char)(*arguments)[2]))
        return debugger_error(debugger, "the format is one of /x, /u, /d, /f, /t, /c and /m");
    *arguments += 2 + strspn(*arguments + 2, " \t");
    return true;
}

/* A buffer's name is its address, but what one wants to see is in it. */
static void print_contents(Debugger *debugger, const Datum *pointer, char letter)
{
    enum { MOST_PIECES = 24, MOST_BYTES = 64 << 20 };
    ScalarType type = scalar_fitting(pointer->element, pointer->extent);
    FoldStyle style = {.type = letter ? type_for_letter(scalar_size(type), letter) : type,
                       .hex = letter == 'x',
                       .max_pieces = MOST_PIECES};
    size_t size = MIN_OF(pointer->extent, MOST_BYTES);
    uint8_t *bytes = HEAP_NEW(uint8_t, size);
    Text text = {0};
    text_add(&text, "  ");
    if (debugger->ops->read_memory(debugger->machine, debugger->focus, pointer->space,
                                   pointer->bits[0], bytes, size))
        fold_array(bytes, size / scalar_size(type), style, &text);
    print_wrapped(debugger->console, text.data);
    text_free(&text);
    free(bytes);
}

static bool print_matrix(Debugger *debugger, const char *label, const char *name)
{
    Text text = {0};
    text_printf(&text, "%s = ", label);
    bool found = debugger->ops->matrix && debugger->ops->matrix(debugger->machine, debugger->focus,
                                                                name, &debugger->scratch, &text);
    if (found)
        console_line(debugger->console, text.data);
    text_free(&text);
    return found;
}

static bool print_expression(Debugger *debugger, const char *label, const char *text, char letter)
{
    if (letter == 'm')
        return print_matrix(debugger, label, text) ||
               debugger_error(debugger,
                              "no matrix instruction of this function has the operand '%s'; name "
                              "all of its registers, or one of A, B, C and D",
                              text);
    Datum datum;
    Expression expression = debugger_expression(debugger, debugger->focus, text);
    if (!expression_evaluate(&expression, &datum))
        return debugger_error(debugger, "%s", expression.error);
    print_datum(debugger, label, &datum, datum.extent ? 0 : letter);
    if (datum.extent)
        print_contents(debugger, &datum, letter);
    note_assumption(debugger, &expression);
    if (expression.uses_locals)
        note_optimisation(debugger);
    return true;
}

bool command_print(Debugger *debugger, const char *arguments)
{
    char letter;
    return take_letter(debugger, &arguments, &letter) &&
           print_expression(debugger, arguments, arguments, letter);
}

static bool show_display(Debugger *debugger, const Display *display, bool is_new)
{
    const char *label = arena_printf(&debugger->scratch, "%u: %s", display->number, display->text);
    Expression expression = debugger_expression(debugger, debugger->focus, display->text);
    Datum datum;
    if (display->letter == 'm' && !is_new)
        return print_matrix(debugger, label, display->text);
    if (display->letter == 'm' || expression_evaluate(&expression, &datum))
        return print_expression(debugger, label, display->text, display->letter);
    if (is_new && !expression.unavailable)
        return debugger_error(debugger, "%s", expression.error);
    console_printf(debugger->console, "%s = (%s)\n", label, expression.error);
    return true;
}

void show_displays(Debugger *debugger)
{
    FOR_EACH(display, &debugger->displays)
        show_display(debugger, display, false);
}

bool command_display(Debugger *debugger, const char *arguments)
{
    Display display = {.number = debugger->displays_made + 1};
    if (!*arguments) {
        show_displays(debugger);
        return true;
    }
    if (!take_letter(debugger, &arguments, &display.letter))
        return false;
    display.text = arena_string(&debugger->arena, arguments);
    if (!show_display(debugger, &display, true))
        return false;
    debugger->displays_made++;
    VEC_PUSH_IN(&debugger->arena, &debugger->displays, display);
    return true;
}

bool command_undisplay(Debugger *debugger, const char *arguments)
{
    uint64_t number;
    if (!debugger_number(debugger, arguments, 0, &number))
        return false;
    size_t count = debugger->displays.count, kept = 0;
    FOR_EACH(display, &debugger->displays)
        if (*arguments && display->number != number)
            debugger->displays.items[kept++] = *display;
    debugger->displays.count = kept;
    return !*arguments || kept < count ||
           debugger_error(debugger, "no display has the number %" PRIu64, number);
}

/* An untyped place takes a float as its bits; a typed one takes any number as its value. */
bool convert_for_place(Debugger *debugger, const Datum *place, const Datum *value, unsigned lane,
                       uint64_t *bits)
{
    unsigned size = scalar_size(place->type);
    if (datum_absence(value, lane))
        return debugger_error(debugger, "the value is %s in lane %u",
                              absence_text(datum_absence(value, lane)), lane);
    int64_t integer = datum_integer(value, lane);
    if (!value->untyped &&
        (scalar_is_float(place->type) || (place->untyped && scalar_is_float(value->type)))) {
        *bits = scalar_from_double(float_of_size(size), datum_real(value, lane));
        return true;
    }
    *bits = (uint64_t)integer & low_bits(8 * size);
    return size == 8 || (integer >> 8 * size == 0) || (integer >> (8 * size - 1) == -1) ||
           debugger_error(debugger, "%" PRId64 " does not fit in %u bits", integer, 8 * size);
}

bool write_lane(Debugger *debugger, const Home *home, unsigned lane, uint64_t bits)
{
    Focus focus = {.wave = debugger->focus.wave, .lane = lane};
    if (!debugger->ops->write(debugger->machine, focus, home, bits))
        return debugger_error(debugger, "that memory is read-only");
    debugger->reported_time = NO_TIME;
    Assigned assigned = {debugger->ops->time(debugger->machine), focus.wave, *home};
    while (debugger->assigned.count && VEC_LAST(&debugger->assigned).time > assigned.time)
        debugger->assigned.count--;
    const Assigned *last = debugger->assigned.count ? &VEC_LAST(&debugger->assigned) : NULL;
    if (!last || last->time != assigned.time || last->wave != assigned.wave ||
        last->home.kind != home->kind || last->home.at != home->at || last->home.lane != home->lane)
        VEC_PUSH_IN(&debugger->arena, &debugger->assigned, assigned);
    return true;
}

static bool assign(Debugger *debugger, const Datum *place, const Datum *value)
{
    if (place->source)
        return assign_variable(debugger, place, value);
    if (place->home.kind == HOME_NONE)
        return debugger_error(debugger, "only a register, a lane or memory can be set");
    if (place->text || value->text)
        return debugger_error(debugger, "set at most two registers at a time");
    if (value->per_lane && !place->per_lane)
        return debugger_error(debugger, "the value differs by lane; pick one, as in v0[3]");
    uint64_t bits[WAVE_LANES];
    uint64_t lanes = place->per_lane ? low_bits(machine_lanes(debugger->machine))
                                     : UINT64_C(1) << MAX_OF(place->home.lane, 0);
    FOR_EACH_BIT(lane, lanes)
        if (!convert_for_place(debugger, place, value, (unsigned)lane, &bits[lane]))
            return false;
    FOR_EACH_BIT(lane, lanes)
        if (!write_lane(debugger, &place->home, (unsigned)lane, bits[lane]))
            return false;
    return true;
}

bool command_set(Debugger *debugger, const char *arguments)
{
    if (!debugger->ops->write)
        return debugger_error(debugger, "values cannot be changed in the interpreter");
    if (starts_with(arguments, "var ") || starts_with(arguments, "variable "))
        arguments = strchr(arguments, ' ');
    Expression expression = debugger_expression(debugger, debugger->focus, arguments);
    Datum place, value;
    if (!expression_read(&expression, &place))
        return debugger_error(debugger, "%s", expression.error);
    if (*expression.at != '=')
        return debugger_error(debugger, "expected '=', as in 'set v1[3] = 11'");
    return debugger_evaluate(debugger, expression.at + 1, &value) &&
           assign(debugger, &place, &value);
}
