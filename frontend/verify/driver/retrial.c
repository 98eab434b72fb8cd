/* What is done with a mismatch or a crash, each by judging its function again. */
#include "core/file.h"
#include "frontend/verify/blame/archive.h"
#include "frontend/verify/blame/bisect.h"
#include "frontend/verify/blame/crash.h"
#include "frontend/verify/driver/module.h"
#include "frontend/verify/shrink/shrink.h"

#include <string.h>

enum {
    SHRINK_TRIES = 1000,
    /* A smaller function that fails at all does so about as soon as the original did. */
    RETRIAL_FACTOR = 4,
    RETRIAL_SPARE = 32,
    EXAMINING_FACTOR = 16,
};

/* Judges one function again, in some version of its module. */
typedef struct {
    LaunchRequest request;
    VerifyOptions options;
    const Judgement *original;
} Retrial;

static void retrial_begin(Retrial *retrial, const VerifyOptions *options, const Judgement *original)
{
    retrial->request = *options->request;
    retrial->request.kernel = original->function;
    retrial->request.mcpu = original->mcpu;
    retrial->request.wave_lanes = original->wave_lanes;
    uint32_t trials = original->crash ? 1 : RETRIAL_FACTOR * original->trials + RETRIAL_SPARE;
    retrial->options = (VerifyOptions){
        .subject = options->subject, .request = &retrial->request, .trials = trials};
    retrial->original = original;
}

static bool is_alike(const Judgement *judgement, const Judgement *original)
{
    if (original->mismatch)
        return judgement->mismatch &&
               string_equal(judgement->mismatch->kind, original->mismatch->kind);
    Arena arena = {0};
    const char *crash =
        judgement->verdict == VERDICT_ERROR ? crash_signature(&arena, judgement->reason) : NULL;
    bool alike = crash && string_equal(crash, original->crash);
    arena_free(&arena);
    return alike;
}

static bool fails_alike(const Retrial *retrial, const char *text, JudgeOptions judge_options)
{
    Judgements judgements = {0};
    Diag diag = {0};
    Source *source = source_from_bytes(retrial->original->file, text, strlen(text), &diag);
    if (source)
        judge_module(source, &retrial->options, judge_options, &judgements, &diag);
    bool alike = judgements.list.count && is_alike(&judgements.list.items[0], retrial->original);
    judgements_free(&judgements);
    source_free(source);
    diag_free(&diag);
    return alike;
}

static bool still_fails(void *retrial, const char *candidate)
{
    return fails_alike(retrial, candidate, (JudgeOptions){.hasty = true});
}

void verify_shrink(const Source *source, const VerifyOptions *options, Judgement *judgement,
                   Arena *arena)
{
    if (options->subject.kind != SUBJECT_OWN && options->subject.kind != SUBJECT_COMMAND)
        return;
    Retrial retrial;
    retrial_begin(&retrial, options, judgement);
    Text shrunk = {0};
    shrink(source->text, &(ShrinkRequest){judgement->function, still_fails, &retrial, SHRINK_TRIES},
           &shrunk);
    judgement->shrunk = shrunk.length ? arena_string(arena, shrunk.data) : NULL;
    text_free(&shrunk);
}

typedef struct {
    const Judgement *original;
    void (*use)(void *context, const Failure *failure);
    void *context;
    bool is_done;
} Examination;

static void examine(void *self, const Failure *failure)
{
    Examination *examination = self;
    /* The code may break two rules, and the one that shows first may not be the one that did. */
    bool fits = examination->original->mismatch
                    ? failure->witness != NULL
                    : is_alike(failure->judgement, examination->original);
    if (fits)
        examination->use(examination->context, failure);
    examination->is_done = fits;
}

/* Makes the function fail again, shrunk if it has been. False if it does not. */
static bool examine_again(const Source *source, const VerifyOptions *options,
                          Examination examination)
{
    const Judgement *judgement = examination.original;
    const char *text = judgement->shrunk ? judgement->shrunk : source->text;
    JudgeOptions judge_options = {.examine = examine, .examiner = &examination};
    Retrial retrial;
    retrial_begin(&retrial, options, judgement);
    retrial.options.trials *= judgement->crash ? 1 : EXAMINING_FACTOR;
    fails_alike(&retrial, text, judge_options);
    /* Some trials are made only when their number is left open. */
    retrial.options.trials = 0;
    if (!examination.is_done && judgement->mismatch && !options->trials)
        fails_alike(&retrial, text, judge_options);
    return examination.is_done;
}

typedef struct {
    const Subject *subject;
    GuiltyPass *blame;
    Arena *arena;
} Bisection;

static void bisect_failure(void *self, const Failure *failure)
{
    Bisection *bisection = self;
    Prober prober = prober_open(failure, bisection->subject);
    *bisection->blame = blame_pass(&prober, bisection->arena);
    prober_close(&prober);
}

void verify_bisect(const Source *source, const VerifyOptions *options, Judgement *judgement,
                   Arena *arena)
{
    Bisection bisection = {&options->subject, ARENA_NEW(arena, GuiltyPass, 1), arena};
    if (options->subject.kind != SUBJECT_COMMAND)
        bisection.blame->evidence = "only a command's passes can be bisected";
    else if (!examine_again(source, options,
                            (Examination){judgement, bisect_failure, &bisection, false}))
        bisection.blame->evidence = "the function does not fail when it is compiled alone";
    judgement->blame = bisection.blame;
}

static void save_failure(void *archive, const Failure *failure)
{
    archive_failure(archive, failure);
}

bool verify_save(const Source *source, const VerifyOptions *options, Judgement *judgement,
                 const char *folder, const char *name, Arena *arena, Diag *diag)
{
    char *own_folder =
        arena_printf(arena, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
    if (!folder_make(own_folder, diag))
        return false;
    Archive archive = {own_folder, name, &options->subject, judgement, arena, diag};
    size_t errors = diag->errors;
    if (!examine_again(source, options, (Examination){judgement, save_failure, &archive, false}))
        diag_warning(diag, NO_LOC, "@%s is not saved: compiled alone, it has no %s",
                     judgement->function, judgement->crash ? "such crash" : "mismatch");
    return diag->errors == errors;
}
