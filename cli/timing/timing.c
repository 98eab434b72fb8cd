#include "cli/timing/outputs.h"

enum { OPTION_TIMING, OPTION_DEVICE, OPTION_PROFILE, OPTION_TIMELINE };

static const Option options[] = {
    {OPTION_TIMING, "timing", 0, NULL, "Count cycles, and report where they go"},
    {OPTION_DEVICE, "device", 0, "NAME",
     "hd7970, r9-390, r9-nano, vega64, mi50 or a file (default: one that suits the target)"},
    {OPTION_PROFILE, "profile", 0, "FILE.html",
     "Write a page with the annotated listing, a timeline and a roofline"},
    {OPTION_TIMELINE, "timeline", 0, "FILE.json", "Write a trace of the waves for Perfetto"},
};

static bool load_board(const Word *word, Board *board, Diag *diag)
{
    Arena arena = {0};
    bool ok = board_load(word->text, word_path(&arena, word), board, word->loc, diag);
    arena_free(&arena);
    return ok;
}

static bool apply(void *state, int id, const Word *value, Diag *diag)
{
    TimingRequest *request = state;
    request->enabled = true;
    if (id == OPTION_DEVICE)
        return request->has_board = load_board(value, &request->board, diag);
    if (id != OPTION_TIMING)
        *(id == OPTION_PROFILE ? &request->profile : &request->timeline) = *value;
    return true;
}

OptionGroup timing_options(TimingRequest *request)
{
    return (OptionGroup){"Timing (each of these turns it on)", options, COUNT_OF(options), apply,
                         request};
}

const Target *timing_default_target(const TimingRequest *request)
{
    return request->has_board ? target_by_name(request->board.target.name) : NULL;
}

bool timing_execute(const TimingRequest *request, Simulator *simulator, const SimJob *job,
                    const Program *program, SimResult *result, TimingReport *report, Diag *diag)
{
    *result = (SimResult){0};
    *report = (TimingReport){0};
    Arena arena = {0};
    const char *profile = request->profile.text ? word_path(&arena, &request->profile) : NULL;
    const char *timeline = request->timeline.text ? word_path(&arena, &request->timeline) : NULL;
    TimingOptions chosen = {request->has_board ? &request->board : NULL, profile || timeline};
    bool ok =
        (!profile || option_spares_input(profile, program->name, diag)) &&
        (!timeline || option_spares_input(timeline, program->name, diag)) &&
        timing_run(simulator, job, &chosen, result, report, diag) &&
        (!profile || write_profile_page(profile, report, program, job->kernel, result, diag)) &&
        (!timeline || write_perfetto_trace(timeline, report, program, diag));
    arena_free(&arena);
    return ok;
}
