#include "frontend/verify/driver/module.h"

#include "frontend/verify/blame/crash.h"
#include "isa/object/wave_size.h"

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
    size_t first = judgements->list.count;
    bool ok = judge_module(source, options, (JudgeOptions){0}, judgements, diag);
    for (size_t i = first; i < judgements->list.count; i++) {
        Judgement *judgement = &judgements->list.items[i];
        if (judgement->verdict == VERDICT_ERROR && options->subject.kind == SUBJECT_COMMAND)
            judgement->crash = crash_signature(&judgements->arena, judgement->reason);
    }
    return ok;
}

void judgements_free(Judgements *judgements)
{
    FOR_EACH(arena, &judgements->details)
        arena_free(arena);
    arena_free(&judgements->arena);
    *judgements = (Judgements){0};
}
