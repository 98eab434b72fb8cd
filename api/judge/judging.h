/* What `diff` and `fuzz` share: their options, and how verdicts are investigated and shown. */
#ifndef API_JUDGE_JUDGING_H
#define API_JUDGE_JUDGING_H

#include "api/judge/gate.h"

typedef struct {
    Arena arena;
    VerifyOptions verify;
    const char *save_folder;     /* NULL without --save */
    uint64_t shard, shard_count; /* `shard` counts from 0 */
    bool bisect;
    bool verbose; /* show matches too */
    const Console *console;
    json_t *rows; /* if not NULL, an array that receives every verdict */
    Gate gate;
    VEC(const char *) chips; /* after judging_settle; one NULL if none is named */
} Judging;

enum { JUDGING_GROUPS = 2 };

/* Sets `judging` to the defaults, with `request` for its launch options, and gives its options. */
void judging_options(Judging *judging, const char *suite, const LaunchRequest *request,
                     const Console *console, OptionGroup groups[JUDGING_GROUPS]);
/* Checks the options against each other, and splits the list of --mcpu. */
bool judging_settle(Judging *judging, Diag *diag);
/* Whether this shard takes a job, counted from 0. */
bool judging_takes(const Judging *judging, uint64_t job);

/* Whether the baseline has it already. `fingerprint` may be NULL. Any thread may call it. */
bool judging_knows(const Judging *judging, const Judgement *judgement, const char *fingerprint);
/* Shrinks a mismatch or a crash if it is to be saved, and names its pass if that is asked for. Any
 * thread may call it. */
void judging_investigate(const Judging *judging, const Source *source, const VerifyOptions *verify,
                         Judgement *judgement, Arena *arena);

/* Counts a verdict, and prints its JSON line. A person sees it only if `is_news`. One thread at a
 * time may call it. */
void judging_report(Judging *judging, const Judgement *judgement, const char *fingerprint,
                    bool is_news);
void judging_free(Judging *judging);

#endif
