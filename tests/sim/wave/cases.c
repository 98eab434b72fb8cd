#include "tests/sim/wave/cases.h"

#include "core/file.h"
#include "core/limits.h"
#include "tests/support/test.h"

static Arena strings;

static const char *trimmed(const char *text, size_t length)
{
    size_t start = MIN_OF(strspn(text, " "), length);
    while (length > start && text[length - 1] == ' ')
        length--;
    return arena_substring(&strings, text + start, length - start);
}

const char *take_word(const char **text)
{
    const char *word = *text + strspn(*text, " ");
    size_t length = strcspn(word, " ");
    *text = word + length;
    return length ? trimmed(word, length) : NULL;
}

/* Colons inside a heading, as in s[0:1], have no space after them, or are doubled. */
static char *heading_end(char *line)
{
    char *colon = strchr(line, ':');
    while (colon && ((colon[1] && colon[1] != ' ') || colon[-1] == ':'))
        colon = strchr(colon + 1, ':');
    return colon;
}

WaveCases read_wave_cases(const char *folder, const char *name)
{
    const char *path = arena_printf(&strings, "%s/%s", folder, name);
    Diag diag = {0};
    Text text = {0};
    EXPECT(file_read(path, LIMIT_OBJECT_FILE_BYTES, &text, &diag), "cannot read %s", path);
    WaveCases cases = {0};
    const char *heading = "";
    char *rest = text.data;
    for (unsigned number = 1; rest; number++) {
        char *line = strsep(&rest, "\n");
        if (!*line || *line == '#')
            continue;
        const char *place = arena_printf(&strings, "%s:%u", path, number);
        if (*line != ' ') {
            char *colon = heading_end(line);
            EXPECT(colon, "%s: the heading has no colon", place);
            heading = trimmed(line, (size_t)(colon - line));
            line = colon + 1;
        }
        while (line && *line) {
            const char *item = strsep(&line, "|"), *arrow = strstr(item, "->");
            EXPECT(arrow, "%s: a case has no arrow", place);
            VEC_PUSH(&cases, (WaveCase){place, heading, trimmed(item, (size_t)(arrow - item)),
                                        trimmed(arrow + 2, strlen(arrow + 2))});
        }
    }
    text_free(&text);
    return cases;
}

Opcode row_named(const char *word)
{
    size_t length = strcspn(word, "/");
    Opcode op = 0;
    while (strncmp(isa_rows[op].name, word, length) != 0 || isa_rows[op].name[length])
        EXPECT(++op < OP_COUNT, "the table has no row %s", word);
    return op;
}
