#include "frontend/verify/blame/pipeline.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>

#define NUMBERED "BISECT: running pass ("
#define SKIPPED "BISECT: NOT running pass ("
#define BANNER "*** IR Dump "

typedef struct {
    Arena *arena;
    Pipeline pipeline;
    PassLevel level;
    bool lists_results;    /* so a dump before a pass is a fuller one of the last result */
    bool awaits_banner;    /* the last run is known only from its numbered line */
    const char *dump_from; /* where the dump of the last run starts, or NULL */
} Reader;

static char *cut_at(char *text, const char *separator)
{
    char *at = strstr(text, separator);
    if (at)
        *at = '\0';
    return at;
}

static void end_dump(Reader *r, const char *end)
{
    if (r->dump_from)
        VEC_LAST(&r->pipeline.runs).dump =
            arena_substring(r->arena, r->dump_from, (size_t)(end - r->dump_from));
    r->dump_from = NULL;
}

static bool is_called(const PassRun *run, const char *name)
{
    return string_equal(run->name, name) || starts_with(run->title, name);
}

/* "12) NAME on function (f)" */
static void read_numbered(Reader *r, char *line)
{
    char *name;
    unsigned number = (unsigned)strtoul(line, &name, 10);
    name += strspn(name, ") ");
    cut_at(name, " on ");
    r->pipeline.last_number = MAX_OF(r->pipeline.last_number, number);
    /* The code generator numbers a pass after the banner that comes before it. */
    PassRun *last = r->pipeline.runs.count ? &VEC_LAST(&r->pipeline.runs) : NULL;
    if (last && !r->lists_results && !last->number && is_called(last, name)) {
        last->number = number;
        return;
    }
    VEC_PUSH_IN(r->arena, &r->pipeline.runs, (PassRun){name, name, number, r->level, NULL});
    r->awaits_banner = true;
}

static bool starts_selection(const char *name)
{
    return string_equal(name, "amdgpu-isel") || string_equal(name, "irtranslator");
}

static PassLevel level_of(const Reader *r, const char *name, bool is_machine)
{
    if (!is_machine)
        return LEVEL_IR;
    return starts_selection(name) || r->level == LEVEL_IR ? LEVEL_SELECTION : r->level;
}

/* "After TITLE (NAME) ***" from the code generator, and "After TITLE on f ***" from the optimiser,
 * which numbers a pass under another name. */
static void read_banner(Reader *r, char *line, bool is_machine)
{
    char *title = line + strcspn(line, " ");
    title += *title == ' ';
    cut_at(title, " ***");
    char *name = strrchr(title, '(');
    bool is_named = name && name > title && name[-1] == ' ' && ends_with(name, ")") &&
                    !ends_with(name, "(invalidated)") && !strstr(title, "Pass on ");
    if (is_named) {
        name++ [-1] = '\0';
        name[strlen(name) - 1] = '\0';
    } else {
        cut_at(name = title, " on ");
    }
    const char *numbered = r->awaits_banner ? VEC_LAST(&r->pipeline.runs).name : NULL;
    if (!numbered || (is_named && !string_equal(numbered, name) && !starts_with(title, numbered)))
        VEC_PUSH_IN(r->arena, &r->pipeline.runs, (PassRun){.name = name});
    PassRun *run = &VEC_LAST(&r->pipeline.runs);
    run->name = is_named ? name : run->name;
    run->title = title;
    run->level = level_of(r, name, is_machine);
    r->level = string_equal(name, "finalize-isel") ? LEVEL_MACHINE : run->level;
    r->awaits_banner = false;
}

Pipeline pipeline_parse(Arena *arena, const char *printed)
{
    Reader r = {.arena = arena};
    const char *line = printed;
    for (const char *next; *line; line = next) {
        const char *end = line + strcspn(line, "\n"), *banner = line + strspn(line, "#; ");
        next = end + (*end != '\0');
        if (starts_with(line, SKIPPED)) {
            end_dump(&r, line);
        } else if (starts_with(line, NUMBERED)) {
            end_dump(&r, line);
            read_numbered(&r,
                          arena_substring(arena, line, (size_t)(end - line)) + strlen(NUMBERED));
        } else if (r.lists_results && starts_with(banner, BANNER "Before ")) {
            end_dump(&r, line);
            r.dump_from = next;
        } else if (starts_with(banner, BANNER)) {
            r.lists_results = starts_with(banner, BANNER "After ");
            end_dump(&r, line);
            read_banner(&r, arena_substring(arena, banner, (size_t)(end - banner)) + strlen(BANNER),
                        *line == '#' || starts_with(next, "# Machine code"));
            r.dump_from = next;
        }
    }
    end_dump(&r, line);
    /* A pass over regions prints each alone. */
    for (size_t i = 1; i < r.pipeline.runs.count; i++) {
        PassRun *run = &r.pipeline.runs.items[i - 1];
        if (run->level == LEVEL_IR && run->dump && !strstr(run->dump, "define ") &&
            string_equal(run->name, run[1].name))
            run->dump = NULL;
    }
    return r.pipeline;
}

const PassRun *pipeline_find(const Pipeline *pipeline, unsigned number)
{
    FOR_EACH(run, &pipeline->runs)
        if (number && run->number == number)
            return run;
    return NULL;
}

const char *pass_name(const PassRun *run)
{
    /* Before it runs, the first pass of selection has IR under its banner. */
    return run->level == LEVEL_SELECTION || starts_selection(run->name) ? SELECTION : run->name;
}
