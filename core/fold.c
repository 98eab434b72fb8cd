#include "core/fold.h"

#include <inttypes.h>
#include <math.h>

enum { SHORTEST_RUN = 4, LONGEST_LIST = 8 };

typedef struct {
    const uint8_t *bytes;
    FoldStyle style;
    size_t pieces;
    uint64_t hidden;
    Text *out;
} Folder;

static uint64_t element(const Folder *folder, uint64_t index)
{
    ScalarType type = folder->style.type;
    return scalar_load(type, folder->bytes + index * scalar_size(type));
}

static bool same_step(const Folder *folder, uint64_t first, uint64_t index)
{
    ScalarType type = folder->style.type;
    uint64_t a = element(folder, first), b = element(folder, first + 1);
    uint64_t c = element(folder, index - 1), d = element(folder, index);
    if (a == b || !scalar_is_float(type) || folder->style.hex)
        return ((b - a - (d - c)) & low_bits(8 * scalar_size(type))) == 0;
    double step = scalar_to_double(type, b) - scalar_to_double(type, a);
    return isfinite(step) && step != 0 &&
           step == scalar_to_double(type, d) - scalar_to_double(type, c);
}

/* How many elements from `first` have one stride, counting no further than `end`. */
static uint64_t run_length(const Folder *folder, uint64_t first, uint64_t end)
{
    uint64_t index = first + 2;
    while (index < end && same_step(folder, first, index))
        index++;
    return MIN_OF(index, end) - first;
}

static bool starts_run(const Folder *folder, uint64_t first, uint64_t end)
{
    return end - first >= SHORTEST_RUN &&
           run_length(folder, first, first + SHORTEST_RUN) == SHORTEST_RUN;
}

static void add_element(const Folder *folder, const char *before, uint64_t index)
{
    text_add(folder->out, before);
    if (folder->style.hex)
        text_printf(folder->out, "0x%" PRIx64, element(folder, index));
    else
        scalar_print(folder->style.type, element(folder, index), folder->out);
}

static void start_piece(Folder *folder)
{
    if (folder->pieces++)
        text_add(folder->out, folder->style.separator ? folder->style.separator : "  ");
}

static uint64_t add_piece(Folder *folder, uint64_t first, uint64_t end)
{
    bool is_run = starts_run(folder, first, end);
    uint64_t length = is_run ? run_length(folder, first, end) : 1;
    while (!is_run && length < LONGEST_LIST && first + length < end &&
           !starts_run(folder, first + length, end))
        length++;

    uint64_t label = folder->style.first_index + first;
    start_piece(folder);
    text_printf(folder->out, "[%" PRIu64, label);
    if (length > 1)
        text_printf(folder->out, "..%" PRIu64, label + length - 1);
    add_element(folder, "] ", first);
    if (!is_run) {
        for (uint64_t i = 1; i < length; i++)
            add_element(folder, ", ", first + i);
    } else if (element(folder, first) != element(folder, first + 1)) {
        add_element(folder, ", ", first + 1);
        add_element(folder, " .. ", first + length - 1);
    }
    return length;
}

static void add_range(Folder *folder, uint64_t first, uint64_t end, const char *mark)
{
    size_t most = folder->style.max_pieces;
    while (first < end && (!most || folder->pieces < most)) {
        first += add_piece(folder, first, end);
        text_add(folder->out, mark);
    }
    folder->hidden += end - first;
}

static void finish(Folder *folder)
{
    if (folder->hidden) {
        start_piece(folder);
        text_printf(folder->out, "and %" PRIu64 " more", folder->hidden);
    }
}

void fold_array(const void *bytes, uint64_t count, FoldStyle style, Text *out)
{
    Folder folder = {.bytes = bytes, .style = style, .out = out};
    add_range(&folder, 0, count, "");
    finish(&folder);
}

void fold_ranges(const void *bytes, const IndexRange *ranges, size_t range_count, uint64_t total,
                 FoldStyle style, Text *out)
{
    Folder folder = {.bytes = bytes, .style = style, .hidden = total, .out = out};
    for (size_t i = 0; i < range_count; i++) {
        folder.hidden -= ranges[i].end - ranges[i].first;
        add_range(&folder, ranges[i].first, ranges[i].end, "");
    }
    finish(&folder);
}

void fold_lanes(const void *bytes, unsigned lanes, uint64_t active, FoldStyle style, Text *out)
{
    Folder folder = {.bytes = bytes, .style = style, .out = out};
    for (unsigned first = 0, end; first < lanes; first = end) {
        bool is_active = active >> first & 1;
        for (end = first; end < lanes && (active >> end & 1) == is_active;)
            end++;
        add_range(&folder, first, end, is_active ? "" : " (inactive)");
    }
    finish(&folder);
}

void fold_lane_texts(const char *const texts[WAVE_LANES], uint64_t active, Text *out)
{
    const char *separator = "";
    for (unsigned first = 0, end; first < WAVE_LANES; first = end) {
        for (end = first + 1; end < WAVE_LANES && string_equal(texts[end], texts[first]) &&
                              (active >> end & 1) == (active >> first & 1);)
            end++;
        if (!*texts[first])
            continue;
        text_printf(out, "%s[%u", separator, first);
        separator = "  ";
        if (end > first + 1)
            text_printf(out, "..%u", end - 1);
        text_printf(out, "] %s%s", texts[first], active >> first & 1 ? "" : " (inactive)");
    }
}
