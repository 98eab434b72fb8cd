#include "core/data.h"

#include "core/dump.h"
#include "core/file.h"
#include "core/limits.h"
#include "core/npy.h"
#include "core/random.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

bool data_parse_shape(const char *text, size_t length, Loc loc, Data *data, Diag *diag)
{
    const char *colon = memchr(text, ':', length);
    int type_length = colon ? (int)(colon - text) : (int)length;
    data->type = scalar_named(text, (size_t)type_length);
    if (data->type == SCALAR_UNKNOWN)
        return diag_error(diag, loc,
                          "expected TYPE:COUNT, such as f32:256, but '%.*s' is not a type "
                          "(i8 u8 i16 u16 i32 u32 i64 u64 f16 f32 f64)",
                          MIN_OF(type_length, 40), text);
    uint64_t count;
    if (!colon || !scalar_parse(SCALAR_U64, colon + 1, length - (size_t)type_length - 1, &count))
        return diag_error(diag, loc, "expected a count of elements after the type, such as %s:256",
                          scalar_name(data->type));
    if (count > LIMIT_BUFFER_BYTES / scalar_size(data->type))
        return diag_error(diag, loc, "%.*s is over the limit of %" PRIu64 " GiB for a buffer",
                          (int)length, text, LIMIT_BUFFER_BYTES >> 30);
    data->size = count * scalar_size(data->type);
    return true;
}

bool data_parse_values(ScalarType type, const char *text, Loc loc, Text *bytes, Diag *diag)
{
    do {
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        uint64_t bits;
        if (!scalar_parse(type, text, length, &bits))
            return diag_error(diag, loc, "'%.*s' is not a value of type %s", (int)length, text,
                              scalar_name(type));
        text_add_bytes(bytes, &bits, scalar_size(type));
        text += length;
    } while (*text++);
    return true;
}

static bool parse_fill(Arena *arena, const char *text, Loc loc, Data *data, Diag *diag)
{
    static const char *const names[] = {
        [FILL_ZERO] = "zero", [FILL_IOTA] = "iota", [FILL_RANDOM] = "random"};
    for (data->fill = FILL_ZERO; data->fill < FILL_PATTERN; data->fill++)
        if (strcasecmp(text, names[data->fill]) == 0)
            return true;
    Text bytes = {0};
    bool ok = data_parse_values(data->type, text, loc, &bytes, diag);
    if (!ok)
        diag_note(diag, NO_LOC, "a fill is zero, iota, random, or values with commas");
    else if (bytes.length > data->size)
        ok = diag_error(diag, loc, "%zu values are given for a count of %" PRIu64,
                        bytes.length / scalar_size(data->type),
                        data->size / scalar_size(data->type));
    data->pattern = arena_copy(arena, bytes.data, bytes.length);
    data->pattern_size = bytes.length;
    text_free(&bytes);
    return ok;
}

static bool describe_file(Arena *arena, Loc loc, Data *data, Diag *diag)
{
    struct stat status = {0};
    if (!string_equal(data->path, "-") && stat(data->path, &status) != 0)
        return diag_error(diag, loc, "cannot open %s: %s", data->path, strerror(errno));
    if (file_has_extension(data->path, ".npy"))
        return npy_describe(arena, (uint64_t)status.st_size, data, diag);
    if (!file_has_extension(data->path, ".bin"))
        return dump_load(arena, data, diag);
    data->fill = FILL_RAW;
    data->size = (uint64_t)status.st_size;
    return S_ISREG(status.st_mode) || diag_error_in(diag, data->path, "not a regular file");
}

bool data_parse(Arena *arena, const char *text, Loc loc, Data *data, Diag *diag)
{
    *data = (Data){0};
    if (text[0] == '@') {
        data->path = file_beside(arena, loc.file ? loc.file->name : NULL, text + 1);
        return describe_file(arena, loc, data, diag);
    }
    const char *first = strchr(text, ':'), *second = first ? strchr(first + 1, ':') : NULL;
    if (!first && strchr(text, '.'))
        return diag_error(diag, loc, "expected TYPE:COUNT[:FILL]; for a file, write @%s", text);
    return data_parse_shape(text, second ? (size_t)(second - text) : strlen(text), loc, data,
                            diag) &&
           (!second || parse_fill(arena, second + 1, loc, data, diag));
}

/* Floats lie in [0, 1), with as many random bits as the type holds exactly. */
static uint64_t random_element(ScalarType type, Random *random)
{
    uint64_t bits = random_bits(random);
    switch (type) {
    case SCALAR_F16: return scalar_from_double(type, (double)(bits >> 53) * 0x1p-11);
    case SCALAR_F32: return scalar_from_double(type, (double)(bits >> 40) * 0x1p-24);
    case SCALAR_F64: return scalar_from_double(type, (double)(bits >> 11) * 0x1p-53);
    default: return bits;
    }
}

static void fill_computed(const Data *data, uint64_t seed, uint8_t *bytes)
{
    ScalarType type = data->type;
    Random random = {seed};
    unsigned size = scalar_size(type);
    for (uint64_t i = 0; i * size < data->size; i++) {
        uint64_t bits = data->fill == FILL_RANDOM ? random_element(type, &random)
                        : scalar_is_float(type)   ? scalar_from_double(type, (double)i)
                                                  : i;
        scalar_store(type, bytes + i * size, bits);
    }
}

static void fill_pattern(const Data *data, uint8_t *bytes)
{
    memcpy(bytes, data->pattern, data->pattern_size);
    for (uint64_t done = data->pattern_size; done < data->size; done *= 2)
        memcpy(bytes + done, bytes, MIN_OF(done, data->size - done));
}

bool data_fill(const Data *data, uint64_t seed, uint8_t *bytes, Diag *diag)
{
    switch (data->fill) {
    case FILL_ZERO: memset(bytes, 0, data->size); break;
    case FILL_IOTA:
    case FILL_RANDOM: fill_computed(data, seed, bytes); break;
    case FILL_PATTERN: fill_pattern(data, bytes); break;
    case FILL_RAW: return file_read_part(data->path, 0, data->size, bytes, diag);
    case FILL_NPY: return npy_read(data, bytes, diag);
    case FILL_DUMP: dump_fill(data, bytes, NULL); break;
    }
    return true;
}

bool data_save(const char *path, ScalarType type, const uint8_t *bytes, uint64_t size, Diag *diag)
{
    OutputFile file;
    if (!output_open(&file, path, diag))
        return false;
    type = scalar_fitting(type, size);
    if (file_has_extension(path, ".npy"))
        npy_write(file.stream, type, bytes, size);
    else if (file_has_extension(path, ".bin"))
        fwrite(bytes, 1, size, file.stream);
    else
        dump_write(file.stream, type, bytes, NULL, size);
    return output_commit(&file, diag);
}
