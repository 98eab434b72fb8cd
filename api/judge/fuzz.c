#include "api/judge/fuzz.h"

#include "api/options/launch.h"
#include "core/map.h"
#include "core/parallel.h"
#include "frontend/verify/fuzz/fingerprint.h"
#include "frontend/verify/fuzz/generate.h"
#include "frontend/verify/mismatch/keep.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

/* Kernels share a module, since a compiler takes longer to start than to compile one. */
enum { BATCH_KERNELS = 16, DEFAULT_KERNELS = 1000 };
#define DEFAULT_FOLDER "fuzz-findings"

typedef struct {
    const char *fingerprint, *case_path, *report_path;
    uint64_t count;
} Distinct;

typedef struct {
    FuzzJob *job;
    const Console *console;
    double start;
    /* For the chip at hand: */
    FuzzRecipe recipe;
    double deadline; /* in seconds from the start */
    uint64_t judged_before, errors_before;

    pthread_mutex_t lock; /* guards the rest, the verdicts and the console */
    uint64_t taken, judged;
    VEC(Distinct) findings;
    Diag *diag;
} Campaign;

enum { COUNT, SECONDS, FIRST, WITHOUT, PRINT };

static const Option options[] = {
    {COUNT, "count", 0, "N", "stop after N kernels (default 1000)"},
    {SECONDS, "seconds", 0, "N", "start no kernel after N seconds"},
    {FIRST, "first", 0, "N", "begin with kernel number N of this seed (default 0)"},
    {WITHOUT, "without", 0, "TOPIC,...",
     "leave out: division, wide, vectors, floats, branches, loops, lds, scratch, calls, "
     "cross-lane, reductions, intrinsics, overlap, flat, sharing, matrices, narrow-floats"},
    {PRINT, "print", 0, NULL, "print the kernels as one module, and run nothing"},
};

static bool apply(void *state, int id, const Word *value, Diag *diag)
{
    FuzzJob *job = state;
    switch (id) {
    case COUNT: return option_number(value, "--count", 1, INT64_MAX, &job->count, diag);
    case SECONDS: return option_number(value, "--seconds", 1, UINT32_MAX, &job->seconds, diag);
    case FIRST: return option_number(value, "--first", 0, INT64_MAX, &job->first, diag);
    case WITHOUT: return topics_parse(value->text, value->loc, &job->without, diag);
    default: job->print = true; return true;
    }
}

void fuzz_options(FuzzJob *job, const Console *console, OptionGroup groups[FUZZ_GROUPS])
{
    *job = (FuzzJob){0};
    groups[0] = (OptionGroup){"Kernels", options, COUNT_OF(options), apply, job};
    judging_options(&job->judging, "gcnsim fuzz", &job->request, console, groups + 1);
    groups[JUDGING_GROUPS + 1] = launch_options(&job->request);
}

static size_t take_numbers(Campaign *campaign, uint64_t *numbers, size_t most)
{
    size_t count = 0;
    pthread_mutex_lock(&campaign->lock);
    double elapsed = clock_seconds() - campaign->start;
    bool over = campaign->diag->errors || (campaign->job->seconds && elapsed >= campaign->deadline);
    for (; !over && count < most && campaign->taken < campaign->job->count; campaign->taken++)
        if (judging_takes(&campaign->job->judging, campaign->taken))
            numbers[count++] = campaign->job->first + campaign->taken;
    char label[64];
    snprintf(label, sizeof label, "%" PRIu64 " kernels, %zu found", campaign->judged,
             campaign->findings.count);
    if (count)
        console_progress(
            campaign->console, campaign->job->seconds ? (uint64_t)elapsed : campaign->taken,
            campaign->job->seconds ? campaign->job->seconds : campaign->job->count, label);
    pthread_mutex_unlock(&campaign->lock);
    return count;
}

static Distinct *find_distinct(const Campaign *campaign, const char *fingerprint)
{
    FOR_EACH(finding, &campaign->findings)
        if (string_equal(finding->fingerprint, fingerprint))
            return finding;
    return NULL;
}

/* A crash is known by its message, so only the first of its kind needs shrinking. */
static bool is_repeated_crash(Campaign *campaign, const Judgements *batch,
                              const Judgement *judgement)
{
    if (!judgement->crash)
        return false;
    for (const Judgement *earlier = batch->list.items; earlier < judgement; earlier++)
        if (earlier->crash && string_equal(earlier->crash, judgement->crash))
            return true;
    pthread_mutex_lock(&campaign->lock);
    bool known = find_distinct(campaign, judgement->crash);
    pthread_mutex_unlock(&campaign->lock);
    return known;
}

static const char *keep_string(Arena *arena, const char *text)
{
    return text ? arena_string(arena, text) : NULL;
}

/* Only the first of its kind is saved and shown. */
static void record_finding(Campaign *campaign, const Source *source, const VerifyOptions *verify,
                           Judgement *judgement, Arena *arena)
{
    Judging *judging = &campaign->job->judging;
    Text fingerprint = {0};
    if (judgement->crash) {
        text_add(&fingerprint, judgement->crash);
    } else {
        text_printf(&fingerprint, "%s: ", judgement->mismatch->kind);
        fuzz_fingerprint(judgement->shrunk ? judgement->shrunk : source->text, &fingerprint);
    }
    Distinct *same = find_distinct(campaign, fingerprint.data);
    if (judging_knows(judging, judgement, fingerprint.data)) {
        judging_report(judging, judgement, fingerprint.data, judging->verbose);
        text_free(&fingerprint);
        return;
    }
    if (same) {
        same->count++;
        judgement->case_path = same->case_path;
        judgement->report_path = same->report_path;
    } else if (verify_keep(source, verify, judgement, judging->save_folder, judgement->function,
                           arena, campaign->diag) &&
               (judgement->case_path || judgement->report_path)) {
        VEC_PUSH_IN(&judging->arena, &campaign->findings,
                    (Distinct){arena_string(&judging->arena, fingerprint.data),
                               keep_string(&judging->arena, judgement->case_path),
                               keep_string(&judging->arena, judgement->report_path), 1});
    }
    judging_report(judging, judgement, fingerprint.data, !same);
    text_free(&fingerprint);
}

static bool is_kernel_position(void *kernel_count, size_t position)
{
    return position < *(const size_t *)kernel_count;
}

static void judge_batch(Campaign *campaign, const uint64_t *numbers, size_t count)
{
    Text text = {0};
    Diag diag = {0};
    Judgements judgements = {0};
    fuzz_generate(&campaign->recipe, numbers, count, &text);
    Source *source = source_from_bytes("fuzz.ll", text.data, text.length, &diag);
    VerifyOptions verify = campaign->job->judging.verify;
    verify.wanted = is_kernel_position;
    verify.context = &count;
    bool ok = source && verify_module(source, &verify, &judgements, &diag);
    FOR_EACH(judgement, &judgements.list)
        if ((judgement->mismatch || judgement->crash) &&
            !is_repeated_crash(campaign, &judgements, judgement) &&
            !judging_knows(&campaign->job->judging, judgement, judgement->crash))
            judging_investigate(&campaign->job->judging, source, &campaign->job->judging.verify,
                                judgement, &judgements.arena);

    pthread_mutex_lock(&campaign->lock);
    console_clear_progress(campaign->console);
    if (!ok && !campaign->diag->errors)
        diag_error(campaign->diag, NO_LOC, "%s", diag_first_error(&diag)->message);
    Judging *judging = &campaign->job->judging;
    FOR_EACH(judgement, &judgements.list) {
        campaign->judged++;
        if (judgement->mismatch || judgement->crash)
            record_finding(campaign, source, &judging->verify, judgement, &judgements.arena);
        else /* Random kernels often have blocks that cannot run, so those are no news. */
            judging_report(judging, judgement, NULL,
                           judging->verbose || judgement->verdict != VERDICT_MATCH);
    }
    /* A compiler that fails on everything is missing or miscalled, and more kernels will not help.
     */
    uint64_t judged = campaign->judged - campaign->judged_before;
    if (judged >= BATCH_KERNELS &&
        judging->gate.counts[VERDICT_ERROR] - campaign->errors_before == judged)
        campaign->taken = campaign->job->count;
    pthread_mutex_unlock(&campaign->lock);
    judgements_free(&judgements);
    source_free(source);
    diag_free(&diag);
    text_free(&text);
}

static void work(void *context, unsigned worker UNUSED)
{
    uint64_t numbers[BATCH_KERNELS];
    for (size_t count; (count = take_numbers(context, numbers, BATCH_KERNELS));)
        judge_batch(context, numbers, count);
}

/* The chips share the time evenly. */
static void begin_chip(Campaign *campaign, size_t index)
{
    FuzzJob *job = campaign->job;
    const char *mcpu = job->judging.chips.items[index];
    Target target;
    job->request.mcpu = mcpu ? mcpu : default_target()->name;
    target_parse(job->request.mcpu, &target, NO_LOC, campaign->diag);
    verify_choose_wave(&job->judging.verify, &target, campaign->diag);
    campaign->recipe = (FuzzRecipe){job->request.seed, target, TOPIC_ALL & ~job->without};
    double now = index ? clock_seconds() - campaign->start : 0;
    campaign->deadline =
        now + ((double)job->seconds - now) / (double)(job->judging.chips.count - index);
    campaign->taken = 0;
    campaign->judged_before = campaign->judged;
    campaign->errors_before = job->judging.gate.counts[VERDICT_ERROR];
}

static gcnsim_status print_kernels(Campaign *campaign)
{
    enum { MOST_PRINTED = 10000 };
    if (campaign->job->count > MOST_PRINTED) {
        diag_error(campaign->diag, NO_LOC, "--print takes a --count of at most %d", MOST_PRINTED);
        return GCNSIM_ERROR;
    }
    begin_chip(campaign, 0);
    if (campaign->diag->errors)
        return GCNSIM_ERROR;
    uint64_t numbers[MOST_PRINTED];
    Text text = {0};
    fuzz_generate(&campaign->recipe, numbers, take_numbers(campaign, numbers, MOST_PRINTED), &text);
    console_clear_progress(campaign->console);
    console_add(campaign->console, text.data);
    text_free(&text);
    return GCNSIM_OK;
}

static gcnsim_status run_campaign(Campaign *campaign)
{
    unsigned width = parallel_width(campaign->job->request.threads,
                                    divide_up(campaign->job->count, BATCH_KERNELS));
    campaign->job->request.threads = 1;
    for (size_t i = 0; i < campaign->job->judging.chips.count; i++) {
        begin_chip(campaign, i);
        parallel_run(width, work, campaign);
    }
    if (campaign->diag->errors && !campaign->judged)
        return GCNSIM_ERROR;
    console_clear_progress(campaign->console);
    if (!campaign->job->judging.gate.json) {
        double elapsed = clock_seconds() - campaign->start;
        console_printf(campaign->console,
                       "%" PRIu64 " kernels in %.1f s (%.1f a second), %zu distinct finding%s\n",
                       campaign->judged, elapsed, (double)campaign->judged / elapsed,
                       campaign->findings.count, plural(campaign->findings.count));
        FOR_EACH(finding, &campaign->findings)
            console_printf(campaign->console, "%6" PRIu64 "  %s  %s\n", finding->count,
                           finding->case_path ? finding->case_path : finding->report_path,
                           finding->fingerprint);
    }
    gcnsim_status status = gate_finish(&campaign->job->judging.gate, campaign->diag);
    return campaign->diag->errors && status == GCNSIM_OK ? GCNSIM_ERROR : status;
}

static bool settle(Campaign *campaign, Operands operands, Diag *diag)
{
    const Subject *subject = &campaign->job->judging.verify.subject;
    LaunchRequest *request = &campaign->job->request;
    if (operands.count)
        return diag_error(diag, operands.items[0].loc,
                          "gcnsim fuzz writes its own kernels, so it takes no file such as '%s'",
                          operands.items[0].text);
    if (subject->kind == SUBJECT_COMPILED || subject->kind == SUBJECT_IR)
        return diag_error(diag, NO_LOC,
                          "gcnsim fuzz needs a compiler for --against, not the file '%s'",
                          subject->text);
    if (request->kernel)
        return diag_error(diag, NO_LOC,
                          "to run one kernel again, give its --seed, --first NUMBER and --count 1");
    if (!judging_settle(&campaign->job->judging, diag))
        return false;
    if (campaign->job->print && campaign->job->judging.chips.count > 1)
        return diag_error(diag, NO_LOC, "--print takes one chip");
    if (!campaign->job->count)
        campaign->job->count = campaign->job->seconds ? INT64_MAX : DEFAULT_KERNELS;
    if (!campaign->job->judging.save_folder)
        campaign->job->judging.save_folder = DEFAULT_FOLDER;
    campaign->start = clock_seconds();
    return true;
}

gcnsim_status fuzz_run(FuzzJob *job, Operands operands, Diag *diag)
{
    Campaign campaign = {.job = job,
                         .console = job->judging.console,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .diag = diag};
    if (!settle(&campaign, operands, diag))
        return GCNSIM_ERROR;
    return job->print ? print_kernels(&campaign) : run_campaign(&campaign);
}

void fuzz_job_free(FuzzJob *job)
{
    judging_free(&job->judging);
    request_free(&job->request);
}
