#include "core/kernel_name.h"

#include "core/text.h"

#include <string.h>

/* Or libiberty's headers would declare basename, as libc's do. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

static const char *demangle(Arena *arena, const char *symbol, int options)
{
    char *demangled = cplus_demangle_v3(symbol, options);
    const char *name = arena_string(arena, demangled ? demangled : symbol);
    free(demangled);
    return name;
}

/* The bracket that opens the parameters of a name that is demangled already; or NULL. */
static const char *parameters_of(const char *name)
{
    const char *at = strrchr(name, ')');
    if (!at || strstr(at, "::"))
        return NULL;
    for (int depth = 0; at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (!depth)
            return at;
    }
    return NULL;
}

/* Only a template has its result in such a name, up to the last space outside brackets. */
static const char *after_result(const char *name)
{
    const char *open = parameters_of(name), *start = name;
    int depth = 0;
    for (const char *at = name; open && open[-1] == '>' && at < open; at++) {
        if (!depth && starts_with(at, "operator"))
            break;
        depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
        start = *at == ' ' && !depth ? at + 1 : start;
    }
    return start;
}

const char *kernel_display_name(Arena *arena, const char *symbol)
{
    const char *open = parameters_of(symbol), *start = after_result(symbol);
    return open ? arena_substring(arena, start, (size_t)(open - start))
                : demangle(arena, symbol, DMGL_NO_OPTS);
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

/* "scale<float>(float*, int)" */
static const char *full_name(Arena *arena, const char *symbol)
{
    return demangle(arena, after_result(symbol), DMGL_PARAMS | DMGL_RET_DROP);
}

const char *kernel_declaration(Arena *arena, const char *symbol)
{
    return demangle(arena, symbol, DMGL_PARAMS | DMGL_ANSI);
}

static bool equal_but_for_spaces(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* Whether `name` is `whole`, perhaps without some of its namespaces. */
static bool ends_with_name(const char *whole, const char *name)
{
    while (!equal_but_for_spaces(whole, name)) {
        whole += starts_with(whole, "(anonymous ") ? strcspn(whole, ")") : 0;
        whole += strcspn(whole, ":<(");
        if (!starts_with(whole, "::"))
            return false;
        whole += strlen("::");
    }
    return true;
}

/* 0 if it does not name the symbol; otherwise more, the more of the name it spells out. */
static unsigned closeness(const char *symbol, const char *name)
{
    if (string_equal(symbol, name))
        return 3;
    Arena arena = {0};
    const char *shown = kernel_display_name(&arena, symbol), *full = full_name(&arena, symbol);
    unsigned found = equal_but_for_spaces(name, shown) || equal_but_for_spaces(name, full)
                         ? 2
                         : ends_with_name(shown, name) || ends_with_name(full, name) ||
                               ends_with_name(untemplated_name(&arena, symbol), name);
    arena_free(&arena);
    return found;
}

/* Overloads are told apart by their parameters. */
static void list_names(const char *const *symbols, size_t count, Text *out)
{
    enum { MOST_LISTED = 40 };
    Arena arena = {0};
    const char *names[MOST_LISTED];
    size_t listed = MIN_OF(count, MOST_LISTED);
    for (size_t i = 0; i < listed; i++)
        names[i] = kernel_display_name(&arena, symbols[i]);
    for (size_t i = 0; i < listed; i++) {
        size_t alike = 0;
        for (size_t j = 0; j < listed; j++)
            alike += string_equal(names[i], names[j]);
        text_printf(out, "%s%s", i ? ", " : "",
                    alike > 1 ? full_name(&arena, symbols[i]) : names[i]);
    }
    text_add(out, listed < count ? ", ..." : "");
    arena_free(&arena);
}

size_t kernel_choose(const char *file, const char *const *symbols, size_t count,
                     size_t kernel_count, const char *name, Diag *diag)
{
    size_t usual = kernel_count ? kernel_count : count, chosen = 0;
    VEC(const char *) closest = {0};
    for (size_t i = 0, best = 1; name && i < count && best < 3; i++) {
        unsigned own = closeness(symbols[i], name);
        closest.count = own > best ? 0 : closest.count;
        best = MAX_OF(best, own);
        if (own == best) {
            VEC_PUSH(&closest, symbols[i]);
            chosen = i;
        }
    }
    size_t matches = name ? closest.count : usual;
    const char *what = kernel_count ? "kernel" : "function";
    Text names = {0};
    if (matches != 1)
        list_names(closest.count ? closest.items : symbols,
                   closest.count ? closest.count
                   : name        ? count
                                 : usual,
                   &names);
    if (!count)
        diag_error_in(diag, file, "it defines no function");
    else if (!matches)
        diag_error_in(diag, file, "there is no %s '%s'; it has: %s", what, name, names.data);
    else if (matches > 1 && name)
        diag_error_in(diag, file, "'%s' may mean any of these; choose one: %s", name, names.data);
    else if (matches > 1)
        diag_error_in(diag, file, "it has several %ss; choose one with --kernel: %s", what,
                      names.data);
    text_free(&names);
    VEC_FREE(&closest);
    return matches == 1 ? chosen : count;
}
