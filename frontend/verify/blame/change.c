#include "frontend/verify/blame/change.h"

#include "core/map.h"
#include "core/text.h"
#include "core/vec.h"

#include <string.h>

enum { MOST_COMPARED_LINES = 1000, MOST_CHANGED_LINES = 60 };

typedef VEC(const char *) Lines;

/* Comments are left out, and so is the index that a machine instruction may start with. */
static Lines split_lines(Arena *arena, const char *text)
{
    Lines lines = {0};
    char *rest = arena_string(arena, text);
    for (const char *line; (line = strtok_r(rest, "\n", &rest));) {
        size_t digits = strspn(line, "0123456789");
        line += digits && starts_with(line + digits, "B\t") ? digits + 1 : 0;
        line += strspn(line, " \t");
        if (*line && *line != ';' && *line != '#')
            VEC_PUSH_IN(arena, &lines, line);
    }
    return lines;
}

/* Follows the longest common subsequence. Returns how many lines it printed. */
static size_t print_difference(Arena *arena, Lines a, Lines b, Text *out)
{
    size_t width = b.count + 1, printed = 0;
    uint16_t *common = ARENA_NEW(arena, uint16_t, (a.count + 1) * width);
    for (size_t i = a.count; i-- > 0;) {
        for (size_t j = b.count; j-- > 0;) {
            uint16_t *here = &common[i * width + j];
            *here = (uint16_t)(string_equal(a.items[i], b.items[j]) ? here[width + 1] + 1
                                                                    : MAX_OF(here[width], here[1]));
        }
    }
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        const uint16_t *here = &common[i * width + j];
        if (i < a.count && j < b.count && string_equal(a.items[i], b.items[j])) {
            i++;
            j++;
            continue;
        }
        if (j == b.count || (i < a.count && here[width] >= here[1]))
            text_printf(out, "- %s\n", a.items[i++]);
        else
            text_printf(out, "+ %s\n", b.items[j++]);
        printed++;
    }
    return printed;
}

const char *describe_change(Arena *arena, const char *before, const char *after)
{
    Arena scratch = {0};
    Lines a = split_lines(&scratch, before), b = split_lines(&scratch, after);
    for (; a.count && b.count && string_equal(*a.items, *b.items); a.count--, b.count--) {
        a.items++;
        b.items++;
    }
    for (; a.count && b.count && string_equal(VEC_LAST(&a), VEC_LAST(&b)); a.count--)
        b.count--;
    Text text = {0};
    size_t lines = MAX_OF(a.count, b.count) <= MOST_COMPARED_LINES
                       ? print_difference(&scratch, a, b, &text)
                       : 0;
    const char *change =
        lines && lines <= MOST_CHANGED_LINES ? arena_string(arena, text.data) : NULL;
    text_free(&text);
    arena_free(&scratch);
    return change;
}

static size_t count_words(const char *text, const char *word)
{
    size_t count = 0;
    for (; (text = strcasestr(text, word)); text++)
        count++;
    return count;
}

bool adds_opcode(const char *before, const char *after, const char *opcode)
{
    return count_words(after, opcode) > count_words(before, opcode);
}

bool adds_arithmetic(const char *before, const char *after)
{
    Arena scratch = {0};
    NameMap seen = {0};
    bool is_new = false;
    for (const char *at = after; !is_new && (at = strstr(at, " = ")); at++) {
        const char *opcode = at + strcspn(at, "VS\n");
        size_t length = strcspn(opcode, " \n");
        if (length < strlen("V_X") || opcode[1] != '_' || name_map_get(&seen, opcode, length))
            continue;
        char *copy = arena_substring(&scratch, opcode, length);
        name_map_put(&seen, opcode, length, copy);
        is_new = adds_opcode(before, after, copy);
    }
    name_map_free(&seen);
    arena_free(&scratch);
    return is_new;
}
