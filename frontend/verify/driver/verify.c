#include "frontend/verify/driver/module.h"

#include "core/file.h"
#include "frontend/verify/driver/shrink.h"
#include "isa/object/wave_size.h"

#include <string.h>

enum {
    SHRINK_TRIES = 400,
    /* A smaller function that fails at all does so about as soon as the original did. */
    RETRIAL_FACTOR = 4,
    RETRIAL_SPARE = 32,
    SAVING_FACTOR = 16,
};

const char *verdict_name(Verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {
        "match", "mismatch", "vacuous", "undefined", "unsupported", "error",
    };
    return names[verdict];
}

bool verify_choose_wave(const VerifyOptions *options, Target *target, Diag *diag)
{
    unsigned asked = options->request->wave_lanes, commanded = options->subject.wave_lanes;
    if (asked && commanded && asked != commanded)
        return diag_error(diag, NO_LOC, "--wave is %u, but the command asks for waves of %u lanes",
                          asked, commanded);
    return target_choose_wave(target, asked ? asked : commanded, diag);
}

bool verify_module(const Source *source, const VerifyOptions *options, Judgements *judgements,
                   Diag *diag)
{
    return judge_module(source, options, (JudgeOptions){0}, judgements, diag);
}

void judgements_free(Judgements *judgements)
{
    FOR_EACH(arena, &judgements->details)
        arena_free(arena);
    arena_free(&judgements->arena);
    *judgements = (Judgements){0};
}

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
    retrial->options = (VerifyOptions){.subject = options->subject,
                                       .request = &retrial->request,
                                       .trials = RETRIAL_FACTOR * original->trials + RETRIAL_SPARE};
    retrial->original = original;
}

static bool fails_alike(const Retrial *retrial, const Source *source, JudgeOptions judge_options)
{
    Judgements judgements = {0};
    Diag diag = {0};
    judge_module(source, &retrial->options, judge_options, &judgements, &diag);
    const Mismatch *mismatch = judgements.list.count ? judgements.list.items[0].mismatch : NULL;
    bool alike = mismatch && string_equal(mismatch->kind, retrial->original->mismatch->kind);
    judgements_free(&judgements);
    diag_free(&diag);
    return alike;
}

static bool text_fails_alike(const Retrial *retrial, const char *text, JudgeOptions judge_options)
{
    Diag diag = {0};
    Source *source = source_from_bytes(retrial->original->file, text, strlen(text), &diag);
    bool alike = source && fails_alike(retrial, source, judge_options);
    source_free(source);
    diag_free(&diag);
    return alike;
}

static bool still_fails(void *retrial, const char *candidate)
{
    return text_fails_alike(retrial, candidate, (JudgeOptions){.hasty = true});
}

void verify_shrink(const Source *source, const VerifyOptions *options, Judgement *judgement,
                   Arena *arena)
{
    Retrial retrial;
    retrial_begin(&retrial, options, judgement);
    bool recompiles =
        options->subject.kind == SUBJECT_OWN || options->subject.kind == SUBJECT_COMMAND;
    Text shrunk = {0};
    if (recompiles)
        shrink(source->text,
               &(ShrinkRequest){judgement->function, still_fails, &retrial, SHRINK_TRIES}, &shrunk);
    judgement->shrunk = arena_string(arena, recompiles ? text_string(&shrunk) : source->text);
    text_free(&shrunk);
}

bool verify_save(const Source *source, const VerifyOptions *options, Judgement *judgement,
                 const char *folder, const char *name, Arena *arena, Diag *diag)
{
    char *own_folder =
        arena_printf(arena, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
    if (!folder_make(own_folder, diag))
        return false;
    const char *subject = options->subject.text ? options->subject.text : "own";
    Destination destination = {
        .folder = own_folder, .name = name, .subject = subject, .diag = diag};
    Retrial retrial;
    retrial_begin(&retrial, options, judgement);
    retrial.options.trials *= SAVING_FACTOR;
    size_t errors = diag->errors;
    text_fails_alike(&retrial, judgement->shrunk ? judgement->shrunk : source->text,
                     (JudgeOptions){.destination = &destination});
    if (destination.saved)
        judgement->case_path = arena_printf(arena, "%s/%s.case", own_folder, name);
    else if (diag->errors == errors)
        diag_warning(diag, NO_LOC, "@%s is not saved: compiled alone, it has no mismatch",
                     judgement->function);
    return diag->errors == errors;
}
