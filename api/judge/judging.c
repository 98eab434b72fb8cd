#include "api/judge/judging.h"

#include "api/judge/verdicts.h"
#include "core/file.h"

#include <errno.h>

enum { MOST_TRIALS = 1000000, MOST_SECONDS = 86400 };
enum { AGAINST, TIME_LIMIT, TRIALS, SAVE, SHARD, STRICT, JSON, VERBOSE };

static const Option options[] = {
    {AGAINST, "against", 0, "WHAT",
     "own (default), a compiler's command line, compiled code, or other IR"},
    {TIME_LIMIT, "time-limit", 0, "SECONDS", "for one run of the compiler (default 20)"},
    {TRIALS, "trials", 0, "N", "sets of inputs (default: more for cheaper functions)"},
    {SAVE, "save", 0, "DIR", "shrink each mismatch, and keep it as a case file"},
    {SHARD, "shard", 0, "I/N", "take every Nth function, from the Ith"},
    {STRICT, "strict", 0, NULL, "exit 2 unless every verdict is match or vacuous"},
    {JSON, "json", 0, NULL, "print one JSON line per function"},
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
        if (!option_number(value, "--time-limit", 1, MOST_SECONDS, &number, diag))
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
    case STRICT: judging->strict = true; return true;
    case JSON: judging->json = true; return true;
    default: judging->verbose = true; return true;
    }
}

OptionGroup judging_options(Judging *judging, const LaunchRequest *request, const Console *console)
{
    *judging = (Judging){.verify.request = request, .console = console, .shard_count = 1};
    return (OptionGroup){"Judging", options, COUNT_OF(options), apply, judging};
}

bool judging_takes(const Judging *judging, uint64_t job)
{
    return job % judging->shard_count == judging->shard;
}

void judging_investigate(const Judging *judging, const Source *source, const VerifyOptions *verify,
                         Judgement *judgement, Arena *arena)
{
    if (judging->save_folder)
        verify_shrink(source, verify, judgement, arena);
}

void judging_count(Judging *judging, const Judgement *judgement)
{
    judging->counts[judgement->verdict]++;
    if (judging->rows)
        json_array_append_new(judging->rows, judgement_json(judgement));
}

void judging_report(Judging *judging, const Judgement *judgement)
{
    judging_count(judging, judgement);
    if (!judging->json && !judging->verbose && judgement->verdict == VERDICT_MATCH &&
        !judgement->unrun_count)
        return;
    console_clear_progress(judging->console);
    if (judging->json)
        console_json(judging->console, judgement_json(judgement));
    else
        judgement_show(judging->console, judgement);
    console_flush(judging->console);
}

gcnsim_status judging_finish(const Judging *judging)
{
    const uint64_t *counts = judging->counts;
    uint64_t total = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        total += counts[verdict];
    console_clear_progress(judging->console);
    if (!judging->json)
        verdict_totals_show(judging->console, counts, total);
    if (counts[VERDICT_MISMATCH])
        return GCNSIM_FINDING;
    bool all_sound = counts[VERDICT_MATCH] + counts[VERDICT_VACUOUS] == total;
    return counts[VERDICT_MATCH] && (all_sound || !judging->strict) ? GCNSIM_OK : GCNSIM_ERROR;
}

void judging_free(Judging *judging)
{
    arena_free(&judging->arena);
}
