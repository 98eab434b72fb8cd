#include "sim/timing/board.h"

#include "core/embed.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

EMBED_TEXT(common_board, "sim/timing/boards/common.device");
EMBED_TEXT(hd7970_board, "sim/timing/boards/hd7970.device");
EMBED_TEXT(r9_390_board, "sim/timing/boards/r9-390.device");
EMBED_TEXT(r9_nano_board, "sim/timing/boards/r9-nano.device");
EMBED_TEXT(vega64_board, "sim/timing/boards/vega64.device");
EMBED_TEXT(mi50_board, "sim/timing/boards/mi50.device");

static const struct {
    const char *name, *text;
} built_in[] = {
    {"hd7970", hd7970_board}, {"r9-390", r9_390_board}, {"r9-nano", r9_nano_board},
    {"vega64", vega64_board}, {"mi50", mi50_board},
};

typedef enum { WHOLE, POWER_OF_TWO, REAL, F64_RATE } NumberKind;

#define PARAMETER(member, kind, least, most)                \
    {                                                       \
#member, kind, offsetof(Board, member), least, most \
    }

static const struct Parameter {
    const char *key;
    NumberKind kind;
    size_t offset;
    double least, most;
} parameters[] = {
    PARAMETER(clock_mhz, REAL, 1, 10000),
    PARAMETER(compute_units, WHOLE, 1, 256),
    {"f64_rate", F64_RATE, 0, 2, 64},
    PARAMETER(integer_multiply_cycles, POWER_OF_TWO, 4, 64),
    PARAMETER(taken_branch_cycles, WHOLE, 4, 1000),
    PARAMETER(load_x2_cycles, WHOLE, 1, 1000),
    PARAMETER(lds_banks, POWER_OF_TWO, 4, 64),
    PARAMETER(lds_latency, WHOLE, 1, 100000),
    PARAMETER(scalar_latency, WHOLE, 1, 100000),
    PARAMETER(l1_kib, WHOLE, 1, 1024),
    PARAMETER(l1_latency, WHOLE, 1, 100000),
    PARAMETER(l2_kib, WHOLE, 64, 262144),
    PARAMETER(l2_slices, WHOLE, 1, 64),
    PARAMETER(l2_latency, WHOLE, 1, 100000),
    PARAMETER(dram_gbps, REAL, 1, 100000),
    PARAMETER(dram_read_efficiency, REAL, 0.01, 1),
    PARAMETER(dram_write_efficiency, REAL, 0.01, 1),
    PARAMETER(dram_latency, WHOLE, 1, 100000),
};

/* One `key = value` line. */
typedef struct {
    char key[64], value[64];
    Loc key_loc, value_loc;
} Entry;

typedef struct {
    Board *board;
    Diag *diag;
    bool started; /* the board has a value for every parameter */
    bool is_built_in;
} Reader;

static bool find_built_in(const char *name, Board *board)
{
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (!strcasecmp(name, built_in[i].name)) {
            *board = board_at(i);
            return true;
        }
    return false;
}

static bool refuse_name(const char *name, const char *otherwise, Loc loc, Diag *diag)
{
    Suggestion suggestion = {.typed = name};
    Text names = {0};
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        suggestion_offer(&suggestion, built_in[i].name);
        text_printf(&names, "%s%s", i ? ", " : "", built_in[i].name);
    }
    if (suggestion.best)
        diag_error(diag, loc, "unknown device '%s'; did you mean '%s'?", name, suggestion.best);
    else
        diag_error(diag, loc, "unknown device '%s'; there are %s%s", name, names.data, otherwise);
    text_free(&names);
    return false;
}

static bool set_number(Reader *reader, const struct Parameter *parameter, const Entry *entry)
{
    char *end, *member = (char *)reader->board + parameter->offset;
    double value = strtod(entry->value, &end);
    NumberKind kind = parameter->kind;
    bool valid = !*end && value >= parameter->least && value <= parameter->most &&
                 (kind == REAL || value == floor(value)) &&
                 (kind == REAL || kind == WHOLE || __builtin_popcount((unsigned)value) == 1);
    if (!valid)
        return diag_error(reader->diag, entry->value_loc, "%s must be a %s from %g to %g",
                          parameter->key,
                          kind == REAL    ? "number"
                          : kind == WHOLE ? "whole number"
                                          : "power of two",
                          parameter->least, parameter->most);
    if (kind == F64_RATE)
        reader->board->target.f64_rate = (uint8_t)value;
    else if (kind == REAL)
        memcpy(member, &value, sizeof value);
    else
        memcpy(member, &(unsigned){(unsigned)value}, sizeof(unsigned));
    return true;
}

static bool set_target(Reader *reader, const Entry *entry)
{
    Target target;
    if (!target_parse(entry->value, &target, entry->value_loc, reader->diag))
        return false;
    if (!reader->is_built_in)
        *reader->board = board_for_target(&target);
    reader->board->target = target;
    return true;
}

static bool apply_entry(Reader *reader, const Entry *entry)
{
    bool is_base = !strcasecmp(entry->key, "base"), first = !reader->started;
    Suggestion suggestion = {.typed = entry->key};
    reader->started = true;
    if (is_base || !strcasecmp(entry->key, "target")) {
        if (!first && !reader->is_built_in)
            return diag_error(reader->diag, entry->key_loc,
                              "base or target comes first, and only once");
        return !is_base ? set_target(reader, entry)
                        : find_built_in(entry->value, reader->board) ||
                              refuse_name(entry->value, "", entry->value_loc, reader->diag);
    }
    for (const struct Parameter *p = parameters; p < parameters + COUNT_OF(parameters); p++) {
        if (!strcasecmp(entry->key, p->key) && first)
            return diag_error(
                reader->diag, entry->key_loc,
                "begin with 'base = DEVICE' or 'target = CHIP', which sets the other parameters");
        if (!strcasecmp(entry->key, p->key))
            return set_number(reader, p, entry);
        suggestion_offer(&suggestion, p->key);
    }
    if (suggestion.best)
        return diag_error(reader->diag, entry->key_loc,
                          "unknown parameter '%s'; did you mean '%s'?", entry->key,
                          suggestion.best);
    return diag_error(reader->diag, entry->key_loc, "unknown parameter '%s'", entry->key);
}

/* Copies the next word, and returns what follows it and its blanks. */
static const char *take_word(const Source *source, const char *at, char word[64], Loc *loc)
{
    at += strspn(at, " \t");
    size_t length = strcspn(at, " \t\n=#");
    *loc = (Loc){source, (uint32_t)(at - source->text)};
    snprintf(word, 64, "%.*s", (int)MIN_OF(length, 63), at);
    return at + length + strspn(at + length, " \t");
}

static bool ends_line(char character)
{
    return !character || character == '\n' || character == '#';
}

static bool read_source(Reader *reader, const Source *source)
{
    for (uint32_t line = 0; line < source->line_count; line++) {
        Entry entry;
        const char *at =
            take_word(source, source->text + source->line_starts[line], entry.key, &entry.key_loc);
        if (!*entry.key && ends_line(*at))
            continue;
        bool has_equals = *at == '=';
        at = take_word(source, at + has_equals, entry.value, &entry.value_loc);
        if (!has_equals || !*entry.key || !*entry.value || !ends_line(*at))
            return diag_error(reader->diag, entry.key_loc, "expected 'parameter = value'");
        if (!apply_entry(reader, &entry))
            return false;
    }
    return true;
}

size_t board_count(void)
{
    return COUNT_OF(built_in);
}

Board board_at(size_t index)
{
    const char *texts[] = {common_board, built_in[index].text};
    Board board = {0};
    Diag diag = {0};
    Reader reader = {&board, &diag, .started = true, .is_built_in = true};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Source *source = source_from_bytes(built_in[index].name, texts[i], strlen(texts[i]), &diag);
        read_source(&reader, source);
        source_free(source);
    }
    diag_free(&diag);
    snprintf(board.name, sizeof board.name, "%s", built_in[index].name);
    return board;
}

Board board_for_target(const Target *target)
{
    Board nearest = {0};
    for (size_t i = 0; i < board_count(); i++) {
        Board board = board_at(i);
        if (board.target.elf_mach == target->elf_mach)
            return board;
        if (target_same_family(&board.target, target) && !nearest.compute_units)
            nearest = board;
    }
    return nearest;
}

bool board_check_target(const Target *target, Diag *diag)
{
    return board_for_target(target).compute_units ||
           diag_error(diag, NO_LOC, "timing is not supported on %s, which has no cycle model",
                      target->name);
}

bool board_parse(const Source *source, Board *board, Diag *diag)
{
    Reader reader = {.board = board, .diag = diag};
    if (!read_source(&reader, source))
        return false;
    if (!reader.started)
        return diag_error_in(diag, source->name, "the file has no parameters");
    if (board->l1_latency > board->l2_latency || board->l2_latency > board->dram_latency)
        return diag_error_in(
            diag, source->name,
            "latencies are totals, so l1_latency <= l2_latency <= dram_latency must hold");
    const char *slash = strrchr(source->name, '/');
    snprintf(board->name, sizeof board->name, "%s", slash ? slash + 1 : source->name);
    return true;
}

bool board_load(const char *name, const char *path, Board *board, Loc loc, Diag *diag)
{
    if (find_built_in(name, board))
        return true;
    if (!strpbrk(name, "/.") && access(path, F_OK) != 0)
        return refuse_name(name, ", or give a file of parameters", loc, diag);
    Source *source = source_load(path, diag);
    bool ok = source && board_parse(source, board, diag);
    if (source)
        source_free(source);
    return ok;
}
