#include "core/printf.h"

#include "core/scalar.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FIELD_WIDTH = 1024, MAX_VECTOR = 16 };

typedef struct {
    char flags[8];
    int width, precision; /* -1 if there is no precision */
    unsigned elements;    /* 0 for a scalar */
    unsigned bytes;       /* that the length modifier asks for; 0 if there is none */
    char conversion;
} Specifier;

static int read_count(const char **at)
{
    int count = 0;
    for (; **at >= '0' && **at <= '9'; ++*at)
        count = MIN_OF(count * 10 + (**at - '0'), MAX_FIELD_WIDTH);
    return count;
}

/* Reads from after the '%'. False if it is no conversion. */
static bool read_specifier(const char **text, Specifier *specifier)
{
    static const struct {
        const char *text;
        unsigned bytes;
    } lengths[] = {{"hh", 1}, {"hl", 4}, {"ll", 8}, {"h", 2}, {"l", 8}, {"z", 8}};
    const char *at = *text;
    *specifier = (Specifier){.precision = -1};
    for (size_t count = 0; *at && strchr("-+ #0", *at); at++)
        if (!strchr(specifier->flags, *at))
            specifier->flags[count++] = *at;
    specifier->width = read_count(&at);
    if (*at == '.') {
        at++;
        specifier->precision = read_count(&at);
    }
    if (*at == 'v') {
        at++;
        int elements = read_count(&at);
        specifier->elements = (unsigned)MIN_OF(elements, MAX_VECTOR);
    }
    for (size_t i = 0; i < COUNT_OF(lengths) && !specifier->bytes; i++) {
        if (starts_with(at, lengths[i].text)) {
            specifier->bytes = lengths[i].bytes;
            at += strlen(lengths[i].text);
        }
    }
    if (!*at || !strchr("diouxXfFeEgGaAcsp", *at))
        return false;
    specifier->conversion = *at;
    *text = at + 1;
    return true;
}

/* Only flags that were checked, and numbers, reach the host's format. */
static void print_number(const Specifier *specifier, const uint8_t *bytes, unsigned size, Text *out)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, size);
    char format[32], conversion = specifier->conversion;
    bool is_float = strchr("fFeEgGaA", conversion);
    snprintf(format, sizeof format, "%%%s*.*%s%c", specifier->flags, is_float ? "" : "ll",
             conversion);
    if (is_float) {
        ScalarType type = size == 2 ? SCALAR_F16 : size == 4 ? SCALAR_F32 : SCALAR_F64;
        text_printf(out, format, specifier->width, specifier->precision,
                    scalar_to_double(type, bits));
        return;
    }
    unsigned width =
        8 * (unsigned)MIN_OF(specifier->bytes ? specifier->bytes : sizeof(int32_t), size);
    uint64_t sign = strchr("di", conversion) ? UINT64_C(1) << (width - 1) : 0;
    bits = ((bits & low_bits(width)) ^ sign) - sign;
    text_printf(out, format, specifier->width, specifier->precision, (unsigned long long)bits);
}

static void print_argument(const Specifier *specifier, const uint8_t *bytes, unsigned size,
                           Text *out)
{
    int width = strchr(specifier->flags, '-') ? -specifier->width : specifier->width;
    if (specifier->conversion == 's') {
        int length = specifier->precision < 0 ? (int)size : MIN_OF((int)size, specifier->precision);
        text_printf(out, "%*.*s", width, length, (const char *)bytes);
    } else if (specifier->conversion == 'c') {
        text_printf(out, "%*c", width, bytes[0]);
    } else if (specifier->conversion == 'p') {
        uint64_t address = 0;
        char text[24];
        memcpy(&address, bytes, MIN_OF(size, sizeof address));
        snprintf(text, sizeof text, "0x%" PRIx64, address);
        text_printf(out, "%*s", width, text);
    } else {
        /* Three elements take the room of four, and small ones may have been widened. */
        unsigned count = MAX_OF(specifier->elements, 1), each = size / (count == 3 ? 4 : count);
        for (unsigned i = 0; each && i < count; i++) {
            text_add(out, i ? "," : "");
            print_number(specifier, bytes + i * each, MIN_OF(each, 8), out);
        }
    }
}

void printf_format(const char *format, const uint8_t *arguments, const uint32_t *sizes,
                   size_t count, Text *out)
{
    size_t next = 0;
    for (const char *at = format; *at;) {
        char character = *at++;
        Specifier specifier;
        if (character == '%' && *at == '%') {
            text_add_char(out, *at++);
        } else if (character == '%' && next < count && read_specifier(&at, &specifier)) {
            unsigned size = sizes[next++];
            if (size)
                print_argument(&specifier, arguments, size, out);
            arguments += size;
        } else {
            text_add_char(out, character);
        }
    }
}

char printf_next_conversion(const char **format)
{
    Specifier specifier;
    for (const char *at; (at = strchr(*format, '%'));) {
        *format = at + 1 + (at[1] == '%');
        if (at[1] != '%' && read_specifier(format, &specifier))
            return specifier.conversion;
    }
    return 0;
}

static const char *unescape_format(Arena *arena, const char *text)
{
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    char *format = arena_string(arena, text), *out = format;
    while (*text) {
        const char *letter = text[0] == '\\' && text[1] ? strchr(letters, text[1]) : NULL;
        if (letter) {
            *out++ = meanings[letter - letters];
            text += 2;
        } else if (starts_with(text, "\\72")) {
            *out++ = ':';
            text += 3;
        } else {
            *out++ = *text++;
        }
    }
    *out = 0;
    return format;
}

static bool take_format_field(const char **text, uint32_t *number)
{
    char *end;
    unsigned long value = strtoul(*text, &end, 10);
    if (end == *text || *end != ':' || value > UINT32_MAX)
        return false;
    *number = (uint32_t)value;
    *text = end + 1;
    return true;
}

bool printf_parse_format(Arena *arena, const char *text, PrintfFormat *format)
{
    uint32_t count;
    if (!take_format_field(&text, &format->id) || !take_format_field(&text, &count) ||
        count > strlen(text))
        return false;
    uint32_t *sizes = ARENA_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        if (!take_format_field(&text, &sizes[i]))
            return false;
    format->argument_bytes = sizes;
    format->argument_count = count;
    format->text = unescape_format(arena, text);
    return true;
}
