#include "core/source.h"

#include "core/diag.h"
#include "core/file.h"
#include "core/limits.h"

#include <inttypes.h>
#include <string.h>

static void copy_with_plain_line_ends(Source *source, const char *bytes, size_t size)
{
    source->text = HEAP_NEW(char, size + 1);
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != '\r')
            source->text[source->size++] = bytes[i];
        else if (i + 1 == size || bytes[i + 1] != '\n')
            source->text[source->size++] = '\n';
}

static void index_lines(Source *source)
{
    VEC(uint32_t) starts = {0};
    VEC_PUSH(&starts, 0);
    for (uint32_t i = 0; i < source->size; i++)
        if (source->text[i] == '\n')
            VEC_PUSH(&starts, i + 1);
    source->line_starts = starts.items;
    source->line_count = (uint32_t)starts.count;
}

Source *source_from_bytes(const char *name, const void *bytes, size_t size, Diag *diag)
{
    if (size > LIMIT_TEXT_FILE_BYTES) {
        diag_error_in(diag, name, "text is over the limit of %" PRIu64 " MiB",
                      LIMIT_TEXT_FILE_BYTES >> 20);
        return NULL;
    }
    size_t bom = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    Source *source = HEAP_NEW(Source, 1);
    source->name = heap_string(name);
    copy_with_plain_line_ends(source, size ? (const char *)bytes + bom : "", size - bom);
    index_lines(source);
    size_t before_nul = strlen(source->text);
    if (before_nul == source->size)
        return source;
    if (starts_with(source->text, "BC\xc0\xde"))
        diag_error_in(diag, name,
                      "this is LLVM bitcode; llvm-dis turns it into the text that gcnsim reads");
    else if (starts_with(source->text, "\177ELF"))
        diag_error_in(diag, name, "this is a code object, where text is needed");
    else
        diag_error(diag, (Loc){source, (uint32_t)before_nul},
                   "NUL byte in a text file: it is binary or UTF-16; save it as UTF-8");
    source_free(source);
    return NULL;
}

Source *source_load(const char *path, Diag *diag)
{
    Text bytes = {0};
    Source *source = NULL;
    if (file_read(path, LIMIT_TEXT_FILE_BYTES, &bytes, diag))
        source = source_from_bytes(file_display_name(path), bytes.data, bytes.length, diag);
    text_free(&bytes);
    return source;
}

void source_free(Source *source)
{
    if (!source)
        return;
    free(source->name);
    free(source->text);
    free(source->line_starts);
    free(source);
}

uint32_t loc_line(Loc loc)
{
    if (!loc.file)
        return 0;
    uint32_t low = 0, high = loc.file->line_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (loc.file->line_starts[middle] <= loc.offset)
            low = middle;
        else
            high = middle;
    }
    return low + 1;
}

uint32_t loc_column(Loc loc)
{
    return loc.file ? loc.offset - loc.file->line_starts[loc_line(loc) - 1] + 1 : 0;
}

const char *source_line(const Source *source, uint32_t line, size_t *length)
{
    if (line == 0 || line > source->line_count)
        return NULL;
    uint32_t end = line < source->line_count ? source->line_starts[line] - 1 : source->size;
    *length = end - source->line_starts[line - 1];
    return source->text + source->line_starts[line - 1];
}
