/* What `diff` and `fuzz` share: their options, how verdicts are printed, and the exit status. */
#ifndef CLI_DIFF_VERDICTS_H
#define CLI_DIFF_VERDICTS_H

#include "cli/options.h"
#include "frontend/verify/verify.h"

typedef struct {
    Arena arena;
    VerifyOptions verify;
    const char *save_folder;     /* NULL without --save */
    uint64_t shard, shard_count; /* `shard` counts from 0 */
    bool strict, json;
    bool verbose; /* print matches too */
    uint64_t counts[VERDICT_COUNT];
} Judging;

/* --against, --time-limit, --trials, --save, --shard, --strict, --json and --verbose. Sets
 * `judging` to the defaults, with `request` for its launch options. */
OptionGroup judging_options(Judging *judging, const LaunchRequest *request);
/* Whether this shard takes a job, counted from 0. */
bool judging_takes(const Judging *judging, uint64_t job);

/* Counts a verdict and prints it: as a JSON line, or for a person. One thread at a time. */
void judging_report(Judging *judging, const Judgement *judgement);
json_t *judgement_json(const Judgement *judgement);
/* Prints the totals, unless the output is JSON, and returns the exit status. */
ExitStatus judging_finish(const Judging *judging);
void judging_free(Judging *judging);

#endif
