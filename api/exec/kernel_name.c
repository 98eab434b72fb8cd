#include "api/exec/kernel_name.h"

#include "core/text.h"

#include <string.h>

/* Or libiberty's headers would declare basename, as libc's do. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

const char *kernel_display_name(Arena *arena, const char *symbol)
{
    char *demangled = cplus_demangle_v3(symbol, DMGL_NO_OPTS);
    const char *name = arena_string(arena, demangled ? demangled : symbol);
    free(demangled);
    return name;
}

static const char *untemplated_name(Arena *arena, const char *symbol)
{
    const char *name = kernel_display_name(arena, symbol);
    return arena_substring(arena, name, strcspn(name, "<"));
}

const char *kernel_bare_name(Arena *arena, const char *symbol)
{
    const char *name = untemplated_name(arena, symbol), *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

bool kernel_is_named(const char *symbol, const char *name)
{
    Arena arena = {0};
    bool is_named = string_equal(name, symbol) ||
                    string_equal(name, kernel_display_name(&arena, symbol)) ||
                    string_equal(name, untemplated_name(&arena, symbol)) ||
                    string_equal(name, kernel_bare_name(&arena, symbol));
    arena_free(&arena);
    return is_named;
}
