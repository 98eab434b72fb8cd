#include "api/judge/diff.h"

#include "api/options/assembly.h"
#include "api/options/launch.h"
#include "core/file.h"
#include "core/parallel.h"
#include "frontend/verify/mismatch/keep.h"
#include "isa/target.h"

#include <ctype.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { MOST_NAME_BYTES = 100 };

typedef struct Differ Differ;

typedef struct {
    Differ *differ;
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

static void judge_file(File *file, unsigned threads)
{
    Differ *differ = file->differ;
    LaunchRequest request = *differ->request;
    request.threads = threads;
    VerifyOptions options = differ->judging->verify;
    options.request = &request;
    options.wanted = is_in_shard;
    options.judged = show_progress;
    options.context = file;
    verify_module(file->source, &options, &file->judgements, &file->diag);
    FOR_EACH(judgement, &file->judgements.list) {
        if (!judgement->mismatch && !judgement->crash)
            continue;
        Arena *arena = &file->judgements.arena;
        judging_investigate(differ->judging, file->source, &options, judgement, arena);
        if (differ->judging->save_folder &&
            !verify_keep(file->source, &options, judgement, differ->judging->save_folder,
                         case_name(arena, judgement), arena, &file->diag))
            break;
    }
}

/* Files are printed in the order given, each as soon as those before it are. */
static void print_finished(Differ *differ)
{
    while (differ->printed_files < differ->file_count &&
           differ->files[differ->printed_files].done) {
        File *file = &differ->files[differ->printed_files++];
        FOR_EACH(judgement, &file->judgements.list)
            judging_report(differ->judging, judgement);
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

static void load_files(Differ *differ, Operands operands)
{
    uint64_t jobs = 0;
    differ->files = ARENA_NEW(&differ->arena, File, operands.count);
    differ->file_count = operands.count;
    for (size_t i = 0; i < operands.count; i++) {
        File *file = &differ->files[i];
        *file = (File){.differ = differ, .first_job = jobs};
        file->source = source_load(word_path(&differ->arena, &operands.items[i]), &file->diag);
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
    if (differ->request->garbage_seed)
        return diag_error(diag, NO_LOC, "diff draws its own junk; --seed gives other inputs");
    const char *mcpu =
        differ->request->mcpu ? differ->request->mcpu : differ->judging->verify.subject.mcpu;
    Target target;
    return !mcpu || (target_parse(mcpu, &target, NO_LOC, diag) &&
                     verify_choose_wave(&differ->judging->verify, &target, diag));
}

static gcnsim_status diff_files(Differ *differ, Operands operands, Diag *diag)
{
    load_files(differ, operands);
    parallel_run(parallel_width(differ->request->threads, differ->file_count), work, differ);
    console_clear_progress(differ->judging->console);
    uint64_t verdicts = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        verdicts += differ->judging->counts[verdict];
    if (!verdicts && differ->bad_input)
        return GCNSIM_ERROR;
    if (!verdicts && differ->judging->shard_count == 1) {
        if (differ->request->kernel)
            diag_error(diag, NO_LOC, "no function named '%s' is defined", differ->request->kernel);
        else
            diag_error(diag, NO_LOC, "no function is defined, so there is nothing to judge");
        return GCNSIM_ERROR;
    }
    gcnsim_status status = judging_finish(differ->judging);
    return status == GCNSIM_OK && differ->bad_input ? GCNSIM_ERROR : status;
}

void diff_options(DiffJob *job, const Console *console, OptionGroup groups[DIFF_GROUPS])
{
    groups[0] = judging_options(&job->judging, &job->request, console);
    groups[1] = launch_options(&job->request);
    groups[2] = assembly_options(&job->request);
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
