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
    const Recollection *input; /* on which the last version to fail did so; NULL for a crash */
    Arena arena;               /* of that */
    bool must_be_exact;        /* as some version's mismatch was */
} Retrial;

static void retrial_begin(Retrial *retrial, const VerifyOptions *options, const Judgement *original)
{
    *retrial =
        (Retrial){.request = *options->request, .original = original, .input = original->input};
    retrial->request.kernel = original->function;
    retrial->request.mcpu = original->mcpu;
    retrial->request.wave_lanes = original->wave_lanes;
    uint32_t trials = original->crash ? 1 : RETRIAL_FACTOR * original->trials + RETRIAL_SPARE;
    retrial->options = (VerifyOptions){
        .subject = options->subject, .request = &retrial->request, .trials = trials};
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

/* Leaves the verdict in `judgements`, which is emptied first. */
static bool fails_alike(const Retrial *retrial, const char *text, JudgeOptions judge_options,
                        Judgements *judgements)
{
    Diag diag = {0};
    Source *source = source_from_bytes(retrial->original->file, text, strlen(text), &diag);
    judgements_free(judgements);
    judge_options.first_input = retrial->input;
    if (source)
        judge_module(source, &retrial->options, judge_options, judgements, &diag);
    source_free(source);
    diag_free(&diag);
    return judgements->list.count && is_alike(&judgements->list.items[0], retrial->original);
}

/* Whether several lanes leave more than one allowed value where the wrong one lies. */
static void note_contest(void *is_contested, const Failure *failure)
{
    const Witness *witness = failure->witness;
    const Outcome *outcome = witness ? &witness->outcome : NULL;
    *(bool *)is_contested =
        outcome && outcome->region && trial_items(&witness->trial) > 1 &&
        !interp_byte_is_exact(witness->reference.run, outcome->region, outcome->comparison.offset);
}

/* A report in which lanes race is hard to believe, so shrinking must not make one. */
static bool still_fails(void *self, const char *candidate)
{
    Retrial *retrial = self;
    bool is_contested = false;
    JudgeOptions judge_options = {
        .hasty = true, .examine = note_contest, .examiner = &is_contested};
    Judgements judgements = {0};
    bool fails = fails_alike(retrial, candidate, judge_options, &judgements);
    /* Fewer lanes may do. */
    judge_options.hasty = false;
    if (fails && is_contested && retrial->must_be_exact)
        fails = fails_alike(retrial, candidate, judge_options, &judgements) && !is_contested;
    if (fails && retrial->input) {
        arena_free(&retrial->arena);
        retrial->input = recollection_copy(&retrial->arena, judgements.list.items[0].input);
        retrial->must_be_exact |= !is_contested;
    }
    judgements_free(&judgements);
    return fails;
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
    judgement->input = retrial.input ? recollection_copy(arena, retrial.input) : NULL;
    arena_free(&retrial.arena);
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
    Judgements judgements = {0};
    fails_alike(&retrial, text, judge_options, &judgements);
    judgements_free(&judgements);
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
