#include "core/npy.h"

#include "core/file.h"
#include "core/limits.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
enum { MAGIC_BYTES = 6, LONGEST_HEADER = 1 << 16, HEADER_ALIGNMENT = 64, MOST_AXES = 64 };

struct NpyLayout {
    uint64_t data_offset, shape[MOST_AXES];
    unsigned axes;
    unsigned item_size; /* a complex item is two elements */
    bool big_endian, fortran_order;
};

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\n");
}

/* The text after `'key':` in the header's Python dictionary; "" if there is none. */
static const char *value_of(const char *header, const char *key)
{
    const char *found = strstr(header, key), *colon = found ? strchr(found, ':') : NULL;
    return colon ? skip_spaces(colon + 1) : "";
}

static bool parse_type(const char *text, struct NpyLayout *layout, Data *data, Diag *diag)
{
    if (text[0] != '\'' && text[0] != '"')
        return diag_error_in(
            diag, data->path,
            "only plain numeric arrays can be read; save a structured one with .view('u1')");
    const char *code = text + 1;
    layout->big_endian = *code == '>';
    code += *code && strchr("<>=|", *code);
    unsigned long size = *code ? strtoul(code + 1, NULL, 10) : 0;
    data->type =
        *code == 'c' ? scalar_of('f', size / 2) : scalar_of(*code == 'b' ? 'u' : *code, size);
    layout->item_size = scalar_size(data->type) * (*code == 'c' ? 2 : 1);
    if (data->type == SCALAR_UNKNOWN)
        return diag_error_in(diag, data->path, "the element type '%.*s' is not supported",
                             (int)strcspn(text + 1, "'\""), text + 1);
    return true;
}

static bool parse_shape(const char *text, struct NpyLayout *layout, Data *data, Diag *diag)
{
    data->size = layout->item_size;
    bool opened = *text == '(';
    for (text = skip_spaces(text + opened);
         isdigit((unsigned char)*text) && layout->axes < MOST_AXES;) {
        char *end;
        uint64_t extent = strtoull(text, &end, 10);
        if (__builtin_mul_overflow(data->size, extent, &data->size) ||
            data->size > LIMIT_BUFFER_BYTES)
            return diag_error_in(diag, data->path, "the array is over the limit of %" PRIu64 " GiB",
                                 LIMIT_BUFFER_BYTES >> 30);
        layout->shape[layout->axes++] = extent;
        text = end + strspn(end, "L, "); /* Python 2 wrote 10L. */
    }
    return (opened && *text == ')') ||
           diag_error_in(diag, data->path, "the .npy header has no valid shape");
}

static const char *read_header(Arena *arena, const char *path, uint64_t file_size, uint64_t *end,
                               Diag *diag)
{
    uint8_t start[MAGIC_BYTES + 6] = {0};
    if (!file_read_part(path, 0, MIN_OF(sizeof start, file_size), start, diag))
        return NULL;
    unsigned version = start[MAGIC_BYTES];
    ScalarType length_type = version == 1 ? SCALAR_U16 : SCALAR_U32;
    uint64_t offset = MAGIC_BYTES + 2 + scalar_size(length_type);
    uint64_t length = scalar_load(length_type, start + MAGIC_BYTES + 2);
    *end = offset + length;
    if (memcmp(start, MAGIC, MAGIC_BYTES) != 0) {
        diag_error_in(diag, path,
                      "not a NumPy .npy file; write it with numpy.save, not savez or tofile");
    } else if (version < 1 || version > 3) {
        diag_error_in(diag, path, ".npy version %u is not supported", version);
    } else if (length > LONGEST_HEADER || *end > file_size) {
        diag_error_in(diag, path, "the .npy header is cut short or too long");
    } else {
        char *header = ARENA_NEW(arena, char, length + 1);
        return file_read_part(path, offset, length, header, diag) ? header : NULL;
    }
    return NULL;
}

bool npy_describe(Arena *arena, uint64_t file_size, Data *data, Diag *diag)
{
    struct NpyLayout *layout = ARENA_NEW(arena, struct NpyLayout, 1);
    const char *header = read_header(arena, data->path, file_size, &layout->data_offset, diag);
    if (!header || !parse_type(value_of(header, "descr"), layout, data, diag) ||
        !parse_shape(value_of(header, "shape"), layout, data, diag))
        return false;
    const char *order = value_of(header, "fortran_order");
    layout->fortran_order = starts_with(order, "True");
    if (!layout->fortran_order && !starts_with(order, "False"))
        return diag_error_in(diag, data->path, "the .npy header has no valid fortran_order");
    if (file_size - layout->data_offset < data->size)
        return diag_error_in(diag, data->path,
                             "cut short: the header promises %" PRIu64
                             " bytes of data, and %" PRIu64 " follow",
                             data->size, file_size - layout->data_offset);
    data->fill = FILL_NPY;
    data->npy = layout;
    return true;
}

/* `from` varies fastest along the first axis, and `to` along the last. */
static void transpose(const struct NpyLayout *layout, const uint8_t *from, uint8_t *to,
                      uint64_t size)
{
    uint64_t stride[MOST_AXES], index[MOST_AXES] = {0}, position = 0;
    for (unsigned axis = 0; axis < layout->axes; axis++)
        stride[axis] = axis ? stride[axis - 1] * layout->shape[axis - 1] : layout->item_size;
    for (uint64_t done = 0; done < size; done += layout->item_size) {
        memcpy(to + done, from + position, layout->item_size);
        for (unsigned axis = layout->axes; axis-- > 0;) {
            position += stride[axis];
            if (++index[axis] < layout->shape[axis])
                break;
            position -= stride[axis] * layout->shape[axis];
            index[axis] = 0;
        }
    }
}

static bool read_transposed(const Data *data, uint8_t *bytes, Diag *diag)
{
    uint8_t *stored = malloc(data->size + 1);
    if (!stored)
        return diag_error_in(
            diag, data->path,
            "out of memory: this host has no room to reorder a Fortran-order array so large");
    bool ok = file_read_part(data->path, data->npy->data_offset, data->size, stored, diag);
    if (ok)
        transpose(data->npy, stored, bytes, data->size);
    free(stored);
    return ok;
}

bool npy_read(const Data *data, uint8_t *bytes, Diag *diag)
{
    const struct NpyLayout *layout = data->npy;
    if (layout->fortran_order
            ? !read_transposed(data, bytes, diag)
            : !file_read_part(data->path, layout->data_offset, data->size, bytes, diag))
        return false;
    unsigned size = scalar_size(data->type);
    for (uint64_t at = 0; layout->big_endian && at < data->size; at += size)
        scalar_store(data->type, bytes + at,
                     __builtin_bswap64(scalar_load(data->type, bytes + at)) >> (64 - 8 * size));
    return true;
}

void npy_write(FILE *stream, ScalarType type, const uint8_t *bytes, uint64_t size)
{
    static const uint8_t version[] = {1, 0};
    type = type == SCALAR_BF16 ? SCALAR_U16 : type; /* NumPy has no such type. */
    unsigned element = scalar_size(type);
    Text header = {0};
    text_printf(&header, "{'descr': '%c%c%u', 'fortran_order': False, 'shape': (%" PRIu64 ",), }",
                element == 1 ? '|' : '<', scalar_name(type)[0], element, size / element);
    size_t used = MAGIC_BYTES + sizeof version + sizeof(uint16_t) + header.length + 1;
    text_add_repeated(&header, ' ', align_up(used, HEADER_ALIGNMENT) - used);
    text_add_char(&header, '\n');
    uint16_t length = (uint16_t)header.length;
    fputs(MAGIC, stream);
    fwrite(version, sizeof version, 1, stream);
    fwrite(&length, sizeof length, 1, stream);
    fputs(header.data, stream);
    fwrite(bytes, 1, size, stream);
    text_free(&header);
}
