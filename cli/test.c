#include "cli/launch/invocation.h"
#include "cli/terminal.h"
#include "core/file.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

typedef struct {
    Arena arena;
    VEC(const char *) cases;
    VEC(Word) options; /* from the command line, for every case */
    bool json;
    WrittenFiles written;
} Batch;

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool collect_cases(Batch *batch, const char *path, Diag *diag)
{
    FTS *tree = fts_open((char *[]){arena_string(&batch->arena, path), NULL},
                         FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!tree)
        return diag_error_in(diag, path, "cannot open: %s", strerror(errno));
    bool ok = true;
    for (const FTSENT *entry; ok && (entry = fts_read(tree));) {
        bool is_folder =
            entry->fts_info == FTS_D || entry->fts_info == FTS_DP || entry->fts_info == FTS_DC;
        if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            ok =
                diag_error_in(diag, entry->fts_path, "cannot open: %s", strerror(entry->fts_errno));
        else if (!is_folder && file_has_extension(entry->fts_name, ".case"))
            VEC_PUSH_IN(&batch->arena, &batch->cases, arena_string(&batch->arena, entry->fts_path));
        else if (!is_folder && entry->fts_level == FTS_ROOTLEVEL)
            ok = diag_error_in(diag, path, "not a case file (NAME.case) or a folder");
    }
    fts_close(tree);
    return ok;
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
    return batch->cases.count ||
           diag_error(diag, NO_LOC,
                      "no case files (NAME.case) were found; usage: gcnsim test PATH...");
}

static void print_json(const char *path, const Report *report, const Diag *diag)
{
    json_t *object = report ? report_json(report) : json_pack("{ss}", "status", "error");
    json_object_set_new(object, "case", json_text(path));
    if (!report && diag->errors)
        json_object_set_new(object, "reason", json_text(diag_first_error(diag)->message));
    terminal_print_json(object);
}

static ExitStatus run_case(Batch *batch, const char *path, Diag *diag)
{
    Words words = {0};
    Invocation invocation = {0};
    ExitStatus status;
    bool ran = words_add_case(&words, path, diag);
    FOR_EACH(option, &batch->options)
        VEC_PUSH(&words.list, *option);
    ran = ran && invocation_parse(&invocation, &run_command, &words, &status, diag);
    batch->written.current_case = path;
    invocation.written = &batch->written;
    invocation.results.json |= batch->json;
    ran = ran && invocation_run(&invocation, &run_command, false, diag);
    status = ran ? report_status(&invocation.report) : EXIT_BAD_INPUT;
    terminal_clear_progress();
    if (batch->json) {
        print_json(path, ran ? &invocation.report : NULL, diag);
    } else {
        printf("%s%s%s %s\n", terminal_style(stdout, status ? STYLE_BAD : STYLE_GOOD),
               status ? "FAIL" : "ok  ", terminal_style(stdout, STYLE_PLAIN), path);
        if (ran)
            report_print_failures(&invocation.report);
    }
    terminal_print_diag(diag);
    invocation_free(&invocation);
    words_free(&words);
    return status;
}

/* Of the cases' exit statuses, the lowest that is not 0. */
static ExitStatus run_batch(Batch *batch, Diag *diag)
{
    ExitStatus overall = EXIT_OK;
    size_t failed = 0;
    for (size_t i = 0; i < batch->cases.count; i++) {
        terminal_progress(i, batch->cases.count, batch->cases.items[i]);
        ExitStatus status = run_case(batch, batch->cases.items[i], diag);
        failed += status != EXIT_OK;
        if (status != EXIT_OK && (overall == EXIT_OK || status < overall))
            overall = status;
    }
    if (!batch->json)
        printf("%zu passed, %zu failed\n", batch->cases.count - failed, failed);
    return overall;
}

static ExitStatus test(Words *words, Diag *diag)
{
    Invocation common;
    Batch batch = {0};
    ExitStatus status;
    if (invocation_parse(&common, &test_command, words, &status, diag)) {
        batch.json = common.results.json;
        status = make_batch(&batch, words, common.operands, diag) ? run_batch(&batch, diag)
                                                                  : EXIT_BAD_INPUT;
    }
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
                "gcnsim test kernels/ --check --mcpu gfx803\n",
    .run = test,
};
