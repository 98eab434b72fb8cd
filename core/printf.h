/* OpenCL's printf. */
#ifndef CORE_PRINTF_H
#define CORE_PRINTF_H

#include "core/alloc.h"
#include "core/text.h"

/* From the metadata's "id:count:size:...:format". The text has its escapes resolved. */
typedef struct {
    uint32_t id;
    const uint32_t *argument_bytes;
    size_t argument_count;
    const char *text;
} PrintfFormat;

/* False for any other layout, such as HIP's with its hash. */
bool printf_parse_format(Arena *arena, const char *text, PrintfFormat *format);

/*
 * `arguments` holds `count` values one after another, of the given sizes. A float has 2, 4 or 8
 * bytes, a vector of three takes the room of four, and a string is given as its characters.
 */
void printf_format(const char *format, const uint8_t *arguments, const uint32_t *sizes,
                   size_t count, Text *out);
/* The letter of the next conversion, after which `*format` then points; 0 if none is left. */
char printf_next_conversion(const char **format);

#endif
