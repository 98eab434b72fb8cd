/* It works on the printed lines, since debug information refers to other nodes in its text. */
#include "frontend/verify/shrink/edits.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t length;
    bool is_kept;
} Line;

typedef VEC(Line *) LineStack;

/* Of the name that starts at a sigil. */
static size_t name_length(const char *sigil)
{
    if (sigil[1] == '"')
        return 2 + strcspn(sigil + 2, "\"\n");
    size_t length = 1;
    while (isalnum((unsigned char)sigil[length]) || (sigil[length] && strchr("._-", sigil[length])))
        length++;
    return length;
}

static bool is_definition(const char *line)
{
    return *line == '%' || *line == '$' || (*line == '!' && isdigit((unsigned char)line[1]));
}

static void keep(Line *line, LineStack *pending)
{
    if (!line || line->is_kept)
        return;
    line->is_kept = true;
    VEC_PUSH(pending, line);
}

void print_pruned(const IrModule *module, Text *out)
{
    Text whole = {0};
    ir_print_module(&whole, module);
    VEC(Line) lines = {0};
    for (const char *at = text_string(&whole); *at; at += VEC_LAST(&lines).length + 1)
        VEC_PUSH(&lines, (Line){at, strcspn(at, "\n"), false});
    NameMap definitions = {0};
    LineStack pending = {0};
    FOR_EACH(line, &lines) {
        if (is_definition(line->text))
            name_map_put(&definitions, line->text, name_length(line->text), line);
        else
            keep(line, &pending);
    }
    while (pending.count) {
        const Line *line = VEC_POP(&pending);
        for (const char *at = line->text; at < line->text + line->length; at++)
            if (strchr("%$!", *at))
                keep(name_map_get(&definitions, at, name_length(at)), &pending);
    }
    bool owes_gap = false;
    FOR_EACH(line, &lines) {
        owes_gap |= !line->length && out->length;
        if (!line->is_kept || !line->length)
            continue;
        text_printf(out, "%s%.*s\n", owes_gap ? "\n" : "", (int)line->length, line->text);
        owes_gap = false;
    }
    VEC_FREE(&pending);
    VEC_FREE(&lines);
    name_map_free(&definitions);
    text_free(&whole);
}
