#include "api/debug/datum.h"

#include "core/fold.h"
#include "isa/object/object.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

int64_t datum_integer(const Datum *datum, unsigned lane)
{
    uint64_t bits = datum_bits(datum, lane);
    if (!scalar_is_float(datum->type))
        return scalar_is_signed(datum->type) ? sign_extend_bytes(bits, scalar_size(datum->type))
                                             : (int64_t)bits;
    double real = scalar_to_double(datum->type, bits);
    return fabs(real) < 0x1p63 ? (int64_t)real : INT64_MIN;
}

ScalarType float_of_size(unsigned size)
{
    return size == 2   ? SCALAR_F16
           : size == 4 ? SCALAR_F32
           : size == 8 ? SCALAR_F64
                       : SCALAR_UNKNOWN;
}

double datum_real(const Datum *datum, unsigned lane)
{
    ScalarType type = datum->untyped ? float_of_size(scalar_size(datum->type)) : datum->type;
    return scalar_to_double(type, datum_bits(datum, lane));
}

uint64_t datum_truth(const Datum *datum)
{
    uint64_t lanes = 0;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        if (!datum_absence(datum, lane) &&
            (scalar_is_float(datum->type) ? datum_real(datum, lane) != 0
                                          : datum_bits(datum, lane) != 0))
            lanes |= UINT64_C(1) << lane;
    return lanes;
}

bool datum_equal(const Datum *a, const Datum *b)
{
    if (a->text || b->text)
        return a->text && b->text && string_equal(a->text, b->text);
    return a->per_lane == b->per_lane &&
           memcmp(a->bits, b->bits, a->per_lane ? sizeof a->bits : sizeof *a->bits) == 0;
}

void datum_select_lane(Datum *datum, unsigned lane)
{
    if (!datum->per_lane)
        return;
    datum->bits[0] = datum->bits[lane];
    datum->absence[0] = datum->absence[lane];
    datum->per_lane = false;
    datum->home.lane = (int)lane;
}

const char *space_name(Space space)
{
    static const char *const names[] = {"global", "lds", "gds", "scratch"};
    return names[space];
}

/* False if the address lies in nothing that has a name. */
static bool name_address(Machine *machine, Space space, uint64_t address, Text *out)
{
    resolve_aperture(&space, &address);
    const Program *program = machine->setup->module->program;
    const Symbol *symbol =
        program && space == SPACE_GLOBAL ? program_symbol_at(program, address) : NULL;
    const Region *region = memory_find(&machine->setup->device->memory, address);
    const char *name = space != SPACE_GLOBAL ? space_name(space)
                       : symbol              ? symbol->name
                       : region              ? region->name
                                             : NULL;
    if (!name)
        return false;
    uint64_t base = space != SPACE_GLOBAL ? 0 : symbol ? symbol->address : region->base;
    text_printf(out, "%s+0x%" PRIx64, name, address - base);
    return true;
}

void format_address(Machine *machine, Space space, uint64_t address, Text *out)
{
    if (!name_address(machine, space, address, out))
        text_printf(out, "0x%" PRIx64, address);
}

ScalarType type_for_letter(unsigned size, char letter)
{
    if (letter == 'f' && float_of_size(size))
        return float_of_size(size);
    if (letter != 'd' && letter != 'f')
        return scalar_unsigned(size);
    return size == 1 ? SCALAR_I8 : size == 2 ? SCALAR_I16 : size == 4 ? SCALAR_I32 : SCALAR_I64;
}

void format_number(uint64_t bits, unsigned size, char letter, Text *out)
{
    if (letter == 'x') {
        text_printf(out, "0x%" PRIx64, bits);
    } else if (letter == 't') {
        for (int bit = bits ? 63 - __builtin_clzll(bits) : 0; bit >= 0; bit--)
            text_add_char(out, (char)('0' + (bits >> bit & 1)));
    } else if (letter == 'c' && bits < 128 && isprint((int)bits)) {
        text_printf(out, "'%c'", (int)bits);
    } else {
        scalar_print(type_for_letter(size, letter), bits, out);
    }
}

/* Counts and offsets are small, and floats of everyday size never are. */
static bool is_small(uint64_t bits, unsigned size)
{
    enum { SMALL = 1 << 24 };
    return sign_extend_bytes(bits, size) < SMALL && sign_extend_bytes(bits, size) > -SMALL;
}

static bool looks_like_float(uint64_t bits, unsigned size)
{
    double magnitude = fabs(scalar_to_double(float_of_size(size), bits));
    return magnitude > 1e-9 && magnitude < 1e9;
}

static void format_untyped(Machine *machine, uint64_t bits, unsigned size, Text *out)
{
    Text place = {0};
    if (size == 8)
        format_number(bits, size, 'x', out);
    else
        format_number(bits, size, is_small(bits, size) ? 'd' : 'u', out);
    if (size == 8 && name_address(machine, SPACE_GLOBAL, bits, &place)) {
        text_printf(out, " <%s>", place.data);
    } else if (size == 4 && !is_small(bits, size)) {
        text_printf(out, " (0x%" PRIx64, bits);
        if (looks_like_float(bits, size)) {
            text_add(out, ", f32 ");
            format_number(bits, size, 'f', out);
        }
        text_add_char(out, ')');
    }
    text_free(&place);
}

static char guess_letter(const Datum *datum, unsigned lanes, uint64_t active)
{
    unsigned size = scalar_size(datum->type);
    bool small = true, floats = true;
    FOR_EACH_BIT(lane, (active ? active : UINT64_MAX) & low_bits(lanes)) {
        small &= is_small(datum->bits[lane], size);
        floats &= !datum->bits[lane] || looks_like_float(datum->bits[lane], size);
    }
    return small ? 'd' : floats ? 'f' : 'x';
}

/* Binary and characters have no strides to fold. */
static void format_unfolded(const Datum *datum, char letter, unsigned count, uint64_t active,
                            Text *out)
{
    Text lanes[WAVE_LANES] = {0};
    const char *texts[WAVE_LANES];
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        if (lane < count)
            format_number(datum->bits[lane], scalar_size(datum->type), letter, &lanes[lane]);
        texts[lane] = text_string(&lanes[lane]);
    }
    fold_lane_texts(texts, active, out);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        text_free(&lanes[lane]);
}

static void format_lanes(const Datum *datum, char letter, unsigned lanes, uint64_t active,
                         Text *out)
{
    unsigned size = scalar_size(datum->type);
    if (letter == 't' || letter == 'c') {
        format_unfolded(datum, letter, lanes, active, out);
        return;
    }
    if (!letter && datum->untyped) {
        letter = guess_letter(datum, lanes, active);
        if (letter == 'f')
            text_printf(out, "(%s) ", scalar_name(float_of_size(size)));
    }
    letter = !letter && datum->is_pointer ? 'x' : letter;
    FoldStyle style = {.type = letter ? type_for_letter(size, letter) : datum->type,
                       .hex = letter == 'x'};
    uint64_t packed[WAVE_LANES];
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        scalar_store(style.type, (uint8_t *)packed + lane * size, datum->bits[lane]);
    fold_lanes(packed, lanes, active, style, out);
}

void datum_format(Machine *machine, const Datum *datum, char letter, uint64_t active, Text *out)
{
    unsigned size = scalar_size(datum->type);
    uint64_t bits = datum->bits[0];
    if (datum->text) {
        text_add(out, datum->text);
    } else if (datum->per_lane) {
        format_lanes(datum, letter, machine_lanes(machine), active, out);
    } else if (letter || datum->is_mask) {
        format_number(bits, size, letter ? letter : 'x', out);
    } else if (datum->is_pointer && datum->space != SPACE_GLOBAL) {
        format_address(machine, datum->space, bits, out);
    } else if (datum->untyped || datum->is_pointer) {
        format_untyped(machine, bits, size, out);
    } else {
        scalar_print(datum->type, bits, out);
    }
}

void print_wrapped(const Console *console, const char *text)
{
    enum { COLUMNS = 100, MOST_INDENT = 12 };
    const char *first = strstr(text, " [");
    int indent = first ? (int)MIN_OF(first + 1 - text, MOST_INDENT) : 0;
    for (size_t column = 0; *text;) {
        const char *end = strstr(text + 1, "  [");
        while (end && isspace((unsigned char)end[-1])) /* the indent of an array's element */
            end = strstr(end + 1, "  [");
        size_t length = end ? (size_t)(end - text) : strlen(text);
        if (column && column + MIN_OF(length, strcspn(text, "\n")) > COLUMNS) {
            column = console_printf(console, "\n%*s", indent, "");
            text += 2;
            length -= 2;
        }
        const char *newline = memrchr(text, '\n', length);
        column = newline ? (size_t)(text + length - newline) : column + length;
        console->write(console->self, CHANNEL_OUTPUT, text, length);
        text += length;
    }
    console_add(console, "\n");
}
