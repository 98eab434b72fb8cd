#include "api/judge/judging.h"

#include "api/judge/verdicts.h"
#include "core/file.h"
#include "frontend/verify/compiler/subject.h"

#include <errno.h>
#include <string.h>

enum { MOST_TRIALS = 1000000 };
enum { AGAINST, TIME_LIMIT, TRIALS, SAVE, BISECT, SHARD, VERBOSE };

static const Option options[] = {
    {AGAINST, "against", 0, "WHAT",
     "own (default), a compiler's command line, compiled code, other IR, or -"},
    {TIME_LIMIT, "time-limit", 0, "SECONDS", "for one run of the compiler (default 20)"},
    {TRIALS, "trials", 0, "N", "sets of inputs (default: more for cheaper functions)"},
    {SAVE, "save", 0, "DIR", "shrink each mismatch or crash, and keep it with a report to file"},
    {BISECT, "bisect", 0, NULL, "name the pass of llc, opt or clang that is at fault"},
    {SHARD, "shard", 0, "I/N", "take every Nth function, from the Ith"},
    {VERBOSE, "verbose", 'v', NULL, "list the functions that match too"},
};

static bool read_count(const char **cursor, char terminator, uint64_t *count)
{
    if (**cursor < '0' || **cursor > '9')
        return false;
    char *end;
    errno = 0;
    *count = strtoull(*cursor, &end, 10);
    *cursor = end + 1;
    return errno == 0 && *end == terminator;
}

static bool parse_shard(Judging *judging, const Word *value, Diag *diag)
{
    const char *cursor = value->text;
    uint64_t shard, count;
    if (!read_count(&cursor, '/', &shard) || !read_count(&cursor, '\0', &count) || shard == 0 ||
        shard > count)
        return diag_error(diag, value->loc, "--shard takes I/N with I from 1 to N, not '%s'",
                          value->text);
    judging->shard = shard - 1;
    judging->shard_count = count;
    return true;
}

static bool apply(void *state, int id, const Word *value, Diag *diag)
{
    Judging *judging = state;
    uint64_t number;
    switch (id) {
    case AGAINST:
        return subject_parse(&judging->arena, value->text, value->loc, &judging->verify.subject,
                             diag);
    case TIME_LIMIT:
        if (!option_number(value, "--time-limit", 1, MOST_COMPILER_SECONDS, &number, diag))
            return false;
        judging->verify.subject.seconds = (unsigned)number;
        return true;
    case TRIALS:
        if (!option_number(value, "--trials", 1, MOST_TRIALS, &number, diag))
            return false;
        judging->verify.trials = (uint32_t)number;
        return true;
    case SAVE:
        judging->save_folder = word_path(&judging->arena, value);
        return *value->text ? output_check_folder(judging->save_folder, diag)
                            : diag_error(diag, value->loc, "--save needs a folder");
    case SHARD: return parse_shard(judging, value, diag);
    case BISECT: judging->bisect = true; return true;
    default: judging->verbose = true; return true;
    }
}

void judging_options(Judging *judging, const char *suite, const LaunchRequest *request,
                     const Console *console, OptionGroup groups[JUDGING_GROUPS])
{
    *judging = (Judging){.verify.request = request, .console = console, .shard_count = 1};
    groups[0] = (OptionGroup){"Judging", options, COUNT_OF(options), apply, judging};
    groups[1] = gate_options(&judging->gate, suite, console);
}

static bool add_chip(Judging *judging, const char *mcpu, Diag *diag)
{
    Target target;
    if (mcpu && !(target_parse(mcpu, &target, NO_LOC, diag) &&
                  verify_choose_wave(&judging->verify, &target, diag)))
        return false;
    VEC_PUSH_IN(&judging->arena, &judging->chips, mcpu);
    return true;
}

bool judging_settle(Judging *judging, Diag *diag)
{
    const char *list = judging->verify.request->mcpu, *commanded = judging->verify.subject.mcpu;
    if (!gate_check(&judging->gate, diag))
        return false;
    if (!list)
        return add_chip(judging, commanded, diag);
    if (commanded && strchr(list, ','))
        return diag_error(diag, NO_LOC, "--mcpu names several chips, but the command has -mcpu=%s",
                          commanded);
    for (char *rest = arena_string(&judging->arena, list); rest;) {
        const char *mcpu = strsep(&rest, ",");
        if (!add_chip(judging, mcpu + strspn(mcpu, " "), diag))
            return false;
    }
    return true;
}

bool judging_takes(const Judging *judging, uint64_t job)
{
    return job % judging->shard_count == judging->shard;
}

static json_t *make_row(const Judgement *judgement, const char *fingerprint)
{
    json_t *row = judgement_json(judgement);
    if (fingerprint)
        json_object_set_new(row, "fingerprint", json_text(fingerprint));
    return row;
}

bool judging_knows(const Judging *judging, const Judgement *judgement, const char *fingerprint)
{
    json_t *row = make_row(judgement, fingerprint);
    bool known = gate_excuse(&judging->gate, row);
    json_decref(row);
    return known;
}

void judging_investigate(const Judging *judging, const Source *source, const VerifyOptions *verify,
                         Judgement *judgement, Arena *arena)
{
    if (judging->save_folder)
        verify_shrink(source, verify, judgement, arena);
    if (judging->bisect)
        verify_bisect(source, verify, judgement, arena);
}

void judging_report(Judging *judging, const Judgement *judgement, const char *fingerprint,
                    bool is_news)
{
    const Console *console = judging->console;
    json_t *row = make_row(judgement, fingerprint);
    Text details = {0};
    Console into_details = console_into(&details);
    if (judging->gate.junit.path && judgement->verdict != VERDICT_MATCH)
        judgement_show(&into_details, judgement);
    gate_add(&judging->gate, row, text_string(&details));
    text_free(&details);
    if (judging->rows)
        json_array_append(judging->rows, row);
    if (judging->gate.json || is_news) {
        console_clear_progress(console);
        if (judging->gate.json)
            console_json(console, json_incref(row));
        else if (json_object_get(row, "known"))
            row_show(console, row);
        else
            judgement_show(console, judgement);
        console_flush(console);
    }
    json_decref(row);
}

void judging_free(Judging *judging)
{
    gate_free(&judging->gate);
    arena_free(&judging->arena);
}
