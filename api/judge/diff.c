#include "api/judge/diff.h"

#include "api/clang/source.h"
#include "api/options/assembly.h"
#include "api/options/launch.h"
#include "api/options/source.h"
#include "core/file.h"
#include "core/parallel.h"
#include "core/tree.h"
#include "frontend/load.h"
#include "frontend/verify/mismatch/keep.h"
#include "isa/target.h"

#include <ctype.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { MOST_NAME_BYTES = 100 };

typedef struct Differ Differ;

/* One file on one chip. */
typedef struct {
    Differ *differ;
    const char *path, *mcpu;
    Source *source;     /* NULL if it could not be read */
    uint64_t first_job; /* the number, over all files, of its first function */
    uint64_t share;     /* how many of its functions this shard takes */
    Judgements judgements;
    Diag diag;
    bool done;
} File;

struct Differ {
    Judging *judging;
    const LaunchRequest *request;
    File *files;
    size_t file_count;
    atomic_size_t next_file;

    pthread_mutex_t lock; /* of the rest, and of the console */
    size_t printed_files;
    uint64_t judged, total;
    bool bad_input;
    Arena arena;
};

static bool is_in_shard(void *context, size_t position)
{
    const File *file = context;
    return judging_takes(file->differ->judging, file->first_job + position);
}

static void show_progress(void *context)
{
    File *file = context;
    Differ *differ = file->differ;
    pthread_mutex_lock(&differ->lock);
    console_progress(differ->judging->console, ++differ->judged, differ->total, file->source->name);
    pthread_mutex_unlock(&differ->lock);
}

static void add_name_part(Text *name, const char *part, size_t length)
{
    for (size_t i = 0; i < MIN_OF(length, MOST_NAME_BYTES); i++) {
        bool plain = isalnum((unsigned char)part[i]) || (name->length && strchr(".-", part[i]));
        text_add_char(name, plain ? part[i] : '_');
    }
}

/* FILE.FUNCTION, in characters that need no quoting. */
static const char *case_name(Arena *arena, const Judgement *judgement)
{
    const char *slash = strrchr(judgement->file, '/'), *base = slash ? slash + 1 : judgement->file;
    Text name = {0};
    add_name_part(&name, base,
                  strlen(base) - (file_has_extension(base, ".ll") ? strlen(".ll") : 0));
    add_name_part(&name, ".", 1);
    add_name_part(&name, judgement->function, strlen(judgement->function));
    const char *kept = arena_string(arena, name.data);
    text_free(&name);
    return kept;
}

/* Source code is compiled for the chip and the wave size that it will be judged on. */
static Source *load_ir(File *file, const char *path)
{
    const Judging *judging = file->differ->judging;
    LaunchRequest request = *file->differ->request;
    request.mcpu = file->mcpu;
    request.wave_lanes =
        request.wave_lanes ? request.wave_lanes : judging->verify.subject.wave_lanes;
    request.source.verbose = judging->verbose;
    return source_load_ir(path, &request, &file->diag);
}

/* Source code or bitcode after --against is judged as the IR that it gives. */
static bool translate_subject(File *file, Subject *subject)
{
    if (subject->kind != SUBJECT_COMPILED || subject->piped || !needs_llvm(subject->text, "", 0))
        return true;
    Source *other = load_ir(file, subject->text);
    Arena *arena = &file->judgements.arena;
    if (other) {
        Text ir = {.data = arena_string(arena, other->text), .length = other->size};
        subject->kind = SUBJECT_IR;
        subject->text = arena_string(arena, other->name);
        subject->piped = arena_copy(arena, &ir, sizeof ir);
    }
    source_free(other);
    return other != NULL;
}

/* --kernel may give a function's name in C++. */
static const char *symbol_for(File *file, const char *name)
{
    Diag ignored = {0};
    IrModule *module = name && strstr(file->source->text, "@_Z")
                           ? ir_parse_tolerant(file->source, &ignored)
                           : NULL;
    const IrFunction *function = module ? choose_ir_function(module, name, &ignored) : NULL;
    name = function ? arena_string(&file->judgements.arena, function->name) : name;
    ir_module_free(module);
    diag_free(&ignored);
    return name;
}

/* False if it could not be saved. */
static bool follow_up(File *file, const VerifyOptions *options, Judgement *judgement)
{
    const Judging *judging = file->differ->judging;
    Arena *arena = &file->judgements.arena;
    const char *path = judgement->file, *name = case_name(arena, judgement);
    /* The places that are found now are in the IR, which source code is not. */
    judgement->file = file->source->name;
    judging_investigate(judging, file->source, options, judgement, arena);
    bool ok = !judging->save_folder || verify_keep(file->source, options, judgement,
                                                   judging->save_folder, name, arena, &file->diag);
    judgement->file = path;
    return ok;
}

static void judge_file(File *file, unsigned threads)
{
    Differ *differ = file->differ;
    LaunchRequest request = *differ->request;
    request.threads = threads;
    request.mcpu = request.mcpu ? file->mcpu : NULL;
    VerifyOptions options = differ->judging->verify;
    options.request = &request;
    options.wanted = is_in_shard;
    options.judged = show_progress;
    options.context = file;
    request.kernel = symbol_for(file, request.kernel);
    if (translate_subject(file, &options.subject))
        verify_module(file->source, &options, &file->judgements, &file->diag);
    FOR_EACH(judgement, &file->judgements.list)
        judgement->file = file_display_name(file->path);
    FOR_EACH(judgement, &file->judgements.list)
        if ((judgement->mismatch || judgement->crash) &&
            !judging_knows(differ->judging, judgement, NULL) &&
            !follow_up(file, &options, judgement))
            break;
}

/* Files are printed in the order given, each as soon as those before it are. */
static void print_finished(Differ *differ)
{
    while (differ->printed_files < differ->file_count &&
           differ->files[differ->printed_files].done) {
        File *file = &differ->files[differ->printed_files++];
        FOR_EACH(judgement, &file->judgements.list)
            judging_report(differ->judging, judgement, NULL,
                           differ->judging->verbose || judgement->verdict != VERDICT_MATCH ||
                               judgement->unrun_count);
        junit_add_errors(&differ->judging->gate.junit, file->path, "reading the file", &file->diag);
        differ->bad_input |= file->diag.errors != 0;
        if (file->diag.entries.count)
            console_clear_progress(differ->judging->console);
        console_take_diag(differ->judging->console, &file->diag);
        judgements_free(&file->judgements);
        source_free(file->source);
    }
}

static void work(void *context, unsigned worker UNUSED)
{
    Differ *differ = context;
    unsigned cores = parallel_width(differ->request->threads, UINT64_MAX);
    for (size_t i; (i = atomic_fetch_add(&differ->next_file, 1)) < differ->file_count;) {
        File *file = &differ->files[i];
        /* The last files spread their functions over the cores that fall idle. */
        size_t left = differ->file_count - i;
        if (file->source && (file->share || differ->judging->shard_count == 1))
            judge_file(file, (unsigned)divide_up(cores, left));
        pthread_mutex_lock(&differ->lock);
        file->done = true;
        print_finished(differ);
        pthread_mutex_unlock(&differ->lock);
    }
}

static bool list_paths(Differ *differ, Operands operands, Paths *paths, Diag *diag)
{
    for (size_t i = 0; i < operands.count; i++) {
        const char *path = word_path(&differ->arena, &operands.items[i]);
        size_t before = paths->count;
        if (!path_is_folder(path))
            VEC_PUSH_IN(&differ->arena, paths, path);
        else if (!tree_list(path, ".ll", &differ->arena, paths, diag))
            return false;
        if (paths->count == before)
            return diag_error_in(diag, path, "this folder holds no file of IR (NAME.ll)");
        if (string_equal(path, "-") && differ->judging->verify.subject.piped)
            return diag_error(diag, NO_LOC, "standard input cannot hold both the IR and --against");
        if (string_equal(path, "-") && differ->judging->chips.count > 1)
            return diag_error(diag, NO_LOC, "IR from standard input can be judged on one chip");
    }
    FOR_EACH(path, paths)
        if (!junit_spares(&differ->judging->gate.junit, *path, diag))
            return false;
    return true;
}

static void load_files(Differ *differ, const Paths *paths)
{
    uint64_t jobs = 0;
    differ->files = ARENA_NEW(&differ->arena, File, paths->count * differ->judging->chips.count);
    FOR_EACH(chip, &differ->judging->chips)
        FOR_EACH(path, paths) {
            File *file = &differ->files[differ->file_count++];
            *file = (File){.differ = differ, .path = *path, .mcpu = *chip, .first_job = jobs};
            file->source = load_ir(file, *path);
            for (size_t n = file->source ? verify_count_definitions(file->source) : 0; n; n--)
                file->share += judging_takes(differ->judging, jobs++);
            differ->total += file->share;
        }
}

static bool check_usage(const Differ *differ, Operands operands, Diag *diag)
{
    if (!operands.count)
        return diag_error(diag, NO_LOC,
                          "diff needs at least one file of IR; see gcnsim diff --help");
    if (differ->request->settings.count)
        return diag_error(diag, differ->request->settings.items[0].loc,
                          "IR has no registers for --set; pin an input with --arg or --buf");
    FOR_EACH(placement, &differ->request->placements)
        if (placement->kind != PLACEMENT_OFFSET || placement->is_signed)
            return diag_error(diag, placement->loc,
                              "diff chooses where buffers lie, so it takes no --buf-address, "
                              "--buf-alias or offset with a sign");
    FOR_EACH(given, &differ->request->arguments)
        if (given->key[0] == '@')
            return diag_error(diag, given->loc,
                              "diff fills declared variables, so it takes no --variable");
    if (differ->request->returns)
        return diag_error(diag, NO_LOC,
                          "IR says what a function returns, so diff takes no --returns");
    if (differ->request->garbage_seed)
        return diag_error(diag, NO_LOC, "diff draws its own junk; --seed gives other inputs");
    return judging_settle(differ->judging, diag);
}

static gcnsim_status diff_files(Differ *differ, Operands operands, Diag *diag)
{
    Gate *gate = &differ->judging->gate;
    bool is_whole = differ->judging->shard_count == 1;
    Paths paths = {0};
    if (!list_paths(differ, operands, &paths, diag))
        return GCNSIM_ERROR;
    load_files(differ, &paths);
    parallel_run(parallel_width(differ->request->threads, differ->file_count), work, differ);
    console_clear_progress(differ->judging->console);
    if (!gate_total(gate) && (differ->bad_input || is_whole)) {
        if (!differ->bad_input && differ->request->kernel)
            diag_error(diag, NO_LOC, "no function named '%s' is defined", differ->request->kernel);
        else if (!differ->bad_input)
            diag_error(diag, NO_LOC, "no function is defined, so there is nothing to judge");
        junit_add_errors(&gate->junit, gate->suite, "finding functions", diag);
        junit_write(&gate->junit, gate->suite, diag);
        return GCNSIM_ERROR;
    }
    if (is_whole && !differ->request->kernel)
        gate_mention_removed(gate);
    gcnsim_status status = gate_finish(gate, diag);
    return status == GCNSIM_OK && differ->bad_input ? GCNSIM_ERROR : status;
}

void diff_options(DiffJob *job, const Console *console, OptionGroup groups[DIFF_GROUPS])
{
    judging_options(&job->judging, "gcnsim diff", &job->request, console, groups);
    groups[JUDGING_GROUPS] = launch_options(&job->request);
    groups[JUDGING_GROUPS + 1] = assembly_options(&job->request);
    groups[JUDGING_GROUPS + 2] = source_options(&job->request, OWN_INCLUDE | OWN_VERBOSE);
}

gcnsim_status diff_run(DiffJob *job, Operands files, Diag *diag)
{
    Differ differ = {
        .judging = &job->judging, .request = &job->request, .lock = PTHREAD_MUTEX_INITIALIZER};
    gcnsim_status status =
        check_usage(&differ, files, diag) ? diff_files(&differ, files, diag) : GCNSIM_ERROR;
    arena_free(&differ.arena);
    return status;
}

void diff_job_free(DiffJob *job)
{
    judging_free(&job->judging);
    request_free(&job->request);
}
