/* The checkers' names. */
#include "sim/check/check.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    CheckKind kind;
} names[] = {
    {"waitcnt", CHECK_WAITCNT},
    {"hazard", CHECK_HAZARD},
    {"race", CHECK_RACE},
    {"uninit", CHECK_UNINIT},
    {"bounds", CHECK_BOUNDS},
    {"resources", CHECK_RESOURCES},
    {"scalar-cache", CHECK_SCALAR_CACHE},
    {"addressing", CHECK_ADDRESSING},
    {"stack-calls", CHECK_STACK_CALLS},
    {"c-calls", CHECK_C_CALLS},
    {"gfx-calls", CHECK_GFX_CALLS},
};

static bool is_named(const char *word, size_t length, const char *name)
{
    return strlen(name) == length && strncasecmp(word, name, length) == 0;
}

static unsigned kind_named(const char *word, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_named(word, length, names[i].name))
            return names[i].kind;
    return is_named(word, length, "all") ? CHECK_ALL : 0;
}

void check_print_kinds(unsigned kinds, Text *out)
{
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (kinds & names[i].kind) {
            text_printf(out, "%s%s", separator, names[i].name);
            separator = ",";
        }
    }
}

static bool refuse(const char *word, size_t length, Loc loc, Diag *diag)
{
    Text known = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        text_printf(&known, "%s%s",
                    !i                        ? ""
                    : i + 1 < COUNT_OF(names) ? ", "
                                              : " and ",
                    names[i].name);
    diag_error(diag, loc, "unknown checker '%.*s'; there are %s", (int)length, word, known.data);
    text_free(&known);
    return false;
}

bool check_parse_kinds(const char *list, Loc loc, unsigned *kinds, Diag *diag)
{
    for (const char *at = list && *list ? list : "all";; at++) {
        size_t length = strcspn(at, ",");
        unsigned kind = kind_named(at, length);
        if (!kind)
            return refuse(at, length, loc, diag);
        *kinds |= kind;
        at += length;
        if (!*at)
            return true;
    }
}
