#include "api/timing/outputs.h"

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
    switch (id) {
    case OPTION_DEVICE:
        request->device = *value;
        return request->has_board = load_board(value, &request->board, diag);
    case OPTION_PROFILE: request->profile = *value; return true;
    case OPTION_TIMELINE: request->timeline = *value; return true;
    default: return true;
    }
}

OptionGroup timing_options(TimingRequest *request)
{
    return (OptionGroup){"Timing (each of these turns it on)", options, COUNT_OF(options), apply,
                         request};
}

static const char *path_of(Arena *arena, const Word *word)
{
    return word->text ? word_path(arena, word) : NULL;
}

bool timing_execute(const TimingRequest *request, Simulator *simulator, const SimJob *job,
                    const Program *program, SimResult *result, TimingReport *report, Diag *diag)
{
    Arena arena = {0};
    const char *profile = path_of(&arena, &request->profile);
    const char *timeline = path_of(&arena, &request->timeline);
    TimingOptions chosen = {request->has_board ? &request->board : NULL, profile || timeline};
    *result = (SimResult){0};
    *report = (TimingReport){0};
    bool ok =
        timing_run(simulator, job, &chosen, result, report, diag) &&
        (!profile || write_profile_page(profile, report, program, job->kernel, result, diag)) &&
        (!timeline || write_perfetto_trace(timeline, report, program, diag));
    arena_free(&arena);
    return ok;
}
