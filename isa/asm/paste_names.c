/* Demangled names, such as `void ns::scale<int, 3>(int*)`, which need quotes to be symbols. */
#include "isa/asm/paste.h"

#include <string.h>

/* Directives are searched for each name in turn. */
enum { MOST_NAMES_IN_DIRECTIVES = 2048 };

typedef VEC(const char *) Names;

static bool is_demangled(const char *name)
{
    return !strchr(name, '\\') && *name != '"' && *name != '-' &&
           (strchr(name, '(') || strchr(name, '<') || strstr(name, "::") || strstr(name, "[abi:") ||
            starts_with(name, "vtable for "));
}

static const char *demangled_label(Paste *paste, const Line *line)
{
    size_t length = line->length;
    while (length && strchr(" \t", line->text[length - 1]))
        length--;
    if (!length || line->text[length - 1] != ':')
        return NULL;
    size_t indent = strspn(line->text, " \t");
    const char *name = arena_substring(paste->arena, line->text + indent, length - 1 - indent);
    return is_demangled(name) ? name : NULL;
}

static const char *demangled_operand(Paste *paste, const Line *line)
{
    Lexeme operand = paste_relocated_name(line);
    const char *name =
        operand.length ? arena_substring(paste->arena, operand.text, operand.length) : "";
    /* An expression may start with a bracket too. */
    bool is_expression = *name == '(' && !starts_with(name, "(anonymous namespace)");
    return !is_expression && is_demangled(name) ? name : NULL;
}

static int compare_lengths(const void *left, const void *right)
{
    size_t a = strlen(*(const char *const *)left), b = strlen(*(const char *const *)right);
    return (a < b) - (a > b);
}

/* The longest first. A file that defines no such name is taken to use none. */
static Names find_names(Paste *paste)
{
    Names names = {0};
    NameMap seen = {0};
    bool is_demangled_file = false;
    for (size_t i = 0; i < paste->lines.count; i++) {
        const Line *line = &paste->lines.items[i];
        const char *label = demangled_label(paste, line);
        const char *name = label ? label : demangled_operand(paste, line);
        is_demangled_file |= label || (name && (ends_with(name, ")") || strstr(name, "::")));
        if (name && !name_map_get(&seen, name, strlen(name))) {
            name_map_put(&seen, name, strlen(name), (void *)name);
            VEC_PUSH_IN(paste->arena, &names, name);
        }
    }
    name_map_free(&seen);
    if (!is_demangled_file)
        return (Names){0};
    qsort(names.items, names.count, sizeof *names.items, compare_lengths);
    return names;
}

/* The end of the symbol at `at`, such as `.text.NAME` or `NAME.kd`, if it holds one of the names.
 */
static const char *demangled_symbol_end(const Names *names, const char *at)
{
    for (;; at++) {
        for (size_t i = 0; i < MIN_OF(names->count, MOST_NAMES_IN_DIRECTIVES); i++) {
            if (*at != *names->items[i] || !starts_with(at, names->items[i]))
                continue;
            for (at += strlen(names->items[i]); is_symbol_character(*at);)
                at++;
            return at;
        }
        if (!is_symbol_character(*at))
            return NULL;
    }
}

static void quote_everywhere(Paste *paste, const Names *names, const Line *line)
{
    Text text = {0};
    for (const char *at = line->text; *at;) {
        const char *end = demangled_symbol_end(names, at);
        if (end) {
            text_add(&text,
                     paste_quoted(paste, arena_substring(paste->arena, at, (size_t)(end - at))));
            at = end;
            continue;
        }
        end = at + 1;
        if (*at == '"' || *at == '\'') {
            while (*end && *end != *at)
                end += 1 + (*end == '\\' && end[1]);
            end += *end != 0;
        }
        while (is_symbol_character(*at) && is_symbol_character(*end))
            end++;
        text_add_bytes(&text, at, (size_t)(end - at));
        at = end;
    }
    paste_add(paste, line, "%s", text_string(&text));
    text_free(&text);
}

/* The two forms of a constructor demangle alike, and do the same. */
static void add_label(Paste *paste, NameMap *defined, const Line *line, const char *name)
{
    if (name_map_get(defined, name, strlen(name)))
        name = arena_printf(paste->arena, "%s [line %u]", name, line->number);
    name_map_put(defined, name, strlen(name), (void *)name);
    paste_add(paste, line, "%s:", paste_quoted(paste, name));
}

bool paste_quote_names(Paste *paste)
{
    Names names = find_names(paste);
    if (!names.count)
        return false;
    paste->facts->is_paste = true;
    paste->facts->origin = MAX_OF(paste->facts->origin, LISTING_COMPILED);
    NameMap defined = {0};
    for (size_t i = 0; i < paste->lines.count; i++) {
        const Line *line = &paste->lines.items[i];
        const char *label = demangled_label(paste, line), *operand = demangled_operand(paste, line);
        const char *first = line->text + strspn(line->text, " \t");
        if (label) {
            add_label(paste, &defined, line, label);
        } else if (operand) {
            const char *start = paste_relocated_name(line).text;
            paste_add(paste, line, "%.*s%s%s", (int)(start - line->text), line->text,
                      paste_quoted(paste, operand), start + strlen(operand));
        } else if (*first == '.' && strpbrk(first, "(<: ")) {
            quote_everywhere(paste, &names, line);
        } else {
            paste_keep(paste, line);
        }
    }
    name_map_free(&defined);
    return true;
}
