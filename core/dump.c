#include "core/dump.h"

#include "core/sparse.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define FORMAT_COMMENT "# gcnsim dump, format "
#define SEPARATORS " \t\n,;"
enum { FORMAT_VERSION = 1, VALUES_PER_LINE = 8, SHORTEST_REPEAT = 16 };

typedef struct {
    uint64_t bits, care, count;
} Run;

/* Kept as runs, so that memory follows the file's size until the array is made. */
struct DumpRuns {
    const Run *runs;
    size_t count;
    bool has_open_bits;
};

typedef struct {
    const Source *source;
    const char *word;
    size_t length;
    Diag *diag;
} Reader;

static Loc word_loc(const Reader *reader)
{
    return (Loc){reader->source, (uint32_t)(reader->word - reader->source->text)};
}

static bool next_word(Reader *reader)
{
    const char *at = reader->word + reader->length;
    for (at += strspn(at, SEPARATORS); *at == '#'; at += strspn(at, SEPARATORS))
        at += strcspn(at, "\n");
    reader->word = at;
    reader->length = strcspn(at, SEPARATORS "#");
    return reader->length > 0;
}

static bool check_version(const Source *source, Diag *diag)
{
    const char *comment = strcasestr(source->text, FORMAT_COMMENT);
    unsigned long version = comment ? strtoul(comment + strlen(FORMAT_COMMENT), NULL, 10) : 0;
    if (version <= FORMAT_VERSION)
        return true;
    return diag_error(diag, (Loc){source, (uint32_t)(comment - source->text)},
                      "dump format %lu is newer than this gcnsim reads", version);
}

/* Cuts `MARK NUMBER` off the end of the word, if it is there. */
static bool take_suffix(const Reader *reader, size_t *length, char mark, uint64_t *number)
{
    const char *found = memrchr(reader->word, mark, *length);
    if (!found)
        return true;
    size_t whole = *length;
    *length = (size_t)(found - reader->word);
    return scalar_parse(SCALAR_U64, found + 1, whole - *length - 1, number);
}

static bool parse_run(const Reader *reader, ScalarType type, Run *run)
{
    uint64_t all = low_bits(8 * scalar_size(type));
    size_t length = reader->length;
    *run = (Run){.care = all, .count = 1};
    bool ok = take_suffix(reader, &length, '*', &run->count) &&
              take_suffix(reader, &length, '&', &run->care) && run->care <= all;
    if (ok && length == 1 && reader->word[0] == '?')
        run->care = 0;
    else if (!ok || !scalar_parse(type, reader->word, length, &run->bits))
        return diag_error(reader->diag, word_loc(reader), "'%.*s' is not a value of type %s",
                          (int)MIN_OF(reader->length, 40), reader->word, scalar_name(type));
    return true;
}

static bool check_index_label(const Reader *reader, uint64_t index)
{
    uint64_t label;
    if (scalar_parse(SCALAR_U64, reader->word, reader->length - 1, &label) && label == index)
        return true;
    return diag_error(reader->diag, word_loc(reader),
                      "the label '%.*s' stands before element %" PRIu64
                      ": a value is missing or extra above",
                      (int)MIN_OF(reader->length, 40), reader->word, index);
}

static bool parse_runs(Arena *arena, Reader *reader, Data *data)
{
    struct DumpRuns *dump = ARENA_NEW(arena, struct DumpRuns, 1);
    VEC(Run) runs = {0};
    uint64_t count = data->size / scalar_size(data->type), index = 0;
    while (next_word(reader)) {
        Run run = {0};
        bool is_label = reader->word[reader->length - 1] == ':';
        if (is_label ? !check_index_label(reader, index) : !parse_run(reader, data->type, &run))
            return false;
        if (run.count > count - index)
            return diag_error(reader->diag, word_loc(reader),
                              "more values than the count of %" PRIu64, count);
        if (run.count) {
            VEC_PUSH_IN(arena, &runs, run);
            dump->has_open_bits |= run.care != low_bits(8 * scalar_size(data->type));
        }
        index += run.count;
    }
    if (index < count)
        return diag_error(reader->diag, word_loc(reader),
                          "the dump ends after %" PRIu64 " of its %" PRIu64 " values", index,
                          count);
    dump->runs = runs.items;
    dump->count = runs.count;
    data->fill = FILL_DUMP;
    data->dump = dump;
    return true;
}

bool dump_parse(Arena *arena, const Source *source, Data *data, Diag *diag)
{
    Reader reader = {.source = source, .word = source->text, .diag = diag};
    if (!check_version(source, diag))
        return false;
    next_word(&reader);
    if (data_parse_shape(reader.word, reader.length, word_loc(&reader), data, diag))
        return parse_runs(arena, &reader, data);
    diag_note(diag, NO_LOC,
              "a text dump starts with TYPE:COUNT; put # before a title. Give a plain table of "
              "numbers as TYPE@FILE");
    return false;
}

bool dump_has_open_bits(const Data *data)
{
    return data->dump && data->dump->has_open_bits;
}

void dump_fill(const Data *data, uint8_t *bytes, uint8_t *care)
{
    uint64_t offset = 0;
    for (size_t i = 0; i < data->dump->count; i++) {
        const Run *run = &data->dump->runs[i];
        if (!run->bits && (!care || !run->care)) {
            offset += run->count * scalar_size(data->type);
            continue;
        }
        for (uint64_t left = run->count; left; left--, offset += scalar_size(data->type)) {
            scalar_store(data->type, bytes + offset, run->bits);
            if (care)
                scalar_store(data->type, care + offset, run->care);
        }
    }
}

static Run run_at(ScalarType type, const uint8_t *bytes, const uint8_t *care, uint64_t index)
{
    unsigned size = scalar_size(type);
    uint64_t mask = care ? scalar_load(type, care + index * size) : low_bits(8 * size);
    return (Run){scalar_load(type, bytes + index * size) & mask, mask, 1};
}

static Run longest_run_at(ScalarType type, const uint8_t *bytes, const uint8_t *care,
                          uint64_t index, const BlockSet *touched)
{
    unsigned size = scalar_size(type);
    Run run = run_at(type, bytes, care, index);
    for (uint64_t offset; (offset = (index + run.count) * size) < touched->size; run.count++) {
        if (!run.bits && !care && !touched->blocks[offset / BLOCK_BYTES]) {
            run.count += (block_set_next(touched, offset) - offset) / size - 1;
            continue;
        }
        Run next = run_at(type, bytes, care, index + run.count);
        if (next.bits != run.bits || next.care != run.care)
            break;
    }
    if (run.count < SHORTEST_REPEAT)
        run.count = 1;
    return run;
}

static void print_run(ScalarType type, Run run, Text *line)
{
    text_add_char(line, ' ');
    if (!run.care)
        text_add_char(line, '?');
    else if (run.care != low_bits(8 * scalar_size(type)))
        text_printf(line, "0x%" PRIx64 "&0x%" PRIx64, run.bits, run.care);
    else
        scalar_print(type, run.bits, line);
    if (run.count > 1)
        text_printf(line, "*%" PRIu64, run.count);
}

void dump_write(FILE *stream, ScalarType type, const uint8_t *bytes, const uint8_t *care,
                uint64_t size)
{
    uint64_t count = size / scalar_size(type);
    fprintf(stream, FORMAT_COMMENT "%d\n%s:%" PRIu64 "\n", FORMAT_VERSION, scalar_name(type),
            count);
    BlockSet touched = block_set_empty(count * scalar_size(type));
    block_set_add_touched(&touched, bytes);
    Text line = {0};
    for (uint64_t index = 0; index < count && !ferror(stream);) {
        text_truncate(&line, 0);
        text_printf(&line, "%" PRIu64 ":", index);
        Run run;
        do {
            run = longest_run_at(type, bytes, care, index, &touched);
            print_run(type, run, &line);
            index += run.count;
        } while (index < count && index % VALUES_PER_LINE && run.count == 1);
        fprintf(stream, "%s\n", line.data);
    }
    text_free(&line);
    block_set_free(&touched);
}
