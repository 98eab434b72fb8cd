/* What `diff` and `fuzz` share: their options, how verdicts are shown, and the exit status. */
#ifndef API_JUDGE_JUDGING_H
#define API_JUDGE_JUDGING_H

#include "api/gcnsim.h"
#include "api/options/options.h"
#include "core/console.h"
#include "frontend/verify/verify.h"

typedef struct {
    Arena arena;
    VerifyOptions verify;
    const char *save_folder;     /* NULL without --save */
    uint64_t shard, shard_count; /* `shard` counts from 0 */
    bool strict, json, bisect;
    bool verbose; /* show matches too */
    const Console *console;
    json_t *rows; /* if not NULL, an array that receives every verdict */
    uint64_t counts[VERDICT_COUNT];
} Judging;

/* --against, --time-limit, --trials, --save, --shard, --strict, --json and --verbose. Sets
 * `judging` to the defaults, with `request` for its launch options. */
OptionGroup judging_options(Judging *judging, const LaunchRequest *request, const Console *console);
/* Whether this shard takes a job, counted from 0. */
bool judging_takes(const Judging *judging, uint64_t job);

/* Shrinks a mismatch or a crash if it is to be saved, and names its pass if that is asked for. Any
 * thread may call it. */
void judging_investigate(const Judging *judging, const Source *source, const VerifyOptions *verify,
                         Judgement *judgement, Arena *arena);

/* One thread at a time. The second also shows the verdict: as a JSON line, or for a person. */
void judging_count(Judging *judging, const Judgement *judgement);
void judging_report(Judging *judging, const Judgement *judgement);
/* Shows the totals, unless the output is JSON, and returns the exit status. */
gcnsim_status judging_finish(const Judging *judging);
void judging_free(Judging *judging);

#endif
