#include "cli/diff_verdicts.h"
#include "cli/launch_options.h"
#include "cli/terminal.h"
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
    const char *fingerprint, *case_path;
    uint64_t count;
} Distinct;

typedef struct {
    Judging judging;
    LaunchRequest request;
    FuzzRecipe recipe;
    uint64_t first, count, seconds;
    unsigned without;
    bool print;
    double start;

    pthread_mutex_t lock; /* guards the rest, the verdicts and the terminal */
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
     "cross-lane, reductions, intrinsics, overlap, flat, sharing"},
    {PRINT, "print", 0, NULL, "print the kernels as one module, and run nothing"},
};

static bool apply(void *state, int id, const Word *value, Diag *diag)
{
    Campaign *campaign = state;
    switch (id) {
    case COUNT: return option_number(value, "--count", 1, INT64_MAX, &campaign->count, diag);
    case SECONDS: return option_number(value, "--seconds", 1, UINT32_MAX, &campaign->seconds, diag);
    case FIRST: return option_number(value, "--first", 0, INT64_MAX, &campaign->first, diag);
    case WITHOUT: return topics_parse(value->text, value->loc, &campaign->without, diag);
    default: campaign->print = true; return true;
    }
}

static size_t take_numbers(Campaign *campaign, uint64_t *numbers, size_t most)
{
    size_t count = 0;
    pthread_mutex_lock(&campaign->lock);
    double elapsed = clock_seconds() - campaign->start;
    bool over =
        campaign->diag->errors || (campaign->seconds && elapsed >= (double)campaign->seconds);
    for (; !over && count < most && campaign->taken < campaign->count; campaign->taken++)
        if (judging_takes(&campaign->judging, campaign->taken))
            numbers[count++] = campaign->first + campaign->taken;
    char label[64];
    snprintf(label, sizeof label, "%" PRIu64 " kernels, %zu found", campaign->judged,
             campaign->findings.count);
    if (count)
        terminal_progress(campaign->seconds ? (uint64_t)elapsed : campaign->taken,
                          campaign->seconds ? campaign->seconds : campaign->count, label);
    pthread_mutex_unlock(&campaign->lock);
    return count;
}

/* Only the first of its kind is saved and shown. */
static void record_mismatch(Campaign *campaign, const Source *source, const VerifyOptions *verify,
                            Judgement *judgement, Arena *arena)
{
    Judging *judging = &campaign->judging;
    Text fingerprint = {0};
    text_printf(&fingerprint, "%s: ", judgement->mismatch->kind);
    fuzz_fingerprint(judgement->shrunk ? judgement->shrunk : source->text, &fingerprint);
    Distinct *same = NULL;
    FOR_EACH(finding, &campaign->findings)
        same = string_equal(finding->fingerprint, fingerprint.data) ? finding : same;
    if (same) {
        same->count++;
        judgement->case_path = same->case_path;
    } else if (verify_keep(source, verify, judgement, judging->save_folder, judgement->function,
                           arena, campaign->diag) &&
               judgement->case_path) {
        VEC_PUSH_IN(&judging->arena, &campaign->findings,
                    (Distinct){arena_string(&judging->arena, fingerprint.data),
                               arena_string(&judging->arena, judgement->case_path), 1});
    }
    if (same && !judging->json)
        judging->counts[VERDICT_MISMATCH]++;
    else
        judging_report(judging, judgement);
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
    VerifyOptions verify = campaign->judging.verify;
    verify.wanted = is_kernel_position;
    verify.context = &count;
    bool ok = source && verify_module(source, &verify, &judgements, &diag);
    FOR_EACH(judgement, &judgements.list)
        if (judgement->verdict == VERDICT_MISMATCH)
            verify_shrink(source, &campaign->judging.verify, judgement, &judgements.arena);

    pthread_mutex_lock(&campaign->lock);
    terminal_clear_progress();
    if (!ok && !campaign->diag->errors)
        diag_error(campaign->diag, NO_LOC, "%s", diag_first_error(&diag)->message);
    /* Random kernels often have blocks that cannot run, so those are no news. */
    bool lists_matches = campaign->judging.json || campaign->judging.verbose;
    FOR_EACH(judgement, &judgements.list) {
        campaign->judged++;
        if (judgement->verdict == VERDICT_MISMATCH)
            record_mismatch(campaign, source, &campaign->judging.verify, judgement,
                            &judgements.arena);
        else if (judgement->verdict == VERDICT_MATCH && !lists_matches)
            campaign->judging.counts[VERDICT_MATCH]++;
        else
            judging_report(&campaign->judging, judgement);
    }
    /* A compiler that fails on everything is missing or miscalled, and more kernels will not help.
     */
    if (campaign->judged >= BATCH_KERNELS &&
        campaign->judging.counts[VERDICT_ERROR] == campaign->judged)
        campaign->taken = campaign->count;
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

static ExitStatus print_kernels(Campaign *campaign)
{
    enum { MOST_PRINTED = 10000 };
    if (campaign->count > MOST_PRINTED) {
        diag_error(campaign->diag, NO_LOC, "--print takes a --count of at most %d", MOST_PRINTED);
        return EXIT_BAD_INPUT;
    }
    uint64_t numbers[MOST_PRINTED];
    Text text = {0};
    fuzz_generate(&campaign->recipe, numbers, take_numbers(campaign, numbers, MOST_PRINTED), &text);
    terminal_clear_progress();
    fputs(text.data, stdout);
    text_free(&text);
    return EXIT_OK;
}

static ExitStatus run_campaign(Campaign *campaign)
{
    unsigned width =
        parallel_width(campaign->request.threads, divide_up(campaign->count, BATCH_KERNELS));
    campaign->request.threads = 1;
    parallel_run(width, work, campaign);
    terminal_clear_progress();
    if (!campaign->judging.json) {
        double elapsed = clock_seconds() - campaign->start;
        printf("%" PRIu64 " kernels in %.1f s (%.1f a second), %zu distinct finding%s\n",
               campaign->judged, elapsed, (double)campaign->judged / elapsed,
               campaign->findings.count, plural(campaign->findings.count));
        FOR_EACH(finding, &campaign->findings)
            printf("%6" PRIu64 "  %s  %s\n", finding->count, finding->case_path,
                   finding->fingerprint);
    }
    ExitStatus status = judging_finish(&campaign->judging);
    return campaign->diag->errors && status == EXIT_OK ? EXIT_BAD_INPUT : status;
}

static bool settle(Campaign *campaign, Operands operands, Diag *diag)
{
    const Subject *subject = &campaign->judging.verify.subject;
    LaunchRequest *request = &campaign->request;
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
    request->mcpu = request->mcpu   ? request->mcpu
                    : subject->mcpu ? subject->mcpu
                                    : default_target()->name;
    Target target;
    if (!target_parse(request->mcpu, &target, NO_LOC, diag))
        return false;
    campaign->recipe = (FuzzRecipe){request->seed, target, TOPIC_ALL & ~campaign->without};
    if (!campaign->count)
        campaign->count = campaign->seconds ? INT64_MAX : DEFAULT_KERNELS;
    if (!campaign->judging.save_folder)
        campaign->judging.save_folder = DEFAULT_FOLDER;
    campaign->start = clock_seconds();
    return true;
}

static ExitStatus fuzz(Words *words, Diag *diag)
{
    Campaign campaign = {.lock = PTHREAD_MUTEX_INITIALIZER, .diag = diag};
    OptionGroup launch = launch_options(&campaign.request);
    OptionGroup groups[] = {{"Kernels", options, COUNT_OF(options), apply, &campaign},
                            judging_options(&campaign.judging, &campaign.request),
                            launch};
    Operands operands;
    ExitStatus status;
    if (options_parse(&fuzz_command, groups, COUNT_OF(groups), words, &operands, &status, diag))
        status = !settle(&campaign, operands, diag) ? EXIT_BAD_INPUT
                 : campaign.print                   ? print_kernels(&campaign)
                                                    : run_campaign(&campaign);
    judging_free(&campaign.judging);
    request_free(&campaign.request);
    return status;
}

const Command fuzz_command = {
    .name = "fuzz",
    .operands = "",
    .summary = "Judge a compiler on random, well-defined kernels, and shrink each mismatch",
    .examples = "gcnsim fuzz --against llc --seconds 600\n"
                "gcnsim fuzz --against 'llc -global-isel' --mcpu gfx803 --count 5000 --save found\n"
                "gcnsim fuzz --seed 7 --first 1234 --count 1 --print\n",
    .run = fuzz,
};
