#include "frontend/verify/blame/excerpt.h"

#include <string.h>

enum { MOST_WHOLE_LINES = 60, LINES_BEFORE = 16, LINES_AFTER = 3 };

typedef struct {
    const char *text, *remark;
    int length;
    bool is_label;
} Line;

typedef VEC(Line) Lines;

static const char *remark_on(const Mismatch *mismatch, uint32_t number)
{
    if (number == mismatch->producer.line)
        return mismatch->where ? "computes the wrong value" : "comes before";
    if (number == mismatch->writer.line)
        return mismatch->where ? "stores it" : mismatch->kind;
    return NULL;
}

/* The instructions and labels of the function in which line `wanted` lies. */
static Lines function_lines(const char *assembly, const Mismatch *mismatch, uint32_t wanted)
{
    Lines lines = {0};
    uint32_t number = 1;
    for (const char *at = assembly; *at; number++) {
        const char *text = at + strspn(at, " \t");
        size_t length = strcspn(text, ";\r\n");
        at += strcspn(at, "\n");
        at += *at != '\0';
        while (length && strchr(" \t", text[length - 1]))
            length--;
        bool is_label = length && text[length - 1] == ':';
        bool is_end = is_label && (*text != '.' || starts_with(text, ".Lfunc_end"));
        if (number > wanted && (is_end || starts_with(text, ".section")))
            break;
        if (is_end)
            lines.count = 0;
        if (is_label || (length && *text != '.'))
            VEC_PUSH(&lines, (Line){text, remark_on(mismatch, number), (int)length, is_label});
    }
    return lines;
}

static bool is_near_remark(const Lines *lines, size_t index)
{
    size_t end = MIN_OF(index + LINES_BEFORE + 1, lines->count);
    for (size_t i = index - MIN_OF(index, LINES_AFTER); i < end; i++)
        if (lines->items[i].remark)
            return true;
    return false;
}

void excerpt_assembly(const char *assembly, const Mismatch *mismatch, Text *out)
{
    uint32_t wanted = mismatch->where && mismatch->producer.line ? mismatch->producer.line
                                                                 : mismatch->writer.line;
    if (!wanted)
        return;
    Lines lines = function_lines(assembly, mismatch, wanted);
    bool is_skipping = false;
    for (size_t i = 0; i < lines.count; i++) {
        const Line *line = &lines.items[i];
        bool is_shown = !i || lines.count <= MOST_WHOLE_LINES || is_near_remark(&lines, i);
        if (is_shown)
            text_printf(out, "%s%.*s%s%s\n", line->is_label ? "" : "    ", line->length, line->text,
                        line->remark ? "  ; <-- " : "", line->remark ? line->remark : "");
        else if (!is_skipping)
            text_add(out, "    ...\n");
        is_skipping = !is_shown;
    }
    VEC_FREE(&lines);
}
