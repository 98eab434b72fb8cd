/* The text of a variable: one value where the lanes agree, and a line for each part where not. */
#include "api/debug/datum.h"
#include "api/debug/source_value.h"
#include "core/fold.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LONGEST_LIST = 16, MOST_ELEMENTS = 32, MOST_PIECES = 24, MOST_PARTS = 2000, DEEPEST = 16 };

typedef struct {
    Machine *machine;
    const Contents *contents;
    uint64_t lanes;
    char letter;
    unsigned depth, parts;
    Text *out;
} Formatter;

const char *absence_text(Absence absence)
{
    static const char *const texts[] = {[ABSENT_INACTIVE] = "<inactive>",
                                        [ABSENT_UNSET] = "<not set>",
                                        [ABSENT_OPTIMISED_OUT] = "<optimised out>",
                                        [ABSENT_UNREADABLE] = "<unreadable>"};
    return texts[absence];
}

static unsigned first_lane(const Formatter *formatter)
{
    return (unsigned)__builtin_ctzll(formatter->lanes);
}

static bool is_pointer(const SourceType *type)
{
    return type->kind == SOURCE_POINTER || type->kind == SOURCE_REFERENCE;
}

static void add_pointer(const Formatter *formatter, const SourceType *type, uint64_t bits,
                        Text *out)
{
    Datum pointer = pointer_datum(pointed_space(type), bits, SCALAR_UNKNOWN, 0);
    resolve_aperture(&pointer.space, &pointer.bits[0]);
    datum_format(formatter->machine, &pointer, 0, 0, out);
}

static void add_number(const Formatter *formatter, const SourceType *type, uint64_t bits, Text *out)
{
    if (formatter->letter) {
        format_number(bits, scalar_size(type->scalar), formatter->letter, out);
        return;
    }
    FOR_EACH(enumerator, &type->enumerators) {
        if (enumerator->value == bits) {
            text_add(out, enumerator->name);
            return;
        }
    }
    if (type->kind == SOURCE_BOOL && bits <= 1)
        text_add(out, bits ? "true" : "false");
    else if (is_pointer(type))
        add_pointer(formatter, type, bits, out);
    else
        scalar_print(type->scalar, bits, out);
}

/* Numbers of lanes or of elements, some of which may be absent. */
typedef struct {
    const SourceType *type;
    const uint64_t *bits;
    const uint8_t *absence;
} Series;

static bool has_strides(const Formatter *formatter, const SourceType *type)
{
    return formatter->letter ? !strchr("tc", formatter->letter)
                             : type->kind != SOURCE_BOOL && type->kind != SOURCE_ENUM;
}

static void add_folded(const Formatter *formatter, const Series *series, size_t first, size_t end)
{
    ScalarType type = series->type->scalar;
    unsigned size = scalar_size(type);
    char letter = !formatter->letter && is_pointer(series->type) ? 'x' : formatter->letter;
    uint8_t *packed = HEAP_NEW(uint8_t, (end - first) * size);
    for (size_t i = first; i < end; i++)
        scalar_store(type, packed + (i - first) * size, series->bits[i]);
    FoldStyle style = {.type = letter ? type_for_letter(size, letter) : type,
                       .hex = letter == 'x',
                       .first_index = first,
                       .max_pieces = end > WAVE_LANES ? MOST_PIECES : 0};
    fold_array(packed, end - first, style, formatter->out);
    free(packed);
}

/* Adds the piece that begins at `first`, and says where it ends. */
static size_t add_piece(const Formatter *formatter, const Series *series, size_t first,
                        size_t limit)
{
    Absence absence = series->absence[first];
    bool folds = !absence && has_strides(formatter, series->type);
    size_t end = first + 1;
    while (end < limit && series->absence[end] == absence &&
           (folds || series->bits[end] == series->bits[first]))
        end++;
    if (folds) {
        add_folded(formatter, series, first, end);
        return end;
    }
    text_printf(formatter->out, "[%zu", first);
    if (end > first + 1)
        text_printf(formatter->out, "..%zu", end - 1);
    text_add(formatter->out, "] ");
    if (absence)
        text_add(formatter->out, absence_text(absence));
    else
        add_number(formatter, series->type, series->bits[first], formatter->out);
    return end;
}

static void add_scalar(const Formatter *formatter, const SourceMember *part)
{
    uint64_t bits[WAVE_LANES];
    uint8_t absence[WAVE_LANES];
    unsigned first = first_lane(formatter);
    bool agree = true;
    FOR_EACH_BIT(lane, formatter->lanes) {
        absence[lane] = (uint8_t)contents_number(formatter->contents, (unsigned)lane, part->type,
                                                 part->bit_offset, part->bit_size, &bits[lane]);
        agree &= bits[lane] == bits[first] && absence[lane] == absence[first];
    }
    if (agree && absence[first])
        text_add(formatter->out, absence_text(absence[first]));
    else if (agree)
        add_number(formatter, part->type, bits[first], formatter->out);
    for (uint64_t left = agree ? 0 : formatter->lanes; left;) {
        unsigned lane = (unsigned)__builtin_ctzll(left), limit = lane;
        while (limit < WAVE_LANES && (left >> limit & 1))
            limit++;
        text_add(formatter->out, lane == first ? "" : "  ");
        left &= ~low_bits(
            (unsigned)add_piece(formatter, &(Series){part->type, bits, absence}, lane, limit));
    }
}

static bool lanes_agree(const Formatter *formatter, uint64_t offset, uint64_t size)
{
    const Contents *contents = formatter->contents;
    size_t first = first_lane(formatter) * contents->stride + offset;
    FOR_EACH_BIT(lane, contents->stride ? formatter->lanes : 0) {
        size_t own = lane * contents->stride + offset;
        for (size_t i = 0; i < size; i++)
            if (contents->absence[own + i] != contents->absence[first + i] ||
                (!contents->absence[own + i] &&
                 contents->bytes[own + i] != contents->bytes[first + i]))
                return false;
    }
    return true;
}

/* Text that ends within the array, and has only zeros after it. */
static bool add_string(const Formatter *formatter, const Series *series, size_t count)
{
    size_t length = 0;
    while (length < count && series->bits[length] < 128 && isprint((int)series->bits[length]))
        length++;
    for (size_t i = length; i < count; i++)
        if (series->bits[i] || series->absence[i])
            return false;
    if (!length || length == count)
        return false;
    text_add_char(formatter->out, '"');
    for (size_t i = 0; i < length; i++)
        text_printf(formatter->out, "%s%c", strchr("\"\\", (int)series->bits[i]) ? "\\" : "",
                    (int)series->bits[i]);
    text_add_char(formatter->out, '"');
    return true;
}

/* False for an array that is better shown an element at a time. */
static bool add_numbers(const Formatter *formatter, const SourceType *array, uint64_t offset,
                        size_t count)
{
    const SourceType *element = array->target;
    uint64_t *bits = HEAP_NEW(uint64_t, count);
    uint8_t *absence = HEAP_NEW(uint8_t, count);
    Series series = {element, bits, absence};
    for (size_t i = 0; i < count; i++)
        absence[i] = (uint8_t)contents_number(formatter->contents, first_lane(formatter), element,
                                              8 * (offset + i * element->size), 0, &bits[i]);
    bool is_string = element->kind == SOURCE_CHAR && !array->is_vector && !formatter->letter &&
                     add_string(formatter, &series, count);
    bool is_long = !is_string && count > LONGEST_LIST;
    size_t at = 0;
    for (unsigned pieces = 0; is_long && at < count && pieces < MOST_PIECES; pieces++) {
        text_add(formatter->out, at ? "  " : "{");
        at = add_piece(formatter, &series, at, count);
    }
    if (is_long)
        text_add(formatter->out, at < array->count ? " ...}" : "}");
    free(bits);
    free(absence);
    return is_string || is_long;
}

static void add_part(Formatter *formatter, const SourceMember *part);

static void start_item(const Formatter *formatter, bool on_one_line, size_t index)
{
    if (on_one_line)
        text_add(formatter->out, index ? ", " : "");
    else
        text_printf(formatter->out, "\n%*s", 2 * (int)formatter->depth, "");
}

/* The members of a base class, or of a struct without a name, stand among their owner's. */
static void add_items(Formatter *formatter, const SourceMember *whole, bool on_one_line,
                      size_t *shown)
{
    const SourceType *type = whole->type;
    bool is_array = type->kind == SOURCE_ARRAY;
    uint64_t count = is_array ? type->count : type->members.count;
    for (uint64_t i = 0; i < count; i++) {
        SourceMember item = is_array ? (SourceMember){.type = type->target,
                                                      .bit_offset = 8 * i * type->target->size}
                                     : type->members.items[i];
        item.bit_offset += whole->bit_offset;
        bool is_cut = (is_array && i == MOST_ELEMENTS) || ++formatter->parts > MOST_PARTS ||
                      item.bit_offset / 8 > formatter->contents->size;
        if (!is_cut && !is_array && !item.name && item.type->kind == SOURCE_STRUCT) {
            add_items(formatter, &item, on_one_line, shown);
            continue;
        }
        start_item(formatter, on_one_line, (*shown)++);
        if (is_cut) {
            text_add(formatter->out, "...");
            break;
        }
        if (item.name)
            text_printf(formatter->out, "%s = ", item.name);
        else if (is_array && !on_one_line)
            text_printf(formatter->out, "[%" PRIu64 "] = ", i);
        add_part(formatter, &item);
    }
}

static void add_in_braces(Formatter *formatter, const SourceMember *whole, bool on_one_line)
{
    text_add_char(formatter->out, '{');
    formatter->depth++;
    add_items(formatter, whole, on_one_line, &(size_t){0});
    formatter->depth--;
    start_item(formatter, on_one_line, 0);
    text_add_char(formatter->out, '}');
}

static Absence absence_of_all(const Formatter *formatter, uint64_t offset, uint64_t size)
{
    const uint8_t *absence =
        formatter->contents->absence + first_lane(formatter) * formatter->contents->stride + offset;
    return size && !memcmp(absence, absence + 1, size - 1) ? *absence : PRESENT;
}

static void add_part(Formatter *formatter, const SourceMember *part)
{
    const SourceType *type = part->type;
    if (type->scalar) {
        add_scalar(formatter, part);
        return;
    }
    uint64_t offset = MIN_OF(part->bit_offset / 8, formatter->contents->size);
    uint64_t size = MIN_OF(type->size, formatter->contents->size - offset);
    bool agree = lanes_agree(formatter, offset, size);
    bool has_numbers = type->kind == SOURCE_ARRAY && type->target->scalar && size;
    if (agree && absence_of_all(formatter, offset, size))
        text_add(formatter->out, absence_text(absence_of_all(formatter, offset, size)));
    else if (type->kind == SOURCE_OPAQUE)
        text_add(formatter->out, "<of a type that cannot be shown>");
    else if (formatter->depth == DEEPEST || (type->kind == SOURCE_ARRAY && !type->count))
        text_add(formatter->out, "{...}");
    else if (!agree || !has_numbers ||
             !add_numbers(formatter, type, offset, MIN_OF(type->count, size / type->target->size)))
        add_in_braces(formatter, part,
                      agree && !(type->kind == SOURCE_ARRAY && !has_numbers && size > 64));
}

void contents_format(Machine *machine, const Contents *contents, uint64_t lanes, char letter,
                     Text *out)
{
    Formatter formatter = {machine, contents, lanes, letter, .out = out};
    add_part(&formatter, &(SourceMember){.type = contents->type});
}
