/* x, which shows memory. */
#include "api/debug/debugger.h"
#include "api/debug/source_operators.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* /COUNT, a format and a size, each optional. What is left out comes from the memory's type. */
static bool take_examination(Debugger *debugger, const char **arguments, Examination *wanted)
{
    enum { MOST_EXAMINED = 1 << 16 };
    static const char sizes[] = "bhwg";
    if (**arguments != '/')
        return true;
    char *at;
    unsigned long count = strtoul(*arguments + 1, &at, 10);
    if (count > MOST_EXAMINED)
        return debugger_error(debugger, "at most %d items can be shown at once", MOST_EXAMINED);
    wanted->count = (unsigned)count;
    for (; isalpha((unsigned char)*at); at++) {
        if (strchr(sizes, *at))
            wanted->size = 1u << (strchr(sizes, *at) - sizes);
        else if (strchr("xudftci", *at))
            wanted->letter = *at;
        else
            return debugger_error(
                debugger, "'%c' is no format (x, u, d, f, t, c, i) or size (b, h, w, g)", *at);
    }
    *arguments = at + strspn(at, " \t");
    return true;
}

static bool aim_examination(Debugger *debugger, const char *text, Examination *wanted)
{
    Datum datum;
    if (!debugger_evaluate(debugger, text, &datum))
        return false;
    Expression expression = debugger_expression(debugger, debugger->focus, text);
    source_decay(&expression, &datum);
    datum_select_lane(&datum, debugger->focus.lane);
    if (datum.text || datum.absence[0])
        return debugger_error(debugger, "that is no address");
    if (!datum.is_pointer && datum.home.kind == HOME_MEMORY)
        datum = pointer_datum(datum.home.space, datum.home.at, datum.type, 0);
    wanted->space = datum.is_pointer ? datum.space : SPACE_GLOBAL;
    wanted->address = datum.bits[0];
    resolve_aperture(&wanted->space, &wanted->address);
    const Region *region = memory_find(&debugger->machine->setup->device->memory, wanted->address);
    ScalarType type = datum.is_pointer && datum.element ? datum.element
                      : region                          ? region->type
                                                        : SCALAR_UNKNOWN;
    if (!wanted->size)
        wanted->size = wanted->letter == 'c' ? 1 : scalar_size(type);
    if (!wanted->letter)
        wanted->letter = !type || wanted->size != scalar_size(type) ? 'x'
                         : scalar_is_float(type)                    ? 'f'
                         : scalar_is_signed(type)                   ? 'd'
                                                                    : 'u';
    return true;
}

static bool examine_code(Debugger *debugger, Examination *examined)
{
    if (!debugger->machine->has_addresses)
        return debugger_error(debugger, "IR has no addresses; use 'list'");
    examined->address += examined->address < ADDRESS_PROGRAM ? ADDRESS_PROGRAM : 0;
    for (unsigned i = 0; i < examined->count && examined->address; i++) {
        show_instruction(debugger, examined->address, "");
        examined->address =
            debugger->ops->site(debugger->machine, examined->address, &debugger->scratch).next;
    }
    return true;
}

static bool examine_data(Debugger *debugger, Examination *examined)
{
    unsigned size = examined->size, in_row = examined->letter == 't' ? 2 : size < 4 ? 8 : 16 / size;
    Text row = {0};
    bool readable = true;
    for (unsigned i = 0; i < examined->count; i++, examined->address += size) {
        uint64_t bytes = 0;
        readable = debugger->ops->read_memory(debugger->machine, debugger->focus, examined->space,
                                              examined->address, &bytes, size);
        if (!readable)
            break;
        if (i % in_row == 0) {
            text_add(&row, i ? "\n" : "");
            format_address(debugger->machine, examined->space, examined->address, &row);
            text_add_char(&row, ':');
        }
        uint64_t bits = scalar_load(scalar_unsigned(size), &bytes);
        text_add_char(&row, '\t');
        if (examined->letter == 'x')
            text_printf(&row, "0x%0*" PRIx64, 2 * (int)size, bits);
        else
            format_number(bits, size, examined->letter, &row);
    }
    if (row.length)
        console_line(debugger->console, row.data);
    text_free(&row);
    Expression expression = debugger_expression(debugger, debugger->focus, "");
    return readable || expression_unreadable(&expression, examined->space, examined->address) ||
           debugger_error(debugger, "%s", expression.error);
}

bool command_examine(Debugger *debugger, const char *arguments)
{
    Examination wanted = {0}, *last = &debugger->examined;
    if (!take_examination(debugger, &arguments, &wanted))
        return false;
    if (!*arguments && !last->count)
        return debugger_error(debugger, "'x' needs an address, as in 'x/8x out' or 'x/4f lds+64'");
    if (!*arguments)
        wanted = (Examination){last->space, last->address, wanted.size ? wanted.size : last->size,
                               wanted.count ? wanted.count : last->count,
                               wanted.letter ? wanted.letter : last->letter};
    else if (!aim_examination(debugger, arguments, &wanted))
        return false;
    *last = wanted;
    last->count = MAX_OF(wanted.count, 1);
    return last->letter == 'i' ? examine_code(debugger, last) : examine_data(debugger, last);
}
