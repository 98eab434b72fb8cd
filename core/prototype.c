#include "core/prototype.h"

#include "core/kernel_name.h"

#include <string.h>

static ScalarType scalar_spelled(const char *text, size_t length)
{
    static const struct {
        const char *spelling;
        ScalarType type;
    } rows[] = {
        {"bool", SCALAR_U8},        {"char", SCALAR_I8},
        {"signed char", SCALAR_I8}, {"unsigned char", SCALAR_U8},
        {"short", SCALAR_I16},      {"unsigned short", SCALAR_U16},
        {"int", SCALAR_I32},        {"unsigned int", SCALAR_U32},
        {"long", SCALAR_I64},       {"unsigned long", SCALAR_U64},
        {"long long", SCALAR_I64},  {"unsigned long long", SCALAR_U64},
        {"half", SCALAR_F16},       {"_Float16", SCALAR_F16},
        {"__half", SCALAR_F16},     {"float", SCALAR_F32},
        {"double", SCALAR_F64},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (strlen(rows[i].spelling) == length && starts_with(text, rows[i].spelling))
            return rows[i].type;
    return SCALAR_UNKNOWN;
}

/* How far the name of a number reaches, before a qualifier, a vector's length or a `*`. */
static size_t scalar_length(const char *text)
{
    static const char *const ends[] = {" const", " volatile", " AS", " CL", " __vector", " vector"};
    size_t length = strcspn(text, ",*&");
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const char *end = strstr(text, ends[i]);
        length = end ? MIN_OF(length, (size_t)(end - text)) : length;
    }
    return length;
}

static NamedType read_type(const char *spelling)
{
    static const char hip_vector[] = "HIP_vector_type<";
    NamedType named = {.spelling = spelling,
                       .count = 1,
                       .is_bool = string_equal(spelling, "bool"),
                       .is_struct_vector = starts_with(spelling, hip_vector)};
    const char *element = spelling + (named.is_struct_vector ? strlen(hip_vector) : 0);
    named.type = scalar_spelled(element, scalar_length(element));
    const char *template_end = strrchr(spelling, '>');
    const char *pointer = strpbrk(template_end ? template_end : spelling, "*&");
    const char *vector = named.is_struct_vector ? element : strstr(spelling, "vector");
    if (pointer) {
        named.kind =
            strstr(spelling, " AS3") || strstr(spelling, " CLlocal") ? PARAM_LDS : PARAM_BUFFER;
        named.type = strpbrk(pointer + 1, "*&") ? SCALAR_U64 : named.type;
    } else if (vector && named.type && (vector = strpbrk(vector, "([,"))) {
        named.count = (unsigned)MIN_OF(strtoul(vector + 1, NULL, 10), WAVE_LANES);
    }
    return named;
}

/* The last of these characters before `end` that no bracket encloses; NULL if there is none. */
static const char *last_outside(const char *start, const char *end, char wanted)
{
    for (int depth = 0; end-- > start;) {
        if (!depth && *end == wanted)
            return end;
        depth += (strchr(")>]", *end) != NULL) - (strchr("(<[", *end) != NULL);
    }
    return NULL;
}

static void read_params(Prototype *prototype, const char *start, const char *end, Arena *arena)
{
    const char *comma = last_outside(start, end, ',');
    if (comma)
        read_params(prototype, start, comma, arena);
    start = comma ? comma + 1 + (comma[1] == ' ') : start;
    const char *spelling = arena_substring(arena, start, (size_t)(end - start));
    if (*spelling && !string_equal(spelling, "void"))
        VEC_PUSH_IN(arena, &prototype->params, read_type(spelling));
}

Prototype prototype_of(const char *name, Arena *arena)
{
    enum { LONGEST_NAME = 4096 };
    Prototype prototype = {0};
    const char *text = kernel_declaration(arena, name), *close = strrchr(text, ')');
    const char *open =
        close && strlen(text) <= LONGEST_NAME ? last_outside(text, close, '(') : NULL;
    if (!open)
        return prototype;
    prototype.is_known = true;
    read_params(&prototype, open + 1, close, arena);
    const char *space = last_outside(text, open, ' ');
    if (space && open[-1] == '>')
        prototype.result = read_type(arena_substring(arena, text, (size_t)(space - text)));
    return prototype;
}
