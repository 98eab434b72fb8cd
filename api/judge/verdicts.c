#include "api/judge/verdicts.h"

#include "api/judge/rows.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_BLOCKS_SHOWN = 8, MOST_LINES_SHOWN = 40 };

static Style verdict_style(Verdict verdict)
{
    switch (verdict) {
    case VERDICT_MATCH: return STYLE_GOOD;
    case VERDICT_MISMATCH: return STYLE_BAD;
    case VERDICT_VACUOUS: return STYLE_DIM;
    default: return STYLE_WARNING;
    }
}

static void show_label(const Console *console, const char *label)
{
    console_printf(console, "  %s%-12s%s", console_style(console, STYLE_DIM), label,
                   console_style(console, STYLE_PLAIN));
}

static void show_place(const Console *console, const char *label, const Place *place)
{
    if (!place->file)
        return;
    Text where = {0};
    place_render(place, &where);
    show_label(console, label);
    console_printf(console, "%s  %s(%s)%s\n", place->text ? place->text : "",
                   console_style(console, STYLE_DIM), text_string(&where),
                   console_style(console, STYLE_PLAIN));
    text_free(&where);
}

static void show_mismatch(const Console *console, const Mismatch *mismatch)
{
    show_label(console, "launch");
    console_line(console, mismatch->launch);
    for (size_t i = 0; i < mismatch->input_count; i++) {
        show_label(console, i == 0 ? "input" : "");
        console_printf(console, "%s = %s\n", mismatch->inputs[i].name, mismatch->inputs[i].value);
    }
    if (!mismatch->where) {
        show_place(console, "at", &mismatch->writer);
        show_place(console, "after", &mismatch->producer);
        if (mismatch->fix) {
            show_label(console, "fix");
            console_line(console, mismatch->fix);
        }
        return;
    }
    show_label(console, "expected");
    console_printf(console, "%s = %s\n", mismatch->where, mismatch->expected);
    show_place(console, "  from", &mismatch->reference);
    show_label(console, "actual");
    console_printf(console, "%s = %s%s%s\n", mismatch->where, console_style(console, STYLE_BAD),
                   mismatch->actual, console_style(console, STYLE_PLAIN));
    show_place(console, "  made by", &mismatch->producer);
    show_place(console, "  from", &mismatch->writer);
}

static void show_blame(const Console *console, const GuiltyPass *blame)
{
    show_label(console, "pass");
    console_printf(console, "%s%s\n", blame->pass ? blame->pass : "not known",
                   blame->pass && !blame->is_certain ? " (not certain)" : "");
    show_label(console, "  because");
    console_line(console, blame->evidence);
}

/* Its functions alone, and only if they are short. */
static void show_shrunk(const Console *console, const char *module)
{
    size_t lines = 0;
    for (const char *c = module ? module : ""; *c; c++)
        lines += *c == '\n';
    const char *label = "shrunk to";
    for (const char *line = module; lines && lines <= MOST_LINES_SHOWN && *line;) {
        int length = (int)strcspn(line, "\n");
        if (length && *line != ';' && !starts_with(line, "declare ")) {
            show_label(console, label);
            console_printf(console, "%.*s\n", length, line);
            label = "";
        }
        line += length + (line[length] != '\0');
    }
}

static void show_path(const Console *console, const char *label, const char *path)
{
    if (!path)
        return;
    show_label(console, label);
    console_line(console, path);
}

static void show_unrun_blocks(const Console *console, const Judgement *judgement)
{
    show_label(console, "never ran");
    console_printf(console, "%zu of %zu blocks:", judgement->unrun_count, judgement->blocks);
    for (size_t i = 0; i < MIN_OF(judgement->unrun_count, MOST_BLOCKS_SHOWN); i++) {
        const BlockName *block = &judgement->unrun[i];
        console_printf(console, "%s %s%s%sline %" PRIu32 "%s", i ? "," : "",
                       block->label ? "%" : "", block->label ? block->label : "",
                       block->label ? " (" : "", block->line, block->label ? ")" : "");
    }
    console_line(console, judgement->unrun_count > MOST_BLOCKS_SHOWN ? ", ..." : "");
}

void judgement_show(const Console *console, const Judgement *judgement)
{
    console_printf(
        console,
        "%s%s%s: %s @%s (%s%s): ", console_style(console, verdict_style(judgement->verdict)),
        verdict_name(judgement->verdict), console_style(console, STYLE_PLAIN), judgement->file,
        judgement->function, judgement->mcpu, judgement->wave_lanes == 64 ? ", wave64" : "");
    if (judgement->reason)
        console_line(console, judgement->reason);
    else
        console_printf(console, "%" PRIu64 " byte%s in %" PRIu32 " trial%s\n",
                       judgement->bytes_compared, plural(judgement->bytes_compared),
                       judgement->trials, plural(judgement->trials));
    if (judgement->verdict == VERDICT_MATCH && judgement->unrun_count)
        show_unrun_blocks(console, judgement);
    if (!judgement->mismatch && !judgement->blame && !judgement->report_path)
        return;
    if (judgement->mismatch)
        show_mismatch(console, judgement->mismatch);
    if (judgement->blame)
        show_blame(console, judgement->blame);
    if (judgement->report_path)
        show_shrunk(console, judgement->shrunk);
    show_path(console, "saved as", judgement->case_path);
    show_path(console, "report", judgement->report_path);
    console_add(console, "\n");
}

void row_show(const Console *console, const json_t *row)
{
    bool known = json_object_get(row, "known");
    json_int_t times = json_integer_value(json_object_get(row, "times"));
    const char *reason = row_text(row, "reason");
    Text title = {0};
    row_add_title(row, &title);
    console_printf(console, "%s%s%s%s: %s: %s\n",
                   console_style(console, known ? STYLE_DIM : verdict_style(row_verdict(row))),
                   known ? "known " : "", verdict_name(row_verdict(row)),
                   console_style(console, STYLE_PLAIN), title.data, reason ? reason : "");
    text_free(&title);
    if (known)
        return;
    if (times > 1) {
        show_label(console, "seen");
        console_printf(console, "%" JSON_INTEGER_FORMAT " times\n", times);
    }
    show_path(console, "saved as", row_text(row, "case"));
    show_path(console, "report", row_text(row, "report"));
}

void verdict_totals_show(const Console *console, const uint64_t counts[VERDICT_COUNT],
                         const uint64_t known[VERDICT_COUNT], uint64_t total)
{
    console_printf(console, "%" PRIu64 " function%s", total, plural(total));
    const char *separator = ": ";
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (!counts[verdict])
            continue;
        console_printf(console, "%s%s%" PRIu64 " %s%s", separator,
                       console_style(console, verdict_style(verdict)), counts[verdict],
                       verdict_name(verdict), console_style(console, STYLE_PLAIN));
        if (known[verdict])
            console_printf(console, " (%" PRIu64 " known)", known[verdict]);
        separator = ", ";
    }
    console_add(console, "\n");
}
