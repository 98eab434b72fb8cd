#include "core/data.h"

#include "core/dump.h"
#include "core/file.h"
#include "core/limits.h"
#include "core/npy.h"
#include "core/random.h"
#include "core/table.h"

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
                          "(" SCALAR_NAMES ")",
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
    if (ok && !bytes.data[0] && memcmp(bytes.data, bytes.data + 1, bytes.length - 1) == 0)
        data->fill = FILL_ZERO;
    data->pattern = arena_copy(arena, bytes.data, bytes.length);
    data->pattern_size = bytes.length;
    text_free(&bytes);
    return ok;
}

/* What to say of a file that is not text; NULL if it may be. */
static const char *describe_binary(const char *path, const Text *bytes)
{
    const char *text = text_string(bytes);
    if (starts_with(text, "PK\3\4") || starts_with(text, "PK\5\6"))
        return file_has_extension(path, ".xlsx") || file_has_extension(path, ".ods")
                   ? "this is a workbook; save one sheet as CSV, and give it as TYPE@FILE"
                   : "this is an .npz or other zip archive; save one array with numpy.save, and "
                     "give it as @FILE.npy";
    if (starts_with(text, "\x93NUMPY"))
        return "this is a NumPy array, which has its own type; give it as @FILE.npy";
    if (starts_with(text, "\x1f\x8b"))
        return "this file is compressed; unpack it with gunzip";
    bool is_utf16 = starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff");
    for (size_t i = 0; i < bytes->length && !is_utf16; i++)
        if ((unsigned char)text[i] < '\a')
            return "this is raw binary data, not UTF-8 text; to read its bytes as they are, name "
                   "it .bin and give it as @FILE.bin";
    return NULL;
}

/* A table if `data` has its type already, and else a dump. */
static bool read_text(Arena *arena, Data *data, Diag *diag)
{
    const char *name = file_display_name(data->path);
    Text bytes = {0};
    bool ok = file_read(data->path, LIMIT_TEXT_FILE_BYTES, &bytes, diag);
    const char *binary = ok ? describe_binary(name, &bytes) : NULL;
    if (binary)
        ok = diag_error_in(diag, name, "%s", binary);
    Source *source = ok ? source_from_bytes(name, bytes.data, bytes.length, diag) : NULL;
    text_free(&bytes);
    ok = source && (data->type ? table_parse : dump_parse)(arena, source, data, diag);
    source_free(source);
    return ok;
}

static bool describe_file(Arena *arena, Loc loc, Data *data, Diag *diag)
{
    struct stat status = {0};
    if (!string_equal(data->path, "-") && stat(data->path, &status) != 0)
        return diag_error(diag, loc, "cannot open %s: %s", data->path, strerror(errno));
    if (!data->type && file_has_extension(data->path, ".npy"))
        return npy_describe(arena, (uint64_t)status.st_size, data, diag);
    if (data->type || !file_has_extension(data->path, ".bin")) {
        if ((uint64_t)status.st_size > LIMIT_TEXT_FILE_BYTES)
            return diag_error_in(diag, data->path,
                                 "a table or dump is over the limit of %" PRIu64
                                 " MiB; larger data must be .npy or raw .bin, not .npz",
                                 LIMIT_TEXT_FILE_BYTES >> 20);
        return read_text(arena, data, diag);
    }
    data->fill = FILL_RAW;
    data->size = (uint64_t)status.st_size;
    return S_ISREG(status.st_mode) || diag_error_in(diag, data->path, "not a regular file");
}

const char *data_path(Arena *arena, const char *text, Loc loc)
{
    const char *at = strchr(text, '@');
    return at ? file_beside(arena, loc.file ? loc.file->name : NULL, at + 1) : NULL;
}

void data_check_type(const Data *data, ScalarType type, const char *key, Loc loc, Diag *diag)
{
    /* IR has no signedness, and both NumPy and OpenCL keep bf16 in 16-bit integers. */
    bool alike = scalar_size(data->type) == scalar_size(type) && !scalar_is_float(type) &&
                 (!scalar_is_float(data->type) || data->type == SCALAR_BF16);
    if (data->path && data->type && type && data->type != type && !alike)
        diag_warning(diag, loc,
                     "%s holds %s, but the elements of '%s' are %s; its bytes are not converted",
                     data->path, scalar_name(data->type), key, scalar_name(type));
}

bool data_parse(Arena *arena, const char *text, Loc loc, Data *data, Diag *diag)
{
    *data = (Data){.path = data_path(arena, text, loc)};
    if (data->path) {
        size_t length = strcspn(text, "@");
        data->type = scalar_named(text, length);
        if (length && !data->type)
            return diag_error(diag, loc,
                              "expected TYPE@FILE, but '%.*s' is not a type (" SCALAR_NAMES ")",
                              (int)length, text);
        return describe_file(arena, loc, data, diag);
    }
    const char *first = strchr(text, ':'), *second = first ? strchr(first + 1, ':') : NULL;
    if (!first && strchr(text, '.'))
        return diag_error(
            diag, loc,
            "expected TYPE:COUNT[:FILL]; for a file, write @%s, with a TYPE before it for a table",
            text);
    return data_parse_shape(text, second ? (size_t)(second - text) : strlen(text), loc, data,
                            diag) &&
           (!second || parse_fill(arena, second + 1, loc, data, diag));
}

/* Floats lie in [0, 1), with as many random bits as the type holds exactly. */
static uint64_t random_element(ScalarType type, Random *random)
{
    uint64_t bits = random_bits(random);
    switch (type) {
    case SCALAR_BF16: return scalar_from_double(type, (double)(bits >> 56) * 0x1p-8);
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
    case FILL_ZERO: break;
    case FILL_IOTA:
    case FILL_RANDOM: fill_computed(data, seed, bytes); break;
    case FILL_PATTERN: fill_pattern(data, bytes); break;
    case FILL_RAW: return file_read_part(data->path, 0, data->size, bytes, diag);
    case FILL_NPY: return npy_read(data, bytes, diag);
    case FILL_DUMP: dump_fill(data, bytes, NULL); break;
    }
    return true;
}

bool data_check_output_name(const char *path, Diag *diag)
{
    return (!file_has_extension(path, ".npz") && !file_has_extension(path, ".raw")) ||
           diag_error_in(diag, path,
                         "gcnsim writes no .npz or .raw files; name it .npy for NumPy, or .bin for "
                         "raw bytes");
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
