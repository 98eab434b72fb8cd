#include "api/judge/junit.h"
#include "api/judge/recompile.h"
#include "cli/command.h"
#include "cli/diff_signals.h"
#include "core/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Arena arena;
    Paths cases, crashes;
    VEC(Word) options;            /* from the command line, for every case */
    const LaunchRequest *request; /* from those alone */
    bool json, recompiles;
    Subject compiler;
    Junit junit;
    WrittenFiles written;
} Batch;

enum { AGAINST, TIME_LIMIT, JUNIT };
enum { TEST_GROUPS = INVOCATION_GROUPS + 1 };

static const Option options[] = {
    {AGAINST, "against", 0, "COMMAND", "first compile each saved finding's IR again, with this"},
    {TIME_LIMIT, "time-limit", 0, "SECONDS", "for one run of that compiler (default 20)"},
    JUNIT_OPTION(JUNIT),
};

static bool choose_compiler(Batch *batch, const Word *value, Diag *diag)
{
    batch->recompiles = true;
    batch->compiler.interruption = clean_up_on_signals();
    if (!string_equal(value->text, "-") &&
        !subject_parse(&batch->arena, value->text, value->loc, &batch->compiler, diag))
        return false;
    return (!string_equal(value->text, "-") && batch->compiler.kind != SUBJECT_COMPILED &&
            batch->compiler.kind != SUBJECT_IR) ||
           diag_error(diag, value->loc, "test needs a compiler for --against, not the file '%s'",
                      value->text);
}

/* Each case sees the command line again, and then there is no batch. */
static bool apply(void *state, int id, const Word *value, Diag *diag)
{
    Batch *batch = state;
    uint64_t seconds;
    if (value->loc.file)
        return diag_error(diag, value->loc, "--%s belongs on the command line", options[id].name);
    if (!batch)
        return true;
    if (id != TIME_LIMIT)
        return id == JUNIT ? junit_set_path(&batch->junit, value, diag)
                           : choose_compiler(batch, value, diag);
    if (!option_number(value, "--time-limit", 1, MOST_COMPILER_SECONDS, &seconds, diag))
        return false;
    batch->compiler.seconds = (unsigned)seconds;
    return true;
}

static void test_options(Batch *batch, Invocation *invocation, Words *words,
                         OptionGroup groups[TEST_GROUPS])
{
    groups[0] = (OptionGroup){"Testing", options, COUNT_OF(options), apply, batch};
    invocation_options(invocation, words, groups + 1);
}

static bool collect_cases(Batch *batch, const char *path, Diag *diag)
{
    if (path_is_folder(path))
        return tree_list(path, ".case", &batch->arena, &batch->cases, diag) &&
               (!batch->recompiles ||
                find_saved_crashes(path, &batch->arena, &batch->crashes, diag));
    if (access(path, F_OK) != 0)
        return diag_error_in(diag, path, "cannot open: %s", strerror(errno));
    VEC_PUSH_IN(&batch->arena, &batch->cases, arena_string(&batch->arena, path));
    return file_has_extension(path, ".case") ||
           diag_error_in(diag, path, "not a case file (NAME.case) or a folder");
}

static bool make_batch(Batch *batch, const Words *words, Operands operands, Diag *diag)
{
    size_t next = 0;
    FOR_EACH(word, &words->list) {
        if (next == operands.count || word->text != operands.items[next].text) {
            VEC_PUSH_IN(&batch->arena, &batch->options, *word);
            continue;
        }
        next++;
        /* After `@NAME.case`, the operand is that case's program. */
        if (!collect_cases(batch, word->loc.file ? word->loc.file->name : word->text, diag))
            return false;
    }
    FOR_EACH(path, &batch->cases)
        if (!junit_spares(&batch->junit, *path, diag))
            return false;
    return batch->cases.count || batch->crashes.count ||
           diag_error(diag, NO_LOC,
                      "no case files (NAME.case) were found; usage: gcnsim test PATH...");
}

/* `report` is NULL if the case could not be run. */
static void add_test(Batch *batch, const char *path, const Report *report, const Diag *diag)
{
    Text details = {0};
    Console into_details = console_into(&details);
    if (report)
        report_show_failures(report, &into_details);
    const char *all = text_string(&details);
    const char *first_line = arena_substring(&batch->arena, all, strcspn(all, "\n"));
    bool failed = report && report_status(report) != GCNSIM_OK;
    if (!report && diag->errors)
        junit_add_errors(&batch->junit, "gcnsim test", path, diag);
    else
        junit_add(&batch->junit,
                  (JunitTest){"gcnsim test", path, failed ? JUNIT_FAILED : JUNIT_PASSED, first_line,
                              all});
    text_free(&details);
}

static gcnsim_status conclude(Batch *batch, const char *path, const Report *report,
                              const Console *console, Diag *diag)
{
    gcnsim_status status = report ? report_status(report) : diag->errors ? GCNSIM_ERROR : GCNSIM_OK;
    console_clear_progress(console);
    if (batch->json) {
        console_json(console, report || diag->errors
                                  ? report_case_json(path, report, diag)
                                  : json_pack("{so ss}", "case", json_text(path), "status", "ok"));
    } else {
        printf("%s%s%s %s\n", console_style(console, status ? STYLE_BAD : STYLE_GOOD),
               status ? "FAIL" : "ok  ", console_style(console, STYLE_PLAIN), path);
        if (report)
            report_show_failures(report, console);
    }
    if (batch->junit.path)
        add_test(batch, path, report, diag);
    console_take_diag(console, diag);
    return status;
}

static gcnsim_status run_case(Batch *batch, const char *path, const Console *console, Diag *diag)
{
    Words words = {0};
    Invocation invocation;
    OptionGroup groups[TEST_GROUPS];
    Operands operands;
    gcnsim_status status;
    bool ran = words_add_case(&words, path, diag);
    FOR_EACH(option, &batch->options)
        VEC_PUSH(&words.list, *option);
    test_options(NULL, &invocation, &words, groups);
    ran = ran &&
          command_parse(&run_command, groups, COUNT_OF(groups), &words, &operands, &status, diag);
    batch->written.current_case = path;
    invocation.written = &batch->written;
    invocation.results.json |= batch->json;
    invocation.results.trace_stream = invocation.results.json ? stderr : NULL;
    const char *program = ran ? command_one_file(&run_command, &words, operands, diag) : NULL;
    ran = program && (batch->recompiles ? invocation_run_recompiled(&invocation, &batch->compiler,
                                                                    path, program, diag)
                                        : invocation_run(&invocation, program, diag));
    if (!ran && !diag->errors)
        diag_error_in(diag, path, "this case runs nothing");
    status = conclude(batch, path, ran ? &invocation.report : NULL, console, diag);
    invocation_free(&invocation);
    words_free(&words);
    return status;
}

static gcnsim_status retry_crash(Batch *batch, const char *path, const Console *console, Diag *diag)
{
    compiles_again(&batch->compiler, path, batch->request, diag);
    return conclude(batch, path, NULL, console, diag);
}

/* Of the cases' exit statuses, the lowest that is not 0. */
static gcnsim_status run_batch(Batch *batch, const Console *console, Diag *diag)
{
    gcnsim_status overall = GCNSIM_OK;
    size_t failed = 0, count = batch->cases.count + batch->crashes.count;
    for (size_t i = 0; i < count; i++) {
        bool is_case = i < batch->cases.count;
        const char *path =
            is_case ? batch->cases.items[i] : batch->crashes.items[i - batch->cases.count];
        console_progress(console, i, count, path);
        gcnsim_status status = (is_case ? run_case : retry_crash)(batch, path, console, diag);
        failed += status != GCNSIM_OK;
        if (status != GCNSIM_OK && (overall == GCNSIM_OK || status < overall))
            overall = status;
    }
    if (!batch->json)
        printf("%zu passed, %zu failed\n", count - failed, failed);
    return junit_write(&batch->junit, "gcnsim test", diag) || overall ? overall : GCNSIM_ERROR;
}

static gcnsim_status test(Words *words, const Console *console, Diag *diag)
{
    Invocation common;
    Batch batch = {.request = &common.request, .compiler.seconds = DEFAULT_COMPILER_SECONDS};
    gcnsim_status status;
    OptionGroup groups[TEST_GROUPS];
    Operands operands;
    test_options(&batch, &common, words, groups);
    if (command_parse(&test_command, groups, COUNT_OF(groups), words, &operands, &status, diag)) {
        batch.json = common.results.json;
        status = make_batch(&batch, words, operands, diag) ? run_batch(&batch, console, diag)
                                                           : GCNSIM_ERROR;
    }
    junit_free(&batch.junit);
    name_map_free(&batch.written.cases);
    arena_free(&batch.written.arena);
    arena_free(&batch.arena);
    invocation_free(&common);
    return status;
}

const Command test_command = {
    .name = "test",
    .operands = "PATH...",
    .summary = "Run case files, and those under folders; options apply to every case",
    .examples = "gcnsim test saxpy.case\n"
                "gcnsim test kernels/ --check --mcpu gfx803\n"
                "gcnsim test bugs/ --against llc --junit results.xml\n",
    .run = test,
};
