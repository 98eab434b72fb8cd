#include "api/run/invocation.h"
#include "cli/command.h"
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

static gcnsim_status run_case(Batch *batch, const char *path, const Console *console, Diag *diag)
{
    Words words = {0};
    Invocation invocation;
    OptionGroup groups[INVOCATION_GROUPS];
    Operands operands;
    gcnsim_status status;
    bool ran = words_add_case(&words, path, diag);
    FOR_EACH(option, &batch->options)
        VEC_PUSH(&words.list, *option);
    invocation_options(&invocation, &words, groups);
    ran = ran &&
          command_parse(&run_command, groups, COUNT_OF(groups), &words, &operands, &status, diag);
    batch->written.current_case = path;
    invocation.written = &batch->written;
    invocation.results.json |= batch->json;
    invocation.results.trace_stream = invocation.results.json ? stderr : NULL;
    const char *program = ran ? command_one_file(&run_command, &words, operands, diag) : NULL;
    ran = program && invocation_run(&invocation, program, diag);
    status = ran ? report_status(&invocation.report) : GCNSIM_ERROR;
    console_clear_progress(console);
    if (batch->json) {
        console_json(console, report_case_json(path, ran ? &invocation.report : NULL, diag));
    } else {
        printf("%s%s%s %s\n", console_style(console, status ? STYLE_BAD : STYLE_GOOD),
               status ? "FAIL" : "ok  ", console_style(console, STYLE_PLAIN), path);
        if (ran)
            report_show_failures(&invocation.report, console);
    }
    console_take_diag(console, diag);
    invocation_free(&invocation);
    words_free(&words);
    return status;
}

/* Of the cases' exit statuses, the lowest that is not 0. */
static gcnsim_status run_batch(Batch *batch, const Console *console, Diag *diag)
{
    gcnsim_status overall = GCNSIM_OK;
    size_t failed = 0;
    for (size_t i = 0; i < batch->cases.count; i++) {
        console_progress(console, i, batch->cases.count, batch->cases.items[i]);
        gcnsim_status status = run_case(batch, batch->cases.items[i], console, diag);
        failed += status != GCNSIM_OK;
        if (status != GCNSIM_OK && (overall == GCNSIM_OK || status < overall))
            overall = status;
    }
    if (!batch->json)
        printf("%zu passed, %zu failed\n", batch->cases.count - failed, failed);
    return overall;
}

static gcnsim_status test(Words *words, const Console *console, Diag *diag)
{
    Invocation common;
    Batch batch = {0};
    gcnsim_status status;
    OptionGroup groups[INVOCATION_GROUPS];
    Operands operands;
    invocation_options(&common, words, groups);
    if (command_parse(&test_command, groups, COUNT_OF(groups), words, &operands, &status, diag)) {
        batch.json = common.results.json;
        status = make_batch(&batch, words, operands, diag) ? run_batch(&batch, console, diag)
                                                           : GCNSIM_ERROR;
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
