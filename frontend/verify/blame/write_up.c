#include "frontend/verify/blame/write_up.h"

#include "frontend/verify/blame/excerpt.h"

#include <ctype.h>
#include <string.h>

enum { MOST_QUOTED_LINES = 200, FENCE_LENGTH = 3, ADDRESS_DIGITS = 12 };

static size_t longest_backquotes(const char *text)
{
    size_t longest = 0;
    for (; (text = strchr(text, '`')); text += strspn(text, "`"))
        longest = MAX_OF(longest, strspn(text, "`"));
    return longest;
}

/* The words before and after it are ours, and the code is the user's, which must stay text. */
static void add_code(Text *out, const char *before, const char *code, const char *after)
{
    size_t quotes = longest_backquotes(code) + 1;
    text_add(out, before);
    text_add_repeated(out, '`', quotes);
    text_add(out, quotes > 1 ? " " : "");
    for (const char *c = code; *c; c++)
        text_add_char(out, iscntrl((unsigned char)*c) ? ' ' : *c);
    text_add(out, quotes > 1 ? " " : "");
    text_add_repeated(out, '`', quotes);
    text_add(out, after);
}

static void add_block(Text *out, const char *language, const char *lines)
{
    size_t quotes = MAX_OF(longest_backquotes(lines) + 1, FENCE_LENGTH);
    text_add_repeated(out, '`', quotes);
    text_printf(out, "%s\n%s%s", language, lines, ends_with(lines, "\n") ? "" : "\n");
    text_add_repeated(out, '`', quotes);
    text_add(out, "\n\n");
}

static bool is_short(const char *lines)
{
    size_t count = 0;
    for (const char *c = lines; *c; c++)
        count += *c == '\n';
    return count <= MOST_QUOTED_LINES;
}

/* An address in the compiler's memory would make two reports of one finding differ. */
static const char *without_addresses(Arena *arena, const char *message)
{
    char *copy = arena_string(arena, message);
    for (char *at = copy; (at = strstr(at, "0x")); at += strlen("0x")) {
        char *digits = at + strlen("0x");
        if (strspn(digits, "0123456789abcdef") == ADDRESS_DIGITS) {
            memset(digits, '.', strlen("..."));
            memmove(digits + strlen("..."), digits + ADDRESS_DIGITS,
                    strlen(digits + ADDRESS_DIGITS) + 1);
        }
    }
    return copy;
}

static void add_heading(const WriteUp *w, Text *out)
{
    const Judgement *judgement = w->judgement;
    const GuiltyPass *blame = judgement->blame;
    text_printf(out, "# [AMDGPU] %s for %s%s", judgement->mismatch ? "Wrong code" : "Crash",
                judgement->mcpu, judgement->wave_lanes == 64 ? " in wave64" : "");
    if (blame && blame->pass)
        add_code(out, blame->is_certain ? " in " : ", probably in ", blame->pass, "");
    add_code(out, "\n\n", w->subject, "");
    if (w->releases.count && w->releases.items[0].version)
        add_code(out, " (version ", w->releases.items[0].version, ")");
    add_code(out, judgement->mismatch ? " gets " : " crashes on ", judgement->function,
             judgement->mismatch ? " wrong" : "");
    add_code(out, ", in ", w->ir_file, is_short(w->ir) ? ":\n\n" : ".\n\n");
    if (is_short(w->ir))
        add_block(out, "llvm", w->ir);
}

static void add_command(const WriteUp *w, Arena *arena, Text *out)
{
    if (w->command)
        add_block(out, "sh", arena_printf(arena, "%s %s -o -", w->command, w->ir_file));
}

static void add_place(Text *lines, const char *label, const Place *place)
{
    if (place->text)
        text_printf(lines, "%-12s%s\n", label, place->text);
}

static void add_result(const WriteUp *w, Text *out)
{
    const Mismatch *mismatch = w->judgement->mismatch;
    Text lines = {0};
    text_printf(&lines, "%s\n\n%-12s%s\n", w->judgement->reason, "launch", mismatch->launch);
    for (size_t i = 0; i < mismatch->input_count; i++)
        text_printf(&lines, "%-12s%s = %s\n", i ? "" : "input", mismatch->inputs[i].name,
                    mismatch->inputs[i].value);
    if (mismatch->where) {
        text_printf(&lines, "%-12s%s = %s\n", "expected", mismatch->where, mismatch->expected);
        text_printf(&lines, "%-12s%s = %s\n", "actual", mismatch->where, mismatch->actual);
        add_place(&lines, "  made by", &mismatch->producer);
        add_place(&lines, "  stored by", &mismatch->writer);
    } else {
        add_place(&lines, "at", &mismatch->writer);
        add_place(&lines, "after", &mismatch->producer);
    }
    if (mismatch->fix)
        text_printf(&lines, "%-12s%s\n", "fix", mismatch->fix);
    text_add(out, "## The result\n\n");
    add_block(out, "text", lines.data);
    text_truncate(&lines, 0);
    if (w->assembly)
        excerpt_assembly(w->assembly, mismatch, &lines);
    if (lines.length)
        add_block(out, "asm", lines.data);
    if (w->other_ir && is_short(w->other_ir)) {
        text_add(out, "The function has become:\n\n");
        add_block(out, "llvm", w->other_ir);
    }
    text_free(&lines);
}

static void add_blame(const GuiltyPass *blame, Text *out)
{
    text_add(out, "## The pass\n\n");
    if (blame->pass)
        add_code(out, blame->is_certain ? "It is " : "It is probably ", blame->pass, ": ");
    else
        text_add(out, "It is not known: ");
    text_printf(out, "%s.%s\n\n", blame->evidence, blame->change ? " It makes this change:" : "");
    if (blame->change)
        add_block(out, "diff", blame->change);
}

static const char *describe_result(const Release *release, bool is_crash)
{
    switch (release->result) {
    case PROBE_SAME: return is_crash ? "crashes" : "wrong";
    case PROBE_WRONG: return is_crash ? "crashes in another way" : "wrong, with another value";
    case PROBE_RIGHT: return is_crash ? "compiles it" : "right on this input";
    default: return release->trouble ? "does not compile it" : "could not be judged";
    }
}

static void add_releases(const WriteUp *w, Arena *arena, Text *out)
{
    text_add(out, "## Releases\n\n");
    FOR_EACH(release, &w->releases) {
        add_code(out, "- ", release->program, "");
        if (release->version)
            add_code(out, " (", release->version, ")");
        text_printf(out, ": %s", describe_result(release, !w->judgement->mismatch));
        if (release->trouble && release->result != PROBE_SAME)
            add_code(out, ": ", without_addresses(arena, release->trouble), "");
        text_add_char(out, '\n');
    }
    text_add_char(out, '\n');
}

static void add_method(const WriteUp *w, Arena *arena, Text *out)
{
    text_printf(out,
                "## How it was found\n\ngcnsim ran the IR in its interpreter, and %s. Nothing was "
                "run on a GPU.",
                w->other_ir ? "the other IR likewise" : "the code in its simulator");
    if (w->is_wrapped)
        add_code(out, " What ran is ", arena_printf(arena, "%s.ll", w->name),
                 ", which adds what the function needs to be launched.");
    text_add(out, " In the finding's folder, this replays it:\n\n");
    add_block(out, "sh", arena_printf(arena, "gcnsim test %s.case", w->name));
}

void write_up(const WriteUp *finding, Text *out)
{
    const Judgement *judgement = finding->judgement;
    Arena arena = {0};
    add_heading(finding, out);
    add_command(finding, &arena, out);
    if (judgement->mismatch)
        add_result(finding, out);
    else
        add_block(
            out, "text",
            without_addresses(&arena, finding->messages ? finding->messages : judgement->reason));
    if (judgement->blame)
        add_blame(judgement->blame, out);
    if (finding->releases.count)
        add_releases(finding, &arena, out);
    if (judgement->mismatch)
        add_method(finding, &arena, out);
    text_truncate(out, out->length - 1);
    arena_free(&arena);
}
