#include "api/clang/clang.h"

#include "core/case_text.h"
#include "core/file.h"
#include "core/limits.h"
#include "frontend/verify/compiler/folder.h"
#include "frontend/verify/compiler/process.h"

#include <errno.h>
#include <string.h>

enum { CLANG_SECONDS = 1800 };

bool clang_open(Clang *clang, const char *command, Text *problem)
{
    if (!toolchain_find(&clang->toolchain, command, &clang->target, &clang->arena, problem))
        return false;
    clang->cache = cache_folder(&clang->arena);
    return clang_make_folder(clang, problem);
}

bool clang_make_folder(Clang *clang, Text *problem)
{
    const char *base = getenv("TMPDIR");
    base = base && *base == '/' ? base : "/tmp";
    clang->folder = mkdtemp(arena_printf(&clang->arena, "%s/gcnsim-XXXXXX", base));
    if (!clang->folder)
        text_printf(problem, "cannot make a folder for clang in %s: %s", base, strerror(errno));
    return clang->folder != NULL;
}

void clang_close(Clang *clang)
{
    if (clang->folder)
        folder_remove(clang->folder);
    arena_free(&clang->arena);
}

ClangStep step_start_without_target(Clang *clang)
{
    const WordList *command = &clang->toolchain.clang;
    ClangStep step = {.clang = clang, .key = key_start()};
    key_add_installed_file(&step.key, command->items[0]);
    key_add_string(&step.key, getenv("CCC_OVERRIDE_OPTIONS"));
    step_add_list(&step, command->items, command->count);
    STEP_ADD(&step, "-mcode-object-version=5", "-nogpulib", "-fno-color-diagnostics",
             "-fno-crash-diagnostics");
    if (target_wave_lanes(&clang->target) == 64)
        STEP_ADD(&step, "-mwavefrontsize64");
    return step;
}

ClangStep step_start(Clang *clang)
{
    char id[TARGET_ID_SIZE];
    ClangStep step = step_start_without_target(clang);
    STEP_ADD(&step, "--target=amdgcn-amd-amdhsa",
             arena_printf(&clang->arena, "-mcpu=%s", target_id(&clang->target, id)));
    return step;
}

void step_add_list(ClangStep *step, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        VEC_PUSH_IN(&step->clang->arena, &step->words, words[i]);
        key_add_string(&step->key, words[i]);
    }
}

static const char *new_path(Clang *clang, const char *ending)
{
    return arena_printf(&clang->arena, "%s/%u%s", clang->folder, ++clang->files, ending);
}

const char *step_write(ClangStep *step, const char *ending, const Text *contents)
{
    const char *path = new_path(step->clang, ending);
    Diag diag = {0};
    key_add(&step->key, contents->data, contents->length);
    step->failed |= !file_write(path, contents->data, contents->length, &diag);
    diag_render(&diag, false, step->clang->log);
    diag_free(&diag);
    return path;
}

void step_add_file(ClangStep *step, const char *ending, const Text *contents)
{
    const char *path = step_write(step, ending, contents);
    VEC_PUSH_IN(&step->clang->arena, &step->words, path);
}

static bool explain_end(ProcessStatus status, const char *command, Text *log)
{
    /* A program that reaps its own children takes the status away. clang leaves no output if it
     * fails, so that tells instead. */
    if (status.end == PROCESS_NOT_STARTED && status.code == ECHILD)
        return true;
    if (status.end == PROCESS_NOT_STARTED)
        text_printf(log, "error: cannot run %s: %s\n", command, strerror(status.code));
    else if (status.end == PROCESS_SIGNALLED)
        text_printf(log, "error: %s was ended by signal %d\n", command, status.code);
    else if (status.end != PROCESS_EXITED)
        text_printf(log, "error: %s was stopped after %d seconds\n", command, CLANG_SECONDS);
    else if (status.code && !log->length)
        text_printf(log, "error: %s ended with status %d\n", command, status.code);
    return status.end == PROCESS_EXITED && !status.code;
}

static bool run_clang(ClangStep *step, Text *output, Text *log)
{
    Clang *clang = step->clang;
    const char *path = new_path(clang, ".out");
    VEC_PUSH_IN(&clang->arena, &step->words, "-o");
    VEC_PUSH_IN(&clang->arena, &step->words, path);
    for (size_t i = 0; clang->commands && i < step->words.count; i++) {
        const char *word = step->words.items[i];
        (strpbrk(word, " \t\n\"'\\$`&|;<>()*?#") ? case_add_word : text_add)(clang->commands, word);
        text_add_char(clang->commands, i + 1 < step->words.count ? ' ' : '\n');
    }
    VEC_PUSH_IN(&clang->arena, &step->words, NULL);
    Process process = {
        .words = step->words.items, .temporary_folder = clang->folder, .seconds = CLANG_SECONDS};
    Diag diag = {0};
    bool ok = explain_end(process_run(&process, log), process.words[0], log) &&
              file_read(path, LIMIT_OBJECT_FILE_BYTES, output, &diag);
    diag_render(&diag, false, log);
    diag_free(&diag);
    return ok;
}

bool step_run(ClangStep *step, Text *output)
{
    Clang *clang = step->clang;
    const char *cache = step->reads_unknown_files ? NULL : clang->cache;
    if (step->failed)
        return false;
    if (cache && cache_load(cache, &step->key, output, clang->log))
        return true;
    Text log = {0};
    bool ok = run_clang(step, output, &log);
    if (ok && cache)
        cache_store(cache, &step->key, output, text_string(&log));
    text_add(clang->log, text_string(&log));
    text_free(&log);
    return ok;
}
