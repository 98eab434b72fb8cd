#include "sim/printf.h"

#include "core/printf.h"

/* The buffer begins with the bytes used and its size; then each call's format id and arguments. */
enum { HEADER_BYTES = 8, LARGEST_CALL = 4096 };

void printf_prepare_buffer(Region *buffer)
{
    scalar_store(SCALAR_U32, buffer->bytes + 4, buffer->size);
}

static const PrintfFormat *find_format(const Program *program, uint64_t id, uint64_t *bytes)
{
    FOR_EACH(format, &program->printf_formats) {
        if (format->id != id)
            continue;
        *bytes = 4;
        for (size_t i = 0; i < format->argument_count; i++)
            *bytes += format->argument_bytes[i];
        return format;
    }
    return NULL;
}

void printf_render(const Program *program, const Region *buffer, Text *out)
{
    uint64_t end = MIN_OF(HEADER_BYTES + scalar_load(SCALAR_U32, buffer->bytes), buffer->size);
    uint64_t at = HEADER_BYTES, size = 0;
    for (; at + 4 <= end && out->length < PRINTF_TEXT_BYTES; at += size) {
        const PrintfFormat *format =
            find_format(program, scalar_load(SCALAR_U32, buffer->bytes + at), &size);
        if (!format || size > end - at)
            return;
        printf_format(format->text, buffer->bytes + at + 4, format->argument_bytes,
                      format->argument_count, out);
    }
    if (at < end || end + MIN_OF(size, LARGEST_CALL) > buffer->size)
        text_add(out, PRINTF_OVERFLOW_NOTE);
}
