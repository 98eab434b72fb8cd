/* --timing, --device, --profile and --timeline, and what they print and write. */
#ifndef API_TIMING_TIMING_H
#define API_TIMING_TIMING_H

#include "api/options/options.h"
#include "sim/timing/timing.h"

/* Ready when zeroed, and holds nothing to free. */
typedef struct {
    bool enabled; /* any of the four options was given */
    bool has_board;
    Board board;
    Word device, profile, timeline; /* the text is NULL for one that was not given */
} TimingRequest;

OptionGroup timing_options(TimingRequest *request);

/* In place of sim_run. Also writes the profile and the timeline. Free both outputs either way. */
bool timing_execute(const TimingRequest *request, Simulator *simulator, const SimJob *job,
                    const Program *program, SimResult *result, TimingReport *report, Diag *diag);

void timing_render(const TimingReport *report, const Program *program, Text *out);
/* Sets `cycles`, `gpu_seconds` and `timing` in the run's JSON object. */
void timing_add_json(const TimingReport *report, const Program *program, json_t *run);

#endif
