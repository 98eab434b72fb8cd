#include "cli/diff_verdicts.h"

#include "cli/diff_signals.h"
#include "cli/terminal.h"
#include "core/file.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_TRIALS = 1000000, MOST_SECONDS = 86400, MOST_BLOCKS_SHOWN = 8 };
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

OptionGroup judging_options(Judging *judging, const LaunchRequest *request)
{
    *judging = (Judging){.verify.request = request,
                         .verify.subject.interruption = clean_up_on_signals(),
                         .shard_count = 1};
    return (OptionGroup){"Judging", options, COUNT_OF(options), apply, judging};
}

bool judging_takes(const Judging *judging, uint64_t job)
{
    return job % judging->shard_count == judging->shard;
}

static void set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, json_text(text));
}

static void set_number(json_t *object, const char *key, uint64_t number)
{
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

static void set_place(json_t *object, const char *key, const Place *place)
{
    if (!place->file)
        return;
    json_t *json = json_object();
    if (place->line)
        set_number(json, "line", place->line);
    if (place->has_pc)
        set_number(json, "pc", place->pc);
    set_text(json, "text", place->text);
    json_object_set_new(object, key, json);
}

static json_t *mismatch_json(const Mismatch *mismatch)
{
    json_t *json = json_object(), *inputs = json_array();
    set_text(json, "kind", mismatch->kind);
    set_text(json, "launch", mismatch->launch);
    for (size_t i = 0; i < mismatch->input_count; i++) {
        json_t *input = json_object();
        set_text(input, "name", mismatch->inputs[i].name);
        set_text(input, "value", mismatch->inputs[i].value);
        json_array_append_new(inputs, input);
    }
    json_object_set_new(json, "inputs", inputs);
    set_text(json, "where", mismatch->where);
    set_text(json, "expected", mismatch->expected);
    set_text(json, "actual", mismatch->actual);
    if (mismatch->lane != NO_LANE)
        set_number(json, "lane", (uint64_t)mismatch->lane);
    set_place(json, "reference", &mismatch->reference);
    set_place(json, "instruction", &mismatch->writer);
    set_place(json, "cause", &mismatch->producer);
    set_text(json, "fix", mismatch->fix);
    set_text(json, "disputed", mismatch->disputed);
    return json;
}

static void set_blocks(json_t *object, const Judgement *judgement)
{
    set_number(object, "blocks", judgement->blocks);
    set_number(object, "blocks_run", judgement->blocks - judgement->unrun_count);
    if (!judgement->unrun)
        return;
    json_t *list = json_array();
    for (size_t i = 0; i < judgement->unrun_count; i++) {
        json_t *block = json_object();
        set_text(block, "function", judgement->unrun[i].function);
        set_text(block, "label", judgement->unrun[i].label);
        set_number(block, "line", judgement->unrun[i].line);
        json_array_append_new(list, block);
    }
    json_object_set_new(object, "blocks_not_run", list);
}

json_t *judgement_json(const Judgement *judgement)
{
    json_t *json = json_object();
    set_text(json, "file", judgement->file);
    set_text(json, "function", judgement->function);
    set_text(json, "mcpu", judgement->mcpu);
    set_text(json, "verdict", verdict_name(judgement->verdict));
    set_number(json, "bytes_compared", judgement->bytes_compared);
    set_number(json, "bytes_dropped", judgement->bytes_dropped);
    set_number(json, "trials", judgement->trials);
    set_blocks(json, judgement);
    set_text(json, "reason", judgement->reason);
    if (judgement->mismatch)
        json_object_set_new(json, "mismatch", mismatch_json(judgement->mismatch));
    set_text(json, "case", judgement->case_path);
    return json;
}

static Style verdict_style(Verdict verdict)
{
    switch (verdict) {
    case VERDICT_MATCH: return STYLE_GOOD;
    case VERDICT_MISMATCH: return STYLE_BAD;
    case VERDICT_VACUOUS: return STYLE_DIM;
    default: return STYLE_WARNING;
    }
}

static void print_label(const char *label)
{
    printf("  %s%-12s%s", terminal_style(stdout, STYLE_DIM), label,
           terminal_style(stdout, STYLE_PLAIN));
}

static void print_place(const char *label, const Place *place)
{
    if (!place->file)
        return;
    Text where = {0};
    place_render(place, &where);
    print_label(label);
    printf("%s  %s(%s)%s\n", place->text ? place->text : "", terminal_style(stdout, STYLE_DIM),
           text_string(&where), terminal_style(stdout, STYLE_PLAIN));
    text_free(&where);
}

static void print_mismatch(const Mismatch *mismatch)
{
    print_label("launch");
    puts(mismatch->launch);
    for (size_t i = 0; i < mismatch->input_count; i++) {
        print_label(i == 0 ? "input" : "");
        printf("%s = %s\n", mismatch->inputs[i].name, mismatch->inputs[i].value);
    }
    if (!mismatch->where) {
        print_place("at", &mismatch->writer);
        print_place("after", &mismatch->producer);
        if (mismatch->fix) {
            print_label("fix");
            puts(mismatch->fix);
        }
        return;
    }
    print_label("expected");
    printf("%s = %s\n", mismatch->where, mismatch->expected);
    print_place("  from", &mismatch->reference);
    print_label("actual");
    printf("%s = %s%s%s\n", mismatch->where, terminal_style(stdout, STYLE_BAD), mismatch->actual,
           terminal_style(stdout, STYLE_PLAIN));
    print_place("  made by", &mismatch->producer);
    print_place("  from", &mismatch->writer);
}

static void print_unrun_blocks(const Judgement *judgement)
{
    print_label("never ran");
    printf("%zu of %zu blocks:", judgement->unrun_count, judgement->blocks);
    for (size_t i = 0; i < MIN_OF(judgement->unrun_count, MOST_BLOCKS_SHOWN); i++) {
        const BlockName *block = &judgement->unrun[i];
        printf("%s %s%s%sline %" PRIu32 "%s", i ? "," : "", block->label ? "%" : "",
               block->label ? block->label : "", block->label ? " (" : "", block->line,
               block->label ? ")" : "");
    }
    puts(judgement->unrun_count > MOST_BLOCKS_SHOWN ? ", ..." : "");
}

static void print_judgement(const Judgement *judgement)
{
    printf("%s%s%s: %s @%s (%s): ", terminal_style(stdout, verdict_style(judgement->verdict)),
           verdict_name(judgement->verdict), terminal_style(stdout, STYLE_PLAIN), judgement->file,
           judgement->function, judgement->mcpu);
    if (judgement->reason)
        puts(judgement->reason);
    else
        printf("%" PRIu64 " byte%s in %" PRIu32 " trial%s\n", judgement->bytes_compared,
               plural(judgement->bytes_compared), judgement->trials, plural(judgement->trials));
    if (judgement->verdict == VERDICT_MATCH && judgement->unrun_count)
        print_unrun_blocks(judgement);
    if (!judgement->mismatch)
        return;
    print_mismatch(judgement->mismatch);
    if (judgement->case_path) {
        print_label("saved as");
        puts(judgement->case_path);
    }
    putchar('\n');
}

void judging_report(Judging *judging, const Judgement *judgement)
{
    judging->counts[judgement->verdict]++;
    if (!judging->json && !judging->verbose && judgement->verdict == VERDICT_MATCH &&
        !judgement->unrun_count)
        return;
    terminal_clear_progress();
    if (judging->json)
        terminal_print_json(judgement_json(judgement));
    else
        print_judgement(judgement);
    fflush(stdout);
}

static void print_totals(const Judging *judging, uint64_t total)
{
    printf("%" PRIu64 " function%s", total, plural(total));
    const char *separator = ": ";
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (!judging->counts[verdict])
            continue;
        printf("%s%s%" PRIu64 " %s%s", separator, terminal_style(stdout, verdict_style(verdict)),
               judging->counts[verdict], verdict_name(verdict),
               terminal_style(stdout, STYLE_PLAIN));
        separator = ", ";
    }
    putchar('\n');
}

ExitStatus judging_finish(const Judging *judging)
{
    const uint64_t *counts = judging->counts;
    uint64_t total = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        total += counts[verdict];
    terminal_clear_progress();
    if (!judging->json)
        print_totals(judging, total);
    if (counts[VERDICT_MISMATCH])
        return EXIT_MISMATCH;
    bool all_sound = counts[VERDICT_MATCH] + counts[VERDICT_VACUOUS] == total;
    return counts[VERDICT_MATCH] && (all_sound || !judging->strict) ? EXIT_OK : EXIT_BAD_INPUT;
}

void judging_free(Judging *judging)
{
    arena_free(&judging->arena);
}
